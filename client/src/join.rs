//! Taking a seat, or taking it again.

use std::path::PathBuf;

use ed25519_dalek::SigningKey;
use stich_proto::{
    Hash,
    v1::{self, Reason},
};

use crate::{
    Client, Error, Player,
    follower::{Follower, RULES_VERSION},
    retry::is_transient,
    seat_file::{Durability, SavedSeat, SeatFile},
    seating::Identity,
    session::Session,
};

/// Who wants to sit where: the argument of [`Client::join`].
#[derive(Debug, Clone)]
#[must_use]
pub struct Join {
    pub(crate) request: v1::JoinMatchRequest,
    /// Its `Debug` leaves the secret out.
    pub(crate) key: Option<SigningKey>,
    file: SeatFile,
}

impl Join {
    /// The name is public, and stays in the log for good. At a reserved seat, an empty one means
    /// the reserved name.
    pub fn new(match_id: impl Into<String>, name: impl Into<String>) -> Self {
        let (match_id, name) = (match_id.into(), name.into());
        let request = v1::JoinMatchRequest { match_id, name, ..Default::default() };
        Self { request, key: None, file: SeatFile(None) }
    }

    /// Asks for this seat, and not for the invitation's or the first free one.
    pub fn seat(mut self, seat: v1::Seat) -> Self {
        self.request.set_seat(seat);
        self
    }

    /// How the title reads, should this player get it.
    pub fn honorific(mut self, honorific: v1::Honorific) -> Self {
        self.request.set_honorific(honorific);
        self
    }

    /// Signs with the player's own Ed25519 key, of which this is the secret, and not with one made for
    /// this join. A state file then holds that secret too.
    pub fn signing_key(mut self, secret: [u8; 32]) -> Self {
        self.key = Some(SigningKey::from_bytes(&secret));
        self
    }

    /// Keeps the seat in this file, which only its owner can read: the secrets before anything is
    /// sent, then the token and the latest receipt.
    ///
    /// Where the file already holds a seat in this match, that seat is resumed under its own name.
    /// A file that holds anything else is an error, and is left alone. The Python and
    /// TypeScript clients use the same file, and a copy of it takes the seat to another device.
    pub fn state_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.file = SeatFile(Some(path.into()));
        self
    }
}

impl Client {
    /// Takes a seat, and returns once the log shows that it is this player's.
    ///
    /// For an invite-only match or a reserved seat, call it on a client [with the invitation](Self::with_token).
    pub async fn join(&self, join: Join) -> Result<Player, Error> {
        let loaded = join.file.load(&join.request.match_id).await?;
        let is_resumed = loaded.is_some();
        let mut saved = loaded.map_or_else(|| SavedSeat::fresh(&join), Ok)?;
        let mut first_view = None;
        if saved.reply.seat_token.is_empty() {
            saved.reply = self.ask_for_seat(&saved, &join.file, is_resumed).await?;
            first_view = saved.reply.view.take();
            join.file.save(&saved, Durability::Certain).await?;
        }

        let client = self.with_token(&saved.reply.seat_token)?;
        let mut follower = Follower::new(client, &saved.request.match_id, Some(identity(&saved)));
        if let Some(view) = &first_view {
            follower.chain.expect_view(view);
        }
        if saved.receipt.sequence > 0 {
            follower.chain.expect_receipt(saved.receipt.clone());
        }
        Session::start(follower, saved, join.file).await
    }

    async fn ask_for_seat(
        &self,
        saved: &SavedSeat,
        file: &SeatFile,
        is_resumed: bool,
    ) -> Result<v1::JoinMatchResponse, Error> {
        file.save(saved, Durability::Certain).await?;
        let request =
            v1::JoinMatchRequest { rules_version: RULES_VERSION, ..saved.request.clone() };
        let client = self.about(&request.match_id);
        let reply =
            client.call(request, |mut stub, it| async move { stub.join_match(it).await }).await;
        // A request that took no seat must not stand in the way of the next. An earlier run's may
        // have taken one, unless the refusal is one that the retry of such a request cannot get.
        let took_no_seat = |error: &Error| match error.reason() {
            Some(Reason::SeatTaken | Reason::AlreadySeated) => true,
            // An empty name is malformed only for want of the invitation.
            Some(Reason::Malformed) if !saved.request.name.is_empty() => true,
            _ => !is_resumed && !is_transient(error),
        };
        if reply.as_ref().is_err_and(took_no_seat) {
            file.remove().await?;
        }
        reply
    }
}

fn identity(saved: &SavedSeat) -> Identity {
    let v1::JoinMatchRequest { name, seat, honorific, public_key, .. } = saved.request.clone();
    let seat = if saved.request.seat() == v1::Seat::Unspecified { saved.reply.seat } else { seat };
    Identity {
        player: v1::Player { seat, name, honorific, public_key, ..Default::default() },
        cut_hash: Hash::of_cut(&saved.entropy),
    }
}
