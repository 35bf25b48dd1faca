//! The German catalogue. Card players say "du".

mod conclusions;
mod news;
mod refusals;
mod rules;

use stich_engine::{
    Action, Card, Move, Rank, RefusalKind, Rules, Seat, Suit, TrickFate, hardenberg::Contract,
};
use stich_eventlog::SeatAction;
use stich_proto::v1::Reason;

use crate::{
    Conclusion, Label, News, Prompt, Rule, Score,
    cast::{Cast, Who},
    catalogue::Catalogue,
    notation::{in_order_played, signed},
    prose::series,
};

pub(crate) struct German;

impl Catalogue for German {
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
            SeatAction::Game(Action::Move(Move::Play(it))) => card(it),
            SeatAction::Game(Action::Move(Move::Pass)) => "Passen".into(),
            SeatAction::Game(Action::Move(Move::Take)) => "Stich aufnehmen".into(),
            SeatAction::Game(Action::Challenge(seat)) => {
                format!("Passen von {} anzweifeln", called(cast.who(seat), "dir"))
            }
            SeatAction::Game(Action::RequestEnd) => "Ende nach dem nächsten Spiel ansagen".into(),
            SeatAction::Cut(_) => "Abheben".into(),
            SeatAction::Leave => "Tisch verlassen".into(),
            SeatAction::CallClock(on) => {
                format!("Zeitlimit für {} setzen", called(cast.who(on), "dich"))
            }
            SeatAction::ComeBack => "Ich bin wieder da".into(),
        }
    }

    fn prompt(&self, prompt: &Prompt, cast: &Cast<'_>) -> String {
        match *prompt {
            Prompt::Players(1) => "Es fehlt noch ein Spieler.".into(),
            Prompt::Players(free) => format!("Es fehlen noch {free} Spieler."),
            Prompt::Cuts => "Es wird noch abgehoben.".into(),
            Prompt::FalsePass(ref fitting) => format!(
                "Du kannst {} anlegen. Wer falsch passt und erwischt wird, verliert {} Punkte.",
                one_of(fitting.iter().copied()),
                Contract::Solitaire.stake()
            ),
            Prompt::Turn { seat, is_bonus, lays, ref cards, is_whole_hand, other } => {
                let (who, verb) = (cast.who(seat), if lays { "anlegen" } else { "spielen" });
                let (must, may) = (does(&who, "musst", "muss"), does(&who, "darfst", "darf"));
                let listed = one_of(cards.iter().copied());
                let other =
                    other.map(|it| if it == Move::Take { "den Stich aufnehmen" } else { "passen" });
                let choice = match (cards.len(), other) {
                    (0, None) => format!("{} dran", does(&who, "bist", "ist")),
                    (0, Some(other)) => format!("{must} {other}"),
                    (1, None) => format!("{must} {listed} {verb}"),
                    (_, None) if is_whole_hand => format!("{may} jede Karte {verb}"),
                    (_, None) => format!("{may} {listed} {verb}"),
                    (_, Some(other)) => format!("{may} {listed} {verb} oder {other}"),
                };
                format!("{}{choice}.", if is_bonus { "Extrazug: " } else { "" })
            }
        }
    }

    fn label(&self, label: Label) -> String {
        match label {
            Label::Seat(it) => seat(it).into(),
            Label::Card(it) => card(it),
            Label::Row(of, low, high) if low == high => card(Card::new(of, low)),
            Label::Row(of, low, high) => format!("{} {} bis {}", suit(of), rank(low), rank(high)),
            Label::OnTheTable => "Auf dem Tisch".into(),
            Label::Contract(it) => contract(it).into(),
            Label::Round(round, Some(it)) => format!("Runde {round} ({})", contract(it)),
            Label::Round(round, None) => format!("Runde {round}"),
            Label::Heading { game, last_game, round, contract: it } => {
                let of_last = last_game.map(|last| format!(" von {last}")).unwrap_or_default();
                format!("Spiel {game}{of_last}, Runde {round}: {}", contract(it))
            }
            Label::Done(Action::Move(Move::Play(it))) => format!("spielte {}", card(it)),
            Label::Done(Action::Move(Move::Pass)) => "passte".into(),
            Label::Done(Action::Move(Move::Take)) => "nahm den Stich auf".into(),
            Label::Done(Action::Challenge(accused)) => format!("zweifelte {} an", seat(accused)),
            Label::Done(Action::RequestEnd) => "sagte das letzte Spiel an".into(),
            Label::Fate(it, TrickFate::Won) if it.points == 0 => {
                format!("Stich an {}", seat(it.seat))
            }
            Label::Fate(it, TrickFate::Won) => {
                format!("Stich an {} ({})", seat(it.seat), it.points)
            }
            Label::Fate(it, TrickFate::Taken) => format!("{} nimmt auf", seat(it.seat)),
            Label::Fate(it, TrickFate::Cleared) => format!("{} macht voll", seat(it.seat)),
            Label::LastTrick(it, fate) => {
                let (cards, seat) = (all_of(in_order_played(&it.trick)), seat(it.seat));
                match fate {
                    TrickFate::Won => format!("zuletzt: {cards} an {seat}"),
                    TrickFate::Taken => format!("{seat} nahm {cards} auf"),
                    TrickFate::Cleared => format!("zuletzt: {cards}"),
                }
            }
            Label::Cards(1) => "1 Karte".into(),
            Label::Cards(number) => format!("{number} Karten"),
            Label::Score(Score { round, total }) => {
                format!("{} Punkte in dieser Runde, {} insgesamt", signed(round), signed(total))
            }
            Label::TrumpSuit(it) => format!("Trumpf {}", suit(it)),
            Label::Dealer => "Geber".into(),
            Label::Left => "gegangen".into(),
            Label::Away => "abwesend".into(),
            Label::Place(place) => format!("Platz {place}"),
            Label::Title => "Titel".into(),
            Label::TotalRow => "Gesamt".into(),
            Label::PlaceRow => "Platz".into(),
        }
    }
}

/// `Du passt` or `Anna passt`, from the verb as it goes with each.
fn does(who: &Who, of_you: &str, of_other: &str) -> String {
    match who {
        Who::You => format!("Du {of_you}"),
        Who::Named(name) => format!("{name} {of_other}"),
    }
}

/// The name, or that case of "du".
fn called(who: Who, you: &str) -> String {
    match who {
        Who::You => you.into(),
        Who::Named(name) => name,
    }
}

fn seat(seat: Seat) -> &'static str {
    match seat {
        Seat::North => "Nord",
        Seat::East => "Ost",
        Seat::South => "Süd",
        Seat::West => "West",
    }
}

fn suit(suit: Suit) -> &'static str {
    match suit {
        Suit::Clubs => "Kreuz",
        Suit::Spades => "Pik",
        Suit::Hearts => "Herz",
        Suit::Diamonds => "Karo",
    }
}

fn rank(rank: Rank) -> String {
    match rank {
        Rank::JACK => "Bube".into(),
        Rank::QUEEN => "Dame".into(),
        Rank::KING => "König".into(),
        Rank::ACE => "Ass".into(),
        number => number.to_string(),
    }
}

/// `Herz-Bube`. Without an article it is the same in every case.
fn card(card: Card) -> String {
    format!("{}-{}", suit(card.suit()), rank(card.rank()))
}

fn all_of(cards: impl Iterator<Item = Card>) -> String {
    series(cards.map(card), "und")
}

fn one_of(cards: impl Iterator<Item = Card>) -> String {
    series(cards.map(card), "oder")
}

fn contract(contract: Contract) -> &'static str {
    match contract {
        Contract::NoTricks => "keine Stiche",
        Contract::NoClubs => "kein Kreuz",
        Contract::NoQueens => "keine Damen",
        Contract::KingAndLast => "Kreuz-König und letzter Stich",
        Contract::Solitaire => "Patience",
    }
}
