//! `stich-replay`: finds matches in files and folders, and prints what `stich-audit` makes of them.
//! [`screen`] is the one table that a terminal draws.
//!
//! **Internal.** This crate serves Stich's own programs, and may change in any release.

pub mod audit;
pub mod cli;
mod convert;
mod explain;
mod html;
mod list;
mod output;
pub mod review;
pub mod screen;
mod show;
pub mod source;
pub mod step;
mod suggest;
mod viewpoint;
mod words;
