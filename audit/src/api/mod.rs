//! `ReplayService` without a server: its requests in, its responses out.
//!
//! The caller resolves a request's `source` to a [`Content`], since only it knows where matches are
//! kept, and may keep the [`Playback`] that [`load`] makes of it for further requests.

mod explanation;
mod frames;
mod proofs;
mod review;
mod steps;
mod verdict;

use bytes::Bytes;
use stich_engine::{Action, Move};
use stich_eventlog::convert::action_to_proto;
use stich_proto::{
    Rejection,
    v1::{self, Reason},
};

pub use self::{
    explanation::explain_step,
    proofs::{deal_proofs, score_traces},
    review::{review_moves, review_of, suggest_move},
    steps::list_steps,
    verdict::{audit_match, verdict_of},
};
use crate::{Content, Effort, Match, NoSuchMoment, Playback, Unjudged};

/// One of the matches that a source holds.
pub struct Picked {
    pub content: Content,
    /// How many there are.
    pub among: u32,
}

impl Picked {
    pub fn from_file(file: Bytes, match_index: u32) -> Result<Self, Rejection> {
        Self::from_all(Content::all_in(file)?, match_index)
    }

    pub fn from_all(all: Vec<Content>, match_index: u32) -> Result<Self, Rejection> {
        let among = all.len() as u32;
        let content = all.into_iter().nth(match_index as usize).ok_or_else(|| {
            let problem = format!("is {match_index}, but the last is {}", among.saturating_sub(1));
            Rejection::malformed("source.match_index", problem)
        })?;
        Ok(Self { content, among })
    }
}

pub fn load(picked: Picked, effort: Effort<'_>) -> Result<Playback, Rejection> {
    Ok(Playback::new(Match::load_with("", picked.content, effort)?))
}

impl From<Unjudged> for Rejection {
    fn from(why: Unjudged) -> Self {
        match why {
            Unjudged::VersionUnknown(rejection) => rejection,
            other => Self::malformed("source.file", other),
        }
    }
}

impl From<NoSuchMoment> for Rejection {
    fn from(why: NoSuchMoment) -> Self {
        match why {
            NoSuchMoment::OutOfRange { number: 0, .. } => {
                Self::malformed("sequence", "is required")
            }
            other => Self::new(Reason::SequenceAhead, other.to_string()),
        }
    }
}

/// A page of steps or decisions. Its token is the sequence that it starts with.
struct Page {
    first: u32,
    size: usize,
}

impl Page {
    fn new(size: i32, token: &str, usual: usize, most: usize) -> Result<Self, Rejection> {
        let size = usize::try_from(size);
        let size = size.map_err(|_| Rejection::malformed("page_size", "is negative"))?;
        let size = if size == 0 { usual } else { size.min(most) };
        let first = if token.is_empty() { Some(1) } else { page_start(token) };
        let foreign = || Rejection::malformed("page_token", "is none that this call has given");
        Ok(Self { first: first.ok_or_else(foreign)?, size })
    }

    fn token(first: Option<u32>) -> String {
        first.map(|it| it.to_string()).unwrap_or_default()
    }
}

/// The sequence with which a later page starts. `None` for what is no such page's token.
pub fn page_start(token: &str) -> Option<u32> {
    token.parse().ok().filter(|&it| it > 0)
}

fn move_to_proto(it: Move) -> v1::SeatAction {
    action_to_proto(Action::Move(it))
}
