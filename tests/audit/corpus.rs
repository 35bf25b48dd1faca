//! Replays what the fuzzers have found.

#[allow(unreachable_pub)]
#[path = "../../fuzz/src/lib.rs"]
mod targets;

fn replay(name: &str, target: fn(&[u8])) {
    let folder = format!("{}/fuzz/corpus/{name}", env!("CARGO_MANIFEST_DIR"));
    let paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        println!("{}", path.display());
        target(&std::fs::read(path).unwrap());
    }
}

#[test]
fn the_corpus_passes() {
    replay("record", targets::record);
    replay("events", targets::events);
    replay("transcript", targets::transcript);
    replay("connect", targets::connect);
    replay("folder", targets::folder);
    replay("small", targets::small);
}
