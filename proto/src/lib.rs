//! Stich's gRPC API and stored format: the messages of the `.proto` files, and the hashes and
//! signed texts that make a match checkable. `docs/record-format.md` specifies them.
//!
//! The default feature `grpc` adds the client and server stubs, and refusals as gRPC statuses.
//! Without it the crate needs neither tonic nor tokio, and builds for WebAssembly.

mod error;
mod hash;
mod json;
mod signed;
#[cfg(feature = "grpc")]
mod status;
mod text;
mod wire;

/// The messages, client and server generated from `stich/v1/*.proto`.
///
/// Later releases add fields to these structs. Build one with `..Default::default()`.
#[allow(clippy::all, unreachable_pub)]
pub mod v1 {
    include!(concat!(env!("OUT_DIR"), "/stich.v1.rs"));
}

pub use error::Rejection;
pub use hash::Hash;
pub use json::{JsonError, from_json, to_json};
pub use signed::{ActionClaim, KeyError, public_key, receipt_is_signed_by, sign_receipt};
#[cfg(feature = "grpc")]
pub use status::{reason_of, retry_delay_of, with_localized_message};
pub use text::{ParseError, Printable};
#[doc(hidden)]
pub use wire::{Surplus, check_no_surplus};

/// The encoded `FileDescriptorSet` of the API, for reflection.
pub const DESCRIPTOR_SET: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// The `format` of every [`v1::MatchRecord`].
pub const RECORD_FORMAT: &str = "stich.v1 record";
