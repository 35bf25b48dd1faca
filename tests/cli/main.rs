//! The `stich` command, as its users run it.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a test's helpers fail as its tests do")]

#[path = "../support/mod.rs"]
mod support;

mod backup;
mod demo;
mod files;
mod people;
mod play;
mod remote;
mod user;
