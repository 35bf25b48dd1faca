//! Events as sentences.

use stich_client::{
    Printable,
    v1::{
        self, Actor, Contract, Ending, Seat, match_aborted, match_event::Cause, outcome,
        seat_action::Kind,
    },
};

use super::{and, card, contract, count, join, ordinal, sheet::Sheet, signed, suit, title};
use crate::{
    output::{bold, dim, yellow},
    settings::Game,
};

/// Tells a match event by event, and keeps its score sheet.
#[derive(Debug, Default)]
pub(crate) struct Story {
    pub(crate) sheet: Sheet,
    house: v1::HardenbergRules,
    contract: Contract,
}

impl Story {
    /// The lines for the next event. A cause or an outcome that is newer than this program has none.
    pub(crate) fn tell(&mut self, event: &v1::MatchEvent) -> Vec<String> {
        let mut lines = match &event.cause {
            Some(Cause::Created(created)) => self.created(created),
            Some(Cause::Joined(joined)) => joined.player.iter().map(|it| self.joined(it)).collect(),
            Some(Cause::Acted(acted)) => self.acted(acted).into_iter().collect(),
            Some(Cause::Aborted(it)) => vec![aborted(it)],
            None => Vec::new(),
        };
        for kind in event.outcomes.iter().filter_map(|it| it.kind.as_ref()) {
            lines.extend(self.outcome(kind));
        }
        lines
    }

    fn created(&mut self, created: &v1::MatchCreated) -> Vec<String> {
        let settings = created.settings.as_ref();
        if let Some(v1::settings::Game::Hardenberg(house)) = settings.and_then(|it| it.game) {
            self.house = house;
        }
        let game = Game::of(settings).map_or("An unknown game", Game::name);
        let mut lines = vec![format!("{}, match {}", bold(game), Printable(&created.match_id))];
        for holder in &created.title_holders {
            lines.push(format!(
                "{} comes as {}.",
                Printable(&holder.name),
                title(holder.honorific())
            ));
        }
        if let Some(deals) = settings.map(|it| it.open_deals.len()).filter(|&it| it > 0) {
            lines.push(yellow(format_args!(
                "The host chose {}, open to all.",
                count(deals, "deal")
            )));
        }
        lines
    }

    fn joined(&mut self, player: &v1::Player) -> String {
        self.sheet.seat(player);
        format!("{} sits {}.", Printable(&player.name), player.seat())
    }

    fn acted(&self, acted: &v1::SeatActed) -> Option<String> {
        let deed = match acted.action.as_ref()?.kind.as_ref()? {
            Kind::PlayCard(it) if self.contract == Contract::Solitaire => {
                format!("lays {}", card(it))
            }
            Kind::PlayCard(it) => format!("plays {}", card(it)),
            Kind::PassTurn(_) => "passes".into(),
            // The outcome tells it, with the cards.
            Kind::TakeTrick(_) if acted.actor() != Actor::Clock => return None,
            Kind::TakeTrick(_) => "takes".into(),
            Kind::Challenge(it) => format!("challenges {}", it.seat()),
            Kind::RequestEnd(_) => "asks for the end".into(),
            Kind::Cut(_) => "cuts the cards".into(),
            Kind::Leave(_) => "leaves".into(),
        };
        let why = if acted.actor() == Actor::Clock { " (out of time: drawn by lot)" } else { "" };
        Some(format!("  {:5} {deed}{why}", acted.seat()))
    }

    fn outcome(&mut self, kind: &outcome::Kind) -> Vec<String> {
        let cards =
            |trick: &v1::Trick| join(trick.plays.iter().flat_map(|it| &it.card).map(card), " ");
        vec![match kind {
            outcome::Kind::RoundStarted(started) => return self.round_started(started),
            outcome::Kind::TrickWon(trick) if trick.points == 0 => {
                format!("{} wins the trick.", trick.seat())
            }
            outcome::Kind::TrickWon(trick) => {
                format!("{} wins the trick: {}.", trick.seat(), signed(trick.points))
            }
            outcome::Kind::TrickTaken(trick) => format!("{} takes {}.", trick.seat(), cards(trick)),
            outcome::Kind::TrickCleared(trick) => format!("{} completes the trick.", trick.seat()),
            outcome::Kind::SeatWentOut(it) => {
                bold(format_args!("{} is out, {}.", it.seat(), ordinal(it.place)))
            }
            outcome::Kind::ChallengeFailed(_) => "The challenge fails: no pass was false.".into(),
            outcome::Kind::FalsePassCaught(caught) => {
                let seats = and(caught.seats().map(|seat| seat.to_string()));
                yellow(format_args!("Caught in a false pass: {seats}."))
            }
            outcome::Kind::RoundEnded(ended) if ended.scores.is_empty() => return Vec::new(),
            outcome::Kind::RoundEnded(ended) => {
                self.sheet.add_round(self.contract, ended);
                let (round, totals) = (scores(&ended.scores), scores(&ended.totals));
                return vec![format!("This round: {round}"), format!("Totals:     {totals}")];
            }
            outcome::Kind::MatchEnded(result) => return self.ended(result),
        }]
    }

    fn round_started(&mut self, started: &v1::RoundStarted) -> Vec<String> {
        self.contract = started.contract();
        let (heading, aim) = match started.contract() {
            Contract::Unspecified => {
                let trump = |it: &v1::Trump| format!("{} {}", it.seat(), suit(it.suit()));
                let trumps = join(started.trumps.iter().map(trump), ", ");
                let aim = "Beat the top card or take the trick. The first without cards wins.";
                (format!("{} {trumps}", bold("Trumps:")), aim)
            }
            it => (bold(format_args!("Round {}: {}", started.round, contract(it))), self.aim()),
        };
        vec![String::new(), heading, dim(aim)]
    }

    fn aim(&self) -> &'static str {
        match (self.contract, self.house.clubs_per_card, self.house.club_jack_exempt) {
            (Contract::NoTricks, ..) => "Each trick costs 10. The four jacks are the only trumps.",
            (Contract::NoClubs, false, false) => "Each trick with a club costs 20.",
            (Contract::NoClubs, false, true) => "Each trick with a club, the jack aside, costs 20.",
            (Contract::NoClubs, true, false) => "Each club costs 20.",
            (Contract::NoClubs, true, true) => "Each club but the jack costs 20.",
            (Contract::NoQueens, ..) => "Each queen costs 50.",
            (Contract::KingAndLast, ..) => "The king of clubs and the last trick cost 100 each.",
            _ => "A row starts with its 9, then its 8. The first without cards wins 200.",
        }
    }

    fn ended(&mut self, result: &v1::MatchResult) -> Vec<String> {
        self.sheet.finish(result);
        let ending = match result.ending() {
            Ending::Aborted => "The match ends without standings.",
            Ending::Requested => "The match is over, as requested.",
            Ending::Threshold => "The match is over: a total is past the threshold.",
            Ending::Stalemate => "The match ends in stalemate.",
            Ending::PlayedOut | Ending::Unspecified => "The match is over.",
        };
        let mut lines = vec![String::new(), bold(ending)];
        if !result.standings.is_empty() {
            lines.push(String::new());
            lines.extend(self.sheet.lines());
        }
        lines
    }
}

fn aborted(it: &v1::MatchAborted) -> String {
    let why = match it.cause() {
        match_aborted::Cause::Host => "The host aborts the match",
        match_aborted::Cause::Operator => "The operator aborts the match",
        match_aborted::Cause::Idle => "The match is aborted, since nobody has acted for too long",
        match_aborted::Cause::Restored => "The match is aborted, since it came from a backup",
        match_aborted::Cause::CutMissing => {
            "The match is aborted, since a cut did not come in time"
        }
        match_aborted::Cause::Unspecified => "The match is aborted",
    };
    if it.note.is_empty() { format!("{why}.") } else { format!("{why}: {}", Printable(&it.note)) }
}

fn scores(scores: &[v1::Score]) -> String {
    let score =
        |it: &v1::Score| format!("{} {:>4}", Seat::to_string(&it.seat()), signed(it.points));
    join(scores.iter().map(score), "   ")
}
