//! The API, with every call passed on to the real server.

use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, stream, stream::BoxStream};
use stich_proto::{
    reason_of,
    v1::{self, match_service_server::MatchService},
};
use tonic::{Code, Request, Response, Status, Streaming};

use super::{interceptor::Interceptor, message::Payload};
use crate::backend::Upstream;

type Reply<T> = Result<Response<T>, Status>;

pub(super) struct Service {
    pub(super) interceptor: Arc<Interceptor>,
    pub(super) upstream: Upstream,
}

impl Service {
    async fn inbound<T: Payload>(&self, request: Request<T>) -> Result<Request<T>, Status> {
        let (metadata, extensions, message) = onward(request).into_parts();
        Ok(Request::from_parts(metadata, extensions, self.interceptor.inbound(message).await?))
    }

    async fn reply<T: Payload>(&self, call: impl Future<Output = Reply<T>>) -> Reply<T> {
        let reply = call.await.map(Response::into_inner).map_err(as_gateway);
        self.interceptor.reply(reply).await.map(Response::new)
    }
}

/// Only the token and the language travel on: the other headers describe the client's connection.
fn onward<T>(request: Request<T>) -> Request<T> {
    let (metadata, _, message) = request.into_parts();
    let mut request = Request::new(message);
    for name in ["authorization", "stich-language"] {
        if let Some(value) = metadata.get(name) {
            request.metadata_mut().insert(name, value.clone());
        }
    }
    request
}

/// Between the messages of `Poll` and those of `Watch`, which have the same fields.
fn recast<A: prost::Message, B: prost::Message + Default>(message: A) -> B {
    B::decode(&*message.encode_to_vec()).unwrap_or_default()
}

/// A failure of the proxy's own connection is reported as any gateway would report it.
fn as_gateway(status: Status) -> Status {
    if reason_of(&status).is_some() || status.code() == Code::InvalidArgument {
        status
    } else {
        Status::unavailable("the server cannot be reached")
    }
}

#[tonic::async_trait]
impl MatchService for Service {
    type WatchStream = BoxStream<'static, Result<v1::WatchResponse, Status>>;
    type ExportRecordStream = Streaming<v1::ExportRecordResponse>;

    async fn join_match(&self, it: Request<v1::JoinMatchRequest>) -> Reply<v1::JoinMatchResponse> {
        let request = self.inbound(it).await?;
        self.reply(async { self.upstream.stub()?.join_match(request).await }).await
    }

    async fn act(&self, it: Request<v1::ActRequest>) -> Reply<v1::ActResponse> {
        let request = self.inbound(it).await?;
        self.reply(async { self.upstream.stub()?.act(request).await }).await
    }

    async fn get_view(&self, it: Request<v1::GetViewRequest>) -> Reply<v1::GetViewResponse> {
        let request = self.inbound(it).await?;
        self.reply(async { self.upstream.stub()?.get_view(request).await }).await
    }

    async fn watch(&self, it: Request<v1::WatchRequest>) -> Reply<Self::WatchStream> {
        let request = self.inbound(it).await?;
        let updates = match async { self.upstream.stub()?.watch(request).await }.await {
            Ok(updates) => updates.into_inner(),
            Err(status) => {
                let status = as_gateway(status);
                drop(self.interceptor.outbound::<v1::WatchResponse>(Err(status.clone())).await);
                return Err(status);
            }
        };
        let interceptor = Arc::clone(&self.interceptor);
        let passed = updates.then(move |update| {
            let interceptor = Arc::clone(&interceptor);
            async move { interceptor.outbound(update.map_err(as_gateway)).await }
        });
        let unpacked = passed
            .map_ok(|all| stream::iter(all.into_iter().filter_map(Payload::unpack).map(Ok)))
            .try_flatten();
        Ok(Response::new(unpacked.boxed()))
    }

    /// To a scenario, a poll is a stream that ends after one message.
    async fn poll(&self, it: Request<v1::PollRequest>) -> Reply<v1::PollResponse> {
        let request = self.inbound(it.map(recast::<_, v1::WatchRequest>)).await?;
        let request: Request<v1::PollRequest> = request.map(recast);
        let reply = async { self.upstream.stub()?.poll(request).await };
        let update = self.reply(async { Ok(reply.await?.map(recast::<_, v1::WatchResponse>)) });
        Ok(update.await?.map(recast))
    }

    async fn create_match(
        &self,
        it: Request<v1::CreateMatchRequest>,
    ) -> Reply<v1::CreateMatchResponse> {
        self.upstream.stub()?.create_match(onward(it)).await
    }

    async fn add_bot(&self, it: Request<v1::AddBotRequest>) -> Reply<v1::AddBotResponse> {
        self.upstream.stub()?.add_bot(onward(it)).await
    }

    async fn remove_player(
        &self,
        it: Request<v1::RemovePlayerRequest>,
    ) -> Reply<v1::RemovePlayerResponse> {
        self.upstream.stub()?.remove_player(onward(it)).await
    }

    async fn open_rematch(
        &self,
        it: Request<v1::OpenRematchRequest>,
    ) -> Reply<v1::OpenRematchResponse> {
        self.upstream.stub()?.open_rematch(onward(it)).await
    }

    async fn list_matches(
        &self,
        it: Request<v1::ListMatchesRequest>,
    ) -> Reply<v1::ListMatchesResponse> {
        self.upstream.stub()?.list_matches(onward(it)).await
    }

    async fn export_record(
        &self,
        it: Request<v1::ExportRecordRequest>,
    ) -> Reply<Self::ExportRecordStream> {
        self.upstream.stub()?.export_record(onward(it)).await
    }

    async fn abort_match(
        &self,
        it: Request<v1::AbortMatchRequest>,
    ) -> Reply<v1::AbortMatchResponse> {
        self.upstream.stub()?.abort_match(onward(it)).await
    }

    async fn get_server_info(
        &self,
        it: Request<v1::GetServerInfoRequest>,
    ) -> Reply<v1::GetServerInfoResponse> {
        self.upstream.stub()?.get_server_info(onward(it)).await
    }
}
