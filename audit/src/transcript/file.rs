//! A whole file: its matches, and the text around them.

use stich_engine::{Rules, Seat};

use super::{
    Mistake, Statement, Step, Transcript, any_game,
    asides::ALL_BRACKETS,
    line::Line,
    names::Names,
    passage::Passage,
    reader::{Lines, Reader},
    statement::Setting,
    vocabulary,
};
use crate::{MOST_MATCHES, Unjudged};

/// The matches of a file. There is at least one.
pub(crate) fn matches(text: &str) -> Result<Vec<Transcript>, Unjudged> {
    let all = Lines { text, number: 1 };
    let starts = game_lines(all)?;
    let mut matches = Matches::default();
    for (index, start) in starts.iter().enumerate() {
        matches.read(start.rules, start.lines.number, start.reader(starts.get(index + 1)))?;
    }
    let Matches(mut matches) = matches;
    if let Some((first, start)) = matches.first_mut().zip(starts.first()) {
        let title = title(all.up_to(start.lines), first);
        first.steps.splice(..0, title);
    }
    Ok(matches)
}

/// Where a match starts.
struct GameLine<'a> {
    rules: Rules,
    /// From that line on.
    lines: Lines<'a>,
    /// Of the part of it that holds nothing more to read.
    length: usize,
}

impl<'a> GameLine<'a> {
    fn reader(&self, next: Option<&Self>) -> Reader<'a> {
        let lines = next.map_or(self.lines, |next| self.lines.up_to(next.lines));
        Reader::new(Lines { text: &lines.text[self.length..], ..lines }, self.rules, next.is_some())
    }

    fn leads_to_cards(&self) -> bool {
        let steps = self.reader(None).map(|it| it.0).take_while(|it| it.mistake.is_none());
        steps.flat_map(|it| it.steps).any(|it| shows_a_match(&it))
    }
}

/// A heading such as `Hardenberg, Runde 2` will do in a file with cards and no `game` line. In any
/// other, it may be a title.
fn game_lines(all: Lines<'_>) -> Result<Vec<GameLine<'_>>, Unjudged> {
    let (nobody, mut near_miss) = (Names::default(), None);
    let (mut starts, mut headings) = (Vec::new(), Vec::new());
    for (text, lines) in all {
        let mut line = Line::new(text, lines.number, &nobody);
        line.take_comments();
        let heading = line.clone().heading_of_match();
        let mut game = line.game();
        if let Some(Err(_)) = game {
            line.take_remarks(ALL_BRACKETS);
            line.read = 0;
            game = line.game();
        }
        let length = text.len() - heading.map_or(0, |(_, rest)| rest.len());
        let start = |rules| GameLine { rules, lines, length };
        headings.extend(heading.map(|it| start(it.0)).filter(|_| headings.len() <= MOST_MATCHES));
        match game {
            Some(Ok(rules)) => starts.push(start(rules)),
            Some(Err(mistake)) => near_miss = Some(mistake),
            None => {}
        }
        if starts.len() > MOST_MATCHES {
            return Err(Unjudged::TooManyMatches);
        }
    }
    match near_miss {
        _ if !starts.is_empty() => Ok(starts),
        _ if headings.first().is_some_and(GameLine::leads_to_cards) => Ok(headings),
        Some(it) => Err(Unjudged::NoMatch(format!("line {}: {}", it.line, it.message))),
        None if all.text.trim().is_empty() => Err(Unjudged::NoMatch("the file is empty".into())),
        None => Err(Unjudged::NoMatch(format!(
            "a transcript is plain text with a line that says {}, and a record is a .stich file, \
             byte for byte. Unpack a zip; save a Word or Excel file as text or CSV; and if a mail \
             has changed a record, have it sent again in a zip",
            any_game(|name| format!("\"game {name}\""))
        ))),
    }
}

#[derive(Default)]
struct Matches(Vec<Transcript>);

impl Matches {
    /// Reads the lines between a `game` line and the next.
    fn read(&mut self, rules: Rules, line: u32, mut reader: Reader<'_>) -> Result<(), Unjudged> {
        let mut players = if reader.has_players { Vec::new() } else { self.players() };
        if let Some(last) = self.0.pop_if(|it| !it.steps.iter().any(shows_a_match)) {
            // It was a heading of this match, unless it said something that would now be lost.
            let is_lost = |it: &Step| {
                matches!(
                    it.statement,
                    Statement::Option(_) | Statement::Dealer(_) | Statement::Round(_)
                )
            };
            if last.rules != rules || last.steps.iter().any(is_lost) {
                let message = "\"game\" comes again before anything is played: one match has one";
                let mistake = Mistake::at(line, message).into();
                self.0.push(Transcript { steps: [last.steps, vec![mistake]].concat(), ..last });
                return Ok(());
            }
            players = last.steps;
        }
        for step in &players {
            if let Statement::Player(seat, name) = &step.statement {
                reader.names.set(*seat, name);
            }
        }
        let (mut current, mut has_play) = (Transcript { rules, line, steps: players }, false);
        let is_one_deal = rules.most_rounds() == 1;
        for (Passage { steps, mistake, .. }, _) in reader {
            let is_unreadable = mistake.is_some();
            for step in steps.into_iter().chain(mistake.map(Step::from)) {
                use Statement::{Deal, Dealer, Round};
                // An evening of a game of one deal needs only one `game` line.
                if is_one_deal
                    && has_play
                    && matches!(step.statement, Round(_) | Dealer(_) | Deal(..))
                {
                    self.push(current)?;
                    (current, has_play) =
                        (Transcript { rules, line: step.line, steps: self.players() }, false);
                }
                has_play |= step.statement.is_play();
                if !(is_one_deal && matches!(step.statement, Round(_))) {
                    current.steps.push(step);
                }
            }
            if is_unreadable {
                break;
            }
        }
        self.push(current)
    }

    fn push(&mut self, transcript: Transcript) -> Result<(), Unjudged> {
        self.0.push(transcript);
        if self.0.len() > MOST_MATCHES { Err(Unjudged::TooManyMatches) } else { Ok(()) }
    }

    /// The players of the last match, who stay for one that names none.
    fn players(&self) -> Vec<Step> {
        let steps = self.0.last().into_iter().flat_map(|it| &it.steps);
        let mut players: Vec<Step> = Vec::new();
        for step in steps {
            let is_new = |seat| {
                !players
                    .iter()
                    .any(|it| matches!(it.statement, Statement::Player(other, _) if other == seat))
            };
            if matches!(step.statement, Statement::Player(seat, _) if is_new(seat)) {
                players.push(step.clone());
            }
        }
        players
    }
}

fn shows_a_match(step: &Step) -> bool {
    step.statement.is_play()
        || matches!(step.statement, Statement::Deal(..) | Statement::Unreadable(_))
}

/// What is above the first `game` line is passed over, but not where that would change the match.
fn title(lines: Lines<'_>, first: &Transcript) -> Vec<Step> {
    let head = first.steps.iter().take_while(|it| !shows_a_match(it));
    let rounds =
        head.filter_map(|it| if let Statement::Round(it) = it.statement { Some(it) } else { None });
    let first_round = rounds.last().unwrap_or(1);
    let (nobody, mut steps) = (Names::default(), Vec::new());
    for (text, start) in lines {
        let mut line = Line::new(text, start.number, &nobody);
        let mut bare = line.clone();
        bare.take_comments();
        let setting = Setting { rules: first.rules, order: Seat::ALL };
        let said = Passage::read(bare.clone(), setting);
        let said = said.steps.first().filter(|_| said.mistake.is_none()).map(|it| &it.statement);
        let is_misplaced = match (bare.keyword(), said) {
            (Some(vocabulary::Keyword::Player), _) => vocabulary::seat(bare.plain(1)).is_some(),
            (Some(vocabulary::Keyword::Game) | None, _) | (_, None) => false,
            // `Round 2 of the league` is a title.
            (_, Some(Statement::Round(round))) => *round != first_round && bare.words.len() == 2,
            (_, Some(_)) => true,
        };
        if is_misplaced {
            let message = "this line belongs below \"game\"; as a title, start it with #";
            return vec![Mistake::at(start.number, message).into()];
        }
        steps.extend(match said {
            Some(Statement::Round(round))
                if *round != first_round && first.rules.most_rounds() > 1 =>
            {
                Some(line.note("names a round, but is above \"game\""))
            }
            _ => line.note_if_play("above \"game\""),
        });
    }
    steps
}
