//! Tricks: their numbers, their actions and who is said to have won them.

use stich_engine::{Action, Move, Seat};

use super::{
    Mistake, Statement, Step,
    cards::A_CARD,
    line::Line,
    vocabulary::{self, TRICK},
};

/// How two words that have a second meaning are read throughout a line. The wrong choice leaves
/// half a card over, so a line is tried with each in turn.
#[derive(Debug, Clone, Copy)]
pub(super) struct Senses {
    /// A bare number that starts the line counts the trick, and is no rank as in `7 ♥`.
    pub number_counts: bool,
    /// `S` is South, and no suit as in `S 7`.
    pub s_is_south: bool,
}

impl Senses {
    pub(super) const ALL: [Self; 4] = [
        Self { number_counts: true, s_is_south: true },
        Self { number_counts: false, s_is_south: true },
        Self { number_counts: true, s_is_south: false },
        Self { number_counts: false, s_is_south: false },
    ];
}

/// An action, and the words that were typed for it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Typed {
    pub action: Action,
    pub words: String,
}

impl Line<'_> {
    /// A trick's number if there is one, and the play up to the next.
    pub(super) fn play(&mut self, senses: Senses, steps: &mut Vec<Step>) -> Result<(), Mistake> {
        let (line, first) = (self.here(), steps.len());
        let heading = self.heading(senses.number_counts && self.read == 0);
        let (start, mut seats) = (self.read, Vec::new());
        let read = loop {
            let is_next = |it: &mut Self| it.heading(false).is_some();
            let is_over = self.is_done() || self.keyword().is_some() || self.is_at_dealer();
            if is_over || self.holds_at(self.read, is_next) {
                break Ok(());
            }
            if self.read > start && self.skip(&["und", "and", "dann", "then"]) {
                continue;
            }
            let line = self.here();
            let statement = match self
                .winner(seats.last() == Some(&None))
                .map_or_else(|| self.action(senses), Ok)
            {
                Ok(statement) => statement,
                Err(mistake) => break Err(mistake),
            };
            if let Statement::Action(seat, _) = statement {
                seats.push(seat);
            }
            steps.push(Step { line, statement });
        };
        // Without seats, a card too few would hand every later one to the wrong player.
        if matches!(seats[..], [_, .., None]) && (heading.is_some() || seats.len() == 4) {
            steps.insert(first, Step { line, statement: Statement::Trick(heading.flatten()) });
        }
        match start == 1 && self.is_done() && seats.is_empty() && !self.words[0].is_numbering() {
            true if heading.flatten().is_some() => Err(self.expected(A_CARD)),
            _ => read,
        }
    }

    /// `3.`, `#3`, `Trick 3`, `3. Stich`, or `Trick` alone.
    fn heading(&mut self, may_be_bare: bool) -> Option<Option<u16>> {
        if self.skip(TRICK) {
            self.skip(&["nr", "no", "nummer", "number"]);
            return Some(self.take(vocabulary::ordinal));
        }
        let is_number =
            may_be_bare || self.peek(0)?.is_numbering() || TRICK.contains(&self.plain(1));
        let number = self.take(|word| vocabulary::ordinal(word).filter(|_| is_number))?;
        self.skip(TRICK);
        Some(Some(number))
    }

    /// `→ N`, `Stich an N`, or `- N` at the end of a line that `lacks_seats`. An arrow before a seat
    /// that acts only leads from one action to the next.
    fn winner(&mut self, lacks_seats: bool) -> Option<Statement> {
        let (start, word) = (self.read, self.peek(0).filter(|it| !it.starts_line)?);
        let has_arrow = word.gap.contains(['→', '⇒', '➡', '>']);
        let has_dash = lacks_seats && (word.has_minus() || word.gap.contains('='));
        let follows_trick = start > 0 && TRICK.contains(&&*self.words[start - 1].plain);
        self.attempt(|it| {
            let has_words = follows_trick && it.skip(&["an", "fur", "to", "for"])
                || it.skip(&["won"]) && it.skip(&["by"]);
            let from = it.read;
            let seat = it.seat().ok()?;
            let is_claim = has_words || has_arrow || has_dash && it.is_done();
            (is_claim && !it.holds_at(it.read, |it| it.deed().is_ok()) || has_words)
                .then(|| Statement::Winner(seat, it.typed_since(from)))
        })
    }

    /// An action, with its seat or without.
    fn action(&mut self, senses: Senses) -> Result<Statement, Mistake> {
        let start = self.read;
        let is_suit = |it: &mut Self| it.plain(0) == "s" && it.card().is_some();
        let is_seated = self.is_at_seat() && (senses.s_is_south || !self.holds_at(start, is_suit));
        if is_seated && self.holds_at(start, |it| it.deed().is_ok() && it.read == start + 1) {
            let word = self.words[start].quoted();
            return Err(self.mistake(format!("{word} could be a player or a move: write the seat")));
        }
        let seat = if is_seated { Some(self.seat()?) } else { None };
        let (seat, action) = match self.deed() {
            Ok(action) => (seat, action),
            Err(_) if self.read == start => {
                return Err(self.no_card(&format!(
                    "a seat, a name from a \"player\" line above, {A_CARD}, or one of option, \
                     player, round, dealer, deal and score; a comment starts with #"
                )));
            }
            Err(mistake) if vocabulary::seat(&self.words[start].plain).is_some() => {
                return Err(mistake);
            }
            // A player may be called Bauer or König.
            Err(mistake) => {
                self.read = start;
                (None, Action::Move(Move::Play(self.card().ok_or(mistake)?)))
            }
        };
        Ok(Statement::Action(seat, Typed { action, words: self.typed_since(start) }))
    }

    /// Reads a seat and what it did, and says whether they were there.
    pub(super) fn seated_action(&mut self) -> bool {
        self.is_at_seat() && self.seat().is_ok() && self.deed().is_ok()
    }

    /// A whole line that is one action, whose seat may be left out.
    pub(super) fn one_action(&mut self) -> Result<(Option<Seat>, Action), Mistake> {
        // In "S 7", the S is a suit.
        if let Some(action) = self.attempt(|it| it.deed().ok().filter(|_| it.is_done())) {
            return Ok((None, action));
        }
        let action = (self.take(vocabulary::seat), self.deed()?);
        self.finish().map(|()| action)
    }

    pub(super) fn deed(&mut self) -> Result<Action, Mistake> {
        self.skip(&["plays", "played", "leads", "lays", "spielt", "legt"]);
        let with_article = |it: &mut Self| {
            it.skip(&["the", "die", "den", "das"]);
            it.card()
        };
        if let Some(card) = self.attempt(with_article) {
            Ok(Action::Move(Move::Play(card)))
        } else if self.skip(&["pass", "passes", "passed", "passe", "passt", "weiter"]) {
            Ok(Action::Move(Move::Pass))
        } else if self.skip(&["take", "takes", "took", "picks", "picked", "nimmt"]) {
            self.skip(&["up", "auf"]);
            Ok(Action::Move(Move::Take))
        } else if self.skip(&["challenge", "challenges", "challenged"]) {
            self.seat().map(Action::Challenge)
        } else if self.skip(&["requestend"]) {
            Ok(Action::RequestEnd)
        } else if self.plain(1) == "end" && self.skip(&["request", "requests"]) {
            self.read += 1;
            Ok(Action::RequestEnd)
        } else {
            Err(self.no_card(&format!("{A_CARD}, pass, take, challenge SEAT or request-end")))
        }
    }
}
