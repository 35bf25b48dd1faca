//! Whether an action would have been legal, and the rule that says so.

use stich_engine::{Action, CardSet, Game, Move, Outcome, Refusal, Seat};
use stich_story::{By, Happening, Moment, News, Rule};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attempt {
    pub seat: Seat,
    pub action: Action,
    pub legality: Legality,
    pub rule: Rule,
    /// What would have come of it, as far as the viewer may know.
    pub results: Vec<News>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Legality {
    Legal,
    /// Accepted at the seat's own risk, although these cards fitted.
    FalsePass(CardSet),
    /// Nothing on the table forbids it, but the hands are still secret.
    Unknown,
    Refused(Refusal),
}

impl Attempt {
    /// With `hides_others`, nothing is said that would take another seat's cards to know.
    pub(super) fn new(game: &Game, seat: Seat, action: Action, hides_others: bool) -> Self {
        let (mut tried, mut outcomes) = (*game, Vec::new());
        let refusal = tried.apply(seat, action, &mut outcomes).err();
        let (fitting, is_secret) = (game.cards_due(seat), game.hands().is_none());
        let legality = match (refusal, action) {
            (Some(refusal), _) => Legality::Refused(refusal),
            (_, Action::Move(Move::Play(_) | Move::Pass)) if is_secret => Legality::Unknown,
            (_, Action::Move(Move::Pass)) if !fitting.is_empty() => Legality::FalsePass(fitting),
            _ => Legality::Legal,
        };
        let tells_of_a_hand =
            |it: &Outcome| matches!(it, Outcome::ChallengeFailed | Outcome::FalsePassCaught(_));
        if is_secret || hides_others && outcomes.iter().any(tells_of_a_hand) {
            outcomes.clear();
        }
        let happening = Happening::Acted { seat, action, by: By::Unrecorded };
        let moment = Moment::unrecorded(0, None, happening, outcomes, tried);
        let rule = Rule::deciding(game.table(), action, refusal.map(|it| it.kind));
        Self { seat, action, legality, rule, results: moment.frames(game).0.news_of_outcomes() }
    }
}
