//! Where logs are kept. A store appends to a log or deletes it, and knows nothing of games.
//!
//! | Feature | Gives | Needs |
//! |---|---|---|
//! | none | [`DataFolder`], which reads a stopped server's folder | |
//! | `serve` | the `Store` interface, `SledStore`, and the `Salvage` of a damaged folder | Unix, tokio |
//! | `postgres` | `PostgresStore`, which several servers share | TLS |
//!
//! **Internal.** This crate serves Stich's own programs, and may change in any release. What it
//! stores stays readable.

#![cfg_attr(
    not(feature = "serve"),
    allow(dead_code, reason = "a reader uses a part of each layer")
)]

mod append;
mod error;
mod feed;
#[cfg(feature = "serve")]
mod interface;
mod listing;
#[cfg(feature = "postgres")]
mod postgres;
mod sled;

#[cfg(feature = "postgres")]
pub use self::postgres::{PostgresError, PostgresStore};
pub use self::{
    append::Append,
    error::StoreError,
    feed::{Ended, FeedPlace},
    listing::{Cursor, ListQuery, Listing},
    sled::{DataFolder, OpenError},
};
#[cfg(feature = "serve")]
pub use self::{
    interface::{Change, DiskSpace, SharedStore, Store},
    sled::{Salvage, SledStore, erase},
};
