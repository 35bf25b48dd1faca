//! The Stich game server: a thin shell of sockets, keys and clocks around `stich-eventlog`.
//!
//! **Internal.** This crate serves Stich's own programs, and may change in any release. What is
//! promised is the `stich-server` command.
//!
//! ```
//! # #[tokio::main] async fn main() -> anyhow::Result<()> {
//! use stich_server::{Config, Server};
//!
//! let folder = tempfile::tempdir()?;
//! let server = Server::start(Config::local(folder.path())).await?;
//! assert_ne!(server.address().port(), 0);
//! server.stop().await;
//! # Ok(()) }
//! ```

mod cache;
mod callers;
mod cli;
mod clock;
mod config;
mod connections;
mod key_file;
mod keys;
mod language;
mod layers;
mod limits;
mod matches;
mod metrics;
mod proxies;
mod replay;
mod serve;
mod service;
mod shares;
mod simulated;
mod storage;
mod tls;
mod tokens;
mod transfer;
mod transport;
pub mod wire;

pub use cli::{main, stop_requested};
pub use config::{Config, Limits, Storage};
pub use layers::echo_connect_call;
pub use serve::Server;
pub use simulated::SimulatedServer;
pub use transport::serve_bare;
