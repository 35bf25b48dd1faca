//! What an audit or a review has to say about a frame, and who may read it.

use stich_engine::Seat;

use super::{Eyes, Film, Tone};
use crate::{
    audit::{Finding, NoteKind},
    words::sentence,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mark {
    pub frame: usize,
    pub tone: Tone,
    /// May name hidden cards.
    pub text: String,
    /// The one seat that knew all that `text` tells.
    pub owner: Option<Seat>,
    /// What the other seats read. `None` where even the mark would tell them something.
    pub open_text: Option<String>,
}

impl Mark {
    /// A mark that only `owner` sees, and whoever sees all hands.
    pub(crate) fn private(frame: usize, tone: Tone, owner: Seat, text: String) -> Self {
        Self { frame, tone, text, owner: Some(owner), open_text: None }
    }

    fn public(frame: usize, tone: Tone, text: String) -> Self {
        Self { frame, tone, open_text: Some(text.clone()), text, owner: None }
    }

    pub fn text_for(&self, eyes: Eyes) -> Option<&str> {
        match eyes == Eyes::All || self.owner.is_some_and(|seat| eyes.see(seat)) {
            true => Some(&self.text),
            false => self.open_text.as_deref(),
        }
    }
}

pub(super) fn of_audit(film: &Film) -> Vec<Mark> {
    let report = &film.loaded().report;
    let notes = report.notes.iter().filter_map(|note| {
        let frames = film.frames_of(note.at.number);
        let frame = match note.kind {
            NoteKind::UncaughtFalsePass => return None,
            NoteKind::RoundStillSecret => frames.end - 1,
            NoteKind::ClockMove | NoteKind::OpenDeals | NoteKind::Aborted => frames.start,
        };
        Some(Mark::public(frame, Tone::Note, format!("Note: {}.", note.message)))
    });
    let false_passes = report.false_passes.iter().map(|pass| {
        let frame = film.frames_of(pass.at.number).start;
        Mark::private(frame, Tone::Note, pass.seat, format!("False pass: {pass}."))
    });
    let findings = report.findings.iter().map(|it| of_finding(film, it));
    let mut marks: Vec<Mark> = notes.chain(false_passes).chain(findings).collect();
    marks.sort_by_key(|it| it.frame);
    marks
}

/// What is wrong after the last frame is shown on that frame.
fn of_finding(film: &Film, finding: &Finding) -> Mark {
    let Finding { at, reason, message } = finding;
    let beyond = (at.number as usize).saturating_sub(film.loaded().moments.len());
    let frame = if beyond > 0 { film.last() } else { film.frames_of(at.number).start };
    let refused = film.loaded().refused.filter(|_| beyond == 1);
    let told = |why: &str| format!("Finding at {at} ({reason}): {}", sentence(why));
    // A transcript's message quotes the action already.
    let attempt = refused
        .filter(|_| at.line.is_none())
        .map(|(seat, action)| format!(" {seat}'s action there is {action}."));
    let text = told(message) + &attempt.unwrap_or_default();
    // Any message that is not known to be harmless is taken to name hidden cards.
    let owner = match *reason {
        "CHAIN_BROKEN"
        | "RECEIPT_INVALID"
        | "RECEIPT_CONTRADICTED"
        | "KEY_UNTRUSTED"
        | "SCORE_WRONG" => return Mark::public(frame, Tone::Fault, told(message)),
        "MUST_FOLLOW_SUIT" | "CARD_DOES_NOT_FIT" | "CARD_DOES_NOT_BEAT" | "MUST_PLAY" => {
            refused.map(|(seat, _)| seat)
        }
        _ => None,
    };
    let open_text = Some(told("the details may name hidden cards, so they show with all hands"));
    Mark { frame, tone: Tone::Fault, text, owner, open_text }
}
