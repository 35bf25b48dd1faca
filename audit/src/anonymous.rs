//! A match without its people's names, or anything that leads to them.

use stich_engine::Seat;
use stich_story::Happening;

use crate::{Match, NoteKind};

impl Match {
    /// For a page or a transcript. Each person is called after the seat, and text that someone
    /// typed is left out. The `log` still has the names.
    #[must_use]
    pub fn anonymous(mut self) -> Self {
        let called = |seat: Seat| format!("Player {}", seat.letter());
        for moment in &mut self.moments {
            match &mut moment.happening {
                Happening::Created(setup) => {
                    // Whoever has the id can ask the server for the names.
                    (setup.match_id, setup.title_holders, setup.reservations) = Default::default();
                }
                Happening::Joined { seat, name, bot: None }
                | Happening::Left { seat, name, .. }
                | Happening::Removed { seat, name, .. } => *name = called(*seat),
                Happening::Aborted(it) => it.note.clear(),
                _ => {}
            }
        }
        let report = &mut self.report;
        for seat in Seat::ALL {
            let holder = &mut report.players[seat];
            holder.name = holder.name.take().map(|it| holder.bot.map_or(called(seat), |_| it));
        }
        report.source = "this match".into();
        report.seal.iter_mut().for_each(|it| (it.match_id, it.rematch) = (None, None));
        for finding in &mut report.findings {
            finding.message = "an audit of the source says what is wrong here".into();
        }
        use NoteKind::{Aborted, PassedOver, Removed, TwoMeanings};
        report.notes.retain(|it| !matches!(it.kind, Aborted | PassedOver | Removed | TwoMeanings));
        self
    }
}
