//! The commands of `docs/disputes.md` and `docs/transcripts.md` print what those pages show.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod examples;
#[allow(dead_code)]
#[path = "../audit/table.rs"]
mod table;

use std::{
    path::{Path, PathBuf},
    process::Command,
};

/// In a page, it stands for any number of lines.
const GAP: &str = "…";

fn docs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("docs")
}

/// At spaces, but not within quotes.
fn split(command: &str) -> Vec<&str> {
    let parts = command.split('"').zip([false, true].into_iter().cycle());
    let words = parts
        .map(|(it, is_quoted)| if is_quoted { vec![it] } else { it.split_whitespace().collect() });
    words.flatten().collect()
}

fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if line.trim() == GAP => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}

/// Runs each command of the page's `console` blocks in `docs/examples`, and returns how many.
fn run_commands_of(page: &str) -> usize {
    let page = std::fs::read_to_string(docs().join(page)).unwrap().replace("\r\n", "\n");
    let blocks = page.split("```console").skip(1).map(|it| it.split("\n```").next().unwrap());
    let commands: Vec<_> =
        blocks.flat_map(|block| block.split("\n$ stich-replay ").skip(1)).collect();
    for command in &commands {
        let (arguments, shown) = command.split_once('\n').unwrap();
        let mut program = Command::new(env!("CARGO_BIN_EXE_stich-replay"));
        let output =
            program.current_dir(docs().join("examples")).args(split(arguments)).output().unwrap();
        let printed = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
        let (shown, lines): (Vec<_>, Vec<_>) = (shown.lines().collect(), printed.lines().collect());
        assert!(fits(&shown, &lines), "stich-replay {arguments} prints:\n{printed}");
    }
    commands.len()
}

#[test]
fn the_disputes_are_answered_as_the_manual_shows() {
    assert!(run_commands_of("disputes.md") >= 10);
}

#[test]
fn the_transcripts_are_read_as_the_manual_shows() {
    assert!(run_commands_of("transcripts.md") >= 3);
    let [page, file] = ["transcripts.md", "examples/kitchen.txt"]
        .map(|it| std::fs::read_to_string(docs().join(it)).unwrap());
    assert!(page.contains(&file));
    assert!(page.contains(include_str!("../../docs/examples/no-hands.txt")));
}
