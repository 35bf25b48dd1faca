//! What a line says.

use stich_engine::{Card, PerSeat, Rules, Seat, hardenberg::MOST_GAMES};

use super::{
    Hand, Mistake, Typed, any_game,
    line::Line,
    play::Senses,
    vocabulary::{self, Keyword},
};
use crate::NoteKind;

/// A statement, and the line that it starts on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Step {
    pub line: u32,
    pub statement: Statement,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Statement {
    Option(HouseRule),
    Player(Seat, String),
    Round(u32),
    Dealer(Seat),
    Deal(Seat, Hand),
    Score(PerSeat<Option<i32>>),
    /// What follows is written as a trick of its own, perhaps with a number.
    Trick(Option<u16>),
    /// Without a seat, it is that of the seat on turn.
    Action(Option<Seat>, Typed),
    /// Actions from a column for each seat, which only the rules can put in order.
    Row(Vec<(Seat, Typed)>),
    /// A claim about the trick just finished, and the words for the seat.
    Winner(Seat, String),
    /// A dash by itself, among moves without seats.
    Dash,
    /// Not yet safe to print.
    Note(NoteKind, String),
    /// Why the match can be read no further.
    Unreadable(String),
}

impl Statement {
    pub(crate) fn is_play(&self) -> bool {
        matches!(self, Self::Trick(_) | Self::Action(..) | Self::Row(_) | Self::Winner(..))
    }
}

impl From<Mistake> for Step {
    fn from(mistake: Mistake) -> Self {
        Self { line: mistake.line, statement: Statement::Unreadable(mistake.message) }
    }
}

/// A field of `HardenbergRules`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum HouseRule {
    MaxGames(u32),
    Threshold(u32),
    ClubsPerCard(bool),
    ClubJackExempt(bool),
    RefuseFalsePass(bool),
}

/// What a statement's meaning depends on, besides the players' names.
#[derive(Debug, Clone, Copy)]
pub(super) struct Setting {
    pub rules: Rules,
    /// Of four bare numbers.
    pub order: [Seat; 4],
}

const DEALS: &[&str] = &["deals", "gibt"];

impl<'a> Line<'a> {
    /// `None` unless the line starts with `game`, which a number may follow.
    pub(super) fn game(&mut self) -> Option<Result<Rules, Mistake>> {
        self.keyword().filter(|&it| it == Keyword::Game)?;
        self.read += 1;
        self.take(vocabulary::ordinal);
        let unknown = self.expected(&format!("a game: {}", any_game(|name| name)));
        Some(self.take(Rules::named).ok_or(unknown).and_then(|it| self.finish().map(|()| it)))
    }

    /// A game's name, and the text after it if that goes on with a statement.
    pub(super) fn heading_of_match(&mut self) -> Option<(Rules, &'a str)> {
        if self.take(|it| vocabulary::keyword(it).filter(|&it| it == Keyword::Game)).is_some() {
            self.take(vocabulary::ordinal);
        }
        let rest = self.peek(0)?.rest;
        let rules = self.take(Rules::named)?;
        let goes_on = self.keyword().is_some()
            || self.is_at_house_rule()
            || self.is_at_dealer()
            || self.round_number(rules).is_some();
        (goes_on || self.is_done()).then_some((rules, if goes_on { rest } else { "" }))
    }

    /// All of a line that has no comment or remark. What comes before a mistake is kept.
    pub(super) fn statements(
        &mut self,
        setting: Setting,
        senses: Senses,
        steps: &mut Vec<Step>,
    ) -> Result<(), Mistake> {
        self.ensure_no_bare_hand(setting.rules)?;
        while !self.is_done() {
            let line = self.here();
            let Some(statement) = self.statement(setting)? else {
                self.play(senses, steps)?;
                continue;
            };
            steps.push(Step { line, statement });
        }
        Ok(())
    }

    /// `None` where play comes next.
    fn statement(&mut self, setting: Setting) -> Result<Option<Statement>, Mistake> {
        let Setting { rules, order } = setting;
        if let Some(round) = self.attempt(|it| it.round_number(rules)) {
            return self.skip_title().map(|()| Some(Statement::Round(round)));
        }
        if self.is_at_dealer() {
            let dealer = self.seat()?;
            self.skip(DEALS);
            return Ok(Some(Statement::Dealer(dealer)));
        }
        if self.is_at_house_rule() {
            return self.house_rule().map(|it| Some(Statement::Option(it)));
        }
        let Some(keyword) = self.keyword() else { return Ok(None) };
        let misplaced = self.expected("in its place: it starts a line of its own");
        self.read += 1;
        let statement = match keyword {
            Keyword::Game | Keyword::Player if self.read > 1 => return Err(misplaced),
            Keyword::Game | Keyword::Player => {
                self.read -= 1;
                return Err(self.game().and_then(Result::err).unwrap_or(misplaced));
            }
            Keyword::Round => return Err(self.expected("the number of a round")),
            Keyword::Option => Statement::Option(self.house_rule()?),
            Keyword::Dealer => Statement::Dealer(self.seat()?),
            Keyword::Deal => {
                return Ok(Some(Statement::Deal(self.seat()?, self.hand(rules.hand_size())?)));
            }
            Keyword::Score => Statement::Score(self.scores(order)?),
        };
        if self.keyword().is_none() && !self.is_at_house_rule() {
            self.finish()?;
        }
        Ok(Some(statement))
    }

    /// `West deals`.
    pub(super) fn is_at_dealer(&mut self) -> bool {
        self.is_at_seat() && self.holds_at(self.read, |it| it.seat().is_ok() && it.skip(DEALS))
    }

    /// `round 2` or `2. Runde`. Where a match is one round, `game 2` says the same.
    fn round_number(&mut self, rules: Rules) -> Option<u32> {
        let is_round = |word: &str| match vocabulary::keyword(word)? {
            Keyword::Round => Some(()),
            Keyword::Game if rules.most_rounds() == 1 => Some(()),
            _ => None,
        };
        if self.take(is_round).is_some() {
            return self.whole_number("").ok();
        }
        let number = self.take(vocabulary::ordinal)?;
        self.take(is_round).map(|()| number.into())
    }

    /// `no clubs` after a round's number. One round is named for a card.
    fn skip_title(&mut self) -> Result<(), Mistake> {
        while let Some(word) = self.peek(0) {
            let is_over = word.is_numbering() || self.keyword().is_some() || self.is_at_seat();
            if is_over || self.is_at_house_rule() {
                break;
            }
            if self.holds_at(self.read, |it| it.card().is_some_and(|it| it != Card::KING_OF_CLUBS))
            {
                return Err(self.expected("a round's title: play starts on a line of its own"));
            }
            self.read += 1;
        }
        Ok(())
    }

    /// A seat and as many cards as a hand has, with nothing to say which of two things that is.
    fn ensure_no_bare_hand(&mut self, rules: Rules) -> Result<(), Mistake> {
        let size = rules.hand_size();
        let is_hand = |it: &mut Self| {
            let has_seat = it.is_at_seat() && it.seat().is_ok();
            has_seat && it.hand(size).is_ok_and(|hand| hand.len() == size as usize)
        };
        if !self.holds_at(0, is_hand) {
            return Ok(());
        }
        let (word, advice) =
            (self.words[0].quoted(), "start the line with \"deal\", or with \"1.\"");
        let message = format!("{word} and {size} cards could be a hand or play: {advice}");
        Err(Mistake::at(self.number, message))
    }

    fn is_at_house_rule(&mut self) -> bool {
        ["max", "threshold", "club", "refuse"].iter().any(|it| self.plain(0).starts_with(it))
            && self.holds_at(self.read, |it| it.house_rule().is_ok())
    }

    fn house_rule(&mut self) -> Result<HouseRule, Mistake> {
        let unknown = self.expected(
            "an option: max-games, threshold, clubs-per-card, club-jack-exempt or refuse-false-pass",
        );
        let mut name = String::new();
        while let Some(word) = self.take(|word| Some(word.to_owned())) {
            name += &word;
            return Ok(match name.as_str() {
                "maxgames" => match self.whole_number("a number of games")? {
                    games @ 0..=MOST_GAMES => HouseRule::MaxGames(games),
                    games => {
                        return Err(Mistake::at(
                            self.number,
                            format!("\"{games}\" games are more than {MOST_GAMES}"),
                        ));
                    }
                },
                "threshold" => HouseRule::Threshold(self.whole_number("a number of points")?),
                "clubspercard" => HouseRule::ClubsPerCard(self.switch()),
                "clubjackexempt" => HouseRule::ClubJackExempt(self.switch()),
                "refusefalsepass" => HouseRule::RefuseFalsePass(self.switch()),
                _ if name.len() > "refusefalsepass".len() => break,
                _ => continue,
            });
        }
        Err(unknown)
    }

    /// An option is on unless it says otherwise.
    fn switch(&mut self) -> bool {
        self.skip(&["true", "yes", "on", "ja", "1"])
            || !self.skip(&["false", "no", "off", "nein", "0"])
    }

    /// `1000`, `1,000`, `1.000` or `1 000`.
    fn whole_number(&mut self, what: &str) -> Result<u32, Mistake> {
        let mut number: u32 = self.take(|it| it.parse().ok()).ok_or_else(|| self.expected(what))?;
        while let Some(larger) = self.take(|group| {
            let group: u32 = group.parse().ok().filter(|_| group.len() == 3)?;
            number.checked_mul(1000)?.checked_add(group)
        }) {
            number = larger;
        }
        Ok(number)
    }

    /// Seats, each with its points; or four numbers, in that order of seats.
    fn scores(&mut self, order: [Seat; 4]) -> Result<PerSeat<Option<i32>>, Mistake> {
        let mut scores = PerSeat::default();
        if self.peek(0).is_some_and(|it| it.plain.parse::<i32>().is_ok()) {
            for seat in order {
                scores[seat] = Some(self.points()?);
            }
            return Ok(scores);
        }
        loop {
            let seat = self.seat()?;
            if scores[seat].replace(self.points()?).is_some() {
                return Err(Mistake::at(self.number, format!("\"{seat}\" has two scores")));
            }
            if self.is_done() || self.keyword().is_some() {
                return Ok(scores);
            }
        }
    }

    fn points(&mut self) -> Result<i32, Mistake> {
        let has_minus = self.peek(0).is_some_and(|it| it.has_minus());
        let points = self.take(|word| word.parse::<i32>().ok());
        let points = points.ok_or_else(|| self.expected("a number of points"))?;
        Ok(if has_minus { -points } else { points })
    }
}
