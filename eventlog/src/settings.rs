//! How a match is set up.

use std::{ops::RangeInclusive, time::Duration};

use stich_engine::{
    Deal, Rules, Seat,
    hardenberg::{HouseRules, MOST_GAMES},
};
use stich_proto::{
    Rejection,
    v1::{self, settings::Game},
};

use crate::{Reservation, RulesVersion, convert};

const WEEK: Duration = Duration::from_secs(7 * 24 * 3600);
const DEFAULT_CUT_LIMIT: Duration = Duration::from_secs(120);
const DEFAULT_CALL_LIMIT: Duration = Duration::from_secs(60);
const DEFAULT_AWAY_LIMIT: Duration = Duration::from_secs(2);
const MOST_OPEN_DEALS: usize = 20;

/// `v1::Settings`, checked.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Settings {
    pub rules: Rules,
    pub listed: bool,
    pub turn_limit: Option<Duration>,
    pub bot_delay: Option<Duration>,
    pub open_deals: Vec<Deal>,
    pub invite_only: bool,
    pub cut_limit: Option<Duration>,
    pub reservations: Vec<Reservation>,
    pub call_limit: Option<Duration>,
    pub away_limit: Option<Duration>,
}

impl Settings {
    /// An unlisted match without a clock.
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            listed: false,
            turn_limit: None,
            bot_delay: None,
            open_deals: Vec::new(),
            invite_only: false,
            cut_limit: None,
            reservations: Vec::new(),
            call_limit: None,
            away_limit: None,
        }
    }

    pub fn from_proto(settings: Option<&v1::Settings>) -> Result<Self, Rejection> {
        let it = settings.ok_or_else(|| Rejection::malformed("settings", "is required"))?;
        let rules = rules(it.game)?;
        if it.open_deals.len() > MOST_OPEN_DEALS {
            let problem =
                format!("has {} deals; the most is {MOST_OPEN_DEALS}", it.open_deals.len());
            return Err(Rejection::malformed("settings.open_deals", problem));
        }
        let open_deals = it.open_deals.iter().enumerate().map(|(index, deal)| {
            convert::deal(rules, deal, &format!("settings.open_deals[{index}]"))
        });
        let (tenth, second) = (Duration::from_millis(100), Duration::from_secs(1));
        let for_a_move =
            |given, field| duration(given, field, tenth..=WEEK, "0.1 seconds to 7 days");
        Ok(Self {
            rules,
            listed: it.listed,
            turn_limit: for_a_move(it.turn_limit, "turn_limit")?,
            bot_delay: duration(
                it.bot_delay,
                "bot_delay",
                Duration::ZERO..=10 * second,
                "0 to 10 seconds",
            )?,
            open_deals: open_deals.collect::<Result<_, _>>()?,
            invite_only: it.invite_only,
            cut_limit: duration(it.cut_limit, "cut_limit", second..=WEEK, "1 second to 7 days")?,
            reservations: Reservation::all_from_proto(&it.reservations)?,
            call_limit: for_a_move(it.call_limit, "call_limit")?,
            away_limit: for_a_move(it.away_limit, "away_limit")?,
        })
    }

    pub fn to_proto(&self) -> v1::Settings {
        let open_deals = self.open_deals.iter().map(convert::deal_to_proto).collect();
        v1::Settings { open_deals, ..self.to_proto_without_deals() }
    }

    /// As views and listings show them.
    pub(crate) fn to_proto_without_deals(&self) -> v1::Settings {
        let duration = |it: Option<Duration>| it.and_then(|it| it.try_into().ok());
        let game = match self.rules {
            Rules::Bauernheinrich => Game::Bauernheinrich(v1::BauernheinrichRules {}),
            Rules::Hardenberg(house) => Game::Hardenberg(v1::HardenbergRules {
                max_games: house.max_games,
                threshold: house.threshold,
                clubs_per_card: house.clubs_per_card,
                club_jack_exempt: house.club_jack_exempt,
                refuse_false_pass: house.refuse_false_pass,
            }),
        };
        v1::Settings {
            game: Some(game),
            listed: self.listed,
            turn_limit: duration(self.turn_limit),
            bot_delay: duration(self.bot_delay),
            open_deals: Vec::new(),
            invite_only: self.invite_only,
            cut_limit: duration(self.cut_limit),
            reservations: self.reservations.iter().map(Reservation::to_proto).collect(),
            call_limit: duration(self.call_limit),
            away_limit: duration(self.away_limit),
        }
    }

    /// The version for a new match: the lowest that has these settings, so that as many programs
    /// as possible can follow it.
    pub fn lowest_version(&self) -> RulesVersion {
        let has_limits = self.call_limit.or(self.away_limit).is_some();
        if has_limits || !self.reservations.is_empty() {
            RulesVersion::V2
        } else {
            RulesVersion::V1
        }
    }

    pub fn reservation(&self, seat: Seat) -> Option<&Reservation> {
        self.reservations.iter().find(|it| it.seat == seat)
    }

    /// The time for a move once the clock is called.
    pub fn time_when_called(&self) -> Duration {
        self.call_limit.unwrap_or(DEFAULT_CALL_LIMIT)
    }

    /// The time for a move of a seat that is away.
    pub fn time_when_away(&self) -> Duration {
        self.away_limit.unwrap_or(DEFAULT_AWAY_LIMIT)
    }

    /// The time for the cuts.
    pub fn time_for_cuts(&self) -> Duration {
        self.cut_limit.unwrap_or(DEFAULT_CUT_LIMIT)
    }

    /// The deal that the host chose for this round.
    pub fn open_deal(&self, round: u32) -> Option<&Deal> {
        self.open_deals.get((round as usize).checked_sub(1)?)
    }

    /// How many rounds can be played with deals that the host chose.
    pub fn open_deal_count(&self) -> u32 {
        (self.open_deals.len() as u32).min(self.rules.most_rounds())
    }
}

fn rules(game: Option<Game>) -> Result<Rules, Rejection> {
    match game {
        None => Err(Rejection::malformed("settings.game", "choose hardenberg or bauernheinrich")),
        Some(Game::Bauernheinrich(_)) => Ok(Rules::Bauernheinrich),
        Some(Game::Hardenberg(it)) if it.max_games > MOST_GAMES => Err(Rejection::malformed(
            "settings.hardenberg.max_games",
            format_args!("is {}; the most is {MOST_GAMES}", it.max_games),
        )),
        Some(Game::Hardenberg(it)) => Ok(Rules::Hardenberg(HouseRules {
            max_games: it.max_games,
            threshold: it.threshold,
            clubs_per_card: it.clubs_per_card,
            club_jack_exempt: it.club_jack_exempt,
            refuse_false_pass: it.refuse_false_pass,
        })),
    }
}

fn duration(
    given: Option<prost_types::Duration>,
    field: &str,
    range: RangeInclusive<Duration>,
    range_in_words: &str,
) -> Result<Option<Duration>, Rejection> {
    let Some(given) = given else { return Ok(None) };
    let nanos = u32::try_from(given.nanos).ok().filter(|&nanos| nanos < 1_000_000_000);
    let duration = u64::try_from(given.seconds).ok().zip(nanos).map(|(s, n)| Duration::new(s, n));
    duration.filter(|it| range.contains(it)).map(Some).ok_or_else(|| {
        Rejection::malformed(format!("settings.{field}"), format!("must be from {range_in_words}"))
    })
}
