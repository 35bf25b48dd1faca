//! One stored event, and the checks that need no rules: the chain and the receipt.

use bytes::Bytes;
use prost::Message;
use stich_proto::{
    Hash,
    v1::{self, match_event, outcome},
};

use crate::{EventFault, Fault, FaultReason, Sequence, bulk::Allowance};

/// An event's bytes as stored, with what they decode and hash to. They are never encoded again.
#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub message: v1::MatchEvent,
    pub bytes: Bytes,
    pub hash: Hash,
}

impl Event {
    pub fn encode(message: v1::MatchEvent) -> Self {
        let bytes = Bytes::from(message.encode_to_vec());
        Self { hash: Hash::of_event(&bytes), bytes, message }
    }

    pub fn decode(bytes: Bytes) -> Result<Self, Fault> {
        let message = v1::MatchEvent::decode(&*bytes).map_err(|error| {
            FaultReason::ChainBroken.because(format!("the bytes are no event ({error})"))
        })?;
        Ok(Self { hash: Hash::of_event(&bytes), bytes, message })
    }

    /// Decodes a whole log, as far as its bytes are events and within the limits on a record.
    pub fn decode_log(log: impl IntoIterator<Item = Bytes>) -> (Vec<Self>, Option<EventFault>) {
        let log = log.into_iter();
        let mut events = Vec::with_capacity(log.size_hint().0.min(1 << 16));
        let mut allowance = Allowance::for_a_log();
        for bytes in log {
            match allowance.decode(bytes) {
                Ok(event) => events.push(event),
                Err(fault) => {
                    let undecodable = fault.at(Sequence::at_index(events.len()));
                    return (events, Some(undecodable));
                }
            }
        }
        (events, None)
    }

    /// The number that the event gives itself.
    pub fn sequence(&self) -> Sequence {
        Sequence(self.message.sequence)
    }

    pub fn created(&self) -> Option<&v1::MatchCreated> {
        match &self.message.cause {
            Some(match_event::Cause::Created(created)) => Some(created),
            _ => None,
        }
    }

    /// Whether the event says that it ends a round, and so reveals that round's secret.
    pub fn ends_round(&self) -> bool {
        let mut outcomes = self.message.outcomes.iter();
        outcomes.any(|it| matches!(it.kind, Some(outcome::Kind::RoundEnded(_))))
    }

    /// Checks that this event comes directly after the one with this sequence and hash.
    pub fn check_follows(&self, sequence: Sequence, hash: Option<&Hash>) -> Result<(), Fault> {
        let expected_hash = hash.map_or(&[][..], |hash| &hash.0);
        let problem = if self.sequence() != sequence.next() {
            format!("event {} is numbered {}", sequence.next(), self.sequence())
        } else if self.message.previous_hash == expected_hash {
            return Ok(());
        } else if hash.is_some() {
            format!("it does not hold the hash of event {sequence}: one of the two was changed")
        } else {
            "the first event names one before it".to_owned()
        };
        Err(FaultReason::ChainBroken.because(problem))
    }
}

/// A record's events, where its chain and its receipt hold. Its rules are for an audit to judge.
pub fn signed_events(record: &v1::MatchRecord) -> Result<Vec<Event>, EventFault> {
    let (events, undecodable) = Event::decode_log(record.events.iter().cloned());
    undecodable.map_or(Ok(()), Err)?;
    check_chain(&events)?;
    check_receipt(&events, record.receipt.as_ref())?;
    Ok(events)
}

/// Checks that a whole log is numbered from 1, and that each event holds the hash of the one before.
pub fn check_chain(events: &[Event]) -> Result<(), EventFault> {
    let mut before = (Sequence::ZERO, None);
    for event in events {
        event.check_follows(before.0, before.1).map_err(|fault| fault.at(before.0.next()))?;
        before = (event.sequence(), Some(&event.hash));
    }
    Ok(())
}

/// Checks that the receipt is for the last event of a whole log, and by the key in its first.
pub fn check_receipt(events: &[Event], receipt: Option<&v1::Receipt>) -> Result<(), EventFault> {
    let last = Sequence::at_index(events.len()).previous();
    let invalid = |problem: &str| FaultReason::ReceiptInvalid.because(problem).at(last);
    let receipt = receipt.ok_or_else(|| invalid("there is no receipt"))?;
    let created = events.first().and_then(Event::created);
    let created = created.ok_or_else(|| invalid("no first event names the key of the receipt"))?;
    let key = stich_proto::public_key(&created.server_key);
    if receipt.match_id != created.match_id {
        Err(invalid("the receipt is for another match"))
    } else if receipt.sequence != last.0 {
        let claimed = receipt.sequence;
        Err(invalid(&format!("the receipt is for event {claimed}, but the last is {last}")))
    } else if events.last().is_none_or(|event| event.hash.0[..] != receipt.hash) {
        Err(invalid("the last event does not hash to the receipt"))
    } else if !key.is_ok_and(|key| stich_proto::receipt_is_signed_by(receipt, &key)) {
        Err(invalid("the receipt is not signed by the match's server key"))
    } else {
        Ok(())
    }
}
