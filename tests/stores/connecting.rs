//! What `psql` connects with, a server does; and what `psql` refuses, a server refuses.

use std::{fs, process::Command};

use crate::{
    api::*,
    postgres::{PASSWORD, Postgres},
    support::{SERVER, TestServer, command},
};

#[test]
fn a_url_that_cannot_be_used_is_refused_by_name_and_without_the_password() {
    for (url, cause) in [
        ("mysql://stich:hunter2@localhost/x", "starts with postgres://"),
        ("postgres://stich:hunter2@hunter2@localhost/x", "percent-encode"),
        ("postgres://stich:hunter2@localhost:port/x", "cannot be read"),
        ("postgres://localhost/x?password=a&hunter2", "percent-encode"),
        ("postgres://stich:hunter2@localhost/x?sslmode=maybe", "sslmode must be"),
        ("postgres://stich:hunter2@localhost/x?sslmode=", "sslmode must be"),
        ("postgres://stich:hunter2@localhost/x?sslcrl=x", "\"sslcrl\" is not supported"),
        ("postgres://localhost/x?sslrootcert=system&sslmode=prefer", "must be verify-full"),
        ("postgres://stich:hunter2@localhost/x?gssencmode=require", "gssencmode must be"),
        ("postgres://stich:hunter2@localhost/x?keepalives_count=many", "keepalives_count must be"),
        ("postgres://stich:hunter2@/x?host=a,b&port=1,2,3", "port must be given once"),
        (
            "postgres://stich:hunter2@localhost/x?sslrootcert=/no/such.pem",
            "cannot read the sslrootcert",
        ),
        ("postgres://stich:hunter2@%2Fno%2Fsuch%2Ffolder/x", "/no/such/folder:5432: "),
    ] {
        let error = TestServer::stopped(&["--store", url]).try_start().unwrap_err();
        assert!(error.contains(cause) && !error.contains("hunter2"), "{error}");
    }
    let home = tempfile::tempdir().unwrap();
    fs::create_dir(home.path().join(".postgresql")).unwrap();
    for name in ["root.crt", "root.crl"] {
        fs::write(home.path().join(".postgresql").join(name), "").unwrap();
    }
    for (variable, value, cause) in [
        ("PGSSLCRL", "revoked.pem", "PGSSLCRL is not supported"),
        ("HOME", home.path().to_str().unwrap(), "root.crl is not supported"),
    ] {
        let mut program = command(SERVER);
        program.env(variable, value);
        let error =
            TestServer::stopped(&["--store", "postgres://"]).try_start_as(program).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

/// Each case is variables and a URL, and whether that connects. Both programs run in the database's
/// folder, which is also their home.
fn agree(postgres: &Postgres, cases: &[(&str, bool)]) {
    for &(case, connects) in cases {
        let case = (case.replace("LOGIN", &format!("stich:{PASSWORD}")))
            .replace("NUMBER", &postgres.port.to_string());
        let (variables, url) = case.rsplit_once(' ').unwrap_or(("", &case));
        let variables = variables.split(' ').filter_map(|it| it.split_once('='));
        let [mut psql, mut program] = [Command::new("psql"), command(SERVER)];
        for it in [&mut psql, &mut program] {
            it.current_dir(postgres.folder())
                .env("HOME", postgres.folder())
                .envs(variables.clone());
        }
        let by_psql = psql.args(["--no-password", "--command=", url]).output().unwrap();
        assert_eq!(by_psql.status.success(), connects, "{case}: {by_psql:?}");
        let mut server = postgres.server();
        server.flags[1] = url.into();
        let started = server.try_start_as(program);
        assert_eq!(started.is_ok(), connects, "{case}: {started:?}");
    }
}

#[test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
fn parameters_variables_and_the_password_file_are_libpqs() {
    let postgres = Postgres::start();
    let sockets = postgres.folder().display();
    postgres.configure(&[&format!("unix_socket_directories = '{sockets}'")]);
    postgres.write("passwords", &format!("other:*:*:*:wrong\nlocalhost:*:*:stich:{PASSWORD}\n"));
    let in_variables =
        format!("PGPORT=NUMBER PGUSER=stich PGPASSWORD={PASSWORD} PGDATABASE=postgres");
    agree(
        &postgres,
        &[
            (&format!("PGHOST=localhost {in_variables} postgres://"), true),
            (&format!("PGHOST={sockets} PGSSLMODE=require {in_variables} postgres://"), true),
            ("PGHOST=nowhere.invalid PGPORT=1 postgres://LOGIN@localhost:NUMBER/postgres", true),
            ("PGPASSFILE=passwords postgres://stich@localhost:NUMBER/postgres", true),
            ("PGPASSFILE=passwords postgres://stich@127.0.0.1:NUMBER/postgres", false),
            ("postgres://LOGIN@localhost/postgres?port=NUMBER", true),
            ("postgres://LOGIN@/postgres?host=localhost,127.0.0.1&port=1,NUMBER", true),
            ("postgres://LOGIN@nowhere.invalid:NUMBER/postgres?hostaddr=127.0.0.1", true),
            (
                "postgres://LOGIN@localhost:NUMBER/postgres?target_session_attrs=primary&keepalives_count=3\
             &gssencmode=disable&client_encoding=LATIN1&connect_timeout=20&options=-c%20geqo%3Doff",
                true,
            ),
            ("PGSSLMODE=require postgres://LOGIN@localhost:NUMBER/postgres", false),
            ("PGSSLMODE=require postgres://LOGIN@localhost:NUMBER/postgres?sslmode=prefer", true),
        ],
    );
}

/// The commands of "Creating Certificates" in PostgreSQL's manual.
const RECIPES: &str = r#"
    request() { openssl req -new -nodes -text -out $1.csr -keyout $1.key -subj "/CN=$2"; }
    sign() { name=$1 by=$2; shift 2; openssl x509 -req -in $name.csr -text -days 365 -CA $by.crt -CAkey $by.key -CAcreateserial -out $name.crt "$@"; }
    authority="-extfile /etc/ssl/openssl.cnf -extensions v3_ca"
    openssl req -new -x509 -days 365 -nodes -text -out simple.crt -keyout simple.key -subj /CN=localhost
    for root in root namesake; do
        request $root root.example
        openssl x509 -req -in $root.csr -text -days 3650 $authority -signkey $root.key -out $root.crt
    done
    request between between.example; sign between root $authority
    request signed localhost; sign signed root
    request chained localhost; sign chained between; cat between.crt >>chained.crt
    request client stich; sign client root
    request modern other.example; echo subjectAltName=DNS:localhost >names; sign modern root -extfile names
    request forged localhost; sign forged client; cat client.crt >>forged.crt
    request expired localhost; sign expired root -days -1
    below() { request $1 $1.example; printf "basicConstraints=CA:TRUE\n$2\n" >terms; sign $1 root -extfile terms; }
    below fenced 'nameConstraints=permitted;DNS:other.example'; echo keyUsage=digitalSignature >terms
    request astray db.example; sign astray fenced -extfile terms; cat fenced.crt >>astray.crt
    below clients extendedKeyUsage=clientAuth
    request misused localhost; sign misused clients; cat clients.crt >>misused.crt
    named() { request $1 x; printf "subjectAltName=DNS:localhost\n$3\n" >terms; sign $1 $2 -extfile terms; cat $2.crt >>$1.crt; }
    own_root() { request $1 $1.example; printf "$2\n" >terms; openssl x509 -req -in $1.csr -signkey $1.key -extfile terms -out $1.crt; }
    own_root plain subjectAltName=DNS:plain.example; named of_plain plain
    own_root strange 'basicConstraints=CA:TRUE\n1.2.3.4=critical,ASN1:NULL'; named of_strange strange
    own_root short basicConstraints=CA:TRUE,pathlen:0; named of_short short
    request deep deep.example; sign deep short $authority; named of_deep deep
    request renewed short.example; sign renewed short $authority; named of_renewed renewed
    own_root strict 'basicConstraints=CA:TRUE\ninhibitAnyPolicy=critical,0'; named of_strict strict
    named long_oid root 2.25.329800735698586629295641978511506172918=ASN1:NULL
    below mute keyUsage=digitalSignature; named of_mute mute
    request lapsed lapsed.example; sign lapsed root $authority -days -1; named of_lapsed lapsed
    named of_fenced fenced
    below local 'nameConstraints=critical,permitted;DNS:localhost'; named of_local local
    named revoking root keyUsage=cRLSign
    own_root pinned 'subjectAltName=DNS:localhost\nextendedKeyUsage=clientAuth'
    request old old.example; openssl x509 -req -in old.csr -signkey old.key -out old.crt
    request of_old localhost; sign of_old old
    request lower lower.example; sign lower between $authority
    request shuffled localhost; sign shuffled lower; cat between.crt lower.crt >>shuffled.crt
    request wild '*.db.example'; sign wild root
    chmod 600 *.key
"#;

#[test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
fn certificates_by_the_recipes_of_postgresqls_manual_are_judged_as_libpq_judges_them() {
    let postgres = Postgres::start();
    let made = Command::new("sh").args(["-ec", RECIPES]).current_dir(postgres.folder()).output();
    assert!(made.as_ref().unwrap().status.success(), "{made:?}");
    let serve_with = |name: &str, more: &str| {
        let [cert, key] = ["crt", "key"].map(|kind| {
            let text =
                fs::read_to_string(postgres.folder().join(format!("{name}.{kind}"))).unwrap();
            postgres.write(&format!("served.{kind}"), &text).display().to_string()
        });
        let files = [format!("ssl_cert_file = '{cert}'"), format!("ssl_key_file = '{key}'")];
        postgres.configure(&["ssl = on", &files[0], &files[1], more]);
    };
    let url =
        |host: &str, mode: &str| format!("postgres://LOGIN@{host}:NUMBER/postgres?sslmode={mode}");
    for (name, root, is_sound, version) in [
        ("simple", "simple", true, "1.3"),
        ("signed", "root", true, "1.2"),
        ("chained", "root", true, "1.3"),
        ("forged", "root", false, "1.3"),
        ("expired", "root", false, "1.3"),
        ("misused", "root", false, "1.3"),
        ("modern", "root", true, "1.2"),
    ] {
        serve_with(name, &format!("ssl_max_protocol_version = 'TLSv{version}'"));
        let trusting = |root, host, mode| format!("PGSSLROOTCERT={root}.crt {}", url(host, mode));
        agree(
            &postgres,
            &[
                (&url("localhost", "prefer"), true),
                (&url("localhost", "require&channel_binding=require"), true),
                (&trusting(root, "localhost", "verify-full"), is_sound),
                (&trusting(root, "127.0.0.1", "verify-ca"), is_sound),
                (&trusting(root, "127.0.0.1", "verify-full"), false),
                (&trusting("namesake", "localhost", "verify-ca"), false),
                (&trusting("namesake", "localhost", "require"), false),
            ],
        );
    }

    for (name, root, is_sound) in [
        ("of_plain", "plain", false),
        ("of_strange", "strange", false),
        ("of_short", "short", true),
        ("of_deep", "short", false),
        ("of_renewed", "short", true),
        ("of_strict", "strict", true),
        ("of_mute", "root", false),
        ("of_lapsed", "root", false),
        ("of_fenced", "root", false),
        ("of_local", "root", true),
        ("astray", "root", false),
        ("revoking", "root", false),
        ("pinned", "pinned", false),
        ("of_old", "old", true),
        ("shuffled", "root", true),
    ] {
        serve_with(name, "ssl = on");
        let verified = format!("verify-ca&sslrootcert={root}.crt&application_name={name}");
        let [unverified, verified] = ["require", &verified].map(|mode| url("localhost", mode));
        agree(&postgres, &[(&unverified, true), (&verified, is_sound)]);
    }

    for version in ["1.2", "1.3"] {
        serve_with("long_oid", &format!("ssl_max_protocol_version = 'TLSv{version}'"));
        agree(&postgres, &[(&url("localhost", "require"), true)]);
    }

    for (name, host, fits) in [
        ("astray", "db.example", false),
        ("wild", "a.db.example", true),
        ("wild", "a.b.db.example", false),
        ("wild", "db.example", false),
    ] {
        serve_with(name, "ssl = on");
        let by_name = url(host, "verify-full&hostaddr=127.0.0.1&sslrootcert=root.crt");
        agree(&postgres, &[(&by_name, fits)]);
    }

    serve_with("signed", &format!("ssl_ca_file = '{}/root.crt'", postgres.folder().display()));
    postgres.write("data/pg_hba.conf", "hostssl all all all cert\n");
    postgres.control(&["restart"]);
    let without_password = "postgres://stich@localhost:NUMBER/postgres";
    agree(
        &postgres,
        &[
            (&format!("{without_password}?sslcert=client.crt&sslkey=client.key"), true),
            (without_password, false),
        ],
    );
    postgres.write("data/pg_hba.conf", "hostnossl all all all scram-sha-256\n");
    postgres.control(&["restart"]);
    agree(&postgres, &[(&url("localhost", "prefer"), true), (&url("localhost", "require"), false)]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn fsync_off_is_refused_unless_the_operator_vouches_for_it() {
    let postgres = Postgres::start();
    postgres.configure(&["fsync = off"]);
    let mut server = postgres.server();
    assert!(server.try_start().unwrap_err().contains("--trust-fsync-off"));
    server.flags.push("--trust-fsync-off".into());
    server.restart();
    Api::new(&server.url()).played_by("Anna").await;
}
