//! What holds in every match, checked on seeded random ones. `STICH_SEEDS=10000` plays more.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod invariants;
mod naive;
mod secrecy;
#[path = "../support/mod.rs"]
mod support;
mod walk;
