//! Finds or starts the server, finds or creates the match, and takes the seat.

use std::{env, path::PathBuf, time::Duration};

use anyhow::{Context, bail, ensure};
use clap::ValueEnum;
use stich_client::{
    Client, Join, Player,
    v1::{self, MatchStatus},
};
use stich_eventlog::{MatchId, Name};
use stich_server::{Config, Server};
use stich_story::prose;

use super::{Args, Honorific, is_at_terminal, state_folder::StateFolder};
use crate::{
    create,
    remote::LONG_PATIENCE,
    settings::{Game, Settings},
    shell::quote,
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
}

impl Connection {
    pub(super) async fn open(args: &Args, folder: &StateFolder) -> anyhow::Result<Self> {
        Name::new(&name(args), "--name")?;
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
        let mut client = self.client.clone();
        let mut seat = args.seat;
        let match_id = match (args.match_id, self.unfinished(args, folder).await?, args.game) {
            (Some(id), ..) | (None, Some(id), _) => id,
            (None, None, Some(game)) => {
                let (created, own_seat) = self.create(args, game).await?;
                client = client.with_token(&created.host_token)?;
                seat = Some(own_seat);
                created.match_id.parse()?
            }
            (None, None, None) => return Err(no_game()),
        };
        if let Some(invitation) = &args.invitation {
            client = client.with_token(invitation)?;
        }
        self.take_seat(args, folder, client, match_id, seat).await
    }

    /// A new match like the one that ended with `last`: the same settings, bots and seat. A
    /// tournament inherits the title.
    pub(super) async fn rematch(
        &self,
        args: &Args,
        folder: &StateFolder,
        last: &v1::View,
    ) -> anyhow::Result<Seated> {
        let bots = last.players.iter().filter(|it| it.bot() != v1::Bot::Unspecified);
        let has_title =
            stich_eventlog::Settings::from_proto(last.settings.as_ref())?.rules.has_title();
        let request = v1::CreateMatchRequest {
            settings: last.settings.clone(),
            bots: bots.map(|it| v1::BotSeat { seat: it.seat, bot: it.bot }).collect(),
            previous_match_id: if has_title { last.match_id.clone() } else { String::new() },
            ..Default::default()
        };
        let created = self.client.create_match(request).await?;
        create::invite(&created, Some(last.viewer()), &args.remote.flags())?;
        let client = self.client.clone().with_token(&created.host_token)?;
        self.take_seat(args, folder, client, created.match_id.parse()?, Some(last.viewer())).await
    }

    async fn take_seat(
        &self,
        args: &Args,
        folder: &StateFolder,
        client: Client,
        match_id: MatchId,
        seat: Option<v1::Seat>,
    ) -> anyhow::Result<Seated> {
        let (id, name) = (match_id.as_str(), name(args));
        let mut resume = format!("stich play --match {id}{}", folder.flag);
        let seat_file = if self.own_server.is_some() {
            folder.own_seat(id)?
        } else {
            resume += &format!(" --name={}{}", quote(&name), args.remote.flags());
            folder.guest_seat(id, &name)?
        };
        let honorific = args.honorific.map_or(v1::Honorific::Unspecified, |it| match it {
            Honorific::Mr => v1::Honorific::Mr,
            Honorific::Ms => v1::Honorific::Ms,
        });
        let join = Join::new(id, name).seat(seat.unwrap_or_default()).honorific(honorific);
        let client = args.trust.apply(client).with_patience(LONG_PATIENCE);
        let player = client.join(join.state_file(&seat_file)).await?;
        Ok(Seated { player, match_id, seat_file, resume })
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
        let mut settings = args.settings.clone();
        if settings.bot.is_empty() {
            settings.bots.get_or_insert(3);
        }
        if is_at_terminal() {
            settings.bot_delay.get_or_insert(BOT_DELAY);
        }
        settings.default_to_one_game(game);
        let is_free = |seat: &v1::Seat| settings.bot.iter().all(|(it, _)| it != seat);
        let Some(seat) = args.seat.or_else(|| v1::Seat::ALL.into_iter().find(is_free)) else {
            bail!("four bots leave no seat for you");
        };
        let request = settings.request(game, Some(seat))?;
        ensure!(
            self.own_server.is_none() || request.bots.len() == 3,
            "your own server stops when you do, so it is for three bots: \
             to play with people, start `stich-server` and name it with --server"
        );
        let created = self.client.create_match(request).await?;
        create::invite(&created, Some(seat), &args.remote.flags())?;
        Ok((created, seat))
    }
}

fn name(args: &Args) -> String {
    let login = || ["USER", "USERNAME"].into_iter().flat_map(env::var).find(|it| !it.is_empty());
    args.name.clone().or_else(login).unwrap_or_else(|| "Player".into())
}

fn no_game() -> anyhow::Error {
    let games = Game::value_variants().iter().map(|game| game.name().to_lowercase());
    anyhow::anyhow!("name a game, {}, or a match with --match", prose::series(games, "or"))
}
