//! `show` and `html`, as programs. The page itself is tested by `web/test/replay.test.mjs`.

use std::{fs, process::Stdio};

use crate::{case, complaint, playback, replay, stepper, support};

#[test]
fn show_prints_a_whole_match() {
    for name in
        ["bauernheinrich.stich", "hardenberg-running.stich", "hardenberg-false-pass-challenged.txt"]
    {
        insta::assert_snapshot!(name, replay(&["show", &case(name)]));
    }
}

#[test]
fn show_at_prints_the_table_that_step_draws() {
    let printed = replay(&["show", &case("hardenberg.stich"), "--at", "22", "--as", "W"]);
    let drawn = stepper(&playback("hardenberg.stich"), "g22\nw").screen().to_text(80, 24);
    let (printed, drawn): (Vec<_>, Vec<_>) = (printed.lines().collect(), drawn.lines().collect());
    assert_eq!(printed[..17], drawn[..17]);
    assert_eq!(printed[17..], drawn[20..22]);
}

#[test]
fn show_at_the_end_of_a_round_prints_the_next_deal_too() {
    let printed = replay(&["show", &case("hardenberg.stich"), "--at", "61"]);
    assert!(printed.contains("Round 1 ends") && printed.contains("East deals round 2"));
}

#[test]
fn the_bytes_depend_on_the_match_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(case("bauernheinrich.stich"), folder.path().join("copy")).unwrap();
    for command in ["show", "html", "review"] {
        let mut elsewhere = support::command(support::REPLAY);
        elsewhere.args([command, "copy"]).current_dir(folder.path());
        elsewhere.envs([("TZ", "Asia/Tokyo"), ("COLUMNS", "40"), ("RAYON_NUM_THREADS", "7")]);
        let printed = replay(&[command, &case("bauernheinrich.stich")]);
        assert!(elsewhere.output().unwrap().stdout == printed.as_bytes(), "{command}");
    }
}

#[test]
fn bad_arguments_are_named() {
    let record = case("hardenberg.stich");
    for command in ["show", "step", "html", "review"] {
        assert!(complaint(&[command, &record, "--at", "531"]).contains("1 to 530"));
        assert!(complaint(&[command, &record, "--at", "0"]).contains("1 to 530"));
        assert!(complaint(&[command, &record, "--as", "X"]).contains("N, E, S or W"));
        assert!(complaint(&[command, "no-such-file"]).contains("no-such-file"));
    }
    assert!(complaint(&["step", &record]).contains("show --at"));
}

#[test]
fn a_damaged_record_is_shown_up_to_the_damage() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut bytes = fs::read(case("bauernheinrich.stich")).unwrap();
    let hash = playback("bauernheinrich.stich").loaded().log.as_ref().unwrap().events[39].hash.0;
    let link = bytes.windows(32).position(|it| it == hash).unwrap();
    bytes[link] ^= 1;
    fs::write(&file, bytes).unwrap();
    let printed = replay(&["show", file.path().to_str().unwrap(), "--at", "40", "--as", "N"]);
    assert!(printed.contains("event 40/40") && printed.contains("CHAIN_BROKEN"), "{printed}");
}

#[test]
fn a_name_holds_no_escape_code() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = fs::read_to_string(case("bauernheinrich.txt")).unwrap();
    fs::write(&file, text.replace("Anna", "\u{1b}[2J\u{202e}山田")).unwrap();
    let path = file.path().to_str().unwrap();
    for args in [&["show", path][..], &["show", path, "--at", "9"], &["review", path]] {
        let printed = replay(args);
        assert!(printed.contains("山田") && !printed.contains(['\u{1b}', '\u{202e}']), "{printed}");
    }
}

#[test]
fn html_replaces_no_file_unasked() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "precious").unwrap();
    let (source, path) = (case("bauernheinrich.txt"), file.path().to_str().unwrap());
    assert!(complaint(&["html", &source, "--output", path]).contains("--force"));
    assert_eq!(fs::read_to_string(path).unwrap(), "precious");
    replay(&["html", &source, "--output", path, "--force", "--no-review"]);
    assert!(fs::read_to_string(path).unwrap().starts_with("<!doctype html>"));
}

#[test]
fn the_page_of_one_game_is_under_500_kib() {
    assert!(replay(&["html", &case("hardenberg-max-games.txt")]).len() < 500 * 1024);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut command = support::command(support::REPLAY);
    command.args(["html", &case("hardenberg.stich"), "--no-review"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
