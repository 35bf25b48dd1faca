//! `stich-replay review`.

use anyhow::ensure;

use super::{Choice, Method, choices, judge, progress_bar, report::Review};
use crate::{
    output::{Destination, harmless_json},
    screen::{Film, Viewpoint},
    source::Selection,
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
    #[command(flatten)]
    method: Method,
    /// Print every decision, as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    destination: Destination,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let (film, Viewpoint { at, seat }) = (Film::new(args.selection.load()?), args.viewpoint);
    at.map(|number| film.loaded().at(number)).transpose()?;
    args.destination.ensure_free()?;
    let is_wanted = |it: &Choice| {
        at.is_none_or(|number| number == it.moment.number)
            && seat.is_none_or(|seat| seat == it.sight.seat)
            && args.round.is_none_or(|round| round == it.sight.table.round)
    };
    let choices: Vec<Choice> = choices(film.loaded()).filter(is_wanted).collect();
    ensure!(
        !choices.is_empty() || at.or(args.round).is_none(),
        "there is no such decision: only a free choice among legal moves is reviewed, in a round \
         whose hands are known"
    );
    let decisions = judge(&choices, args.method, &progress_bar());
    let review = Review { film: &film, method: args.method, decisions: &decisions, seat };
    args.destination.write(match (args.json, at) {
        (true, _) => harmless_json(&review.json().to_string()),
        (false, Some(_)) => decisions.iter().map(|it| review.line(it) + "\n").collect(),
        (false, None) => review.text(args.top),
    })
}
