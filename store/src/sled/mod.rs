//! The default store: one sled database in a data folder, made really durable.
//!
//! A commit goes to the write-ahead log in `wal`, and waits in the `backlog` for a checkpoint to
//! move it to sled. sled's `flush` does not reach the device, and it recovers from damage by
//! dropping data in silence: `disk` and `recovery` make up for that. `segments` and `salvage` get
//! back what sled would drop.

mod backlog;
mod batch;
mod database;
mod error;
mod folder;
mod guarded;
mod layout;
mod mark;
mod recovery;
mod scratch;
mod wal;

#[cfg(feature = "serve")]
mod disk;
#[cfg(feature = "serve")]
mod erase;
#[cfg(feature = "serve")]
mod pulse;
#[cfg(feature = "serve")]
mod reader;
#[cfg(feature = "serve")]
mod salvage;
#[cfg(feature = "serve")]
mod segments;
#[cfg(feature = "serve")]
mod store;
#[cfg(feature = "serve")]
mod upgrade;
#[cfg(feature = "serve")]
mod writer;

#[cfg(feature = "serve")]
pub use self::{erase::erase, salvage::Salvage, store::SledStore};
pub use self::{error::OpenError, folder::DataFolder};
