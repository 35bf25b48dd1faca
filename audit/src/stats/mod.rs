//! Tests many deals against chance.

mod aborts;
mod chance;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashSet},
};

use stich_engine::{CardSet, Deal, Hands, Rank, Rules, Seat, Suit};

pub use self::aborts::Aborts;
use self::chance::Draws;
use crate::{Report, Verdict};

/// Fair deals are called suspicious in at most this share of audits, however many tests are made.
pub const FALSE_ALARMS: f64 = 0.01;

pub const KINDS: [(&str, CardSet); 6] = [
    ("jacks", CardSet::JACKS),
    ("aces", CardSet::of_rank(Rank::ACE)),
    ("clubs", CardSet::of_suit(Suit::Clubs)),
    ("spades", CardSet::of_suit(Suit::Spades)),
    ("hearts", CardSet::of_suit(Suit::Hearts)),
    ("diamonds", CardSet::of_suit(Suit::Diamonds)),
];

#[derive(Debug, Default)]
pub struct Stats {
    pub deals: usize,
    /// Rounds whose cards the host chose.
    pub open_deals: usize,
    /// In transcripts; they are counted once.
    pub repeated_deals: usize,
    /// The seats, then the players by name.
    pub rows: Vec<Row>,
    pub aborts: Aborts,
    /// Matches that have a stub. Their aborts are counted, but their deals are gone.
    pub deleted: usize,
}

/// Whose hands are added up.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Seat(Seat),
    Player(String),
}

#[derive(Debug)]
pub struct Row {
    pub holder: Holder,
    pub hands: u64,
    pub tests: [Test; KINDS.len()],
}

#[derive(Debug, Clone, Copy)]
pub struct Test {
    pub kind: &'static str,
    pub dealt: u64,
    pub expected: f64,
    /// At most this is the chance that fair deals give such a result in any of the tests made.
    pub chance: f64,
}

/// One holder's hands.
#[derive(Default)]
struct Counts {
    /// How many were dealt in each of `Rules::ALL`.
    hands: [u64; Rules::ALL.len()],
    dealt: [u64; KINDS.len()],
}

impl Stats {
    /// Takes the sound matches. Of several records of one match, it takes the longest; for the
    /// abort, a stub that is later still.
    pub fn of(reports: &[Report]) -> Self {
        let is_sound = |it: &&Report| it.verdict() != Verdict::Invalid || it.is_deleted();
        let mut sound: Vec<_> = reports.iter().filter(is_sound).collect();
        let (mut stats, mut counts) = (Self::default(), BTreeMap::<Holder, Counts>::new());
        let deleted = sound.iter().filter(|it| it.is_deleted()).map(|it| it.match_id());
        stats.deleted = deleted.collect::<HashSet<_>>().len();
        sound.sort_by_key(|it| (Reverse(it.signed_up_to()), it.is_deleted()));
        one_of_each(sound.iter().copied()).for_each(|it| stats.aborts.count(it));
        let mut seen = HashSet::<Hands>::new();
        for report in one_of_each(sound.into_iter().filter(|it| !it.is_deleted())) {
            let open_deals = report.seal.as_ref().map_or(0, |it| it.open_deals.min(report.round));
            stats.open_deals += open_deals as usize;
            for deal in &report.shuffled_deals {
                // A transcript may be of a record that is here too. Two records never share a deal.
                if seen.insert(*deal.hands()) || report.seal.is_some() {
                    stats.deals += 1;
                    count_deal(&mut counts, report, deal);
                } else {
                    stats.repeated_deals += 1;
                }
            }
        }
        let tests = counts.len() * KINDS.len();
        stats.rows = counts.into_iter().map(|(holder, it)| it.test(holder, tests)).collect();
        stats
    }

    pub fn is_suspicious(&self) -> bool {
        self.rows.iter().any(Row::is_suspicious)
    }
}

fn one_of_each<'a>(reports: impl Iterator<Item = &'a Report>) -> impl Iterator<Item = &'a Report> {
    let mut ids = HashSet::new();
    reports.filter(move |it| it.match_id().is_none_or(|id| ids.insert(id)))
}

fn count_deal(counts: &mut BTreeMap<Holder, Counts>, report: &Report, deal: &Deal) {
    for (seat, &hand) in deal.hands().iter() {
        // Two hands of one deal are not independent, so a name at two seats counts for neither.
        let name = &report.players[seat].name;
        let is_alone = report.players.seats_where(|it| it.name == *name).len() == 1;
        let player = name.clone().filter(|_| is_alone).map(Holder::Player);
        for holder in [Holder::Seat(seat)].into_iter().chain(player) {
            let counts = counts.entry(holder).or_default();
            for (hands, game) in counts.hands.iter_mut().zip(Rules::ALL) {
                *hands += u64::from(report.rules.is_some_and(|it| it.name() == game.name()));
            }
            for (dealt, (_, cards)) in counts.dealt.iter_mut().zip(KINDS) {
                *dealt += u64::from((hand & cards).len());
            }
        }
    }
}

impl Counts {
    /// Each chance is multiplied by the number of `tests`, which is Bonferroni's correction.
    fn test(&self, holder: Holder, tests: usize) -> Row {
        let test = |index: usize| {
            let ((kind, cards), dealt) = (KINDS[index], self.dealt[index]);
            let draws = Rules::ALL.iter().zip(self.hands).map(|(rules, hands)| Draws {
                hands,
                deck: rules.deck().len(),
                hand_size: rules.hand_size(),
                of_kind: (rules.deck() & cards).len(),
            });
            let draws: Vec<Draws> = draws.collect();
            let chance = (chance::at_most(&draws, dealt) * tests as f64).min(1.0);
            Test { kind, dealt, expected: draws.iter().map(|it| it.expected()).sum(), chance }
        };
        Row { holder, hands: self.hands.iter().sum(), tests: std::array::from_fn(test) }
    }
}

impl Row {
    pub fn is_suspicious(&self) -> bool {
        self.tests.iter().any(Test::is_suspicious)
    }
}

impl Test {
    pub fn is_suspicious(&self) -> bool {
        self.chance < FALSE_ALARMS
    }
}
