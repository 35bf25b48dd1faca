//! Whole matches, and what their readers see.

use std::collections::HashMap;

use crate::{api::*, serve};

#[tokio::test]
async fn a_person_plays_both_games_against_bots_and_the_records_are_sound() {
    let (_server, api) = serve(&[]);
    for settings in [bauernheinrich(), hardenberg(1)] {
        let id = api.create(settings, 3).await.match_id;
        let anna = api.join(&id, "Anna").await;
        assert_eq!(anna.seat, Seat::North);
        anna.play_out().await;
        let view = api.view(&id).await;
        assert_eq!(view.result.unwrap().standings.len(), 4);
        assert_eq!(api.audited(&id).await.len(), view.sequence as usize);
    }
}

#[tokio::test]
async fn every_kind_of_bot_plays_with_nobody_connected() {
    let (_server, api) = serve(&[]);
    let kinds = [v1::Bot::Search, v1::Bot::Random, v1::Bot::Heuristic, v1::Bot::Unspecified];
    let bots = kinds.map(|bot| v1::BotSeat { seat: 0, bot: bot.into() }).into();
    let request = v1::CreateMatchRequest { bots, ..create_request(bauernheinrich(), 0) };
    let id = api.create_match(request).await.unwrap().match_id;
    let view = eventually(async || {
        Some(api.view(&id).await).filter(|it| it.result.is_some()).ok_or("still playing")
    })
    .await;
    let seated: Vec<_> = view.players.iter().map(v1::Player::bot).collect();
    assert_eq!(seated, [v1::Bot::Heuristic, v1::Bot::Heuristic, v1::Bot::Random, v1::Bot::Search]);
    api.audited(&id).await;
}

#[tokio::test]
async fn a_view_shows_the_viewers_own_cards_and_no_token_shows_more() {
    let (server, api) = serve(&[]);
    let created = api.create(hardenberg(1), 3).await;
    let id = &created.match_id;
    let anna = api.join(id, "Anna").await;
    let shown = |view: v1::View| view.hands.iter().map(|it| it.cards.len()).collect::<Vec<_>>();
    assert_eq!(shown(anna.view().await), [13, 0, 0, 0]);
    for other in [api.clone(), api.with(&created.host_token), api.with(&server.operator_token())] {
        let view = other.view(id).await;
        assert_eq!((view.viewer(), view.legal_moves.len()), (Seat::Unspecified, 0));
        assert_eq!(shown(view), [0; 4]);
    }
}

#[tokio::test]
async fn the_view_rebuilt_at_any_event_is_the_one_served_then_with_ended_rounds_open() {
    let (_server, api) = serve(&[]);
    let sitters = api.table(hardenberg(1)).await;
    let mut served = HashMap::new();
    while sitters[0].view().await.round < 2 || served.len() < 60 {
        let response = on_turn(&sitters).await.make_a_move().await.unwrap();
        served.insert(response.event.unwrap().sequence, sitters[2].view().await);
    }
    for (sequence, then) in served {
        let mut rebuilt = sitters[2].api.view_at(&sitters[2].id, sequence).await.unwrap();
        if then.round == 1 {
            for hand in &mut rebuilt.hands {
                assert_eq!(hand.cards.len() as u32, hand.card_count);
                hand.cards.retain(|_| hand.seat == Seat::South as i32);
            }
        }
        assert_eq!(rebuilt, then);
    }
}

#[tokio::test]
async fn a_restarted_server_carries_on_with_every_match() {
    let (mut server, api) = serve(&[]);
    let anna = api.join(&api.create(hardenberg(1), 3).await.match_id, "Anna").await;
    anna.make_a_move().await.unwrap();
    let before = anna.view().await;
    let slow = v1::Settings { bot_delay: millis(20), ..bauernheinrich() };
    let bots = api.create(slow, 4).await.match_id;
    assert!(server.stop().success());

    server.restart_elsewhere();
    let api = Api::new(&server.url());
    let anna = Sitter { api: api.with(anna.api.token.as_ref().unwrap()), ..anna };
    assert_eq!(anna.view().await, before);
    anna.play_out().await;
    // A listing loads no match, so these bots play on without anyone having asked for them.
    let operator = api.with(&server.operator_token());
    let over = v1::ListMatchesRequest { status: MatchStatus::Over.into(), ..Default::default() };
    eventually(async || {
        let page = operator.list_matches(over.clone()).await.unwrap();
        if page.matches.len() == 2 { Ok(()) } else { Err(page) }
    })
    .await;
    api.audited(&anna.id).await;
    api.audited(&bots).await;
}
