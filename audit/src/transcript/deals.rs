//! The deals of a file alone, to play them again.

use stich_engine::{Deal, Hands, Rules};
use stich_proto::Printable;

use super::{
    Statement, Step, decode,
    line::Line,
    names::Names,
    reader::{Lines, Reader},
    vocabulary::Keyword,
};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum DealsError {
    #[error("line {0}: {why}", why = Printable(.1))]
    Wrong(u32, String),
    #[error("the deal that ends at line {line} has {hands} of its four hands")]
    Incomplete { line: u32, hands: u8 },
    #[error("it has no line such as `deal N 7C 8C …`")]
    NoDeal,
}

/// The deals that a file's `deal` lines make. It needs no `game` line, and nothing else is judged.
pub fn read_deals(file: &[u8], rules: Rules) -> Result<Vec<Deal>, DealsError> {
    let (text, nobody) = (decode(file), Names::default());
    let (mut deals, mut hands, mut last_line) = (Vec::new(), Hands::default(), 0);
    let given = |hands: &Hands| hands.seats_where(|it| !it.is_empty());
    for (passage, text) in Reader::new(Lines { text: &text, number: 1 }, rules, false) {
        if let Some(mistake) = passage.mistake {
            let mut line = Line::new(text, 0, &nobody);
            line.take_comments();
            if line.keyword() == Some(Keyword::Deal) {
                return Err(DealsError::Wrong(mistake.line, mistake.message));
            }
        }
        for Step { line, statement } in passage.steps {
            match statement {
                Statement::Deal(seat, _) if !hands[seat].is_empty() => {
                    return Err(DealsError::Wrong(line, format!("{seat} has a hand already")));
                }
                Statement::Deal(seat, cards) if cards.len() != rules.hand_size() as usize => {
                    let (has, size) = (cards.len(), rules.hand_size());
                    let message = format!("{seat} is dealt {has} cards, not {size}");
                    return Err(DealsError::Wrong(line, message));
                }
                Statement::Deal(seat, cards) => {
                    (hands[seat], last_line) = (cards.iter().map(|it| it.0).collect(), line);
                }
                // Only where play follows is it plain that no fourth hand was meant to.
                _ if statement.is_play() && given(&hands).len() == 3 => {
                    let rest = hands.0.into_iter().fold(rules.deck(), |rest, hand| rest - hand);
                    hands.0.iter_mut().filter(|it| it.is_empty()).for_each(|it| *it = rest);
                }
                _ if statement.is_play() && !given(&hands).is_empty() => {
                    return Err(DealsError::Incomplete {
                        line: last_line,
                        hands: given(&hands).len(),
                    });
                }
                _ => {}
            }
            if given(&hands).len() == 4 {
                let deal = Deal::new(rules, std::mem::take(&mut hands));
                deals.push(deal.map_err(|why| DealsError::Wrong(last_line, why.to_string()))?);
            }
        }
    }
    match given(&hands).len() {
        0 if deals.is_empty() => Err(DealsError::NoDeal),
        0 => Ok(deals),
        hands => Err(DealsError::Incomplete { line: last_line, hands }),
    }
}
