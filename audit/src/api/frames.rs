//! `ListSteps`, with each table ready to draw.

use stich_engine::{Card, Seat};
use stich_eventlog::{
    convert::{optional_seat_number, play_to_proto, rows_to_proto},
    seat_states,
};
use stich_proto::v1;
use stich_story::{Eyes, Picture};

use super::steps::Telling;

impl Telling<'_> {
    pub(super) fn frame(&self, frame: usize) -> v1::Frame {
        let (playback, moment) = (self.playback, self.playback.moment(frame));
        let (own, open) =
            (playback.picture(frame, self.eyes), playback.picture(frame, Eyes::Spectator));
        let seats = seat_states(&moment.roster, &moment.attendance);
        let own = own.clone().with_absences(&seats).unwrap_or(own);
        let words = self.narrator(moment.number);
        let prompt = |of: &Picture| of.turn().map(|it| words.prompt(&it)).unwrap_or_default();
        let seat = |seat: Seat| v1::FrameSeat {
            name: own.names[seat].clone().unwrap_or_default(),
            card_count: own.count(seat),
            hand: codes(own.hand(seat)),
            open_hand: codes(open.hand(seat)),
            badges: own.badges(seat).map(|it| words.label(it)).collect(),
            round_points: own.score(seat).map_or(0, |it| it.round),
            total_points: own.score(seat).map_or(0, |it| it.total),
        };
        v1::Frame {
            round: own.round(),
            starts_round: playback.rounds.binary_search(&frame).is_ok(),
            ends_trick: playback.tricks.binary_search(&frame).is_ok(),
            title: words.heading(&own),
            aim: words.aim(own.table.rules, own.contract()),
            story: words.paragraph(&playback.frame(frame).news()),
            seats: Seat::ALL.map(seat).into(),
            turn: optional_seat_number(own.table.turn()),
            legal_cards: codes(own.legal.cards.iter()),
            prompt: prompt(&own),
            open_prompt: prompt(&open),
            trick: own.middle().iter().map(play_to_proto).collect(),
            top_card: codes(own.telling_card()),
            caption: own.caption().map(|it| words.label(it)).unwrap_or_default(),
            has_rows: own.solitaire().is_some(),
            rows: own.solitaire().map(rows_to_proto).unwrap_or_default(),
            marks: self.marks(frame..frame + 1),
            has_points: own.table.rules.has_points(),
        }
    }
}

fn codes(cards: impl IntoIterator<Item = Card>) -> String {
    cards.into_iter().map(Card::code).collect::<Vec<_>>().join(" ")
}
