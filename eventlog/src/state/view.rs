//! What a reader is shown. Hidden cards leave a server through `MatchState::view_over` and nowhere else.

use stich_engine::{
    Action, CardSet, Game, Layout, Moves, PerSeat, Seat, Table,
    bauernheinrich::Bauernheinrich,
    hardenberg::{self, Contract},
};
use stich_proto::v1;

use super::{Attendance, MatchState};
use crate::{Roster, RulesVersion, SeatAction, Settings, Time, TitleHolder, convert};

/// Who looks at a match, and when.
#[derive(Debug, Clone, Copy, Default)]
pub struct Reader {
    /// `None` for a spectator.
    pub seat: Option<Seat>,
    /// How many rounds have ended by now, which may be later than the state that is shown.
    pub rounds_ended: u32,
    /// A deadline counts from here at the earliest.
    pub server_start: Time,
    /// How far the clock that a deadline is told by is ahead of the log's.
    pub clock_ahead_nanos: i64,
}

impl MatchState {
    /// How many rounds have ended, and so are open to everyone.
    pub fn rounds_ended(&self) -> u32 {
        self.game.table().round - u32::from(self.turn().is_some())
    }

    pub fn view(&self, reader: Reader) -> v1::View {
        self.view_over(self.common_view(), reader)
    }

    /// The fields of a view that are the same for all its readers.
    pub fn common_view(&self) -> v1::View {
        let on_table = table_view(self.game.table(), &self.roster);
        let (hash, seats) = (self.hash.to_vec(), seat_states(&self.roster, &self.attendance));
        self.with_set_up(v1::View { sequence: self.sequence.0, hash, seats, ..on_table })
    }

    /// Adds the fields that are the same after every event.
    pub fn with_set_up(&self, view: v1::View) -> v1::View {
        v1::View {
            match_id: self.id().as_str().to_owned(),
            settings: Some(self.settings().to_proto_without_deals()),
            title_holders: self.created.title_holders().iter().map(TitleHolder::to_proto).collect(),
            open_deal_count: self.settings().open_deal_count(),
            rules_version: self.version().number(),
            ..view
        }
    }

    /// The other fields.
    pub fn own_view(&self, reader: Reader) -> v1::View {
        self.view_over(v1::View::default(), reader)
    }

    /// Cards are shown for the reader's own hand, in an open deal, and in a round that has ended.
    fn view_over(&self, common: v1::View, reader: Reader) -> v1::View {
        let table = self.game.table();
        let is_open = table.round <= reader.rounds_ended.max(self.rounds_ended())
            || self.settings().open_deal(table.round).is_some();
        let shown =
            |seat| Some(self.game.hands().filter(|_| is_open || reader.seat == Some(seat))?[seat]);
        let viewer = reader.seat.map(|seat| (seat, self.game.legal_moves(seat)));
        let mut view = viewer_view(common, table, viewer, shown);
        let clock_actions = reader.seat.into_iter().flat_map(|seat| self.clock_actions(seat));
        view.side_actions.extend(clock_actions.map(SeatAction::to_proto));
        let deadline = self.deadline(reader.server_start);
        let turn_deadline = deadline.map(|it| it.shifted(reader.clock_ahead_nanos).to_proto());
        v1::View { turn_deadline, ..view }
    }

    /// The match in a listing.
    pub fn summary(&self) -> v1::MatchSummary {
        v1::MatchSummary {
            match_id: self.id().to_string(),
            create_time: Some(self.create_time.to_proto()),
            status: self.status().into(),
            settings: Some(self.settings().to_proto_without_deals()),
            players: self.roster.to_proto(),
            result: self.game.table().result.as_ref().map(convert::result_to_proto),
            end_time: self.is_over().then(|| self.time.to_proto()),
            open_deal_count: self.settings().open_deal_count(),
            rules_version: self.version().number(),
            seats: seat_states(&self.roster, &self.attendance),
            connected_seats: 0,
        }
    }

    pub fn status(&self) -> v1::MatchStatus {
        status_of(self.game.table())
    }
}

/// What a seat is shown of a game that is played without a log: no id, hash, name or clock.
pub fn unlogged_view(game: &Game, viewer: Seat) -> v1::View {
    let (table, roster) = (game.table(), Roster::default());
    let player = |seat| v1::Player { seat: convert::seat_number(seat), ..Default::default() };
    let common = v1::View {
        settings: Some(Settings::new(table.rules).to_proto()),
        players: Seat::ALL.map(player).into(),
        seats: seat_states(&roster, &PerSeat::default()),
        rules_version: RulesVersion::V1.number(),
        ..table_view(table, &roster)
    };
    let shown = |seat| game.hand(seat).filter(|_| seat == viewer || table.turn().is_none());
    viewer_view(common, table, Some((viewer, game.legal_moves(viewer))), shown)
}

/// The fields of a view that say who sits at a table, and what lies on it.
pub fn table_view(table: &Table, roster: &Roster) -> v1::View {
    let status = status_of(table);
    let cuts_due = roster.cuts_due().iter().filter(|_| status == v1::MatchStatus::Waiting);
    v1::View {
        status: status.into(),
        players: roster.to_proto(),
        round: table.round,
        table: table_to_proto(table),
        turn: convert::optional_seat_number(table.turn()),
        result: table.result.as_ref().map(convert::result_to_proto),
        cuts_due: cuts_due.map(convert::seat_number).collect(),
        last_trick: table.last_trick.as_ref().map(convert::trick_to_proto),
        ..Default::default()
    }
}

pub fn seat_states(roster: &Roster, attendance: &PerSeat<Attendance>) -> Vec<v1::SeatState> {
    let state = |seat: Seat| v1::SeatState {
        seat: convert::seat_number(seat),
        join_sequence: roster.at(seat).map_or(0, |it| it.joined_at.0),
        left: roster.at(seat).is_some_and(|it| it.left_at.is_some()),
        away: attendance[seat].is_away(),
        clock_moves: attendance[seat].clock_moves,
    };
    Seat::ALL.map(state).into()
}

/// Adds the hands to a view, with the cards of those that are `shown`, and the viewer's choices.
pub fn viewer_view(
    common: v1::View,
    table: &Table,
    viewer: Option<(Seat, Moves)>,
    shown: impl Fn(Seat) -> Option<CardSet>,
) -> v1::View {
    let hand = |seat: Seat| v1::Hand {
        seat: convert::seat_number(seat),
        cards: shown(seat).map(convert::cards_to_proto).unwrap_or_default(),
        card_count: table.seen.counts[seat].into(),
    };
    let (seat, legal_moves) = viewer.unzip();
    let legal_moves = legal_moves.unwrap_or_default().iter().map(Action::Move);
    let side_actions = seat.into_iter().flat_map(|seat| table.side_actions(seat));
    v1::View {
        viewer: convert::optional_seat_number(seat),
        hands: if table.round == 0 { Vec::new() } else { Seat::ALL.map(hand).into() },
        legal_moves: legal_moves.map(convert::action_to_proto).collect(),
        side_actions: side_actions.map(convert::action_to_proto).collect(),
        ..common
    }
}

fn status_of(table: &Table) -> v1::MatchStatus {
    match (table.result, table.round) {
        (Some(_), _) => v1::MatchStatus::Over,
        (None, 0) => v1::MatchStatus::Waiting,
        (None, _) => v1::MatchStatus::Playing,
    }
}

fn table_to_proto(table: &Table) -> Option<v1::view::Table> {
    let hardenberg = |scores: PerSeat<i32>| {
        let tournament = table.tournament?;
        Some(v1::HardenbergTable {
            game: hardenberg::game_of_round(table.round),
            contract: convert::contract_number(Contract::of_round(table.round)),
            dealer: convert::seat_number(table.dealer),
            round_scores: convert::scores_to_proto(&scores),
            totals: convert::scores_to_proto(&tournament.totals()),
            last_game: tournament.last_game().unwrap_or(0),
            ..Default::default()
        })
    };
    Some(match table.layout.as_ref()? {
        Layout::Tricks(round) => v1::view::Table::Hardenberg(v1::HardenbergTable {
            trick: convert::plays_to_proto(round.trick()),
            ..hardenberg(round.scores())?
        }),
        Layout::Solitaire(round) => v1::view::Table::Hardenberg(v1::HardenbergTable {
            rows: convert::rows_to_proto(round),
            bonus_turn: round.is_bonus_turn(),
            ..hardenberg(round.scores())?
        }),
        Layout::Bauernheinrich(round) => v1::view::Table::Bauernheinrich(bauernheinrich(round)),
    })
}

fn bauernheinrich(round: &Bauernheinrich) -> v1::BauernheinrichTable {
    v1::BauernheinrichTable {
        trumps: convert::trumps_to_proto(&round.trumps()),
        trick: convert::plays_to_proto(round.trick()),
        cards_per_trick: round.cards_per_trick().into(),
        out: round.out().map(convert::seat_number).collect(),
    }
}
