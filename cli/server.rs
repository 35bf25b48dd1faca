//! `stich-server`.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // tonic would prefer ring, which a build of the whole workspace links for `stich-client`.
    rustls::crypto::aws_lc_rs::default_provider().install_default().ok();
    stich_server::main()
}
