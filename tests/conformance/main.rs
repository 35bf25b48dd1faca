//! `stich conformance`: sound clients pass, and each scenario catches the flaw that it is for.
#![allow(clippy::unwrap_used, reason = "the helpers of tests")]

use std::{
    collections::HashMap,
    env,
    ffi::OsStr,
    fs::{self, File},
    io::{BufRead, BufReader},
    process::{Command, Output, Stdio},
    sync::LazyLock,
};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

/// Only a client that hangs ever waits for this.
const PATIENT: &str = "--json --timeout 5m";

/// The paths of the example programs, which `cargo test --test conformance` alone would not build.
static EXAMPLES: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--workspace", "--example", "bot", "--example", "flawed_client"]);
    cargo.arg("--message-format=json").args((!cfg!(debug_assertions)).then_some("--release"));
    // Build scripts that watch these would take them for a change.
    for (name, _) in env::vars_os() {
        let is_of_package =
            |it: &str| it.starts_with("CARGO_PKG") || it.starts_with("CARGO_MANIFEST");
        if name.to_str().is_some_and(is_of_package) {
            cargo.env_remove(name);
        }
    }
    let output = cargo.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let program = |line: &Value| {
        Some((line["target"]["name"].as_str()?.to_owned(), line["executable"].as_str()?.to_owned()))
    };
    lines(&output).iter().filter_map(program).collect()
});

fn kit(flags: &str, client: &[impl AsRef<OsStr>]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_stich"));
    command.arg("conformance").args(flags.split_whitespace()).arg("--").args(client);
    command
}

fn lines(output: &Output) -> Vec<Value> {
    let text = String::from_utf8_lossy(&output.stdout);
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Runs one scenario on the client that has these flaws.
fn flawed(scenario: &str, flaws: &[&str]) -> (Option<i32>, Vec<Value>) {
    let client = [&[EXAMPLES["flawed_client"].as_str()], flaws].concat();
    let output = kit(&format!("{PATIENT} --scenario {scenario}"), &client).output().unwrap();
    (output.status.code(), lines(&output))
}

fn assert_passes_everything(example: &str) {
    let output = kit(&format!("{PATIENT} --level 3"), &[&EXAMPLES[example]]).output().unwrap();
    let findings = lines(&output);
    for finding in &findings {
        assert_eq!(finding["verdict"], "pass", "{finding:#}");
    }
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(findings.len(), scenarios().len());
}

fn scenarios() -> Vec<Value> {
    lines(&kit("--list --json", &[""; 0]).output().unwrap())
}

#[test]
fn the_rust_bot_passes_all_levels() {
    assert_passes_everything("bot");
}

/// Without this, a flawed client's failure might have nothing to do with its flaw.
#[test]
fn the_flawed_client_passes_all_levels_when_it_has_no_flaw() {
    assert_passes_everything("flawed_client");
}

macro_rules! caught {
    ($($test:ident: $scenario:literal, $problem:literal;)*) => {
        const CAUGHT: &[&str] = &[$($scenario),*];
        $(#[test]
        fn $test() {
            let (code, findings) = flawed($scenario, &[$scenario]);
            let finding = findings.last().unwrap();
            assert_eq!((code, &finding["verdict"]), (Some(1), &"fail".into()), "{findings:#?}");
            assert!(finding["problem"].as_str().unwrap().contains($problem), "{finding:#}");
        })*
    };
}

caught! {
    a_join_without_a_request_id_is_caught: "lost-join", "before its retry was accepted";
    giving_up_on_a_lost_reply_is_caught: "lost-reply", "before it sent that move again";
    not_watching_again_is_caught: "cut-stream", "before it called Watch again";
    giving_up_on_a_refused_connection_is_caught: "restart", "exited with 1";
    taking_stale_for_a_failure_is_caught: "stale-move", "exited with 1";
    a_short_deadline_without_a_retry_is_caught: "slow-link", "exited with 1";
    expecting_a_view_in_every_message_is_caught: "catch-up", "exited with 1";
    playing_only_cards_is_caught: "forced-pass", "the client's turn since event";
    never_moving_twice_in_a_row_is_caught: "ace-bonus", "the client's turn since event";
    quitting_with_an_empty_hand_is_caught: "going-out", "exited with 0 before";
    not_knowing_a_stalemate_is_caught: "stalemate", "exited with 1; the match is over";
    neither_cutting_nor_signing_is_caught: "honest-server", "without a cut_hash";
    forgetting_the_seat_is_caught: "lobby-restart", "the client's cut is due";
    cutting_on_the_views_word_is_caught: "early-cut", "showed a free seat";
    cutting_without_a_receipt_is_caught: "unsigned-table", "without a valid receipt";
    cutting_twice_is_caught: "second-cut", "with another `after`";
    overlooking_a_swapped_key_is_caught: "swapped-key", "another key";
    overlooking_a_swapped_cut_is_caught: "swapped-cut", "another cut_hash";
    not_verifying_receipts_is_caught: "forged-receipt", "signed by a stranger";
    not_checking_the_chain_is_caught: "forked-history", "contradicts its receipts";
    playing_under_any_version_is_caught: "unknown-version", "that it cannot know";
    not_verifying_actions_is_caught: "forged-action", "that it had not signed";
    counting_a_signature_twice_is_caught: "repeated-action", "used a second time";
    overlooking_a_swapped_secret_is_caught: "swapped-secret", "exited with 0 after the lie";
    not_shuffling_again_is_caught: "stacked-deal", "exited with 0 after the lie";
    not_following_the_cards_is_caught: "unheld-card", "exited with 0 after the lie";
    not_knowing_version_2_is_caught: "called-clock", "exited with 1";
    taking_a_removal_for_the_end_is_caught: "removed", "as if it had played";
    overlooking_a_reservation_is_caught: "wrong-guest", "in a reserved seat";
    letting_the_clock_move_at_will_is_caught: "uncalled-clock", "without a call";
    allowing_any_removal_is_caught: "late-removal", "from a full table";
}

#[test]
fn waiting_for_a_move_that_was_lost_is_caught_by_the_timeout() {
    let client = [&EXAMPLES["flawed_client"], "lost-request"];
    let output = kit("--json --scenario lost-request --timeout 15", &client).output().unwrap();
    let problem = lines(&output)[0]["problem"].to_string();
    assert!(
        problem.contains("still for 15s") && problem.contains("the lost move again"),
        "{problem}"
    );
}

#[test]
fn every_scenario_is_shown_to_fail_and_is_in_the_manual() {
    let tested_apart = ["whole-match", "lost-request"];
    for scenario in scenarios() {
        let name = scenario["scenario"].as_str().unwrap();
        assert!(CAUGHT.contains(&name) || tested_apart.contains(&name), "{name}");
        assert!(
            include_str!("../../docs/conformance.md").contains(&format!("| `{name}` |")),
            "{name}"
        );
    }
}

#[test]
fn a_fault_that_the_client_never_meets_is_no_pass() {
    let (code, findings) = flawed("cut-stream,slow-link,catch-up", &["polls"]);
    let verdicts: Vec<_> = findings.iter().map(|it| it["verdict"].as_str().unwrap()).collect();
    assert_eq!((code, verdicts), (Some(1), vec!["not_reached"; 3]), "{findings:#?}");
}

#[test]
fn poll_serves_as_well_as_watch() {
    let (code, findings) = flawed("cut-stream,slow-link,catch-up,stacked-deal", &["long-polls"]);
    assert_eq!(code, Some(0), "{findings:#?}");
}

#[test]
fn a_client_that_always_stops_passes_no_lie() {
    let (code, findings) = flawed("swapped-key", &["always-stops"]);
    let verdicts: Vec<_> = findings.iter().map(|it| it["verdict"].as_str().unwrap()).collect();
    assert_eq!((code, verdicts), (Some(1), vec!["fail", "not_run"]));
}

#[test]
fn a_client_that_stops_without_evidence_fails() {
    let silenced = ["sh", "-c", r#"exec "$0" 2>/dev/null"#, &EXAMPLES["flawed_client"]];
    let output = kit(&format!("{PATIENT} --scenario swapped-key"), &silenced).output().unwrap();
    assert!(lines(&output)[1]["problem"].to_string().contains("no evidence"), "{output:?}");
}

#[test]
fn a_command_that_does_nothing_fails_and_its_output_is_shown_as_text() {
    let output = kit("", &["sh", "-c", r"seq 5000; printf 'the \033[2J end'"]).output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    for part in ["FAIL  whole-match", "What to fix:", "5000\n", r"the \u{1b}[2J end", "12 not run"]
    {
        assert!(report.contains(part), "{part} is not in:\n{report}");
    }
    assert!(!report.contains("4900"));
}

#[test]
fn what_keeps_the_kit_from_running_exits_with_2() {
    for (flags, cause) in [
        ("", "cannot run ./no-such-client"),
        ("--scenario lost-joni", "lost-join"),
        ("--level 4", "--level"),
        ("--timeout 0", "above zero"),
    ] {
        let output = kit(flags, &["./no-such-client"]).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{output:?}");
    }
}

#[test]
fn what_the_client_started_ends_with_it_even_when_the_kit_is_interrupted() {
    for (ending, code) in [("exit", 1), ("wait", 130)] {
        let folder = tempfile::tempdir().unwrap();
        let (pipe, temporary) = (folder.path().join("pipe"), folder.path().join("tmp"));
        fs::create_dir(&temporary).unwrap();
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let script = format!(r#"exec >"$0"; (sleep 120; echo survived) & echo started; {ending}"#);
        let mut kit = kit(PATIENT, &["sh", "-c", &script, pipe.to_str().unwrap()]);
        let mut running = kit.env("TMPDIR", &temporary).stdout(Stdio::null()).spawn().unwrap();

        let mut said = BufReader::new(File::open(&pipe).unwrap()).lines().map(Result::unwrap);
        assert_eq!(said.next().unwrap(), "started");
        if ending == "wait" {
            kill_process(Pid::from_child(&running), Signal::INT).unwrap();
        }
        assert_eq!(running.wait().unwrap().code(), Some(code));
        assert_eq!(said.next(), None);
        assert_eq!(fs::read_dir(&temporary).unwrap().count(), 0);
    }
}
