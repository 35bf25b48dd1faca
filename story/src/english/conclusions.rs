//! What a verdict shows, in English.

use super::prose::count;
use crate::Conclusion;

pub(super) fn sentence(conclusion: Conclusion) -> String {
    let so_far = |is_over: bool| if is_over { "" } else { " so far" };
    match conclusion {
        Conclusion::Unreadable => {
            "This says nothing against any player. Mend that line: nothing after it was judged."
                .into()
        }
        Conclusion::TypedWithGaps { is_over } => format!(
            "Nothing that could be judged{} breaks a rule. The notes say what was not judged.",
            so_far(is_over)
        ),
        Conclusion::TypedWrong => {
            "A transcript has no signatures: it shows only what was typed.".into()
        }
        Conclusion::TypedSound { is_over } => format!(
            "Every action and score{} follows the rules. A transcript has no signatures, so that \
             is all it shows.",
            so_far(is_over)
        ),
        Conclusion::Deleted => {
            "The operator has deleted this match. Its stub says how it ended, and no more.".into()
        }
        Conclusion::NotInFolder => {
            "The folder is older than the receipt or another server's, or the match was taken out \
             of it."
                .into()
        }
        Conclusion::Lost => "The server has lost or removed this match.".into(),
        Conclusion::NotAsSigned => {
            "The file is not as a server signed it: it was damaged or changed afterwards, and \
             proves nothing against anyone. Get another copy."
                .into()
        }
        Conclusion::SignedFault(event) => format!(
            "The server's key signed this record, fault and all. Nothing after event {event} was \
             judged."
        ),
        Conclusion::Disagrees => {
            "The record is sound in itself, but does not agree with what it was held against."
                .into()
        }
        Conclusion::Sound { events, is_over } => format!(
            "Nothing is wrong{} in {}: chain, signatures, deals, moves and scores hold.",
            so_far(is_over),
            count(events, "event")
        ),
    }
}
