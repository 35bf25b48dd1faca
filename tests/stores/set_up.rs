//! Pointing a server at a database, and moving a store there and back.

use std::fs;

use crate::{
    api::*,
    postgres::{PASSWORD, Postgres},
    support::TestServer,
};

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn a_wrong_key_or_password_and_newer_tables_are_refused() {
    let postgres = Postgres::start();
    let (_servers, _) = postgres.serve::<4>();
    assert_eq!(postgres.sql("SELECT count(*) FROM stich_keys"), "1");
    let refusal = |flags: &[&str]| {
        let error = TestServer::stopped(flags).try_start().unwrap_err();
        assert!(!error.contains(PASSWORD), "{error}");
        error
    };
    let (url, stranger) = (postgres.url(), TestServer::start());
    assert!(refusal(&["--store", &url]).contains("server.key is missing"));
    let other_key = stranger.data().join("server.key");
    assert!(
        refusal(&["--store", &url, "--key-file", other_key.to_str().unwrap()])
            .contains("wrong key file")
    );
    let mistyped = url.replace(PASSWORD, &format!("{PASSWORD}!"));
    assert!(refusal(&["--store", &mistyped]).contains("password authentication failed"));

    postgres.sql("INSERT INTO stich_migrations VALUES (99)");
    assert!(refusal(&["--store", &url]).contains("version 99, which is newer"));
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn commits_are_synchronous_and_batched_whatever_the_database_defaults_to() {
    let postgres = Postgres::start();
    postgres.configure(&["synchronous_commit = off"]);
    let (_servers, [api]) = postgres.serve();
    postgres
        .sql("ALTER TABLE stich_events ADD how text DEFAULT current_setting('synchronous_commit')");
    futures_util::future::join_all((0..200).map(|_| api.create(bauernheinrich(), 0))).await;
    assert_eq!(postgres.sql("SELECT how, count(*) FROM stich_events GROUP BY how"), "on|200");
    let commits: u32 =
        postgres.sql("SELECT count(DISTINCT xmin::text) FROM stich_events").parse().unwrap();
    assert!(commits < 200, "{commits}");
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn tls_to_the_database_is_verified_where_the_url_asks_for_it() {
    let postgres = Postgres::start();
    let with = |parameters: &str| {
        let mut server = postgres.server();
        server.flags[1] += parameters;
        server.try_start().map(|()| server)
    };
    assert!(with("?sslmode=require").err().unwrap().contains("TLS"));
    let [ours, other] =
        [(); 2].map(|()| rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap());
    let (cert, wrong) = (
        postgres.write("cert.pem", &ours.cert.pem()),
        postgres.write("other.pem", &other.cert.pem()),
    );
    let key = postgres.write("key.pem", &ours.signing_key.serialize_pem());
    let files = [
        format!("ssl_cert_file = '{}'", cert.display()),
        format!("ssl_key_file = '{}'", key.display()),
    ];
    postgres.configure(&["ssl = on", &files[0], &files[1]]);

    for parameters in
        ["", "?sslmode=require", &format!("?sslmode=verify-full&sslrootcert={}", cert.display())]
    {
        let server = with(parameters).unwrap();
        Api::new(&server.url()).create(bauernheinrich(), 0).await;
        let ours = "FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = 'stich-server'";
        assert_eq!(postgres.sql(&format!("SELECT bool_and(ssl) {ours}")), "t");
    }
    let error =
        with(&format!("?sslmode=verify-full&sslrootcert={}", wrong.display())).err().unwrap();
    assert!(error.contains("certificate"), "{error}");
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn a_store_moves_from_sled_to_postgres_and_back_with_its_running_matches() {
    let postgres = Postgres::start();
    let key_file = postgres.key_file();
    let on_sled = || TestServer::stopped(&["--key-file", key_file.to_str().unwrap()]);
    let mut server = on_sled();
    server.restart();
    let mut api = Api::new(&server.url());
    let finished = api.until_over(&api.create(hardenberg(2), 4).await.match_id).await.match_id;
    let mut anna = api.join(&api.create(hardenberg(1), 3).await.match_id, "Anna").await;

    for mut next in [postgres.server(), on_sled()] {
        anna.make_a_move().await.unwrap();
        let served = [api.export(&finished).await.unwrap(), api.export(&anna.id).await.unwrap()];
        server.stop();
        let records = server.folder().join("records");
        for output in [
            server.run(&["export", "records"]),
            next.run(&["import", "--resume", records.to_str().unwrap()]),
        ] {
            assert!(output.status.success(), "{output:?}");
        }
        next.restart();
        api = Api::new(&next.url());
        for (id, before) in [&finished, &anna.id].into_iter().zip(served) {
            assert!(fs::read(records.join(format!("{id}.stich"))).unwrap() == before);
            assert!(api.export(id).await.unwrap() == before);
        }
        (anna.api.channel, server) = (api.channel.clone(), next);
    }
    anna.play_out().await;
    api.audited(&anna.id).await;
}

#[test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
fn an_export_from_the_wrong_database_fails_and_creates_nothing() {
    let postgres = Postgres::start();
    let server = postgres.server();
    // Tables that the first had made would let the second succeed.
    for _ in 0..2 {
        let output = server.run(&["export", "records"]);
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && error.contains("has no tables of Stich's"), "{error}");
    }
}
