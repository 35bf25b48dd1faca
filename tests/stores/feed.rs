//! The results of real servers: under kills, across a migration, and once a match is deleted.

use std::{collections::BTreeSet, path::Path, time::Duration};

use stich_client::Client;

use crate::{api::*, postgres::Postgres, support::TestServer};

/// How many columns that hold names PostgreSQL has taken samples of.
const SAMPLES: &str = "SELECT count(*) FROM pg_stats WHERE attname IN ('event', 'summary')";

/// Bots play on all servers while each in turn is killed. A reader changes servers with its cursor.
async fn no_result_is_missed_under_kills(servers: &mut [TestServer]) {
    let operator = |server: &TestServer| {
        Client::new(server.address()).unwrap().with_token(&server.operator_token()).unwrap()
    };
    let (mut rng, mut cursor) = (fastrand::Rng::with_seed(3), String::new());
    let (mut created, mut seen) = (BTreeSet::new(), Vec::new());
    for round in 0..9 {
        let clients: Vec<_> = servers.iter().map(operator).collect();
        for client in clients.iter().cycle().take(12) {
            let settings = v1::Settings { bot_delay: millis(rng.u64(..4)), ..bauernheinrich() };
            created
                .insert(client.create_match(create_request(settings, 4)).await.unwrap().match_id);
        }
        let request = v1::WatchResultsRequest { cursor: cursor.clone(), stop_at_end: false };
        let mut results = clients[round % clients.len()].results(request);
        // The last round reads to the end, and the others until some moment of play.
        let enough = if round == 8 { created.len() } else { seen.len() + rng.usize(1..8) };
        while seen.len() < enough {
            let next = tokio::time::timeout(Duration::from_secs(120), results.next());
            let result = next.await.unwrap().unwrap().unwrap();
            seen.push(result.r#match.unwrap().match_id);
            cursor = result.cursor;
        }
        let victim = &mut servers[rng.usize(..clients.len())];
        victim.kill();
        victim.restart();
    }
    assert_eq!(BTreeSet::from_iter(seen), created);
}

#[tokio::test]
async fn on_sled_no_result_is_missed_under_kills() {
    no_result_is_missed_under_kills(&mut [TestServer::start()]).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn on_postgres_no_result_is_missed_under_kills() {
    let postgres = Postgres::start();
    no_result_is_missed_under_kills(&mut postgres.serve::<3>().0).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn no_server_shows_a_deleted_match_and_vacuum_takes_its_names_off_the_tables() {
    let postgres = Postgres::start();
    let (servers, [one, other]) = postgres.serve::<2>();
    let id = one.played_by("Zacharias").await;
    other.view(&id).await;
    one.played_by("Anna").await;
    postgres.sql("ANALYZE");
    one.with(&servers[0].operator_token()).delete(&id).await.unwrap();
    assert_eq!(reason(other.view_at(&id, 0).await), Reason::MatchDeleted);
    let files_with_the_name = "CHECKPOINT;
        SELECT count(*) FROM pg_class WHERE relname LIKE 'stich%' AND relkind = 'r'
        AND position('Zacharias' IN pg_read_binary_file(pg_relation_filepath(oid))) > 0";
    assert!(!postgres.sql(files_with_the_name).ends_with('0'));
    postgres.sql("VACUUM FULL stich_events, stich_listings, pg_statistic");
    assert_eq!(postgres.sql(SAMPLES), "0");
    assert!(postgres.sql(files_with_the_name).ends_with('0'));
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn tables_of_version_1_gain_their_results_and_seats() {
    let postgres = Postgres::start();
    let dump = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stores/v1.sql");
    postgres.sql(&std::fs::read_to_string(dump).unwrap());
    postgres.sql("ANALYZE");
    assert_eq!(postgres.sql(SAMPLES), "2");
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/v1/data/server.key");
    std::fs::copy(golden, postgres.key_file()).unwrap();
    let (servers, [api]) = postgres.serve::<1>();
    assert_eq!(postgres.sql(SAMPLES), "0");
    let operator = api.with(&servers[0].operator_token());
    let listed = operator.list_matches(Default::default()).await.unwrap().matches;
    assert!(
        listed.len() == 3 && listed.iter().all(|it| (it.rules_version, it.seats.len()) == (1, 4))
    );
    let over: Vec<_> = listed.iter().filter(|it| it.result.is_some()).collect();
    let results = operator.results("").await.unwrap();
    assert!(!over.is_empty() && results.len() >= over.len());
    assert!(
        over.iter().all(|&it| results.iter().any(|result| result.r#match.as_ref() == Some(it)))
    );
    let later = api.played_by("Anna").await;
    assert_eq!(ended(&operator.results("").await.unwrap()).last(), Some(&(&*later, false)));
}
