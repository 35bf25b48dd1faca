//! What a server tells those that follow a match, once its append is durable.
//!
//! A notice is words of base64, one for each append: a `MatchRecord` with the receipt and, unless
//! they are too long, the new events. Each server listens on a channel of its own.

use data_encoding::BASE64;
use prost::Message;
use stich_proto::v1;

use crate::{Append, Change};

/// PostgreSQL's limit is 8,000.
const MOST_BYTES: usize = 7_900;

pub(super) const SEND: &str =
    "SELECT pg_notify(channel, text) FROM unnest($1::text[], $2::text[]) AS notice (channel, text)";

pub(super) fn channel_of(server: i64) -> String {
    format!("stich_{server:016x}")
}

/// The values for `SEND`.
#[derive(Default)]
pub(super) struct Notices {
    pub channels: Vec<String>,
    pub texts: Vec<String>,
}

impl Notices {
    pub(super) fn add(&mut self, append: &Append, servers: &[i64]) {
        if servers.is_empty() {
            return;
        }
        let (events, receipt) = (append.events.clone(), Some(append.receipt.clone()));
        let mut record = v1::MatchRecord { events, receipt, ..Default::default() };
        if BASE64.encode_len(record.encoded_len()) > MOST_BYTES {
            record.events.clear();
        }
        let word = BASE64.encode(&record.encode_to_vec());
        for channel in servers.iter().copied().map(channel_of) {
            let last = self.channels.iter().zip(&mut self.texts).rfind(|(it, _)| **it == channel);
            match last.filter(|(_, text)| text.len() + word.len() < MOST_BYTES) {
                Some((_, text)) => text.extend([" ", &word]),
                None => {
                    self.channels.push(channel);
                    self.texts.push(word.clone());
                }
            }
        }
    }
}

pub(super) fn changes_in(notice: &str) -> impl Iterator<Item = Change> {
    notice.split(' ').filter_map(|word| {
        let record = v1::MatchRecord::decode(&*BASE64.decode(word.as_bytes()).ok()?).ok()?;
        let receipt = record.receipt?;
        Some(Change { match_id: receipt.match_id.parse().ok()?, events: record.events, receipt })
    })
}

#[cfg(test)]
mod tests {
    use stich_eventlog::{MatchId, Sequence};

    use super::*;

    #[test]
    fn each_follower_gets_its_changes_in_notices_that_fit() {
        let (match_id, mut notices) = (MatchId::from_bits([1; 16]), Notices::default());
        let receipt = v1::Receipt { match_id: match_id.to_string(), ..Default::default() };
        for (size, servers) in [(4000, &[1, 2][..]), (100, &[1]), (4000, &[1]), (6000, &[2])] {
            let (events, receipt) = (vec![vec![7; size].into()], receipt.clone());
            let append =
                Append { match_id, after: Sequence(1), events, receipt, listing: None, due: None };
            notices.add(&append, servers);
        }
        assert_eq!(notices.channels, [1, 2, 1].map(channel_of));
        let sizes = |text: &String| changes_in(text).map(|it| it.events.concat().len()).collect();
        let sizes: Vec<Vec<_>> = notices.texts.iter().map(sizes).collect();
        assert_eq!(sizes, [vec![4000, 100], vec![4000, 0], vec![4000]]);
    }
}
