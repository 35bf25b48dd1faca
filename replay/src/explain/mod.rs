//! `stich-replay explain`: one moment, deal or score in plain words.

mod deal;
mod moment;
mod page;
mod score;

use anyhow::anyhow;
use stich_audit::{
    Match, Playback, Verdict, api,
    explain::{self, Question, Unanswered},
    transcript::{read_attempt, read_seat},
};
use stich_engine::{Action, Seat};
use stich_eventlog::convert::{action_to_proto, optional_seat_number};
use stich_proto::v1;

use self::page::Page;
use crate::{
    output::{Destination, json_line},
    source::Selection,
};

#[derive(Debug, clap::Args)]
#[group(skip)]
#[command(group = clap::ArgGroup::new("question").required(true))]
pub(crate) struct Args {
    #[command(flatten)]
    selection: Selection,
    /// Explain this event: who acted, what the seat held and was allowed, and what came of it
    #[arg(long, value_name = "SEQUENCE", group = "question")]
    at: Option<u32>,
    /// Say whether this would have been legal there instead, such as 7H, pass or "W challenge E"
    #[arg(long = "try", value_name = "ACTION", value_parser = read_attempt, conflicts_with_all = ["deal", "score"])]
    attempt: Option<(Option<Seat>, Action)>,
    /// Show only what this seat could know there
    #[arg(long = "as", value_name = "SEAT", value_parser = read_seat, conflicts_with_all = ["deal", "score"])]
    eyes: Option<Seat>,
    /// Show how this round's deal, or every one, follows from the commitment and the cuts
    #[arg(long, value_name = "ROUND", group = "question")]
    deal: Option<Option<u32>>,
    /// Trace each point of this round, or of all, to its trick
    #[arg(long, value_name = "ROUND", group = "question")]
    score: Option<Option<u32>>,
    /// Print ExplainStep's response; with --deal or --score, a line of JSON for each round
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    destination: Destination,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let loaded = args.selection.load()?;
    let answer = if args.json { json(args, loaded)? } else { text(args, &loaded)? };
    args.destination.write(&args.selection, answer)
}

fn json(args: &Args, loaded: Match) -> anyhow::Result<String> {
    if let Some(round) = args.deal {
        return api::deal_proofs(&loaded, round)?.iter().map(json_line).collect();
    }
    let Some(sequence) = args.at else {
        return api::score_traces(&loaded, args.score.flatten())?.iter().map(json_line).collect();
    };
    let request = v1::ExplainStepRequest {
        sequence,
        viewer: optional_seat_number(args.eyes),
        action: args.attempt.map(|(_, action)| action_to_proto(action)),
        seat: optional_seat_number(args.attempt.and_then(|(seat, _)| seat)),
        source: None,
    };
    json_line(&api::explain_step(&Playback::new(loaded), &request, None)?)
}

fn text(args: &Args, loaded: &Match) -> anyhow::Result<String> {
    let names = loaded.report.names();
    let mut page = Page::new(loaded, &names);
    if let Some(number) = args.at {
        let question = Question { number, viewer: args.eyes, attempt: args.attempt };
        page.moment(&explain::moment(loaded, question).map_err(in_flags)?);
    } else if let Some(round) = args.deal {
        page.deals(&explain::deals(loaded, round)?);
    } else {
        page.scores(&explain::scores(loaded, args.score.flatten())?);
    }
    if loaded.report.verdict() == Verdict::Invalid {
        page.heading(match loaded.report.is_unreadable() {
            true => "The rest of this transcript could not be read.",
            false => "The audit finds this match invalid.",
        });
        // A finding may name a seat's cards.
        for finding in loaded.report.findings.iter().filter(|_| args.eyes.is_none()) {
            page.line(finding);
        }
    }
    Ok(page.text)
}

fn in_flags(why: Unanswered) -> anyhow::Error {
    match why {
        Unanswered::NobodyOnTurn => {
            anyhow!("nobody is on turn there: name the seat too, as in --try \"N 7H\"")
        }
        Unanswered::HandHidden(seat) => {
            anyhow!("--as hides the hand of {seat}, which --try would need")
        }
        other => other.into(),
    }
}
