//! The Stich game server.
