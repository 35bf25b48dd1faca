//! `WatchResults`, `DeleteMatch` and `--keep`.

use stich_eventlog::Stub;

use crate::{api::*, serve};

#[tokio::test]
async fn the_operator_follows_results_in_the_order_of_their_ends_and_resumes_after_any() {
    let (mut server, api) = serve(&[]);
    let operator = api.with(&server.operator_token());
    let lobby = api.create(bauernheinrich(), 0).await;
    assert_eq!(reason(api.results("").await), Reason::TokenMissing);
    assert_eq!(reason(api.with(&lobby.host_token).results("").await), Reason::NotAllowed);
    assert_eq!(operator.results("").await.unwrap(), []);

    let mut live = operator.watch_results(Default::default()).await.unwrap();
    let played = api.played_by("Anna").await;
    let first = live.message().await.unwrap().unwrap();
    let listed = operator.list_matches(Default::default()).await.unwrap().matches;
    assert_eq!(first.r#match.as_ref(), listed.iter().find(|it| it.match_id == played));
    let abort = v1::AbortMatchRequest { match_id: lobby.match_id.clone(), note: String::new() };
    operator.abort_match(abort).await.unwrap();
    let both = [first, live.message().await.unwrap().unwrap()];
    assert_eq!(ended(&both), [(&*played, false), (&lobby.match_id, false)]);
    server.stop();
    assert_eq!(reason(live.message().await), Reason::ShuttingDown);

    server.restart();
    assert_eq!(eventually(async || operator.results("").await).await, both);
    assert_eq!(operator.results(&both[0].cursor).await.unwrap(), both[1..]);
    assert_eq!(operator.results(&both[1].cursor).await.unwrap(), []);
    let (other, elsewhere) = serve(&[]);
    elsewhere.played_by("Anna").await;
    for cursor in [&both[0].cursor, "?", &both[0].cursor[1..]] {
        assert_eq!(
            reason(elsewhere.with(&other.operator_token()).results(cursor).await),
            Reason::Malformed
        );
    }
}

#[tokio::test]
async fn a_deleted_match_is_gone_from_every_call_and_its_id_is_never_used_again() {
    let (mut server, api) = serve(&[]);
    let operator = api.with(&server.operator_token());
    let request = create_request(v1::Settings { listed: true, ..hardenberg(1) }, 3);
    let created = api.create_match(request.clone()).await.unwrap();
    let (id, anna) = (&created.match_id, api.join(&created.match_id, "Anna").await);
    assert_eq!(reason(operator.delete(id).await), Reason::MatchNotOver);
    anna.play_out().await;
    assert_eq!(reason(api.delete(id).await), Reason::TokenMissing);
    assert_eq!(reason(api.with(&created.host_token).delete(id).await), Reason::NotAllowed);
    assert_eq!(reason(operator.delete(&"a".repeat(26)).await), Reason::MatchNotFound);
    let steps = || v1::ListStepsRequest { source: stored(id), ..Default::default() };
    let (end, _) = (anna.view().await, api.list_steps(steps()).await.unwrap());

    let file = operator.delete(id).await.unwrap();
    let stub = Stub::read(file.clone().into()).unwrap();
    assert_eq!((stub.receipt.hash, stub.fields.round), (end.hash, 5));
    for _ in 0..2 {
        let follows = v1::CreateMatchRequest {
            previous_match_id: id.clone(),
            ..create_request(hardenberg(1), 0)
        };
        for refusal in [
            reason(anna.api.view_at(id, 0).await),
            reason(api.view_at(id, 7).await),
            reason(api.export(id).await),
            reason(api.follow(id, 0).await),
            reason(api.list_steps(steps()).await),
            reason(anna.act(end.sequence, "leave").await),
            reason(anna.api.open_rematch(v1::OpenRematchRequest { match_id: id.clone() }).await),
            reason(api.create_match(request.clone()).await),
            reason(api.create_match(follows).await),
        ] {
            assert_eq!(refusal, Reason::MatchDeleted);
        }
        assert_eq!(api.list_matches(Default::default()).await.unwrap().matches, []);
        let results = operator.results("").await.unwrap();
        assert_eq!(ended(&results), [(&**id, true); 2]);
        assert!(
            results
                .iter()
                .all(|it| it.stub == file && it.r#match.as_ref().unwrap().players.is_empty())
        );
        server.restart();
        assert_eq!(eventually(async || operator.delete(id).await).await, file);
    }
    let audit =
        api.audit_match(v1::AuditMatchRequest { source: uploaded(file), ..Default::default() });
    assert_eq!(audit.await.unwrap().verdict(), v1::Verdict::Deleted);
}

#[tokio::test]
async fn keep_deletes_what_has_been_over_for_longer_and_nothing_else() {
    let (server, api) = serve(&["--keep", "1500ms"]);
    let open = api.create(bauernheinrich(), 0).await.match_id;
    let id = api.create(bauernheinrich(), 4).await.match_id;
    let mut results =
        api.with(&server.operator_token()).watch_results(Default::default()).await.unwrap();
    let stub = loop {
        let result = results.message().await.unwrap().unwrap();
        if result.deleted {
            break Stub::read(result.stub.into()).unwrap();
        }
    };
    let kept = std::time::SystemTime::from(stub.end_time()).elapsed().unwrap();
    assert!(stub.match_id.as_str() == id && kept.as_millis() >= 1500, "{kept:?}");
    assert_eq!(api.view(&open).await.status(), MatchStatus::Waiting);
}
