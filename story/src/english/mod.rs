//! The English catalogue.

mod conclusions;
mod news;
pub mod prose;
mod refusals;
mod rules;

use stich_engine::{Action, Card, Move, RefusalKind, Rules, TrickFate, hardenberg::Contract};
use stich_eventlog::SeatAction;
use stich_proto::v1::Reason;

use self::prose::count;
use crate::{
    Conclusion, Label, News, Prompt, Rule, Score,
    cast::{Cast, Who},
    catalogue::Catalogue,
    notation::{self, in_order_played, signed},
};

pub(crate) struct English;

impl Catalogue for English {
    fn news(&self, news: &News, cast: &Cast<'_>) -> String {
        news::sentence(news, cast)
    }

    fn aim(&self, rules: Rules, contract: Option<Contract>) -> String {
        rules::aim(rules, contract)
    }

    fn rule(&self, rule: Rule) -> String {
        rules::rule(rule)
    }

    fn refusal(&self, refusal: RefusalKind, cast: &Cast<'_>) -> String {
        refusals::of_rules(refusal, cast)
    }

    fn failure(&self, reason: Reason) -> &'static str {
        refusals::of_call(reason)
    }

    fn conclusion(&self, conclusion: Conclusion) -> String {
        conclusions::sentence(conclusion)
    }

    fn offer(&self, action: SeatAction, cast: &Cast<'_>) -> String {
        match action {
            SeatAction::Game(Action::Move(Move::Play(card))) => card.to_string(),
            SeatAction::Game(Action::Move(Move::Pass)) => "Pass".into(),
            SeatAction::Game(Action::Move(Move::Take)) => "Take the trick".into(),
            SeatAction::Game(Action::Challenge(accused)) => {
                format!("Challenge {}", object(cast.who(accused)))
            }
            SeatAction::Game(Action::RequestEnd) => "Ask for the end".into(),
            SeatAction::Cut(_) => "Cut".into(),
            SeatAction::Leave => "Leave".into(),
            SeatAction::CallClock(on) => format!("Call the clock on {}", object(cast.who(on))),
            SeatAction::ComeBack => "I'm back".into(),
        }
    }

    fn prompt(&self, prompt: &Prompt, cast: &Cast<'_>) -> String {
        match *prompt {
            Prompt::Players(1) => "Waiting for one more player.".into(),
            Prompt::Players(free) => format!("Waiting for {free} more players."),
            Prompt::Cuts => "Waiting for the cuts.".into(),
            Prompt::FalsePass(ref fitting) => format!(
                "You can lay {}. A false pass costs {} if it is caught.",
                notation::cards(fitting.iter().copied()),
                Contract::Solitaire.stake()
            ),
            Prompt::Turn { seat, is_bonus, lays, ref cards, is_whole_hand, other } => {
                let (who, verb) = (cast.who(seat), if lays { "lay" } else { "play" });
                let (name, listed) = (subject(&who), notation::cards(cards.iter().copied()));
                let other =
                    other.map(|it| if it == Move::Take { "take the trick" } else { "pass" });
                let choice = match (cards.len(), other) {
                    (0, None) => format!("{} on turn", does(&who, "are")),
                    (0, Some(other)) => format!("{name} must {other}"),
                    (1, None) => format!("{name} must {verb} {listed}"),
                    (_, None) if is_whole_hand => format!("{name} may {verb} any card"),
                    (_, None) => format!("{name} may {verb} {listed}"),
                    (_, Some(other)) => format!("{name} may {verb} {listed}, or {other}"),
                };
                format!("{}{choice}.", if is_bonus { "Bonus turn: " } else { "" })
            }
        }
    }

    fn label(&self, label: Label) -> String {
        match label {
            Label::Seat(seat) => seat.to_string(),
            Label::Card(card) => card.to_string(),
            Label::Row(suit, low, high) if low == high => Card::new(suit, low).to_string(),
            Label::Row(suit, low, high) => {
                format!("{} to {}", Card::new(suit, low), Card::new(suit, high))
            }
            Label::OnTheTable => "On the table".into(),
            Label::Contract(contract) => contract.to_string(),
            Label::Round(round, Some(contract)) => format!("round {round} ({contract})"),
            Label::Round(round, None) => format!("round {round}"),
            Label::Heading { game, last_game, round, contract } => {
                let of_last = last_game.map(|last| format!(" of {last}")).unwrap_or_default();
                format!("Game {game}{of_last}, round {round}: {contract}")
            }
            Label::Done(Action::Move(Move::Play(card))) => format!("played {card}"),
            Label::Done(Action::Move(Move::Pass)) => "passed".into(),
            Label::Done(Action::Move(Move::Take)) => "picked up the trick".into(),
            Label::Done(Action::Challenge(accused)) => format!("challenged {accused}"),
            Label::Done(Action::RequestEnd) => "asked for the end".into(),
            Label::Fate(it, TrickFate::Won) if it.points == 0 => format!("{} wins", it.seat),
            Label::Fate(it, TrickFate::Won) => format!("{} wins ({})", it.seat, it.points),
            Label::Fate(it, TrickFate::Taken) => format!("{} takes", it.seat),
            Label::Fate(it, TrickFate::Cleared) => format!("{} completes", it.seat),
            Label::LastTrick(it, fate) => {
                let cards = notation::cards(in_order_played(&it.trick));
                match fate {
                    TrickFate::Won => format!("last: {cards} to {}", it.seat),
                    TrickFate::Taken => format!("{} took {cards}", it.seat),
                    TrickFate::Cleared => format!("last: {cards}"),
                }
            }
            Label::Cards(number) => count(number, "card"),
            Label::Score(Score { round, total }) => {
                format!("round {} total {}", signed(round), signed(total))
            }
            Label::TrumpSuit(suit) => format!("trumps {}", suit.symbol()),
            Label::Dealer => "dealer".into(),
            Label::Left => "left".into(),
            Label::Away => "away".into(),
            Label::Place(place) => ordinal(place).into(),
            Label::Title => "title".into(),
            Label::TotalRow => "Total".into(),
            Label::PlaceRow => "Place".into(),
        }
    }
}

/// At the start of a sentence.
fn subject(who: &Who) -> &str {
    match who {
        Who::You => "You",
        Who::Named(name) => name,
    }
}

/// Anywhere else.
fn object(who: Who) -> String {
    match who {
        Who::You => "you".into(),
        Who::Named(name) => name,
    }
}

/// `You pass` or `East passes`, from the verb as it goes with "you".
fn does(who: &Who, verb: &str) -> String {
    match (who, verb) {
        (Who::You, _) => format!("You {verb}"),
        (Who::Named(name), "are") => format!("{name} is"),
        (Who::Named(name), "have") => format!("{name} has"),
        (Who::Named(name), "pass") => format!("{name} passes"),
        (Who::Named(name), _) => format!("{name} {verb}s"),
    }
}

fn ordinal(place: u8) -> &'static str {
    match place {
        1 => "first",
        2 => "second",
        3 => "third",
        _ => "fourth",
    }
}
