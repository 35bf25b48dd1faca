//! `MatchService`: takes each request apart, and hands it to `Matches`.

use std::sync::Arc;

use futures_util::stream::BoxStream;
use stich_eventlog::MatchId;
use stich_proto::{Rejection, v1, with_localized_message};
use tonic::{Request, Response, Status};

use crate::{
    callers::{Caller, Callers},
    language,
    matches::{Matches, cost_of},
    tokens::Role,
    wire::{self, MatchService},
};

pub(crate) type Answer<T> = Result<Response<T>, Status>;

pub(crate) struct Service {
    pub matches: Arc<Matches>,
    pub operator_only: bool,
    pub callers: Arc<Callers>,
}

impl Service {
    fn caller<T>(&self, request: &Request<T>) -> Result<Caller, Rejection> {
        self.matches.ensure_running()?;
        self.callers.of(request)
    }

    async fn ensure_operator(&self, caller: Caller) -> Result<(), Rejection> {
        match self.matches.role_of(caller).await? {
            Role::Operator => Ok(()),
            role => Err(role.is_not("the operator's token")),
        }
    }
}

pub(crate) fn match_id(text: &str) -> Result<MatchId, Rejection> {
    let id: MatchId = text.parse().map_err(|error| Rejection::malformed("match_id", error))?;
    tracing::Span::current().record("match_id", id.as_str());
    Ok(id)
}

#[tonic::async_trait]
impl MatchService for Service {
    type WatchStream = BoxStream<'static, Result<wire::WatchResponse, Status>>;
    type WatchResultsStream = BoxStream<'static, Result<v1::WatchResultsResponse, Status>>;
    type ExportRecordStream = BoxStream<'static, Result<v1::ExportRecordResponse, Status>>;

    async fn create_match(
        &self,
        request: Request<v1::CreateMatchRequest>,
    ) -> Answer<v1::CreateMatchResponse> {
        let caller = self.caller(&request)?;
        self.matches.admissions.admit(caller.holder, cost_of(request.get_ref()))?;
        if self.operator_only {
            self.ensure_operator(caller).await?;
        } else {
            self.matches.role_of(caller).await?;
        }
        let language = language::of(&request);
        Ok(self.matches.create(caller, request.into_inner(), language).await?.into())
    }

    async fn join_match(
        &self,
        request: Request<v1::JoinMatchRequest>,
    ) -> Answer<v1::JoinMatchResponse> {
        let (caller, id) = (self.caller(&request)?, match_id(&request.get_ref().match_id)?);
        self.matches.admissions.admit(caller.holder, 1)?;
        let language = language::of(&request);
        Ok(self.matches.join(id, caller, request.into_inner(), language).await?.into())
    }

    async fn add_bot(&self, request: Request<v1::AddBotRequest>) -> Answer<v1::AddBotResponse> {
        let (caller, id) = (self.caller(&request)?, match_id(&request.get_ref().match_id)?);
        let language = language::of(&request);
        let view = self.matches.add_bot(id, caller, request.into_inner().bot, language).await?;
        Ok(v1::AddBotResponse { view: Some(view) }.into())
    }

    async fn remove_player(
        &self,
        request: Request<v1::RemovePlayerRequest>,
    ) -> Answer<v1::RemovePlayerResponse> {
        let (caller, id) = (self.caller(&request)?, match_id(&request.get_ref().match_id)?);
        Ok(self.matches.remove(id, caller, request.get_ref(), language::of(&request)).await?.into())
    }

    async fn open_rematch(
        &self,
        request: Request<v1::OpenRematchRequest>,
    ) -> Answer<v1::OpenRematchResponse> {
        let (caller, id) = (self.caller(&request)?, match_id(&request.get_ref().match_id)?);
        self.matches.admissions.admit(caller.holder, 1)?;
        let language = language::of(&request);
        Ok(self.matches.open_rematch(id, caller, self.operator_only, language).await?.into())
    }

    async fn act(&self, request: Request<v1::ActRequest>) -> Answer<wire::ActResponse> {
        let (caller, id) = (self.caller(&request)?, match_id(&request.get_ref().match_id)?);
        let (language, request) = (language::of(&request), request.into_inner());
        let refused = |rejection: Rejection| {
            let action = request.action.as_ref();
            let in_words = |it| self.matches.refusal_in_words((id, caller), action, &rejection, it);
            match language.zip(language.and_then(in_words)) {
                Some((it, words)) => with_localized_message(rejection.into(), it.tag(), &words),
                None => rejection.into(),
            }
        };
        Ok(self.matches.act(id, caller, &request, language).await.map_err(refused)?.into())
    }

    async fn watch(&self, request: Request<v1::WatchRequest>) -> Answer<Self::WatchStream> {
        let (caller, id) = (self.caller(&request)?, match_id(&request.get_ref().match_id)?);
        let language = language::of(&request);
        Ok(self.matches.watch(id, caller, request.into_inner(), language).await?.into())
    }

    async fn poll(&self, request: Request<v1::PollRequest>) -> Answer<wire::WatchResponse> {
        let (caller, id) = (self.caller(&request)?, match_id(&request.get_ref().match_id)?);
        let language = language::of(&request);
        let v1::PollRequest { match_id, after, include_encoded, rules_version } =
            request.into_inner();
        let request = v1::WatchRequest { match_id, after, include_encoded, rules_version };
        Ok(self.matches.poll(id, caller, request, language).await?.into())
    }

    async fn get_view(&self, request: Request<v1::GetViewRequest>) -> Answer<v1::GetViewResponse> {
        let (caller, id) = (self.caller(&request)?, match_id(&request.get_ref().match_id)?);
        let language = language::of(&request);
        let view =
            self.matches.view_at(id, caller, request.into_inner().sequence, language).await?;
        Ok(v1::GetViewResponse { view: Some(view) }.into())
    }

    async fn list_matches(
        &self,
        request: Request<v1::ListMatchesRequest>,
    ) -> Answer<v1::ListMatchesResponse> {
        Ok(self.matches.list(self.caller(&request)?, request.into_inner()).await?.into())
    }

    async fn export_record(
        &self,
        request: Request<v1::ExportRecordRequest>,
    ) -> Answer<Self::ExportRecordStream> {
        let (caller, id) = (self.caller(&request)?, match_id(&request.get_ref().match_id)?);
        Ok(self.matches.export(id, caller).await?.into())
    }

    async fn abort_match(
        &self,
        request: Request<v1::AbortMatchRequest>,
    ) -> Answer<v1::AbortMatchResponse> {
        let (caller, id) = (self.caller(&request)?, match_id(&request.get_ref().match_id)?);
        let language = language::of(&request);
        let view = self.matches.abort(id, caller, &request.into_inner().note, language).await?;
        Ok(v1::AbortMatchResponse { view: Some(view) }.into())
    }

    async fn watch_results(
        &self,
        request: Request<v1::WatchResultsRequest>,
    ) -> Answer<Self::WatchResultsStream> {
        self.ensure_operator(self.caller(&request)?).await?;
        Ok(self.matches.results(request.into_inner()).await?.into())
    }

    async fn delete_match(
        &self,
        request: Request<v1::DeleteMatchRequest>,
    ) -> Answer<v1::DeleteMatchResponse> {
        let (caller, id) = (self.caller(&request)?, match_id(&request.get_ref().match_id)?);
        self.ensure_operator(caller).await?;
        Ok(v1::DeleteMatchResponse { stub: self.matches.delete(id).await?.file().to_vec() }.into())
    }

    async fn get_server_info(
        &self,
        request: Request<v1::GetServerInfoRequest>,
    ) -> Answer<v1::GetServerInfoResponse> {
        self.matches.role_of(self.caller(&request)?).await?;
        Ok(Response::new(v1::GetServerInfoResponse {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            server_key: self.matches.keys.current.public().to_bytes().to_vec(),
            time: Some(self.matches.store.now().to_proto()),
            operator_only: self.operator_only,
        }))
    }
}
