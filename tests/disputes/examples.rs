//! How the records in `docs/examples` are made.

use stich_engine::{Action, CardSet, Move, Seat};
use stich_eventlog::{AbortCause, SeatAction};

use crate::table::{Sitter::*, Table, bauernheinrich, one_game, with_clock};

fn write(name: &str, content: impl AsRef<[u8]>) {
    let path = crate::docs().join("examples").join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, content).unwrap();
}

#[test]
#[ignore = "writes the files again"]
fn write_the_records() {
    let mut friday = Table::new(7, with_clock(one_game())).seated([Keyed, Keyed, Keyless, Bot]);
    let has_choice = |it: &Table| it.state.game().legal_moves(it.turn()).len() > 2;
    friday.play_until(|it| it.last() > 70 && it.turn() == Seat::North && has_choice(it));
    friday.time_out();
    friday.play_until(|it| it.last() == 150);
    let mut rewritten = friday.clone();
    rewritten.abort(AbortCause::Idle, "");
    write("rewritten.stich", rewritten.file());
    for seat in [Seat::South, Seat::East] {
        let laid = |it: &Table| it.state.game().table().moves > 8;
        friday.play_until(|it| it.turn() == seat && it.card_is_due() && laid(it));
        friday.make(Move::Pass);
    }
    friday.play_until(|it| it.state.game().table().seen.shown_false.contains(Seat::East));
    friday.act(Seat::North, SeatAction::Game(Action::Challenge(Seat::East)));
    write("friday.stich", friday.file());
    write("anna.json", friday.receipt() + "\n");

    // Nobody cuts, so the operator can try secrets until Deniz has three jacks or four.
    let tables = (100..).map(|seed| Table::new(seed, bauernheinrich()).seated([Keyless; 4]));
    let jacks = |it: &Table| (it.state.game().hands().unwrap()[Seat::West] & CardSet::JACKS).len();
    let rigged =
        tables.filter(|it| jacks(it) >= 3).map(Table::played_out).filter(|it| it.last() < 90);
    for (table, week) in rigged.zip(1..=8) {
        write(&format!("season/week-{week}.stich"), table.file());
    }
}
