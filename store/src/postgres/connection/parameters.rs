//! libpq's connection parameters: from the URL, else from its variables. `tokio-postgres` knows only
//! some, none of the variables, and does not say which one it has refused.

use std::{collections::BTreeMap, env};

use percent_encoding::percent_decode_str;

use super::super::error::PostgresError;

/// Each with its variable, if it has one.
const TAKEN: [(&str, &str); 29] = [
    ("host", "PGHOST"),
    ("hostaddr", "PGHOSTADDR"),
    ("port", "PGPORT"),
    ("dbname", "PGDATABASE"),
    ("user", "PGUSER"),
    ("password", "PGPASSWORD"),
    ("passfile", "PGPASSFILE"),
    ("channel_binding", "PGCHANNELBINDING"),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
    // The tables hold no text but ASCII, so it makes no difference.
    ("client_encoding", "PGCLIENTENCODING"),
    ("options", "PGOPTIONS"),
    ("application_name", "PGAPPNAME"),
    ("fallback_application_name", ""),
    ("keepalives", ""),
    ("keepalives_idle", ""),
    ("keepalives_interval", ""),
    ("keepalives_count", ""),
    // tokio-postgres's name for the one before.
    ("keepalives_retries", ""),
    ("tcp_user_timeout", ""),
    ("gssencmode", "PGGSSENCMODE"),
    ("sslmode", "PGSSLMODE"),
    ("sslnegotiation", "PGSSLNEGOTIATION"),
    ("sslcert", "PGSSLCERT"),
    ("sslkey", "PGSSLKEY"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslsni", "PGSSLSNI"),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION"),
    ("target_session_attrs", "PGTARGETSESSIONATTRS"),
    ("load_balance_hosts", "PGLOADBALANCEHOSTS"),
];

/// To pass over one of these would connect elsewhere, or less safely, than was asked for.
const REFUSED_VARIABLES: [&str; 8] = [
    "PGSERVICE",
    "PGREQUIREAUTH",
    "PGREQUIREPEER",
    "PGREQUIRESSL",
    "PGSSLCERTMODE",
    "PGSSLCRL",
    "PGSSLCRLDIR",
    "PGSSLMAXPROTOCOLVERSION",
];

/// It has no `Debug`: it holds the password.
pub(super) struct Parameters {
    in_url: BTreeMap<&'static str, Vec<u8>>,
    in_variables: BTreeMap<&'static str, String>,
}

impl Parameters {
    pub(super) fn read(url: &str) -> Result<Self, PostgresError> {
        let variable = |name: &str| env::var(name).ok().filter(|it| !it.is_empty());
        if let Some(name) = REFUSED_VARIABLES.into_iter().find(|name| variable(name).is_some()) {
            return Err(PostgresError::NotTaken(format!("the variable {name}")));
        }
        let set = TAKEN.into_iter().filter_map(|(key, name)| Some((key, variable(name)?)));
        Ok(Self { in_url: in_url(url)?, in_variables: set.collect() })
    }

    /// An empty value is none.
    pub(super) fn bytes(&self, key: &str) -> Option<&[u8]> {
        let value = self.in_url.get(key).map(Vec::as_slice);
        value.or(self.in_variables.get(key).map(String::as_bytes)).filter(|it| !it.is_empty())
    }

    pub(super) fn get(&self, key: &str) -> Option<&str> {
        str::from_utf8(self.bytes(key)?).ok()
    }

    pub(super) fn is_in_url(&self, key: &str) -> bool {
        self.in_url.contains_key(key)
    }

    pub(super) fn list(&self, key: &str) -> Vec<&str> {
        self.get(key).into_iter().flat_map(|it| it.split(',')).collect()
    }

    /// The value, which must be one of these, and not empty.
    pub(super) fn choice(
        &self,
        key: &'static str,
        choices: &[&'static str],
    ) -> Result<Option<&'static str>, PostgresError> {
        let chosen = |value| choices.iter().copied().find(|&it| it == value);
        let refusal = || PostgresError::Value(key, format!("one of {}", choices.join(", ")));
        let value = self.get(key).or(self.is_in_url(key).then_some(""));
        value.map(|value| chosen(value).ok_or_else(refusal)).transpose()
    }
}

/// `postgres://USER:PASSWORD@HOST:PORT,HOST:PORT/DATABASE?NAME=VALUE&…`, with every part optional.
fn in_url(url: &str) -> Result<BTreeMap<&'static str, Vec<u8>>, PostgresError> {
    fn split(text: &str, at: char) -> (&str, &str) {
        text.split_once(at).unwrap_or((text, ""))
    }
    let rest = ["postgres://", "postgresql://"].iter().find_map(|it| url.strip_prefix(it));
    let rest = rest.ok_or(PostgresError::Scheme)?;
    let taken = |key: &str| TAKEN.into_iter().map(|it| it.0).find(|&it| it == key);
    let is_in_a_parameter = |before: &str| taken(split(split(before, '?').1, '=').0).is_some();
    let (login, rest) =
        rest.split_once('@').filter(|it| !is_in_a_parameter(it.0)).unwrap_or(("", rest));
    let ((user, password), (place, query)) = (split(login, ':'), split(rest, '?'));
    let (servers, dbname) = split(place, '/');
    if place.contains('@') {
        return Err(PostgresError::Url);
    }
    let (hosts, ports): (Vec<_>, Vec<_>) = (servers.split(','))
        .map(|it| match it.strip_prefix('[').and_then(|it| it.split_once(']')) {
            Some((ipv6, port)) => (ipv6, port.trim_start_matches(':')),
            None => split(it, ':'),
        })
        .unzip();
    let (host, port) = (hosts.join(","), ports.join(","));
    let parts = [
        ("user", user),
        ("password", password),
        ("host", &host),
        ("port", if ports.concat().is_empty() { "" } else { &port }),
        ("dbname", dbname),
    ];
    let (mut given, mut may_be_password) = (BTreeMap::<_, String>::new(), false);
    for parameter in query.split('&').filter(|it| !it.is_empty()) {
        let (key, value) = split(parameter, '=');
        match taken(key) {
            // libpq would keep the last alone, and so lose a standby in silence.
            Some(key @ ("host" | "hostaddr" | "port")) if given.contains_key(key) => {
                given.entry(key).or_default().extend([",", value]);
            }
            Some(key) => _ = given.insert(key, value.into()),
            None if may_be_password => return Err(PostgresError::Url),
            None => return Err(PostgresError::NotTaken(format!("the parameter {key:?}"))),
        }
        may_be_password = key == "password";
    }
    let parts = parts.into_iter().filter(|(_, value)| !value.is_empty());
    let pairs = parts.chain(given.iter().map(|(&key, value)| (key, &**value)));
    let decoded = |(key, value)| {
        let value: Vec<u8> = percent_decode_str(value).collect();
        let is_readable = key == "password" || str::from_utf8(&value).is_ok();
        is_readable.then_some((key, value)).ok_or(PostgresError::Url)
    };
    pairs.map(decoded).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_of_a_url_is_read() {
        for (url, expected) in [
            ("", ""),
            ("localhost:5433", "host=localhost port=5433"),
            ("user:secret@localhost", "host=localhost password=secret user=user"),
            (
                "a:123,b:456/db?application_name=x",
                "application_name=x dbname=db host=a,b port=123,456",
            ),
            ("/db?host=localhost&port=5433", "dbname=db host=localhost port=5433"),
            ("a/?host=b,c&port=1,2", "host=b,c port=1,2"),
            ("[2001:db8::1234],[::1]:7/db", "dbname=db host=2001:db8::1234,::1 port=,7"),
            ("%2Fvar%2Flib%2Fpostgresql/db", "dbname=db host=/var/lib/postgresql"),
            ("a?options=-c%20geqo%3Doff", "host=a options=-c geqo=off"),
            ("a/db?user=me@b", "dbname=db host=a user=me@b"),
            ("me:a/b?c=e@d", "host=d password=a/b?c=e user=me"),
            ("?host=a&host=b", "host=a,b"),
        ] {
            let read = in_url(&format!("postgresql://{url}")).unwrap();
            let pairs = read.iter().map(|(key, it)| format!("{key}={}", it.escape_ascii()));
            assert_eq!(pairs.collect::<Vec<_>>().join(" "), expected, "{url}");
        }
    }
}
