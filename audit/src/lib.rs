//! Bytes in, values out: the verdict on a record or a transcript, its steps, explanations and review.
//!
//! [`audit_bytes`] gives the verdict. [`Match::load`] gives every moment as well, for a
//! [`Playback`], for [`explain`] and for [`review`]. [`api`] gives all that as `ReplayService`'s
//! messages. Nothing here reads a file, starts a thread or prints.
//!
//! **Internal.** This crate serves Stich's own programs, and may change in any release.

mod anonymous;
pub mod api;
mod conclusion;
mod content;
pub mod explain;
mod judge;
mod loaded;
mod marks;
mod playback;
pub mod players;
mod reason;
pub mod receipts;
mod rematch;
mod report;
pub mod review;
pub mod stats;
mod stubs;
pub mod suggestion;
pub mod transcript;

pub use content::{Content, MOST_MATCHES, TRANSCRIPT_LIMIT, Unjudged};
pub use judge::{Effort, Evidence, Log, audit, audit_bytes, skim};
pub use loaded::{Match, NoSuchMoment};
pub use marks::{Mark, MarkKind};
pub use playback::Playback;
pub use reason::Reason;
pub use rematch::{check_rematches, title_holders};
pub use report::{
    FalsePass, Finding, Note, NoteKind, Position, Rematch, Report, Seal, SeatHolder, Tally, Verdict,
};
pub use stubs::check_stubs;
