//! Bauernheinrich.

use stich_engine::{
    Action, CardSet, Ending, Game, Layout, Outcome, Rank, Rules,
    Seat::{self, East, North, South, West},
    Suit::{Clubs, Diamonds, Hearts, Spades},
    bauernheinrich::{Bauernheinrich, beating},
};

use crate::support::{Match, ONE_SUIT_EACH, card, cards};

/// Every seat holds all its trumps and their jack, and North leads.
fn start() -> Match {
    Match::bauernheinrich(ONE_SUIT_EACH)
}

/// Every seat is down to the king, ace and jack of its suit, and West leads.
fn three_cards_each() -> Match {
    start()
        .play("N 7C, E 7S, S 7H, W 7D, W 8D, N 8C, E 8S, S 8H, S 9H, W 9D, N 9C, E 9S")
        .play("E TS, S TH, W TD, N TC, N QC, E QS, S QH, W QD")
}

/// Every seat is down to the ace and jack of its suit, and South leads.
fn two_cards_each() -> Match {
    three_cards_each().play("W KD, N KC, E KS, S KH")
}

fn round(game: &Game) -> Bauernheinrich {
    let Some(Layout::Bauernheinrich(round)) = game.table().layout else { panic!("not dealt") };
    round
}

#[test]
fn thirty_two_cards_from_seven_to_ace_are_dealt_eight_to_each_seat() {
    let hands = Rules::Bauernheinrich.shuffled_deal(&[1; 32], North).hands().0;
    assert_eq!(hands.map(CardSet::len), [8; 4]);
    let deck = hands.into_iter().fold(CardSet::EMPTY, |all, hand| all | hand);
    assert_eq!(deck.len(), 32);
    assert!(deck.iter().all(|card| card.rank() >= Rank::SEVEN));
}

#[test]
fn north_deals() {
    assert_eq!(start().game.table().dealer, North);
}

#[test]
fn one_deal_is_the_whole_match_with_no_points_and_no_title() {
    let table = two_cards_each().play_out();
    assert!(!table.game.awaits_deal());
    let standings = table.game.table().result.unwrap().standings.unwrap();
    assert!(standings.0.iter().all(|it| it.points == 0 && !it.holds_title));
}

#[test]
fn the_holder_of_the_ace_of_clubs_has_clubs_and_the_others_follow_clockwise_whatever_they_hold() {
    let table = Match::bauernheinrich(["+D", "+H", "+C", "+S"]);
    assert_eq!(round(&table.game).trumps().0, [Hearts, Diamonds, Clubs, Spades]);
    let table = Match::bauernheinrich(["", "AC -C", "", ""]);
    assert_eq!(round(&table.game).trumps().0, [Diamonds, Clubs, Spades, Hearts]);
}

#[test]
fn the_holder_of_the_ace_of_clubs_leads_with_any_card() {
    let table = Match::bauernheinrich(["", "", "", "AC"]);
    assert_eq!((table.turn(), table.playable()), (Some(West), table.hand(West)));
}

#[test]
fn a_higher_card_of_the_same_suit_beats() {
    let rising = ["7H", "8H", "9H", "TH", "QH", "KH", "AH"];
    for (index, top) in rising.into_iter().enumerate() {
        let beaters = beating(card(top), Spades) & cards(&rising.join(" "));
        assert_eq!(beaters, cards(&rising[index + 1..].join(" ")));
    }
}

#[test]
fn a_seats_own_trump_beats_a_card_of_another_suit() {
    let table = Match::bauernheinrich(["AC", "7S 7C KC 7H AH 7D KD AD", "", ""]).play("N AC");
    assert_eq!(table.playable(), cards("7S"));
}

#[test]
fn a_trump_does_not_beat_a_higher_card_of_its_own_suit() {
    let table = Match::bauernheinrich(["AC QS", "7S TS KS -S -J", "", ""]).play("N QS");
    assert_eq!(table.playable(), cards("KS"));
}

#[test]
fn a_jack_beats_any_card_that_is_no_jack() {
    for top in ["AC", "AS", "AH", "AD", "7D"] {
        assert_eq!(beating(card(top), Spades) & CardSet::JACKS, CardSet::JACKS);
    }
}

#[test]
fn only_a_higher_jack_beats_a_jack() {
    for (top, beaters) in [("JD", "JH JS JC"), ("JH", "JS JC"), ("JS", "JC"), ("JC", "")] {
        for trump in [Clubs, Spades, Hearts, Diamonds] {
            assert_eq!(beating(card(top), trump), cards(beaters));
        }
    }
}

#[test]
fn once_on_top_a_trump_is_an_ordinary_card_and_only_the_last_card_has_to_be_beaten() {
    let table = Match::bauernheinrich(["AC AS KC", "7S", "8S 7H 7C 8C 7D 8D 9D AD", ""]);
    assert_eq!(table.play("N AC, E 7S").playable(), cards("8S 7H"));
}

#[test]
fn a_seat_chooses_freely_among_the_cards_that_beat_and_may_take_although_it_could_beat() {
    let table = start().play("N 7C");
    assert_eq!(table.playable(), table.hand(East));
    assert!(table.allows("E take"));
}

#[test]
fn taking_puts_the_whole_trick_into_the_hand_and_the_next_seat_leads() {
    let table = start().play("N 7C, E 7S, S take");
    assert_eq!(table.hand(South), start().hand(South) | cards("7C 7S"));
    assert_eq!((table.turn(), table.playable()), (Some(West), table.hand(West)));
}

#[test]
fn after_a_take_a_seat_without_cards_is_skipped() {
    let table = two_cards_each().play("S JH, W take, N AC, E take, S AH, W take, N JC, E take");
    assert_eq!(table.turn(), Some(West));
}

#[test]
fn a_complete_trick_leaves_the_game_and_the_seat_that_completed_it_leads() {
    let table = start().play("N 7C, E 7S, S 7H, W 7D");
    assert!(matches!(table.outcomes[..], [Outcome::TrickCleared(it)] if it.seat == West));
    assert_eq!(Seat::ALL.map(|seat| table.hand(seat).len()), [7; 4]);
    assert_eq!(table.turn(), Some(West));
}

#[test]
fn a_trick_needs_as_many_cards_as_there_were_seats_in_play_when_it_was_led() {
    let west_is_out = three_cards_each()
        .play("W KD, N KC, E take, S KH, W AD, N take, E KS, S take, W JD, N take");
    let table = west_is_out.play("E KD, S AH, N AC");
    assert!(matches!(table.outcomes[..], [Outcome::TrickCleared(it)] if it.trick.len() == 3));
}

#[test]
fn a_seat_that_goes_out_does_not_shorten_the_open_trick() {
    let table = two_cards_each().play("S JH, W take, N AC, E AS, S AH");
    assert_eq!(table.outcomes, [Outcome::WentOut { seat: South, place: 1 }]);
    let table = table.play("W AD");
    assert!(matches!(table.outcomes[..], [Outcome::TrickCleared(it)] if it.trick.len() == 4));
}

#[test]
fn if_the_seat_that_completed_a_trick_has_just_gone_out_the_next_seat_with_cards_leads() {
    let table =
        three_cards_each().play("W KD, N take, E KS, S KH, W AD, N KC, N AC, E AS, S AH, W JD");
    assert!(matches!(table.outcomes[..], [Outcome::TrickCleared(_), Outcome::WentOut { .. }]));
    assert_eq!(table.turn(), Some(North));
}

#[test]
fn a_seat_that_lays_its_last_card_has_the_best_free_place_whatever_becomes_of_that_trick() {
    let table = two_cards_each().play("S AH, W AD, N AC, E AS, E JS, S take, W JD");
    assert_eq!(round(&table.game).out().collect::<Vec<_>>(), [East, West]);
}

#[test]
fn the_match_ends_the_moment_that_only_one_seat_has_cards() {
    let table = two_cards_each().play("S AH, W AD, N AC, E AS, E JS, S take, W JD, N JC");
    assert_eq!(table.game.table().result.unwrap().ending, Ending::PlayedOut);
    assert_eq!(table.places(), [3, 1, 4, 2]);
}

/// The stalemates among 900 deals in which every seat makes its first legal move, each with the
/// number of moves since a trick was completed or a seat went out.
fn stalemates() -> impl Iterator<Item = (Match, u32)> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..900).filter_map(move |_| {
        let mut game = Game::new(Rules::Bauernheinrich);
        game.deal(crate::support::random_deal(&game, &mut rng), &mut ());
        let mut idle = 0;
        while let Some(seat) = game.table().turn() {
            let (first, mut outcomes) = (game.legal_moves(seat).nth(0).unwrap(), Vec::new());
            game.apply(seat, Action::Move(first), &mut outcomes).unwrap();
            idle = match outcomes.first() {
                Some(Outcome::TrickCleared(_) | Outcome::WentOut { .. }) => 0,
                _ => idle + 1,
            };
        }
        let is_stalemate = game.table().result.unwrap().ending == Ending::Stalemate;
        is_stalemate.then_some((Match { game, outcomes: Vec::new() }, idle))
    })
}

#[test]
fn first_legal_moves_circle_in_about_one_deal_in_nine() {
    assert!((75..=125).contains(&stalemates().count()));
}

#[test]
fn four_hundred_moves_without_a_complete_trick_or_a_seat_going_out_are_a_stalemate() {
    assert!(stalemates().all(|(_, idle)| idle == 400));
}

#[test]
fn in_a_stalemate_the_seats_still_in_are_placed_by_fewest_cards_and_ties_share_the_better_place() {
    let mut ties = 0;
    for (table, _) in stalemates() {
        let counts = Seat::ALL.map(|seat| table.hand(seat).len());
        let mut sorted = counts;
        sorted.sort_unstable();
        for (count, place) in counts.into_iter().zip(table.places()).filter(|it| it.0 > 0) {
            assert_eq!(sorted.iter().position(|&it| it == count), Some(usize::from(place) - 1));
        }
        ties += sorted.windows(2).filter(|pair| pair[0] > 0 && pair[0] == pair[1]).count();
    }
    assert!(ties > 0);
}
