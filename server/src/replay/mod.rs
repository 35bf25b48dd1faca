//! `ReplayService`: finds a request's match, and answers by `stich_audit::api`, in the background.

mod shelf;

use std::sync::Arc;

use bytes::Bytes;
use sha2::{Digest, Sha256};
use stich_audit::{
    Content, Effort, Playback,
    api::{self, Picked},
};
use stich_eventlog::{MatchId, Signatures};
use stich_proto::{
    Rejection,
    v1::{self, replay_service_server::ReplayService, source::Kind},
};
use tonic::Request;

use self::shelf::{Key, Shelf};
use crate::{
    callers::Callers,
    language,
    matches::Matches,
    service::{Answer, match_id},
    shares::{Holder, Lane, Turn},
};

pub(crate) struct Replays {
    matches: Arc<Matches>,
    callers: Arc<Callers>,
    lane: Lane,
    shelf: Arc<Shelf>,
}

/// A request's `source`, checked.
enum Source {
    /// With the receipt for its last event.
    Stored(MatchId, v1::Receipt),
    File(Bytes),
}

/// A call that has its match, and its turn. That lasts until its last job has ended.
struct Call {
    source: Source,
    match_index: u32,
    holder: Holder,
    turn: Turn,
}

impl Call {
    async fn work<T: Send + 'static>(
        &self,
        job: impl FnOnce(&dyn Fn() -> bool) -> Result<T, Rejection> + Send + 'static,
    ) -> Result<T, Rejection> {
        self.turn.in_background(job).await
    }
}

impl Replays {
    pub(crate) fn new(matches: Arc<Matches>, callers: Arc<Callers>) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        // At least two, so that a step need not wait for a review. Each may hold a long match.
        Self { matches, callers, lane: Lane::new(cores.clamp(2, 4)), shelf: Arc::default() }
    }

    /// Runs until it is dropped.
    pub(crate) fn keep_tidy(&self) -> impl Future<Output = ()> + use<> {
        self.shelf.clone().keep_tidy()
    }

    /// Takes the `source` out of a request.
    async fn call<T>(
        &self,
        request: &mut Request<T>,
        source: fn(&mut T) -> &mut Option<v1::Source>,
    ) -> Result<Call, Rejection> {
        self.matches.ensure_running()?;
        let caller = self.callers.of(request)?;
        let v1::Source { kind, match_index } = source(request.get_mut()).take().unwrap_or_default();
        let source = match kind {
            Some(Kind::MatchId(id)) => {
                let id = match_id(&id)?;
                Source::Stored(id, self.matches.head(id, caller).await?)
            }
            Some(Kind::File(file)) => {
                self.matches.role_of(caller).await?;
                Source::File(file.into())
            }
            None => return Err(Rejection::malformed("source", "needs a match_id or a file")),
        };
        let holder = caller.holder;
        Ok(Call { source, match_index, holder, turn: self.lane.queue(holder).turn().await })
    }

    /// The match, and how many bytes it came from.
    async fn pick(&self, call: &Call) -> Result<(Picked, usize), Rejection> {
        let index = call.match_index;
        match &call.source {
            Source::Stored(id, head) => {
                let record = self.matches.record(*id, head.clone(), call.holder).await?;
                let size = record.events.iter().map(Bytes::len).sum();
                self.matches.metrics.folded_events.inc_by(record.events.len() as u64);
                Ok((Picked::from_all(vec![Content::Record(record)], index)?, size))
            }
            Source::File(file) => {
                let (file, size) = (file.clone(), file.len());
                Ok((call.work(move |_| Picked::from_file(file, index)).await?, size))
            }
        }
    }

    /// A match that goes on is loaded anew unless the shelf has the step that is `needed`: by
    /// default, the last.
    async fn playback(&self, call: &Call, needed: Option<u32>) -> Result<Arc<Playback>, Rejection> {
        let (shelf, index) = (&self.shelf, call.match_index);
        let (key, needed, signatures) = match &call.source {
            // This server has verified what it stored.
            Source::Stored(id, head) => {
                (Key::Stored(*id, index), needed.unwrap_or(head.sequence), Signatures::Trust)
            }
            Source::File(file) => {
                let file = file.clone();
                let digest = call.work(move |_| Ok(Sha256::digest(file).into())).await?;
                (Key::File(digest, index), 0, Signatures::Verify)
            }
        };
        if let Some(kept) = shelf.get(key).filter(|it| it.loaded().report.followed >= needed) {
            return Ok(kept);
        }
        let (picked, size) = self.pick(call).await?;
        let load = move |is_wanted: &dyn Fn() -> bool| {
            api::load(picked, Effort { signatures, is_wanted }).map(Arc::new)
        };
        let playback = call.work(load).await?;
        shelf.put(key, playback.clone(), size);
        Ok(playback)
    }
}

#[tonic::async_trait]
impl ReplayService for Replays {
    async fn audit_match(
        &self,
        mut request: Request<v1::AuditMatchRequest>,
    ) -> Answer<v1::AuditMatchResponse> {
        let call = self.call(&mut request, |it| &mut it.source).await?;
        let (picked, _) = self.pick(&call).await?;
        let answer = call.work(move |is_wanted| {
            let effort = Effort { signatures: Signatures::Verify, is_wanted };
            api::audit_match(picked, request.get_ref(), effort, language::of(&request))
        });
        Ok(answer.await?.into())
    }

    async fn list_steps(
        &self,
        mut request: Request<v1::ListStepsRequest>,
    ) -> Answer<v1::ListStepsResponse> {
        let call = self.call(&mut request, |it| &mut it.source).await?;
        let (language, request) = (language::of(&request), request.into_inner());
        let playback = self.playback(&call, api::page_start(&request.page_token)).await?;
        Ok(call.work(move |_| api::list_steps(&playback, &request, language)).await?.into())
    }

    async fn explain_step(
        &self,
        mut request: Request<v1::ExplainStepRequest>,
    ) -> Answer<v1::ExplainStepResponse> {
        let call = self.call(&mut request, |it| &mut it.source).await?;
        let (language, request) = (language::of(&request), request.into_inner());
        let playback = self.playback(&call, None).await?;
        Ok(call.work(move |_| api::explain_step(&playback, &request, language)).await?.into())
    }

    async fn review_moves(
        &self,
        mut request: Request<v1::ReviewMovesRequest>,
    ) -> Answer<v1::ReviewMovesResponse> {
        let call = self.call(&mut request, |it| &mut it.source).await?;
        let playback = self.playback(&call, None).await?;
        let answer = call.work(move |is_wanted| {
            api::review_moves(playback.loaded(), request.get_ref(), is_wanted)
        });
        Ok(answer.await?.into())
    }

    async fn suggest_move(
        &self,
        mut request: Request<v1::SuggestMoveRequest>,
    ) -> Answer<v1::SuggestMoveResponse> {
        let call = self.call(&mut request, |it| &mut it.source).await?;
        let playback = self.playback(&call, None).await?;
        let answer = call.work(move |_| api::suggest_move(playback.loaded(), request.get_ref()));
        Ok(answer.await?.into())
    }
}
