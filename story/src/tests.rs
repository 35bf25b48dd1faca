//! The compiler finds a message that a catalogue lacks. These find one that is left empty, is
//! copied from the other language, or leaves out whom or what it is about.

use std::{collections::BTreeMap, time::Duration};

use stich_engine::{
    Action, Card, CardSet, Game, Move, Rank, RefusalKind, Rules, Seat, SeatSet, Suit, Unavailable,
};
use stich_eventlog::{AbortCause::*, Aborted, SeatAction};
use stich_proto::v1::Reason;

use crate::{
    By, Conclusion, Eyes, Happening, Language, Moment, Names, Narrator, News, Picture, Rule,
};

fn names() -> Names {
    Names::from_fn(|seat| Some(["Anna", "Björn", "Carla", "Deniz"][seat as usize].to_owned()))
}

fn in_both(say: impl Fn(Narrator<'_>) -> String) -> [String; 2] {
    Language::ALL.map(|language| say(Narrator::for_people(language, &names(), Some(Seat::North))))
}

#[track_caller]
fn check([english, german]: [String; 2]) {
    assert!(!english.is_empty() && !german.is_empty() && english != german, "{english} | {german}");
    for name in names().0.into_iter().flatten() {
        assert_eq!(english.contains(&name), german.contains(&name), "{english} | {german}");
    }
    let numbers = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    // English spells a place out.
    let is_place = german.contains("Platz");
    assert!(is_place || numbers(&english) == numbers(&german), "{english} | {german}");
    let mut words = german.split(|c: char| !c.is_alphabetic());
    let is_english = |it: &str| ["the", "you", "and", "of", "is", "trick", "North"].contains(&it);
    assert!(!words.any(|it| is_english(it) || is_english(&it.to_lowercase())), "{german}");
}

/// Plays at random, with all the actions there are, and shows `visit` each step.
fn play(rules: Rules, seed: u8, mut visit: impl FnMut(&Game, &Moment)) {
    let (mut game, mut rng) = (Game::new(rules), fastrand::Rng::with_seed(seed.into()));
    while game.table().result.is_none() {
        let (before, mut outcomes) = (game, Vec::new());
        let happening = match game.table().turn() {
            None => {
                let deal = rules.shuffled_deal(&[rng.u8(..); 32], game.next_dealer());
                game.deal(deal, &mut outcomes);
                Happening::Dealt
            }
            Some(seat) => {
                let action = rng.choice(every_action().collect::<Vec<_>>()).unwrap();
                if game.apply(seat, action, &mut outcomes).is_err() {
                    continue;
                }
                Happening::Acted { seat, action, by: By::Unrecorded }
            }
        };
        visit(&before, &Moment::unrecorded(1, None, happening, outcomes, game));
    }
}

fn every_action() -> impl Iterator<Item = Action> {
    let cards = Suit::ALL.into_iter().flat_map(|it| CardSet::of_suit(it).iter()).map(Move::Play);
    let moves = cards.chain([Move::Pass, Move::Take]).map(Action::Move);
    moves.chain(Seat::ALL.map(Action::Challenge)).chain([Action::RequestEnd])
}

#[test]
fn all_that_is_said_of_random_matches_is_said_in_both_languages() {
    let mut refusals = BTreeMap::new();
    for (rules, seed) in Rules::ALL.iter().copied().flat_map(|it| [(it, 1), (it, 2), (it, 3)]) {
        play(rules, seed, |before, moment| {
            moment.news(before).iter().for_each(|news| check(in_both(|it| it.sentence(news))));
            let picture = Picture::of_game(&moment.game, names(), Eyes::Seat(Seat::North), false);
            let guides = Language::ALL.map(|it| picture.guide(&Default::default(), it));
            check(guides.each_ref().map(|it| it.aim.clone()));
            check(guides.each_ref().map(|it| it.prompt.clone()));
            check(guides.each_ref().map(|it| it.table_lines.join("\n")));
            check(guides.each_ref().map(|it| it.rules.join("\n")));
            for action in every_action() {
                let refusal = before.check(Seat::North, action).err().map(|it| it.kind);
                let rule = Rule::deciding(before.table(), action, refusal);
                refusals.insert(format!("{rule:?} {refusal:?}"), (rule, refusal));
            }
        });
    }
    assert!(refusals.len() > 500, "{}", refusals.len());
    for (rule, refusal) in refusals.into_values() {
        check(in_both(|it| it.rule(rule)));
        refusal.into_iter().for_each(|refusal| check(in_both(|it| it.refusal(refusal))));
    }
}

#[test]
fn what_happens_around_the_cards_is_said_in_both_languages() {
    let (name, limit) = (|| "Carla".to_owned(), Duration::from_millis(1500));
    let aborted = |cause| News::Aborted(Aborted { cause, note: "18:00".into() });
    let causes = [Host, Operator, Idle, Restored, CutMissing].map(aborted);
    for (seat, on) in [(Seat::North, Seat::East), (Seat::South, Seat::North)] {
        let news = [
            News::OpenDeals(3),
            News::Reserved(seat, name()),
            News::Joined { seat, name: name(), is_bot: seat == Seat::South },
            News::Cut(seat),
            News::Left { seat, name: name(), bot_plays_on: seat == Seat::South },
            News::Removed { name: name(), by_operator: seat == Seat::South },
            News::CutsLate(SeatSet::EMPTY.with(seat).with(on)),
            News::CalledClock { seat, on, limit },
            News::OutOfTime(seat),
            News::Away(seat),
            News::Back(seat),
        ];
        news.iter().chain(&causes).for_each(|news| check(in_both(|it| it.sentence(news))));
        for action in [SeatAction::CallClock(on), SeatAction::ComeBack, SeatAction::Leave] {
            check(in_both(|it| it.offer(action)));
        }
    }
}

#[test]
fn every_conclusion_is_drawn_in_both_languages() {
    use Conclusion::*;
    let sound = [true, false].map(|is_over| {
        [TypedWithGaps { is_over }, TypedSound { is_over }, Sound { events: 7, is_over }]
    });
    let others = [
        Unreadable,
        TypedWrong,
        Deleted,
        NotInFolder,
        Lost,
        NotAsSigned,
        SignedFault(9),
        Disagrees,
    ];
    for conclusion in sound.into_iter().flatten().chain(others) {
        check(Language::ALL.map(|it| it.conclusion(conclusion)));
    }
}

#[test]
fn every_reason_has_a_sentence_of_its_own_in_both_languages() {
    let reasons: Vec<_> = (0..1000).filter_map(|number| Reason::try_from(number).ok()).collect();
    let said = reasons.iter().map(|&reason| Language::ALL.map(|it| it.failure(reason).to_owned()));
    said.clone().for_each(check);
    assert_eq!(said.flatten().collect::<std::collections::BTreeSet<_>>().len(), 2 * reasons.len());
}

#[test]
fn a_refusal_speaks_to_the_player_as_card_players_do() {
    let (led, jack) = (Card::new(Suit::Hearts, Rank::TEN), Card::new(Suit::Hearts, Rank::JACK));
    let must_follow = |card| RefusalKind::MustFollowSuit { card, led, following: CardSet::EMPTY };
    let said = |refusal| in_both(|it| it.refusal(refusal));
    assert_eq!(
        said(must_follow(Card::ACE_OF_CLUBS)),
        ["You must follow hearts.", "Du musst Herz bedienen."]
    );
    assert_eq!(
        said(must_follow(jack))[1],
        "Du musst Herz bedienen. Der Herz-Bube ist Trumpf, kein Herz."
    );
    assert_eq!(
        said(Unavailable::ChallengeWithoutPass(Seat::East).into()),
        ["Björn has not passed in this round.", "Björn hat in dieser Runde nicht gepasst."]
    );
}

#[test]
fn a_tag_is_read_by_its_language_and_an_unknown_one_gets_english() {
    for tag in ["de", "DE", "de-AT", "de_DE", " de, en;q=0.5"] {
        assert_eq!(Language::of_tag(tag), Language::German, "{tag}");
    }
    for tag in ["en", "fr", "", "den"] {
        assert_eq!(Language::of_tag(tag), Language::English, "{tag}");
    }
}
