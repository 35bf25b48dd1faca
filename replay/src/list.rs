//! `stich-replay list`.

use std::{path::PathBuf, process::ExitCode, time::SystemTime};

use serde_json::json;
use stich_audit::Report;
use stich_eventlog::Time;
use stich_proto::Printable;

use crate::{
    output::{self, COULD_NOT_JUDGE},
    source,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Records, transcripts, folders of those, or a stopped server's data folder
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// List only this match: its id or any unique start of it, or its number in a transcript
    #[arg(long = "match", value_name = "ID")]
    id: Option<String>,
    /// Print one line of JSON for each match
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (mut reports, mut code) = (Vec::new(), ExitCode::SUCCESS);
    for result in source::find(&args.sources, args.id.as_deref())?.each(stich_audit::skim) {
        match result {
            Ok(report) => reports.push(report),
            Err(error) => {
                output::complain(format_args!("{error:#}"));
                code = COULD_NOT_JUDGE.into();
            }
        }
    }
    reports.sort_by_key(|it| (created(it).is_none(), created(it)));
    output::print(if args.json {
        reports.iter().map(line_of_json).collect()
    } else {
        table(&reports)
    })?;
    Ok(code)
}

fn created(report: &Report) -> Option<Time> {
    report.seal.as_ref()?.created_at
}

fn rfc3339(time: Time) -> String {
    humantime::format_rfc3339_seconds(SystemTime::from(time)).to_string()
}

/// Not the verdict, which takes an audit.
fn status(report: &Report) -> &'static str {
    match report.result {
        _ if !report.findings.is_empty() => "invalid",
        _ if report.is_deleted() => "deleted",
        _ if report.is_aborted() => "aborted",
        Some(_) => "over",
        None if report.round == 0 => "waiting",
        None => "playing",
    }
}

fn line_of_json(report: &Report) -> String {
    let line = json!({
        "match_id": report.match_id().map(|id| id.to_string()),
        "created": created(report).map(rfc3339),
        "game": report.rules.map(|it| it.name().to_lowercase()),
        "status": status(report),
        "round": report.round,
        "players": report.players.0.each_ref().map(|it| &it.name),
        "source": report.source,
    });
    output::harmless_json(&line.to_string())
}

fn table(reports: &[Report]) -> String {
    let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".to_owned());
    let row = |report: &Report| {
        [
            or_dash(report.match_id().map(|id| id.to_string())),
            or_dash(created(report).map(rfc3339)),
            or_dash(report.rules.map(|it| it.name().to_owned())),
            status(report).to_owned(),
            report.players.0.each_ref().map(|it| or_dash(it.name.clone())).join(", "),
            Printable(&report.source).to_string(),
        ]
    };
    let head = ["MATCH", "CREATED", "GAME", "STATUS", "PLAYERS", "SOURCE"].map(str::to_owned);
    let rows: Vec<_> = [head].into_iter().chain(reports.iter().map(row)).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: [usize; 6] = std::array::from_fn(|column| width(column).unwrap_or(0).min(60));
    let line = |row: &[String; 6]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  "));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
