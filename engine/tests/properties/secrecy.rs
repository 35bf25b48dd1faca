//! Nothing that a seat or a spectator is given depends on cards that it cannot see.

use fastrand::Rng;
use stich_engine::{Action, Bot, Deal, Game, Move, Outcome, Seat, appraise, possible_deal};

use crate::walk::{Played, Step, attempts, matches};

/// The same steps from a deal in which two seats have swapped a card that neither has played.
/// `None` where the table would have noticed, or the two have no such cards.
fn twin(round: &Played, steps: &[Step], pair: [Seat; 2], rng: &mut Rng) -> Option<Game> {
    let mut hands = *steps[0].before.hands()?;
    let [first, second] = pair.map(|seat| {
        let is_unplayed =
            |&card: &_| steps.iter().all(|it| it.action != Action::Move(Move::Play(card)));
        rng.choice(hands[seat].iter().filter(is_unplayed).collect::<Vec<_>>())
    });
    let (first, second) = (first?, second?);
    hands[pair[0]] = hands[pair[0]].without(first).with(second);
    hands[pair[1]] = hands[pair[1]].without(second).with(first);

    let mut game = round.undealt;
    game.deal(Deal::new(game.table().rules, hands).unwrap(), &mut ());
    for step in steps {
        let mut outcomes = Vec::new();
        game.apply(step.seat, step.action, &mut outcomes).ok()?;
        (outcomes == step.outcomes).then_some(())?;
    }
    Some(game)
}

/// All that the bots make of a seat's sight, with the same luck each time.
fn opinions(game: &Game, seat: Seat) -> impl PartialEq + std::fmt::Debug + use<> {
    let sight = game.sight(seat).unwrap();
    let moves = [Bot::Random, Bot::Heuristic, Bot::Search].map(|bot| {
        let mut simulations = 0..200;
        bot.choose(&sight, &mut Rng::with_seed(1), || simulations.next().is_some())
    });
    (moves, Bot::challenge(&sight), appraise(&sight, 3, &mut Rng::with_seed(1)))
}

#[test]
fn swapping_cards_that_a_seat_cannot_see_changes_nothing_in_its_sight_refusals_or_bot_moves() {
    let (mut rng, mut twins) = (Rng::with_seed(1), 0);
    for round in matches(50).flatten() {
        for _ in 0..20 {
            let steps = &round.steps[..rng.usize(1..round.steps.len())];
            let real = steps[steps.len() - 1].after;
            let mut seats = real.table().turn().unwrap().clockwise();
            let fixed = usize::from(rng.bool());
            rng.shuffle(&mut seats[fixed..]);
            let [reader, first, second, _] = seats;
            let Some(twin) = twin(&round, steps, [first, second], &mut rng) else { continue };
            twins += 1;
            assert_ne!(twin.hands(), real.hands());
            assert_eq!(twin.sight(reader), real.sight(reader));
            for (seat, action) in attempts().filter(|&(seat, _)| seat == reader) {
                assert_eq!(twin.check(seat, action), real.check(seat, action));
            }
            assert_eq!(opinions(&twin, reader), opinions(&real, reader));
        }
    }
    assert!(twins > 1000, "only {twins} swaps went unnoticed");
}

#[test]
fn a_round_is_followed_alike_without_knowing_the_hands() {
    for round in matches(200).flatten() {
        let mut blind = round.undealt;
        blind.deal_unseen(round.steps[0].before.table().turn().unwrap(), &mut ());
        assert_eq!((blind.table(), blind.hands()), (round.steps[0].before.table(), None));
        for Step { seat, action, mut outcomes, after, .. } in round.steps {
            // Who is caught depends on the hands, which the round's end then reveals.
            if matches!(outcomes.first(), Some(Outcome::FalsePassCaught(_))) {
                break;
            }
            for outcome in &mut outcomes {
                if let Outcome::RoundEnded { deal, .. } = outcome {
                    *deal = None;
                }
            }
            let mut seen = Vec::new();
            blind.apply(seat, action, &mut seen).unwrap();
            assert_eq!((blind.table(), seen), (after.table(), outcomes));
        }
    }
}

#[test]
fn without_the_hands_a_card_is_refused_only_if_it_would_be_with_them() {
    let mut refused = 0;
    for round in matches(20).flatten() {
        let mut blind = round.undealt;
        blind.deal_unseen(round.steps[0].before.table().turn().unwrap(), &mut ());
        for Step { before, seat, action, .. } in round.steps {
            for (seat, action) in attempts().filter(|&(seat, it)| blind.check(seat, it).is_err()) {
                assert!(before.check(seat, action).is_err(), "{seat} {action}");
                refused += 1;
            }
            blind.apply(seat, action, &mut ()).unwrap();
        }
    }
    assert!(refused > 0);
}

#[test]
fn the_same_actions_lead_from_a_possible_deal_to_the_same_sight() {
    let (mut rng, mut rounds, mut others) = (Rng::with_seed(1), 0, 0);
    for round in matches(100).flatten() {
        let (now, reader) = (rng.usize(..round.steps.len()), Seat::ALL[rng.usize(..4)]);
        let actions: Vec<_> = round.steps[..now].iter().map(|it| (it.seat, it.action)).collect();
        let real = round.steps[now].before;
        let deal = possible_deal(&real.sight(reader).unwrap(), &actions, &mut rng).unwrap();

        let mut twin = round.undealt;
        twin.deal(deal, &mut ());
        actions.iter().for_each(|&(seat, action)| twin.apply(seat, action, &mut ()).unwrap());
        assert_eq!(twin.sight(reader), real.sight(reader));
        rounds += 1;
        others += u32::from(twin.hands() != real.hands());
    }
    assert!(others > rounds / 2, "only {others} of {rounds} deals differ from the real one");
}
