//! The rules once more, as plainly as they can be put: lists of cards written as two letters, and
//! none of the engine's logic.

use stich_engine::{Action, Ending, Hands, Move, Rules, hardenberg::HouseRules};

/// Rank, then suit.
pub(crate) type Card = (char, char);

const SUITS: &str = "CSHD";
const TRICK_ORDER: &str = "23456789TQKA";
const ROW_ORDER: &str = "23456789TJQKA";

pub(crate) fn plain(card: stich_engine::Card) -> Card {
    (card.rank().letter(), card.suit().letter())
}

#[derive(Default)]
pub(crate) struct Naive {
    /// `None` in Bauernheinrich.
    house: Option<HouseRules>,
    rounds_dealt: u32,
    requested_in_game: Option<u32>,
    pub(crate) totals: [i32; 4],
    pub(crate) ending: Option<Ending>,
    pub(crate) round: Round,
}

#[derive(Default)]
pub(crate) struct Round {
    pub(crate) hands: [Vec<Card>; 4],
    pub(crate) turn: Option<usize>,
    trick: Vec<(usize, Card)>,
    points: [i32; 4],
    rows: Vec<Card>,
    bonus: bool,
    /// Who passed, and whether falsely.
    passes: Vec<(usize, bool)>,
    passes_in_a_row: u32,
    challengers: Vec<usize>,
    clubs_seat: usize,
    trick_size: usize,
    out: Vec<usize>,
    idle: u32,
}

impl Naive {
    pub(crate) fn new(rules: Rules) -> Self {
        let house = if let Rules::Hardenberg(house) = rules { Some(house) } else { None };
        Self { house, ..Self::default() }
    }

    pub(crate) fn deal(&mut self, hands: &Hands) {
        let hands = hands.0.map(|hand| hand.iter().map(plain).collect::<Vec<_>>());
        let clubs_seat = hands.iter().position(|hand| hand.contains(&('A', 'C'))).unwrap();
        self.rounds_dealt += 1;
        let leader = if self.house.is_some() { self.rounds_dealt as usize % 4 } else { clubs_seat };
        self.round = Round { hands, turn: Some(leader), clubs_seat, ..Round::default() };
    }

    /// The reason that the API gives, from the table of refusals.
    pub(crate) fn refusal(&self, seat: usize, action: Action) -> Option<&'static str> {
        let round = &self.round;
        let has_its_place = match action {
            Action::Move(Move::Play(_)) => true,
            Action::Move(Move::Pass) => self.is_solitaire(),
            Action::Move(Move::Take) => self.house.is_none(),
            Action::RequestEnd => self.house.is_some() && self.requested_in_game.is_none(),
            Action::Challenge(accused) => {
                self.house.is_some_and(|house| !house.refuse_false_pass)
                    && accused as usize != seat
                    && round.passes.iter().any(|pass| pass.0 == accused as usize)
                    && !round.challengers.contains(&seat)
            }
        };
        match action {
            _ if !has_its_place => Some("ACTION_NOT_AVAILABLE"),
            Action::RequestEnd | Action::Challenge(_) => None,
            _ if round.turn != Some(seat) => Some("NOT_YOUR_TURN"),
            Action::Move(Move::Take) => round.trick.is_empty().then_some("ACTION_NOT_AVAILABLE"),
            Action::Move(Move::Pass) => {
                (self.house?.refuse_false_pass && round.would_be_false(seat)).then_some("MUST_PLAY")
            }
            Action::Move(Move::Play(card)) => self.card_refusal(seat, plain(card)),
        }
    }

    fn card_refusal(&self, seat: usize, card: Card) -> Option<&'static str> {
        let round = &self.round;
        if !round.hands[seat].contains(&card) {
            Some("CARD_NOT_HELD")
        } else if self.is_solitaire() {
            (!round.fits(card)).then_some("CARD_DOES_NOT_FIT")
        } else if self.house.is_some() {
            let led = round.trick.first()?.1;
            let could_follow = round.hands[seat].iter().any(|&other| follows(other, led));
            (could_follow && !follows(card, led)).then_some("MUST_FOLLOW_SUIT")
        } else {
            let trump = SUITS.chars().nth((seat + 4 - round.clubs_seat) % 4)?;
            (!beats(card, round.trick.last()?.1, trump)).then_some("CARD_DOES_NOT_BEAT")
        }
    }

    pub(crate) fn apply(&mut self, seat: usize, action: Action) {
        let (game, contract, solitaire) = (self.game(), self.rounds_dealt % 5, self.is_solitaire());
        let round = &mut self.round;
        if let Action::Move(Move::Play(card)) = action {
            round.hands[seat].retain(|&held| held != plain(card));
        }
        match (action, self.house) {
            (Action::RequestEnd, _) => self.requested_in_game = Some(game),
            (Action::Challenge(accused), _) => round.challenge(seat, accused as usize),
            (Action::Move(it), None) => round.beat_or_take(seat, it),
            (Action::Move(Move::Play(card)), _) if solitaire => round.lay(seat, plain(card)),
            (Action::Move(Move::Play(card)), Some(house)) => {
                round.play(seat, plain(card), contract, house);
            }
            (Action::Move(_), _) => round.pass(seat),
        }
        if self.round.turn.is_none() {
            (0..4).for_each(|seat| self.totals[seat] += self.round.points[seat]);
            self.ending = self.ending();
        }
    }

    pub(crate) fn places(&self) -> [u8; 4] {
        let badness = |seat: usize| match self.round.out.iter().position(|&out| out == seat) {
            _ if self.house.is_some() => -self.totals[seat],
            Some(order) => order as i32,
            None => 10 + self.round.hands[seat].len() as i32,
        };
        [0, 1, 2, 3].map(|seat| 1 + (0..4).filter(|&it| badness(it) < badness(seat)).count() as u8)
    }

    fn ending(&self) -> Option<Ending> {
        let Some(house) = self.house else {
            let is_stalemate = self.round.out.len() < 3;
            return Some(if is_stalemate { Ending::Stalemate } else { Ending::PlayedOut });
        };
        let is_last = self.game() == house.max_games;
        let lowest = *self.totals.iter().min()?;
        if !self.is_solitaire() {
            None
        } else if house.threshold > 0 && lowest < -(house.threshold as i32) {
            Some(Ending::Threshold)
        } else if self.requested_in_game.is_some_and(|game| is_last || game < self.game()) {
            Some(Ending::Requested)
        } else {
            is_last.then_some(Ending::PlayedOut)
        }
    }

    fn game(&self) -> u32 {
        (self.rounds_dealt - 1) / 5 + 1
    }

    fn is_solitaire(&self) -> bool {
        self.rounds_dealt.is_multiple_of(5)
    }
}

impl Round {
    fn play(&mut self, seat: usize, card: Card, contract: u32, house: HouseRules) {
        self.trick.push((seat, card));
        self.turn = Some((seat + 1) % 4);
        if self.trick.len() < 4 {
            return;
        }
        let trick = std::mem::take(&mut self.trick);
        let contenders = trick.iter().filter(|it| is_jack(it.1) || follows(it.1, trick[0].1));
        let winner = contenders.max_by_key(|it| strength(it.1)).unwrap().0;
        let count = |test: &dyn Fn(Card) -> bool| trick.iter().filter(|it| test(it.1)).count();
        let clubs = count(&|it| it.1 == 'C' && !(is_jack(it) && house.club_jack_exempt));
        let is_last = self.hands[seat].is_empty();
        self.points[winner] -= match contract {
            1 => 10,
            2 if house.clubs_per_card => 20 * clubs,
            2 => 20 * usize::from(clubs > 0),
            3 => 50 * count(&|it| it.0 == 'Q'),
            _ => 100 * count(&|it| it == ('K', 'C')) + 100 * usize::from(is_last),
        } as i32;
        self.turn = (!is_last).then_some(winner);
    }

    fn fits(&self, (rank, suit): Card) -> bool {
        let row: Vec<_> = self.rows.iter().filter(|it| it.1 == suit).collect();
        let place = |rank| ROW_ORDER.find(rank).unwrap();
        match row.len() {
            0 => rank == '9',
            1 => rank == '8',
            _ => row.iter().any(|it| place(it.0).abs_diff(place(rank)) == 1),
        }
    }

    pub(crate) fn would_be_false(&self, seat: usize) -> bool {
        !self.bonus && self.hands[seat].iter().any(|&card| self.fits(card))
    }

    fn lay(&mut self, seat: usize, card: Card) {
        self.rows.push(card);
        self.passes_in_a_row = 0;
        self.bonus = card.0 == 'A';
        self.turn = Some(if self.bonus { seat } else { (seat + 1) % 4 });
        if self.hands[seat].is_empty() {
            (self.points[seat], self.turn) = (200, None);
        }
    }

    fn pass(&mut self, seat: usize) {
        if !self.bonus {
            self.passes.push((seat, self.would_be_false(seat)));
            self.passes_in_a_row += 1;
        }
        self.bonus = false;
        self.turn = Some((seat + 1) % 4);
        if self.passes_in_a_row == 4 {
            self.points = [0, 1, 2, 3].map(|seat| if self.would_be_false(seat) { -200 } else { 0 });
            self.turn = None;
        }
    }

    fn challenge(&mut self, seat: usize, accused: usize) {
        self.challengers.push(seat);
        if self.passes.contains(&(accused, true)) {
            (self.points[accused], self.turn) = (-200, None);
        }
    }

    fn beat_or_take(&mut self, seat: usize, it: Move) {
        if self.trick.is_empty() {
            self.trick_size = 4 - self.out.len();
        }
        self.idle += 1;
        match it {
            Move::Play(card) => self.trick.push((seat, plain(card))),
            _ => self.hands[seat].extend(self.trick.drain(..).map(|it| it.1)),
        }
        let is_complete = self.trick.len() == self.trick_size;
        if is_complete {
            self.trick.clear();
            self.idle = 0;
        }
        if self.hands[seat].is_empty() {
            self.out.push(seat);
            self.idle = 0;
        }
        let first = if is_complete { seat } else { seat + 1 };
        let next = (first..first + 4).map(|it| it % 4).find(|&it| !self.hands[it].is_empty());
        self.turn = next.filter(|_| self.out.len() < 3 && self.idle < 400);
    }
}

fn is_jack(card: Card) -> bool {
    card.0 == 'J'
}

fn strength(card: Card) -> usize {
    TRICK_ORDER.find(card.0).unwrap_or_else(|| 100 - SUITS.find(card.1).unwrap())
}

fn follows(card: Card, led: Card) -> bool {
    if is_jack(led) { is_jack(card) } else { !is_jack(card) && card.1 == led.1 }
}

fn beats(card: Card, top: Card, trump: char) -> bool {
    if is_jack(card) || is_jack(top) || card.1 == top.1 {
        strength(card) > strength(top)
    } else {
        card.1 == trump
    }
}
