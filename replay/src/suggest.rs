//! `stich-replay suggest`: what each legal move is likely to bring.

use stich_audit::{
    Match, api,
    review::Unit,
    suggestion::{self, Suggestion, WeighedMove},
};
use stich_proto::v1;

use crate::{
    output::{self, json_line},
    source::Selection,
};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    selection: Selection,
    /// The table after this event or moment, as `show` numbers them [default: the last]
    #[arg(long, value_name = "SEQUENCE", value_parser = clap::value_parser!(u32).range(1..))]
    at: Option<u32>,
    /// Print SuggestMove's response
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let loaded = args.selection.load()?;
    // The last table is then not the one that the reader has in mind.
    if let Some(finding) = loaded.report.findings.first() {
        output::complain(format_args!("the match fails its audit at {finding}"));
    }
    output::print(if args.json {
        let request = v1::SuggestMoveRequest { sequence: args.at.unwrap_or(0), source: None };
        json_line(&api::suggest_move(&loaded, &request)?)?
    } else {
        text(&loaded, &suggestion::after(&loaded, args.at)?)
    })
}

fn text(loaded: &Match, suggestion: &Suggestion) -> String {
    let Suggestion { number, seat, ref moves, unit, samples } = *suggestion;
    let (who, step) = (loaded.report.who(seat), loaded.unit());
    let (result, digits) = match unit {
        Unit::Points => ("points for the round", 1),
        Unit::Places => ("place", 2),
    };
    let line = |(index, &WeighedMove { it, expected, cost, margin }): (usize, &WeighedMove)| {
        let verdict = match index {
            0 => "best".to_owned(),
            _ => format!("costs {}", unit.amount(cost, margin)),
        };
        format!("  {:<5} {expected:>7.digits$}  {verdict}\n", it.to_string())
    };
    let lines: String = moves.iter().enumerate().map(line).collect();
    format!(
        "{who} is on turn after {step} {number}.\n\
         Its mean {result} after each move, over {samples} deals that fit what it knew:\n{lines}"
    )
}
