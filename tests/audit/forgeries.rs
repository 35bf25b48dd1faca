//! The tricks that an operator who holds the key would try.

use prost::Message;
use stich_audit::Verdict;
use stich_engine::{Action, Move, Seat};
use stich_eventlog::{AbortCause, SeatAction, convert};
use stich_proto::{
    Hash,
    v1::{self, match_aborted, match_event::Cause, outcome::Kind},
};

use crate::{
    mutation::{forge, sign},
    program::{Desk, audit, first_finding},
    table::{Sitter::*, Table, bauernheinrich, one_game, server_key, signed_file, with_clock},
};

/// In the first round, with East, who has a key, to lead.
fn dealt() -> Table {
    Table::new(1, with_clock(one_game())).seated([Keyed, Keyed, Keyless, Bot])
}

/// Reveals the round's secret, without which an audit has no hands to judge by.
pub(crate) fn ended(mut table: Table) -> Table {
    table.abort(AbortCause::Operator, "");
    table
}

pub(crate) fn changed(
    table: &Table,
    sequence: u32,
    change: impl FnOnce(&mut v1::MatchEvent),
) -> Vec<u8> {
    let mut event = table.events[sequence as usize - 1].message.clone();
    change(&mut event);
    forge(table, sequence as usize - 1, event.encode_to_vec(), table.events.len() - 1)
}

/// Asserts that the audit names that very event, for this reason.
#[track_caller]
pub(crate) fn is_found(
    table: &Table,
    sequence: u32,
    reason: &str,
    change: impl FnOnce(&mut v1::MatchEvent),
) {
    assert_eq!(audit(table.file()).findings, []);
    let report = audit(changed(table, sequence, change));
    assert_eq!(first_finding(&report), Some((sequence, reason)), "{report:?}");
}

pub(crate) fn acted(event: &mut v1::MatchEvent) -> &mut v1::SeatActed {
    let Some(Cause::Acted(it)) = &mut event.cause else { panic!("no action") };
    it
}

pub(crate) fn action_at(table: &Table, sequence: u32) -> v1::SeatActed {
    acted(&mut table.events[sequence as usize - 1].message.clone()).clone()
}

#[test]
fn a_signature_cannot_be_used_again() {
    let table = Table::new(4, bauernheinrich()).seated([Keyed; 4]).played_out();
    let takes = (10..=table.last())
        .filter(|&it| action_at(&table, it).action.unwrap().to_string() == "take");
    let takes: Vec<_> = takes.map(|it| (it, action_at(&table, it))).collect();
    let (_, first) = &takes[0];
    let (again, _) = takes[1..].iter().find(|(_, it)| it.seat == first.seat).unwrap();
    is_found(&table, *again, "STALE", |it| *acted(it) = first.clone());
    is_found(&table, *again, "SIGNATURE_INVALID", |it| {
        acted(it).signature = first.signature.clone()
    });
}

#[test]
fn a_signature_from_another_match_does_not_count() {
    let requested = |seed| {
        let mut table = Table::new(seed, one_game()).seated([Keyed; 4]);
        table.act(Seat::North, SeatAction::Game(Action::RequestEnd));
        table
    };
    let (table, other) = (requested(1), requested(2));
    is_found(&table, 10, "SIGNATURE_INVALID", |it| *acted(it) = action_at(&other, 10));
}

#[test]
fn a_leave_cannot_be_forged() {
    let mut table = dealt();
    table.act(Seat::North, SeatAction::Leave);
    let at = table.last();
    is_found(&table, at, "SIGNATURE_INVALID", |it| acted(it).signature.clear());
    is_found(&table, at, "SIGNATURE_INVALID", |it| {
        acted(it).signature = action_at(&table, 6).signature
    });
    for (actor, reason) in [(v1::Actor::Bot, "NOT_ALLOWED"), (v1::Actor::Clock, "CLOCK_MOVE_WRONG")]
    {
        is_found(&table, at, reason, |it| {
            acted(it).signature.clear();
            acted(it).set_actor(actor);
        });
    }
}

#[test]
fn a_leave_from_an_earlier_stay_cannot_be_replayed() {
    let mut table = Table::new(1, one_game());
    for _ in 0..2 {
        table.join(Seat::North, "Anna", Keyed);
        table.act(Seat::North, SeatAction::Leave);
    }
    is_found(&table, 5, "STALE", |it| *acted(it) = action_at(&table, 3));
}

#[test]
fn no_bot_moves_for_a_player_who_is_there() {
    let mut table = dealt();
    table.play_until(|it| it.last() == 8);
    is_found(&table, 8, "NOT_ALLOWED", |it| {
        acted(it).signature.clear();
        acted(it).set_actor(v1::Actor::Bot);
    });
}

#[test]
fn weak_keys_are_refused() {
    let identity = [&[1][..], &[0; 31]].concat();
    let non_canonical = [&[0xf0][..], &[0xff; 30], &[0x7f]].concat();
    for key in [identity, vec![0; 32], non_canonical] {
        is_found(&dealt(), 2, "MALFORMED", |it| {
            let Some(Cause::Joined(joined)) = &mut it.cause else { panic!() };
            joined.player.as_mut().unwrap().public_key = key.clone();
        });
        is_found(&dealt(), 1, "MALFORMED", |it| {
            let Some(Cause::Created(created)) = &mut it.cause else { panic!() };
            created.server_key = key.clone();
        });
    }
}

#[test]
fn a_signature_with_the_group_order_added_is_refused() {
    let order = "edd3f55c1a631258d69cf7a2def9de1400000000000000000000000000000010";
    let order = data_encoding::HEXLOWER.decode(order.as_bytes()).unwrap();
    is_found(&dealt(), 6, "SIGNATURE_INVALID", |it| {
        let mut carry = 0;
        for (byte, added) in acted(it).signature[32..].iter_mut().zip(order) {
            carry += u16::from(*byte) + u16::from(added);
            (*byte, carry) = (carry as u8, carry >> 8);
        }
    });
}

#[test]
fn the_clock_cannot_move_early_or_pick_its_card() {
    let mut table = dealt();
    let moves = table.state.game().legal_moves(table.turn());
    let other = moves.iter().find(|&it| Some(it) != table.state.clock_move()).unwrap();
    let deadline = table.state.deadline(Default::default()).unwrap();
    table.time_out();
    let table = ended(table);
    let at_time = |nanos| {
        move |it: &mut v1::MatchEvent| it.time = Some(stich_eventlog::Time(nanos).to_proto())
    };
    assert_eq!(audit(changed(&table, 8, at_time(deadline.0))).verdict(), Verdict::Valid);
    is_found(&table, 8, "CLOCK_MOVE_WRONG", at_time(deadline.0 - 1));
    is_found(&table, 8, "CLOCK_MOVE_WRONG", |it| {
        acted(it).action = Some(convert::action_to_proto(Action::Move(other)));
    });
}

#[test]
fn there_is_no_clock_without_a_turn_limit() {
    let mut table = Table::new(1, one_game()).seated([Keyless; 4]);
    table.play_until(|it| it.last() == 6);
    is_found(&table, 6, "CLOCK_MOVE_WRONG", |it| acted(it).set_actor(v1::Actor::Clock));
}

#[test]
fn an_illegal_card_is_found_although_the_player_signed_it() {
    let mut table = dealt();
    let card = table.state.game().hands().unwrap()[Seat::North].first().unwrap();
    table.play_until(|it| it.last() == 8);
    let table = ended(table);
    is_found(&table, 8, "CARD_NOT_HELD", |it| {
        acted(it).action = Some(convert::action_to_proto(Action::Move(Move::Play(card))));
        sign(&table, acted(it), table.events[6].hash);
    });
}

#[test]
fn a_bot_does_not_pass_falsely() {
    let mut table = Table::new(1, one_game()).seated([Bot; 4]);
    table.play_until(Table::card_is_due);
    let at = table.last() + 1;
    is_found(&table.played_out(), at, "MUST_PLAY", |it| {
        acted(it).action = Some(convert::action_to_proto(Action::Move(Move::Pass)));
    });
}

#[test]
fn another_secret_or_other_hands_are_found() {
    let table = ended(dealt());
    fn end(event: &mut v1::MatchEvent) -> &mut v1::RoundEnded {
        let Some(Kind::RoundEnded(it)) = &mut event.outcomes[0].kind else { panic!() };
        it
    }
    is_found(&table, 8, "SECRET_INVALID", |it| end(it).secret = vec![1; 32]);
    is_found(&table, 8, "SECRET_INVALID", |it| _ = it.outcomes.remove(0));
    let other = one_game().rules.shuffled_deal(&[5; 32], Seat::North);
    is_found(&table, 8, "OUTCOME_WRONG", |it| end(it).deal = Some(convert::deal_to_proto(&other)));
}

#[test]
fn an_abort_needs_a_cause_that_holds() {
    let blame = |cause: match_aborted::Cause| {
        move |it: &mut v1::MatchEvent| {
            it.cause =
                Some(Cause::Aborted(v1::MatchAborted { cause: cause.into(), note: String::new() }));
        }
    };
    is_found(&ended(dealt()), 8, "NOT_ALLOWED", blame(match_aborted::Cause::Host));
    is_found(&ended(dealt()), 8, "NOT_ALLOWED", blame(match_aborted::Cause::CutMissing));
    let mut cutting = Table::new(1, one_game());
    Seat::ALL.into_iter().for_each(|seat| cutting.join(seat, &seat.to_string(), Keyed));
    is_found(&ended(cutting), 6, "NOT_ALLOWED", blame(match_aborted::Cause::CutMissing));
}

#[test]
fn no_event_follows_the_end() {
    let table = ended(dealt());
    let mut again = table.events[7].message.clone();
    (again.sequence, again.previous_hash) = (9, table.state.hash().to_vec());
    let log = [table.encoded(), vec![again.encode_to_vec()]].concat();
    assert_eq!(first_finding(&audit(signed_file(&log, &server_key()))), Some((9, "MATCH_OVER")));
}

#[test]
fn extra_bytes_in_an_event_are_found() {
    let table = ended(dealt());
    let honest = table.events[5].bytes.to_vec();
    let padded_number = [&[0x08, 0x86, 0][..], &honest[2..]].concat();
    let padded_key = [&[0x88, 0][..], &honest[1..]].concat();
    let given_twice = [&[0x08, 5][..], &honest].concat();
    let unknown = [&honest[..], b"\x7a\x03hi!"].concat();
    for forged in [padded_number, padded_key, given_twice, unknown] {
        assert_eq!(first_finding(&audit(forge(&table, 5, forged, 7))), Some((6, "MALFORMED")));
    }
}

#[test]
fn extra_bytes_around_the_events_are_found() {
    let file = ended(dealt()).file();
    for extra in [&b"\0"[..], b"\n", b"\x22\x03hi!", b"\x1a\x00", b"\x12\x00", &file] {
        assert_eq!(audit([&file[..], extra].concat()).verdict(), Verdict::Invalid, "{extra:?}");
    }
}

#[test]
fn an_event_that_is_dropped_or_moved_breaks_the_chain() {
    let log = ended(dealt()).encoded();
    let (mut dropped, mut swapped) = (log.clone(), log);
    dropped.remove(3);
    swapped.swap(3, 4);
    for log in [dropped, swapped] {
        assert_eq!(
            first_finding(&audit(signed_file(&log, &server_key()))),
            Some((4, "CHAIN_BROKEN"))
        );
    }
}

#[test]
fn a_newer_version_is_not_judged() {
    let file = changed(&dealt(), 1, |it| {
        let Some(Cause::Created(created)) = &mut it.cause else { panic!() };
        (created.rules_version, created.commitment) = (3, Hash::default().0[..5].to_vec());
    });
    let run = Desk::with("new.stich", file).run("audit --json new.stich");
    run.says(2, &["new.stich: the match has rules version 3"]);
    assert_eq!(run.out, "");
}
