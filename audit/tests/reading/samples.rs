//! The files of `tests/transcripts`. All are made up, and most are `base.txt` in another form.

use stich_audit::{Match, Verdict, transcript::read_deals};
use stich_engine::Rules;

use crate::{SAMPLES, actions, findings, load, load_all, names, notes, sample};

const NOT_THE_BASE: [&str; 3] =
    ["hash-hides-illegal-card", "two-bauernheinrich", "open-deals-blatt"];

fn forms_of_the_base() -> Vec<String> {
    let stem = |it: std::fs::DirEntry| it.path().file_stem().unwrap().to_str().unwrap().to_owned();
    let all = std::fs::read_dir(SAMPLES).unwrap().map(|it| stem(it.unwrap()));
    let forms: Vec<_> = all.filter(|it| !NOT_THE_BASE.contains(&it.as_str())).collect();
    assert!(forms.len() >= 24);
    forms
}

#[track_caller]
fn assert_is_the_base(loaded: &Match, name: &str, text: &str) {
    let base = load(sample("base"));
    assert_eq!((findings(loaded), notes(loaded)), Default::default(), "{text}");
    assert_eq!(actions(loaded), actions(&base), "{text}");
    assert_eq!(loaded.report.shuffled_deals, base.report.shuffled_deals, "{text}");
    assert_eq!(loaded.report.standings.unwrap().0.map(|it| it.points), [-20, 0, -20, -100]);
    assert_eq!((loaded.report.round, loaded.report.verdict()), (2, Verdict::Unfinished));
    let north = if name == "smart-quote-name" { "Anna #1" } else { "Anna" };
    assert_eq!(names(loaded), [north, "Björn", "Carla", "Deniz"], "{text}");
}

#[test]
fn each_form_gives_the_same_match() {
    for name in forms_of_the_base() {
        assert_is_the_base(&load(sample(&name)), &name, &name);
    }
}

#[test]
fn so_does_each_way_of_saving_it() {
    let each_line =
        |text: &str, line: fn(&str) -> String| text.lines().map(|it| line(it) + "\n").collect();
    for name in forms_of_the_base() {
        let text = sample(&name);
        let saved: [String; 11] = [
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
            text.replace('\n', "\r"),
            text.replace('\n', "\n\n"),
            text.trim_end().to_owned(),
            text.replace(';', ","),
            text.replace(';', "\t"),
            text.replace(';', " | "),
            text.replace("  ", "\u{a0}"),
            format!("Freitag bei Anna\n\n{text}"),
            each_line(&text, |it| format!("  {it} \t")),
            each_line(&text, |it| match it.contains(';') {
                true => format!("\"{}\";;", it.replace(';', "\";\"")),
                false if it.starts_with(['`', '-']) => it.to_owned(),
                false => format!("{it};;;"),
            }),
        ];
        for text in saved {
            assert_is_the_base(&load(text.clone()), &name, &text);
        }
        let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_is_the_base(&load(utf16), &name, &text);
    }
}

#[test]
fn one_file_may_have_lines_in_two_encodings() {
    let text = sample("hand-run-together");
    let (head, tail) = text.split_once('ö').unwrap();
    assert_is_the_base(&load([head.as_bytes(), b"\xf6", tail.as_bytes()].concat()), "", &text);
}

#[test]
fn a_hash_before_a_tricks_number_hides_nothing() {
    let found = findings(&load(sample("hash-hides-illegal-card")));
    assert!(
        found.starts_with("line 11: \"W JD\"") && found.contains("MUST_FOLLOW_SUIT"),
        "{found}"
    );
}

#[test]
fn each_game_line_starts_a_match() {
    let verdicts: Vec<_> =
        load_all(sample("two-bauernheinrich")).iter().map(|it| it.report.verdict()).collect();
    assert_eq!(verdicts, [Verdict::Valid; 2]);
}

#[test]
fn open_deals_are_read_in_any_form() {
    let deals = read_deals(sample("open-deals-blatt").as_bytes(), Rules::Bauernheinrich).unwrap();
    assert_eq!(deals.len(), 2);
    assert_eq!(deals[0].hands().0[0], deals[1].hands().0[1]);
    let deals = |text: &str| read_deals(text.as_bytes(), Rules::ALL[0]).unwrap();
    for name in forms_of_the_base().into_iter().filter(|it| it != "no-deals") {
        assert_eq!(deals(&sample(&name)), load(sample("base")).report.shuffled_deals, "{name}");
    }
    let kitchen = include_str!("../../../docs/examples/kitchen.txt");
    assert_eq!(deals(kitchen), load(kitchen).report.shuffled_deals);
}
