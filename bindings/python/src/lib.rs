//! `stich_engine._native`: the pure crates as Python sees them. No rule is here.
//!
//! Protobuf messages cross as bytes, and become the client package's own classes.

mod arena;
mod arguments;
mod bots;
mod client;
mod game;
mod loading;
mod moves;
mod observation;
mod replay;
mod seed;
mod sitting;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        arena::{play_deal, t_95},
        game::Game,
        moves::{move_text, parse_move},
        replay::File,
    };

    #[pymodule_export]
    const MOVE_COUNT: u8 = crate::moves::COUNT;
    #[pymodule_export]
    const OBSERVATION_SIZE: usize = crate::observation::SIZE;
    #[pymodule_export]
    const FILE_LIMIT: usize = stich_eventlog::record::SIZE_LIMIT;
}
