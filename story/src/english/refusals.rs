//! Why something is refused, in English, to the player.

use stich_engine::{Card, Rank, RefusalKind, Unavailable};
use stich_proto::v1::Reason;

use super::object;
use crate::{cast::Cast, notation};

pub(super) fn of_rules(refusal: RefusalKind, cast: &Cast<'_>) -> String {
    match refusal {
        RefusalKind::NotDealt => of_call(Reason::MatchNotStarted).into(),
        RefusalKind::MatchOver => of_call(Reason::MatchOver).into(),
        RefusalKind::Unavailable(why) => unavailable(why, cast),
        RefusalKind::NotYourTurn { turn } => {
            format!("It is not your turn: {} is next.", object(cast.who(turn)))
        }
        RefusalKind::CardNotHeld(card) => format!("You do not hold {card}."),
        RefusalKind::MustFollowSuit { led, .. } if led.is_jack() => {
            "You must follow with a jack.".into()
        }
        RefusalKind::MustFollowSuit { card, led, .. } if card.suit() == led.suit() => {
            format!("You must follow {}, and {card} is a trump.", led.suit())
        }
        RefusalKind::MustFollowSuit { led, .. } => format!("You must follow {}.", led.suit()),
        RefusalKind::CardDoesNotFit { card, row } => {
            let of_suit = |rank| Card::new(card.suit(), rank);
            let why = match row.first().zip(row.last()) {
                None => format!("must start with {}", of_suit(Rank::NINE)),
                Some((low, high)) if low == high => format!("takes {} next", of_suit(Rank::EIGHT)),
                Some((low, high)) => format!("runs from {low} to {high}"),
            };
            format!("You cannot lay {card}: its row {why}.")
        }
        RefusalKind::CardDoesNotBeat { card, top, .. } => {
            format!("Your {card} does not beat {top}. Beat it, or take the trick.")
        }
        RefusalKind::MustPlay { fitting } => {
            format!("You may not pass while you can lay {}.", notation::cards(fitting.iter()))
        }
    }
}

fn unavailable(why: Unavailable, cast: &Cast<'_>) -> String {
    String::from(match why {
        Unavailable::PassOutsideSolitaire => "You can pass only in Hardenberg's solitaire.",
        Unavailable::TakeInHardenberg => "You can take a trick only in Bauernheinrich.",
        Unavailable::NoTrickToTake => "There is no trick to take: you must lead.",
        Unavailable::ChallengeOutsideSolitaire => {
            "You can challenge only in Hardenberg's solitaire."
        }
        Unavailable::ChallengeUnderHouseRule => "At this table nobody can pass falsely.",
        Unavailable::ChallengeUsed => "You have used your one challenge in this round.",
        Unavailable::ChallengeOfSelf => "You cannot challenge yourself.",
        Unavailable::ChallengeWithoutPass(seat) => {
            return format!("{} has not passed in this round.", object(cast.who(seat)));
        }
        Unavailable::EndInBauernheinrich => "Bauernheinrich ends by itself, after one deal.",
        Unavailable::EndAlreadyRequested => "The end has been asked for already.",
    })
}

pub(super) fn of_call(reason: Reason) -> &'static str {
    match reason {
        Reason::Unspecified => "Something has gone wrong.",
        Reason::Malformed => "The server cannot use what you sent.",
        Reason::TokenMissing => "You need a seat or an invitation for that.",
        Reason::TokenInvalid => "Your seat or invitation is not valid here.",
        Reason::SignatureInvalid => "Your action is not signed with the key that you joined with.",
        Reason::NotAllowed => "You are not allowed to do that.",
        Reason::MatchNotFound => "There is no such match.",
        Reason::MatchDeleted => "This match has been deleted.",
        Reason::RequestIdReused => "You have sent that request before, with other details.",
        Reason::Stale => "The match has moved on. Look at the table and choose again.",
        Reason::SequenceAhead => "The match has not got that far.",
        Reason::SeatTaken => "That seat is taken.",
        Reason::MatchNotStarted => "The cards are not dealt yet.",
        Reason::MatchNotOver => "That match is not over yet.",
        Reason::MatchOver => "The match is over.",
        Reason::ActionNotAvailable => "You cannot do that now.",
        Reason::NotYourTurn => "It is not your turn.",
        Reason::CardNotHeld => "You do not hold that card.",
        Reason::MustFollowSuit => "You must follow suit.",
        Reason::CardDoesNotFit => "That card fits no row.",
        Reason::CardDoesNotBeat => "That card does not beat the top card.",
        Reason::MustPlay => "You may not pass while a card fits.",
        Reason::AlreadySeated => "Someone at this table has that name or key already.",
        Reason::CutDoesNotFit => "Your cut is not the one that you joined with.",
        Reason::VersionUnknown => "This match needs a newer version of Stich.",
        Reason::LimitReached => "That is more than the server allows at the moment.",
        Reason::ShuttingDown => "The server is shutting down. Try again in a moment.",
        Reason::StoreUnavailable => "The server cannot save anything now. Try again in a moment.",
        Reason::NotSupported => "This server cannot do that.",
        Reason::LogDamaged => "The server's copy of this match is damaged.",
    }
}
