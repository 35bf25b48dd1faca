//! The file of `--open-deals`: `deal` lines as in a transcript, four to a round.

use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use stich_client::v1;
use stich_engine::Rules;
use stich_eventlog::convert;

use crate::{files, settings::Game};

pub(crate) fn read(path: &Path, game: Game) -> anyhow::Result<Vec<v1::Deal>> {
    let bytes = files::read_if_there(path)?.ok_or_else(|| anyhow!("there is no such file"))?;
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    let text = if is_garbled { encoding_rs::WINDOWS_1252.decode(&bytes).0 } else { text };
    parse(&text, game)
}

fn parse(text: &str, game: Game) -> anyhow::Result<Vec<v1::Deal>> {
    let rules = match game {
        Game::Hardenberg => Rules::Hardenberg(Default::default()),
        Game::Bauernheinrich => Rules::Bauernheinrich,
    };
    let (mut deals, mut deal) = (Vec::new(), v1::Deal::default());
    for (line, number) in text.lines().zip(1..) {
        let place = || format!("line {number}");
        deal.hands.extend(hand(line).with_context(place)?);
        if deal.hands.len() == v1::Seat::ALL.len() {
            let checked = convert::deal(rules, &std::mem::take(&mut deal), &place())?;
            deals.push(convert::deal_to_proto(&checked));
        }
    }
    ensure!(deal.hands.is_empty(), "the last deal has {} of its four hands", deal.hands.len());
    ensure!(!deals.is_empty(), "it has no line such as `deal N 7C 8C …`");
    Ok(deals)
}

/// `None` for any line but a `deal`, so that a whole transcript can be given.
fn hand(line: &str) -> anyhow::Result<Option<v1::Hand>> {
    let line = line.split('#').next().unwrap_or_default();
    let is_gap = |c: char| c.is_whitespace() || ",:;".contains(c);
    let mut words = line.split(is_gap).filter(|word| !word.is_empty());
    if !words.next().is_some_and(|word| word.eq_ignore_ascii_case("deal")) {
        return Ok(None);
    }
    let seat: v1::Seat = words.next().unwrap_or_default().parse()?;
    let cards = words.map(str::parse).collect::<Result<_, _>>()?;
    Ok(Some(v1::Hand { seat: seat.into(), cards, card_count: 0 }))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRANSCRIPT: &str = include_str!("../../tests/cases/bauernheinrich.txt");

    #[test]
    fn a_mistake_gets_its_line_and_its_reason() {
        for (from, to, expected) in [
            ("deal E 7C", "deal E 7X", "line 8: \"7X\" is not a card"),
            ("deal E 7C", "deal E 8C", "line 10: ♣8 is dealt twice"),
            ("deal W", "# deal W", "3 of its four hands"),
            ("deal", "dole", "no line such as"),
        ] {
            let error = parse(&TRANSCRIPT.replace(from, to), Game::Bauernheinrich).unwrap_err();
            assert!(format!("{error:#}").contains(expected), "{error:#}");
        }
    }
}
