//! Where logs are kept. A [`Store`] has one write, and knows nothing of games.
//!
//! [`SledStore`] keeps a data folder for one server. The feature `postgres` adds the store that
//! several servers share.
//!
//! **Internal.** This crate serves Stich's own programs, and may change in any release. What it
//! stores stays readable.

mod interface;
#[cfg(feature = "postgres")]
mod postgres;
mod sled;

#[cfg(feature = "postgres")]
pub use self::postgres::PostgresStore;
pub use self::{
    interface::{Append, Cursor, ListQuery, Listing, SharedStore, Store, StoreError},
    sled::{DataFolder, OpenError, Salvage, SledStore},
};
