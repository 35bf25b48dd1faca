//! Seeded properties of views, over random matches of both games.

use ed25519_dalek::SigningKey;
use fastrand::Rng;
use stich_engine::{Action, CardSet, Deal, Game, Move, Rules, Seat, hardenberg::HouseRules};
use stich_proto::v1;

use crate::*;

const GAMES: [Rules; 2] = [Rules::Bauernheinrich, Rules::Hardenberg(ONE_GAME)];
const ONE_GAME: HouseRules = HouseRules {
    max_games: 1,
    threshold: 0,
    clubs_per_card: false,
    club_jack_exempt: false,
    refuse_false_pass: false,
};
const READERS: [Option<Seat>; 5] =
    [None, Some(Seat::North), Some(Seat::East), Some(Seat::South), Some(Seat::West)];

/// A match as it was served: each event, and the state after it.
struct Served {
    secrets: SecretChain,
    states: Vec<MatchState>,
    events: Vec<Event>,
}

/// Four players make random moves, with now and then a false pass or a side action.
fn serve(rules: Rules, rng: &mut Rng) -> Served {
    let secrets = SecretChain::new(std::array::from_fn(|_| rng.u8(..)), rules.most_rounds());
    let created = Created {
        match_id: MatchId::from_bits([7; 16]),
        settings: Settings::new(rules),
        rules_version: crate::RulesVersion::V1,
        server_key: SigningKey::from_bytes(&[1; 32]).verifying_key(),
        commitment: secrets.commitment(),
        salt: Vec::new(),
        previous: None,
        is_hostless: false,
    };
    let (mut state, event) = MatchState::create(created, Time(1));
    let mut served = Served { secrets, states: vec![state.clone()], events: vec![event] };
    while !state.is_over() {
        let cause = match (state.roster().free_seats().iter().next(), state.turn()) {
            (Some(seat), _) => joining(seat),
            (None, Some(seat)) if rng.u8(..30) > 0 => {
                let it = state.game().legal_moves(seat).by_lot(rng.u32(..)).unwrap();
                acting(&state, seat, Action::Move(it))
            }
            _ => acting(&state, rng.choice(Seat::ALL).unwrap(), rng.choice(actions()).unwrap()),
        };
        if let Ok((next, event)) = state.record(&cause, state.time(), &secrets) {
            served.states.push(next.clone());
            served.events.push(event);
            state = next;
        }
    }
    served
}

fn joining(seat: Seat) -> Cause {
    let name = Name::new(&seat.to_string(), "name").unwrap();
    let player = Participant { seat, name, honorific: v1::Honorific::Ms, bot: None, key: None };
    Cause::Joined(Box::new(Joined { player, cut_hash: None, request_digest: Vec::new() }))
}

fn acting(state: &MatchState, seat: Seat, action: Action) -> Cause {
    let (action, after) = (SeatAction::Game(action), state.sequence());
    Cause::Acted(Acted { seat, action, actor: Actor::Player, after, signature: None })
}

/// Every action there is, with the pass several times.
fn actions() -> Vec<Action> {
    let moves = CardSet::ALL.iter().map(Move::Play).chain([Move::Take]).chain([Move::Pass; 30]);
    moves
        .map(Action::Move)
        .chain(Seat::ALL.map(Action::Challenge))
        .chain([Action::RequestEnd])
        .collect()
}

fn view(state: &MatchState, seat: Option<Seat>) -> v1::View {
    state.view(Reader { seat, ..Reader::default() })
}

fn stored(events: &[Event]) -> Vec<Event> {
    Event::decode_log(events.iter().map(|event| event.bytes.clone())).0
}

#[test]
fn the_view_rebuilt_at_any_event_equals_the_one_served_then() {
    for (seed, rules) in (0..16).zip(GAMES.into_iter().cycle()) {
        let served = serve(rules, &mut Rng::with_seed(seed));
        let (events, mut then) = (stored(&served.events), served.states.iter());
        replay(&events, &RevealedSecrets::in_log(&events), Signatures::Verify, |step| {
            let then = then.next().unwrap();
            for seat in READERS {
                assert_eq!(view(step.after, seat), view(then, seat), "seed {seed}");
            }
        })
        .unwrap();
        assert_eq!(then.len(), 0);
    }
}

#[test]
fn a_spectators_view_follows_from_the_events_so_far_without_any_secret() {
    for (seed, rules) in (0..16).zip(GAMES.into_iter().cycle()) {
        let mut rng = Rng::with_seed(seed);
        let served = serve(rules, &mut rng);
        for length in (0..12).map(|_| rng.usize(1..served.events.len())) {
            let events = stored(&served.events[..length]);
            let state =
                replay(&events, &RevealedSecrets::in_log(&events), Signatures::Verify, |_| {});
            assert_eq!(
                view(&state.unwrap(), None),
                view(&served.states[length - 1], None),
                "seed {seed}"
            );
        }
    }
}

/// The state at `index`, had two seats other than `reader` each been dealt a card of the other's.
/// `None` where the table would have noticed.
fn with_cards_swapped(
    served: &Served,
    index: usize,
    reader: Seat,
    rng: &mut Rng,
) -> Option<MatchState> {
    let state = &served.states[index];
    let (mut dealt, held) = (*state.game.dealt()?.hands(), state.game.hands()?);
    let (one, other) = (reader.plus(rng.usize(1..3)), reader.plus(3));
    let mut pick = |seat| rng.choice((dealt[seat] & held[seat]).iter().collect::<Vec<_>>());
    let (given, taken) = (pick(one)?, pick(other)?);
    dealt[one] = dealt[one].without(given).with(taken);
    dealt[other] = dealt[other].without(taken).with(given);

    let table = state.game.table();
    let mut game = Game::new(table.rules);
    for (event, after) in served.events.iter().zip(&served.states).take(index + 1).skip(1) {
        if let Cause::Acted(Acted { seat, action: SeatAction::Game(action), .. }) =
            Cause::from_proto(event.message.cause.as_ref()).unwrap()
        {
            game.apply(seat, action, &mut ()).ok()?;
        }
        if let Some(&deal) = after.game.dealt().filter(|_| game.awaits_deal()) {
            let is_this_round = after.game.table().round == table.round;
            game.deal(
                if is_this_round { Deal::new(table.rules, dealt).unwrap() } else { deal },
                &mut (),
            );
        }
    }
    (game.table() == table && !state.is_over()).then(|| MatchState { game, ..state.clone() })
}

#[test]
fn swapping_cards_that_a_reader_cannot_see_changes_nothing_in_its_views_or_errors() {
    let mut compared = 0;
    for (seed, rules) in (0..16).zip(GAMES.into_iter().cycle()) {
        let mut rng = Rng::with_seed(seed);
        let served = serve(rules, &mut rng);
        for _ in 0..40 {
            let (index, reader) =
                (rng.usize(..served.states.len()), rng.choice(Seat::ALL).unwrap());
            let Some(swapped) = with_cards_swapped(&served, index, reader, &mut rng) else {
                continue;
            };
            let real = &served.states[index];
            assert_ne!(view(real, Some(reader.plus(3))), view(&swapped, Some(reader.plus(3))));
            for seat in [None, Some(reader)] {
                assert_eq!(view(real, seat), view(&swapped, seat), "seed {seed}");
            }
            for cause in actions().into_iter().map(|action| acting(real, reader, action)) {
                let refusal = |it: &MatchState| it.record(&cause, it.time(), &served.secrets).err();
                assert_eq!(refusal(real), refusal(&swapped), "seed {seed}");
            }
            compared += 1;
        }
    }
    assert!(compared > 150, "{compared}");
}

#[test]
fn time_in_a_log_does_not_run_backwards_with_the_servers_clock() {
    let served = serve(Rules::Bauernheinrich, &mut Rng::with_seed(1));
    let (next, _) =
        served.states[0].record(&joining(Seat::North), Time(0), &served.secrets).unwrap();
    assert_eq!(next.time(), Time(1));
}

#[test]
fn a_follower_sees_after_each_event_what_a_spectator_is_served() {
    for (seed, rules) in (0..16).zip(GAMES.into_iter().cycle()) {
        let served = serve(rules, &mut Rng::with_seed(seed));
        let mut follower = crate::Follower::default();
        for (event, state) in stored(&served.events).into_iter().zip(&served.states) {
            follower.follow(event, |_| {}).unwrap();
            assert_eq!(view(follower.state().unwrap(), None), view(state, None), "seed {seed}");
        }
    }
}
