//! Bad requests get the reason and the field that `reason.proto` promises, and change nothing.

use tonic_types::StatusExt;

use crate::{api::*, serve};

const NO_MATCH: &str = "aaaaaaaaaaaaaaaaaaaaaaaaaa";

#[track_caller]
fn field<T>(result: Result<T, tonic::Status>) -> String {
    let details = result.as_ref().err().and_then(StatusExt::get_details_bad_request);
    assert_eq!(reason(result), Reason::Malformed);
    details.unwrap().field_violations[0].field.clone()
}

#[tokio::test]
async fn a_malformed_create_names_its_field_and_creates_nothing() {
    let (server, api) = serve(&[]);
    let with = |settings| create_request(settings, 0);
    let plain = || with(bauernheinrich());
    let north = v1::BotSeat { seat: Seat::North.into(), bot: 0 };
    let short_deal = v1::Deal { hands: vec![v1::Hand::default(); 4] };
    let cases = [
        ("settings", v1::CreateMatchRequest::default()),
        ("settings.game", with(v1::Settings::default())),
        ("settings.hardenberg.max_games", with(hardenberg(101))),
        ("settings.turn_limit", with(v1::Settings { turn_limit: millis(99), ..hardenberg(1) })),
        ("settings.turn_limit", with(v1::Settings { turn_limit: millis(0), ..hardenberg(1) })),
        ("settings.bot_delay", with(v1::Settings { bot_delay: millis(10_001), ..hardenberg(1) })),
        ("settings.cut_limit", with(v1::Settings { cut_limit: millis(999), ..hardenberg(1) })),
        (
            "settings.open_deals[0]",
            with(v1::Settings { open_deals: vec![short_deal.clone()], ..hardenberg(1) }),
        ),
        (
            "settings.open_deals",
            with(v1::Settings { open_deals: vec![short_deal; 21], ..hardenberg(9) }),
        ),
        ("request_id", v1::CreateMatchRequest { request_id: "1".into(), ..plain() }),
        (
            "request_id",
            v1::CreateMatchRequest { request_id: uuid::Uuid::nil().to_string(), ..plain() },
        ),
        ("bots", create_request(bauernheinrich(), 5)),
        ("bots[1].seat", v1::CreateMatchRequest { bots: vec![north, north], ..plain() }),
        (
            "bots[0].bot",
            v1::CreateMatchRequest { bots: vec![v1::BotSeat { seat: 0, bot: 9 }], ..plain() },
        ),
        (
            "previous_match_id",
            v1::CreateMatchRequest { previous_match_id: NO_MATCH.into(), ..plain() },
        ),
    ];
    for (expected, request) in cases {
        assert_eq!(field(api.create_match(request).await), expected);
    }
    let everything = api.with(&server.operator_token()).list_matches(Default::default()).await;
    assert_eq!(everything.unwrap().matches, []);
}

#[tokio::test]
async fn a_malformed_join_or_action_names_its_field_and_is_not_logged() {
    let (_server, api) = serve(&[]);
    let id = api.create(bauernheinrich(), 0).await.match_id;
    let plain = || join_request(&id, "Anna");
    let mut small_order = vec![0; 32];
    small_order[0] = 1;
    for (expected, request) in [
        ("match_id", join_request("nonsense", "Anna")),
        ("name", join_request(&id, "")),
        ("name", join_request(&id, &"ä".repeat(65))),
        ("name", join_request(&id, "A\x1b[2J")),
        ("seat", v1::JoinMatchRequest { seat: 5, ..plain() }),
        ("honorific", v1::JoinMatchRequest { honorific: -1, ..plain() }),
        ("cut_hash", v1::JoinMatchRequest { cut_hash: vec![1; 31], ..plain() }),
        ("public_key", v1::JoinMatchRequest { public_key: small_order, ..plain() }),
    ] {
        assert_eq!(field(api.join_match(request).await), expected);
    }
    let anna = api.join(&id, &"ä".repeat(64)).await;
    let no_card = v1::seat_action::Kind::PlayCard(v1::Card { suit: 1, rank: 1 });
    assert_eq!(field(anna.act(0, "7H").await), "after");
    assert_eq!(field(anna.api.act(anna.request(2, Default::default())).await), "action");
    let request = anna.request(2, v1::SeatAction { kind: Some(no_card) });
    assert_eq!(field(anna.api.act(request).await), "action.play_card");
    assert_eq!(field(anna.act(2, "cut 00").await), "action.cut.entropy");
    assert_eq!(anna.view().await.sequence, 2);
}

#[tokio::test]
async fn bytes_that_are_no_request_are_malformed() {
    let (_server, api) = serve(&[]);
    let mut raw = tonic::client::Grpc::new(api.channel.clone());
    raw.ready().await.unwrap();
    // As a GetViewRequest, its first field is a string that is not UTF-8.
    let request = tonic::Request::new(v1::ExportRecordResponse { chunk: vec![0xff] });
    let codec = tonic_prost::ProstCodec::<_, v1::GetViewResponse>::default();
    let path = "/stich.v1.MatchService/GetView".parse().unwrap();
    assert_eq!(field(raw.unary(request, path, codec).await), "request");
}

#[tokio::test]
async fn an_unknown_match_and_an_unknown_event_are_refused() {
    let (_server, api) = serve(&[]);
    assert_eq!(reason(api.view_at(NO_MATCH, 0).await), Reason::MatchNotFound);
    assert_eq!(reason(api.follow(NO_MATCH, 0).await), Reason::MatchNotFound);
    assert_eq!(reason(api.export(NO_MATCH).await), Reason::MatchNotFound);
    assert_eq!(reason(api.join_match(join_request(NO_MATCH, "Anna")).await), Reason::MatchNotFound);
    let anna = api.join(&api.create(bauernheinrich(), 0).await.match_id, "Anna").await;
    assert_eq!(reason(api.view_at(&anna.id, 3).await), Reason::SequenceAhead);
    assert_eq!(reason(api.follow(&anna.id, u32::MAX).await), Reason::SequenceAhead);
    assert_eq!(reason(anna.act(3, "leave").await), Reason::SequenceAhead);
}

#[tokio::test]
async fn a_bad_token_or_another_matchs_is_an_error_and_never_a_spectator() {
    let (_server, api) = serve(&[]);
    let (_other_server, elsewhere) = serve(&[]);
    let created = api.create(bauernheinrich(), 3).await;
    let anna = api.join(&created.match_id, "Anna").await;
    let (id, token) = (&anna.id, anna.api.token.clone().unwrap());
    let other = api.join(&api.create(bauernheinrich(), 3).await.match_id, "Anna").await;
    let other_token = other.api.token.unwrap();
    let flipped =
        format!("{}{}", &token[..token.len() - 1], if token.ends_with('0') { 1 } else { 0 });
    let foreign = elsewhere.create(bauernheinrich(), 0).await.host_token;
    for bad in [
        "",
        "x",
        &flipped,
        &other_token,
        &other_token.replace(&other.id, id),
        &token.replace(".5.", ".4."),
        &foreign,
    ] {
        let api = api.with(bad);
        assert_eq!(reason(api.view_at(id, 0).await), Reason::TokenInvalid, "{bad}");
        assert_eq!(reason(api.follow(id, 0).await), Reason::TokenInvalid);
        assert_eq!(reason(api.export(id).await), Reason::TokenInvalid);
    }
    for bad in [&flipped, &foreign] {
        assert_eq!(
            reason(api.with(bad).list_matches(Default::default()).await),
            Reason::TokenInvalid
        );
    }
    anna.api.list_matches(Default::default()).await.unwrap();

    let leave = anna.request(5, "leave".parse().unwrap());
    assert_eq!(reason(api.act(leave.clone()).await), Reason::TokenMissing);
    assert_eq!(reason(api.with(&created.host_token).act(leave).await), Reason::NotAllowed);
}

#[tokio::test]
async fn an_illegal_move_is_refused_as_a_player_would_say_it_and_kept_out_of_the_log() {
    let (server, api) = serve(&["--log-level", "debug"]);
    let suit = |suit| v1::Hand {
        cards: (2..=14).map(|rank| v1::Card { suit, rank }).collect(),
        ..Default::default()
    };
    let mut hands = [1, 2, 3, 4].map(suit);
    // South gives ♥2 for East's ♠2.
    (hands[1].cards[0].suit, hands[2].cards[0].suit) = (3, 2);
    let open_deals = vec![v1::Deal { hands: hands.into() }];
    let table = api.table(v1::Settings { open_deals, ..hardenberg(1) }).await;
    let (east, south) = (&table[1], &table[2]);
    assert_eq!(reason(south.act(5, "3H").await), Reason::NotYourTurn);
    assert_eq!(reason(east.act(5, "pass").await), Reason::ActionNotAvailable);
    assert_eq!(reason(east.act(5, "3H").await), Reason::CardNotHeld);
    east.act(5, "2H").await.unwrap();
    let status = south.act(6, "JH").await.unwrap_err();
    assert!(status.message().starts_with("South must follow hearts and holds ♥3 "), "{status}");
    assert!(status.message().ends_with("(♥J is a trump, not a heart)"), "{status}");
    assert_eq!(reason::<()>(Err(status)), Reason::MustFollowSuit);
    assert_eq!(south.view().await.sequence, 6);

    let log = server.log();
    assert!(log.contains("Act") && log.contains(&south.id), "{log}");
    let mac = south.api.token.as_ref().unwrap().rsplit('.').next().unwrap();
    for secret in ["♥", "FOLLOW", "NOT_HELD", mac] {
        assert!(!log.contains(secret), "{secret} is in {log}");
    }
}
