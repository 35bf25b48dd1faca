//! `stich-replay explain`: one moment, deal or score in plain words.

mod attempt;
mod deal;
mod moment;
mod outcome;
mod score;

use std::fmt::Display;

use anyhow::bail;
use stich_engine::{Action, Outcome, Rules, Seat, hardenberg::Contract};

use crate::{
    Match, Verdict,
    model::Moment,
    output::Destination,
    source::Selection,
    transcript::{read_attempt, read_seat},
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
    #[command(flatten)]
    destination: Destination,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let loaded = args.selection.load()?;
    let mut page = Page::default();
    if let Some(number) = args.at {
        moment::explain(&mut page, &loaded, number, args.eyes, args.attempt)?;
    } else if let Some(round) = args.deal {
        deal::explain(&mut page, &loaded, &rounds(&loaded, round)?);
    } else {
        score::explain(&mut page, &loaded, &rounds(&loaded, args.score.flatten())?);
    }
    if loaded.report.verdict() == Verdict::Invalid {
        page.heading("The audit finds this match invalid.");
        // A finding may name a seat's cards.
        for finding in loaded.report.findings.iter().filter(|_| args.eyes.is_none()) {
            page.line(finding);
        }
    }
    args.destination.write(page.0)
}

/// Headings, each with labelled lines below it.
#[derive(Default)]
struct Page(String);

impl Page {
    fn heading(&mut self, text: impl Display) {
        let gap = if self.0.is_empty() { "" } else { "\n" };
        self.0 += &format!("{gap}{text}\n");
    }

    fn line(&mut self, text: impl Display) {
        self.0 += &format!("  {text}\n");
    }

    /// An empty label carries the line before on.
    fn item(&mut self, label: impl Display, text: impl Display) {
        self.line(format_args!("{:<10} {text}", label.to_string()));
    }
}

/// One round's moments.
struct Round<'a> {
    number: u32,
    dealt: &'a Moment,
    /// Those after the deal, up to the one that ends the round.
    played: &'a [Moment],
}

/// That round, or all.
fn rounds(loaded: &Match, only: Option<u32>) -> anyhow::Result<Vec<Round<'_>>> {
    let ends_round =
        |it: &Moment| it.outcomes.iter().any(|it| matches!(it, Outcome::RoundEnded { .. }));
    let mut rounds = Vec::new();
    for dealt in &loaded.moments {
        if let Some(&Outcome::RoundStarted { round, .. }) = dealt.outcomes.last() {
            let later = loaded.moments.get(dealt.number as usize..).unwrap_or_default();
            let played = later.split_inclusive(ends_round).next().unwrap_or_default();
            rounds.push(Round { number: round, dealt, played });
        }
    }
    let Some((first, last)) = rounds.first().zip(rounds.last()).map(|(a, b)| (a.number, b.number))
    else {
        match loaded.report.findings.first() {
            Some(finding) => bail!("the match cannot be followed as far as a deal: {finding}"),
            None => bail!("no cards were dealt in this match"),
        }
    };
    rounds.retain(|it| only.is_none_or(|only| it.number == only));
    if let (Some(only), true) = (only, rounds.is_empty()) {
        bail!("there is no round {only}: the rounds that can be followed are {first} to {last}");
    }
    Ok(rounds)
}

/// `round 3 (no queens)`.
fn round_name(rules: Rules, round: u32) -> String {
    match rules {
        Rules::Hardenberg(_) => format!("round {round} ({})", Contract::of_round(round)),
        Rules::Bauernheinrich => format!("round {round}"),
    }
}

/// `event 41`, or `moment 7 (line 9)`.
fn place(moment: &Moment) -> String {
    match moment.line {
        Some(line) => format!("moment {} (line {line})", moment.number),
        None => format!("event {}", moment.number),
    }
}
