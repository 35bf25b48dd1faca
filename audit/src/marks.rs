//! What an audit or a review has to say about a frame, and who may read it.

use std::ops::Range;

use stich_engine::{Action, Card, Move, Seat};
use stich_eventlog::FaultReason;
use stich_proto::v1;
use stich_story::{Eyes, prose::sentence};

use crate::{Finding, Match, NoteKind, Reason};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MarkKind {
    Finding,
    Note,
    CostlyMove,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mark {
    pub frame: usize,
    pub kind: MarkKind,
    /// May name hidden cards.
    pub text: String,
    /// The one seat that knew all that `text` tells.
    pub owner: Option<Seat>,
    /// What the other seats read. `None` where even the mark would tell them something.
    pub open_text: Option<String>,
    /// A finding's.
    pub reason: Option<Reason>,
    /// The card that was refused there. It is as secret as `text`.
    pub card: Option<Card>,
}

impl Mark {
    /// A mark that only `owner` sees, and whoever sees all hands.
    pub(crate) fn private(frame: usize, kind: MarkKind, owner: Seat, text: String) -> Self {
        Self { frame, kind, text, owner: Some(owner), open_text: None, reason: None, card: None }
    }

    fn public(frame: usize, kind: MarkKind, text: String) -> Self {
        let open_text = Some(text.clone());
        Self { frame, kind, text, owner: None, open_text, reason: None, card: None }
    }

    pub(crate) fn is_known_to(&self, eyes: Eyes) -> bool {
        eyes == Eyes::All || self.owner.is_some_and(|seat| eyes.see(seat))
    }

    pub fn text_for(&self, eyes: Eyes) -> Option<&str> {
        if self.is_known_to(eyes) { Some(&self.text) } else { self.open_text.as_deref() }
    }
}

/// `frames_of` gives the frames of a moment, or of the nearest that there is.
pub(crate) fn of_audit(loaded: &Match, frames_of: impl Fn(u32) -> Range<usize>) -> Vec<Mark> {
    let report = &loaded.report;
    let notes = report.notes.iter().filter_map(|note| {
        let frames = frames_of(note.at.number);
        let frame = match note.kind {
            // What was passed over may name hidden cards.
            NoteKind::UncaughtFalsePass | NoteKind::PassedOver | NoteKind::TwoMeanings => {
                return None;
            }
            NoteKind::RoundStillSecret | NoteKind::HandsUnknown => frames.end - 1,
            _ => frames.start,
        };
        Some(Mark::public(frame, MarkKind::Note, format!("Note: {}.", note.message)))
    });
    let false_passes = report.false_passes.iter().map(|pass| {
        let frame = frames_of(pass.at.number).start;
        Mark::private(frame, MarkKind::Note, pass.seat, format!("False pass: {pass}."))
    });
    let findings = report.findings.iter().map(|it| of_finding(loaded, frames_of(it.at.number), it));
    let mut marks: Vec<Mark> = notes.chain(false_passes).chain(findings).collect();
    marks.sort_by_key(|it| it.frame);
    marks
}

/// What is wrong after the last frame is shown on that frame.
fn of_finding(loaded: &Match, frames: Range<usize>, finding: &Finding) -> Mark {
    let Finding { at, reason, message } = finding;
    let beyond = (at.number as usize).saturating_sub(loaded.moments.len());
    let frame = if beyond > 0 { frames.end - 1 } else { frames.start };
    let refused = loaded.refused.filter(|_| beyond == 1);
    let told = |why: &str| format!("Finding at {at} ({reason}): {}", sentence(why));
    // A transcript's message quotes the action already.
    let attempt = refused
        .filter(|_| at.line.is_none())
        .map(|(seat, action)| format!(" {seat}'s action there is {action}."));
    let text = told(message) + &attempt.unwrap_or_default();
    let public =
        Mark { reason: Some(*reason), ..Mark::public(frame, MarkKind::Finding, told(message)) };
    // Any message that is not known to be harmless is taken to name hidden cards.
    let owner = match *reason {
        Reason::Forged(FaultReason::ChainBroken | FaultReason::ReceiptInvalid)
        | Reason::ReceiptContradicted
        | Reason::MatchMissing
        | Reason::KeyUntrusted
        | Reason::PlayerUnconfirmed
        | Reason::ScoreWrong => return public,
        Reason::Refused(
            v1::Reason::MustFollowSuit
            | v1::Reason::CardDoesNotFit
            | v1::Reason::CardDoesNotBeat
            | v1::Reason::MustPlay,
        ) => refused.map(|(seat, _)| seat),
        _ => None,
    };
    let open_text = Some(told("the details may name hidden cards, so they show with all hands"));
    let card = match refused {
        Some((_, Action::Move(Move::Play(card)))) => Some(card),
        _ => None,
    };
    Mark { text, owner, open_text, card, ..public }
}
