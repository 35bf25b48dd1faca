//! The task behind a [`Player`]: it follows the log, cuts when that is due, and sends actions.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use ed25519_dalek::SigningKey;
use prost::Message;
use stich_proto::{
    ActionClaim, Hash,
    v1::{self, Reason, match_event::Cause, seat_action::Kind},
};
use tokio::{
    sync::{mpsc, oneshot},
    time::{sleep, timeout},
};

use crate::{
    Error, Player, Update, Watcher,
    follower::Follower,
    retry::is_transient,
    seat_file::{Durability, SavedSeat, SeatFile},
};

/// A stream that is this far behind a reply is taken for dead.
const LAG_LIMIT: Duration = Duration::from_secs(3);
/// Keeps a server that calls everything stale from making a bot spin.
const STALE_PAUSE: Duration = Duration::from_millis(200);

pub(crate) struct Command {
    pub(crate) action: v1::SeatAction,
    pub(crate) after: u32,
    pub(crate) reply: oneshot::Sender<Result<v1::MatchEvent, Error>>,
}

/// The outer error ends the session; the inner is the answer to one action.
type Answer = Result<Result<v1::MatchEvent, Error>, Error>;

pub(crate) struct Session {
    follower: Follower,
    saved: SavedSeat,
    file: SeatFile,
    key: SigningKey,
    seat: v1::Seat,
    has_left: Arc<AtomicBool>,
    updates: mpsc::UnboundedSender<Result<Update, Error>>,
}

impl Session {
    pub(crate) async fn start(
        mut follower: Follower,
        mut saved: SavedSeat,
        file: SeatFile,
    ) -> Result<Player, Error> {
        let first = follower.next().await?;
        saved.receipt = first.receipt.clone();
        file.save(&saved, Durability::Likely).await?;
        if follower.seating.was_removed() {
            return Err(removed(&file).await);
        } else if follower.seating.has_left() {
            return Err(left());
        }
        let (updates, inbox) = mpsc::unbounded_channel();
        let (commands, orders) = mpsc::unbounded_channel();
        let (seat, token) = (first.view.viewer(), saved.reply.seat_token.clone());
        let is_connected = follower.is_connected.clone();
        let key = SigningKey::from_bytes(&saved.signing_key);
        let has_left = Arc::<AtomicBool>::default();
        let session =
            Self { follower, saved, file, key, seat, has_left: has_left.clone(), updates };
        let task = tokio::spawn(session.run(orders));
        let watcher = Watcher::new(first, inbox, is_connected, task.abort_handle());
        Ok(Player { watcher, seat, token, has_left, commands })
    }

    async fn run(mut self, mut orders: mpsc::UnboundedReceiver<Command>) {
        let last_word = match self.serve(&mut orders).await {
            Ok(()) if self.follower.seating.has_left() => left(),
            Ok(()) => Error::refused(Reason::MatchOver, "the match is over"),
            Err(error) => {
                let _ = self.updates.send(Err(error.clone()));
                error
            }
        };
        drop(self);
        while let Some(command) = orders.recv().await {
            let _ = command.reply.send(Err(last_word.clone()));
        }
    }

    async fn serve(&mut self, orders: &mut mpsc::UnboundedReceiver<Command>) -> Result<(), Error> {
        while !self.is_done() {
            if let Some(after) = self.follower.seating.cut_due_after() {
                self.cut(after).await?;
                continue;
            }
            tokio::select! {
                update = self.follower.next() => self.publish(update?).await?,
                Some(Command { action, after, reply }) = orders.recv() => {
                    let answer = match action.kind {
                        Some(Kind::Leave(_)) => self.leave(action).await,
                        _ => self.act(action, after).await,
                    };
                    let _ = reply.send(answer.clone().flatten());
                    drop(answer?);
                }
            }
        }
        if self.follower.seating.was_removed() { Err(removed(&self.file).await) } else { Ok(()) }
    }

    fn is_done(&self) -> bool {
        self.follower.seating.is_over() || self.follower.seating.has_left()
    }

    /// Nothing is shown before its receipt is saved.
    async fn publish(&mut self, update: Update) -> Result<(), Error> {
        if self.saved.receipt != update.receipt {
            self.saved.receipt = update.receipt.clone();
            self.file.save(&self.saved, Durability::Likely).await?;
        }
        self.has_left.store(self.follower.seating.has_left(), Ordering::Relaxed);
        let _ = self.updates.send(Ok(update));
        Ok(())
    }

    async fn cut(&mut self, after: u32) -> Result<(), Error> {
        self.file.save(&self.saved, Durability::Certain).await?;
        let cut = Kind::Cut(v1::Cut { entropy: self.saved.entropy.to_vec() });
        let Err(error) = self.act(v1::SeatAction { kind: Some(cut) }, after).await? else {
            return Ok(());
        };
        if is_transient(&error) {
            return Err(error);
        }
        // The match may have been aborted meanwhile. Nothing else excuses a refusal.
        self.look_again().await?;
        if self.follower.seating.cut_due_after().is_none() {
            return Ok(());
        }
        Err(self.lie(format!("it refused a cut that was due, and has now seen it: {error}"), None))
    }

    /// A player who wants to go means it, even if the table has filled or a round has begun.
    async fn leave(&mut self, action: v1::SeatAction) -> Answer {
        loop {
            let after = self.follower.chain.signed_head();
            let answer = self.act(action.clone(), after).await?;
            let is_stale = answer.as_ref().is_err_and(|it| it.reason() == Some(Reason::Stale));
            if !is_stale || self.follower.chain.signed_head() == after {
                return Ok(answer);
            }
        }
    }

    async fn act(&mut self, action: v1::SeatAction, after: u32) -> Answer {
        let chain = &self.follower.chain;
        let (match_id, hash) = (chain.match_id(), chain.hash(after).unwrap_or_default());
        let claim = ActionClaim { match_id, seat: self.seat, after, hash, action: &action };
        let sent = v1::SeatActed {
            seat: self.seat.into(),
            actor: v1::Actor::Player.into(),
            after,
            signature: claim.sign(&self.key),
            action: Some(action),
        };
        let request = v1::ActRequest {
            match_id: match_id.to_owned(),
            after,
            action: sent.action.clone(),
            signature: sent.signature.clone(),
        };
        let client = &self.follower.client;
        match client.call(request, |mut stub, it| async move { stub.act(it).await }).await {
            Ok(reply) => {
                let checked = self.check_reply(&reply, sent);
                let event = checked.map_err(|problem| self.lie(problem, reply.receipt.as_ref()))?;
                self.catch_up().await?;
                Ok(Ok(event))
            }
            Err(error) => {
                if error.reason().is_some_and(doubts_our_log) {
                    self.look_again().await?;
                    if self.follower.chain.signed_head() == after {
                        sleep(STALE_PAUSE).await;
                    }
                }
                Ok(Err(error))
            }
        }
    }

    /// Checks the reply in itself, and notes what the log will have to bear out.
    fn check_reply(
        &mut self,
        reply: &v1::ActResponse,
        sent: v1::SeatActed,
    ) -> Result<v1::MatchEvent, String> {
        let (Some(event), Some(receipt), Some(view)) = (&reply.event, &reply.receipt, &reply.view)
        else {
            return Err("its reply to an action lacks the event, the receipt or the view".into());
        };
        let chain = &mut self.follower.chain;
        chain.check_signature(receipt)?;
        if receipt.hash != Hash::of_event(&reply.encoded_event).0
            || receipt.sequence != event.sequence
            || v1::MatchEvent::decode(&*reply.encoded_event).as_ref() != Ok(event)
        {
            return Err("its reply to an action has a receipt for another event".into());
        }
        if event.cause != Some(Cause::Acted(sent)) {
            return Err(format!("event {} is not the action that it answers", event.sequence));
        }
        chain.expect_receipt(receipt.clone());
        chain.expect_view(view);
        chain.settle_claims()?;
        Ok(event.clone())
    }

    /// Reads the log as far as the server has spoken of it.
    async fn catch_up(&mut self) -> Result<(), Error> {
        let goal = self.follower.chain.promised_head();
        while self.follower.chain.signed_head() < goal {
            match timeout(LAG_LIMIT, self.follower.next()).await {
                Ok(update) if self.follower.seating.is_over() => {
                    self.publish(update?).await?;
                    break;
                }
                Ok(update) => self.publish(update?).await?,
                Err(_) => self.look_again().await?,
            }
        }
        if self.follower.chain.signed_head() < goal {
            return Err(self.lie(format!("it has shown event {goal}, after the match's end"), None));
        }
        Ok(())
    }

    /// Reads the log as it stands now.
    async fn look_again(&mut self) -> Result<(), Error> {
        self.follower.reopen();
        let update = self.follower.next().await?;
        self.publish(update).await
    }

    fn lie(&self, problem: String, latest: Option<&v1::Receipt>) -> Error {
        self.follower.chain.contradiction(problem, latest)
    }
}

/// Whether this refusal says that the server's log is not the one we know: either it has moved on,
/// or it has been changed.
fn doubts_our_log(reason: Reason) -> bool {
    use Reason::{MatchNotFound, MatchOver, SequenceAhead, SignatureInvalid, Stale, TokenInvalid};
    matches!(
        reason,
        Stale | MatchOver | SequenceAhead | MatchNotFound | TokenInvalid | SignatureInvalid
    )
}

fn left() -> Error {
    Error::refused(Reason::NotAllowed, "this player has left the match")
}

/// Removes the file too, which would stand in the way of another join.
async fn removed(file: &SeatFile) -> Error {
    let _ = file.remove().await;
    Error::refused(Reason::NotAllowed, "this player has been removed from the table")
}
