//! `stich-server`.

/// The system's allocator takes a third of the memory, but up to an eighth more CPU for a move.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // tonic would prefer ring, which a build of the whole workspace links for `stich-client`.
    rustls::crypto::aws_lc_rs::default_provider().install_default().ok();
    stich_server::main(give_memory_back)
}

/// mimalloc returns memory to the system only in passing, so an idle thread would keep it for good.
#[expect(unsafe_code, reason = "the crate has no safe form of this call")]
fn give_memory_back() {
    // SAFETY: it takes no pointer, and may be called on any thread at any time.
    unsafe { libmimalloc_sys::mi_collect(true) }
}
