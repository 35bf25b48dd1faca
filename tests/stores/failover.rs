//! A primary with a synchronous standby, and either of them away.

use std::time::{Duration, Instant};

use tokio::time::{sleep, timeout};

use crate::{api::*, postgres::Postgres, several_servers::through};

const OURS: &str = "FROM pg_stat_activity WHERE application_name = 'stich-server'";

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn servers_leave_a_primary_that_hangs_and_do_not_go_back_when_it_wakes() {
    let (mut primary, standby) = Postgres::with_a_standby();
    let ([server], [api]) = primary.serve();
    let table = api.table(hardenberg(1)).await;
    let sitter = on_turn(&table).await;
    let view = sitter.view().await;
    let request = sitter.request(view.sequence, any_move(&view).unwrap());
    primary.hang();
    standby.control(&["promote"]);
    let promoted = Instant::now();
    eventually(async || sitter.api.act(request.clone()).await).await;
    println!("play went on {:.1?} after the promotion", promoted.elapsed());
    assert!(server.log().contains("the database is back"));

    let (_late, [beside_the_hung]) = primary.serve();
    primary.wake();
    let (_later, [beside_the_woken]) = primary.serve();
    for api in [&beside_the_hung, &beside_the_woken, &api] {
        through(api, on_turn(&table).await).make_a_move().await.unwrap();
    }
    assert_eq!(standby.sql("SELECT sequence FROM stich_heads"), "9");

    // Not even when it commits again, and the new one is away.
    primary.configure(&["synchronous_standby_names = ''"]);
    standby.crash();
    let has_refused = || server.log().contains("on an earlier timeline");
    eventually(async || has_refused().then_some(()).ok_or("not tried")).await;
    assert_eq!(reason(api.view_at(&table[0].id, 0).await), Reason::StoreUnavailable);
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn while_the_standby_is_down_no_backends_pile_up_and_nobody_loses_a_turn() {
    let (primary, standby) = Postgres::with_a_standby();
    let (_servers, apis) = primary.serve::<3>();
    let turn = Duration::from_secs(3600);
    let table =
        apis[0].table(v1::Settings { turn_limit: turn.try_into().ok(), ..hardenberg(1) }).await;
    standby.crash();
    assert_eq!(
        reason(apis[1].create_match(create_request(hardenberg(1), 0)).await),
        Reason::StoreUnavailable
    );
    let refusal = primary.server().try_start().unwrap_err();
    assert!(refusal.contains("wait for a standby"), "{refusal}");
    // By now each server has given up twice more.
    sleep(Duration::from_secs(8)).await;
    let older = format!("SELECT count(*) {OURS} AND backend_start < now() - interval '7 s'");
    eventually(async || Some(primary.sql(&older)).filter(|it| it == "0").ok_or("some stay")).await;

    let restarted = std::time::SystemTime::now();
    standby.control(&["start"]);
    apis[2].until_health_is(true).await;
    let view = eventually(async || apis[2].view_at(&table[0].id, 0).await).await;
    let deadline = std::time::SystemTime::try_from(view.turn_deadline.unwrap()).unwrap();
    assert!(deadline >= restarted + turn - Duration::from_secs(2));
    on_turn(&table).await.make_a_move().await.unwrap();
}

#[tokio::test]
#[ignore = "needs PostgreSQL: scripts/integration postgres"]
async fn a_commit_whose_wait_is_cancelled_is_shown_to_nobody_until_the_standby_has_it() {
    for how in ["pg_cancel_backend", "pg_terminate_backend"] {
        let (primary, mut standby) = Postgres::with_a_standby();
        let (servers, [here, there]) = primary.serve();
        let table = here.table(v1::Settings { listed: true, ..hardenberg(1) }).await;
        let (id, operator) = (&table[0].id, there.with(&servers[0].operator_token()));
        let mut stream = there.follow(id, 5).await.unwrap();
        stream.message().await.unwrap();
        let abort = v1::AbortMatchRequest { match_id: id.clone(), note: String::new() };

        standby.hang();
        let cut_short = async {
            let waiting = format!(
                "SELECT {how}(pid) {OURS} AND wait_event = 'SyncRep' AND query LIKE '%wanted%'"
            );
            eventually(async || Some(primary.sql(&waiting)).filter(|it| it == "t").ok_or("none"))
                .await;
        };
        let by_operator = here.with(operator.token.as_ref().unwrap());
        let (aborted, ()) = tokio::join!(by_operator.abort_match(abort), cut_short);
        assert_eq!(reason(aborted), Reason::StoreUnavailable);
        assert_eq!(primary.sql("SELECT sequence FROM stich_heads"), "6", "the primary shows it");

        let shown = tokio::join!(
            here.view_at(id, 0),
            there.view_at(id, 0),
            there.list_matches(Default::default()),
            operator.results(""),
            timeout(Duration::from_secs(3), stream.message()),
        );
        let refusals = [reason(shown.0), reason(shown.1), reason(shown.2), reason(shown.3)];
        assert_eq!(refusals, [Reason::StoreUnavailable; 4]);
        assert!(shown.4.is_err() || shown.4.unwrap().unwrap().unwrap().events.is_empty());

        standby.wake();
        while stream.message().await.unwrap().is_some() {}
        assert_eq!(eventually(async || here.view_at(id, 0).await).await.sequence, 6);
    }
}
