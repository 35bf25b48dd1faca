//! What passes between the client and the server.

use std::fmt;

use stich_proto::{
    reason_of,
    v1::{self, seat_action::Kind},
};
use tonic::Status;

macro_rules! messages {
    ($($variant:ident($payload:ident)),* $(,)?) => {
        #[derive(Clone)]
        #[expect(clippy::large_enum_variant, reason = "a scenario has a few hundred at most")]
        pub(crate) enum Message {
            $($variant(v1::$payload),)*
            /// An error that the client was given.
            Error(Status),
            /// What the kit did, for the report.
            Note(&'static str),
        }

        $(
            impl From<v1::$payload> for Message {
                fn from(payload: v1::$payload) -> Self {
                    Self::$variant(payload)
                }
            }

            impl Payload for v1::$payload {
                fn unpack(message: Message) -> Option<Self> {
                    if let Message::$variant(payload) = message { Some(payload) } else { None }
                }
            }
        )*
    };
}

pub(super) trait Payload: Into<Message> + Clone {
    fn unpack(message: Message) -> Option<Self>;
}

messages! {
    Join(JoinMatchRequest),
    Joined(JoinMatchResponse),
    Act(ActRequest),
    Acted(ActResponse),
    Watch(WatchRequest),
    Update(WatchResponse),
    GetView(GetViewRequest),
    Viewed(GetViewResponse),
}

impl Message {
    pub(crate) fn view(&self) -> Option<&v1::View> {
        match self {
            Self::Joined(it) => it.view.as_ref(),
            Self::Acted(it) => it.view.as_ref(),
            Self::Update(it) => it.view.as_ref(),
            Self::Viewed(it) => it.view.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn view_mut(&mut self) -> Option<&mut v1::View> {
        match self {
            Self::Joined(it) => it.view.as_mut(),
            Self::Acted(it) => it.view.as_mut(),
            Self::Update(it) => it.view.as_mut(),
            Self::Viewed(it) => it.view.as_mut(),
            _ => None,
        }
    }

    pub(crate) fn receipt_mut(&mut self) -> Option<&mut v1::Receipt> {
        match self {
            Self::Acted(it) => it.receipt.as_mut(),
            Self::Update(it) => it.receipt.as_mut(),
            _ => None,
        }
    }

    /// The view of a stream message.
    pub(crate) fn streamed_view(&self) -> Option<&v1::View> {
        self.view().filter(|_| matches!(self, Self::Update(_)))
    }

    /// The `after` of a request to make a move.
    pub(crate) fn move_after(&self) -> Option<u32> {
        let Self::Act(act) = self else { return None };
        is_move(act.action.as_ref()).then_some(act.after)
    }

    /// The `after` of a request that reveals a cut.
    pub(crate) fn cut_after(&self) -> Option<u32> {
        let Self::Act(act) = self else { return None };
        matches!(act.action.as_ref()?.kind, Some(Kind::Cut(_))).then_some(act.after)
    }

    /// Whether this is the reply to a move that was accepted.
    pub(crate) fn confirms_move(&self) -> bool {
        matches!(self, Self::Acted(v1::ActResponse { event: Some(event), .. })
            if move_in(event).is_some())
    }

    pub(crate) fn reason(&self) -> Option<v1::Reason> {
        let Self::Error(status) = self else { return None };
        reason_of(status)
    }
}

fn is_move(action: Option<&v1::SeatAction>) -> bool {
    let kind = action.and_then(|action| action.kind.as_ref());
    matches!(kind, Some(Kind::PlayCard(_) | Kind::PassTurn(_) | Kind::TakeTrick(_)))
}

/// The event's cause, where that is a move.
pub(crate) fn move_in(event: &v1::MatchEvent) -> Option<&v1::SeatActed> {
    match &event.cause {
        Some(v1::match_event::Cause::Acted(acted)) if is_move(acted.action.as_ref()) => Some(acted),
        _ => None,
    }
}

/// One line of a report. It shows no token, request id or entropy.
impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Join(it) if it.request_id.is_empty() => write!(f, "→ JoinMatch, no request_id"),
            Self::Join(_) => write!(f, "→ JoinMatch"),
            Self::Joined(it) => write!(f, "← joined as {}", it.seat()),
            Self::Act(it) if self.cut_after().is_some() => {
                write!(f, "→ Act cut after {}", it.after)
            }
            Self::Act(it) => {
                write!(f, "→ Act {} after {}", it.action.clone().unwrap_or_default(), it.after)
            }
            Self::Acted(it) => {
                write!(f, "← accepted as event {}", it.event.as_ref().map_or(0, |it| it.sequence))
            }
            Self::Watch(it) => write!(f, "→ Watch after {}", it.after),
            Self::Update(it) => match it.events.as_slice() {
                [] => write!(f, "← stream: no event"),
                [only] => write!(f, "← stream: event {}", only.sequence),
                [first, .., last] => {
                    write!(f, "← stream: events {} to {}", first.sequence, last.sequence)
                }
            },
            Self::GetView(_) => write!(f, "→ GetView"),
            Self::Viewed(_) => write!(f, "← view"),
            Self::Error(status) => match self.reason() {
                Some(reason) => write!(f, "← {}: {}", reason.name(), status.message()),
                None => write!(f, "← {:?}, no reason: {}", status.code(), status.message()),
            },
            Self::Note(note) => write!(f, "  ({note})"),
        }?;
        match self.view() {
            Some(view) if view.result.is_some() => write!(f, ", the match is over"),
            Some(view) if !view.legal_moves.is_empty() => write!(f, ", the client is on turn"),
            None if matches!(self, Self::Update(_)) => write!(f, ", no view"),
            _ => Ok(()),
        }
    }
}
