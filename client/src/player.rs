//! A seat at a table.

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use stich_proto::v1::{self, Reason, seat_action::Kind};
use tokio::sync::{mpsc, oneshot};

use crate::{Error, Update, Watcher, session::Command};

/// A seat in a match, from [`Client::join`](crate::Client::join).
///
/// A task of its own follows the match and cuts the cards, whether or not anyone is waiting in
/// [`Self::next`]. Dropping the player ends that task, but does not give up the seat.
pub struct Player {
    pub(crate) watcher: Watcher,
    pub(crate) seat: v1::Seat,
    pub(crate) token: String,
    pub(crate) has_left: Arc<AtomicBool>,
    pub(crate) commands: mpsc::UnboundedSender<Command>,
}

impl Player {
    /// Plays the match to its end, and returns the last view.
    ///
    /// `choose` is called whenever the view has legal moves, and again where the match moved on
    /// before its choice arrived. A choice that the rules refuse is an error.
    pub async fn play(
        &mut self,
        mut choose: impl FnMut(&v1::View) -> v1::SeatAction,
    ) -> Result<v1::View, Error> {
        loop {
            if !self.view().legal_moves.is_empty()
                && let Err(error) = self.act(choose(self.view())).await
                && !matches!(error.reason(), Some(Reason::Stale | Reason::MatchOver))
            {
                return Err(error);
            }
            if self.next().await?.is_none() {
                return Ok(self.view().clone());
            }
        }
    }

    /// As [`Watcher::next`]. The updates also end once this player has left, and with
    /// `NOT_ALLOWED` after a removal.
    pub async fn next(&mut self) -> Result<Option<Update>, Error> {
        self.watcher.next().await
    }

    /// Signs and sends an action in answer to [`Self::view`], and returns its event once the
    /// checked log holds it. After that, and after `STALE`, [`Self::next`] has the new view.
    ///
    /// The future does not borrow the player, so that a program can go on drawing meanwhile. Once
    /// it has been polled, dropping it does not take the action back.
    pub fn act(
        &self,
        action: v1::SeatAction,
    ) -> impl Future<Output = Result<v1::MatchEvent, Error>> + Send + use<> {
        let (commands, after) = (self.commands.clone(), self.view().sequence);
        async move {
            match action.kind {
                None => return Err(Error::Invalid("the action is empty".into())),
                Some(Kind::Cut(_)) => return Err(Error::Invalid("a player cuts by itself".into())),
                Some(_) => {}
            }
            let (reply, answer) = oneshot::channel();
            let _ = commands.send(Command { action, after, reply });
            answer.await.unwrap_or_else(|_| Err(Error::Invalid("the player was dropped".into())))
        }
    }

    /// Gives up the seat for good. Once the cards are dealt, a bot plays on in it.
    pub fn leave(&self) -> impl Future<Output = Result<v1::MatchEvent, Error>> + Send + use<> {
        self.act(v1::SeatAction { kind: Some(Kind::Leave(v1::Leave {})) })
    }

    /// Whether the checked log shows that this player has given up the seat, or was removed from it.
    pub fn has_left(&self) -> bool {
        self.has_left.load(Ordering::Relaxed)
    }

    /// Where this player sits.
    pub fn seat(&self) -> v1::Seat {
        self.seat
    }

    /// The seat's token. It shows this player's cards to whoever has it.
    pub fn token(&self) -> &str {
        &self.token
    }

    /// As [`Watcher::view`].
    pub fn view(&self) -> &v1::View {
        self.watcher.view()
    }

    /// As [`Watcher::receipt`].
    pub fn receipt(&self) -> &v1::Receipt {
        self.watcher.receipt()
    }

    /// As [`Watcher::record`].
    pub fn record(&self) -> Vec<u8> {
        self.watcher.record()
    }

    /// See [`Watcher::encoded_events`].
    #[doc(hidden)]
    pub fn encoded_events(&self) -> &[bytes::Bytes] {
        self.watcher.encoded_events()
    }

    /// As [`Watcher::is_connected`].
    pub fn is_connected(&self) -> bool {
        self.watcher.is_connected()
    }
}

/// Leaves the token and the cards out.
impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player")
            .field("seat", &self.seat)
            .field("watcher", &self.watcher)
            .finish_non_exhaustive()
    }
}
