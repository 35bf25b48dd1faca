//! Joining, invitations, cuts, signatures, leaving, aborts and rematches.

use ed25519_dalek::SigningKey;
use stich_proto::{ActionClaim, Hash};

use crate::{api::*, serve};

fn abort(id: &str) -> v1::AbortMatchRequest {
    v1::AbortMatchRequest { match_id: id.into(), note: "Closing time".into() }
}

pub(crate) async fn join_to_cut(api: &Api, id: &str, name: &str, entropy: u8) -> Sitter {
    let cut_hash = Hash::of_cut(&[entropy; 32]).to_vec();
    api.join_as(v1::JoinMatchRequest { cut_hash, ..join_request(id, name) }).await.unwrap()
}

fn cut(entropy: u8) -> String {
    format!("cut {}", format!("{entropy:02x}").repeat(32))
}

#[tokio::test]
async fn a_seat_a_name_and_a_key_are_each_one_players() {
    let (_server, api) = serve(&[]);
    let created = api.create(bauernheinrich(), 0).await;
    let id = &created.match_id;
    let public_key: Vec<u8> = SigningKey::from_bytes(&[1; 32]).verifying_key().to_bytes().into();
    let with_key =
        |name| v1::JoinMatchRequest { public_key: public_key.clone(), ..join_request(id, name) };
    api.join_match(with_key("Bot W")).await.unwrap();
    assert_eq!(reason(api.join_match(join_request(id, "Bot W")).await), Reason::AlreadySeated);
    assert_eq!(reason(api.join_match(with_key("Ben")).await), Reason::AlreadySeated);
    let north = v1::JoinMatchRequest { seat: Seat::North.into(), ..join_request(id, "Ben") };
    assert_eq!(reason(api.join_match(north).await), Reason::SeatTaken);

    let add =
        v1::AddBotRequest { match_id: id.clone(), bot: Some(v1::BotSeat { seat: 4, bot: 0 }) };
    assert_eq!(reason(api.add_bot(add.clone()).await), Reason::TokenMissing);
    let view = api.with(&created.host_token).add_bot(add).await.unwrap().view.unwrap();
    assert_eq!(
        view.players[1].name, "Bot W 2",
        "a player cannot keep a bot out by taking its name"
    );
}

#[tokio::test]
async fn an_invitation_is_good_for_its_own_seat_whenever_that_is_free() {
    let (server, api) = serve(&[]);
    let created = api.create(v1::Settings { invite_only: true, ..bauernheinrich() }, 0).await;
    let (id, invited) = (&created.match_id, api.with(&created.invitations[2].token));
    assert_eq!(reason(api.join_match(join_request(id, "Anna")).await), Reason::TokenMissing);
    let west = v1::JoinMatchRequest { seat: Seat::West.into(), ..join_request(id, "Anna") };
    assert_eq!(reason(invited.join_match(west).await), Reason::NotAllowed);
    let anna = invited.join(id, "Anna").await;
    assert_eq!(anna.seat, Seat::South);
    assert_eq!(reason(invited.join_match(join_request(id, "Ben")).await), Reason::SeatTaken);
    assert_eq!(reason(anna.api.join_match(join_request(id, "Ben")).await), Reason::NotAllowed);
    anna.act_now("leave").await.unwrap();
    assert_eq!(invited.join(id, "Ben").await.seat, Seat::South);
    assert_eq!(api.with(&created.host_token).join(id, "Carla").await.seat, Seat::North);
    assert_eq!(api.with(&server.operator_token()).join(id, "Deniz").await.seat, Seat::East);
}

#[tokio::test]
async fn whoever_leaves_a_lobby_has_no_hold_on_the_seats_next_player() {
    let (_server, api) = serve(&[]);
    let id = api.create(hardenberg(1), 2).await.match_id;
    let anna = api.join(&id, "Anna").await;
    assert_eq!(reason(anna.act(4, "request-end").await), Reason::MatchNotStarted);
    let left = anna.act(4, "leave").await.unwrap();
    let (ben, _carla) = (api.join(&id, "Ben").await, api.join(&id, "Carla").await);
    assert_eq!(ben.seat, anna.seat);

    let view = anna.view().await;
    assert!(view.viewer() == Seat::Unspecified && view.hands.iter().all(|it| it.cards.is_empty()));
    assert_eq!(reason(anna.act_now("request-end").await), Reason::NotAllowed);
    assert_eq!(anna.act(4, "leave").await.unwrap().receipt, left.receipt);
    assert_eq!(reason(ben.act(4, "leave").await), Reason::Stale, "that was Anna's action");
}

#[tokio::test]
async fn a_bot_plays_on_for_whoever_leaves_a_running_match() {
    let (_server, api) = serve(&[]);
    let anna = api.join(&api.create(hardenberg(1), 3).await.match_id, "Anna").await;
    let mut stream = anna.api.follow(&anna.id, 0).await.unwrap();
    assert_eq!(stream.message().await.unwrap().unwrap().view.unwrap().viewer(), Seat::North);
    anna.act_now("leave").await.unwrap();
    while let Some(message) = stream.message().await.unwrap() {
        assert_eq!(message.view.unwrap_or_default().viewer(), Seat::Unspecified);
    }
    let view = api.view(&anna.id).await;
    assert_eq!(
        (view.players[0].name.as_str(), view.players[0].bot()),
        ("Anna", v1::Bot::Heuristic)
    );
    assert_eq!(view.result.unwrap().ending(), v1::Ending::PlayedOut);
    api.audited(&anna.id).await;
}

#[tokio::test]
async fn the_deal_waits_for_every_cut_and_a_cut_for_a_full_table() {
    let (_server, api) = serve(&[]);
    let id = api.create(bauernheinrich(), 1).await.match_id;
    let (anna, ben) =
        (join_to_cut(&api, &id, "Anna", 1).await, join_to_cut(&api, &id, "Ben", 2).await);
    assert_eq!(reason(anna.act_now(&cut(1)).await), Reason::ActionNotAvailable);
    let carla = api.join(&id, "Carla").await;
    let view = anna.view().await;
    assert_eq!((view.status(), view.cuts_due.len()), (MatchStatus::Waiting, 2));
    assert!(view.turn_deadline.is_some());

    assert_eq!(reason(carla.act(5, &cut(3)).await), Reason::ActionNotAvailable);
    assert_eq!(reason(anna.act(5, &cut(2)).await), Reason::CutDoesNotFit);
    let first = anna.act(5, &cut(1)).await.unwrap();
    assert_eq!(first.view.unwrap().cuts_due, [Seat::East as i32]);
    assert_eq!(ben.act(5, &cut(2)).await.unwrap().view.unwrap().status(), MatchStatus::Playing);
    assert_eq!(anna.act(5, &cut(1)).await.unwrap().receipt, first.receipt);
    tokio::join!(anna.play_out(), ben.play_out(), carla.play_out());
    api.audited(&id).await;
}

#[tokio::test]
async fn leaving_while_cuts_are_due_ends_the_match() {
    let (_server, api) = serve(&[]);
    let anna = join_to_cut(&api, &api.create(bauernheinrich(), 3).await.match_id, "Anna", 1).await;
    let view = anna.act_now("leave").await.unwrap().view.unwrap();
    assert_eq!((view.result.unwrap().ending(), view.cuts_due.len()), (v1::Ending::Aborted, 0));
    api.audited(&anna.id).await;
}

#[tokio::test]
async fn a_player_with_a_key_must_sign_and_one_without_cannot() {
    let (_server, api) = serve(&[]);
    let (id, key) = (api.create(hardenberg(0), 2).await.match_id, SigningKey::from_bytes(&[1; 32]));
    let public_key = key.verifying_key().to_bytes().into();
    let anna = api
        .join_as(v1::JoinMatchRequest { public_key, ..join_request(&id, "Anna") })
        .await
        .unwrap();
    let ben = api.join(&id, "Ben").await;
    let view = anna.view().await;
    let signed = |key, text: &str| {
        let (action, hash) = (&text.parse().unwrap(), Hash::from_slice(&view.hash).unwrap());
        let claim =
            ActionClaim { match_id: &id, seat: anna.seat, after: view.sequence, hash, action };
        let request = anna.request(view.sequence, "request-end".parse().unwrap());
        v1::ActRequest { signature: claim.sign(key), ..request }
    };
    let other_key = SigningKey::from_bytes(&[2; 32]);
    assert_eq!(reason(anna.act_now("request-end").await), Reason::SignatureInvalid);
    assert_eq!(
        reason(anna.api.act(signed(&other_key, "request-end")).await),
        Reason::SignatureInvalid
    );
    assert_eq!(reason(anna.api.act(signed(&key, "leave")).await), Reason::SignatureInvalid);
    assert_eq!(reason(ben.api.act(signed(&key, "request-end")).await), Reason::SignatureInvalid);
    ben.make_a_move().await.unwrap();
    anna.api.act(signed(&key, "request-end")).await.unwrap();
    api.audited(&id).await;
}

#[tokio::test]
async fn the_host_may_abort_until_the_first_deal_and_the_operator_at_any_time() {
    let (server, api) = serve(&[]);
    let waiting = api.create(hardenberg(1), 3).await;
    let host = api.with(&waiting.host_token);
    assert_eq!(reason(api.abort_match(abort(&waiting.match_id)).await), Reason::TokenMissing);
    let wordy = v1::AbortMatchRequest { note: "x".repeat(501), ..abort(&waiting.match_id) };
    assert_eq!(reason(host.abort_match(wordy).await), Reason::Malformed);
    host.abort_match(abort(&waiting.match_id)).await.unwrap();
    assert_eq!(reason(host.abort_match(abort(&waiting.match_id)).await), Reason::MatchOver);
    assert_eq!(
        reason(api.join_match(join_request(&waiting.match_id, "Anna")).await),
        Reason::MatchOver
    );

    let playing = api.create(hardenberg(1), 3).await;
    let anna = api.join(&playing.match_id, "Anna").await;
    for other in [&api.with(&playing.host_token), &anna.api] {
        assert_eq!(reason(other.abort_match(abort(&anna.id)).await), Reason::NotAllowed);
    }
    let view = api
        .with(&server.operator_token())
        .abort_match(abort(&anna.id))
        .await
        .unwrap()
        .view
        .unwrap();
    assert_eq!(
        view.result.unwrap(),
        v1::MatchResult { ending: v1::Ending::Aborted.into(), standings: vec![] }
    );
    assert!(view.hands.iter().all(|hand| !hand.cards.is_empty()), "the round is open now");
    assert_eq!(reason(anna.act_now("request-end").await), Reason::MatchOver);
    api.audited(&anna.id).await;
}

#[tokio::test]
async fn a_rematch_inherits_the_title_and_an_aborted_one_passes_it_on() {
    let (_server, api) = serve(&[]);
    let rematch = async |previous: &str, settings| {
        let request = create_request(settings, 0);
        api.create_match(v1::CreateMatchRequest { previous_match_id: previous.into(), ..request })
            .await
    };
    let first = api.until_over(&api.create(hardenberg(1), 4).await.match_id).await;
    let standings = first.result.unwrap().standings;
    let holders = first.players.iter().zip(standings).filter(|(_, it)| it.holds_title);
    let holders: Vec<_> =
        holders.map(|(it, _)| v1::TitleHolder { name: it.name.clone(), honorific: 0 }).collect();
    assert!(!holders.is_empty());

    let listed = v1::Settings { listed: true, ..hardenberg(1) };
    assert_eq!(reason(rematch(&first.match_id, listed).await), Reason::Malformed);
    let second = rematch(&first.match_id, hardenberg(1)).await.unwrap();
    assert_eq!(second.view.unwrap().title_holders, holders);
    assert_eq!(
        api.audited(&second.match_id).await[0].created().unwrap().previous_match_hash,
        first.hash
    );
    assert_eq!(reason(rematch(&second.match_id, hardenberg(1)).await), Reason::MatchNotOver);
    api.with(&second.host_token).abort_match(abort(&second.match_id)).await.unwrap();
    let third = rematch(&second.match_id, hardenberg(1)).await.unwrap();
    assert_eq!(third.view.unwrap().title_holders, holders);
}
