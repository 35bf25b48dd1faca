//! `stich-replay html`: a match as one page that loads nothing.

mod data;

use std::io::IsTerminal;

use anyhow::ensure;
use sha2::{Digest, Sha256};
use stich_audit::Playback;

use crate::{
    output::{self, Destination},
    review,
    source::Selection,
    viewpoint::Viewpoint,
};

/// A match with more rounds than this takes long to review, so that has to be asked for.
const MOST_ROUNDS_REVIEWED: usize = 50;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = concat!(
    include_str!("page.css"),
    include_str!("table.css"),
    include_str!("panels.css"),
    include_str!("narrow.css")
);
const ART: &str = include_str!("art.svg");
/// Each comes after those that it imports.
const SCRIPTS: [&str; 7] = [
    include_str!("match.js"),
    include_str!("dom.js"),
    include_str!("cards.js"),
    include_str!("table.js"),
    include_str!("chart.js"),
    include_str!("panels.js"),
    include_str!("controls.js"),
];

#[derive(Debug, clap::Args)]
#[command(
    mut_arg("at", |it| it.help("The event or moment at which the page opens")),
    mut_arg("seat", |it| it.help("The seat through whose eyes it opens; the file holds all hands"))
)]
pub(crate) struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    viewpoint: Viewpoint,
    /// Mark costly moves even in a match of more than ten games
    #[arg(long, overrides_with = "no_review")]
    review: bool,
    /// Do not look for costly moves
    #[arg(long)]
    no_review: bool,
    /// Leave the players' names, and the match's id, out of the page
    #[arg(long)]
    anonymous: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let loaded = args.selection.load()?;
    let playback = Playback::new(if args.anonymous { loaded.anonymous() } else { loaded });
    let start = (args.viewpoint.frame(&playback)?, args.viewpoint.eyes());
    let is_for_a_file = args.destination.output.is_some() || !std::io::stdout().is_terminal();
    ensure!(is_for_a_file, "name the page's file with --output FILE");
    args.destination.ensure_free()?;

    let is_too_long =
        playback.rounds.len() > MOST_ROUNDS_REVIEWED && !args.review && !args.no_review;
    if is_too_long {
        output::complain("in a match this long, costly moves are marked only with --review");
    }
    let advice = (!is_too_long && !args.no_review).then(|| review::marks_of_match(&playback));
    args.destination.write(page(&data::of(&playback, start, advice.as_deref()).to_string()))
}

fn page(json: &str) -> String {
    // In one module the scripts need no imports. A browser hashes the text with plain line ends.
    let code = SCRIPTS.iter().flat_map(|it| it.lines()).filter(|it| !it.starts_with("import "));
    let script = code.collect::<Vec<_>>().join("\n");
    let style = STYLE.replace('\r', "");
    let allowed =
        |text: &str| format!("'sha256-{}'", data_encoding::BASE64.encode(&Sha256::digest(text)));
    let policy = format!(
        "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; \
         style-src {}; script-src {}",
        allowed(&style),
        allowed(&script)
    );
    // Without a `<`, no name can end the element. The match goes in last, so that no name is ever
    // taken for one of these placeholders.
    PAGE.replacen("{{policy}}", &policy, 1)
        .replacen("{{style}}", &style, 1)
        .replacen("{{art}}", ART, 1)
        .replacen("{{script}}", &script, 1)
        .replacen("{{match}}", &json.replace('<', "\\u003c"), 1)
}
