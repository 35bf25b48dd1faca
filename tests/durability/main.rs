//! Nothing that was shown is ever lost, and no crowd keeps a player from playing.
//!
//! `docs/durability.md` has the commands of the long runs.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/api.rs"]
mod api;
#[path = "../support/http.rs"]
mod http1;
#[path = "../support/mod.rs"]
mod support;

mod crowd;
mod damage;
mod erasing;
mod full_disk;
mod golden;
mod hogs;
mod kills;
mod machine;
mod power;
mod simulation;
mod starvation;
mod tools;
mod trace;
mod transfer;
mod witness;
