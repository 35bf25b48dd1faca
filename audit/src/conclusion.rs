//! Which conclusion a report allows.

use stich_story::Conclusion;

use crate::{Note, NoteKind, Reason, Report, Verdict};

impl Report {
    pub fn conclusion(&self) -> Conclusion {
        let (is_over, is_invalid) = (self.result.is_some(), self.verdict() == Verdict::Invalid);
        let is_gap = |it: &Note| matches!(it.kind, NoteKind::HandsUnknown | NoteKind::PassedOver);
        let is_missing = self.findings.iter().any(|it| it.reason == Reason::MatchMissing);
        match &self.seal {
            None if self.is_unreadable() => Conclusion::Unreadable,
            None if is_invalid => Conclusion::TypedWrong,
            None if self.notes.iter().any(is_gap) => Conclusion::TypedWithGaps { is_over },
            None => Conclusion::TypedSound { is_over },
            Some(_) if self.is_deleted() => Conclusion::Deleted,
            Some(_) if is_missing => Conclusion::NotInFolder,
            Some(seal) if seal.events == 0 && !seal.receipts_by_key.is_empty() => Conclusion::Lost,
            Some(seal) if seal.receipt.is_none() => Conclusion::NotAsSigned,
            Some(seal) if is_invalid && self.followed < seal.events => {
                Conclusion::SignedFault(self.followed + 1)
            }
            Some(_) if is_invalid => Conclusion::Disagrees,
            Some(seal) => Conclusion::Sound { events: seal.events, is_over },
        }
    }
}
