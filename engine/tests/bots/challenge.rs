//! A bot challenges on proof, and on nothing less.

use fastrand::Rng;
use stich_engine::{
    Action, Bot, Game, Move, Outcome, Rules,
    Seat::{self, East, North, South, West},
    hardenberg::Contract,
};

use crate::support::{Match, ONE_SUIT_EACH, STANDARD, random_deal};

fn solitaire(hands: [&str; 4], script: &str) -> Match {
    Match::hardenberg(Contract::Solitaire, STANDARD, hands).play(script)
}

fn challenges(table: &Match) -> [Option<Seat>; 4] {
    Seat::ALL.map(|seat| Bot::challenge(&table.game.sight(seat).unwrap()))
}

#[test]
fn a_seat_that_lays_a_card_on_which_it_passed_is_challenged() {
    let table = solitaire(ONE_SUIT_EACH, "N pass, E 9S, S 9H, W 9D");
    assert_eq!(challenges(&table), [None; 4]);
    assert_eq!(challenges(&table.play("N 9C")), [None, Some(North), Some(North), Some(North)]);
}

#[test]
fn the_bots_own_hand_can_complete_the_proof() {
    // Failed challenges clear East and South. West knows that it has no nine itself.
    let hands = ["9C 9S 9H 9D", "", "", ""];
    let table = solitaire(hands, "N pass, E pass, S pass, N challenge E");
    assert_eq!(challenges(&table), [None; 4]);
    let table = table.play("E challenge S");
    assert_eq!(challenges(&table)[West as usize], Some(North));
    assert_eq!([East, South].map(|seat| challenges(&table)[seat as usize]), [None; 2]);
}

#[test]
fn a_bots_challenge_never_fails() {
    let (mut rng, mut caught) = (Rng::with_seed(1), 0);
    for _ in 0..1000 {
        let mut game = Game::starting_at(Rules::Hardenberg(STANDARD), 5);
        game.deal(random_deal(&game, &mut rng), &mut ());
        while let Some(turn) = game.table().turn() {
            for seat in Seat::ALL {
                let Some(accused) = Bot::challenge(&game.sight(seat).unwrap()) else { continue };
                let (mut game, mut outcomes) = (game, Vec::new());
                game.apply(seat, Action::Challenge(accused), &mut outcomes).unwrap();
                assert!(matches!(outcomes[0], Outcome::FalsePassCaught(_)));
                caught += 1;
            }
            let honest = game.legal_moves(turn).by_lot(rng.u32(..)).unwrap();
            let it = if rng.u8(..30) == 0 { Move::Pass } else { honest };
            game.apply(turn, Action::Move(it), &mut ()).unwrap();
        }
    }
    assert!(caught > 100);
}
