//! A match as a chain of events.
//!
//! A [`MatchState`] is a fold of events. The server extends a log with [`MatchState::record`];
//! recovering, auditing and replaying read one with [`replay`]. Both run the same transition.
//!
//! **Internal.** This crate serves Stich's own programs, and may change in any release.

mod bulk;
mod cause;
pub mod convert;
mod created;
mod event;
mod fault;
mod follower;
mod ids;
mod likeness;
mod mismatch;
mod player;
pub mod record;
mod replay;
mod reservation;
mod roster;
mod secrets;
mod settings;
mod state;
mod stub;
mod time;
mod version;

pub use cause::{AbortCause, Aborted, Acted, Actor, Cause, Joined, Removed, SeatAction};
pub use created::{Created, Previous};
pub use event::{Event, check_chain, check_receipt, signed_events};
pub use fault::{EventFault, Fault, FaultReason};
pub use follower::Follower;
pub use ids::{BadMatchId, MatchId, Sequence};
pub use likeness::Likeness;
pub use player::{Name, Participant, TitleHolder, title};
pub use replay::{Signatures, Step, Stop, replay, replay_while, resume};
pub use reservation::Reservation;
pub use roster::{Occupant, Roster};
pub use secrets::{RevealedSecrets, Secret, SecretChain, Secrets};
pub use settings::Settings;
pub use state::{
    Attendance, Call, Ground, MatchState, Phase, Reader, TurnLimit, seat_states, table_view,
    unlogged_view, viewer_view,
};
pub use stub::{BadStub, Stub};
pub use time::Time;
pub use version::RulesVersion;
