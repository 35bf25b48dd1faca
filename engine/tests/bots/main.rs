//! How the bots play. The example `strength` measures how well.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod challenge;
mod heuristic;
mod search;
#[path = "../support/mod.rs"]
mod support;
