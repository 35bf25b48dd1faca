//! What a line says.

use stich_engine::{Action, Card, Move, PerSeat, Rules, Seat, hardenberg::MOST_GAMES};

use super::{Line, Mistake, any_game, line, vocabulary};

const A_SEAT: &str = "a seat: N, E, S or W, or its name in English or German";
const AN_ACTION: &str = "a card such as 7H or Kreuz-Bube (single letters are English), \
                         pass, take, challenge SEAT or request-end";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Statement {
    Game,
    Option(HouseRule),
    Player(Seat, String),
    Round(u32),
    Dealer(Seat),
    /// Each card with the word that was typed for it.
    Deal(Seat, Vec<(Card, String)>),
    Score(PerSeat<Option<i32>>),
    /// They are still to be read, one by one, so that those before a mistake count.
    Actions,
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

impl Line<'_> {
    /// `None` unless the line starts with `game`.
    pub(super) fn game(&mut self) -> Option<Result<Rules, Mistake>> {
        self.skip(&["game", "spiel"]).then(|| {
            let unknown = self.expected(&format!("a game: {}", any_game(|name| name)));
            let rules = self.take(Rules::named).ok_or(unknown)?;
            self.finish().map(|()| rules)
        })
    }

    pub(crate) fn statement(&mut self) -> Result<Statement, Mistake> {
        let keyword = self.peek(0).map(|it| it.plain.clone()).unwrap_or_default();
        self.read += 1;
        let statement = match keyword.as_str() {
            "game" | "spiel" => return Ok(Statement::Game),
            "option" => Statement::Option(self.house_rule()?),
            "player" | "spieler" | "spielerin" => {
                Statement::Player(self.seat()?, name(self.rest()))
            }
            "round" | "runde" => Statement::Round(self.whole_number("the number of a round")?),
            "dealer" | "geber" => Statement::Dealer(self.seat()?),
            "deal" | "hand" | "blatt" => Statement::Deal(self.seat()?, self.hand()?),
            "score" | "scores" | "punkte" => Statement::Score(self.scores()?),
            _ => {
                self.read -= 1;
                return self.start_of_actions().map(|()| Statement::Actions);
            }
        };
        self.finish().map(|()| statement)
    }

    /// A seat and what it did, with the words that were typed for that.
    pub(crate) fn action(&mut self) -> Result<(Seat, Action, String), Mistake> {
        let start = self.read;
        let seat = self.seat()?;
        Ok((seat, self.deed()?, self.typed_since(start)))
    }

    /// An action whose seat may be left out.
    pub(crate) fn attempt(&mut self) -> Result<(Option<Seat>, Action), Mistake> {
        // In "S 7", the S is a suit.
        let mut alone = self.clone();
        if let Ok(action) = alone.deed()
            && alone.is_done()
        {
            return Ok((None, action));
        }
        let attempt = (self.take(vocabulary::seat), self.deed()?);
        self.finish().map(|()| attempt)
    }

    pub(crate) fn seat(&mut self) -> Result<Seat, Mistake> {
        self.take(vocabulary::seat).ok_or_else(|| self.expected(A_SEAT))
    }

    /// People number their tricks: `3.`, `Trick 3:`.
    fn start_of_actions(&mut self) -> Result<(), Mistake> {
        let is_trick = self.skip(&["trick", "stich"]);
        let is_numbered = self.take(|word| word.parse::<u16>().ok()).is_some();
        match self.peek(0) {
            Some(word) if vocabulary::seat(&word.plain).is_some() => Ok(()),
            None if is_trick => Ok(()),
            _ if is_trick || is_numbered => Err(self.expected(A_SEAT)),
            _ => Err(self.expected(
                "a seat (N, E, S or W), or one of option, player, round, dealer, deal and score; \
                 a comment starts with #",
            )),
        }
    }

    fn deed(&mut self) -> Result<Action, Mistake> {
        self.skip(&["plays", "played", "leads", "lays", "spielt", "legt"]);
        if let Some(card) = self.card() {
            Ok(Action::Move(Move::Play(card)))
        } else if self.skip(&["pass", "passes", "passed", "passe", "passt", "weiter"]) {
            Ok(Action::Move(Move::Pass))
        } else if self.skip(&["take", "takes", "took", "nimmt"]) {
            Ok(Action::Move(Move::Take))
        } else if self.skip(&["challenge", "challenges", "challenged"]) {
            self.seat().map(Action::Challenge)
        } else if self.skip(&["requestend"]) {
            Ok(Action::RequestEnd)
        } else if self.peek(1).is_some_and(|it| it.plain == "end")
            && self.skip(&["request", "requests"])
        {
            self.read += 1;
            Ok(Action::RequestEnd)
        } else {
            Err(self.expected(AN_ACTION))
        }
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
                        return Err(Mistake(format!(
                            "\"{games}\" games are more than {MOST_GAMES}"
                        )));
                    }
                },
                "threshold" => HouseRule::Threshold(self.whole_number("a number of points")?),
                "clubspercard" => HouseRule::ClubsPerCard(self.switch()),
                "clubjackexempt" => HouseRule::ClubJackExempt(self.switch()),
                "refusefalsepass" => HouseRule::RefuseFalsePass(self.switch()),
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

    /// Seats, each with its points; or four numbers, North's first.
    fn scores(&mut self) -> Result<PerSeat<Option<i32>>, Mistake> {
        let mut scores = PerSeat::default();
        if self.peek(0).is_some_and(|it| it.plain.parse::<i32>().is_ok()) {
            for seat in Seat::ALL {
                scores[seat] = Some(self.points()?);
            }
            return Ok(scores);
        }
        loop {
            let seat = self.seat()?;
            if scores[seat].replace(self.points()?).is_some() {
                return Err(Mistake(format!("\"{seat}\" has two scores")));
            }
            if self.is_done() {
                return Ok(scores);
            }
        }
    }

    fn points(&mut self) -> Result<i32, Mistake> {
        let has_minus = self.peek(0).is_some_and(|it| it.has_minus && !it.plain.starts_with('+'));
        let points = self.take(|word| word.parse::<i32>().ok());
        let points = points.ok_or_else(|| self.expected("a number of points"))?;
        Ok(if has_minus { -points } else { points })
    }
}

/// What follows the seat on a `player` line. In quotes it is taken as it stands.
fn name(rest: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || ",:;=|".contains(c);
    // A spreadsheet quotes every cell, so the seat's closing quote may come first.
    let rest = rest.strip_prefix(['"', ')']).unwrap_or(rest).trim_start_matches(is_gap);
    let rest = rest.strip_prefix("- ").or(rest.strip_prefix("– ")).unwrap_or(rest);
    if let Some((quoted, _)) = rest.strip_prefix('"').and_then(|it| it.rsplit_once('"')) {
        return quoted.to_owned();
    }
    let comment = [" #", "\t#", " //"].iter().filter_map(|mark| rest.find(mark)).min();
    let name = rest[..comment.unwrap_or(rest.len())].trim_end_matches(is_gap);
    if name.chars().all(line::is_separator) { String::new() } else { name.to_owned() }
}
