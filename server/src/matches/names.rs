//! What bots are called, and which names a match of version 2 refuses. The audit knows neither.

use stich_engine::{Bot, Seat};
use stich_eventlog::{Likeness, MatchState, Name, Reservation};
use stich_proto::{Rejection, v1::Reason};

/// Three others sit at a table, and four names may be reserved.
const MOST_NAMES_IN_THE_WAY: u32 = 7;

/// A bot is named for its kind and its seat, and numbered where that name is taken.
pub(super) fn of_bot(state: &MatchState, seat: Seat, bot: Bot) -> Result<Name, Rejection> {
    let is_free = |name: &String| at_table(state).all(|(_, it)| it.as_str() != name);
    Name::new(&bot_names(seat, bot).find(is_free).unwrap_or_default(), "name")
}

/// For a person who takes a seat that is not reserved.
pub(super) fn check_newcomer(state: &MatchState, name: &Name) -> Result<(), Rejection> {
    let likeness = fit_for_a_person(name, "name")?;
    match at_table(state).find(|(_, it)| likeness.passes_for(it.as_str())) {
        Some((seat, _)) => {
            Err(Rejection::new(Reason::AlreadySeated, format!("that name looks like {seat}'s")))
        }
        None => Ok(()),
    }
}

pub(super) fn check_reservations(all: &[Reservation]) -> Result<(), Rejection> {
    for (index, it) in all.iter().enumerate() {
        let field = format!("settings.reservations[{index}].name");
        let likeness = fit_for_a_person(&it.name, &field)?;
        if let Some(other) = all[..index].iter().find(|it| likeness.passes_for(it.name.as_str())) {
            return Err(Rejection::malformed(field, format_args!("looks like {}'s", other.seat)));
        }
    }
    Ok(())
}

fn fit_for_a_person(name: &Name, field: &str) -> Result<Likeness, Rejection> {
    let likeness = Likeness::of(name.as_str());
    let of_seat = |seat| [Bot::Random, Bot::Heuristic, Bot::Search].map(|bot| bot_names(seat, bot));
    if likeness.is_blank() {
        Err(Rejection::malformed(field, "is blank"))
    } else if Seat::ALL.into_iter().flat_map(of_seat).flatten().any(|it| likeness.passes_for(&it)) {
        Err(Rejection::malformed(field, "looks like a bot's"))
    } else {
        Ok(likeness)
    }
}

/// The names that are taken or reserved.
fn at_table(state: &MatchState) -> impl Iterator<Item = (Seat, &Name)> {
    let seated = state.roster().seated().map(|it| (it.player().seat, &it.player().name));
    seated.chain(state.settings().reservations.iter().map(|it| (it.seat, &it.name)))
}

fn bot_names(seat: Seat, bot: Bot) -> impl Iterator<Item = String> {
    let plain = match bot {
        Bot::Random => format!("Random bot {}", seat.letter()),
        Bot::Heuristic => format!("Bot {}", seat.letter()),
        Bot::Search => format!("Search bot {}", seat.letter()),
    };
    (1..=MOST_NAMES_IN_THE_WAY + 1)
        .map(move |number| if number == 1 { plain.clone() } else { format!("{plain} {number}") })
}
