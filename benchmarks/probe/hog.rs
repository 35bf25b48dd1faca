//! Callers who take all that they can get, and a player beside them.

use std::{
    future::pending,
    io::Write,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};
use stich_proto::v1::{self, match_service_client::MatchServiceClient, settings};
use tokio::{net::TcpStream, time::timeout};
use tonic::{
    Request,
    transport::{Channel, Endpoint},
};

type Stub = MatchServiceClient<Channel>;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Hog {
    /// Asks for the past of a long match 150 times a second, and hangs up after 100 ms.
    Impatient,
    /// 1,030 idle connections to the metrics.
    Metrics,
    /// 200 tables with three search bots and a clock of 100 ms.
    Abandoned,
    /// 1,000 connections with one host's token.
    Connections,
    /// Empty lobbies with a turn limit of 7 days, until it is refused.
    Lobbies,
    /// 1,990 tournaments of bots, with 100 games each.
    Tournaments,
}

fn tournament(bots: &[v1::Bot], turn_limit: Option<Duration>) -> v1::CreateMatchRequest {
    let settings = v1::Settings {
        game: Some(settings::Game::Hardenberg(Default::default())),
        turn_limit: turn_limit.and_then(|it| it.try_into().ok()),
        ..Default::default()
    };
    let bots = bots.iter().map(|&bot| v1::BotSeat { seat: 0, bot: bot.into() }).collect();
    v1::CreateMatchRequest { settings: Some(settings), bots, ..Default::default() }
}

fn with_token<T>(message: T, token: &str) -> Result<Request<T>> {
    let mut request = Request::new(message);
    request.metadata_mut().insert("authorization", format!("Bearer {token}").parse()?);
    Ok(request)
}

/// Returns the match's id and the seat's token.
async fn sit_with_search_bots(stub: &mut Stub, clock: Option<Duration>) -> Result<[String; 2]> {
    let created = stub.create_match(tournament(&[v1::Bot::Search; 3], clock)).await?;
    let (id, name) = (created.into_inner().match_id, "Anna".into());
    let request = v1::JoinMatchRequest { match_id: id.clone(), name, ..Default::default() };
    Ok([id, stub.join_match(request).await?.into_inner().seat_token])
}

/// Says `listening on` once it holds what it is after, and goes on until it is ended.
pub(crate) async fn run(hog: Hog, server: String, metrics: &str, divisor: usize) -> Result<Value> {
    let mut endpoint = Endpoint::from_shared(server)?;
    if let Hog::Lobbies = hog {
        // A player at its own address would be refused a table.
        endpoint = endpoint.local_address(Some([127, 0, 0, 2].into()));
    }
    let mut stub = Stub::new(endpoint.connect().await?);
    let (mut sockets, mut stubs) = (Vec::new(), Vec::new());
    let all_bots = tournament(&[v1::Bot::Heuristic; 4], None);
    match hog {
        Hog::Impatient => {
            let mut request = all_bots;
            let rules = v1::HardenbergRules {
                max_games: (100 / divisor as u32).max(1),
                ..Default::default()
            };
            request.settings.get_or_insert_default().game = Some(settings::Game::Hardenberg(rules));
            let match_id = stub.create_match(request).await?.into_inner().match_id;
            let request = v1::WatchRequest { match_id: match_id.clone(), ..Default::default() };
            let updates = stub.watch(request).await?.into_inner();
            let end = updates.try_fold(0, async |sum, it| Ok(sum + it.events.len() as u32)).await?;
            tokio::spawn(look_back(stub.clone(), match_id, end));
        }
        Hog::Metrics => {
            for _ in 0..1030 / divisor {
                sockets.push(TcpStream::connect(metrics).await?);
            }
        }
        Hog::Abandoned => {
            for _ in 0..200 / divisor {
                sit_with_search_bots(&mut stub, Some(Duration::from_millis(100))).await?;
            }
        }
        Hog::Connections => {
            let token = stub.create_match(tournament(&[], None)).await?.into_inner().host_token;
            for _ in 0..1000 / divisor {
                let mut next = Stub::new(endpoint.connect().await?);
                next.get_server_info(with_token(Default::default(), &token)?).await?;
                stubs.push(next);
            }
        }
        Hog::Lobbies => {
            let lobby = tournament(&[], Some(Duration::from_secs(7 * 24 * 3600)));
            create_until_refused(&stub, &lobby, usize::MAX).await;
        }
        Hog::Tournaments => create_until_refused(&stub, &all_bots, 1990 / divisor).await,
    }
    writeln!(std::io::stdout(), "listening on nothing")?;
    pending().await
}

async fn create_until_refused(stub: &Stub, request: &v1::CreateMatchRequest, most: usize) {
    let create = async |_| stub.clone().create_match(request.clone()).await;
    let answers = stream::iter(0..most).map(create).buffer_unordered(64);
    answers.try_for_each(async |_| Ok(())).await.ok();
}

async fn look_back(stub: Stub, match_id: String, end: u32) {
    let mut ticks = tokio::time::interval(Duration::from_secs(1) / 150);
    loop {
        ticks.tick().await;
        let request =
            v1::GetViewRequest { match_id: match_id.clone(), sequence: fastrand::u32(1..end) };
        let mut stub = stub.clone();
        tokio::spawn(
            async move { timeout(Duration::from_millis(100), stub.get_view(request)).await },
        );
    }
}

/// Plays against three search bots, and reports the longest wait for a turn, the first included.
pub(crate) async fn wait_for_bots(server: String, seconds: f64) -> Result<Value> {
    let mut stub = Stub::connect(server).await?;
    let [match_id, token] = sit_with_search_bots(&mut stub, None).await?;
    let request = v1::WatchRequest { match_id: match_id.clone(), ..Default::default() };
    let mut updates = stub.watch(with_token(request, &token)?).await?.into_inner();
    let (started, mut moved, mut longest) = (Instant::now(), Instant::now(), Duration::ZERO);
    while started.elapsed().as_secs_f64() < seconds {
        let view = updates.message().await?.context("the match is over")?.view.unwrap_or_default();
        let Some(action) = view.legal_moves.first().cloned() else { continue };
        (longest, moved) = (longest.max(moved.elapsed()), Instant::now());
        let (match_id, after, action) = (match_id.clone(), view.sequence, Some(action));
        let request = v1::ActRequest { match_id, after, action, ..Default::default() };
        stub.act(with_token(request, &token)?).await?;
    }
    Ok(json!({ "longest_ms": longest.max(moved.elapsed()).as_secs_f64() * 1000.0 }))
}
