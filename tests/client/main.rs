//! The Rust client library, against the real server and against one that lies and fails.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a test's helpers fail as its tests do")]

#[path = "../support/mod.rs"]
mod support;

mod commands;
mod dead_link;
mod faults;
mod liar;
mod lies;
mod lying_logs;
mod real_server;
mod replays;
mod state_file;

use std::time::Duration;

use stich_client::{Contradiction, Error, Player, v1};

/// No wait in these tests is meant to run out.
async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(120), future).await.unwrap()
}

fn first_move(view: &v1::View) -> v1::SeatAction {
    view.legal_moves[0].clone()
}

async fn until_on_turn(player: &mut Player) {
    while soon(player.next()).await.unwrap().unwrap().view.legal_moves.is_empty() {}
}

#[track_caller]
fn contradiction<T: std::fmt::Debug>(result: Result<T, Error>, expected: &str) -> Contradiction {
    match result {
        Err(Error::Contradiction(it)) if it.message().contains(expected) => *it,
        other => panic!("expected a contradiction with {expected:?}, got {other:?}"),
    }
}
