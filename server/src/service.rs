//! `MatchService`: takes each request apart, and hands it to `Matches`.

use std::sync::Arc;

use futures_util::stream::BoxStream;
use stich_eventlog::MatchId;
use stich_proto::{Rejection, v1, with_localized_message};
use tonic::{Request, Response, Status};

use crate::{
    language,
    matches::Matches,
    proxies::Proxies,
    tokens::{Bearer, Role},
    wire::{self, MatchService},
};

pub(crate) type Answer<T> = Result<Response<T>, Status>;

pub(crate) struct Service {
    pub matches: Arc<Matches>,
    pub operator_only: bool,
    pub proxies: Proxies,
}

impl Service {
    fn bearer<T>(&self, request: &Request<T>) -> Result<Bearer, Rejection> {
        self.matches.ensure_running()?;
        Bearer::of(request.metadata())
    }

    async fn ensure_operator(&self, bearer: Bearer) -> Result<(), Rejection> {
        match self.matches.role_of(bearer).await? {
            Role::Operator => Ok(()),
            role => Err(role.is_not("the operator's token")),
        }
    }

    /// Counts a create or a join against the caller's address.
    fn admit<T>(&self, request: &Request<T>, bearer: &Bearer) -> Result<(), Rejection> {
        let is_operator = bearer.claims_a_role()
            && bearer.match_id().is_none()
            && bearer.verify_alone(&self.matches.keys)? == Role::Operator;
        let address = self.proxies.caller_of(request).filter(|_| !is_operator);
        address.map_or(Ok(()), |address| self.matches.admissions.admit(address))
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
        let bearer = self.bearer(&request)?;
        self.admit(&request, &bearer)?;
        if self.operator_only {
            self.ensure_operator(bearer).await?;
        } else {
            self.matches.role_of(bearer).await?;
        }
        let language = language::of(&request);
        Ok(self.matches.create(request.into_inner(), language).await?.into())
    }

    async fn join_match(
        &self,
        request: Request<v1::JoinMatchRequest>,
    ) -> Answer<v1::JoinMatchResponse> {
        let (bearer, id) = (self.bearer(&request)?, match_id(&request.get_ref().match_id)?);
        self.admit(&request, &bearer)?;
        let language = language::of(&request);
        Ok(self.matches.join(id, bearer, request.into_inner(), language).await?.into())
    }

    async fn add_bot(&self, request: Request<v1::AddBotRequest>) -> Answer<v1::AddBotResponse> {
        let (bearer, id) = (self.bearer(&request)?, match_id(&request.get_ref().match_id)?);
        let language = language::of(&request);
        let view = self.matches.add_bot(id, bearer, request.into_inner().bot, language).await?;
        Ok(v1::AddBotResponse { view: Some(view) }.into())
    }

    async fn remove_player(
        &self,
        request: Request<v1::RemovePlayerRequest>,
    ) -> Answer<v1::RemovePlayerResponse> {
        let (bearer, id) = (self.bearer(&request)?, match_id(&request.get_ref().match_id)?);
        Ok(self.matches.remove(id, bearer, request.get_ref(), language::of(&request)).await?.into())
    }

    async fn open_rematch(
        &self,
        request: Request<v1::OpenRematchRequest>,
    ) -> Answer<v1::OpenRematchResponse> {
        let (bearer, id) = (self.bearer(&request)?, match_id(&request.get_ref().match_id)?);
        self.admit(&request, &bearer)?;
        let language = language::of(&request);
        Ok(self.matches.open_rematch(id, bearer, self.operator_only, language).await?.into())
    }

    async fn act(&self, request: Request<v1::ActRequest>) -> Answer<wire::ActResponse> {
        let (bearer, id) = (self.bearer(&request)?, match_id(&request.get_ref().match_id)?);
        let (language, request) = (language::of(&request), request.into_inner());
        let refused = |rejection: Rejection| {
            let action = request.action.as_ref();
            let in_words = |it| self.matches.refusal_in_words((id, bearer), action, &rejection, it);
            match language.zip(language.and_then(in_words)) {
                Some((it, words)) => with_localized_message(rejection.into(), it.tag(), &words),
                None => rejection.into(),
            }
        };
        Ok(self.matches.act(id, bearer, &request, language).await.map_err(refused)?.into())
    }

    async fn watch(&self, request: Request<v1::WatchRequest>) -> Answer<Self::WatchStream> {
        let (bearer, id) = (self.bearer(&request)?, match_id(&request.get_ref().match_id)?);
        let language = language::of(&request);
        Ok(self.matches.watch(id, bearer, request.into_inner(), language).await?.into())
    }

    async fn poll(&self, request: Request<v1::PollRequest>) -> Answer<wire::WatchResponse> {
        let (bearer, id) = (self.bearer(&request)?, match_id(&request.get_ref().match_id)?);
        let language = language::of(&request);
        let v1::PollRequest { match_id, after, include_encoded, rules_version } =
            request.into_inner();
        let request = v1::WatchRequest { match_id, after, include_encoded, rules_version };
        Ok(self.matches.poll(id, bearer, request, language).await?.into())
    }

    async fn get_view(&self, request: Request<v1::GetViewRequest>) -> Answer<v1::GetViewResponse> {
        let (bearer, id) = (self.bearer(&request)?, match_id(&request.get_ref().match_id)?);
        let language = language::of(&request);
        let view =
            self.matches.view_at(id, bearer, request.into_inner().sequence, language).await?;
        Ok(v1::GetViewResponse { view: Some(view) }.into())
    }

    async fn list_matches(
        &self,
        request: Request<v1::ListMatchesRequest>,
    ) -> Answer<v1::ListMatchesResponse> {
        let role = self.matches.role_of(self.bearer(&request)?).await?;
        Ok(self.matches.list(role, request.into_inner()).await?.into())
    }

    async fn export_record(
        &self,
        request: Request<v1::ExportRecordRequest>,
    ) -> Answer<Self::ExportRecordStream> {
        let (bearer, id) = (self.bearer(&request)?, match_id(&request.get_ref().match_id)?);
        Ok(self.matches.export(id, bearer).await?.into())
    }

    async fn abort_match(
        &self,
        request: Request<v1::AbortMatchRequest>,
    ) -> Answer<v1::AbortMatchResponse> {
        let (bearer, id) = (self.bearer(&request)?, match_id(&request.get_ref().match_id)?);
        let language = language::of(&request);
        let view = self.matches.abort(id, bearer, &request.into_inner().note, language).await?;
        Ok(v1::AbortMatchResponse { view: Some(view) }.into())
    }

    async fn watch_results(
        &self,
        request: Request<v1::WatchResultsRequest>,
    ) -> Answer<Self::WatchResultsStream> {
        self.ensure_operator(self.bearer(&request)?).await?;
        Ok(self.matches.results(request.into_inner()).await?.into())
    }

    async fn delete_match(
        &self,
        request: Request<v1::DeleteMatchRequest>,
    ) -> Answer<v1::DeleteMatchResponse> {
        let (bearer, id) = (self.bearer(&request)?, match_id(&request.get_ref().match_id)?);
        self.ensure_operator(bearer).await?;
        Ok(v1::DeleteMatchResponse { stub: self.matches.delete(id).await?.file().to_vec() }.into())
    }

    async fn get_server_info(
        &self,
        request: Request<v1::GetServerInfoRequest>,
    ) -> Answer<v1::GetServerInfoResponse> {
        self.matches.role_of(self.bearer(&request)?).await?;
        Ok(Response::new(v1::GetServerInfoResponse {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            server_key: self.matches.keys.current.public().to_bytes().to_vec(),
            time: Some(self.matches.store.now().to_proto()),
            operator_only: self.operator_only,
        }))
    }
}
