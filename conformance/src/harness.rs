//! All that one scenario runs on, and the checks that the scenarios share.

use std::{ffi::OsString, sync::Arc, time::Duration};

use anyhow::Context;
use stich_proto::{
    Printable,
    v1::{self, Reason, Seat, seat_action::Kind},
};
use tempfile::TempDir;

use crate::{
    backend::Backend,
    host::{Host, RealMatch},
    process::{Exit, Launch, Process},
    proxy::{Interceptor, Message, Proxy, move_in},
    setups::Setup,
};

/// Why a scenario did not pass.
pub(crate) enum Stop {
    /// What the client did wrong.
    Failed(String),
    /// The client did nothing wrong, but never met what the scenario is about.
    NotReached(String),
    /// The kit could not do its own part.
    Broken(anyhow::Error),
}

impl From<anyhow::Error> for Stop {
    fn from(error: anyhow::Error) -> Self {
        Self::Broken(error)
    }
}

pub(crate) type Step<T = ()> = Result<T, Stop>;

pub(crate) fn fail<T>(problem: impl Into<String>) -> Step<T> {
    Err(Stop::Failed(problem.into()))
}

pub(crate) struct Harness {
    /// The client's seat.
    pub(crate) seat: Seat,
    pub(crate) host: Host,
    pub(crate) proxy: Proxy,
    pub(crate) interceptor: Arc<Interceptor>,
    pub(crate) backend: Backend,
    client: Option<Process>,
    launch: Launch,
    timeout: Duration,
    _folder: TempDir,
}

impl Harness {
    /// A server with one match, in which nobody is seated yet.
    pub(crate) async fn new(
        setup: Setup,
        command: &[OsString],
        timeout: Duration,
    ) -> anyhow::Result<Self> {
        let folder = TempDir::with_prefix("stich-conformance-");
        let folder = folder.context("cannot create a temporary folder")?;
        let backend = Backend::new(folder.path());
        backend.start().await?;
        let proxy = Proxy::start(backend.upstream()).await.context("cannot start the proxy")?;
        let host = Host::create(backend.upstream(), setup.settings()?, setup.strategy).await?;
        let launch = Launch {
            command: command.to_vec(),
            server: proxy.url(),
            match_id: host.match_id().to_owned(),
            state: folder.path().join("client-state"),
        };
        Ok(Self {
            seat: setup.seat,
            host,
            interceptor: Arc::clone(&proxy.interceptor),
            proxy,
            backend,
            client: None,
            launch,
            timeout,
            _folder: folder,
        })
    }

    /// Seats three opponents, and starts the client.
    pub(crate) async fn begin(&mut self) -> Step {
        for seat in Seat::ALL.into_iter().filter(|&seat| seat != self.seat) {
            self.host.seat(seat).await?;
        }
        self.start_client()
    }

    pub(crate) fn start_client(&mut self) -> Step {
        let client = Process::start(&self.launch).with_context(|| {
            let program = self.launch.command.first().cloned().unwrap_or_default();
            format!("cannot run {}", Printable(&program.to_string_lossy()))
        })?;
        self.client = Some(client);
        Ok(())
    }

    pub(crate) fn kill_client(&mut self) {
        self.interceptor.note("the client is killed");
        self.client = None;
    }

    /// Waits for `it`, which must come while the client still runs. `what` names it in a failure.
    pub(crate) async fn until<T>(&self, what: &str, it: impl Future<Output = T>) -> Step<T> {
        match self.race(what, it).await? {
            Ok(value) => Ok(value),
            Err(Exit::Code(0)) if self.host.now().await?.view.result.is_some() => {
                self.check_played().await?;
                Err(Stop::NotReached(format!("the match was over before {what}")))
            }
            Err(exit) => fail(format!("the client {exit} before {what}")),
        }
    }

    /// Waits for `it` or for the client's exit, whichever comes first.
    pub(crate) async fn race<T>(
        &self,
        what: &str,
        it: impl Future<Output = T>,
    ) -> Step<Result<T, Exit>> {
        let client = self.client.as_ref().context("the client is not running")?;
        tokio::select! {
            biased;
            value = it => Ok(Ok(value)),
            exit = client.exit() => Ok(Err(exit)),
            () = self.interceptor.stands_still(self.timeout) => {
                let limit = humantime::format_duration(self.timeout);
                let state = self.describe(&self.host.now().await?.view);
                fail(format!("the match stood still for {limit} before {what}; {state}"))
            }
        }
    }

    pub(crate) async fn exit(&self) -> Step<Exit> {
        let never = std::future::pending::<std::convert::Infallible>();
        let Err(exit) = self.race("the client exited", never).await?;
        Ok(exit)
    }

    /// The client plays the match to its end, and exits with 0.
    pub(crate) async fn finish(&self) -> Step<RealMatch> {
        match self.exit().await? {
            Exit::Code(0) => self.check_played().await,
            exit => {
                let state = self.describe(&self.host.now().await?.view);
                fail(format!("the client {exit}; {state}"))
            }
        }
    }

    /// The client, having been lied to, has stopped as the contract says.
    pub(crate) async fn check_alarm(&self, exit: Exit) -> Step {
        let client = self.client.as_ref().context("the client is not running")?;
        match exit {
            Exit::Code(0) | Exit::Signal(_) => fail(format!("the client {exit} after the lie")),
            _ if client.has_complained().await => Ok(()),
            _ => fail(format!("the client {exit}, but wrote no evidence to standard error")),
        }
    }

    /// The moves that the client has made itself, each with its event's sequence.
    pub(crate) fn own_moves<'a>(
        &self,
        real: &'a RealMatch,
    ) -> impl Iterator<Item = (u32, &'a v1::SeatActed)> {
        let seat = self.seat;
        let moves = real.events.iter().filter_map(|it| Some((it.sequence, move_in(it)?)));
        moves.filter(move |(_, it)| it.seat() == seat && it.actor() == v1::Actor::Player)
    }

    /// The last lines that the client wrote. This ends it.
    pub(crate) async fn output(&self) -> Vec<String> {
        match &self.client {
            Some(client) => client.last_lines().await,
            None => Vec::new(),
        }
    }

    pub(crate) async fn close(mut self) {
        self.client = None;
        self.proxy.close().await;
        self.backend.stop().await;
    }

    async fn check_played(&self) -> Step<RealMatch> {
        let real = self.host.now().await?;
        let end = real.view.sequence;
        let shows_end = |it: &Message| it.view().is_some_and(|view| view.sequence == end);
        let leaves = |it: &Message| {
            matches!(it, Message::Act(v1::ActRequest { action: Some(action), .. })
                if matches!(action.kind, Some(Kind::Leave(_))))
        };
        if self.interceptor.has(leaves) {
            return fail("the client left its seat");
        }
        if real.view.result.is_none() || !self.interceptor.has(shows_end) {
            return fail("the client exited with 0 before it had been shown the match's end");
        }
        if self.own_moves(&real).next().is_none() {
            return fail("the client made no move");
        }
        match self.interceptor.find(illegal_move) {
            Some(refusal) => fail(format!("the client sent a move outside legal_moves: {refusal}")),
            None => Ok(real),
        }
    }

    fn describe(&self, view: &v1::View) -> String {
        let at = view.sequence;
        if view.result.is_some() {
            "the match is over".to_owned()
        } else if view.turn() == self.seat {
            format!("it has been the client's turn since event {at}")
        } else if view.cuts_due.contains(&self.seat.into()) {
            "the client's cut is due".to_owned()
        } else if view.players.iter().all(|player| player.seat() != self.seat) {
            "the client has no seat".to_owned()
        } else {
            format!("the match stands at event {at}")
        }
    }
}

/// A refusal that no move from a view's `legal_moves` can get, when sent with that view's sequence.
fn illegal_move(message: &Message) -> Option<&'static str> {
    use Reason::*;
    let reason = message.reason()?;
    let is_rule = matches!(
        reason,
        NotYourTurn | CardNotHeld | MustFollowSuit | CardDoesNotFit | CardDoesNotBeat | MustPlay
    );
    is_rule.then(|| reason.name())
}
