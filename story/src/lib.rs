//! A match in words: the one narrator of every program.
//!
//! What there is to say is worked out once, as values of no language: the [`News`] of a
//! [`Frame`], the [`Prompt`] and [`Label`]s of a [`Picture`], the [`Rule`] that decides on an
//! action. A [`Narrator`] looks them up in the catalogue of its [`Language`].
//!
//! **Internal.** This crate serves Stich's own programs, and may change in any release.

mod cast;
mod catalogue;
mod conclusion;
mod english;
mod german;
mod guide;
mod moment;
mod narrator;
mod news;
pub mod notation;
mod picture;
mod rule;
mod score_sheet;
#[cfg(test)]
mod tests;

pub use cast::{Names, Naming, names_of, seat_and_name};
pub use catalogue::{Label, Language, Prompt};
pub use conclusion::Conclusion;
pub use english::prose;
pub use moment::{By, Draw, Frame, Happening, Moment, Setup};
pub use narrator::Narrator;
pub use news::{Manner, News};
pub use picture::{Eyes, Picture, Score};
pub use rule::Rule;
pub use score_sheet::ScoreSheet;
