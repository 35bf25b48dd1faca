//! The screen of one frame of a replay.

use stich_audit::{Mark, Playback};
use stich_story::{Eyes, Moment, Narrator};

use super::{Remark, Screen, Tone};

impl Screen {
    /// The table and its words. `advice` is what a review has marked.
    pub fn of_frame(playback: &Playback, frame: usize, eyes: Eyes, advice: &[Mark]) -> Self {
        let picture = playback.picture(frame, eyes);
        let words = Narrator::for_terminal(playback.names(frame));
        let told = words.paragraph(&playback.frame(frame).news());
        let mut remarks = vec![Remark::new(Tone::Story, told)];
        let marks = playback.marks.iter().chain(advice).filter(|it| it.frame == frame);
        remarks
            .extend(marks.filter_map(|it| Some(Remark::new(it.kind.into(), it.text_for(eyes)?))));
        if playback.frame(frame).starts_round() {
            remarks
                .push(Remark::new(Tone::Hint, words.aim(picture.table.rules, picture.contract())));
        }
        remarks.extend(picture.turn().map(|it| Remark::new(Tone::Hint, words.prompt(&it))));
        Self { status: status(playback, frame, eyes), remarks, ..Self::new(picture) }
    }
}

fn status(playback: &Playback, frame: usize, eyes: Eyes) -> String {
    let Moment { number, line, .. } = playback.moment(frame);
    let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
    let eyes = match eyes {
        Eyes::Seat(seat) if playback.loaded().log.is_none() => format!("as {seat}"),
        Eyes::All if playback.is_secret(frame) && playback.loaded().log.is_none() => {
            "known hands".to_owned()
        }
        Eyes::Seat(seat) if playback.is_secret(frame) => format!("as {seat}, secret"),
        Eyes::Seat(seat) => format!("as {seat}"),
        Eyes::All if playback.is_secret(frame) => "still secret".to_owned(),
        Eyes::All => "all hands".to_owned(),
        Eyes::Spectator => "no hands".to_owned(),
    };
    let (unit, last) = (playback.loaded().unit(), playback.loaded().moments.len());
    format!("{unit} {number}/{last}{line} · {eyes}")
}
