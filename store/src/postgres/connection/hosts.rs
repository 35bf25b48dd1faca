//! The hosts that the parameters name, and how to connect to each.

use std::{
    io,
    net::IpAddr,
    path::{Path, PathBuf},
    time::Duration,
};

use tokio_postgres::{
    Config,
    config::{SslMode, TargetSessionAttrs},
};

use super::{super::error::PostgresError, parameters::Parameters, passfile};

/// Debian's and PostgreSQL's own.
const SOCKET_FOLDERS: [&str; 2] = ["/var/run/postgresql", "/tmp"];

/// `tokio-postgres` takes these as libpq does.
const PASSED_ON: [&str; 9] = [
    "channel_binding",
    "options",
    "keepalives",
    "keepalives_idle",
    "keepalives_interval",
    "keepalives_count",
    "keepalives_retries",
    "tcp_user_timeout",
    "sslnegotiation",
];

#[derive(Clone)]
pub(crate) struct Host {
    /// Or the folder of a Unix socket.
    name: String,
    address: Option<IpAddr>,
    port: u16,
}

/// It has no `Debug`: it holds the password.
pub(super) struct Hosts {
    pub all: Vec<Host>,
    /// For each of them.
    pub connect_timeout: Duration,
    common: Config,
    passfile: Option<PathBuf>,
}

impl Hosts {
    pub(super) fn of(parameters: &Parameters) -> Result<Self, PostgresError> {
        parameters.choice("gssencmode", &["disable", "prefer"])?;
        // Whatever these say, one host alone can take writes, and it is found.
        parameters.choice("target_session_attrs", &["any", "read-write", "primary"])?;
        parameters.choice("load_balance_hosts", &["disable", "random"])?;
        let seconds = parameters.get("connect_timeout").map_or(Ok(0), str::parse::<i32>);
        let seconds =
            seconds.map_err(|_| PostgresError::Value("connect_timeout", "whole seconds".into()))?;
        let connect_timeout = Duration::from_secs(if seconds > 0 { seconds as u64 } else { 5 });
        let passfile = parameters.get("passfile").map(PathBuf::from);
        let passfile = passfile.or_else(|| Some(std::env::home_dir()?.join(".pgpass")));
        Ok(Self { all: hosts(parameters)?, connect_timeout, common: common(parameters)?, passfile })
    }

    pub(super) fn config(&self, host: &Host, tls: SslMode) -> Config {
        let mut config = self.common.clone();
        config.host(&host.name).port(host.port);
        config.ssl_mode(if host.is_socket() { SslMode::Disable } else { tls });
        host.address.map(|it| config.hostaddr(it));
        if let (None, Some(user), Some(path)) =
            (self.common.get_password(), self.common.get_user(), &self.passfile)
        {
            let name = if SOCKET_FOLDERS.contains(&&*host.name) { "localhost" } else { &host.name };
            let wanted = [name, &host.port.to_string(), config.get_dbname().unwrap_or(user), user];
            passfile::password(path, wanted).map(|it| config.password(it));
        }
        config
    }
}

impl Host {
    /// One for each of its addresses, since any of them may hang.
    pub(super) async fn resolved(&self) -> io::Result<Vec<Self>> {
        if self.is_socket() || self.address.is_some() {
            return Ok(vec![self.clone()]);
        }
        let found = tokio::net::lookup_host((&*self.name, self.port)).await?;
        Ok(found.map(|it| Self { address: Some(it.ip()), ..self.clone() }).collect())
    }

    fn is_socket(&self) -> bool {
        self.address.is_none() && Path::new(&self.name).is_absolute()
    }
}

impl std::fmt::Display for Host {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.name, self.port)
    }
}

fn hosts(parameters: &Parameters) -> Result<Vec<Host>, PostgresError> {
    let [names, addresses, ports] = ["host", "hostaddr", "port"].map(|key| parameters.list(key));
    let count = names.len().max(addresses.len()).max(1);
    for (key, list, fewest) in
        [("host", &names, 0), ("hostaddr", &addresses, 0), ("port", &ports, 1)]
    {
        if list.len() > fewest && list.len() != count {
            return Err(PostgresError::Value(key, "given once for each host".into()));
        }
    }
    let mut all = Vec::new();
    for index in 0..count {
        let [name, address, port] =
            [names.get(index), addresses.get(index), ports.get(index).or(ports.first())]
                .map(|it| it.copied().filter(|it| !it.is_empty()));
        let port = port.map_or(Ok(5432), str::parse).map_err(|_| PostgresError::Url)?;
        let names = name.or(address).map_or(SOCKET_FOLDERS.to_vec(), |it| vec![it]);
        let address = address.map(str::parse).transpose().map_err(|_| invalid("hostaddr"))?;
        all.extend(names.into_iter().map(|name| Host { name: name.to_owned(), address, port }));
    }
    Ok(all)
}

fn common(parameters: &Parameters) -> Result<Config, PostgresError> {
    let mut text = String::from("keepalives_idle=10");
    for (key, value) in PASSED_ON.into_iter().filter_map(|key| Some((key, parameters.get(key)?))) {
        let value = value.replace('\\', r"\\").replace('\'', r"\'");
        text += &format!(" {}='{value}'", key.replace("_count", "_retries"));
        text.parse::<Config>().map_err(|_| invalid(key))?;
    }
    let mut config: Config = text.parse().map_err(|_| PostgresError::Url)?;
    let user = parameters.get("user").map(str::to_owned).or_else(|| whoami::username().ok());
    user.map(|it| config.user(it));
    parameters.bytes("password").map(|it| config.password(it));
    parameters.get("dbname").map(|it| config.dbname(it));
    let name = parameters.get("application_name").or(parameters.get("fallback_application_name"));
    config.application_name(name.unwrap_or("stich-server"));
    config.target_session_attrs(TargetSessionAttrs::ReadWrite);
    Ok(config)
}

fn invalid(key: &'static str) -> PostgresError {
    PostgresError::Value(key, "as PostgreSQL's manual describes it".into())
}
