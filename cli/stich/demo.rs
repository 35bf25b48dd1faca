//! `stich demo`: a real server, both games through real clients, and an audit of each.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use futures_util::future::try_join_all;
use prost::Message;
use stich_audit::{Evidence, Verdict, audit_bytes};
use stich_client::{
    Client, Join, Player,
    v1::{self, Honorific, Seat, match_event::Cause, seat_action::Kind},
};
use stich_eventlog::convert;
use stich_replay::{audit::Text, source::audit_file};
use stich_server::{Config, Server};
use stich_story::News;

use crate::{
    files,
    live::LiveMatch,
    output::{bold, dim, green, red, with_red_cards},
    settings::{Game, Settings},
    shell::quote,
};

const PLAYERS: [(&str, Honorific); 4] = [
    ("Anna", Honorific::Ms),
    ("Björn", Honorific::Mr),
    ("Carla", Honorific::Ms),
    ("Deniz", Honorific::Mr),
];

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Make the new folder for the records in this one [default: the temporary folder]
    #[arg(long, short, value_name = "DIR", value_parser = PathBufValueParser::new().try_map(stich_files::as_folder))]
    output: Option<PathBuf>,
}

/// A match that has been played and saved.
struct Played {
    record: PathBuf,
    receipt: PathBuf,
    events: Vec<v1::MatchEvent>,
}

pub(crate) async fn run(args: Args) -> anyhow::Result<ExitCode> {
    let parent = args.output.unwrap_or_else(env::temp_dir);
    let folder = fs::create_dir_all(&parent)
        .and_then(|()| tempfile::Builder::new().prefix("stich-demo-").tempdir_in(&parent))
        .with_context(|| format!("cannot make a folder in {}", parent.display()))?;
    let data = tempfile::tempdir_in(&folder)?;
    let server = Server::start(Config::local(data.path())).await?;
    let played = tokio::select! {
        played = play_both(server.address().to_string(), folder.path()) => played,
        Ok(()) = tokio::signal::ctrl_c() => Err(anyhow::anyhow!("interrupted")),
    };
    server.stop().await;
    drop(data);
    let [hardenberg, bauernheinrich] = played?;
    let _ = folder.keep();

    say!("\n{} {}", bold("Audit"), dim("· the server is stopped: this needs the records alone"))?;
    audit(&hardenberg)?;
    audit(&bauernheinrich)?;
    forge(&hardenberg)?;
    suggest(&hardenberg, &bauernheinrich)?;
    Ok(ExitCode::SUCCESS)
}

async fn play_both(address: String, folder: &Path) -> anyhow::Result<[Played; 2]> {
    say!("{} {}", bold("Stich"), dim("· a card game server that nobody has to take on trust"))?;
    say!("A server is up on {address}. Four players join it over gRPC.")?;
    say!("Each cuts the cards, signs every move, and checks the server's receipts.")?;

    say!("\n{} {}\n", bold("Hardenberg"), dim("· five rounds; the lowest total gets the title"))?;
    let hardenberg = play(&address, Game::Hardenberg, folder).await?;
    say!("\n{} {}\n", bold("Bauernheinrich"), dim("· one deal; the first without cards wins"))?;
    Ok([hardenberg, play(&address, Game::Bauernheinrich, folder).await?])
}

async fn play(address: &str, game: Game, folder: &Path) -> anyhow::Result<Played> {
    let host = Client::new(address)?;
    let mut settings = Settings::default();
    settings.default_to_one_game(game);
    let id = host.create_match(settings.request(game, None)?).await?.match_id;

    let seats = Seat::ALL.into_iter().zip(PLAYERS).map(async |(seat, (name, honorific))| {
        let join = Join::new(&id, name).seat(seat).honorific(honorific);
        let mut player = Client::new(address)?.join(join).await?;
        player.play(choose).await?;
        anyhow::Ok(player)
    });
    let players: Vec<Player> = try_join_all(seats).await?;

    let (mut watcher, mut live) = (host.watch(&id).await?, LiveMatch::default());
    let events = watcher.next().await?.map(|it| it.events).unwrap_or_default();
    let mut last = live.catch_up(watcher.encoded_events())?.pop().context("nothing happened")?;
    last.news.retain(|it| matches!(it, News::Won(_) | News::HasTitle(..)));
    say!("  {}\n\n  {}", live.score_sheet().join("\n  "), last.words().paragraph(&last.news))?;

    let record = folder.join(game.name().to_lowercase()).with_extension("stich");
    let receipt = record.with_extension("receipt.json");
    let annas = stich_proto::to_json(players.first().context("nobody played")?.receipt())?;
    files::write(&record, &host.export_record(&id).await?)?;
    files::write(&receipt, format!("{annas}\n").as_bytes())?;
    Ok(Played { record, receipt, events })
}

/// A beginner: any card that is allowed, and a pass or a take only where there is none.
fn choose(view: &v1::View) -> v1::SeatAction {
    let is_card = |it: &&v1::SeatAction| matches!(it.kind, Some(Kind::PlayCard(_)));
    let cards: Vec<_> = view.legal_moves.iter().filter(is_card).collect();
    fastrand::choice(cards).or(view.legal_moves.first()).cloned().unwrap_or_default()
}

fn audit(played: &Played) -> anyhow::Result<()> {
    let receipts = vec![stich_proto::from_json(&fs::read_to_string(&played.receipt)?)?];
    let report = audit_file(&played.record, &Evidence { receipts, ..Default::default() })?;
    ensure!(report.verdict() == Verdict::Valid, "the audit has failed:\n{}", Text(&report));
    let tallies = report.seal.iter().flat_map(|seal| seal.actions.0);
    let signed: u32 = tallies.map(|tally| tally.signed).sum();
    let name = played.record.file_name().unwrap_or_default().to_string_lossy();
    let (verdict, events) = (green(format_args!("✓ {}", report.verdict())), report.followed);
    Ok(say!("  {verdict}    {name:22}{events} events replayed, {signed} signatures checked")?)
}

/// Changes the first card played, as someone who disputes the match might, and audits that.
fn forge(played: &Played) -> anyhow::Result<()> {
    let mut record = v1::MatchRecord::decode(fs::read(&played.record)?.as_slice())?;
    let mut forgeries =
        played.events.iter().zip(&mut record.events).filter_map(|(event, bytes)| {
            let mut event = event.clone();
            let Some(Cause::Acted(acted)) = &mut event.cause else { return None };
            let Some(Kind::PlayCard(it)) = &mut acted.action.as_mut()?.kind else { return None };
            let real = convert::card(it, "card").ok()?;
            it.suit = it.suit % 4 + 1;
            let forged = convert::card(it, "card").ok()?;
            let change = format!("{real} changed to {forged} in event {}", event.sequence);
            *bytes = event.encode_to_vec().into();
            Some(change)
        });
    let change = with_red_cards(&forgeries.next().context("no card was played")?);
    let report = audit_bytes("the copy", record.encode_to_vec().into(), &Evidence::default())?;
    let finding = report.findings.first().context("the audit has missed a forgery")?;
    let verdict = red(format_args!("✗ {}", report.verdict()));
    say!("  {verdict}  {:22}{change}: {}", "a forged copy", finding.reason)?;
    Ok(())
}

fn suggest(hardenberg: &Played, bauernheinrich: &Played) -> anyhow::Result<()> {
    let (record, receipt) = (quote(&hardenberg.record), quote(&hardenberg.receipt));
    let page = quote(hardenberg.record.with_extension("html"));
    let install = "· in a checkout, `cargo install --locked --path .` installs these programs";
    say!("\n{} {}", bold("Try next"), dim(install))?;
    for (purpose, command) in [
        ("Play against three bots", "stich play bauernheinrich".to_owned()),
        ("Play in a browser", "stich table".to_owned()),
        ("Step through the tournament", format!("stich-replay step {record}")),
        ("Read the other match", format!("stich-replay show {}", quote(&bauernheinrich.record))),
        ("Make a page for a browser", format!("stich-replay html {record} --output {page}")),
        ("Audit, with Anna's receipt", format!("stich-replay audit {record} --receipt {receipt}")),
    ] {
        say!("  {}\n  {command}", dim(format_args!("# {purpose}")))?;
    }
    Ok(())
}
