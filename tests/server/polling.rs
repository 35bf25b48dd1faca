//! `Poll`.

use std::time::{Duration, Instant};

use prost::Message;

use crate::{api::*, serve};

#[tokio::test]
async fn a_poll_gives_what_a_streams_message_would() {
    let (_server, api) = serve(&[]);
    let table = api.table(bauernheinrich()).await;
    let (anna, id) = (table[0].api.speaking("de"), &table[0].id);
    let streamed = anna.follow(id, 2).await.unwrap().message().await.unwrap().unwrap();
    let polled = anna.poll_after(id, 2).await.unwrap();
    assert_eq!((polled.events.len(), polled.encoded_events.len()), (3, 3));
    assert_eq!(polled.encode_to_vec(), streamed.encode_to_vec());
    assert_eq!(reason(anna.poll_after(id, 6).await), Reason::SequenceAhead);
}

#[tokio::test]
async fn a_poll_waits_for_the_next_event_but_not_once_the_match_is_over() {
    let (server, api) = serve(&[]);
    let id = api.create(bauernheinrich(), 0).await.match_id;
    let join_later = async {
        tokio::time::sleep(Duration::from_millis(300)).await;
        api.join(&id, "Anna").await
    };
    let (polled, _) = tokio::join!(api.poll_after(&id, 1), join_later);
    assert_eq!(polled.unwrap().view.unwrap().players[0].name, "Anna");

    let abort = v1::AbortMatchRequest { match_id: id.clone(), note: String::new() };
    api.with(&server.operator_token()).abort_match(abort).await.unwrap();
    let at_the_end = tokio::time::timeout(Duration::from_secs(19), api.poll_after(&id, 3)).await;
    let at_the_end = at_the_end.expect("it waited").unwrap();
    assert_eq!(
        (at_the_end.events.len(), at_the_end.view.unwrap().status()),
        (0, MatchStatus::Over)
    );
}

#[tokio::test]
async fn a_poll_that_waits_is_a_stream_to_the_limits_and_ends_empty_after_20_seconds() {
    let flags = ["--max-match-spectators", "1", "--max-calls", "1", "--call-timeout", "15s"];
    let (_server, api) = serve(&flags);
    let (id, started) = (api.create(bauernheinrich(), 0).await.match_id, Instant::now());
    let waiting = eventually(async || api.poll_after(&id, 1).await);
    let meanwhile = async {
        let refused = eventually(async || api.poll_after(&id, 0).await.err().ok_or(())).await;
        assert!(refused.message().contains("--max-match-spectators"), "{refused:?}");
        assert_eq!(api.view(&id).await.sequence, 1, "it holds no call's place");
    };
    let (polled, ()) = tokio::join!(waiting, meanwhile);
    assert!(started.elapsed() >= Duration::from_secs(20));
    assert_eq!((polled.events.len(), polled.view.unwrap().sequence), (0, 1));
}

#[tokio::test]
async fn a_server_that_stops_answers_its_polls() {
    let (server, api) = serve(&[]);
    let id = api.create(bauernheinrich(), 0).await.match_id;
    let stop = async {
        tokio::time::sleep(Duration::from_secs(1)).await;
        server.signal(rustix::process::Signal::TERM);
    };
    assert_eq!(reason(tokio::join!(api.poll_after(&id, 1), stop).0), Reason::ShuttingDown);
}
