//! Generates the service's server side. It differs from `stich-proto`'s in its codec, and in that
//! the answers which every move brings come encoded already.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo:rerun-if-changed=../proto/stich");
    let files = protox::compile(["stich/v1/service.proto"], ["../proto"])?;
    tonic_prost_build::configure()
        .build_client(false)
        .codec_path("crate::wire::Codec")
        .extern_path(".stich.v1", "::stich_proto::v1")
        .extern_path(".stich.v1.ActResponse", "crate::wire::ActResponse")
        .extern_path(".stich.v1.WatchResponse", "crate::wire::WatchResponse")
        // It has the same fields.
        .extern_path(".stich.v1.PollResponse", "crate::wire::WatchResponse")
        .compile_fds(files)?;
    Ok(())
}
