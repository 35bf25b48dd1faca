//! `stich-replay`, installed alone. Unlike `cli/replay.rs` it does without mimalloc, which is C.

fn main() -> std::process::ExitCode {
    stich_replay::cli::main()
}
