//! Transcripts as people type and save them.

use stich_audit::Verdict;

use crate::program::{Desk, audit, case, first_finding};

/// The head of a match that has a name with an umlaut, and goes through all five rounds.
fn clean() -> String {
    case("hardenberg-max-games.txt")
}

fn normalised(file: impl AsRef<[u8]>) -> String {
    let run = Desk::with("a.txt", file).run("convert a.txt");
    run.says(0, &[]);
    run.out
}

/// Rewrites each seat, card and keyword of every line but those of the head.
fn retyped(word: impl Fn(&str) -> Option<String>) -> String {
    let line = |line: &str| match line.split(' ').next() {
        Some("#" | "game" | "option") => line.to_owned(),
        _ => line
            .split(' ')
            .map(|it| word(it).unwrap_or(it.to_owned()))
            .collect::<Vec<_>>()
            .join(" "),
    };
    clean().lines().map(|it| line(it) + "\n").collect()
}

/// With the cards in other words, from the rank's place among `23456789TJQKA` and the suit's among `CSHD`.
fn with_cards(ranks: &str, suits: [&str; 4], card: impl Fn(&str, &str) -> String) -> String {
    retyped(|word| {
        let &[rank, suit] = word.as_bytes() else { return None };
        let rank = ranks.split(' ').nth("23456789TJQKA".find(char::from(rank))?)?;
        Some(card(rank, suits["CSHD".find(char::from(suit))?]))
    })
}

#[test]
fn cards_and_seats_are_read_as_they_are_meant() {
    let (letters, german) =
        ("2 3 4 5 6 7 8 9 10 J Q K A", "2 3 4 5 6 Sieben 8 9 Zehn Bube Dame König As");
    let english = "two three four five six seven eight nine ten jack queen king ace";
    let (symbols, farben) = (["♣", "♠", "♥", "♦"], ["Kreuz", "Pik", "Herz", "Karo"]);
    let seats = |names: [&'static str; 4]| {
        retyped(move |it| Some(names[["N", "E", "S", "W"].iter().position(|&s| s == it)?].into()))
    };
    let expected = normalised(clean());
    for text in [
        with_cards(letters, ["c", "s", "h", "d"], |rank, suit| {
            format!("{suit}{}", rank.to_lowercase())
        }),
        with_cards(letters, ["C", "S", "H", "D"], |rank, suit| format!("{suit} {rank}")),
        with_cards(letters, symbols, |rank, suit| format!("{rank}{suit}")),
        with_cards(letters, symbols, |rank, suit| format!("{suit}\u{fe0f} {rank},")),
        with_cards(german, farben, |rank, suit| format!("{suit}-{rank}")),
        with_cards(german, farben, |rank, suit| format!("{suit} {rank};")),
        with_cards(german, farben, |rank, suit| format!("{suit}{rank}").to_uppercase()),
        with_cards(english, ["clubs", "spades", "hearts", "diamonds"], |rank, suit| {
            format!("{rank} of {suit}")
        }),
        seats(["Nord:", "Ost:", "Süd:", "West:"]),
        seats(["NORTH", "east", "Su\u{308}d", "w"]),
        clean().replace(" -", " \u{2212}").replace(" 200", " +200").replace("pass", "Passt."),
        clean().replace(' ', "\t"),
        clean().replace(' ', "\u{a0}"),
        clean().replace('\n', ",,,\n").replace(' ', ","),
        clean().replace("option max-games 1", "Option: max_games = 1 # just one"),
        clean().replace("\nE 3S", "\nTrick 1: E 3S").replace("\nS 9H  W QH", "\n2. S 9H  W QH"),
        clean().replace(
            "score N -60 E -10 S -40 W -20",
            "Punkte: -60, -10, -40, -20\nRunde 2\nGeber: Ost",
        ),
        clean().replace(
            "4C 6C TC JC KC 7S 8S 3H 4H 8H TD JD AD",
            "♣ K J 10 6 4 ♠ 8 7 ♥ 8 4 3 ♦ A J 10",
        ),
        format!(
            "Game night at Anna's\n=====\nRound table, 3 May\nEast passed although he could play\nRunde 1\n\n{}\n-----\n",
            clean()
        ),
    ] {
        assert_eq!(normalised(&text), expected, "{text}");
    }
}

#[test]
fn any_usual_encoding_and_line_end_is_read() {
    let (text, expected) = (clean(), normalised(clean()));
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let windows = text.replace('\n', "\r\n");
    for file in [
        format!("\u{feff}{windows}").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        windows.chars().map(|c| c as u8).chain([0x1a]).collect(),
        utf16(&format!("\u{feff}{windows}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        utf16(&text, u16::to_le_bytes),
        utf16(&text, u16::to_be_bytes),
    ] {
        assert_eq!(normalised(file), expected);
    }
}

#[test]
fn a_mistake_gets_its_line_its_word_and_the_reason() {
    for (right, wrong, line, reason, message) in [
        ("E 3C 3S", "E 4c 3S", 10, "MALFORMED", "\"4c\": ♣4 is dealt twice, to North and to East"),
        ("E 3C 3S", "E 3S 3S", 10, "MALFORMED", "\"3S\": ♠3 is dealt twice, to East"),
        ("E 3C 3S", "E 3S", 10, "MALFORMED", "East is dealt 12 cards, not 13"),
        ("E 3C 3S", "E 3C 1S", 10, "MALFORMED", "\"1S\" is not a card"),
        ("deal E 3C", "deal N 3C", 10, "MALFORMED", "North has a hand already"),
        (
            "E 3S  S AS",
            "E 3S  W AS",
            13,
            "NOT_YOUR_TURN",
            "\"W AS\": It is South's turn, not West's",
        ),
        (
            "E 3S  S AS",
            "S AS  E 3S",
            13,
            "NOT_YOUR_TURN",
            "North deals round 1, unless a \"dealer\" line",
        ),
        ("E 3S  S AS", "E 3S  S KD", 13, "CARD_NOT_HELD", "South does not hold ♦K"),
        ("E 3S  S AS", "X 3S  S AS", 13, "MALFORMED", "\"X\" is not a seat"),
        ("E 3S  S AS", "E 3S  S PB", 13, "MALFORMED", "single letters are English"),
        ("W TS  N 8S", "W TS  N", 13, "MALFORMED", "after \"N\" there must be a card"),
        (
            "N 4H  E 4S  S AH  W TH",
            "",
            26,
            "SCORE_WRONG",
            "the round is not over; it is North's turn",
        ),
        ("N -60 E -10", "N -50 E -10", 26, "SCORE_WRONG", "North scores -60, not \"-50\""),
        ("N -60 E -10", "N -60 N -10", 26, "MALFORMED", "two scores"),
        ("max-games 1", "max-games", 3, "MALFORMED", "there must be a number of games"),
        ("max-games 1", "max-games 101", 3, "MALFORMED", "more than 100"),
        ("max-games 1", "kontra", 3, "MALFORMED", "\"kontra\" is not an option"),
        ("player N Anna", "round 6", 4, "MALFORMED", "at most 5 rounds"),
        ("player N Anna", "game hardenberg", 4, "MALFORMED", "one match"),
        ("# The last", "Round 2\n#", 1, "MALFORMED", "belongs below \"game\""),
        ("# The last", "option clubs-per-card\n#", 1, "MALFORMED", "belongs below \"game\""),
        ("score N 0 E 200 S 0 W 0", "S 8H", 96, "MATCH_OVER", "the match is over"),
    ] {
        assert!(clean().contains(right), "{right}");
        let report = audit(clean().replacen(right, wrong, 1));
        assert_eq!(first_finding(&report), Some((line, reason)), "{wrong}: {report:?}");
        assert!(report.findings[0].message.contains(message), "{wrong}: {report:?}");
    }
}

#[test]
fn a_dealer_line_decides_who_leads() {
    let text = case("hardenberg-clubs-per-trick.txt");
    assert_eq!(
        first_finding(&audit(text.replace("round 2", "round 2\ndealer W"))).unwrap().1,
        "NOT_YOUR_TURN"
    );
    let later = text.replace("round 2", "round 7\ndealer E");
    assert_eq!(audit(later.clone()).standings, audit(text).standings);
    assert!(normalised(later).contains("round 7\n\ndealer E\n"));
}

#[test]
fn every_wrong_score_is_found_and_the_play_goes_on() {
    let report = audit(clean().replace("N -60", "N 60").replace("E 200", "E 100"));
    let lines: Vec<_> =
        report.findings.iter().map(|it| (it.at.line.unwrap(), it.reason.name())).collect();
    assert_eq!(lines, [(26, "SCORE_WRONG"), (96, "SCORE_WRONG")]);
    assert_eq!((report.verdict(), report.standings), (Verdict::Invalid, audit(clean()).standings));
}

#[test]
fn a_number_may_have_a_thousands_mark() {
    for number in ["1,000", "1.000", "1 000", "-1000"] {
        let text = normalised(format!("game hardenberg\noption threshold {number}"));
        assert_eq!(text, "game hardenberg\noption threshold 1000\n");
    }
}
