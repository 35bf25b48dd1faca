//! A move allocates nothing. This is a program of its own, since it replaces the allocator.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod support;

use std::hint::black_box;

use allocation_counter::measure;
use stich_engine::{Action, Bot, Move, Outcomes};

#[test]
fn dealing_choosing_refusing_and_making_a_move_allocate_nothing() {
    assert_eq!(measure(|| drop(black_box(Box::new(1)))).count_total, 1);
    let mut rng = fastrand::Rng::with_seed(1);
    let allocations = measure(|| {
        for bot in [Bot::Random, Bot::Heuristic] {
            for mut game in support::every_kind_of_round() {
                game.deal(support::random_deal(&game, &mut rng), &mut Outcomes::new());
                while let Some(seat) = game.table().turn() {
                    let sight = game.sight(seat).unwrap();
                    assert_eq!(Bot::challenge(&sight), None);
                    game.apply(seat.next(), Action::Move(Move::Take), &mut ()).unwrap_err();
                    let it = bot.choose(&sight, &mut rng, || true).unwrap();
                    game.apply(seat, Action::Move(it), &mut Outcomes::new()).unwrap();
                }
            }
        }
    });
    assert_eq!(allocations.count_total, 0);
}
