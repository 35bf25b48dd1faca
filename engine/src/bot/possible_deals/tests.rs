//! A deal fits what was seen if the round can be played again from it. That judge knows nothing
//! of `Seen`.

use std::collections::HashMap;

use super::*;
use crate::{Action, Card, Deal, Game, Move, Outcome, Rules, hardenberg::HouseRules};

/// A round in play, with its history.
#[derive(Clone)]
struct Position {
    undealt: Game,
    game: Game,
    history: Vec<(Seat, Action, Vec<Outcome>)>,
}

impl Position {
    fn sight(&self) -> Sight {
        self.game.sight(self.game.table().turn().unwrap()).unwrap()
    }

    /// The false passers, had the same round led to these hands; `None` if it could not have.
    fn replayed_to(&self, hands: Hands) -> Option<SeatSet> {
        let mut dealt = hands;
        for (seat, action, outcomes) in self.history.iter().rev() {
            match (action, &outcomes[..]) {
                (Action::Move(Move::Play(card)), _) => dealt[*seat] = dealt[*seat].with(*card),
                (_, [Outcome::TrickTaken(it)]) => dealt[*seat] -= it.trick.cards(),
                _ => {}
            }
        }
        let mut game = self.undealt;
        game.deal(Deal::new(game.table().rules, dealt).ok()?, &mut ());
        for (seat, action, expected) in &self.history {
            let mut outcomes = Vec::new();
            game.apply(*seat, *action, &mut outcomes).ok()?;
            (outcomes == *expected).then_some(())?;
        }
        let is_alike =
            game.hands() == Some(&hands) && game.table().turn() == self.game.table().turn();
        is_alike.then_some(game.false_passers())
    }

    /// Every deal that fits, with its false passers, by trying each card in each hand.
    fn all_deals(&self) -> Vec<(Hands, SeatSet)> {
        let Sight { seat, hand, table } = self.sight();
        let unseen: Vec<Card> = (table.seen.in_hands - hand).iter().collect();
        let deal = |mut number: usize| {
            let mut hands = Hands::default();
            hands[seat] = hand;
            for &card in &unseen {
                hands[seat.plus(1 + number % 3)] |= CardSet::of(card);
                number /= 3;
            }
            Some((hands, self.replayed_to(hands)?))
        };
        (0..3_usize.pow(unseen.len() as u32)).filter_map(deal).collect()
    }

    fn unseen_cards(&self) -> u32 {
        (self.game.table().seen.in_hands - self.sight().hand).len()
    }
}

/// Each position of random rounds with false passes and challenges.
fn positions(undealt: Game, rounds: u8) -> impl Iterator<Item = Position> {
    (0..rounds).flat_map(move |seed| {
        let (mut game, mut rng) = (undealt, Rng::with_seed(seed.into()));
        game.deal(game.table().rules.shuffled_deal(&[seed; 32], game.next_dealer()), &mut ());
        let first = Position { undealt, game, history: Vec::new() };
        std::iter::successors(Some(first), move |before| {
            let (mut next, Sight { seat, .. }) = (before.clone(), before.sight());
            let legal = Action::Move(next.game.legal_moves(seat).by_lot(rng.u32(..))?);
            let action = match rng.u8(..40) {
                0 => Action::Challenge(seat.plus(rng.usize(1..4))),
                1..=4 => Action::Move(Move::Pass),
                _ => legal,
            };
            let action = if next.game.check(seat, action).is_ok() { action } else { legal };
            let mut outcomes = Vec::new();
            next.game.apply(seat, action, &mut outcomes).unwrap();
            next.history.push((seat, action, outcomes));
            next.game.table().turn().map(|_| next)
        })
    })
}

fn hardenberg(round: u32, refuse_false_pass: bool) -> Game {
    let house = HouseRules { refuse_false_pass, ..HouseRules::default() };
    Game::starting_at(Rules::Hardenberg(house), round)
}

fn every_kind(rounds: u8) -> impl Iterator<Item = Position> {
    let bauernheinrich = Game::new(Rules::Bauernheinrich);
    [hardenberg(1, false), hardenberg(5, false), hardenberg(5, true), bauernheinrich]
        .into_iter()
        .flat_map(move |undealt| positions(undealt, rounds))
}

#[test]
fn sampled_deals_fit_all_that_was_seen_with_no_more_false_passers_than_there_were() {
    let mut rng = Rng::with_seed(1);
    for position in every_kind(30) {
        let sight = position.sight();
        let deals = PossibleDeals::new(&sight).unwrap();
        for _ in 0..3 {
            let hands = deals.sample(&mut rng);
            assert_eq!(hands[sight.seat], sight.hand);
            let false_passers = position.replayed_to(hands).unwrap();
            assert!(false_passers.len() <= position.game.false_passers().len());
        }
    }
}

#[test]
fn every_deal_with_the_fewest_false_passers_is_sampled_equally_often() {
    const EACH: usize = 400;
    let (mut rng, mut checked) = (Rng::with_seed(1), 0);
    for position in every_kind(20).filter(|it| it.unseen_cards() == 7) {
        let all = position.all_deals();
        let fewest = all.iter().map(|(_, seats)| seats.len()).min().unwrap();
        let likely = all.into_iter().filter(|(_, seats)| seats.len() == fewest);
        let mut counts: HashMap<Hands, usize> = likely.map(|(hands, _)| (hands, 0)).collect();
        let deals = PossibleDeals::new(&position.sight()).unwrap();
        for _ in 0..EACH * counts.len() {
            *counts.get_mut(&deals.sample(&mut rng)).unwrap() += 1;
        }
        // That is five standard deviations.
        assert!(counts.values().all(|count| count.abs_diff(EACH) < 100), "{counts:?}");
        checked += usize::from(counts.len() > 1);
    }
    assert!(checked > 30, "only {checked} positions");
}

#[test]
fn a_seat_may_be_honest_exactly_if_some_deal_makes_it_so() {
    let mut proved_by_counting = 0;
    for position in positions(hardenberg(5, false), 100).filter(|it| it.unseen_cards() <= 7) {
        let (sight, all) = (position.sight(), position.all_deals());
        for seat in [1, 2, 3].map(|steps| sight.seat.plus(steps)) {
            let expected = all.iter().any(|(_, false_passers)| !false_passers.contains(seat));
            assert_eq!(may_be_honest(&sight, seat), expected);
            let is_shown = sight.table.seen.shown_false.contains(seat);
            proved_by_counting += usize::from(!expected && !is_shown);
        }
    }
    assert!(proved_by_counting > 0);
}
