//! The engine against the naive rules, and against plain counting.

use std::collections::BTreeSet;

use stich_engine::{
    Action, CardSet, Game, Layout, Move, Outcome, RefusalKind, Rules, Seat, hardenberg::Contract,
};

use crate::{
    naive::{Naive, plain},
    walk::{Step, attempts, matches},
};

fn reason(kind: RefusalKind) -> &'static str {
    match kind {
        RefusalKind::Unavailable(_) => "ACTION_NOT_AVAILABLE",
        RefusalKind::NotYourTurn { .. } => "NOT_YOUR_TURN",
        RefusalKind::CardNotHeld(_) => "CARD_NOT_HELD",
        RefusalKind::MustFollowSuit { .. } => "MUST_FOLLOW_SUIT",
        RefusalKind::CardDoesNotFit { .. } => "CARD_DOES_NOT_FIT",
        RefusalKind::CardDoesNotBeat { .. } => "CARD_DOES_NOT_BEAT",
        RefusalKind::MustPlay { .. } => "MUST_PLAY",
        RefusalKind::NotDealt | RefusalKind::MatchOver => "NOT_RUNNING",
    }
}

/// Shows each step with the naive rules as they stand before it, or after it.
fn beside_naive_rules(
    seeds: u64,
    mut before: impl FnMut(&Game, &Naive),
    mut after: impl FnMut(&Game, &Naive),
) {
    for rounds in matches(seeds) {
        let mut naive = Naive::new(rounds[0].undealt.table().rules);
        for round in rounds {
            naive.deal(round.steps[0].before.hands().unwrap());
            for step in round.steps {
                before(&step.before, &naive);
                naive.apply(step.seat as usize, step.action);
                after(&step.after, &naive);
            }
        }
    }
}

fn steps(seeds: u64) -> impl Iterator<Item = Step> {
    matches(seeds).flatten().flat_map(|round| round.steps)
}

#[test]
fn an_action_is_accepted_exactly_when_the_rules_allow_it_and_else_refused_for_their_reason() {
    let mut reasons = BTreeSet::new();
    let check = |game: &Game, naive: &Naive| {
        for (seat, action) in attempts() {
            let refusal = game.check(seat, action).err().map(|it| reason(it.kind));
            assert_eq!(refusal, naive.refusal(seat as usize, action), "{seat} {action} {game:?}");
            reasons.extend(refusal);
        }
    };
    beside_naive_rules(100, check, |_, _| {});
    assert_eq!(reasons.len(), 7);
}

#[test]
fn the_actions_offered_are_those_allowed_but_for_a_false_pass() {
    let check = |game: &Game, naive: &Naive| {
        let allowed = attempts().filter(|&(seat, action)| {
            let seat = seat as usize;
            naive.refusal(seat, action).is_none()
                && !(action == Action::Move(Move::Pass) && naive.round.would_be_false(seat))
        });
        let offered = Seat::ALL.into_iter().flat_map(|seat| {
            let moves = game.legal_moves(seat).iter().map(Action::Move);
            moves.chain(game.table().side_actions(seat)).map(move |action| (seat, action))
        });
        assert_eq!(offered.collect::<Vec<_>>(), allowed.collect::<Vec<_>>());
    };
    beside_naive_rules(50, check, |_, _| {});
}

#[test]
fn every_match_goes_and_ends_as_the_rules_say() {
    let mut endings = BTreeSet::new();
    let check = |game: &Game, naive: &Naive| {
        let table = game.table();
        assert_eq!(table.turn().map(|seat| seat as usize), naive.round.turn);
        for (hand, expected) in game.hands().unwrap().0.into_iter().zip(&naive.round.hands) {
            assert_eq!(hand.len() as usize, expected.len());
            assert!(hand.iter().all(|card| expected.contains(&plain(card))));
        }
        assert_eq!(table.tournament.map_or([0; 4], |sheet| sheet.totals().0), naive.totals);
        assert_eq!(table.result.map(|result| result.ending), naive.ending);
        if let Some(result) = table.result {
            assert_eq!(result.standings.unwrap().0.map(|it| it.place), naive.places());
            endings.insert(format!("{} {:?}", table.rules.name(), result.ending));
        }
    };
    beside_naive_rules(500, |_, _| {}, check);
    assert_eq!(endings.len(), 5, "{endings:?}");
}

#[test]
fn a_refusal_changes_nothing() {
    for Step { before, .. } in steps(20) {
        let (mut game, mut outcomes) = (before, Vec::new());
        for (seat, action) in attempts().filter(|&(seat, it)| before.check(seat, it).is_err()) {
            assert_eq!(game.apply(seat, action, &mut outcomes), before.check(seat, action));
            assert!(game == before && outcomes.is_empty());
        }
    }
}

#[test]
fn no_card_is_lost_or_doubled() {
    for round in matches(200).flatten() {
        let mut gone = Vec::new();
        for Step { outcomes, after, .. } in round.steps {
            for outcome in outcomes {
                if let Outcome::TrickWon(it) | Outcome::TrickCleared(it) = outcome {
                    gone.extend(it.trick.plays().iter().map(|play| play.card));
                }
            }
            let on_table = match after.table().layout.unwrap() {
                Layout::Solitaire(round) => round.laid(),
                layout => layout.trick().cards(),
            };
            let piles = after.hands().unwrap().0.into_iter().chain([on_table]);
            let mut all: Vec<_> = piles.flat_map(CardSet::iter).chain(gone.clone()).collect();
            all.sort_unstable();
            assert!(all.into_iter().eq(after.table().rules.deck().iter()));
        }
    }
}

#[test]
fn scores_add_up() {
    for rounds in matches(200) {
        let Rules::Hardenberg(house) = rounds[0].undealt.table().rules else { continue };
        let mut totals = [0; 4];
        for (contract, round) in Contract::ALL.into_iter().cycle().zip(rounds) {
            let (mut of_tricks, mut written) = ([0; 4], None);
            for outcome in round.steps.into_iter().flat_map(|step| step.outcomes) {
                match outcome {
                    Outcome::TrickWon(it) => of_tricks[it.seat as usize] += it.points,
                    Outcome::RoundEnded { scores, .. } => written = scores,
                    _ => {}
                }
            }
            let (scores, clubs) =
                (written.unwrap().scores.0, 13 - i32::from(house.club_jack_exempt));
            let possible = match contract {
                Contract::NoTricks => vec![-130],
                Contract::NoClubs if house.clubs_per_card => vec![-20 * clubs],
                Contract::NoClubs => (3..=clubs).map(|tricks| -20 * tricks).collect(),
                Contract::NoQueens | Contract::KingAndLast => vec![-200],
                Contract::Solitaire => vec![200, -200, -400, -600, -800],
            };
            assert!(possible.contains(&scores.iter().sum()), "{contract}: {scores:?}");
            assert!(contract == Contract::Solitaire || scores == of_tricks);
            totals = std::array::from_fn(|seat| totals[seat] + scores[seat]);
            assert_eq!(written.unwrap().totals.0, totals);
        }
    }
}

#[test]
fn what_the_table_has_learned_is_true() {
    for Step { after, .. } in steps(200) {
        let seen = after.table().seen;
        for (seat, &hand) in after.hands().unwrap().iter() {
            assert_eq!(u32::from(seen.counts[seat]), hand.len());
            assert!((seen.holds[seat] - hand).is_empty());
            assert!((hand - seen.may_hold(seat)).is_empty());
            let is_false =
                seen.shown_false.contains(seat) || !(hand & seen.passed_on[seat]).is_empty();
            assert_eq!(is_false, after.false_passers().contains(seat));
        }
    }
}
