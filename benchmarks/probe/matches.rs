//! Fills a server with matches through its API, and lists them.

use std::{fs, path::Path, time::Instant};

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};
use stich_proto::v1::{self, MatchStatus, match_service_client::MatchServiceClient, settings};
use tonic::transport::Channel;

type Stub = MatchServiceClient<Channel>;

/// Enough for the server to share its flushes.
const AT_ONCE: usize = 64;
const PAGES: usize = 200;

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Game {
    Bauernheinrich,
    /// One game of five deals.
    Hardenberg,
}

impl Game {
    fn settings(self) -> v1::Settings {
        let game = match self {
            Self::Bauernheinrich => settings::Game::Bauernheinrich(v1::BauernheinrichRules {}),
            Self::Hardenberg => settings::Game::Hardenberg(v1::HardenbergRules {
                max_games: 1,
                ..Default::default()
            }),
        };
        v1::Settings { game: Some(game), listed: true, ..Default::default() }
    }
}

/// Runs `one` so many times, and sums up the events that it reports.
async fn repeat(
    server: String,
    count: usize,
    one: impl AsyncFn(Stub) -> Result<u32>,
) -> Result<Value> {
    let stub = Stub::connect(server).await?;
    let all = stream::iter(0..count).map(|_| one(stub.clone())).buffer_unordered(AT_ONCE);
    let events = all.try_fold(0, async |sum, events| Ok(sum + u64::from(events))).await?;
    Ok(json!({ "matches": count, "events": events }))
}

pub(crate) async fn fill(
    server: String,
    game: Game,
    count: usize,
    export: Option<&Path>,
) -> Result<Value> {
    repeat(server, count, async |mut stub| {
        let request = v1::CreateMatchRequest {
            settings: Some(game.settings()),
            bots: vec![v1::BotSeat::default(); 4],
            ..Default::default()
        };
        let mut view = stub.create_match(request).await?.into_inner().view.context("no view")?;
        let match_id = view.match_id.clone();
        if view.result.is_none() {
            let (match_id, after) = (match_id.clone(), view.sequence);
            let request = v1::WatchRequest { match_id, after, ..Default::default() };
            let mut updates = stub.watch(request).await?.into_inner();
            while let Some(update) = updates.message().await? {
                view = update.view.unwrap_or(view);
            }
        }
        let is_played_out = view.result.is_some_and(|it| it.ending() != v1::Ending::Aborted);
        ensure!(is_played_out, "the bots did not finish {match_id}");
        if let Some(folder) = export {
            let path = folder.join(format!("{match_id}.stich"));
            let chunks = stub.export_record(v1::ExportRecordRequest { match_id }).await?;
            fs::write(path, chunks.into_inner().map_ok(|it| it.chunk).try_concat().await?)?;
        }
        Ok(view.sequence)
    })
    .await
}

pub(crate) async fn open(server: String, count: usize) -> Result<Value> {
    let mut settings = Game::Hardenberg.settings();
    settings.turn_limit.get_or_insert_default().seconds = 3600;
    repeat(server, count, async |mut stub| {
        let settings = Some(settings.clone());
        let request = v1::CreateMatchRequest { settings, ..Default::default() };
        let match_id = stub.create_match(request).await?.into_inner().match_id;
        let mut view = v1::View::default();
        for seat in v1::Seat::ALL {
            let (match_id, name) = (match_id.clone(), format!("Player {seat}"));
            let request = v1::JoinMatchRequest { match_id, name, ..Default::default() };
            view = stub.join_match(request).await?.into_inner().view.context("no view")?;
        }
        ensure!(view.status() == MatchStatus::Playing, "{match_id} was not dealt");
        Ok(view.sequence)
    })
    .await
}

/// Pages through the listing, from the top again where it ends.
pub(crate) async fn list(server: String) -> Result<Value> {
    let mut stub = Stub::connect(server).await?;
    let mut request = v1::ListMatchesRequest::default();
    request.set_status(MatchStatus::Over);
    let mut times = Vec::new();
    for _ in 0..PAGES {
        let started = Instant::now();
        let page = stub.list_matches(request.clone()).await?.into_inner();
        times.push(started.elapsed());
        ensure!(!page.matches.is_empty() || !request.page_token.is_empty(), "nothing is listed");
        request.page_token = page.next_page_token;
    }
    times.sort_unstable();
    Ok(json!({ "p50_ms": times[PAGES / 2].as_secs_f64() * 1000.0 }))
}
