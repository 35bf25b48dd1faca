//! `stich-replay review`.

mod report;

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use stich_audit::{
    Mark, Match, Playback,
    review::{Choice, Decision, Method, Unit, choices, marks},
};

use self::report::Review;
use crate::{
    output::{Destination, harmless_json},
    source::Selection,
    viewpoint::Viewpoint,
};

#[derive(Debug, clap::Args)]
#[command(
    mut_arg("at", |it| it.help("Only the decision at this event or moment")),
    mut_arg("seat", |it| it.help("Only this seat's decisions: N, E, S or W"))
)]
pub(crate) struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    viewpoint: Viewpoint,
    /// Only the decisions of this round, counted from 1 through the match
    #[arg(long, value_name = "NUMBER", conflicts_with = "at")]
    round: Option<u32>,
    /// How many of each player's costliest moves to list
    #[arg(long, value_name = "NUMBER", default_value_t = 3)]
    top: usize,
    /// The same file and seed give the same review
    #[arg(long, value_name = "NUMBER", default_value_t = Method::USUAL.seed)]
    seed: u64,
    /// The deals sampled for each cost; four times as many halve its margin
    #[arg(long, value_name = "NUMBER", default_value_t = Method::USUAL.samples)]
    #[arg(value_parser = clap::value_parser!(u32).range(100..=100_000))]
    samples: u32,
    /// Print every decision, as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    destination: Destination,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let (playback, Viewpoint { at, seat }) =
        (Playback::new(args.selection.load()?), args.viewpoint);
    at.map(|number| playback.loaded().at(number)).transpose()?;
    args.destination.ensure_free(&args.selection)?;
    let is_wanted = |it: &Choice| {
        at.is_none_or(|number| number == it.moment.number)
            && seat.is_none_or(|seat| seat == it.sight.seat)
            && args.round.is_none_or(|round| round == it.sight.table.round)
    };
    let choices: Vec<Choice> = choices(playback.loaded()).filter(is_wanted).collect();
    ensure!(
        !choices.is_empty() || at.or(args.round).is_none(),
        "there is no such decision: only a free choice among legal moves is reviewed, in a round \
         whose hands are known"
    );
    let method = Method { seed: args.seed, samples: args.samples };
    let decisions = judge(&choices, method, &progress_bar());
    let review = Review { playback: &playback, method, decisions: &decisions, seat };
    let text = match (args.json, at) {
        (true, _) => harmless_json(&review.json().to_string()),
        (false, Some(_)) => decisions.iter().map(|it| review.line(it) + "\n").collect(),
        (false, None) => review.text(args.top),
    };
    args.destination.write(&args.selection, text)
}

/// The costly moves of the whole match, with a progress bar.
pub(crate) fn costly_moves(loaded: &Match) -> Vec<Decision> {
    let choices: Vec<_> = choices(loaded).collect();
    let mut decisions = judge(&choices, Method::USUAL, &progress_bar());
    decisions.retain(|it| it.is_costly(Unit::of(loaded.rules)));
    decisions
}

/// The costly moves of one round.
pub fn marks_of_round(playback: &Playback, round: u32) -> Vec<Mark> {
    let choices = choices(playback.loaded()).filter(|it| it.sight.table.round == round);
    marks(playback, &judge(&choices.collect::<Vec<_>>(), Method::USUAL, &ProgressBar::hidden()))
}

/// Judges on all cores.
fn judge(choices: &[Choice<'_>], method: Method, progress: &ProgressBar) -> Vec<Decision> {
    progress.set_length(choices.len() as u64);
    let decisions = choices.par_iter().map(|it| it.judge(method)).inspect(|_| progress.inc(1));
    let decisions = decisions.collect();
    progress.finish_and_clear();
    decisions
}

/// On standard error, where that is a terminal.
fn progress_bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("Reviewing {wide_bar} {pos}/{len} decisions, {eta} left");
    let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
