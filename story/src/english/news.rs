//! What has just happened, in English.

use stich_engine::{Card, Ending, FinishedTrick, PerSeat, Seat, Suit, TrickFate};
use stich_eventlog::{AbortCause, Aborted, title};
use stich_proto::Printable;

use super::{
    does, object, ordinal,
    prose::{count, list, seconds},
    subject,
};
use crate::{
    Manner, Naming, News,
    cast::Cast,
    notation::{self, in_order_played, signed},
};

pub(super) fn sentence(news: &News, cast: &Cast<'_>) -> String {
    let acts = |seat: Seat, verb: &str| does(&cast.who(seat), verb);
    let named = |seat: Seat| object(cast.who(seat));
    let each = |of: &dyn Fn(Seat) -> String| {
        Seat::ALL.map(|seat| format!("{} {}", named(seat), of(seat))).join(", ")
    };
    let points = |points: PerSeat<i32>| each(&|seat| signed(points[seat]));
    match *news {
        News::Created(rules, Some(id)) => format!("{}, match {id}.", rules.name()),
        News::Created(rules, None) => format!("The table is set for {}.", rules.name()),
        News::ComesWithTitle(ref it) => format!("{} comes as {}.", it.name, title(it.honorific)),
        News::OpenDeals(deals) => format!("The host chose {}, open to all.", count(deals, "deal")),
        News::Joined { seat, ref name, is_bot } => {
            let kind = if is_bot { ", as a bot" } else { "" };
            format!("{} {seat}{kind}.", does(&cast.newcomer(seat, name), "sit"))
        }
        News::Cut(seat) => format!("{} the cards.", acts(seat, "cut")),
        News::Left { seat, ref name, bot_plays_on } => {
            let sequel = if bot_plays_on { ", and a bot plays on" } else { "" };
            format!("{}{sequel}.", does(&cast.called(seat, Some(name)), "leave"))
        }
        News::Reserved(seat, ref name) => format!("{seat} is reserved for {name}."),
        News::Removed { ref name, by_operator } => {
            format!("The {} removes {name}.", if by_operator { "operator" } else { "host" })
        }
        News::Aborted(ref it) => aborted(it),
        News::CutsLate(seats) => format!("No cut came from {}.", list(seats.iter().map(named))),
        News::CalledClock { seat, on, limit } => {
            format!(
                "{} the clock on {}: {} to move.",
                acts(seat, "call"),
                named(on),
                seconds(limit)
            )
        }
        News::Away(seat) => format!("{} away, so the table waits only briefly.", acts(seat, "are")),
        News::Back(seat) => format!("{} back.", acts(seat, "are")),
        News::OutOfTime(seat) => {
            format!("{} out of time, so the move is drawn by lot.", acts(seat, "are"))
        }
        News::Played(seat, card, Manner::Leads) => format!("{} {card}.", acts(seat, "lead")),
        News::Played(seat, card, Manner::Adds) => format!("{} {card}.", acts(seat, "play")),
        News::Played(seat, card, Manner::Lays) => format!("{} {card}.", acts(seat, "lay")),
        News::Played(seat, card, Manner::Beats(top)) => {
            format!("{} {top} with {card}.", acts(seat, "beat"))
        }
        News::Passed { seat, is_bonus: false } => format!("{}.", acts(seat, "pass")),
        News::Passed { seat, is_bonus: true } => {
            format!("{} on the bonus turn.", acts(seat, "pass"))
        }
        News::Challenged { seat, accused } => {
            format!("{} {}.", acts(seat, "challenge"), named(accused))
        }
        News::AskedForEnd(seat) => format!("{} for the end.", acts(seat, "ask")),
        News::Dealt { dealer, contract: None, .. } => format!("{}.", acts(dealer, "deal")),
        News::Dealt { dealer, round, contract: Some(contract) } => {
            format!("{} round {round}: {contract}.", acts(dealer, "deal"))
        }
        News::Trumps(trumps) => {
            let holders = trumps.seats_where(|&suit| suit == Suit::Clubs).iter();
            let holder: String = holders.map(|seat| acts(seat, "have")).collect();
            let trumps = each(&|seat| trumps[seat].symbol().into());
            format!("{holder} {}, so the trumps are: {trumps}.", Card::ACE_OF_CLUBS)
        }
        News::Trick(it, fate) => trick(&it, fate, cast),
        News::WentOut { seat, place } => {
            format!("{} out, in {} place.", acts(seat, "are"), ordinal(place))
        }
        News::ChallengeFailed => "The challenge fails: no pass was false.".into(),
        News::Caught(seats) => {
            format!("Caught in a false pass: {}.", list(seats.iter().map(named)))
        }
        News::RoundEnded { round, scores } => format!("Round {round} ends: {}.", points(scores)),
        News::Totals(totals) => format!("Totals: {}.", points(totals)),
        News::MatchEnded(ending) => ended(ending).into(),
        News::Won(seats) => {
            match &seats.iter().map(|it| cast.in_full(it)).collect::<Vec<_>>()[..] {
                [first, others @ ..] if !others.is_empty() => {
                    let others = others.iter().cloned().map(object);
                    let all = [subject(first).to_owned()].into_iter().chain(others);
                    format!("{} share first place.", list(all))
                }
                winner => winner.iter().map(|who| does(who, "win") + ".").collect(),
            }
        }
        News::HasTitle(seat, honorific) => {
            format!("{} now {}.", does(&cast.in_full(seat), "are"), title(honorific))
        }
    }
}

fn trick(it: &FinishedTrick, fate: TrickFate, cast: &Cast<'_>) -> String {
    let who = cast.who(it.seat);
    match fate {
        TrickFate::Won if it.points == 0 => format!("{} the trick.", does(&who, "win")),
        TrickFate::Won => format!("{} the trick: {}.", does(&who, "win"), it.points),
        TrickFate::Taken => {
            let cards = match cast.naming {
                Naming::Seats => notation::plays(&it.trick),
                Naming::People { .. } => notation::cards(in_order_played(&it.trick)),
            };
            format!("{} up the trick ({cards}).", does(&who, "pick"))
        }
        TrickFate::Cleared => {
            format!(
                "The trick is complete, and its {} leave the game.",
                count(it.trick.len(), "card")
            )
        }
    }
}

fn aborted(it: &Aborted) -> String {
    let why = match it.cause {
        AbortCause::Host => "The host aborts the match",
        AbortCause::Operator => "The operator aborts the match",
        AbortCause::Idle => "The match is aborted, since nobody has acted for too long",
        AbortCause::Restored => "The match is aborted, since it came from a backup",
        AbortCause::CutMissing => "The match is aborted, since a cut did not come in time",
    };
    if it.note.is_empty() {
        format!("{why}.")
    } else {
        format!("{why}: {}.", Printable(it.note.trim_end_matches('.')))
    }
}

fn ended(ending: Ending) -> &'static str {
    match ending {
        Ending::PlayedOut => "The match is over.",
        Ending::Requested => "The match is over, as requested.",
        Ending::Threshold => "The match is over: a total is past the threshold.",
        Ending::Stalemate => "The match ends in stalemate.",
        Ending::Aborted => "The match ends without standings.",
    }
}
