//! A spreadsheet's header row, and the rows below it.

use stich_engine::{Seat, SeatSet};

use super::{
    Mistake, Statement, Step, Typed,
    asides::ALL_BRACKETS,
    line::{Line, has_lone_dash},
    names::Names,
    passage::Passage,
    statement::Setting,
    vocabulary::{self, Keyword},
};

/// In the order in which they are tried.
const DELIMITERS: [char; 5] = ['\t', ';', ',', '|', ' '];
const MOST_COLUMNS: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Column {
    Round,
    Trick,
    /// Who makes the row's first move.
    Seat,
    /// Moves, in the order of play.
    Card,
    /// Moves where no other column has them, and else their numbers.
    Move,
    MovesOf(Seat),
    Winner,
    Other,
}

/// The first of these that has a word of a title decides: `Stich an` is who won it.
const TITLES: [(Column, &[&str]); 7] = [
    (Column::Winner, &["winner", "won", "wins", "gewinner", "sieger", "gewinnt", "an"]),
    (Column::Card, &["card", "cards", "karte", "karten", "action", "aktion"]),
    (Column::Seat, &["seat", "player", "name", "who", "by", "sitz", "platz", "spieler", "wer"]),
    (Column::Seat, &["leader", "lead", "led", "ausspiel", "ausspieler", "anspiel", "vorhand"]),
    (Column::Move, &["move", "play", "zug"]),
    (Column::Round, &["round", "runde"]),
    (Column::Trick, &["trick", "stich"]),
];

#[derive(Debug, Clone)]
pub(super) struct Sheet {
    delimiter: char,
    columns: Vec<Column>,
    /// Of the last row that gave one.
    round: Option<u16>,
}

impl Sheet {
    /// The sheet that this line is the header of.
    pub(super) fn headed_by(text: &str, names: &Names) -> Option<Self> {
        DELIMITERS.into_iter().filter(|&it| text.contains(it)).find_map(|delimiter| {
            let titles = cells(text, delimiter).take(MOST_COLUMNS);
            let columns = titles.map(|title| column(Line::new(title, 0, names)));
            let mut columns: Vec<Column> = columns.collect::<Option<_>>()?;
            let has_cards =
                columns.iter().any(|it| matches!(it, Column::Card | Column::MovesOf(_)));
            for column in columns.iter_mut().filter(|it| **it == Column::Move) {
                *column = if has_cards { Column::Other } else { Column::Card };
            }
            let sheet = Self { delimiter, columns, round: None };
            sheet.is_header(Line::new(text, 0, names), text).then_some(sheet)
        })
    }

    fn is_header(&self, line: Line<'_>, text: &str) -> bool {
        let count = |column| self.columns.iter().filter(|&&it| it == column).count();
        // `#` may be the title of the first column.
        let first = cells(text, self.delimiter).next().map(|it| it.trim().trim_matches('"'));
        let is_comment = line.peek(0).is_some_and(|it| it.opens_comment()) && first != Some("#");
        // Between spaces, only a first column of numbers may have a title that says nothing here.
        let is_prose =
            self.delimiter == ' ' && self.columns.iter().skip(1).any(|&it| it == Column::Other);
        let is_laid_out = match (self.seats().count(), count(Column::Card)) {
            (0, 1..) => self.columns.len() - count(Column::Other) > 1 && self.delimiter != ' ',
            (4, 0) => self.seat_order().is_some() && line.keyword() != Some(Keyword::Player),
            _ => false,
        };
        is_laid_out && !is_comment && !is_prose
    }

    fn seats(&self) -> impl Iterator<Item = Seat> {
        self.columns
            .iter()
            .filter_map(|it| if let Column::MovesOf(seat) = it { Some(*seat) } else { None })
    }

    /// From left to right, where each seat has a column.
    pub(super) fn seat_order(&self) -> Option<[Seat; 4]> {
        let has_all = self.seats().fold(SeatSet::EMPTY, SeatSet::with) == SeatSet::ALL;
        self.seats().collect::<Vec<_>>().try_into().ok().filter(|_| has_all)
    }

    /// Whether a line is one of its rows. `usual` is what the line says outside a sheet.
    pub(super) fn has_row(&self, text: &str, mut line: Line<'_>, usual: &Passage) -> bool {
        line.take_comments();
        let names_its_seats = usual.mistake.is_none() && !usual.lacks_a_seat();
        text.contains(self.delimiter)
            && !line.is_done()
            && line.keyword().is_none()
            && !(names_its_seats && self.seat_order().is_some())
    }

    pub(super) fn row(
        &mut self,
        text: &str,
        line: u32,
        names: &Names,
        setting: Setting,
    ) -> Result<Vec<Step>, Mistake> {
        let cells: Vec<_> = cells(text, self.delimiter).collect();
        if self.delimiter == ' ' && cells.len() != self.columns.len() {
            let (has, needs) = (cells.len(), self.columns.len());
            let advice = "to leave a cell empty, put semicolons between the cells";
            return Err(Mistake::at(
                line,
                format!("this row has {has} cells, not {needs}: {advice}"),
            ));
        }
        let mut row = Row::default();
        let columns = self.columns.iter().copied().chain(std::iter::repeat(Column::Other));
        for (column, cell) in columns.zip(cells) {
            let words = Line::new(cell, line, names);
            let has_moves = matches!(column, Column::Card | Column::MovesOf(_));
            row.has_dash |= has_moves && words.is_done() && has_lone_dash(cell);
            row.add(column, words, setting)?;
        }
        let round = row.round.filter(|&it| self.round.replace(it) != Some(it));
        let round = round.map(|it| Statement::Round(it.into()));
        let statements = round.into_iter().chain(row.statements(line)?);
        Ok(statements.map(|statement| Step { line, statement }).collect())
    }
}

/// A row's cells, by what they say.
#[derive(Default)]
struct Row {
    round: Option<u16>,
    trick: Option<u16>,
    leader: Option<Seat>,
    /// With the seat that the cell or its column names.
    actions: Vec<(Option<Seat>, Typed)>,
    is_by_seats: bool,
    has_dash: bool,
    /// Claims and notes.
    after: Vec<Statement>,
}

impl Row {
    fn add(&mut self, column: Column, mut cell: Line<'_>, setting: Setting) -> Result<(), Mistake> {
        match column {
            _ if cell.is_done() => {}
            Column::Round => self.round = Some(number(cell)?),
            Column::Trick => self.trick = Some(number(cell)?),
            Column::Seat => self.leader = Some(seat(cell)?.0),
            Column::Winner => self.after.push(seat(cell).map(|it| Statement::Winner(it.0, it.1))?),
            Column::Card | Column::Move => self.add_moves(None, cell, setting)?,
            Column::MovesOf(seat) => self.add_moves(Some(seat), cell, setting)?,
            Column::Other if seat(cell.clone()).is_ok() => {
                let advice = "title its column Leader, Player or Winner";
                let word = cell.words[0].quoted();
                return Err(cell.mistake(format!("{word} could have led, played or won: {advice}")));
            }
            Column::Other => {
                let note = cell.note_if_play("in no column of moves");
                self.after.extend(note.map(|it| it.statement));
            }
        }
        Ok(())
    }

    fn add_moves(
        &mut self,
        of: Option<Seat>,
        cell: Line<'_>,
        setting: Setting,
    ) -> Result<(), Mistake> {
        let misplaced = cell.expected("a move of this column");
        let Passage { steps, mistake, .. } = Passage::read(cell, setting);
        self.is_by_seats |= of.is_some();
        for Step { statement, .. } in steps {
            match statement {
                Statement::Action(seat, typed) if of.is_none() || seat.or(of) == of => {
                    self.actions.push((seat.or(of), typed));
                }
                Statement::Trick(_) => {}
                Statement::Dash => self.has_dash = true,
                Statement::Winner(..) | Statement::Note(..) => self.after.push(statement),
                _ => return Err(misplaced),
            }
        }
        mistake.map_or(Ok(()), Err)
    }

    fn statements(self, line: u32) -> Result<Vec<Statement>, Mistake> {
        let Self { trick, leader, mut actions, is_by_seats, has_dash, after, .. } = self;
        let mut statements = Vec::from_iter(has_dash.then_some(Statement::Dash));
        if is_by_seats || actions.len() > 1 {
            statements.push(Statement::Trick(trick));
        }
        if let Some(leader) = leader {
            let first = actions.iter().position(|it| it.0.is_none_or(|seat| seat == leader));
            let first = first.filter(|&it| is_by_seats || it == 0);
            let first = first.ok_or_else(|| {
                Mistake::at(line, format!("this row has no first move for {leader}"))
            })?;
            statements.push(Statement::Action(Some(leader), actions.remove(first).1));
        }
        let actions = actions.into_iter();
        match is_by_seats {
            true => statements
                .push(Statement::Row(actions.filter_map(|(seat, it)| Some((seat?, it))).collect())),
            false => statements.extend(actions.map(|(seat, it)| Statement::Action(seat, it))),
        }
        statements.extend(after);
        Ok(statements)
    }
}

/// A delimiter within quotes is part of its cell.
fn cells(text: &str, delimiter: char) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let cells = text.split(move |c| {
        is_quoted ^= c == '"';
        c == delimiter && !is_quoted
    });
    cells.filter(move |cell| delimiter != ' ' || !cell.is_empty())
}

/// `None` for what can be no title, since it is a number or a move.
fn column(mut title: Line<'_>) -> Option<Column> {
    let has_move = (0..title.words.len()).any(|it| title.holds_at(it, |it| it.deed().is_ok()));
    if has_move || title.words.len() == 1 && title.plain(0).parse::<i32>().is_ok() {
        return None;
    }
    title.take_remarks(ALL_BRACKETS);
    if let Ok(seat) = title.seat()
        && (title.is_done() || title.seat().is_ok_and(|it| it == seat) && title.is_done())
    {
        return Some(Column::MovesOf(seat));
    }
    let has = |words: &[&str]| title.words.iter().any(|it| words.contains(&&*it.plain));
    let known = TITLES.iter().find(|(_, words)| has(words)).map(|&(column, _)| column);
    known.or(Some(Column::Other))
}

fn number(mut cell: Line<'_>) -> Result<u16, Mistake> {
    cell.skip(vocabulary::TRICK);
    let number = cell.take(vocabulary::ordinal).ok_or_else(|| cell.expected("a number"))?;
    cell.skip(vocabulary::TRICK);
    cell.finish().map(|()| number)
}

fn seat(mut cell: Line<'_>) -> Result<(Seat, String), Mistake> {
    cell.take_comments();
    cell.take_remarks(ALL_BRACKETS);
    let seat = cell.seat()?;
    cell.finish().map(|()| (seat, cell.typed_since(0)))
}
