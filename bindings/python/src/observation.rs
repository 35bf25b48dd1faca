//! What one seat knows, as numbers. Models are trained on this layout, so it must never change.
//! The package's README describes it.

use numpy::{PyArray1, PyArrayMethods};
use pyo3::{
    exceptions::{PyTypeError, PyValueError},
    prelude::*,
};
use stich_engine::{
    CardSet, Hands, Layout, Sight,
    bauernheinrich::STALEMATE_MOVES,
    hardenberg::{Contract, HouseRules},
};

use crate::{
    arguments::Given,
    moves::{CARDS, card_number},
};

// Rows of one number for each card. Where there are several, they go clockwise from the observer.
const HAND: usize = 0;
const PLAYED: usize = 1;
const TRICK: usize = 2;
const LED: usize = 6;
const TO_BEAT: usize = 7;
const LACKS: usize = 8;
const HOLDS: usize = 12;
const PASSED_ON: usize = 16;
const ROWS: usize = 20;

// Places after the rows.
const TURN: usize = 0;
const COUNTS: usize = 4;
const POINTS: usize = 8;
const PLACES: usize = 12;
const SHOWN_FALSE: usize = 16;
const TRUMPS: usize = 20;
const CONTRACT: usize = 36;
const HOUSE_RULES: usize = 41;
const BONUS_TURN: usize = 44;
const CARDS_PER_TRICK: usize = 45;
const IDLE_MOVES: usize = 46;
const FACTS: usize = 47;

const ROW: usize = CARDS as usize;
pub(crate) const SIZE: usize = ROWS * ROW + FACTS;

/// Each number is from -1 to 1. It takes a `Sight`, so it cannot tell of a hidden card.
pub(crate) fn write(sight: &Sight, numbers: &mut [f32; SIZE]) {
    numbers.fill(0.0);
    if let Some(layout) = &sight.table.layout {
        let (rows, facts) = numbers.split_at_mut(ROWS * ROW);
        write_cards(sight, layout, rows.as_chunks_mut().0);
        write_facts(sight, layout, facts);
    }
}

/// As `write`, into an array of the caller's.
pub(crate) fn write_into(sight: &Sight, out: Given) -> PyResult<()> {
    let array = out.cast::<PyArray1<f32>>();
    let array =
        array.map_err(|_| PyTypeError::new_err("out must be a one-dimensional float32 array"))?;
    let unfit = |why: &str| PyValueError::new_err(format!("out must be {why}"));
    let mut array = array.try_readwrite().map_err(|_| unfit("writable"))?;
    let numbers = array.as_slice_mut().map_err(|_| unfit("contiguous and aligned"))?;
    let length = numbers.len();
    let numbers = numbers.try_into().map_err(|_| unfit(&format!("{SIZE} long, not {length}")))?;
    write(sight, numbers);
    Ok(())
}

fn write_cards(sight: &Sight, layout: &Layout, rows: &mut [[f32; ROW]]) {
    let mut mark = |row: usize, cards: CardSet| {
        cards.iter().for_each(|card| rows[row][usize::from(card_number(card))] = 1.0);
    };
    let (seen, trick) = (&sight.table.seen, layout.trick());
    mark(HAND, sight.hand);
    mark(PLAYED, sight.table.rules.deck() - seen.in_hands);
    let mut laid = Hands::default();
    trick.plays().iter().for_each(|it| laid[it.seat] |= CardSet::of(it.card));
    mark(LED, trick.led().into_iter().collect());
    mark(TO_BEAT, layout.card_to_beat().into_iter().collect());
    for (steps, seat) in sight.seat.clockwise().into_iter().enumerate() {
        mark(TRICK + steps, laid[seat]);
        mark(LACKS + steps, seen.lacks[seat] & seen.in_hands);
        mark(HOLDS + steps, seen.holds[seat]);
        mark(PASSED_ON + steps, seen.passed_on[seat] & seen.in_hands);
    }
}

fn write_facts(sight: &Sight, layout: &Layout, facts: &mut [f32]) {
    let (table, scores) = (&sight.table, layout.scores().unwrap_or_default());
    let turn = table.turn();
    for (steps, seat) in sight.seat.clockwise().into_iter().enumerate() {
        facts[TURN + steps] = f32::from(turn == Some(seat));
        facts[COUNTS + steps] = f32::from(table.seen.counts[seat]) / 32.0;
        facts[POINTS + steps] = scores[seat] as f32 / 300.0;
        facts[PLACES + steps] = f32::from(layout.place(seat).unwrap_or(0)) / 4.0;
        facts[SHOWN_FALSE + steps] = f32::from(table.seen.shown_false.contains(seat));
        if let Some(suit) = layout.trump_suit(seat) {
            facts[TRUMPS + 4 * steps + suit as usize] = 1.0;
        }
    }
    let contract = table.rules.contract(table.round);
    for (index, it) in Contract::ALL.into_iter().enumerate() {
        facts[CONTRACT + index] = f32::from(contract == Some(it));
    }
    let HouseRules { clubs_per_card, club_jack_exempt, refuse_false_pass, .. } =
        table.rules.house_rules().unwrap_or_default();
    facts[HOUSE_RULES..][..3]
        .copy_from_slice(&[clubs_per_card, club_jack_exempt, refuse_false_pass].map(f32::from));
    match layout {
        Layout::Tricks(_) => {}
        Layout::Solitaire(round) => facts[BONUS_TURN] = f32::from(round.is_bonus_turn()),
        Layout::Bauernheinrich(round) => {
            facts[CARDS_PER_TRICK] = f32::from(round.cards_per_trick()) / 4.0;
            facts[IDLE_MOVES] = f32::from(round.idle_moves()) / f32::from(STALEMATE_MOVES);
        }
    }
}
