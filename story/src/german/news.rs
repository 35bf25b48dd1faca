//! What has just happened, in German.

use stich_engine::{Card, Ending, FinishedTrick, PerSeat, Seat, Suit, TrickFate};
use stich_eventlog::{AbortCause, Aborted, title};
use stich_proto::Printable;

use super::{all_of, called, card, contract, does, suit};
use crate::{
    Manner, News,
    cast::Cast,
    notation::{in_order_played, signed},
    prose::{seconds, series},
};

pub(super) fn sentence(news: &News, cast: &Cast<'_>) -> String {
    let acts = |seat: Seat, of_you: &str, of_other: &str| does(&cast.who(seat), of_you, of_other);
    let named = |seat: Seat| called(cast.who(seat), "du");
    let points = |points: PerSeat<i32>| {
        Seat::ALL.map(|seat| format!("{} {}", named(seat), signed(points[seat]))).join(", ")
    };
    match *news {
        News::Created(rules, Some(id)) => format!("{}, Partie {id}.", rules.name()),
        News::Created(rules, None) => format!("Gespielt wird {}.", rules.name()),
        News::ComesWithTitle(ref it) => {
            format!("{} tritt als {} an.", it.name, title(it.honorific))
        }
        News::OpenDeals(1) => "Der Gastgeber hat die Karten der ersten Runde offen gelegt.".into(),
        News::OpenDeals(deals) => {
            format!("Der Gastgeber hat die Karten der ersten {deals} Runden offen gelegt.")
        }
        News::Joined { seat, ref name, is_bot } => {
            let sits = does(&cast.newcomer(seat, name), "sitzt", "sitzt");
            format!("{sits}{} auf {}.", if is_bot { " als Bot" } else { "" }, super::seat(seat))
        }
        News::Cut(seat) => format!("{} ab.", acts(seat, "hebst", "hebt")),
        News::Left { seat, ref name, bot_plays_on } => {
            let sequel = if bot_plays_on { ", und ein Bot spielt weiter" } else { "" };
            let leaves = does(&cast.called(seat, Some(name)), "verlässt", "verlässt");
            format!("{leaves} den Tisch{sequel}.")
        }
        News::Reserved(seat, ref name) => {
            format!("{} ist für {name} reserviert.", super::seat(seat))
        }
        News::Removed { ref name, by_operator } => {
            format!(
                "Der {} entfernt {name} vom Tisch.",
                if by_operator { "Betreiber" } else { "Gastgeber" }
            )
        }
        News::Aborted(ref it) => aborted(it),
        News::CutsLate(seats) => {
            format!("Nicht abgehoben: {}.", series(seats.iter().map(named), "und"))
        }
        News::CalledClock { seat, on, limit } => {
            let (on, limit) = (called(cast.who(on), "dich"), seconds(limit).replace('.', ","));
            format!("{} ein Zeitlimit für {on}: {limit} für den Zug.", acts(seat, "setzt", "setzt"))
        }
        News::Away(seat) => {
            format!("{} abwesend, also wartet der Tisch nur kurz.", acts(seat, "bist", "ist"))
        }
        News::Back(seat) => format!("{} wieder da.", acts(seat, "bist", "ist")),
        News::OutOfTime(seat) => {
            format!(
                "Für {} ist die Zeit um: Der Zug wird ausgelost.",
                called(cast.who(seat), "dich")
            )
        }
        News::Played(seat, it, manner) => {
            let (plays, it) = (acts(seat, "spielst", "spielt"), card(it));
            match manner {
                Manner::Leads => format!("{plays} {it} aus."),
                Manner::Adds => format!("{plays} {it}."),
                Manner::Lays => format!("{} {it} an.", acts(seat, "legst", "legt")),
                Manner::Beats(top) => {
                    format!("{} {} mit {it}.", acts(seat, "stichst", "sticht"), card(top))
                }
            }
        }
        News::Passed { seat, is_bonus: false } => format!("{}.", acts(seat, "passt", "passt")),
        News::Passed { seat, is_bonus: true } => {
            format!("{} auf den Extrazug.", acts(seat, "verzichtest", "verzichtet"))
        }
        News::Challenged { seat, accused } => {
            let accused = called(cast.who(accused), "dir");
            format!("{} {accused} vor, falsch gepasst zu haben.", acts(seat, "wirfst", "wirft"))
        }
        News::AskedForEnd(seat) => {
            format!("{} an: Nach diesem Spiel kommt das letzte.", acts(seat, "sagst", "sagt"))
        }
        News::Dealt { dealer, contract: None, .. } => format!("{}.", acts(dealer, "gibst", "gibt")),
        News::Dealt { dealer, round, contract: Some(it) } => {
            format!("Runde {round}: {}. {}.", contract(it), acts(dealer, "gibst", "gibt"))
        }
        News::Trumps(trumps) => {
            let holders = trumps.seats_where(|&it| it == Suit::Clubs).iter();
            let holder: String = holders.map(|seat| acts(seat, "hast", "hat")).collect();
            let of =
                |seat| format!("für {} {}", called(cast.who(seat), "dich"), suit(trumps[seat]));
            let trumps = Seat::ALL.map(of).join(", ");
            format!("{holder} {}. Trumpf ist {trumps}.", card(Card::ACE_OF_CLUBS))
        }
        News::Trick(it, fate) => trick(&it, fate, cast),
        News::WentOut { seat, place } => {
            format!("{} fertig: Platz {place}.", acts(seat, "bist", "ist"))
        }
        News::ChallengeFailed => "Der Vorwurf stimmt nicht: Es wurde zu Recht gepasst.".into(),
        News::Caught(seats) => {
            let caught = |seat| acts(seat, "wirst", "wird") + " beim falschen Passen erwischt.";
            seats.iter().map(caught).collect::<Vec<_>>().join(" ")
        }
        News::RoundEnded { round, scores } => {
            format!("Runde {round} ist zu Ende: {}.", points(scores))
        }
        News::Totals(totals) => format!("Gesamt: {}.", points(totals)),
        News::MatchEnded(ending) => ended(ending).into(),
        News::Won(seats) if seats.len() > 1 => {
            let all = seats.iter().map(|seat| called(cast.in_full(seat), "dich"));
            format!("Platz 1 geht gemeinsam an {}.", series(all, "und"))
        }
        News::Won(seats) => {
            seats.iter().map(|it| does(&cast.in_full(it), "gewinnst", "gewinnt") + ".").collect()
        }
        News::HasTitle(seat, honorific) => {
            let has = does(&cast.in_full(seat), "trägst", "trägt");
            format!("{has} jetzt den Titel „{}“.", title(honorific))
        }
    }
}

fn trick(it: &FinishedTrick, fate: TrickFate, cast: &Cast<'_>) -> String {
    let who = cast.who(it.seat);
    match fate {
        TrickFate::Won if it.points == 0 => format!("{} den Stich.", does(&who, "machst", "macht")),
        TrickFate::Won => format!("{} den Stich: {}.", does(&who, "machst", "macht"), it.points),
        TrickFate::Taken => {
            let cards = all_of(in_order_played(&it.trick));
            format!("{} den Stich auf ({cards}).", does(&who, "nimmst", "nimmt"))
        }
        TrickFate::Cleared => {
            format!("Der Stich ist voll, seine {} Karten sind aus dem Spiel.", it.trick.len())
        }
    }
}

fn aborted(it: &Aborted) -> String {
    let why = match it.cause {
        AbortCause::Host => "Der Gastgeber bricht die Partie ab",
        AbortCause::Operator => "Der Betreiber bricht die Partie ab",
        AbortCause::Idle => "Die Partie wird abgebrochen, weil zu lange niemand gespielt hat",
        AbortCause::Restored => "Die Partie wird abgebrochen, weil sie aus einer Sicherung stammt",
        AbortCause::CutMissing => "Die Partie wird abgebrochen, weil nicht alle abgehoben haben",
    };
    if it.note.is_empty() {
        format!("{why}.")
    } else {
        format!("{why}: {}.", Printable(it.note.trim_end_matches('.')))
    }
}

fn ended(ending: Ending) -> &'static str {
    match ending {
        Ending::PlayedOut => "Die Partie ist aus.",
        Ending::Requested => "Die Partie endet wie angesagt.",
        Ending::Threshold => "Die Partie ist aus: Jemand hat die Punktgrenze überschritten.",
        Ending::Stalemate => "Die Partie endet im Patt.",
        Ending::Aborted => "Die Partie endet ohne Wertung.",
    }
}
