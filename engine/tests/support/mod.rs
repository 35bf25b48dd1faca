//! Hands and moves written as text.

#![allow(dead_code, reason = "each test program uses its own part")]

use stich_engine::{
    Action, Card, CardSet, Deal, Game, Hands, Move, Outcome, Refusal, Rules, Seat, Sight, Suit,
    hardenberg::{Contract, HouseRules},
};

pub(crate) const STANDARD: HouseRules = HouseRules {
    max_games: 0,
    threshold: 0,
    clubs_per_card: false,
    club_jack_exempt: false,
    refuse_false_pass: false,
};

/// Each seat holds one whole suit.
pub(crate) const ONE_SUIT_EACH: [&str; 4] = ["+C", "+S", "+H", "+D"];

pub(crate) fn card(code: &str) -> Card {
    Card::from_code(code).expect(code)
}

pub(crate) fn cards(codes: &str) -> CardSet {
    CardSet::from_codes(codes).expect(codes)
}

pub(crate) fn seat(letter: &str) -> Seat {
    Seat::ALL.into_iter().find(|seat| seat.letter().to_string() == letter).expect(letter)
}

/// A deal from what matters of each hand, North's first; the other cards fill the hands up.
///
/// `7H` is a card that the seat holds, and `+H` all cards printed with hearts. Of the other
/// cards, `-H` keeps the hearts from it, and `-J` the jacks.
pub(crate) fn deal(rules: Rules, written: [&str; 4]) -> Deal {
    let group = |letter: &str| {
        let suit = Suit::ALL.into_iter().find(|suit| suit.letter().to_string() == letter);
        suit.map_or(CardSet::JACKS, CardSet::of_suit) & rules.deck()
    };
    let (mut hands, mut barred) = (Hands::default(), Hands::default());
    for (seat, words) in Seat::ALL.into_iter().zip(written) {
        for word in words.split_whitespace() {
            match word.split_at(1) {
                ("+", letter) => hands[seat] |= group(letter),
                ("-", letter) => barred[seat] |= group(letter),
                _ => hands[seat] |= cards(word),
            }
        }
    }
    let mut rest: Vec<_> =
        hands.0.iter().fold(rules.deck(), |rest, &it| rest - it).iter().collect();
    rest.sort_by_key(|&card| barred.seats_where(|it| !it.contains(card)).len());
    for card in rest {
        let open = barred.seats_where(|it| !it.contains(card)).iter();
        let seat = open.min_by_key(|&seat| hands[seat].len()).unwrap();
        hands[seat] = hands[seat].with(card);
    }
    Deal::new(rules, hands).unwrap()
}

/// A match that is played by script: `"N 7H, E take, S challenge E, W request-end"`.
#[derive(Clone)]
pub(crate) struct Match {
    pub(crate) game: Game,
    /// What the latest action led to.
    pub(crate) outcomes: Vec<Outcome>,
}

impl Match {
    /// A round of the first game in which North leads.
    pub(crate) fn hardenberg(contract: Contract, house: HouseRules, hands: [&str; 4]) -> Self {
        let rules = Rules::Hardenberg(house);
        let mut game = Game::starting_at(rules, contract as u32 + 1);
        game.deal_by(Seat::West, deal(rules, hands), &mut ());
        Self { game, outcomes: Vec::new() }
    }

    pub(crate) fn bauernheinrich(hands: [&str; 4]) -> Self {
        let mut game = Game::new(Rules::Bauernheinrich);
        game.deal(deal(Rules::Bauernheinrich, hands), &mut ());
        Self { game, outcomes: Vec::new() }
    }

    #[track_caller]
    pub(crate) fn play(mut self, script: &str) -> Self {
        for step in script.split(',') {
            let (seat, action) = action(step);
            self.outcomes.clear();
            if let Err(refusal) = self.game.apply(seat, action, &mut self.outcomes) {
                panic!("{step}: {refusal}");
            }
        }
        self
    }

    /// Plays on to the round's end, always with the first legal move.
    pub(crate) fn play_out(mut self) -> Self {
        while let Some(seat) = self.turn() {
            let first = Action::Move(self.game.legal_moves(seat).nth(0).unwrap());
            self.outcomes.clear();
            self.game.apply(seat, first, &mut self.outcomes).unwrap();
        }
        self
    }

    #[track_caller]
    pub(crate) fn refusal(&self, step: &str) -> Refusal {
        let (seat, action) = action(step);
        self.game.check(seat, action).expect_err(step)
    }

    pub(crate) fn allows(&self, step: &str) -> bool {
        let (seat, action) = action(step);
        self.game.check(seat, action).is_ok()
    }

    pub(crate) fn turn(&self) -> Option<Seat> {
        self.game.table().turn()
    }

    pub(crate) fn hand(&self, seat: Seat) -> CardSet {
        self.game.hands().unwrap()[seat]
    }

    /// What the seat on turn knows.
    pub(crate) fn sight(&self) -> Sight {
        self.game.sight(self.turn().unwrap()).unwrap()
    }

    /// The cards that the seat on turn may play.
    pub(crate) fn playable(&self) -> CardSet {
        self.sight().legal_moves().cards
    }

    pub(crate) fn totals(&self) -> [i32; 4] {
        self.game.table().tournament.unwrap().totals().0
    }

    pub(crate) fn places(&self) -> [u8; 4] {
        self.game.table().result.unwrap().standings.unwrap().0.map(|it| it.place)
    }
}

fn action(step: &str) -> (Seat, Action) {
    let words: Vec<_> = step.split_whitespace().collect();
    let action = match words[1..] {
        ["pass"] => Action::Move(Move::Pass),
        ["take"] => Action::Move(Move::Take),
        ["challenge", accused] => Action::Challenge(seat(accused)),
        ["request-end"] => Action::RequestEnd,
        [code] => Action::Move(Move::Play(card(code))),
        _ => panic!("{step} is no action"),
    };
    (seat(words[0]), action)
}

/// A match that is about to deal, for each contract and for Bauernheinrich.
pub(crate) fn every_kind_of_round() -> impl Iterator<Item = Game> {
    let hardenberg = (1..=5).map(|round| Game::starting_at(Rules::Hardenberg(STANDARD), round));
    hardenberg.chain([Game::new(Rules::Bauernheinrich)])
}

pub(crate) fn random_deal(game: &Game, rng: &mut fastrand::Rng) -> Deal {
    game.table().rules.shuffled_deal(&std::array::from_fn(|_| rng.u8(..)), game.next_dealer())
}
