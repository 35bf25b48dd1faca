//! Both stores, and several servers on one PostgreSQL.
//!
//! The tests that need PostgreSQL are ignored by `cargo test`. `scripts/integration postgres`
//! installs it and runs them.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/api.rs"]
mod api;
#[path = "../support/mod.rs"]
mod support;

mod chaos;
mod connecting;
mod failover;
mod feed;
mod nginx;
mod postgres;
mod set_up;
mod several_servers;
mod suite;
