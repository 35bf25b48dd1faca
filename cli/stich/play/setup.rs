//! Finds or starts the server, finds or creates the match, and takes the seat.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, bail, ensure};
use clap::ValueEnum;
use ed25519_dalek::SigningKey;
use stich_client::{
    Client, Error, Join, Player, Printable,
    v1::{self, MatchStatus, Reason},
};
use stich_eventlog::{MatchId, Name};
use stich_server::{Config, Server};
use stich_story::prose;

use super::{
    Args, Honorific, is_at_terminal,
    seat::{Wanted, login},
};
use crate::{
    create,
    remote::LONG_PATIENCE,
    settings::{Game, Settings},
    shell::quote,
    state_folder::StateFolder,
};

/// Lets a person see each card fall.
const BOT_DELAY: Duration = Duration::from_millis(600);
/// A match against bots keeps nobody waiting, so it can rest for ten years.
const OWN_IDLE_LIMIT: Duration = Duration::from_secs(3650 * 24 * 3600);

/// The server that the match is on.
pub(super) struct Connection {
    client: Client,
    own_server: Option<Server>,
}

pub(super) struct Seated {
    pub(super) player: Player,
    pub(super) match_id: MatchId,
    pub(super) seat_file: PathBuf,
    /// The command that takes this seat again.
    pub(super) resume: String,
    /// The command for its rematch. The user's own server is not there for one.
    pub(super) rematch: Option<String>,
}

impl Connection {
    pub(super) async fn open(args: &Args, folder: &StateFolder) -> anyhow::Result<Self> {
        Name::new(&args.name.clone().unwrap_or_else(login), "--name")?;
        ensure!(
            args.game.is_some() || args.settings == Settings::default(),
            "the settings of a match are fixed when it is created: name a game to start a new one"
        );
        let is_own = match args.match_id {
            _ if args.remote.server.is_some() => false,
            Some(id) => folder.own_seat(id.as_str())?.exists(),
            None => true,
        };
        if !is_own {
            return Ok(Self { client: args.remote.connect().await?, own_server: None });
        }
        if args.game.is_none() && !folder.server().exists() {
            return Err(no_game());
        }
        let mut config = Config::local(folder.server());
        config.limits.idle_limit = OWN_IDLE_LIMIT;
        let server = Server::start(config)
            .await
            .context("cannot start your own server (is another `stich play` running?)")?;
        let client = Client::new(&server.address().to_string())?;
        Ok(Self { client: client.with_token(&server.operator_token())?, own_server: Some(server) })
    }

    pub(super) async fn close(self) {
        if let Some(server) = self.own_server {
            server.stop().await;
        }
    }

    pub(super) async fn sit_down(
        &self,
        args: &Args,
        folder: &StateFolder,
    ) -> anyhow::Result<Seated> {
        let Args { name, seat, invitation, .. } = args;
        let mut wanted = Wanted { name: name.clone(), seat: *seat, invitation: invitation.clone() };
        let match_id = match (args.match_id, self.unfinished(args, folder).await?, args.game) {
            (Some(id), ..) | (None, Some(id), _) => id,
            (None, None, Some(game)) => {
                let (created, seat) = self.create(args, game).await?;
                let own = created.invitations.into_iter().find(|it| it.seat() == seat);
                (wanted.seat, wanted.invitation) = (Some(seat), own.map(|it| it.token));
                created.match_id.parse()?
            }
            (None, None, None) => return Err(no_game()),
        };
        self.take_seat(args, folder, match_id, &wanted, args.seat_file.clone()).await
    }

    /// The rematch of the match that ended with `last`, in which the user had the seat of `token`.
    pub(super) async fn rematch(
        &self,
        args: &Args,
        folder: &StateFolder,
        last: &v1::View,
        token: &str,
    ) -> anyhow::Result<Seated> {
        let opened = self.client.with_token(token)?.open_rematch(&last.match_id).await?;
        let view = opened.view.unwrap_or_default();
        create::invite(&view, &opened.invitations, Some(last.viewer()), &args.remote.flags())?;
        let wanted =
            Wanted { invitation: opened.invitation.map(|it| it.token), ..Wanted::default() };
        self.take_seat(args, folder, opened.match_id.parse()?, &wanted, None).await
    }

    async fn take_seat(
        &self,
        args: &Args,
        folder: &StateFolder,
        match_id: MatchId,
        wanted: &Wanted,
        given_file: Option<PathBuf>,
    ) -> anyhow::Result<Seated> {
        let id = match_id.as_str();
        let view = self.client.view(id).await?;
        let is_own = self.own_server.is_some();
        let flags =
            if is_own { folder.flag.clone() } else { folder.flag.clone() + &args.remote.flags() };
        let seat_file = match given_file.clone() {
            Some(file) if !file.exists() && wanted.name.is_none() && wanted.seat().is_none() => {
                bail!("there is no file {}. To keep a new seat there, give a --name", quote(file))
            }
            Some(file) => file,
            None if is_own => folder.own_seat(id)?,
            None => wanted.file(&view, folder)?,
        };
        let client = match &wanted.invitation {
            Some(invitation) => self.client.with_token(invitation)?,
            None => self.client.clone(),
        };
        let client = args.trust.apply(client).with_patience(LONG_PATIENCE);
        let honorific = args.honorific.map_or(v1::Honorific::Unspecified, |it| match it {
            Honorific::Mr => v1::Honorific::Mr,
            Honorific::Ms => v1::Honorific::Ms,
        });
        let join = Join::new(id, wanted.name(&view)).seat(wanted.seat.unwrap_or_default());
        let join = join.honorific(honorific).state_file(&seat_file);
        let secret =
            folder.secret_for(wanted.reservation(&view).map_or(&[], |it| &it.public_key))?;
        let key = SigningKey::from_bytes(&secret).verifying_key().to_bytes();
        if !seat_file.exists() && wanted.name.is_none() {
            wanted.ensure_no_seat_waits(&view, &key)?;
        }
        // No two seats share a key, so a second person on this account gets one for this match.
        let is_shared = folder.kept_seats(id).iter().any(|kept| {
            view.players.iter().any(|it| it.seat() == kept.seat() && it.public_key == key)
        });
        let join = if is_shared { join } else { join.signing_key(secret) };
        let player = client.join(join).await.map_err(|error| with_advice(error, wanted))?;
        let own = player.view().players.iter().find(|it| it.seat() == player.seat());
        let which = match (given_file, own) {
            (Some(file), _) => format!(" --seat-file {}", quote(file)),
            (None, Some(own)) if !is_own => format!(" --name={}", quote(&own.name)),
            (None, _) => String::new(),
        };
        let resume = format!("stich play --match {id}{which}{flags}");
        let rematch = (!is_own).then(|| format!("stich rematch {id}{flags}"));
        Ok(Seated { player, match_id, seat_file, resume, rematch })
    }

    /// The latest match on the user's own server that these arguments can mean to carry on with.
    async fn unfinished(
        &self,
        args: &Args,
        folder: &StateFolder,
    ) -> anyhow::Result<Option<MatchId>> {
        let wants_another = args.new
            || args.match_id.is_some()
            || args.seat.is_some()
            || args.settings != Settings::default();
        if self.own_server.is_none() || wants_another {
            return Ok(None);
        }
        let request = v1::ListMatchesRequest { page_size: 500, ..Default::default() };
        for it in self.client.list_matches(request).await?.matches {
            if it.status() != MatchStatus::Over
                && args.game.is_none_or(|game| Game::of(it.settings.as_ref()) == Some(game))
                && folder.own_seat(&it.match_id)?.exists()
            {
                remark!("Carrying on with your unfinished match. With --new, you start another.");
                return Ok(Some(it.match_id.parse()?));
            }
        }
        Ok(None)
    }

    /// Returns the seat that is left for the user, too.
    async fn create(
        &self,
        args: &Args,
        game: Game,
    ) -> anyhow::Result<(v1::CreateMatchResponse, v1::Seat)> {
        let (mut settings, name) = (args.settings.clone(), args.name.clone().unwrap_or_else(login));
        let is_own =
            |it: &v1::Reservation| args.seat.map_or(it.name == name, |seat| seat == it.seat());
        if settings.bot.is_empty() {
            let others = settings.reservations().iter().filter(|it| !is_own(it)).count();
            settings.bots.get_or_insert(3u8.saturating_sub(others as u8));
        }
        if is_at_terminal() {
            settings.bot_delay.get_or_insert(BOT_DELAY);
        }
        settings.default_to_one_game(game);
        let reserved = settings.reservations();
        let is_free = |seat: &v1::Seat| {
            settings.bot.iter().all(|(it, _)| it != seat)
                && reserved.iter().all(|it| it.seat() != *seat)
        };
        let own = args.seat.or(reserved.iter().find(|it| is_own(it)).map(v1::Reservation::seat));
        let Some(seat) = own.or_else(|| v1::Seat::ALL.into_iter().find(is_free)) else {
            bail!("the bots and the reservations leave no seat for you");
        };
        let request = settings.request(game, Some(seat))?;
        ensure!(
            self.own_server.is_none() || request.bots.len() == 3,
            "your own server stops when you do, so it is for three bots: \
             to play with people, start `stich-server` and name it with --server"
        );
        let created = self.client.create_match(request).await?;
        let view = created.view.clone().unwrap_or_default();
        create::invite(&view, &created.invitations, Some(seat), &args.remote.flags())?;
        if view.rules_version >= 2 && view.players.len() < 3 {
            let (id, token) =
                (Printable(&view.match_id), quote(Printable(&created.host_token).to_string()));
            say!(
                "\nTo free a seat:\n  stich remove {id}{} --token {token} --seat SEAT",
                args.remote.flags()
            )?;
        }
        Ok((created, seat))
    }
}

fn with_advice(error: Error, wanted: &Wanted) -> anyhow::Error {
    let advice = match (error.reason(), &wanted.invitation) {
        (Some(Reason::TokenMissing), _) => "Add the --invitation that the host has sent you.",
        (Some(Reason::SeatTaken), Some(_)) => {
            "If that is you on another device, copy the seat's file and add --seat-file."
        }
        (Some(Reason::NotAllowed), Some(_)) if error.to_string().contains("key") => {
            "Your key is `player.key` in the state folder, which --state-dir chooses."
        }
        _ => return error.into(),
    };
    anyhow::anyhow!("{error}\n{advice}")
}

fn no_game() -> anyhow::Error {
    let games = Game::value_variants().iter().map(|game| game.name().to_lowercase());
    anyhow::anyhow!("name a game, {}, or a match with --match", prose::series(games, "or"))
}
