//! A fold for a reader who gets the events one by one, and so cannot look ahead for a secret.

use std::slice;

use crate::{Event, EventFault, MatchState, RevealedSecrets, Step, resume};

/// Follows a running round as a spectator does, and folds it again once its end reveals the hands.
#[derive(Default)]
pub struct Follower {
    secrets: RevealedSecrets,
    /// The state before the event that dealt the running round.
    settled: Option<MatchState>,
    /// The events since.
    unsettled: Vec<Event>,
    latest: Option<MatchState>,
}

impl Follower {
    /// Takes the log's next event, whose signature is trusted, and shows it to `visit` if it is sound.
    pub fn follow(&mut self, event: Event, visit: impl FnMut(Step<'_>)) -> Result<(), EventFault> {
        let mut before = self.latest.clone();
        if event.ends_round() {
            self.secrets.note(&event);
            before = Some(resume(self.settled.clone(), &self.unsettled, &self.secrets, |_| {})?);
        }
        let after = resume(before.clone(), slice::from_ref(&event), &self.secrets, visit)?;
        let round = |state: &MatchState| state.game().table().round;
        if before.as_ref().map(round) != Some(round(&after)) {
            (self.settled, self.unsettled) = (before, Vec::new());
        }
        self.unsettled.push(event);
        self.latest = Some(after);
        Ok(())
    }

    /// After the last event.
    pub fn state(&self) -> Option<&MatchState> {
        self.latest.as_ref()
    }
}
