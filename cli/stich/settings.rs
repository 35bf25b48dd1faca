//! The flags that set a match up, shared by `create` and `play`.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, ensure};
use clap::ValueEnum;
use stich_client::v1::{self, Seat};
use stich_engine::{Rules, hardenberg::HouseRules};
use stich_eventlog::MatchId;

use crate::{deals, remote};

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Game {
    /// Five rounds to a game: avoid tricks, clubs, queens and the king, then a solitaire
    Hardenberg,
    /// One deal, with a trump suit for each seat: be the first without cards
    Bauernheinrich,
}

impl Game {
    pub(crate) fn of(settings: Option<&v1::Settings>) -> Option<Self> {
        Some(match settings?.game? {
            v1::settings::Game::Hardenberg(_) => Self::Hardenberg,
            v1::settings::Game::Bauernheinrich(_) => Self::Bauernheinrich,
        })
    }

    /// Without house rules.
    pub(crate) fn rules(self) -> Rules {
        match self {
            Self::Hardenberg => Rules::Hardenberg(HouseRules::STANDARD),
            Self::Bauernheinrich => Rules::Bauernheinrich,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.rules().name()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, ValueEnum)]
pub(crate) enum Level {
    /// Makes any legal move
    Random,
    /// Plays by rules of thumb
    #[default]
    Heuristic,
    /// Simulates the deals that fit what it has seen
    Search,
}

impl From<Level> for v1::Bot {
    fn from(level: Level) -> Self {
        match level {
            Level::Random => Self::Random,
            Level::Heuristic => Self::Heuristic,
            Level::Search => Self::Search,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "The match")]
pub(crate) struct Settings {
    /// Seat this many bots, from West backwards
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(0..=4))]
    pub(crate) bots: Option<u8>,
    /// Seat a bot here, as in E or west=search; may be repeated
    #[arg(long, value_name = "SEAT[=LEVEL]", value_parser = bot_seat)]
    pub(crate) bot: Vec<(Seat, Option<Level>)>,
    /// How well bots play [default: heuristic]
    #[arg(long)]
    level: Option<Level>,
    /// How long a bot waits before it moves, as in 500ms
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub(crate) bot_delay: Option<Duration>,
    /// The time for each move, as in 30s or 2days; then a move is drawn by lot
    #[arg(long, value_name = "TIME", value_parser = duration)]
    turn_limit: Option<Duration>,
    /// The time for the cuts once the table is full [default: 2m]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    cut_limit: Option<Duration>,
    /// Let anyone find the match with `stich list`
    #[arg(long)]
    listed: bool,
    /// Make an invitation for each seat, and admit nobody without one
    #[arg(long)]
    invite_only: bool,
    /// Play the first rounds with this file's deals, and open hands
    #[arg(long, value_name = "FILE")]
    open_deals: Option<PathBuf>,
    #[command(flatten)]
    people: People,
    #[command(flatten)]
    pub(crate) house: House,
}

#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Seats for people (each makes a match of rules version 2)")]
struct People {
    /// With 2, players can call the clock and the host can remove one; older programs cannot join
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    rules_version: Option<u32>,
    /// Keep a seat for one player, as in N=Anna or, with her `stich key`, N=Anna:KEY; may be repeated
    #[arg(long, value_name = "SEAT=NAME[:KEY]", value_parser = reservation)]
    reserve: Vec<v1::Reservation>,
    /// The time for a move once the clock is called [default: 1m]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    call_limit: Option<Duration>,
    /// The time for a move of a player who is away [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    away_limit: Option<Duration>,
}

#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Hardenberg")]
pub(crate) struct House {
    /// End after this many games of five rounds; 0 plays on until someone asks for the end
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=100))]
    pub(crate) max_games: Option<u32>,
    /// End after a game that leaves a total below minus this; 1000 is usual
    #[arg(long, value_name = "POINTS")]
    pub(crate) threshold: Option<u32>,
    /// The clubs round costs 20 for each club, not for each trick with one
    #[arg(long)]
    clubs_per_card: bool,
    /// The jack of clubs costs nothing in the clubs round
    #[arg(long)]
    club_jack_exempt: bool,
    /// Refuse a false pass, so that there are no challenges
    #[arg(long)]
    refuse_false_pass: bool,
    /// Inherit the title from this finished tournament
    #[arg(long, value_name = "MATCH")]
    rematch: Option<MatchId>,
}

impl Settings {
    /// Where the match would go on until someone asks for the end, it ends after one game.
    pub(crate) fn default_to_one_game(&mut self, game: Game) {
        match game {
            Game::Hardenberg if self.house.threshold.is_none() => {
                self.house.max_games.get_or_insert(1);
            }
            Game::Hardenberg | Game::Bauernheinrich => {}
        }
    }

    pub(crate) fn reservations(&self) -> &[v1::Reservation] {
        &self.people.reserve
    }

    /// `keep_free` is a seat that no bot is to get.
    pub(crate) fn request(
        &self,
        game: Game,
        keep_free: Option<Seat>,
    ) -> anyhow::Result<v1::CreateMatchRequest> {
        let house = &self.house;
        let rules = match game {
            Game::Hardenberg => v1::settings::Game::Hardenberg(v1::HardenbergRules {
                max_games: house.max_games.unwrap_or(0),
                threshold: house.threshold.unwrap_or(0),
                clubs_per_card: house.clubs_per_card,
                club_jack_exempt: house.club_jack_exempt,
                refuse_false_pass: house.refuse_false_pass,
            }),
            Game::Bauernheinrich => {
                ensure!(
                    *house == House::default(),
                    "Bauernheinrich is one deal: house rules, --max-games, --threshold and \
                     --rematch are Hardenberg's"
                );
                v1::settings::Game::Bauernheinrich(v1::BauernheinrichRules {})
            }
        };
        let time = |it: Option<Duration>| it.map(TryInto::try_into).transpose();
        let open_deals = self.open_deals.as_deref().map(|path| {
            deals::read(path, game).with_context(|| format!("cannot use {}", path.display()))
        });
        Ok(v1::CreateMatchRequest {
            request_id: String::new(),
            settings: Some(v1::Settings {
                game: Some(rules),
                listed: self.listed,
                turn_limit: time(self.turn_limit)?,
                bot_delay: time(self.bot_delay)?,
                open_deals: open_deals.transpose()?.unwrap_or_default(),
                invite_only: self.invite_only,
                cut_limit: time(self.cut_limit)?,
                reservations: self.people.reserve.clone(),
                call_limit: time(self.people.call_limit)?,
                away_limit: time(self.people.away_limit)?,
            }),
            rules_version: self.people.rules_version.unwrap_or_default(),
            bots: self.bot_seats(keep_free)?,
            previous_match_id: house.rematch.map(|id| id.to_string()).unwrap_or_default(),
        })
    }

    fn bot_seats(&self, keep_free: Option<Seat>) -> anyhow::Result<Vec<v1::BotSeat>> {
        let mut free: Vec<Seat> =
            Seat::ALL.into_iter().filter(|&it| Some(it) != keep_free).collect();
        let mut bots = self.bot.clone();
        for (seat, _) in &bots {
            ensure!(free.contains(seat), "{seat}'s seat is given away twice");
            free.retain(|it| it != seat);
        }
        free.retain(|&seat| self.reservations().iter().all(|it| it.seat() != seat));
        let wanted = usize::from(self.bots.unwrap_or(0));
        ensure!(
            wanted <= free.len(),
            "--bots {wanted} is too many: there is room for {}",
            free.len()
        );
        bots.extend(free.into_iter().rev().take(wanted).map(|seat| (seat, None)));
        let bot_seat = |(seat, level): (Seat, Option<Level>)| v1::BotSeat {
            seat: seat.into(),
            bot: v1::Bot::from(level.or(self.level).unwrap_or_default()).into(),
        };
        Ok(bots.into_iter().map(bot_seat).collect())
    }
}

fn bot_seat(text: &str) -> Result<(Seat, Option<Level>), String> {
    let (seat, level) = text.split_once('=').map_or((text, None), |(seat, it)| (seat, Some(it)));
    let level = level.map(|it| Level::from_str(it, true)).transpose();
    let level = level.map_err(|_| "the level is random, heuristic or search")?;
    Ok((seat.parse().map_err(|error| format!("{error}"))?, level))
}

fn reservation(text: &str) -> Result<v1::Reservation, String> {
    let (seat, player) = text.split_once('=').ok_or("write a seat and a name, as in N=Anna")?;
    let seat: Seat = seat.parse().map_err(|error| format!("{error}"))?;
    let (name, public_key) = match player.rsplit_once(':') {
        Some((name, key)) => (name, remote::key(key)?.to_vec()),
        None => (player, Vec::new()),
    };
    Ok(v1::Reservation { seat: seat.into(), name: name.to_owned(), public_key })
}

fn duration(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text).map_err(|_| "write a time such as 500ms, 30s or 2days".into())
}
