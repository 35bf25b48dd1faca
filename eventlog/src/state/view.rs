//! What a reader is shown. Hidden cards leave a server through `MatchState::view_over` and nowhere else.

use stich_engine::{
    Action, Layout, PerSeat, Seat, Suit, Table,
    bauernheinrich::Bauernheinrich,
    hardenberg::{self, Contract, Solitaire},
};
use stich_proto::v1;

use super::{MatchState, Phase};
use crate::{Time, TitleHolder, convert};

/// Who looks at a match, and when.
#[derive(Debug, Clone, Copy, Default)]
pub struct Reader {
    /// `None` for a spectator.
    pub seat: Option<Seat>,
    /// How many rounds have ended by now, which may be later than the state that is shown.
    pub rounds_ended: u32,
    /// A deadline counts from here at the earliest.
    pub server_start: Time,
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
        let table = self.game.table();
        let cuts_due = self.roster.cuts_due().iter().filter(|_| self.phase() == Phase::Cutting);
        v1::View {
            match_id: self.id().as_str().to_owned(),
            sequence: self.sequence.0,
            status: self.status().into(),
            settings: Some(self.settings().to_proto_without_deals()),
            players: self.roster.to_proto(),
            title_holders: self.created.title_holders().iter().map(TitleHolder::to_proto).collect(),
            round: table.round,
            table: table_to_proto(table),
            turn: convert::optional_seat_number(self.turn()),
            result: table.result.as_ref().map(convert::result_to_proto),
            hash: self.hash.to_vec(),
            open_deal_count: self.settings().open_deal_count(),
            cuts_due: cuts_due.map(convert::seat_number).collect(),
            last_trick: table.last_trick.as_ref().map(convert::trick_to_proto),
            ..Default::default()
        }
    }

    /// The other fields.
    pub fn own_view(&self, reader: Reader) -> v1::View {
        self.view_over(v1::View::default(), reader)
    }

    fn view_over(&self, common: v1::View, reader: Reader) -> v1::View {
        let table = self.game.table();
        let legal_moves = reader.seat.map(|seat| self.game.legal_moves(seat)).unwrap_or_default();
        let legal_moves = legal_moves.iter().map(Action::Move);
        let side_actions = reader.seat.into_iter().flat_map(|seat| table.side_actions(seat));
        v1::View {
            viewer: convert::optional_seat_number(reader.seat),
            hands: self.hands_for(reader),
            turn_deadline: self.deadline(reader.server_start).map(Time::to_proto),
            legal_moves: legal_moves.map(convert::action_to_proto).collect(),
            side_actions: side_actions.map(convert::action_to_proto).collect(),
            ..common
        }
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
        }
    }

    pub fn status(&self) -> v1::MatchStatus {
        match self.phase() {
            Phase::Lobby | Phase::Cutting => v1::MatchStatus::Waiting,
            Phase::Playing => v1::MatchStatus::Playing,
            Phase::Over => v1::MatchStatus::Over,
        }
    }

    /// Cards are shown for the reader's own hand, in an open deal, and in a round that has ended.
    fn hands_for(&self, reader: Reader) -> Vec<v1::Hand> {
        let table = self.game.table();
        let is_open = table.round <= reader.rounds_ended.max(self.rounds_ended())
            || self.settings().open_deal(table.round).is_some();
        let hand = |seat: Seat| {
            let shown = self.game.hands().filter(|_| is_open || reader.seat == Some(seat));
            v1::Hand {
                seat: convert::seat_number(seat),
                cards: shown.map(|hands| convert::cards_to_proto(hands[seat])).unwrap_or_default(),
                card_count: table.seen.counts[seat].into(),
            }
        };
        if table.round == 0 { Vec::new() } else { Seat::ALL.map(hand).into() }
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
            rows: rows(round),
            bonus_turn: round.is_bonus_turn(),
            ..hardenberg(round.scores())?
        }),
        Layout::Bauernheinrich(round) => v1::view::Table::Bauernheinrich(bauernheinrich(round)),
    })
}

fn rows(round: &Solitaire) -> Vec<v1::Row> {
    let row = |suit: Suit| {
        let (low, high) = round.row(suit)?;
        let suit = convert::suit_number(suit);
        Some(v1::Row { suit, low: low.number().into(), high: high.number().into() })
    };
    Suit::ALL.into_iter().filter_map(row).collect()
}

fn bauernheinrich(round: &Bauernheinrich) -> v1::BauernheinrichTable {
    v1::BauernheinrichTable {
        trumps: convert::trumps_to_proto(&round.trumps()),
        trick: convert::plays_to_proto(round.trick()),
        cards_per_trick: round.cards_per_trick().into(),
        out: round.out().map(convert::seat_number).collect(),
    }
}
