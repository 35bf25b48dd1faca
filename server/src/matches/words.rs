//! A match in words, for a caller who has asked for a language.

use bytes::Bytes;
use stich_eventlog::{Fault, MatchId, MatchState, Reader, SeatAction, Step};
use stich_proto::{Rejection, v1};
use stich_story::{Eyes, Language, Moment, Narrator, Picture, names_of};

use super::{Matches, live::Snapshot};
use crate::{callers::Caller, tokens::Role};

/// The guide is made from the reader's own hand alone, also where the view shows more.
pub(super) fn with_guide(
    view: v1::View,
    state: &MatchState,
    reader: Reader,
    language: Option<Language>,
) -> v1::View {
    let (Some(language), eyes) = (language, reader.seat.map_or(Eyes::Spectator, Eyes::Seat)) else {
        return view;
    };
    let picture = Picture::of_game(state.game(), names_of(state.roster()), eyes, false);
    v1::View { guide: Some(picture.guide(&view, language)), ..view }
}

/// Tells a stream's events, one batch after the other.
pub(super) struct Commentary {
    pub language: Language,
    /// After the last event that was told.
    pub told: Option<MatchState>,
}

impl Matches {
    pub(super) fn sentences(
        &self,
        commentary: &mut Commentary,
        now: &Snapshot,
        role: Role,
        events: &[Bytes],
    ) -> Result<Vec<v1::Sentence>, Rejection> {
        let (mut sentences, Commentary { language, told }) = (Vec::new(), commentary);
        let tell = |step: Step<'_>| {
            // Whoever had the seat before is not "you".
            let viewer = role.seat(step.after).or(step.before.and_then(|it| role.seat(it)));
            let names = names_of(step.after.roster());
            let news = Moment::of_event(step).news(step.before.unwrap_or(step.after).game());
            let words = Narrator::for_people(*language, &names, viewer);
            sentences.extend(words.sentences(step.after.sequence().0, &news));
        };
        *told = Some(self.fold(now, told.take(), events, tell)?);
        Ok(sentences)
    }

    /// Why the rules have just refused that seat's action, in words to its player. `None` for any
    /// other refusal, and where the match has moved on since.
    pub(crate) fn refusal_in_words(
        &self,
        (id, caller): (MatchId, Caller),
        action: Option<&v1::SeatAction>,
        rejection: &Rejection,
        language: Language,
    ) -> Option<String> {
        let SeatAction::Game(action) = SeatAction::from_proto(action).ok()? else { return None };
        let now = self.live(id).latest()?;
        let seat = self.verify(caller, &now).ok()?.seat(&now.state)?;
        let refusal = now.state.game().check(seat, action).err()?;
        let names = names_of(now.state.roster());
        (Fault::from(refusal) == rejection.clone().into())
            .then(|| Narrator::for_people(language, &names, Some(seat)).refusal(refusal.kind))
    }
}
