//! Cards, events and scores as lines of text.

mod sheet;
mod story;

use std::time::Duration;

use stich_client::v1::{self, Contract, Suit, seat_action::Kind};
use stich_eventlog::title;
pub(crate) use story::Story;
use tokio::time::{Interval, MissedTickBehavior};

use crate::output::red;

/// `1 card`, `2 cards`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn and(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

pub(crate) fn join(items: impl IntoIterator<Item = String>, gap: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(gap)
}

pub(crate) fn suit(suit: Suit) -> String {
    in_suit(suit, "")
}

/// `♥10`, in red.
pub(crate) fn card(card: &v1::Card) -> String {
    let rank = card.to_string().chars().take(1).collect::<String>().replace('T', "10");
    in_suit(card.suit(), &rank)
}

fn in_suit(suit: Suit, rank: &str) -> String {
    match suit {
        Suit::Clubs => format!("♣{rank}"),
        Suit::Spades => format!("♠{rank}"),
        Suit::Hearts => red(format_args!("♥{rank}")),
        Suit::Diamonds => red(format_args!("♦{rank}")),
        Suit::Unspecified => format!("?{rank}"),
    }
}

/// As a player would type it.
pub(crate) fn action(action: &v1::SeatAction) -> String {
    match &action.kind {
        Some(Kind::PlayCard(it)) => card(it),
        _ => action.to_string(),
    }
}

/// `-20`, `0` or `+200`.
fn signed(points: i32) -> String {
    if points > 0 { format!("+{points}") } else { points.to_string() }
}

fn ordinal(place: u32) -> &'static str {
    match place {
        1 => "1st",
        2 => "2nd",
        3 => "3rd",
        _ => "4th",
    }
}

fn contract(contract: Contract) -> &'static str {
    match contract {
        Contract::NoTricks => "No tricks",
        Contract::NoClubs => "No clubs",
        Contract::NoQueens => "No queens",
        Contract::KingAndLast => "King and last",
        Contract::Solitaire => "Solitaire",
        Contract::Unspecified => "",
    }
}

/// Tells the user when the server is lost, and when it is back.
pub(crate) struct Outage {
    timer: Interval,
    is_reported: bool,
}

impl Outage {
    pub(crate) fn new() -> Self {
        let mut timer = tokio::time::interval(Duration::from_millis(500));
        timer.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self { timer, is_reported: false }
    }

    /// Resolves when it is time to call [`Self::report`].
    pub(crate) async fn tick(&mut self) {
        self.timer.tick().await;
    }

    pub(crate) fn report(&mut self, is_connected: bool) {
        match (self.is_reported, is_connected) {
            (false, false) => remark!("The server does not answer. Trying again…"),
            (true, true) => remark!("The server is back."),
            _ => {}
        }
        self.is_reported = !is_connected;
    }
}
