//! `stich demo`: a real server, both games through real clients, and an audit of each.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, ensure};
use futures_util::future::try_join_all;
use prost::Message;
use stich_client::{
    Client, Join, Player,
    v1::{self, Honorific, Seat, match_event::Cause, seat_action::Kind},
};
use stich_replay::{Evidence, Verdict, audit_bytes, audit_file};
use stich_server::{Config, Server};

use crate::{
    files,
    output::{bold, dim, green, red},
    settings::{Game, Settings},
    shell::{program, quote},
    text::{Story, card},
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
    #[arg(long, short, value_name = "DIR")]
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
    settings.house.max_games = (game == Game::Hardenberg).then_some(1);
    let id = host.create_match(settings.request(game, None)?).await?.match_id;

    let seats = Seat::ALL.into_iter().zip(PLAYERS).map(async |(seat, (name, honorific))| {
        let join = Join::new(&id, name).seat(seat).honorific(honorific);
        let mut player = Client::new(address)?.join(join).await?;
        player.play(choose).await?;
        anyhow::Ok(player)
    });
    let players: Vec<Player> = try_join_all(seats).await?;

    let events = host.watch(&id).await?.next().await?.map(|it| it.events).unwrap_or_default();
    let mut story = Story::default();
    for event in &events {
        story.tell(event);
    }
    say!("{}", story.sheet.lines().join("\n"))?;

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
    ensure!(report.verdict() == Verdict::Valid, "the audit has failed:\n{report}");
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
            let real = card(it);
            it.suit = it.suit % 4 + 1;
            let change = format!("{real} changed to {} in event {}", card(it), event.sequence);
            *bytes = event.encode_to_vec().into();
            Some(change)
        });
    let change = forgeries.next().context("no card was played")?;
    let report = audit_bytes("the copy", record.encode_to_vec().into(), &Evidence::default())?;
    let finding = report.findings.first().context("the audit has missed a forgery")?;
    let verdict = red(format_args!("✗ {}", report.verdict()));
    say!("  {verdict}  {:22}{change}: {}", "a forged copy", finding.reason)?;
    Ok(())
}

fn suggest(hardenberg: &Played, bauernheinrich: &Played) -> anyhow::Result<()> {
    let (stich, replay) = (program("stich"), program("stich-replay"));
    let (record, receipt) = (quote(&hardenberg.record), quote(&hardenberg.receipt));
    let page = quote(hardenberg.record.with_extension("html"));
    say!("\n{}", bold("Try next"))?;
    for (purpose, command) in [
        ("Play against three bots", format!("{stich} play bauernheinrich")),
        ("Step through the tournament", format!("{replay} step {record}")),
        ("Read the other match", format!("{replay} show {}", quote(&bauernheinrich.record))),
        ("Make a page for a browser", format!("{replay} html {record} --output {page}")),
        ("Audit, with Anna's receipt", format!("{replay} audit {record} --receipt {receipt}")),
    ] {
        say!("  {}\n  {command}", dim(format_args!("# {purpose}")))?;
    }
    Ok(())
}
