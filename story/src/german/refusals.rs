//! Why something is refused, in German, to the player.

use stich_engine::{Card, Rank, RefusalKind, Unavailable};
use stich_proto::v1::Reason;

use super::{card, does, one_of, suit};
use crate::cast::Cast;

pub(super) fn of_rules(refusal: RefusalKind, cast: &Cast<'_>) -> String {
    match refusal {
        RefusalKind::NotDealt => of_call(Reason::MatchNotStarted).into(),
        RefusalKind::MatchOver => of_call(Reason::MatchOver).into(),
        RefusalKind::Unavailable(why) => unavailable(why, cast),
        RefusalKind::NotYourTurn { turn } => {
            format!("Du bist nicht dran: {} an der Reihe.", does(&cast.who(turn), "bist", "ist"))
        }
        RefusalKind::CardNotHeld(it) => format!("Du hast {} nicht auf der Hand.", card(it)),
        RefusalKind::MustFollowSuit { led, .. } if led.is_jack() => {
            "Du musst mit einem Buben bedienen.".into()
        }
        RefusalKind::MustFollowSuit { card: it, led, .. } if it.suit() == led.suit() => {
            let led = suit(led.suit());
            format!("Du musst {led} bedienen. Der {} ist Trumpf, kein {led}.", card(it))
        }
        RefusalKind::MustFollowSuit { led, .. } => {
            format!("Du musst {} bedienen.", suit(led.suit()))
        }
        RefusalKind::CardDoesNotFit { card: it, row } => {
            let of_suit = |rank| card(Card::new(it.suit(), rank));
            let why = match row.first().zip(row.last()) {
                None => format!("beginnt mit {}", of_suit(Rank::NINE)),
                Some((low, high)) if low == high => {
                    format!("braucht erst {}", of_suit(Rank::EIGHT))
                }
                Some((low, high)) => format!("reicht von {} bis {}", card(low), card(high)),
            };
            format!("Du kannst {} nicht anlegen: Die Reihe {why}.", card(it))
        }
        RefusalKind::CardDoesNotBeat { card: it, top, .. } => {
            format!("{} sticht {} nicht. Du musst stechen oder aufnehmen.", card(it), card(top))
        }
        RefusalKind::MustPlay { fitting } => {
            format!("Du darfst nicht passen, denn du kannst {} anlegen.", one_of(fitting.iter()))
        }
    }
}

fn unavailable(why: Unavailable, cast: &Cast<'_>) -> String {
    String::from(match why {
        Unavailable::PassOutsideSolitaire => "Passen kannst du nur in der Patience.",
        Unavailable::TakeInHardenberg => "Aufnehmen kannst du nur bei Bauernheinrich.",
        Unavailable::NoTrickToTake => "Es liegt kein Stich zum Aufnehmen: Du musst ausspielen.",
        Unavailable::ChallengeOutsideSolitaire => "Anzweifeln kannst du nur in der Patience.",
        Unavailable::ChallengeUnderHouseRule => "An diesem Tisch kann niemand falsch passen.",
        Unavailable::ChallengeUsed => "Du hast in dieser Runde schon einmal angezweifelt.",
        Unavailable::ChallengeOfSelf => "Du kannst dich nicht selbst anzweifeln.",
        Unavailable::ChallengeWithoutPass(seat) => {
            return format!(
                "{} in dieser Runde nicht gepasst.",
                does(&cast.who(seat), "hast", "hat")
            );
        }
        Unavailable::EndInBauernheinrich => "Bauernheinrich ist nach einem Spiel von selbst aus.",
        Unavailable::EndAlreadyRequested => "Das letzte Spiel ist schon angesagt.",
    })
}

pub(super) fn of_call(reason: Reason) -> &'static str {
    match reason {
        Reason::Unspecified => "Etwas ist schiefgegangen.",
        Reason::Malformed => "Mit dieser Anfrage kann der Server nichts anfangen.",
        Reason::TokenMissing => "Dafür brauchst du einen Platz oder eine Einladung.",
        Reason::TokenInvalid => "Dein Platz oder deine Einladung gilt hier nicht.",
        Reason::SignatureInvalid => "Dein Zug ist nicht mit deinem Schlüssel signiert.",
        Reason::NotAllowed => "Das darfst du nicht.",
        Reason::MatchNotFound => "Diese Partie gibt es nicht.",
        Reason::MatchDeleted => "Diese Partie ist gelöscht.",
        Reason::RequestIdReused => "Du hast diese Anfrage schon mit anderen Angaben geschickt.",
        Reason::Stale => "Die Partie ist schon weiter. Sieh auf den Tisch und wähle neu.",
        Reason::SequenceAhead => "So weit ist die Partie nicht.",
        Reason::SeatTaken => "Der Platz ist besetzt.",
        Reason::MatchNotStarted => "Die Karten sind noch nicht verteilt.",
        Reason::MatchNotOver => "Diese Partie läuft noch.",
        Reason::MatchOver => "Die Partie ist aus.",
        Reason::ActionNotAvailable => "Das geht jetzt nicht.",
        Reason::NotYourTurn => "Du bist nicht dran.",
        Reason::CardNotHeld => "Diese Karte hast du nicht auf der Hand.",
        Reason::MustFollowSuit => "Du musst bedienen.",
        Reason::CardDoesNotFit => "Diese Karte passt an keine Reihe.",
        Reason::CardDoesNotBeat => "Diese Karte sticht die oberste nicht.",
        Reason::MustPlay => "Du darfst nicht passen, solange du anlegen kannst.",
        Reason::AlreadySeated => "Diesen Namen oder Schlüssel hat am Tisch schon jemand.",
        Reason::CutDoesNotFit => "Du hebst anders ab, als du beim Hinsetzen festgelegt hast.",
        Reason::VersionUnknown => "Diese Partie braucht eine neuere Version von Stich.",
        Reason::LimitReached => "Das ist mehr, als der Server gerade erlaubt.",
        Reason::ShuttingDown => "Der Server wird beendet. Versuch es gleich noch einmal.",
        Reason::StoreUnavailable => {
            "Der Server kann gerade nicht speichern. Versuch es gleich wieder."
        }
        Reason::NotSupported => "Das kann dieser Server nicht.",
        Reason::LogDamaged => "Die gespeicherte Partie ist beschädigt.",
    }
}
