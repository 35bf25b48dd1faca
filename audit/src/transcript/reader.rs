//! Goes through the lines below a `game` line, with what earlier ones have said.

use stich_engine::{Rules, Seat, SeatSet};

use super::{
    Mistake, Statement, Step,
    line::Line,
    names::Names,
    passage::Passage,
    sheet::Sheet,
    statement::Setting,
    vocabulary::{self, Keyword},
};
use crate::NoteKind;

/// A line is wrapped onto no more lines, and to no more bytes, than these.
const MOST_WRAPS: usize = 16;
const LONGEST_WRAPPED: usize = 4096;

/// Whole lines of a file.
#[derive(Debug, Clone, Copy)]
pub(super) struct Lines<'a> {
    pub text: &'a str,
    /// The number of the first.
    pub number: u32,
}

impl<'a> Iterator for Lines<'a> {
    /// A line, and all from its start on.
    type Item = (&'a str, Self);

    fn next(&mut self) -> Option<Self::Item> {
        let start = Some(*self).filter(|it| !it.text.is_empty())?;
        let (line, text) = self.text.split_once('\n').unwrap_or((self.text, ""));
        *self = Self { text, number: self.number + 1 };
        Some((line, start))
    }
}

impl Lines<'_> {
    /// Those before `later`, which ends where these do.
    pub(super) fn up_to(self, later: Self) -> Self {
        Self { text: &self.text[..self.text.len() - later.text.len()], ..self }
    }
}

pub(super) struct Reader<'a> {
    lines: Lines<'a>,
    rules: Rules,
    pub names: Names,
    /// The seats that `player` lines start with. Where each has one, no name is taken apart.
    seats_with_a_line: SeatSet,
    pub has_players: bool,
    sheet: Option<Sheet>,
    /// Another `game` line follows.
    has_next: bool,
    /// The strongest since the last statement.
    divider: Divider,
    /// No line has failed to read so far.
    is_sound: bool,
}

/// A line after which the match may be over, and other text begin.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Divider {
    None,
    /// The next match's title may follow.
    EmptyLine,
    /// A mail's `--`, or the fence of a block of code.
    Mark,
}

impl Divider {
    fn of(text: &str) -> Self {
        let language = ["```", "~~~"].iter().find_map(|it| text.trim().strip_prefix(it));
        let is_fence =
            language.map(|it| it.trim_start_matches(['`', '~', ' '])).is_some_and(|it| {
                it.chars().all(|c| c.is_ascii_lowercase()) && super::read_attempt(it).is_err()
            });
        match text.trim_matches(|c: char| c.is_whitespace() || ",;\"".contains(c)) {
            "" => Self::EmptyLine,
            "--" => Self::Mark,
            _ if is_fence => Self::Mark,
            _ => Self::None,
        }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn new(lines: Lines<'a>, rules: Rules, has_next: bool) -> Self {
        let (names, mut seats_with_a_line, mut has_players) =
            (Names::default(), SeatSet::EMPTY, false);
        for (text, at) in lines {
            let line = Line::new(text, at.number, &names);
            if is_player_line(&line) && Sheet::headed_by(text, &names).is_none() {
                has_players = true;
                let seat = vocabulary::seat(line.plain(1));
                seats_with_a_line = seat.into_iter().fold(seats_with_a_line, SeatSet::with);
            }
        }
        Self {
            lines,
            rules,
            names,
            seats_with_a_line,
            has_players,
            sheet: None,
            has_next,
            divider: Divider::None,
            is_sound: true,
        }
    }

    fn setting(&self) -> Setting {
        let order = self.sheet.as_ref().and_then(Sheet::seat_order);
        Setting { rules: self.rules, order: order.unwrap_or(Seat::ALL) }
    }

    fn players(&mut self, text: &str, line: u32) -> Result<Vec<Step>, Mistake> {
        let mut words = Line::new(text, line, &self.names);
        words.read = 1;
        let mut steps = Vec::new();
        for (seat, name) in words.players(self.seats_with_a_line == SeatSet::ALL)? {
            self.names.set(seat, &name);
            let note = self.names.hidden_by(seat).map(|other| {
                let message =
                    format!("\"{name}\" is {seat}'s name and also a seat: it is read as {other}");
                Statement::Note(NoteKind::TwoMeanings, message)
            });
            let mut words = Line::new(&name, line, &self.names).words.into_iter();
            let dealer = words.any(|it| vocabulary::keyword(&it.plain) == Some(Keyword::Dealer));
            let note = note.or(dealer.then(|| {
                let message =
                    format!("\"{name}\" is read as a name: a dealer needs a \"dealer\" line");
                Statement::Note(NoteKind::TwoMeanings, message)
            }));
            let statements = [Statement::Player(seat, name)].into_iter().chain(note);
            steps.extend(statements.map(|statement| Step { line, statement }));
        }
        Ok(steps)
    }

    fn passage(&mut self, text: &'a str, start: Lines<'a>) -> Passage {
        let (line, setting) = (Line::new(text, start.number, &self.names), self.setting());
        let usual = Passage::read(line.clone(), setting);
        // A header such as `#;N;E;S;W` reads as a comment.
        let may_be_header = usual.mistake.is_some() || text.contains('#') && usual.steps.is_empty();
        if let Some(sheet) = may_be_header.then(|| Sheet::headed_by(text, &self.names)).flatten() {
            self.sheet = Some(sheet);
            return Passage::default();
        }
        if is_player_line(&line) {
            return self.players(text, start.number).into();
        }
        match &mut self.sheet {
            Some(sheet) if sheet.has_row(text, line.clone(), &usual) => {
                sheet.row(text, start.number, &self.names, setting).into()
            }
            _ => self.unwrap(usual, start),
        }
    }

    /// Takes lines that cannot be read for a signature or the next match's title, if they are set
    /// off as such and none of them could belong to this match.
    fn closing_words(&self, rest: Lines<'_>) -> Option<Passage> {
        let is_set_off = self.has_next || self.divider == Divider::Mark;
        let mut notes = Vec::new();
        for (text, at) in Some(rest).filter(|_| self.divider != Divider::None)? {
            let mut line = Line::new(text, at.number, &self.names);
            let cards =
                (0..line.words.len()).filter(|&it| line.holds_at(it, |it| it.card().is_some()));
            if cards.count() > usize::from(is_set_off)
                || vocabulary::seat(line.plain(0)).is_some()
                || line.keyword().is_some()
                || line.reads_as_play()
            {
                return None;
            }
            let may_be_a_slip = line.is_at_seat() || vocabulary::ordinal(line.plain(0)).is_some();
            if !is_set_off && notes.is_empty() {
                notes.push(line.note("and what follows is taken for a mail's closing words"));
            } else if may_be_a_slip && self.has_next && self.divider == Divider::EmptyLine {
                notes.push(line.note("is taken for the next match's title"));
            }
        }
        Some(Ok(notes).into())
    }

    /// Takes in the lines that an open passage is wrapped onto.
    fn unwrap(&mut self, mut passage: Passage, start: Lines<'a>) -> Passage {
        let (setting, mut later) = (self.setting(), self.lines);
        for _ in 0..MOST_WRAPS {
            if !passage.is_open || later.next().is_none() {
                break;
            }
            let text = start.up_to(later).text;
            if text.len() > LONGEST_WRAPPED {
                break;
            }
            let joined = Passage::read(Line::new(text, start.number, &self.names), setting);
            if joined.is_overrun(setting) {
                break;
            }
            (passage, self.lines) = (joined, later);
        }
        passage
    }
}

impl<'a> Iterator for Reader<'a> {
    /// A passage, and the line that it starts with.
    type Item = (Passage, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        let (text, start) = self.lines.find(|(text, _)| {
            let divider = Divider::of(text);
            self.divider = self.divider.max(divider);
            divider == Divider::None
        })?;
        let passage = self.passage(text, start);
        if passage.mistake.is_some()
            && std::mem::take(&mut self.is_sound)
            && let Some(closing) = self.closing_words(start)
        {
            self.lines.text = "";
            return Some((closing, text));
        }
        if !passage.steps.is_empty() {
            self.divider = Divider::None;
        }
        Some((passage, text))
    }
}

fn is_player_line(line: &Line<'_>) -> bool {
    line.keyword() == Some(Keyword::Player) && !line.words[0].opens_comment()
}
