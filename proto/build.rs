//! Generates the Rust code of the `.proto` files with protox, so that no `protoc` is needed.

use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo:rerun-if-changed=stich");
    let mut compiler = protox::Compiler::new(["."])?;
    compiler.include_imports(true).include_source_info(true);
    compiler
        .open_files(["service", "replay", "reason"].map(|it| format!("stich/v1/{it}.proto")))?;

    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    fs::write(out.join("descriptors.bin"), compiler.encode_file_descriptor_set())?;

    let mut config = prost_build::Config::new();
    config.enable_type_names();
    // A record's events are slices of the file's one buffer.
    config.bytes([".stich.v1.MatchRecord.events"]);
    #[cfg(feature = "grpc")]
    config.service_generator(tonic_prost_build::configure().service_generator());
    config.compile_fds(compiler.file_descriptor_set())?;
    #[cfg(feature = "grpc")]
    make_poll_optional(&out.join("stich.v1.rs"))?;
    Ok(())
}

/// A program that implements `MatchService` without `Poll` must go on compiling. tonic's own default
/// stubs would change the trait's stream types.
#[cfg(feature = "grpc")]
fn make_poll_optional(generated: &std::path::Path) -> Result<(), Box<dyn Error>> {
    const RETURNS: &str = "tonic::Response<super::PollResponse>, tonic::Status>";
    const BODY: &str = r#"{ drop(request); Err(tonic::Status::unimplemented("Poll")) }"#;
    let code = fs::read_to_string(generated)?;
    let (before, after) = code.split_once(&format!("{RETURNS};")).ok_or("Poll is not declared")?;
    Ok(fs::write(generated, format!("{before}{RETURNS} {BODY}{after}"))?)
}
