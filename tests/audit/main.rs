//! `stich-replay audit`, `list`, `convert` and `explain`, on honest files and on forged ones.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod cases;
mod convert;
mod corpus;
mod damage;
mod every_field;
mod evidence;
mod explain;
mod forgeries;
mod mutation;
mod program;
mod seats;
mod sources;
mod stats;
mod stubs;
mod table;
mod transcripts;
