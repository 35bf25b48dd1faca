//! Open deals, and ways for the kit's seats to play them, that lead the client to a certain turn
//! whichever legal moves it chooses. The tests at the end try every choice.

use anyhow::Result;
use stich_proto::v1::{self, Seat, settings::Game};

/// An opponent's answer to a view with legal moves. `None` means that it waits.
pub(crate) type Strategy = fn(&v1::View) -> Option<v1::SeatAction>;

/// A match, and how the kit's seats start to play it.
#[derive(Clone, Copy)]
pub(crate) struct Setup {
    /// The one seat that is left for the client.
    pub(crate) seat: Seat,
    pub(crate) strategy: Strategy,
    /// North first: 8 cards each for Bauernheinrich, or 13 for one game of Hardenberg.
    pub(crate) hands: Option<[&'static str; 4]>,
    pub(crate) turn_limit_s: Option<i64>,
    pub(crate) is_version_2: bool,
}

/// Bauernheinrich with a shuffled deal.
pub(crate) const SHUFFLED: Setup = Setup {
    seat: Seat::West,
    strategy: lay_any_card,
    hands: None,
    turn_limit_s: None,
    is_version_2: false,
};

/// Three moves are made before the client's first.
pub(crate) const NORTH_LEADS: Setup = Setup {
    hands: Some([
        "AC 7C 8C 7S 8S 7H 7D 8D",
        "JD 9C TC 9S TS 8H 9H 9D",
        "JH QC KC QS TH QH TD QD",
        "JC JS KS AS KH AH KD AD",
    ]),
    ..SHUFFLED
};

/// The client leads and has no jack, and each opponent can beat the one before with a jack.
pub(crate) const CLIENT_LEADS: Setup = Setup {
    hands: Some([
        "JD 7C 8C 7S 8S 7H 7D 8D",
        "JH 9C TC 9S TS 8H 9H 9D",
        "JS JC QC QS TH QH TD QD",
        "AC KC KS AS KH AH KD AD",
    ]),
    ..SHUFFLED
};

/// East leads the solitaire. The client, North, has nothing that fits before a row is nearly full.
pub(crate) const FORCED_PASS: Setup = Setup {
    seat: Seat::North,
    strategy: towards_the_aces,
    hands: Some([
        "AC AS AH AD 2C 2S 2H 2D 3C 3S 3H 3D 4C",
        "9C JC 8S QS 9H TH KH TD KD 7C 6S 5H 4D",
        "8C QC TS KS 8H JH 8D JD 6C 7S 4S 6H 5D",
        "TC 9S JS KC 9D QH QD 5C 5S 7H 4H 7D 6D",
    ]),
    ..SHUFFLED
};

/// The same, but the client has a card for each of its first three turns, and then two aces alone.
pub(crate) const ACE_BONUS: Setup = Setup {
    hands: Some([
        "AC AS AH AD 2C 2S 2H 2D 3C 3S 9H 8H 9D",
        "9C JC 8S QS 3H TH KH TD KD 7C 6S 5H 4D",
        "8C QC TS KS 3D JH 8D JD 6C 7S 4S 6H 5D",
        "TC 9S JS KC 4C QH QD 5C 5S 7H 4H 7D 6D",
    ]),
    ..FORCED_PASS
};

impl Setup {
    pub(crate) const fn played(self, strategy: Strategy) -> Self {
        Self { strategy, ..self }
    }

    pub(crate) const fn in_version_2(self) -> Self {
        Self { is_version_2: true, ..self }
    }

    pub(crate) fn settings(&self) -> Result<v1::Settings> {
        let mut settings = v1::Settings {
            game: Some(Game::Bauernheinrich(v1::BauernheinrichRules {})),
            ..Default::default()
        };
        // The scenario's own time limit is the one that ends a wait.
        settings.cut_limit.get_or_insert_default().seconds = 24 * 60 * 60;
        if let Some(seconds) = self.turn_limit_s {
            settings.turn_limit.get_or_insert_default().seconds = seconds;
        }
        if self.is_version_2 {
            settings.call_limit.get_or_insert_default().seconds = 2;
            let name = "Kit North".into();
            settings.reservations.push(v1::Reservation {
                seat: Seat::North.into(),
                name,
                public_key: Vec::new(),
            });
        }
        let Some(hands) = self.hands else { return Ok(settings) };
        let mut deal = v1::Deal::default();
        for (seat, cards) in Seat::ALL.into_iter().zip(hands) {
            let mut cards =
                cards.split(' ').map(str::parse).collect::<Result<Vec<v1::Card>, _>>()?;
            cards.sort_by_key(|card| (card.suit, card.rank));
            deal.hands.push(v1::Hand { seat: seat.into(), card_count: cards.len() as u32, cards });
        }
        let is_hardenberg = deal.hands.iter().any(|hand| hand.card_count == 13);
        if is_hardenberg {
            let rules = v1::HardenbergRules { max_games: 1, ..Default::default() };
            settings.game = Some(Game::Hardenberg(rules));
        }
        settings.open_deals = vec![deal; if is_hardenberg { 5 } else { 1 }];
        Ok(settings)
    }
}

pub(crate) fn wait(_: &v1::View) -> Option<v1::SeatAction> {
    None
}

/// Lays a card whenever it can, which makes for a short match.
pub(crate) fn lay_any_card(view: &v1::View) -> Option<v1::SeatAction> {
    let is_card =
        |it: &&v1::SeatAction| matches!(it.kind, Some(v1::seat_action::Kind::PlayCard(_)));
    let cards: Vec<_> = view.legal_moves.iter().filter(is_card).collect();
    fastrand::choice(cards).or(view.legal_moves.first()).cloned()
}

/// Takes every trick, and leads a card other than a jack.
pub(crate) fn take(view: &v1::View) -> Option<v1::SeatAction> {
    let is_plain = |it: &&v1::SeatAction| !it.to_string().starts_with('J');
    prefer(view, "take").or_else(|| view.legal_moves.iter().find(is_plain).cloned())
}

/// In `CLIENT_LEADS`, South completes the client's trick and leads the next.
pub(crate) fn beat_with_jacks(view: &v1::View) -> Option<v1::SeatAction> {
    prefer(view, "JD JH JS").or_else(|| lay_any_card(view))
}

/// In `CLIENT_LEADS`, the client is only ever on turn to lead, so it goes out with the first card
/// of a trick. Then the opponents wait.
pub(crate) fn take_until_out(view: &v1::View) -> Option<v1::SeatAction> {
    take(view).filter(|_| card_count(view, Seat::West) > 0)
}

/// As `take_until_out`, and then the three opponents pass their cards round for ever.
pub(crate) fn never_finish(view: &v1::View) -> Option<v1::SeatAction> {
    let east_would_go_out = card_count(view, Seat::West) == 0 && card_count(view, Seat::East) == 1;
    let feeds_east = view.turn() == Seat::North && east_would_go_out;
    prefer(view, "JD").filter(|_| feeds_east).or_else(|| take(view)).or_else(|| lay_any_card(view))
}

/// Builds clubs and spades up so that both kings are laid between two of North's turns.
fn towards_the_aces(view: &v1::View) -> Option<v1::SeatAction> {
    prefer(view, "9C 8C TC JC QC 9S 8S TS JS QS KS KC").or_else(|| lay_any_card(view))
}

fn prefer(view: &v1::View, moves: &str) -> Option<v1::SeatAction> {
    let mut wanted = moves.split(' ').filter_map(|it| it.parse().ok());
    wanted.find(|it| view.legal_moves.contains(it))
}

pub(crate) fn card_count(view: &v1::View, seat: Seat) -> u32 {
    view.hands.iter().find(|hand| hand.seat() == seat).map_or(0, |hand| hand.card_count)
}

#[cfg(test)]
mod tests {
    use stich_engine::{Action, Ending, Game, Layout, Move, Rules, Seat as Place};
    use stich_eventlog::convert;

    use super::*;

    /// The setup's last round, just dealt.
    fn dealt(setup: Setup) -> Game {
        let deals = setup.settings().unwrap().open_deals;
        let rules = match deals.len() {
            1 => Rules::Bauernheinrich,
            _ => Rules::Hardenberg(Default::default()),
        };
        let mut game = Game::starting_at(rules, deals.len() as u32);
        game.deal(convert::deal(rules, &deals[0], "deal").unwrap(), &mut ());
        game
    }

    fn after(mut game: Game, it: Move) -> Game {
        game.apply(game.table().turn().unwrap(), Action::Move(it), &mut ()).unwrap();
        game
    }

    fn opponents_move(game: Game, strategy: Strategy) -> Option<Game> {
        let seat = game.table().turn()?;
        let hand = |seat: Place| v1::Hand {
            seat: convert::seat_number(seat),
            card_count: game.hands().unwrap()[seat].len(),
            cards: vec![],
        };
        let as_proto = |it| convert::action_to_proto(Action::Move(it));
        let view = v1::View {
            turn: convert::seat_number(seat),
            hands: Place::ALL.map(hand).into(),
            legal_moves: game.legal_moves(seat).iter().map(as_proto).collect(),
            ..Default::default()
        };
        let chosen = strategy(&view)?;
        Some(after(game, game.legal_moves(seat).iter().find(|&it| as_proto(it) == chosen).unwrap()))
    }

    /// Whether every line of play reaches the goal. Positions that `key` calls equal are tried once.
    fn is_forced<K: std::hash::Hash + Eq>(
        setup: Setup,
        key: impl Fn(&Game) -> K,
        goal: impl Fn(&Game) -> bool,
    ) -> bool {
        let (mut open, mut tried) = (vec![dealt(setup)], std::collections::HashSet::new());
        while let Some(game) = open.pop() {
            match game.table().turn() {
                _ if goal(&game) => {}
                Some(seat) if convert::seat_to_proto(seat) == setup.seat => {
                    if tried.insert(key(&game)) {
                        open.extend(game.legal_moves(seat).iter().map(|it| after(game, it)));
                    }
                }
                _ => match opponents_move(game, setup.strategy) {
                    Some(next) => open.push(next),
                    None => return false,
                },
            }
        }
        true
    }

    fn position(game: &Game) -> String {
        format!("{:?} {:?}", game.hands(), game.table().layout)
    }

    #[test]
    fn the_client_cannot_avoid_a_forced_pass() {
        let must_pass = |game: &Game| game.legal_moves(Place::North).nth(0) == Some(Move::Pass);
        assert!(is_forced(FORCED_PASS, position, must_pass));
    }

    #[test]
    fn the_client_cannot_avoid_a_bonus_turn_with_a_choice() {
        assert!(is_forced(ACE_BONUS, position, |game| {
            let moves = game.legal_moves(Place::North);
            assert_ne!(moves.nth(0), Some(Move::Pass), "a forced pass comes first");
            let is_bonus =
                matches!(&game.table().layout, Some(Layout::Solitaire(it)) if it.is_bonus_turn());
            is_bonus && moves.len() == 2
        }));
    }

    /// Opponents that take whatever they are shown are moved by nothing but the size of the hands.
    fn clients_cards(game: &Game) -> (String, u32) {
        (format!("{:?}", game.hands().unwrap()[Place::West]), game.table().moves)
    }

    #[test]
    fn the_client_cannot_avoid_going_out_within_a_trick() {
        assert!(is_forced(CLIENT_LEADS.played(take_until_out), clients_cards, |game| {
            let is_open = matches!(&game.table().layout,
                Some(Layout::Bauernheinrich(it)) if it.trick().len() == 1);
            is_open && game.hands().unwrap()[Place::West].is_empty()
        }));
    }

    #[test]
    fn the_client_cannot_avoid_a_stalemate() {
        assert!(is_forced(CLIENT_LEADS.played(never_finish), clients_cards, |game| {
            game.table().result.is_some_and(|it| it.ending == Ending::Stalemate)
        }));
    }

    #[test]
    fn the_forked_history_is_one_move_longer_whatever_the_client_leads() {
        let moves_until_clients_turn = |start: Game, strategy: Strategy| {
            let line = std::iter::successors(Some(start), |&game| opponents_move(game, strategy));
            line.take_while(|game| game.table().turn() != Some(Place::West)).count()
        };
        let game = dealt(CLIENT_LEADS);
        for lead in game.legal_moves(Place::West).iter() {
            assert_eq!(moves_until_clients_turn(after(game, lead), take), 3);
            assert_eq!(moves_until_clients_turn(after(game, lead), beat_with_jacks), 4);
        }
    }

    #[test]
    fn north_leads_where_the_setup_says_so() {
        assert_eq!(dealt(NORTH_LEADS).table().turn(), Some(Place::North));
    }
}
