//! A Stich client that checks what the server tells it.

mod client;
mod connect;
mod error;
mod retry;

pub use client::Client;
#[doc(hidden)]
pub use connect::endpoint;
pub use error::Error;
pub use stich_proto::{Printable, Rejection, v1};
