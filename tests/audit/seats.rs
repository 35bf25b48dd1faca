//! Rules version 2: what an operator who holds the key would forge of it, how long a table waits,
//! and what the audit says of who was there.

use std::time::Duration;

use stich_engine::{PerSeat, Seat};
use stich_eventlog::{AbortCause, SeatAction, Settings, Time};
use stich_proto::v1::{self, match_event::Cause};

use crate::{
    forgeries::{acted, action_at, ended, is_found},
    program::{Desk, audit},
    table::{Sitter::*, Table, bauernheinrich, for_people, one_game, player_key, with_clock},
};

const SECOND: Duration = Duration::from_secs(1);

fn dealt() -> Table {
    Table::new(1, for_people(one_game())).seated([Keyed, Keyed, Keyless, Bot])
}

fn created(event: &mut v1::MatchEvent) -> &mut v1::MatchCreated {
    let Some(Cause::Created(it)) = &mut event.cause else { panic!("no creation") };
    it
}

fn joined(event: &mut v1::MatchEvent) -> &mut v1::Player {
    let Some(Cause::Joined(it)) = &mut event.cause else { panic!("no join") };
    it.player.as_mut().unwrap()
}

fn removal(seat: v1::Seat, join_sequence: u32) -> Option<Cause> {
    Some(Cause::Removed(v1::PlayerRemoved { seat: seat.into(), join_sequence, by_operator: true }))
}

/// Makes it so long after the event before.
fn after(table: &Table, time: Duration) -> impl FnOnce(&mut v1::MatchEvent) {
    move |event| {
        let before = table.events[event.sequence as usize - 2].message.time.unwrap();
        event.time = Some((Time::from_proto(before).unwrap() + time).to_proto());
    }
}

#[test]
fn the_clock_needs_a_call_that_a_person_made_and_signed_and_waits_for_its_limit() {
    let mut table = dealt();
    table.act(Seat::North, SeatAction::CallClock(Seat::East));
    table.time_out();
    let (call, table) = (table.last() - 1, ended(table));
    is_found(&table, call, "SIGNATURE_INVALID", |it| acted(it).signature.clear());
    let unsigned = |seat: v1::Seat, actor: v1::Actor| {
        move |it: &mut v1::MatchEvent| {
            (acted(it).seat, acted(it).actor, acted(it).signature) =
                (seat.into(), actor.into(), vec![]);
        }
    };
    is_found(&table, call, "NOT_ALLOWED", unsigned(v1::Seat::West, v1::Actor::Bot));
    is_found(&table, call, "NOT_ALLOWED", unsigned(v1::Seat::West, v1::Actor::Player));
    is_found(&table, call, "CLOCK_MOVE_WRONG", unsigned(v1::Seat::North, v1::Actor::Clock));
    is_found(&table, call + 1, "CLOCK_MOVE_WRONG", after(&table, 40 * SECOND));
    is_found(&table, call, "CLOCK_MOVE_WRONG", |it| {
        *acted(it) = v1::SeatActed { after: call - 1, ..action_at(&table, call + 1) };
        after(&table, 3600 * SECOND)(it);
    });
}

#[test]
fn a_turn_is_short_only_for_a_seat_that_is_away_while_someone_else_is_not() {
    let short = 8 * SECOND;
    let mut table = dealt();
    table.vanish(Seat::East, Seat::North);
    let missed = table.events.iter().map(|it| it.sequence().0);
    let is_clocks = |&it: &u32| it > 7 && action_at(&table, it).actor() == v1::Actor::Clock;
    let second_miss = missed.filter(is_clocks).nth(1).unwrap();
    is_found(&table, second_miss, "CLOCK_MOVE_WRONG", after(&table, short));

    let mut back = table.clone();
    table.time_out();
    is_found(&table, table.last(), "CLOCK_MOVE_WRONG", after(&table, 7 * SECOND));
    back.act(Seat::East, SeatAction::ComeBack);
    back.time_out();
    is_found(&back, back.last(), "CLOCK_MOVE_WRONG", after(&back, short));

    let mut alone =
        Table::new(1, with_clock(for_people(one_game()))).seated([Keyed, Bot, Bot, Bot]);
    alone.vanish(Seat::North, Seat::North);
    alone.time_out();
    is_found(&alone, alone.last(), "CLOCK_MOVE_WRONG", after(&alone, short));
}

#[test]
fn neither_a_call_nor_a_coming_back_can_be_used_twice() {
    let mut table = dealt();
    let mut marks = Vec::new();
    for _ in 0..2 {
        table.play_until(|it| it.turn() == Seat::East);
        table.act(Seat::North, SeatAction::CallClock(Seat::East));
        let call = table.last();
        table.vanish(Seat::East, Seat::North);
        table.act(Seat::East, SeatAction::ComeBack);
        marks.push([call, table.last()]);
        table.play_until(|it| it.last() > marks[marks.len() - 1][1]);
    }
    assert_eq!(table.state.game().table().round, 1, "a new round would make them stale anyway");
    for (first, again) in marks[0].into_iter().zip(marks[1]) {
        is_found(&table, again, "STALE", |it| *acted(it) = action_at(&table, first));
    }
}

#[test]
fn nobody_is_removed_at_a_full_table_or_in_anothers_place_or_by_a_host_that_is_not_there() {
    let table = dealt();
    for at in [6, 7] {
        is_found(&table, at, "ACTION_NOT_AVAILABLE", |it| it.cause = removal(v1::Seat::South, 4));
    }
    is_found(&table, 5, "STALE", |it| it.cause = removal(v1::Seat::South, 3));

    let before = Table::new(2, bauernheinrich()).seated([Keyed, Bot, Bot, Bot]).played_out();
    let mut rematch = Table::following(Some(&before), 3, for_people(bauernheinrich()));
    rematch.join(Seat::East, "Eve", Keyless);
    rematch.remove(Seat::East, true);
    rematch.abort(AbortCause::Operator, "");
    is_found(&rematch, 3, "NOT_ALLOWED", |it| {
        let Some(Cause::Removed(it)) = &mut it.cause else { panic!() };
        it.by_operator = false;
    });
    is_found(&rematch, 4, "NOT_ALLOWED", |it| {
        let Some(Cause::Aborted(it)) = &mut it.cause else { panic!() };
        it.set_cause(v1::match_aborted::Cause::Host);
    });
}

#[test]
fn a_reserved_seat_takes_no_other_key_or_name_and_no_other_seat_takes_those() {
    let (table, key) = (dealt(), |seat| player_key(seat).verifying_key().to_bytes().to_vec());
    is_found(&table, 2, "NOT_ALLOWED", |it| joined(it).public_key = key(Seat::South));
    is_found(&table, 2, "NOT_ALLOWED", |it| joined(it).public_key.clear());
    is_found(&table, 2, "NOT_ALLOWED", |it| joined(it).name = "Eve".into());
    let mut table = Table::new(1, for_people(one_game()));
    table.join(Seat::East, "Eve", Keyed);
    is_found(&table, 2, "ALREADY_SEATED", |it| joined(it).name = "Anna".into());
    is_found(&table, 2, "ALREADY_SEATED", |it| joined(it).public_key = key(Seat::North));
}

#[test]
fn a_match_of_version_1_has_nothing_of_version_2() {
    let mut table = Table::new(1, one_game()).seated([Keyless; 4]);
    table.act(Seat::North, SeatAction::Game(stich_engine::Action::RequestEnd));
    for action in ["call-clock E", "come-back"] {
        is_found(&table, 6, "ACTION_NOT_AVAILABLE", |it| acted(it).action = action.parse().ok());
    }
    is_found(&table, 4, "ACTION_NOT_AVAILABLE", |it| it.cause = removal(v1::Seat::North, 2));
    is_found(&table, 1, "MALFORMED", |it| created(it).hostless = true);
    is_found(&dealt(), 1, "MALFORMED", |it| created(it).rules_version = 1);
}

/// The design's rules for waiting, kept apart from the log's.
#[derive(Default)]
struct Patience {
    is_called: PerSeat<bool>,
    misses: PerSeat<u32>,
    has_left: PerSeat<bool>,
}

#[test]
fn players_who_vanish_and_return_never_hold_a_table_for_longer_than_the_design_says() {
    let mut seen = [0; 3];
    for seed in 0..60 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut limit = || Duration::from_secs(rng.u64(20..90));
        let (call_limit, away_limit, turn_limit) =
            (limit(), limit(), Some(limit()).filter(|_| seed % 3 == 0));
        let game = if seed % 2 == 0 { one_game() } else { bauernheinrich() };
        let settings = Settings {
            turn_limit,
            call_limit: Some(call_limit),
            away_limit: Some(away_limit),
            ..game
        };
        let mut table = Table::new(seed, settings).seated([Keyless, Keyed, Keyless, Bot]);
        let (people, mut model) = ([Seat::North, Seat::East, Seat::South], Patience::default());
        let mut is_there = PerSeat::from_fn(|_| true);
        while !table.state.is_over() {
            let (turn, start) = (table.turn(), table.state.time());
            let is_away = |model: &Patience, seat: Seat| model.misses[seat] >= 2;
            let waits =
                |seat: &Seat| *seat != turn && !model.has_left[*seat] && !is_away(&model, *seat);
            let (mut is_short, mut from) =
                (is_away(&model, turn) && people.iter().any(waits), start);
            // North stays at a table without a clock, which else would only end as idle.
            let fickle = people[rng.usize(usize::from(turn_limit.is_none())..3)];
            if rng.u8(..6) == 0 && !model.has_left[fickle] {
                is_there[fickle] ^= true;
                if is_there[fickle] && rng.u8(..8) == 0 {
                    table.act(fickle, SeatAction::Leave);
                    (model.has_left[fickle], model.is_called[fickle], model.misses[fickle]) =
                        (true, false, 0);
                } else if is_there[fickle] && is_away(&model, fickle) {
                    table.act(fickle, SeatAction::ComeBack);
                    model.misses[fickle] = 0;
                }
                is_short &= is_away(&model, turn);
            }
            if !is_there[turn] && turn_limit.is_none() && !model.is_called[turn] {
                table.act(Seat::North, SeatAction::CallClock(turn));
                (model.is_called[turn], from) = (true, table.state.time());
            }
            let full = turn_limit.or(model.is_called[turn].then_some(call_limit));
            let length = full.map(|full| if is_short { full.min(away_limit) } else { full });
            assert_eq!(table.state.deadline(Time(0)), length.map(|it| from + it), "{seed}");
            if is_there[turn] {
                let last = table.last();
                table.play_until(|it| it.last() > last);
                (model.is_called[turn], model.misses[turn]) = (false, 0);
            } else {
                table.time_out();
                model.misses[turn] += 1;
                seen[usize::from(is_short) + usize::from(is_away(&model, turn))] += 1;
            }
        }
        assert_eq!(audit(table.file()).findings, [], "{seed}");
    }
    assert!(seen.iter().all(|&count| count > 50), "{seen:?}");
}

#[test]
fn the_audit_and_explain_say_who_was_removed_called_the_clock_was_away_or_cut_late() {
    let mut table = Table::new(1, for_people(one_game()));
    table.join(Seat::East, "Eve", Keyless);
    table.remove(Seat::East, false);
    let mut late = table.clone();
    table = table.seated([Keyed, Keyed, Keyless, Bot]);
    table.vanish(Seat::East, Seat::North);
    table.time_out();
    let (short, desk) = (table.last(), Desk::with("a.stich", ended(table).file()));
    desk.run("audit a.stich").says(
        0,
        &[
            "event 3: East (Eve) was removed by the host.",
            "event 10: North called the clock on East, which then had 40.000000005 s.",
            "allowed since North called the clock at event 10",
            "East is away from here until it next acts.",
            "allowed while it was away",
        ],
    );
    desk.run("explain a.stich --at 3").says(0, &["The host removes Eve."]);
    desk.run("explain a.stich --at 10")
        .says(0, &["North calls the clock on East", "Yes, with the key"]);
    desk.run("explain a.stich --at 11")
        .says(0, &["North called the clock on this seat at event 10."]);
    desk.run(&format!("explain a.stich --at {short}")).says(0, &["The seat was away"]);
    desk.run("convert a.stich --to transcript --output a.txt").says(0, &[]);
    desk.run("audit a.txt").says(0, &["unfinished"]);

    for (seat, name) in Seat::ALL.into_iter().zip(crate::table::NAMES) {
        late.join(seat, name, Keyed);
    }
    [Seat::North, Seat::West].into_iter().for_each(|seat| late.cut(seat));
    late.abort(AbortCause::CutMissing, "");
    desk.put("late.stich", late.file());
    desk.run("explain late.stich --at 10").says(0, &["No cut came from East and South."]);
}

#[test]
fn a_known_players_name_counts_only_with_a_signature_by_that_players_key() {
    let key = |seat| data_encoding::HEXLOWER.encode(player_key(seat).verifying_key().as_bytes());
    let desk = Desk::with("a.stich", ended(dealt()).file());
    let mut silent = Table::new(1, one_game());
    silent.join(Seat::North, "Anna", Keyed);
    desk.put("silent.stich", silent.file());
    let check = |record: &str, players: String, code, text: &str| {
        desk.put("players.txt", players);
        desk.run(&format!("audit {record} --players players.txt")).says(code, &[text]);
    };
    let (anna, björn, other) = (key(Seat::North), key(Seat::East), key(Seat::West));
    let members = format!(
        "\u{feff}# League\r\nAnna {other}\r\nAnna\t{anna}\r\n\r\n\"Björn\",\"{björn}\"\r\nZoe Z. {other}"
    );
    check("a.stich", members, 0, "valid");
    check(
        "a.stich",
        format!("Anna {other}"),
        1,
        "event 2: North (Anna) is not shown to be the player you know: it joined with another key [PLAYER_UNCONFIRMED]",
    );
    check("a.stich", format!("Bjo\u{308}rn {other}"), 1, "East (Björn)");
    check("a.stich", format!("Carla {other}"), 1, "it has no key");
    check("silent.stich", format!("Anna {anna}"), 1, "that key has signed nothing");
    check(
        "a.stich",
        format!("Anna {anna}\nBjörn"),
        2,
        "players.txt: line 2 is not a name and then a key",
    );
    check("a.stich", String::new(), 2, "it names no player");
}
