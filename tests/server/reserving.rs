//! Rules version 2 in the lobby: asking for it, reserved seats, removing, and names.

use ed25519_dalek::SigningKey;

use crate::{api::*, serve};

fn keyed(id: &str, name: &str, key: &SigningKey) -> v1::JoinMatchRequest {
    let public_key = key.verifying_key().to_bytes().to_vec();
    v1::JoinMatchRequest { public_key, rules_version: 2, ..join_request(id, name) }
}

fn at(seat: Seat, request: v1::JoinMatchRequest) -> v1::JoinMatchRequest {
    v1::JoinMatchRequest { seat: seat.into(), ..request }
}

fn removal(id: &str, seat: Seat, join_sequence: u32) -> v1::RemovePlayerRequest {
    v1::RemovePlayerRequest { match_id: id.into(), seat: seat.into(), join_sequence }
}

fn bot_at(id: &str, seat: Seat) -> v1::AddBotRequest {
    v1::AddBotRequest { match_id: id.into(), bot: Some(v1::BotSeat { seat: seat.into(), bot: 0 }) }
}

fn with_reserved(reservations: Vec<v1::Reservation>) -> v1::Settings {
    v1::Settings { reservations, ..bauernheinrich() }
}

#[tokio::test]
async fn version_2_is_asked_for_by_number_or_by_a_setting_and_version_1_has_none_of_it() {
    let (_server, api) = serve(&[]);
    let version = async |settings, rules_version| {
        let request = v1::CreateMatchRequest { rules_version, ..create_request(settings, 0) };
        api.create_match(request).await.map(|it| it.view.unwrap().rules_version)
    };
    for (asked, made) in [(0, 1), (1, 1), (2, 2)] {
        assert_eq!(version(bauernheinrich(), asked).await.unwrap(), made);
    }
    assert_eq!(reason(version(bauernheinrich(), 3).await), Reason::VersionUnknown);
    for settings in [
        v1::Settings { call_limit: millis(100), ..bauernheinrich() },
        v1::Settings { away_limit: millis(100), ..bauernheinrich() },
        with_reserved(vec![reserved(Seat::East, "Ben", None)]),
    ] {
        assert_eq!(version(settings, 0).await.unwrap(), 2);
    }
    let too_short = v1::Settings { away_limit: millis(99), ..bauernheinrich() };
    assert_eq!(reason(version(too_short, 0).await), Reason::Malformed);

    let request = create_request(hardenberg(1), 1);
    let old = api.create_match(request.clone()).await.unwrap();
    let again = v1::CreateMatchRequest { rules_version: 2, ..request };
    assert_eq!(reason(api.create_match(again).await), Reason::RequestIdReused);
    let (id, host) = (&old.match_id, api.with(&old.host_token));
    assert_eq!(
        reason(host.remove_player(removal(id, Seat::West, 2)).await),
        Reason::ActionNotAvailable
    );
    let (anna, ..) =
        (api.join(id, "Anna").await, api.join(id, "Anna ").await, api.join(id, " ").await);
    assert_eq!(anna.view().await.side_actions, ["request-end".parse().unwrap()]);
    for action in ["call-clock E", "come-back"] {
        assert_eq!(reason(anna.act_now(action).await), Reason::ActionNotAvailable);
    }
}

#[tokio::test]
async fn a_client_that_checks_the_log_must_know_its_version() {
    let (_server, api) = serve(&[]);
    let id = api.create_match(version_2(bauernheinrich(), 0)).await.unwrap().match_id;
    let with_key = keyed(&id, "Anna", &SigningKey::from_bytes(&[1; 32]));
    let with_cut = v1::JoinMatchRequest {
        cut_hash: vec![1; 32],
        rules_version: 2,
        ..join_request(&id, "Ben")
    };
    for request in [with_key, with_cut] {
        let old = v1::JoinMatchRequest { rules_version: 0, ..request.clone() };
        assert_eq!(reason(api.join_match(old).await), Reason::VersionUnknown);
        api.join_match(request).await.unwrap();
    }
    api.join(&id, "Carla").await;
    for (include_encoded, rules_version, is_let_in) in
        [(true, 0, false), (true, 1, false), (true, 3, true), (false, 0, true)]
    {
        let watch =
            v1::WatchRequest { match_id: id.clone(), after: 0, include_encoded, rules_version };
        let poll =
            v1::PollRequest { match_id: id.clone(), after: 0, include_encoded, rules_version };
        for answer in [api.watch(watch).await.map(drop), api.poll(poll).await.map(drop)] {
            assert!(if is_let_in {
                answer.is_ok()
            } else {
                reason(answer) == Reason::VersionUnknown
            });
        }
    }
}

#[tokio::test]
async fn only_its_invitation_takes_a_reserved_seat_under_its_name_and_key() {
    let (server, api) = serve(&[]);
    let [annas, other] = [1, 2].map(|it| SigningKey::from_bytes(&[it; 32]));
    let reservations =
        vec![reserved(Seat::West, "Bot", None), reserved(Seat::North, "Anna", Some(&annas))];
    let created = api.create(with_reserved(reservations), 1).await;
    let (id, host) = (&created.match_id, api.with(&created.host_token));
    assert_eq!(created.view.unwrap().players[0].seat(), Seat::South, "the bot skips West");
    let invited: Vec<_> = created.invitations.iter().map(v1::Invitation::seat).collect();
    assert_eq!(invited, [Seat::North, Seat::West]);
    let anna = api.with(&created.invitations[0].token);

    let as_anna = || at(Seat::North, keyed(id, "Anna", &annas));
    assert_eq!(reason(api.join_match(as_anna()).await), Reason::TokenMissing);
    for token in [&created.host_token, &server.operator_token(), &created.invitations[1].token] {
        assert_eq!(reason(api.with(token).join_match(as_anna()).await), Reason::NotAllowed);
    }
    for wrong in [keyed(id, "Anne", &annas), keyed(id, "Anna", &other), join_request(id, "Anna")] {
        assert_eq!(reason(anna.join_match(wrong).await), Reason::NotAllowed);
    }
    for taken in [join_request(id, "Anna"), join_request(id, "ANNA"), keyed(id, "Eve", &annas)] {
        assert_eq!(reason(api.join_match(taken).await), Reason::AlreadySeated);
    }
    assert_eq!(reason(host.join_match(join_request(id, "")).await), Reason::Malformed);
    assert_eq!(api.join(id, "Ben").await.seat, Seat::East);
    assert_eq!(reason(api.join_match(join_request(id, "Carla")).await), Reason::SeatTaken);

    let unnamed = keyed(id, "", &annas);
    let joined = anna.join_match(unnamed.clone()).await.unwrap();
    assert_eq!(joined.view.unwrap().players[0].name, "Anna");
    assert_eq!(anna.join_match(unnamed).await.unwrap().seat_token, joined.seat_token);
    let view = host.add_bot(bot_at(id, Seat::West)).await.unwrap().view.unwrap();
    assert_eq!((&*view.players[3].name, view.status()), ("Bot W", MatchStatus::Playing));
    api.audited(id).await;
}

#[tokio::test]
async fn reservations_are_checked_as_the_match_is_created() {
    let (_server, api) = serve(&[]);
    let key = SigningKey::from_bytes(&[1; 32]);
    let weak = v1::Reservation { public_key: vec![0; 32], ..reserved(Seat::East, "Ben", None) };
    for (second, field) in [
        (reserved(Seat::North, "Ben", None), "seat: is reserved twice"),
        (reserved(Seat::Unspecified, "Ben", None), "seat: is required"),
        (reserved(Seat::East, "Anna", None), "name: is reserved twice"),
        (reserved(Seat::East, "Аnnа", None), "name: looks like North's"),
        (reserved(Seat::East, "Bot E", None), "name: looks like a bot's"),
        (reserved(Seat::East, "Ben", Some(&key)), "public_key: is reserved twice"),
        (weak, "public_key: the key has small order"),
    ] {
        let settings = with_reserved(vec![reserved(Seat::North, "Anna", Some(&key)), second]);
        let refusal = api.create_match(create_request(settings, 0)).await.unwrap_err();
        assert!(
            refusal.message().starts_with(&format!("settings.reservations[1].{field}")),
            "{refusal:?}"
        );
    }
    let crowded = create_request(with_reserved(vec![reserved(Seat::North, "Anna", None)]), 4);
    assert_eq!(reason(api.create_match(crowded).await), Reason::Malformed);
}

#[tokio::test]
async fn a_name_must_show_and_look_like_no_other_and_no_bots() {
    let (_server, api) = serve(&[]);
    let id = api.create_match(version_2(bauernheinrich(), 0)).await.unwrap().match_id;
    api.join(&id, "Anna").await;
    api.join(&id, "Björn").await;
    for name in ["Anna ", "An\u{200b}na", "Bjo\u{308}rn"] {
        assert_eq!(reason(api.join_match(join_request(&id, name)).await), Reason::AlreadySeated);
    }
    for name in [" ", "\u{3164}", "Bot W", "search bot n", "Bot E 2"] {
        assert_eq!(reason(api.join_match(join_request(&id, name)).await), Reason::Malformed);
    }
    assert_eq!(api.join(&id, "Botho").await.view().await.players.len(), 3);
}

#[tokio::test]
async fn the_host_frees_a_seat_until_the_table_is_full_and_retries_do_no_harm() {
    let (mut server, api) = serve(&[]);
    let request = version_2(v1::Settings { invite_only: true, ..hardenberg(1) }, 2);
    let created = api.create_match(request.clone()).await.unwrap();
    let (id, host, first) =
        (&created.match_id, api.with(&created.host_token), &created.invitations[0].token);
    let stranger = api.with(first).join(id, "Eve").await;
    let seats = stranger.view().await.seats;
    assert_eq!(seats.iter().map(|it| it.join_sequence).collect::<Vec<_>>(), [4, 0, 2, 3]);

    let remove_eve = || removal(id, Seat::North, 4);
    assert_eq!(reason(api.remove_player(remove_eve()).await), Reason::TokenMissing);
    assert_eq!(reason(stranger.api.remove_player(remove_eve()).await), Reason::NotAllowed);
    assert_eq!(reason(host.remove_player(removal(id, Seat::North, 0)).await), Reason::Malformed);
    assert_eq!(reason(host.remove_player(removal(id, Seat::North, 3)).await), Reason::Stale);
    let second = host.remove_player(remove_eve()).await.unwrap().invitation.unwrap().token;
    assert_eq!(
        reason(api.with(first).join_match(join_request(id, "Eve")).await),
        Reason::TokenInvalid
    );
    assert_eq!(reason(stranger.act_now("leave").await), Reason::NotAllowed);

    let anna = api.with(&second).join(id, "Anna").await;
    let operator = api.with(&server.operator_token());
    let for_west =
        operator.remove_player(removal(id, Seat::West, 3)).await.unwrap().invitation.unwrap();
    api.with(&for_west.token).join(id, "Deniz").await;
    host.add_bot(bot_at(id, Seat::East)).await.unwrap();
    assert_eq!(
        reason(host.remove_player(removal(id, Seat::North, 6)).await),
        Reason::ActionNotAvailable
    );

    server.restart();
    let retried = eventually(async || host.remove_player(remove_eve()).await).await;
    assert_eq!(
        (retried.invitation.unwrap().token, &*retried.view.unwrap().players[0].name),
        (second.clone(), "Anna")
    );
    let invitations = api.create_match(request).await.unwrap().invitations;
    assert_eq!(
        [&invitations[0].token, &invitations[1].token, &invitations[3].token],
        [&second, &created.invitations[1].token, &for_west.token]
    );
    let (seen, by_anna) = (stranger.view().await, anna.view().await);
    assert_eq!(
        (seen.viewer(), seen.hands[0].cards.len(), by_anna.hands[0].cards.len() > 10),
        (Seat::Unspecified, 0, true)
    );
    let told = api.speaking("en").poll_after(id, 4).await.unwrap().sentences;
    assert_eq!(
        [&told[0].text, &told[2].text],
        ["The host removes Eve.", "The operator removes Bot W."]
    );
    api.audited(id).await;
}

#[tokio::test]
async fn bots_that_come_and_go_count_as_joins() {
    let (_server, api) = serve(&["--max-joins", "4"]);
    let created = api.create_match(version_2(bauernheinrich(), 0)).await.unwrap();
    let (id, host) = (&created.match_id, api.with(&created.host_token));
    for _ in 0..4 {
        let joined = host.add_bot(bot_at(id, Seat::East)).await.unwrap().view.unwrap().sequence;
        host.remove_player(removal(id, Seat::East, joined)).await.unwrap();
    }
    assert_eq!(reason(host.add_bot(bot_at(id, Seat::East)).await), Reason::LimitReached);
}
