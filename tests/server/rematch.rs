//! `OpenRematch`.

use ed25519_dalek::SigningKey;
use tonic::Status;

use crate::{api::*, serve};

async fn rematch(api: &Api, id: &str) -> Result<v1::OpenRematchResponse, Status> {
    api.open_rematch(v1::OpenRematchRequest { match_id: id.into() }).await
}

async fn abort(api: &Api, id: &str) -> Result<v1::AbortMatchResponse, Status> {
    api.abort_match(v1::AbortMatchRequest { match_id: id.into(), note: String::new() }).await
}

async fn follow(api: &Api, opened: &v1::OpenRematchResponse) -> Sitter {
    api.with(&opened.invitation.as_ref().unwrap().token).join(&opened.match_id, "").await
}

#[tokio::test]
async fn all_who_ask_get_one_rematch_with_their_seats_the_bots_and_the_title() {
    let (mut server, api) = serve(&[]);
    let created =
        api.create(v1::Settings { turn_limit: millis(600_000), ..hardenberg(1) }, 1).await;
    let id = &created.match_id;
    // Version 1 lets these names in, and a rematch inherits them.
    let (anna, twin, carla) =
        (api.join(id, "Anna").await, api.join(id, "Anna ").await, api.join(id, "Carla").await);
    assert_eq!(reason(rematch(&anna.api, id).await), Reason::MatchNotOver);
    carla.act_now("leave").await.unwrap();
    tokio::join!(anna.play_out(), twin.play_out());
    assert_eq!(reason(rematch(&api, id).await), Reason::TokenMissing);
    for outsider in [&carla.api, &api.with(&created.host_token)] {
        assert_eq!(reason(rematch(outsider, id).await), Reason::NotAllowed);
    }
    let end = anna.view().await;
    assert_eq!(end.rematch_id, "");

    let (first, second) = tokio::join!(rematch(&anna.api, id), rematch(&twin.api, id));
    let (first, second) = (first.unwrap(), second.unwrap());
    assert!(first.match_id == second.match_id && first.invitations.is_empty());
    assert!(server.run(&["new-key"]).status.success());
    server.restart();
    assert_eq!(
        eventually(async || rematch(&anna.api, id).await).await.invitation,
        first.invitation
    );
    assert_eq!(twin.view().await.rematch_id, first.match_id);
    assert_eq!((&*api.view(id).await.rematch_id, &*carla.view().await.rematch_id), ("", ""));

    let view = first.view.clone().unwrap();
    let reservations =
        vec![reserved(Seat::North, "Anna", None), reserved(Seat::East, "Anna ", None)];
    assert_eq!(
        (view.settings, view.rules_version),
        (Some(v1::Settings { reservations, ..end.settings.unwrap() }), 2)
    );
    assert_eq!(view.players, end.players[3..]);
    let standings = end.result.unwrap().standings;
    let holders =
        end.players.iter().zip(standings).filter(|(_, it)| it.holds_title).map(|(it, _)| &it.name);
    assert!(
        holders.eq(view.title_holders.iter().map(|it| &it.name)) && !view.title_holders.is_empty()
    );

    let (anna, new) = (follow(&api, &first).await, &first.match_id);
    let bot_at = |seat: Seat| v1::AddBotRequest {
        match_id: new.clone(),
        bot: Some(v1::BotSeat { seat: seat.into(), bot: 0 }),
    };
    assert_eq!(reason(abort(&anna.api, new).await), Reason::NotAllowed);
    assert_eq!(reason(api.add_bot(bot_at(Seat::South)).await), Reason::TokenMissing);
    let too_soon = anna.api.add_bot(bot_at(Seat::East)).await.unwrap_err();
    assert!(too_soon.message().starts_with("East's seat is kept for its player"), "{too_soon:?}");
    anna.api.add_bot(bot_at(Seat::South)).await.unwrap();
    assert_eq!(follow(&api, &second).await.view().await.status(), MatchStatus::Playing);
    assert_eq!(api.audited(new).await[0].created().unwrap().previous_match_hash, end.hash);
}

#[tokio::test]
async fn a_rematch_that_is_aborted_before_its_deal_makes_way_for_another() {
    let (server, api) = serve(&[]);
    let (key, operator) = (SigningKey::from_bytes(&[1; 32]), api.with(&server.operator_token()));
    let reservations = vec![reserved(Seat::North, "Anna", Some(&key))];
    let created = api
        .create(v1::Settings { reservations: reservations.clone(), ..bauernheinrich() }, 3)
        .await;
    let (id, public_key) = (&created.match_id, reservations[0].public_key.clone());
    let join = |id: &str| v1::JoinMatchRequest {
        public_key: public_key.clone(),
        rules_version: 2,
        ..join_request(id, "")
    };
    let anna = api.with(&created.invitations[0].token).join_as(join(id)).await.unwrap();
    abort(&operator, id).await.unwrap();

    let first = rematch(&anna.api, id).await.unwrap();
    assert_eq!(first.view.unwrap().settings.unwrap().reservations, reservations);
    abort(&operator, &first.match_id).await.unwrap();
    assert_eq!(anna.view().await.rematch_id, "");
    let second = rematch(&anna.api, id).await.unwrap();
    assert_ne!(second.match_id, first.match_id);
    api.with(&second.invitation.unwrap().token).join_as(join(&second.match_id)).await.unwrap();
    abort(&operator, &second.match_id).await.unwrap();
    assert_eq!(rematch(&anna.api, id).await.unwrap().match_id, second.match_id, "it was dealt");
    api.audited(&second.match_id).await;
}

#[tokio::test]
async fn those_who_had_joined_an_aborted_rematch_meet_the_others_and_invite_a_substitute() {
    let (server, api) = serve(&[]);
    let operator = api.with(&server.operator_token());
    let id = api.create(v1::Settings { invite_only: true, ..bauernheinrich() }, 1).await.match_id;
    let (anna, ben) = (operator.join(&id, "Anna").await, operator.join(&id, "Ben").await);
    abort(&operator, &id).await.unwrap();
    let first = rematch(&anna.api, &id).await.unwrap();
    let early = follow(&api, &first).await;
    abort(&operator, &first.match_id).await.unwrap();

    let second = rematch(&early.api, &first.match_id).await.unwrap();
    assert_eq!(rematch(&ben.api, &id).await.unwrap().match_id, second.match_id);
    assert_eq!(early.view().await.rematch_id, second.match_id);
    let [free] = &second.invitations[..] else { panic!("{second:?}") };
    assert_eq!(free.seat(), Seat::South);
    api.with(&free.token).join(&second.match_id, "Carla").await;
}

#[tokio::test]
async fn where_only_the_operator_creates_matches_only_the_operator_opens_a_rematch() {
    let (server, api) = serve(&["--operator-only"]);
    let operator = api.with(&server.operator_token());
    let id = operator.create(bauernheinrich(), 3).await.match_id;
    let anna = api.join(&id, "Anna").await;
    anna.play_out().await;
    assert_eq!(reason(rematch(&anna.api, &id).await), Reason::NotAllowed);
    let opened = rematch(&operator, &id).await.unwrap();
    let annas = rematch(&anna.api, &id).await.unwrap();
    assert_eq!(
        (&annas.match_id, opened.invitation, annas.invitation.as_slice()),
        (&opened.match_id, None, &opened.invitations[..])
    );
    follow(&api, &annas).await.play_out().await;
}
