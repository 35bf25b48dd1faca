//! No code: the manifest asks for each feature that only the tests, or `--workspace`, would turn on.
//!
//! As a default member, this gives `cargo run` the features of `cargo test --workspace`, so that
//! neither compiles again what the other has. Nothing depends on it, so `cargo install` and
//! `-p stich` go without them. `scripts/integration first-run` names any that is missing here.
