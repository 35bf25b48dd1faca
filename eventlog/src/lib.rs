//! A match as a chain of events.
//!
//! A [`MatchState`] is a fold of events. The server extends a log with [`MatchState::record`];
//! recovering, auditing and replaying read one with [`replay`]. Both run the same transition.
//!
//! **Internal.** This crate serves Stich's own programs, and may change in any release.

mod cause;
pub mod convert;
mod event;
mod fault;
mod follower;
mod ids;
mod mismatch;
mod player;
pub mod record;
mod replay;
mod roster;
mod secrets;
mod settings;
mod state;
mod time;
mod version;

pub use cause::{AbortCause, Aborted, Acted, Actor, Cause, Created, Joined, Previous, SeatAction};
pub use event::{Event, check_chain, check_receipt, signed_events};
pub use fault::{EventFault, Fault, FaultReason};
pub use follower::Follower;
pub use ids::{BadMatchId, MatchId, Sequence};
pub use player::{Name, Participant, TitleHolder, title};
pub use replay::{Signatures, Step, Stop, replay, replay_while, resume};
pub use roster::{Occupant, Roster};
pub use secrets::{RevealedSecrets, Secret, SecretChain, Secrets};
pub use settings::Settings;
pub use state::{MatchState, Phase, Reader, table_view, viewer_view};
pub use time::Time;
pub use version::RulesVersion;
