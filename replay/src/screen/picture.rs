//! One moment of a match, as one reader may see it.

use stich_engine::{
    Card, CardSet, FinishedTrick, Game, Layout, MatchResult, Moves, PerSeat, Play, Rules, Seat,
    Suit,
    hardenberg::{Contract, game_of_round},
};

/// Through whose eyes a table is seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Eyes {
    /// Every hand that is known.
    All,
    /// What this seat knew then.
    Seat(Seat),
    /// What everyone knew then.
    Spectator,
}

impl Eyes {
    /// Whether this reader knows what only `seat` knows.
    pub fn see(self, seat: Seat) -> bool {
        self == Self::All || self == Self::Seat(seat)
    }

    pub fn seat(self) -> Option<Seat> {
        if let Self::Seat(seat) = self { Some(seat) } else { None }
    }
}

/// All that is drawn of a table. It holds no card that its reader cannot see, so no drawing can
/// give one away.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Picture {
    pub rules: Rules,
    /// Zero before the first deal.
    pub round: u32,
    /// Sits at the bottom.
    pub viewer: Option<Seat>,
    pub seats: PerSeat<Sitter>,
    /// Hardenberg only.
    pub dealer: Option<Seat>,
    pub trick: Vec<Play>,
    pub last_trick: Option<LastTrick>,
    /// The cards of the solitaire's rows.
    pub rows: CardSet,
    pub turn: Option<Seat>,
    pub is_bonus_turn: bool,
    /// Empty unless the reader sees the hand that is on turn.
    pub legal: Moves,
    /// Set once the end has been requested.
    pub last_game: Option<u32>,
    pub result: Option<MatchResult>,
}

/// One seat, and what lies before it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sitter {
    /// Safe to print. `None` for a free seat, and for a player without a name.
    pub name: Option<String>,
    /// The cards that the reader knows to be in this hand.
    pub shown: CardSet,
    pub count: u32,
    /// Bauernheinrich only.
    pub trump: Option<Suit>,
    /// Hardenberg only.
    pub score: Option<Score>,
    /// Once the seat is out, or the match is over.
    pub place: Option<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Score {
    pub round: i32,
    /// With this round's points so far.
    pub total: i32,
}

/// A finished trick, and the seat that won, took or completed it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LastTrick {
    pub seat: Seat,
    pub plays: Vec<Play>,
    pub points: i32,
}

impl From<FinishedTrick> for LastTrick {
    fn from(it: FinishedTrick) -> Self {
        Self { seat: it.seat, plays: it.trick.plays().to_vec(), points: it.points }
    }
}

impl Picture {
    /// `is_open_deal` says that this round's hands were public from its start.
    pub fn of_game(
        game: &Game,
        names: &PerSeat<Option<String>>,
        eyes: Eyes,
        is_open_deal: bool,
    ) -> Self {
        let table = game.table();
        let turn = table.turn();
        // The end of a round opens it to everyone.
        let sees = |seat| eyes.see(seat) || is_open_deal || turn.is_none();
        let (mut points, mut rows, mut is_bonus_turn) = (PerSeat::default(), CardSet::EMPTY, false);
        let (mut trumps, mut out) = (None, Vec::new());
        match &table.layout {
            Some(Layout::Tricks(it)) => points = it.scores(),
            Some(Layout::Solitaire(it)) => {
                (points, rows, is_bonus_turn) = (it.scores(), it.laid(), it.is_bonus_turn());
            }
            Some(Layout::Bauernheinrich(it)) => {
                (trumps, out) = (Some(it.trumps()), it.out().collect());
            }
            None => {}
        }
        let tournament = table.tournament.filter(|_| table.layout.is_some());
        let sitter = |seat: Seat| Sitter {
            name: names[seat].clone(),
            shown: game.hands().filter(|_| sees(seat)).unwrap_or(&table.seen.holds)[seat],
            count: table.seen.counts[seat].into(),
            trump: trumps.map(|it| it[seat]),
            score: tournament.map(|it| Score::new(points[seat], it.totals()[seat], turn.is_some())),
            place: place_of(seat, &out, table.result),
        };
        Self {
            rules: table.rules,
            round: if table.layout.is_some() { table.round } else { 0 },
            viewer: eyes.seat(),
            seats: PerSeat::from_fn(sitter),
            dealer: tournament.map(|_| table.dealer),
            trick: table.layout.map(|it| it.trick().plays().to_vec()).unwrap_or_default(),
            last_trick: table.last_trick.map(LastTrick::from),
            rows,
            turn,
            is_bonus_turn,
            legal: turn.filter(|&it| sees(it)).map(|it| game.legal_moves(it)).unwrap_or_default(),
            last_game: tournament.and_then(|it| it.last_game()),
            result: table.result,
        }
    }

    /// Hardenberg only, once the cards are dealt.
    pub fn contract(&self) -> Option<Contract> {
        (self.rules != Rules::Bauernheinrich && self.round > 0)
            .then(|| Contract::of_round(self.round))
    }

    pub fn is_solitaire(&self) -> bool {
        self.contract() == Some(Contract::Solitaire)
    }

    /// `Game 1, round 2: no clubs`, or else the name of the game.
    pub fn heading(&self) -> String {
        let Some(contract) = self.contract() else { return self.rules.name().to_owned() };
        let of_last = self.last_game.map(|last| format!(" of {last}")).unwrap_or_default();
        format!("Game {}{of_last}, round {}: {contract}", game_of_round(self.round), self.round)
    }

    /// The shown cards of a hand as a player would hold them: red and black suits by turns, and
    /// the jacks apart wherever they are trumps.
    pub fn hand(&self, seat: Seat) -> Vec<Card> {
        let cards = self.seats[seat].shown;
        let jacks = if self.is_solitaire() { CardSet::EMPTY } else { cards & CardSet::JACKS };
        let of_suit = |suit| ((cards - jacks) & CardSet::of_suit(suit)).iter();
        let suits = [Suit::Clubs, Suit::Hearts, Suit::Spades, Suit::Diamonds];
        let mut jacks: Vec<Card> = jacks.iter().collect();
        jacks.reverse();
        suits.into_iter().flat_map(of_suit).chain(jacks).collect()
    }

    /// Whether the last trick has gone into somebody's hand.
    pub fn last_trick_was_taken(&self) -> bool {
        let was_taken = |it: &LastTrick| it.plays.last().is_some_and(|top| top.seat != it.seat);
        self.rules == Rules::Bauernheinrich && self.last_trick.as_ref().is_some_and(was_taken)
    }

    /// The trick that still lies in the middle although it is finished: until the next lead.
    pub fn finished_trick(&self) -> Option<&LastTrick> {
        self.last_trick.as_ref().filter(|_| self.trick.is_empty() && !self.last_trick_was_taken())
    }

    /// The cards in the middle of the table.
    pub fn middle(&self) -> &[Play] {
        self.finished_trick().map_or(&self.trick, |it| &it.plays)
    }

    /// The card that has won the trick in the middle or, in Bauernheinrich, the one to beat.
    pub fn telling_card(&self) -> Option<Card> {
        let play = match self.finished_trick() {
            Some(trick) => trick.plays.iter().find(|play| play.seat == trick.seat),
            None => self.trick.last().filter(|_| self.rules == Rules::Bauernheinrich),
        };
        play.map(|play| play.card)
    }

    /// `North (Anna)`, or `North`.
    pub fn who(&self, seat: Seat) -> String {
        match &self.seats[seat].name {
            Some(name) => format!("{seat} ({name})"),
            None => seat.to_string(),
        }
    }
}

impl Score {
    /// A running round is not yet part of `finished`, the total of the finished rounds.
    pub(super) fn new(round: i32, finished: i32, is_running: bool) -> Self {
        Self { round, total: finished.saturating_add(if is_running { round } else { 0 }) }
    }
}

impl Sitter {
    /// How many cards lie face down.
    pub fn hidden(&self) -> u32 {
        self.count.saturating_sub(self.shown.len())
    }
}

/// `out` has the seats that have laid their last card, the first to do so first.
pub(super) fn place_of(seat: Seat, out: &[Seat], result: Option<MatchResult>) -> Option<u8> {
    let by_going_out = out.iter().zip(1..=4).find(|&(&it, _)| it == seat).map(|(_, place)| place);
    result.and_then(|it| it.standings).map(|it| it[seat].place).or(by_going_out)
}
