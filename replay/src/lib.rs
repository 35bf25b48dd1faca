//! Audits and replays Stich matches from their events, without a server.
//!
//! [`audit_file`] gives the verdict on a record or a transcript. [`Match::open`] gives every moment
//! of one as well.
//!
//! **Internal.** This crate serves Stich's own programs, and may change in any release.

pub mod audit;
pub mod cli;
mod convert;
mod explain;
mod html;
mod list;
pub mod model;
mod output;
pub mod review;
pub mod screen;
mod show;
pub mod source;
mod stats;
pub mod step;
mod transcript;
mod words;

pub use audit::{Evidence, Report, Verdict, audit_bytes, audit_file};
pub use model::Match;
