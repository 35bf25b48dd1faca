//! `stich-replay review`.

use std::fs;

use serde_json::Value;

use crate::{case, complaint, replay};

fn decisions(path: &str, flags: &[&str]) -> Vec<Value> {
    let json = replay(&[&["review", path, "--json"], flags].concat());
    serde_json::from_str::<Value>(&json).unwrap()["decisions"].as_array().unwrap().clone()
}

fn of_text(transcript: &str) -> Vec<Value> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, transcript).unwrap();
    decisions(file.path().to_str().unwrap(), &[])
}

const QUEENS: &str = "game hardenberg
round 3
dealer W
deal N 2C 3C 4C 5C 6C 7C 8C 9C TC JC QC KC 5H
deal E 2S 3S 4S 5S 6S 7S 8S 9S TS JS QS KS QH
deal S 2D 3D 4D 5D 6D 7D 8D 9D TD JD QD KD 3H
deal W AC AS AD 2H 4H 6H 7H 8H 9H TH JH KH AH
N 5H  E QH  S 3H  W AH
";

#[test]
fn winning_a_queen_that_could_be_ducked_is_costly() {
    let last = of_text(QUEENS).pop().unwrap();
    assert_eq!((&last["seat"], &last["played"]), (&"W".into(), &"AH".into()));
    assert_eq!(last["costly"], true);
    assert!(last["cost"].as_f64().unwrap() > 30.0, "{last}");
}

#[test]
fn a_seat_is_judged_by_what_it_knew_and_not_by_the_other_hands() {
    let swapped = QUEENS.replace("QS", "??").replace("2D", "QS").replace("??", "2D");
    assert_eq!(of_text(QUEENS), of_text(&swapped));
}

#[test]
fn forced_moves_are_no_decisions() {
    let seats: Vec<_> = of_text(QUEENS).iter().map(|it| it["seat"].clone()).collect();
    assert_eq!(seats, ["N", "W"]);
}

#[test]
fn the_seed_decides_and_a_part_is_as_in_the_whole() {
    let record = case("bauernheinrich.stich");
    let whole = decisions(&record, &[]);
    assert_ne!(whole, decisions(&record, &["--seed", "2"]));
    let south: Vec<_> = whole.iter().filter(|it| it["seat"] == "S").cloned().collect();
    assert_eq!(decisions(&record, &["--as", "S"]), south);
    assert_eq!(decisions(&record, &["--at", &whole[9]["at"].to_string()]), [whole[9].clone()]);
}

#[test]
fn a_margin_covers_what_another_seed_finds() {
    let of_seed = |seed| decisions(&case("hardenberg.stich"), &["--round", "3", "--seed", seed]);
    let (first, second) = (of_seed("1"), of_seed("2"));
    let number = |it: &Value, field: &str| it[field].as_f64().unwrap();
    let pairs = first.iter().zip(&second);
    let pairs: Vec<_> =
        pairs.filter(|(a, b)| a["best"] == b["best"] && number(a, "margin") > 0.0).collect();
    let is_covered = |(a, b): &&(&Value, &Value)| {
        (number(a, "cost") - number(b, "cost")).abs()
            <= number(a, "margin").hypot(number(b, "margin"))
    };
    let covered = pairs.iter().filter(is_covered).count();
    assert!(pairs.len() >= 8 && covered * 4 >= pairs.len() * 3, "{covered} of {}", pairs.len());
}

#[test]
fn each_players_costliest_moves_are_listed_first() {
    let record = case("bauernheinrich.stich");
    let (text, all) = (replay(&["review", &record, "--top", "1"]), decisions(&record, &[]));
    for seat in ["N", "E", "S", "W"] {
        let own = all.iter().filter(|it| it["seat"] == seat);
        let worst = own.max_by(|a, b| a["cost"].as_f64().partial_cmp(&b["cost"].as_f64()).unwrap());
        assert!(text.contains(&format!("  event {}: ", worst.unwrap()["at"])), "{text}");
    }
    assert_eq!(text.matches("  event ").count(), 4);
}

#[test]
fn the_clocks_moves_and_secret_rounds_are_left_out() {
    assert!(complaint(&["review", &case("hardenberg.stich"), "--at", "44"]).contains("no such"));
    let running = case("hardenberg-running.stich");
    assert!(decisions(&running, &[]).iter().all(|it| it["round"] == 1));
    assert!(replay(&["review", &running]).contains("Round 2 is still secret"));
}
