//! `stich-replay html`: the browser's viewer as one file, with `ReplayService`'s answers inside.

use std::io::{self, IsTerminal, Write};

use anyhow::ensure;
use data_encoding::BASE64;
use flate2::{Compression, write::ZlibEncoder};
use prost::Message;
use rayon::prelude::*;
use serde_json::{Value, json};
use stich_audit::{Playback, api, review::Unit};
use stich_proto::v1;
use stich_story::Language;

use crate::{
    output::{self, Destination},
    review,
    source::Selection,
    viewpoint::Viewpoint,
};

/// `web/src/replay/embedded.tsx` reads what goes in place of `{{match}}`.
const PAGE: &str = include_str!("../../web/dist/replay.html");
/// A match with more rounds than this takes long to review, so that has to be asked for.
const MOST_ROUNDS_REVIEWED: usize = 50;
const STEPS_TO_A_PAGE: usize = 500;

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
    let (loaded, Viewpoint { at, seat }) = (playback.loaded(), args.viewpoint);
    at.map(|number| loaded.at(number)).transpose()?;
    let is_for_a_file = args.destination.file().is_some() || !io::stdout().is_terminal();
    ensure!(is_for_a_file, "name the page's file with --output FILE");
    args.destination.ensure_free(&args.selection)?;

    let is_too_long =
        playback.rounds.len() > MOST_ROUNDS_REVIEWED && !args.review && !args.no_review;
    if is_too_long {
        output::complain("in a match this long, costly moves are marked only with --review");
    }
    let review = (!is_too_long && !args.no_review)
        .then(|| packed(&api::review_of(&review::costly_moves(loaded), Unit::of(loaded.rules))));
    let mut data = json!({
        "at": at,
        "as": seat.map(|it| it.letter()),
        "players": loaded.players().0.iter().filter_map(|it| it.name.as_ref()).collect::<Vec<_>>(),
        "review": review.transpose()?,
    });
    for language in Language::ALL {
        data[language.tag()] = answers(&playback, language)?;
    }
    // Without a `<`, no name can end the element.
    let data = data.to_string().replace('<', "\\u003c");
    args.destination.write(&args.selection, PAGE.replacen("{{match}}", &data, 1))
}

fn answers(playback: &Playback, language: Language) -> anyhow::Result<Value> {
    let page = |first: usize| {
        let request = v1::ListStepsRequest {
            frames: true,
            page_size: STEPS_TO_A_PAGE as i32,
            page_token: first.to_string(),
            ..Default::default()
        };
        Ok(packed(&api::list_steps(playback, &request, Some(language))?)?)
    };
    let firsts = (1..playback.loaded().moments.len() + 1).into_par_iter().step_by(STEPS_TO_A_PAGE);
    let steps: Vec<String> = firsts.map(page).collect::<anyhow::Result<_>>()?;
    // The players' keys would tell who they are.
    let verdict = api::verdict_of(&playback.loaded().report, Some(language));
    let audit = packed(&v1::AuditMatchResponse { seats: Vec::new(), ..verdict })?;
    Ok(json!({ "audit": audit, "steps": steps }))
}

fn packed(message: &impl Message) -> io::Result<String> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&message.encode_to_vec())?;
    Ok(BASE64.encode(&encoder.finish()?))
}
