//! Retries get their first answer, races have one winner, and streams have no gap and no repeat.

use futures_util::future::join_all;

use crate::{api::*, serve};

#[tokio::test]
async fn a_retried_create_join_or_action_returns_its_first_answer_also_after_a_restart() {
    let (mut server, api) = serve(&[]);
    let create = create_request(v1::Settings { invite_only: true, ..bauernheinrich() }, 2);
    let created = api.create_match(create.clone()).await.unwrap();
    let (id, invitation) = (&created.match_id, &created.invitations[0].token);
    let join = join_request(id, "Anna");
    let anna = api.with(invitation).join_as(join.clone()).await.unwrap();
    let bot = Some(v1::BotSeat { seat: Seat::East.into(), bot: 0 });
    let add = v1::AddBotRequest { match_id: id.clone(), bot };
    api.with(&created.host_token).add_bot(add.clone()).await.unwrap();
    let mut answers = Vec::new();
    while let Some(answer) = anna.make_a_move().await {
        answers.push(answer);
    }
    let end = anna.view().await;

    for _ in 0..2 {
        let api = Api::new(&server.url());
        let again = api.create_match(create.clone()).await.unwrap();
        assert_eq!(v1::CreateMatchResponse { view: created.view.clone(), ..again }, created);
        let again = api.with(invitation).join_as(join.clone()).await.unwrap();
        assert_eq!((again.seat, &again.api.token), (anna.seat, &anna.api.token));
        assert_eq!(
            reason(api.with(&created.host_token).add_bot(add.clone()).await),
            Reason::SeatTaken
        );
        for first in &answers {
            let Some(v1::match_event::Cause::Acted(acted)) = first.event.clone().unwrap().cause
            else {
                panic!()
            };
            let answer =
                again.api.act(again.request(acted.after, acted.action.unwrap())).await.unwrap();
            assert_eq!(answer, v1::ActResponse { view: Some(end.clone()), ..first.clone() });
        }
        server.restart_elsewhere();
    }
}

#[tokio::test]
async fn a_request_id_that_is_sent_with_other_contents_is_refused() {
    let (_server, api) = serve(&[]);
    let create = create_request(hardenberg(1), 1);
    let id = api.create_match(create.clone()).await.unwrap().match_id;
    for other in [
        v1::CreateMatchRequest { settings: Some(hardenberg(2)), ..create.clone() },
        v1::CreateMatchRequest { bots: vec![], ..create.clone() },
    ] {
        assert_eq!(reason(api.create_match(other).await), Reason::RequestIdReused);
    }
    let join = join_request(&id, "Anna");
    api.join_match(join.clone()).await.unwrap();
    let key = ed25519_dalek::SigningKey::from_bytes(&[1; 32]).verifying_key().to_bytes().into();
    for other in [
        v1::JoinMatchRequest { name: "Ben".into(), ..join.clone() },
        v1::JoinMatchRequest { seat: Seat::South.into(), ..join.clone() },
        v1::JoinMatchRequest { cut_hash: vec![1; 32], ..join.clone() },
        v1::JoinMatchRequest { public_key: key, ..join.clone() },
    ] {
        assert_eq!(reason(api.join_match(other).await), Reason::RequestIdReused);
    }
    let anonymous = v1::CreateMatchRequest { request_id: String::new(), ..create };
    let first = api.create_match(anonymous.clone()).await.unwrap().match_id;
    assert_ne!(api.create_match(anonymous).await.unwrap().match_id, first);
}

#[tokio::test]
async fn of_racing_creates_joins_and_moves_exactly_one_lands() {
    let (_server, api) = serve(&[]);
    let create = create_request(hardenberg(1), 0);
    let created = join_all((0..8).map(|_| api.create_match(create.clone()))).await;
    let created: Vec<_> = created.into_iter().map(Result::unwrap).collect();
    assert!(created.iter().all(|it| *it == created[0]));

    let id = &created[0].match_id;
    let joins =
        join_all((0..9).map(|n| api.join_as(join_request(id, &format!("player {n}"))))).await;
    let (table, late): (Vec<_>, Vec<_>) = joins.into_iter().partition(Result::is_ok);
    assert_eq!(late.into_iter().map(reason).collect::<Vec<_>>(), [Reason::SeatTaken; 5]);
    let table: Vec<_> = table.into_iter().map(Result::unwrap).collect();

    let leader = on_turn(&table).await;
    let moves = leader.view().await.legal_moves.into_iter();
    let moves = join_all(moves.map(|it| leader.api.act(leader.request(5, it)))).await;
    let refused = moves.into_iter().filter(Result::is_err).map(reason);
    assert_eq!(refused.collect::<Vec<_>>(), [Reason::Stale; 12]);
    assert_eq!(api.audited(id).await.len(), 6);
}

#[tokio::test]
async fn a_move_is_stale_after_any_move_and_a_side_action_only_after_the_seats_own() {
    let (_server, api) = serve(&[]);
    let table = api.table(hardenberg(0)).await;
    let (north, east, south) = (&table[0], &table[1], &table[2]);
    assert_eq!(reason(north.act(4, "leave").await), Reason::Stale, "the table has filled since");
    let lead = any_move(&east.view().await).unwrap();
    north.act(5, "request-end").await.unwrap();
    east.api.act(east.request(5, lead)).await.unwrap();

    let answer = any_move(&south.view().await).unwrap();
    assert_eq!(reason(south.api.act(south.request(6, answer)).await), Reason::Stale);
    assert_eq!(reason(east.act(6, "request-end").await), Reason::Stale);
    assert_eq!(reason(south.act(5, "request-end").await), Reason::ActionNotAvailable);
    east.act(5, "leave").await.unwrap();
}

#[tokio::test]
async fn a_watch_that_is_resumed_anywhere_has_no_gap_and_no_repeat_and_ends_with_the_match() {
    let (_server, api) = serve(&[]);
    let id = api.create(hardenberg(4), 4).await.match_id;
    let (mut seen, mut calls) = (Vec::new(), 0);
    // Each call is given up after its first message, while the bots play on.
    loop {
        let message =
            api.follow(&id, seen.len() as u32).await.unwrap().message().await.unwrap().unwrap();
        seen.extend(message.encoded_events);
        calls += 1;
        if message.view.is_some_and(|view| view.result.is_some()) {
            break;
        }
    }
    let log: Vec<_> =
        api.audited(&id).await.into_iter().map(|event| event.bytes.to_vec()).collect();
    assert!(seen == log && calls > 1);

    for after in [0, 1, 255, 256, 700, log.len() - 1, log.len()] {
        let (mut stream, mut messages) = (api.follow(&id, after as u32).await.unwrap(), Vec::new());
        while let Some(message) = stream.message().await.unwrap() {
            messages.push(message);
        }
        assert!(
            messages.iter().flat_map(|it| &it.encoded_events).eq(&log[after..]),
            "after {after}"
        );
        let (last, earlier) = messages.split_last().unwrap();
        assert_eq!(last.receipt.as_ref().unwrap().sequence as usize, log.len());
        assert!(last.view.is_some() && earlier.iter().all(|it| it.view.is_none()));
    }
}

#[tokio::test]
async fn a_silent_stream_gets_a_first_message_at_once_and_then_a_sign_of_life() {
    let (_server, api) = serve(&[]);
    let id = api.create(bauernheinrich(), 0).await.match_id;
    let started = std::time::Instant::now();
    let mut stream = api.follow(&id, 1).await.unwrap();
    for at_least in [0, 8] {
        let message =
            tokio::time::timeout(PATIENCE, stream.message()).await.unwrap().unwrap().unwrap();
        assert_eq!((message.events.len(), message.view.unwrap().sequence), (0, 1));
        assert!(started.elapsed().as_secs() >= at_least);
    }
}
