//! The rules of Hardenberg and Bauernheinrich, the shuffle and the bots.
//!
//! There is no I/O, clock or protobuf here, and a move allocates nothing. `docs/rules.md` states
//! the rules in the same words.
//!
//! **Internal.** This crate serves Stich's own programs, and may change in any release.
//!
//! ```
//! use stich_engine::{Action, Game, Rules, Seat};
//!
//! let rules = Rules::Bauernheinrich;
//! let mut game = Game::new(rules);
//! game.deal(rules.shuffled_deal(&[7; 32], Seat::North), &mut ());
//! while let Some(seat) = game.table().turn() {
//!     let first = game.legal_moves(seat).nth(0).unwrap();
//!     game.apply(seat, Action::Move(first), &mut ())?;
//! }
//! assert!(game.table().result.is_some());
//! # Ok::<(), stich_engine::Refusal>(())
//! ```

mod action;
pub mod bauernheinrich;
mod bot;
mod card;
mod card_set;
mod deal;
mod game;
pub mod hardenberg;
mod outcome;
mod playout;
mod refusal;
mod round;
mod rules;
mod seat;
mod seen;
mod shuffle;
mod table;
mod trick;

pub use action::{Action, Move, Moves};
pub use bot::{Appraisal, Bot, Cost, appraise, appraise_among, possible_deal};
pub use card::{Card, Rank, Suit};
pub use card_set::CardSet;
pub use deal::{Deal, DealError, Hands};
pub use game::Game;
pub use outcome::{Ending, MatchResult, Observer, Outcome, Outcomes, RoundScores, Standing};
pub use playout::play_out;
pub use refusal::{Refusal, RefusalKind, Unavailable};
pub use round::{Layout, Round};
pub use rules::Rules;
pub use seat::{PerSeat, Seat, SeatSet};
pub use seen::Seen;
pub use table::{Sight, Table};
pub use trick::{FinishedTrick, Play, Trick, TrickFate};
