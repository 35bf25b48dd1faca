//! What is refused, noted or claimed, where a form could be misread.

use stich_audit::{Content, MOST_MATCHES, NoteKind, Unjudged, Verdict};

use crate::{actions, changed, findings, load, load_all, names, notes, sample};

const FIRST: &str = "S 5D  W 8D  N 9D  E 3D";
const LAST: &str = "W 2H  N AD  E 6D  S TC";

#[test]
fn the_word_that_is_wrong_is_blamed() {
    for (name, from, to, expected) in [
        ("base", "S 5D", "S Kreuz X", "line 11: \"X\" is not a rank for \"Kreuz\""),
        ("base", "S 5D", "S Dame Hertz", "line 11: \"Hertz\" is not a suit"),
        ("base", "S 5D", "Karla 5D", "line 11: \"Karla\" is not a seat"),
        ("base", "W 8D", "W KB", "line 11: \"KB\" is not a card"),
        ("base", "W 8D", "W 8D 7 E", "line 11: \"E\" is not a suit"),
        ("base", "W 8D", "W 8D (too high", "line 11: \"too\" is not"),
        ("base", "deal N 3C", "N 3C", "line 7: \"N\" and 13 cards could be a hand or play"),
        ("base", "5C QC 8S", "5C 8S", "line 10: \"deal\": West is dealt 12 cards"),
        ("base", "round 2", "round 2: 5D 8D", "line 6: \"5D\" is not a round's title"),
        ("base", "S 5D", "request-end", "line 11: \"request-end\" takes no turn"),
        ("base", LAST, "W 2H  N AD  E 6D  S TC  W 2H", "(round 2 is over"),
        ("german-letters", "Kreuz 7", "Kreuz X", "line 7: \"X\" is not a rank"),
        ("hand-run-together", "♥T3", "♥X3", "line 7: \"♥X3\" is not"),
        ("mail-wrapped-72", "Herz-10", "Herz-X", "line 8: \"X\" is not a rank"),
        (
            "rows-no-seats",
            "9D 3D\n2.",
            "9D\n2.",
            "line 12: a new trick starts here, but trick 1 has 3",
        ),
        ("rows-no-seats", "2. KD QD TD 4H\n", "", "line 12: \"3\": the next trick is number 2"),
        ("spreadsheet-seat-columns", "9D;3D;5D", "9D;;5D", "line 13: a new trick starts here"),
        ("spreadsheet-seat-columns", "9D;3D;5D", "9D;3X;5D", "line 12: \"3X\" is not"),
        ("spreadsheet-header-row", "1;S;5D", "1;X;5D", "line 12: \"X\" is not a seat"),
        ("names-for-seats", "E Björn", "E Anna", "line 11: \"Anna\" could be North or East"),
        ("rows-no-seats", "N Anna", "N KD", "line 12: \"KD\" could be a player or a move"),
        ("winner-arrow", "  E 3D → N", " → N", "line 11: \"N\": no trick ends here"),
        ("numbers-hash", "S TC", "S TX", "line 23: \"TX\" is not a card"),
        ("spreadsheet-header-row", "Spieler", "Mensch", "line 12: \"S\" could have led"),
        ("rows-no-seats", "9D 3D", "9D 3D (Stich an West)", "goes to North, not to \"West\""),
        ("rows-no-seats", "9D 3D", "9D 3D - Deniz", "goes to North, not to \"Deniz\""),
        ("base", LAST, "W 2H  N AD  E 6D\n\nKarla TC", "line 25: \"Karla\" is not"),
        ("mail-signature", "Viele", "W 2X\nViele", "line 26: \"2X\" is not a card"),
    ] {
        let found = findings(&load(changed(name, from, to)));
        assert!(found.contains(expected), "{to}: {found}");
    }
}

#[test]
fn these_say_the_same_as_the_base() {
    for (name, from, to) in [
        ("base", FIRST, "(S 5D) (W 8D) [N 9D] E (3D)"),
        ("base", FIRST, "S 5D → W 8D → N 9D → E 3D -> Anna"),
        ("base", FIRST, "S 5D  W 8D (a remark that a\nmail has wrapped) N 9D  E\n3D"),
        ("base", FIRST, "5 ♦ 8 ♦ 9 ♦ 3 ♦"),
        ("base", FIRST, "1st trick: Carla plays 5D, 8D, 9D!, 3D # West should duck"),
        ("base", FIRST, "#1 fan of this\nStich # 1\nS 5D  W 8D  N 9D  E 3D #2 is better"),
        ("base", "N 5S  E 6S  S 7S  W TS", "S 5 S 6 S 7 S 10"),
        ("base", LAST, "--\nW 2H  N AD  E 6D  S TC\n--\nAnna Ost\nHauptstr. 7c"),
        ("base", FIRST, "S leads the 5 of diamonds, W 8D and N 9D, dann E 3D, won by Anna"),
        ("base", FIRST, "5D - 8D - 9D - 3D = N"),
        ("base", "round 2", "2. Runde: keine Kreuz, Björn gibt"),
        ("hand-run-together", "♠AQ5 ♥T3 ♦AK97", "♠AD5♥103\nKaro: AK97"),
        ("chat-code-fence", "S TC\n```", "S TC\n```\nWho is right?"),
        ("spreadsheet-seat-columns", "Stich;N;E;S;W", "#;Anna;Ost (Björn);Süd Carla;W;Notiz"),
        ("spreadsheet-seat-columns", "TC;2H", "TC;2H;\"well, well\"\nPunkte;-20;0;-20;-100"),
    ] {
        let loaded = load(changed(name, from, to));
        assert_eq!((findings(&loaded), notes(&loaded)), Default::default(), "{to}");
        assert_eq!(actions(&loaded), actions(&load(sample("base"))), "{to}");
    }
}

#[test]
fn play_that_is_passed_over_gets_a_note() {
    for (from, to, line) in [
        (LAST, "# W 2H  N AD  E 6D  S TC", 23),
        (LAST, "# 13. 2H AD 6D TC", 23),
        (LAST, "W 2H // Anna AD, and so on", 23),
        (LAST, "W 2H {N AD}", 23),
        (LAST, "W 2H (AD)", 23),
        (LAST, "2H (N)", 23),
        (LAST, "\nThanks,\nAnna", 24),
        ("game", "S 5D  W 8D\ngame", 1),
        ("game", "Round 3 of the league\ngame", 1),
    ] {
        let loaded = load(changed("base", from, to));
        assert_eq!(
            (findings(&loaded), notes(&loaded)),
            (String::new(), vec![(line, NoteKind::PassedOver)]),
            "{to}"
        );
    }
}

#[test]
fn a_wrong_winner_is_found_and_the_play_goes_on() {
    let loaded = load(changed("winner-arrow", "E 3D → N", "E 3D → Deniz"));
    assert_eq!(
        findings(&loaded),
        "line 11: the trick goes to North, not to \"Deniz\" [SCORE_WRONG]\n"
    );
    assert_eq!(actions(&loaded).len(), 52);
}

#[test]
fn players_are_told_apart() {
    let four = ["Anna", "Björn", "Carla", "Deniz"];
    for (lines, expected) in [
        ("Spieler: N Anna O Björn S Carla W Deniz", four),
        ("Spieler: Anna, Björn, Carla, Deniz # as always", four),
        ("Spieler: Anna, Björn, Carla und Deniz", four),
        ("Spieler: Carla Süd, Deniz West, Anna Nord, Björn Ost", four),
        ("players Carla (S), Deniz (W), Anna (N), Björn (O)", four),
        ("\"Spieler\",\"N\",\"Anna\",\"O\",\"Björn\"\nSpieler;S;Carla;W;Deniz;;", four),
        ("player N Kanye West", ["Kanye West", "-", "-", "-"]),
        ("player N Smith, E. J.", ["Smith, E. J.", "-", "-", "-"]),
        ("player N \"Anna, Ost Björn\"", ["Anna, Ost Björn", "-", "-", "-"]),
        ("player N Anna # then, E Björn", ["Anna", "-", "-", "-"]),
        ("player N “Big” Joe\nplayer E 'Nr. #1' # hm", ["“Big” Joe", "Nr. #1", "-", "-"]),
        ("player N a, E b\nplayer E c\nplayer S d\nplayer W e", ["a, E b", "c", "d", "e"]),
    ] {
        let loaded = load(format!("game hardenberg\n{lines}"));
        assert_eq!((findings(&loaded).as_str(), names(&loaded)), ("", expected));
        assert_eq!(names(&load(loaded.to_transcript())), expected);
    }
    for name in ["N West", "N Anna (Geber)"] {
        let loaded = load(changed("base", "N Anna", name));
        assert_eq!(
            (actions(&loaded).len(), notes(&loaded)),
            (52, vec![(2, NoteKind::TwoMeanings)])
        );
    }
}

#[test]
fn an_evening_keeps_its_players_and_outlasts_a_mistake() {
    let two = sample("two-bauernheinrich");
    let (bare, named) = two.split_at(two.rfind("game").unwrap());
    let play = bare.strip_prefix("game bauernheinrich").unwrap();
    let evening = [
        named,
        "Spiel 2",
        &play.replace("\nS ", "\nCarla "),
        play,
        "Nach dem Essen\n",
        &bare.replace("W TS", "W TX"),
        "Runde 5\n",
        bare,
    ];
    let matches = load_all(evening.concat());
    let verdicts: Vec<_> = matches.iter().map(|it| (it.report.verdict(), names(it)[2])).collect();
    let [valid, invalid] = [Verdict::Valid, Verdict::Invalid].map(|it| (it, "Carla"));
    assert_eq!(verdicts, [valid, valid, valid, invalid, valid]);
    let too_many = "game bauernheinrich\nN 7H\n".repeat(MOST_MATCHES + 1);
    assert_eq!(Content::all_in(too_many.into()).unwrap_err(), Unjudged::TooManyMatches);
}

#[test]
fn what_a_heading_says_of_the_match_holds() {
    let played = |heading: &str| load(format!("{heading}\n1. 3C 4C 5C 6C")).to_transcript();
    let expected = played("game hardenberg\noption clubs-per-card\nround 2");
    assert!(expected.contains("round 2") && expected.contains("clubs-per-card"), "{expected}");
    for heading in [
        "Spiel Hardenberg (Runde 2)\nclubs-per-card",
        "Spiel: Hardenberg, Runde 2, clubs-per-card",
        "Hardenberg\nRunde 2 (clubs-per-card)",
        "Hardenberg, Runde 3\ngame hardenberg (Friday)\nround 2: no clubs, clubs per card",
    ] {
        assert_eq!(played(heading), expected, "{heading}");
    }
}

#[test]
fn a_dash_is_not_guessed_at_where_it_could_be_a_pass() {
    for play in ["9D - 8D", "9D 8D –", "Zug;N;O;S;W\n1;;9D;-;8D"] {
        let found = findings(&load(format!("game hardenberg\nround 5\n{play}")));
        assert!(found.contains("\"-\" could be a pass"), "{play}: {found}");
    }
    for play in ["E 9D - S 8D", "Karo-9 Karo-8 # a - b"] {
        assert_eq!(findings(&load(format!("game hardenberg\nround 5\n{play}"))), "", "{play}");
    }
}
