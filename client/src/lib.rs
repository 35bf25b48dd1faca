//! A Stich client that checks what the server tells it.
//!
//! A whole bot, which needs to know no rule:
//!
//! ```no_run
//! use stich_client::{Client, Join};
//!
//! # async fn bot(match_id: &str) -> Result<(), stich_client::Error> {
//! let client = Client::new("127.0.0.1:50051")?;
//! let mut player = client.join(Join::new(match_id, "Ada").state_file("ada.seat")).await?;
//! let end = player.play(|view| view.legal_moves[0].clone()).await?;
//! println!("{:?}", end.result);
//! # Ok(()) }
//! ```
//!
//! Underneath, a [`Player`]
//!
//! - sends a lost request again, unchanged, and resumes a stream that is cut or has gone silent;
//! - signs every action, and cuts the cards once it holds a receipt for a full table;
//! - checks the hash chain, every receipt, signature and deal, its own join, and that views and
//!   replies fit the log: `docs/integrating.md` has the list;
//! - stops with a [`Contradiction`], which holds the evidence, when one of those checks fails.
//!
//! It does not check the rules of play: `stich-replay audit` does, on [`Player::record`], and so does
//! a server, through a [`Replay`].
//!
//! Cards, seats and actions print and parse as text:
//!
//! ```
//! use stich_client::v1::SeatAction;
//!
//! assert_eq!("♠10".parse::<SeatAction>()?.to_string(), "TS");
//! # Ok::<(), stich_client::ParseError>(())
//! ```
//!
//! TLS uses the rustls provider that the program has installed, or else that of the default feature
//! `tls-ring`. For AWS-LC in its place, turn the default off and name `tls-aws-lc`.

#![warn(missing_docs)]

#[cfg(not(any(feature = "tls-ring", feature = "tls-aws-lc")))]
compile_error!("stich-client needs one of its features `tls-ring` and `tls-aws-lc`");

mod chain;
mod client;
mod connect;
mod contradiction;
mod deal;
mod error;
mod follower;
mod join;
mod occupant;
mod player;
mod replay;
mod results;
mod retry;
mod rounds;
mod seat_file;
mod seating;
mod session;
mod watcher;

pub use client::Client;
#[doc(hidden)]
pub use connect::{endpoint, in_plain_words};
pub use contradiction::Contradiction;
pub use error::Error;
pub use join::Join;
pub use player::Player;
pub use replay::{Replay, Steps};
pub use results::Results;
#[doc(hidden)]
pub use seat_file::SavedSeat;
pub use stich_proto::{ParseError, Printable, Rejection, v1};
pub use watcher::{Update, Watcher};
