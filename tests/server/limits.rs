//! Past each stated limit comes `LIMIT_REACHED`, which names its flag.

use crate::{api::*, serve};

#[track_caller]
fn assert_limited<T>(result: Result<T, tonic::Status>, flag: &str) {
    let message = result.as_ref().err().map(|status| status.message().to_owned());
    assert_eq!(reason(result), Reason::LimitReached);
    assert!(message.as_ref().unwrap().contains(flag), "{message:?}");
}

#[tokio::test]
async fn a_request_has_a_size_limit() {
    let (_server, api) = serve(&[]);
    assert_limited(api.view_at(&"a".repeat(70_000), 0).await, "--max-request-bytes");
}

#[tokio::test]
async fn open_matches_are_counted_across_a_restart_and_a_retry_is_not_refused() {
    let (mut server, api) = serve(&["--max-open-matches", "2"]);
    let request = create_request(bauernheinrich(), 0);
    let first = api.create_match(request.clone()).await.unwrap();
    api.create(bauernheinrich(), 0).await;
    server.restart_elsewhere();
    let api = Api::new(&server.url());
    assert_limited(
        api.create_match(create_request(bauernheinrich(), 0)).await,
        "--max-open-matches",
    );
    api.create_match(request).await.unwrap();
    let abort = v1::AbortMatchRequest { match_id: first.match_id, note: String::new() };
    api.with(&first.host_token).abort_match(abort).await.unwrap();
    api.create(bauernheinrich(), 0).await;
}

#[tokio::test]
async fn spectators_cannot_take_the_streams_that_players_need() {
    let (_server, api) = serve(&["--max-streams", "6", "--max-match-spectators", "2"]);
    let (table, other) =
        (api.table(hardenberg(1)).await, api.create(hardenberg(1), 0).await.match_id);
    let id = &table[0].id;
    let mut held = vec![api.follow(id, 0).await.unwrap(), api.follow(id, 0).await.unwrap()];
    assert_limited(api.follow(id, 0).await, "--max-match-spectators");
    held.push(api.follow(&other, 0).await.unwrap());
    assert_limited(api.follow(&other, 0).await, "--max-spectators");
    for sitter in &table[..3] {
        held.push(sitter.api.follow(id, 0).await.unwrap());
    }
    assert_limited(table[3].api.follow(id, 0).await, "--max-streams");
    held.remove(0);
    eventually(async || table[3].api.follow(id, 0).await).await;
}

#[tokio::test]
async fn a_lobby_takes_only_so_many_joins() {
    let (_server, api) = serve(&["--max-joins", "4"]);
    let id = api.create(bauernheinrich(), 0).await.match_id;
    for _ in 0..4 {
        api.join(&id, "Anna").await.act_now("leave").await.unwrap();
    }
    assert_limited(api.join_match(join_request(&id, "Anna")).await, "--max-joins");
}

#[tokio::test]
async fn an_address_creates_and_joins_only_so_fast_and_is_told_when_to_retry() {
    let (server, api) = serve(&["--admission-rate", "1", "--admission-burst", "2"]);
    let create = || api.create_match(create_request(bauernheinrich(), 0));
    let answers = futures_util::future::join_all((0..200).map(|_| create())).await;
    let refused = answers.into_iter().find(Result::is_err).unwrap();
    let delay = stich_proto::retry_delay_of(refused.as_ref().unwrap_err()).unwrap();
    assert_limited(refused, "--admission-rate");
    assert!(delay.as_secs_f64() <= 1.0);
    let operator = api.with(&server.operator_token());
    for _ in 0..5 {
        operator.create(bauernheinrich(), 0).await;
    }
    eventually(async || create().await).await;
}

/// Starts a `GetView` whose request never arrives.
async fn half_a_call(api: Api) -> Result<tonic::Response<v1::GetViewResponse>, tonic::Status> {
    let mut raw = tonic::client::Grpc::new(api.channel);
    raw.ready().await.unwrap();
    let request = tonic::Request::new(futures_util::stream::pending::<v1::GetViewRequest>());
    let path = "/stich.v1.MatchService/GetView".parse().unwrap();
    raw.client_streaming(request, path, tonic_prost::ProstCodec::default()).await
}

#[tokio::test]
async fn load_is_shed_without_locking_a_player_out() {
    let (_server, api) = serve(&["--max-calls", "1", "--call-timeout", "10min"]);
    let anna = api.join(&api.create(hardenberg(0), 3).await.match_id, "Anna").await;
    let after = anna.view().await.sequence;
    let mut stuck = tokio::task::JoinSet::new();
    stuck.spawn(half_a_call(api.clone()));
    stuck.spawn(half_a_call(api.clone()));
    assert_limited(stuck.join_next().await.unwrap().unwrap(), "--max-calls");
    assert_limited(api.view_at(&anna.id, 0).await, "--max-calls");
    anna.act(after, "request-end").await.unwrap();
}

#[tokio::test]
async fn a_call_that_takes_too_long_is_to_be_sent_again() {
    let (_server, api) = serve(&["--call-timeout", "100ms"]);
    assert_eq!(reason(half_a_call(api).await), Reason::StoreUnavailable);
}

#[tokio::test]
async fn readers_that_never_read_hold_no_place_in_the_queue_for_the_store() {
    let (server, api) = serve(&[]);
    let id = api.until_over(&api.create(hardenberg(8), 4).await.match_id).await.match_id;
    let endpoint = tonic::transport::Channel::from_shared(server.url()).unwrap();
    // Each window fills in the middle of the log, while the next part is being read from the store.
    let mut unread = Vec::new();
    for window in [1, 100, 10_000, 30_000, 65_000] {
        let channel = endpoint.clone().initial_stream_window_size(window).connect_lazy();
        let idler = Api { channel, token: None, language: None };
        for _ in 0..2 * std::thread::available_parallelism().unwrap().get() {
            let export = idler.export_record(v1::ExportRecordRequest { match_id: id.clone() });
            let watch =
                idler.watch(v1::WatchRequest { match_id: id.clone(), ..Default::default() });
            unread.push((watch.await.unwrap(), export.await.unwrap()));
        }
    }
    tokio::time::timeout(PATIENCE, api.audited(&id)).await.unwrap();
    api.list_matches(Default::default()).await.unwrap();
}
