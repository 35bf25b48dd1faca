//! Every sentence and ruling of `docs/rules.md`, as a test of that name.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod bauernheinrich;
mod refusals;
mod solitaire;
#[path = "../support/mod.rs"]
mod support;
mod tournament;
mod tricks;
