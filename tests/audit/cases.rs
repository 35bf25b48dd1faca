//! Files that a separate implementation wrote give its results.

use serde_json::Value;

use crate::program::{case, cases, on_cases};

/// Lists of standings are compared whole. Findings must start with those expected, and the notes
/// must have one of each kind expected.
fn assert_contains(name: &str, actual: &Value, expected: &Value) {
    let fits = |actual: &Value, expected: &Value| {
        expected.as_object().unwrap().iter().all(|(key, value)| actual[key] == *value)
    };
    for (key, expected) in expected.as_object().unwrap() {
        let items = || expected.as_array().unwrap().iter();
        let holds = match key.as_str() {
            "findings" => items().enumerate().all(|(index, it)| fits(&actual[key][index], it)),
            "notes" => {
                items().all(|it| actual[key].as_array().unwrap().iter().any(|note| fits(note, it)))
            }
            _ => actual[key] == *expected,
        };
        assert!(holds, "{name}: {key} is {}, not {expected}", actual[key]);
    }
}

#[test]
fn every_case_gives_its_expected_result_and_exit_code() {
    let expected: Value = serde_json::from_str(&case("expected.json")).unwrap();
    let files = std::fs::read_dir(cases())
        .unwrap()
        .map(|it| it.unwrap().file_name().into_string().unwrap());
    let files: Vec<_> = files.filter(|it| it.ends_with(".txt") || it.ends_with(".stich")).collect();
    assert_eq!(files.len(), expected.as_object().unwrap().len());
    for name in files {
        let run = on_cases(&format!("audit --json {name}"));
        let [report] = &run.json()[..] else { panic!("{run:?}") };
        assert_contains(&name, report, &expected[&name]);
        assert_eq!(run.code, i32::from(report["verdict"] == "invalid"), "{name}");
        assert_eq!(report["findings"].as_array().unwrap().len(), run.code as usize, "{name}");
    }
}

#[test]
fn the_json_starts_with_the_promised_fields() {
    let report = &on_cases("audit --json hardenberg-aborted.stich").json()[0];
    let keys: Vec<_> = report.as_object().unwrap().keys().take(7).collect();
    assert_eq!(
        keys,
        ["verdict", "match_id", "server_key", "trusted", "findings", "notes", "standings"]
    );
    assert_eq!(report["match_id"], "jnpbdht6ydqhczs4n4qhrco2ee");
    assert_eq!(report["notes"][0]["sequence"], 68);
    assert_eq!(report["standings"], serde_json::json!([]));
}

#[test]
fn each_seats_actions_are_counted_by_who_chose_them() {
    let seats = &on_cases("audit --json hardenberg.stich").json()[0]["seats"];
    let tally = |seat: usize| {
        ["signed", "unsigned", "by_bot", "by_clock"].map(|it| seats[seat][it].as_u64().unwrap())
    };
    assert_eq!(
        [0, 1, 2, 3].map(tally),
        [[129, 0, 0, 2], [9, 0, 119, 3], [0, 128, 0, 4], [0, 128, 0, 3]]
    );
}

#[test]
fn a_running_round_is_named_with_the_events_that_it_leaves_unchecked() {
    on_cases("audit hardenberg-running.stich").says(
        0,
        &["unfinished, signer unconfirmed", "events 60 to 67 could be checked only against"],
    );
}

#[test]
fn false_passes_are_listed_whether_caught_or_not() {
    let caught = &on_cases("audit --json hardenberg-earlier-false-pass.txt").json()[0];
    let expected = serde_json::json!([{"line": 12, "seat": "E", "fitted": ["4D"], "caught": true}]);
    assert_eq!((&caught["false_passes"], &caught["notes"]), (&expected, &serde_json::json!([])));
    on_cases("audit hardenberg-false-pass-stands.txt")
        .says(0, &["East passed in round 5 although ♠7 ♠A ♦10 fitted, and was not caught"]);
    on_cases("audit --json hardenberg-ace-bonus-declined.txt").says(0, &[r#""false_passes":[]"#]);
}
