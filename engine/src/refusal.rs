//! Why an action is illegal, said as a player would say it.

use std::fmt;

use crate::{Card, CardSet, Rank, Seat, Suit};

/// An illegal action. The message draws on the table and on that seat's own cards alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub struct Refusal {
    pub seat: Seat,
    pub kind: RefusalKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RefusalKind {
    /// No round is being played, since the cards are not dealt yet.
    NotDealt,
    MatchOver,
    Unavailable(Unavailable),
    NotYourTurn {
        turn: Seat,
    },
    CardNotHeld(Card),
    MustFollowSuit {
        card: Card,
        led: Card,
        following: CardSet,
    },
    /// `row` holds the cards of that suit that lie on the table.
    CardDoesNotFit {
        card: Card,
        row: CardSet,
    },
    CardDoesNotBeat {
        card: Card,
        top: Card,
        trump: Suit,
    },
    MustPlay {
        fitting: CardSet,
    },
}

/// Why a kind of action is not open to a seat.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unavailable {
    PassOutsideSolitaire,
    TakeInHardenberg,
    NoTrickToTake,
    ChallengeOutsideSolitaire,
    ChallengeUnderHouseRule,
    ChallengeUsed,
    ChallengeOfSelf,
    ChallengeWithoutPass(Seat),
    EndInBauernheinrich,
    EndAlreadyRequested,
}

impl From<Unavailable> for RefusalKind {
    fn from(why: Unavailable) -> Self {
        Self::Unavailable(why)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seat = self.seat;
        match self.kind {
            RefusalKind::NotDealt => write!(f, "{seat} cannot act before the cards are dealt"),
            RefusalKind::MatchOver => write!(f, "{seat} cannot act: the match is over"),
            RefusalKind::Unavailable(why) => write!(f, "{seat} {why}"),
            RefusalKind::NotYourTurn { turn } => write!(f, "It is {turn}'s turn, not {seat}'s"),
            RefusalKind::CardNotHeld(card) => write!(f, "{seat} does not hold {card}"),
            RefusalKind::MustFollowSuit { led, following, .. } if led.is_jack() => {
                write!(f, "{seat} must follow {led} with a jack and holds {following}")
            }
            RefusalKind::MustFollowSuit { card, led, following } => {
                let suit = led.suit();
                write!(f, "{seat} must follow {suit} and holds {following}")?;
                if card.suit() == suit {
                    write!(f, " ({card} is a trump, not a {})", suit.singular())?;
                }
                Ok(())
            }
            RefusalKind::CardDoesNotFit { card, row } => {
                let suit = card.suit();
                write!(f, "{seat} cannot lay {card}: the row of {suit} ")?;
                match row.first().zip(row.last()) {
                    None => write!(f, "must start with {}", Card::new(suit, Rank::NINE)),
                    Some((low, high)) if low == high => {
                        write!(f, "takes {} next", Card::new(suit, Rank::EIGHT))
                    }
                    Some((low, high)) => write!(f, "runs from {low} to {high}"),
                }
            }
            RefusalKind::CardDoesNotBeat { card, top, trump } => {
                write!(f, "{seat}'s {card} does not beat {top}: ")?;
                let suit = top.suit().singular();
                match top {
                    Card::JACK_OF_CLUBS => write!(f, "nothing beats the highest jack"),
                    _ if top.is_jack() => write!(f, "only a higher jack beats a jack"),
                    _ if top == Card::new(trump, Rank::ACE) => write!(f, "it takes a jack"),
                    _ if top.rank() == Rank::ACE => {
                        write!(f, "it takes a trump ({trump}) or a jack")
                    }
                    _ if top.suit() == trump => write!(f, "it takes a higher {suit} or a jack"),
                    _ => write!(f, "it takes a higher {suit}, a trump ({trump}) or a jack"),
                }
            }
            RefusalKind::MustPlay { fitting } => {
                write!(f, "{seat} may not pass while a card fits, and holds {fitting}")
            }
        }
    }
}

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::PassOutsideSolitaire => "cannot pass: only Hardenberg's solitaire has passing",
            Self::TakeInHardenberg => "cannot take: only in Bauernheinrich is a trick picked up",
            Self::NoTrickToTake => "cannot take: there is no trick, so it must lead a card",
            Self::ChallengeOutsideSolitaire => {
                "cannot challenge: only Hardenberg's solitaire has challenges"
            }
            Self::ChallengeUnderHouseRule => {
                "cannot challenge: at this table a false pass is refused, so there is none to catch"
            }
            Self::ChallengeUsed => "has used its one challenge in this solitaire",
            Self::ChallengeOfSelf => "cannot challenge itself",
            Self::ChallengeWithoutPass(seat) => {
                return write!(f, "cannot challenge {seat}, who has not passed in this round");
            }
            Self::EndInBauernheinrich => "cannot ask for the end: Bauernheinrich is one deal",
            Self::EndAlreadyRequested => "cannot ask for the end: it has been requested already",
        })
    }
}
