//! Generates the Rust code of the `.proto` files with protox, so that no `protoc` is needed.

use std::{env, error::Error, fmt::Write, fs, path::PathBuf};

use protox::prost_reflect::{DescriptorPool, Kind, MessageDescriptor};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo:rerun-if-changed=stich");
    let mut compiler = protox::Compiler::new(["."])?;
    compiler.include_imports(true).include_source_info(true);
    compiler.open_files(
        ["service", "replay", "reason", "stub"].map(|it| format!("stich/v1/{it}.proto")),
    )?;

    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    fs::write(out.join("descriptors.bin"), compiler.encode_file_descriptor_set())?;
    fs::write(out.join("layouts.rs"), layouts(&compiler.descriptor_pool())?)?;

    let mut config = prost_build::Config::new();
    config.enable_type_names();
    // A record's events are slices of the file's one buffer.
    config.bytes([".stich.v1.MatchRecord.events"]);
    #[cfg(feature = "grpc")]
    config.service_generator(tonic_prost_build::configure().service_generator());
    config.compile_fds(compiler.file_descriptor_set())?;
    #[cfg(feature = "grpc")]
    make_later_calls_optional(&out.join("stich.v1.rs"))?;
    Ok(())
}

/// A program that implements the first release's `MatchService` must go on compiling. tonic's own
/// default stubs would change the trait's stream types.
#[cfg(feature = "grpc")]
fn make_later_calls_optional(generated: &std::path::Path) -> Result<(), Box<dyn Error>> {
    let mut code = fs::read_to_string(generated)?;
    let results = "tonic::codegen::BoxStream<super::WatchResultsResponse>";
    let named = code.find("/// Server streaming response type for the WatchResults method.");
    let named = named.ok_or("WatchResults has no stream type")?;
    code.replace_range(named..=named + code[named..].find(';').ok_or("it has no end")?, "");
    code =
        code.replace("Self::WatchResultsStream", results).replace("T::WatchResultsStream", results);
    for call in ["poll", "remove_player", "open_rematch", "watch_results", "delete_match"] {
        // The client's method is `pub`.
        let start = code.find(&format!("  async fn {call}(")).ok_or("a call is not declared")?;
        let end = start + code[start..].find(';').ok_or("a call has a body")?;
        code.replace_range(
            end..=end,
            r#"{ drop(request); Err(tonic::Status::unimplemented("")) }"#,
        );
    }
    Ok(fs::write(generated, code)?)
}

/// The tables by which `src/wire.rs` walks an encoded message.
fn layouts(pool: &DescriptorPool) -> Result<String, Box<dyn Error>> {
    let constant = |it: &MessageDescriptor| it.full_name().replace('.', "_").to_uppercase();
    let (mut statics, mut arms) = (String::new(), String::new());
    for message in pool.all_messages() {
        let mut fields = Vec::new();
        for field in message.fields() {
            let kind = match field.kind() {
                Kind::Message(inner) => format!("Message(&{})", constant(&inner)),
                Kind::String | Kind::Bytes => "Bytes".into(),
                Kind::Bool => "Number(Width::Bool)".into(),
                Kind::Uint32 | Kind::Sint32 => "Number(Width::Bits32)".into(),
                Kind::Int32 | Kind::Enum(_) => "Number(Width::Signed32)".into(),
                Kind::Int64 | Kind::Uint64 | Kind::Sint64 => "Number(Width::Bits64)".into(),
                // No event holds a number of fixed size. One that did would be refused.
                _ => continue,
            };
            let oneof = field.containing_oneof();
            let name = oneof.as_ref().map_or(field.full_name(), |it| it.full_name());
            let first = oneof.as_ref().and_then(|it| it.fields().next()).unwrap_or(field.clone());
            let slot =
                if field.is_list() { "0".into() } else { format!("1 << {}", first.number()) };
            fields.resize(field.number() as usize, "None".to_owned());
            fields.push(format!(
                "Some(Field {{ name: {name:?}, slot: {slot}, kind: Kind::{kind} }})"
            ));
        }
        let (constant, name, fields) = (constant(&message), message.name(), fields.join(", "));
        writeln!(
            statics,
            "static {constant}: Layout = Layout {{ name: {name:?}, fields: &[{fields}] }};"
        )?;
        // Nested messages may share a name, and are only reached through their parents.
        if message.parent_message().is_none() {
            writeln!(arms, "{name:?} => Some(&{constant}),")?;
        }
    }
    let signature = "#[inline(always)] fn layout_of(name: &str) -> Option<&'static Layout>";
    Ok(format!("{statics}{signature} {{ match name {{ {arms} _ => None }} }}"))
}
