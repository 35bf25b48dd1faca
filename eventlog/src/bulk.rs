//! Bounds the memory of a decoded log. Two bytes make an empty item of a list, which may take over
//! a hundred in memory.

use bytes::Bytes;
use stich_proto::{
    Rejection,
    v1::{self, match_event::Cause, outcome::Kind},
};

use crate::{
    Event, Fault,
    record::{EVENT_SIZE_LIMIT, ITEM_LIMIT},
};

/// One more than any sound event has, which is enough to see that there are too many.
const OUTCOMES_KEPT: usize = 5;

/// How many more items the log's lists may hold.
pub(crate) struct Allowance(usize);

impl Allowance {
    pub(crate) fn for_a_log() -> Self {
        Self(ITEM_LIMIT)
    }

    pub(crate) fn decode(&mut self, bytes: Bytes) -> Result<Event, Fault> {
        let too_large = |problem| Fault::from(Rejection::malformed("event", problem));
        if bytes.len() > EVENT_SIZE_LIMIT {
            let size = bytes.len();
            return Err(too_large(format!("has {size} bytes; the most is {EVENT_SIZE_LIMIT}")));
        }
        let mut event = Event::decode(bytes)?;
        if event.message.outcomes.len() > OUTCOMES_KEPT {
            event.message.outcomes = event.message.outcomes[..OUTCOMES_KEPT].to_vec();
        }
        self.0 = self.0.checked_sub(items_in(&event.message)).ok_or_else(|| {
            too_large(format!("takes the log's lists past {ITEM_LIMIT} items in all"))
        })?;
        Ok(event)
    }
}

fn items_in(event: &v1::MatchEvent) -> usize {
    let of_cause = match &event.cause {
        Some(Cause::Created(it)) => {
            let deals = it.settings.iter().flat_map(|it| &it.open_deals).map(items_in_deal);
            let reserved = it.settings.as_ref().map_or(0, |it| it.reservations.len());
            it.title_holders.len() + reserved + deals.sum::<usize>()
        }
        _ => 0,
    };
    let of_outcomes = event.outcomes.iter().flat_map(|it| &it.kind).map(|kind| match kind {
        Kind::RoundStarted(it) => it.trumps.len(),
        Kind::TrickWon(it) | Kind::TrickTaken(it) | Kind::TrickCleared(it) => it.plays.len(),
        Kind::FalsePassCaught(it) => it.seats.len(),
        Kind::RoundEnded(it) => {
            it.deal.as_ref().map_or(0, items_in_deal) + it.scores.len() + it.totals.len()
        }
        Kind::MatchEnded(it) => it.standings.len(),
        Kind::SeatWentOut(_) | Kind::ChallengeFailed(_) => 0,
    });
    of_cause + event.outcomes.len() + of_outcomes.sum::<usize>()
}

fn items_in_deal(deal: &v1::Deal) -> usize {
    1 + deal.hands.iter().map(|hand| 1 + hand.cards.len()).sum::<usize>()
}
