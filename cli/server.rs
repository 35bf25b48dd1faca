//! `stich-server`.

/// The system's allocator takes a third of the memory, but up to an eighth more CPU for a move.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // tonic would prefer ring, which a build of the whole workspace links for `stich-client`.
    rustls::crypto::aws_lc_rs::default_provider().install_default().ok();
    stich_server::main()
}
