//! The library against `stich-server`.

use std::time::Duration;

use futures_util::future::join_all;
use stich_audit::{Evidence, Verdict, audit_bytes};
use stich_client::{
    Client, Join,
    v1::{self, Reason, Seat, settings::Game},
};

use crate::{first_move, soon, support::TestServer, until_on_turn};

pub(crate) const BAUERNHEINRICH: Game = Game::Bauernheinrich(v1::BauernheinrichRules {});

pub(crate) async fn create(
    client: &Client,
    settings: v1::Settings,
    bots: usize,
) -> v1::CreateMatchResponse {
    let (settings, bots) = (Some(settings), vec![v1::BotSeat::default(); bots]);
    let request = v1::CreateMatchRequest { settings, bots, ..Default::default() };
    soon(client.create_match(request)).await.unwrap()
}

pub(crate) fn plain(game: Game) -> v1::Settings {
    v1::Settings { game: Some(game), ..Default::default() }
}

#[tokio::test]
async fn four_players_and_a_spectator_outlast_a_killed_server() {
    let mut server = TestServer::start();
    let client = Client::new(server.address()).unwrap();
    let rules = v1::HardenbergRules { max_games: 1, ..Default::default() };
    let id = create(&client, plain(Game::Hardenberg(rules)), 0).await.match_id;

    let players = join_all(["A", "B", "C", "D"].map(async |name| {
        let mut player = client.join(Join::new(&id, name)).await.unwrap();
        player.play(first_move).await.unwrap();
        player
    }));
    let spectator = async {
        let (mut watcher, mut kills) = (client.watch(&id).await.unwrap(), 0);
        while let Some(update) = watcher.next().await.unwrap() {
            if kills < 2 && update.view.round > 2 * kills {
                server.restart();
                kills += 1;
            }
        }
        (watcher.record(), kills)
    };
    let (players, (seen, kills)) = soon(async { tokio::join!(players, spectator) }).await;

    let record = soon(client.export_record(&id)).await.unwrap();
    assert!(kills == 2 && seen == record && players.iter().all(|it| it.record() == record));
    let receipts = players.iter().map(|it| it.receipt().clone()).collect();
    let report =
        audit_bytes("", record.into(), &Evidence { receipts, ..Default::default() }).unwrap();
    assert_eq!(report.verdict(), Verdict::Valid, "{report:?}");
    assert!(report.seal.unwrap().actions.0.iter().all(|it| it.signed > 52 && it.unsigned == 0));
}

#[tokio::test]
async fn a_move_that_the_clock_has_overtaken_is_stale_and_play_goes_on() {
    let server = TestServer::start();
    let client = Client::new(server.address()).unwrap();
    let turn_limit = Duration::from_millis(100).try_into().ok();
    let rules = v1::HardenbergRules { max_games: 1, ..Default::default() };
    let settings = v1::Settings { turn_limit, ..plain(Game::Hardenberg(rules)) };
    let id = create(&client, settings, 3).await.match_id;
    let mut player = soon(client.join(Join::new(&id, "Anna"))).await.unwrap();
    until_on_turn(&mut player).await;

    let mut watcher = soon(client.watch(&id)).await.unwrap();
    while watcher.view().sequence <= player.view().sequence {
        soon(watcher.next()).await.unwrap();
    }
    let late = soon(player.act(first_move(player.view()))).await.unwrap_err();
    assert!(matches!(late.reason(), Some(Reason::Stale | Reason::MatchOver)), "{late}");
    assert!(soon(player.play(first_move)).await.unwrap().result.is_some());
}

#[tokio::test]
async fn a_seat_that_is_left_is_gone_for_good() {
    let server = TestServer::start();
    let client = Client::new(server.address()).unwrap();
    let created = create(&client, plain(BAUERNHEINRICH), 2).await;
    let (id, path) = (&created.match_id, server.folder().join("seat"));

    let mut first = soon(client.join(Join::new(id, "Anna").state_file(&path))).await.unwrap();
    soon(first.leave()).await.unwrap();
    while soon(first.next()).await.unwrap().is_some() {}
    assert!(first.has_left() && first.view().players.len() == 2);
    let again = soon(client.join(Join::new(id, "Anna").state_file(&path))).await;
    assert_eq!(again.unwrap_err().reason(), Some(Reason::NotAllowed));

    let mut second = soon(client.join(Join::new(id, "Anna"))).await.unwrap();
    let host = client.with_token(&created.host_token).unwrap();
    soon(host.add_bot(id, Seat::East, v1::Bot::Random)).await.unwrap();
    until_on_turn(&mut second).await;
    soon(second.leave()).await.unwrap();
    assert_eq!(soon(client.view(id)).await.unwrap().players[0].bot(), v1::Bot::Heuristic);
    assert_eq!(soon(client.view_at(id, 1)).await.unwrap().players, []);
}

#[tokio::test]
async fn a_refused_move_has_its_reason_and_costs_nothing() {
    let server = TestServer::start();
    let client = Client::new(server.address()).unwrap();
    let id = create(&client, plain(BAUERNHEINRICH), 3).await.match_id;
    let mut player = soon(client.join(Join::new(&id, "Anna"))).await.unwrap();
    until_on_turn(&mut player).await;
    let refusal = soon(player.play(|_| "pass".parse().unwrap())).await.unwrap_err();
    assert_eq!(refusal.reason(), Some(Reason::ActionNotAvailable));
    assert!(!format!("{player:?}").contains(player.token()));
    assert!(soon(player.play(first_move)).await.unwrap().result.is_some());
    assert_eq!(soon(player.leave()).await.unwrap_err().reason(), Some(Reason::MatchOver));
}
