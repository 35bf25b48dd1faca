//! The file of `--open-deals`: `deal` lines as in a transcript, four to a round.

use std::path::Path;

use anyhow::anyhow;
use stich_audit::transcript::{DealsError, read_deals};
use stich_client::v1;
use stich_eventlog::convert;

use crate::{files, settings::Game};

pub(crate) fn read(path: &Path, game: Game) -> anyhow::Result<Vec<v1::Deal>> {
    let bytes = files::read_if_there(path)?.ok_or_else(|| anyhow!("there is no such file"))?;
    Ok(parse(&bytes, game)?)
}

fn parse(file: &[u8], game: Game) -> Result<Vec<v1::Deal>, DealsError> {
    Ok(read_deals(file, game.rules())?.iter().map(convert::deal_to_proto).collect())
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
            ("deal", "dole", "no line such as"),
        ] {
            let error =
                parse(TRANSCRIPT.replace(from, to).as_bytes(), Game::Bauernheinrich).unwrap_err();
            assert!(format!("{error:#}").contains(expected), "{error:#}");
        }
    }

    #[test]
    fn three_hands_imply_the_fourth_only_where_play_follows() {
        let read = |text: &str| parse(text.as_bytes(), Game::Bauernheinrich);
        let three = TRANSCRIPT.replace("deal W", "# deal W");
        assert_eq!(read(&three).unwrap(), read(TRANSCRIPT).unwrap());
        let error = read(three.split("# deal W").next().unwrap()).unwrap_err();
        assert!(error.to_string().contains("3 of its four hands"), "{error}");
    }
}
