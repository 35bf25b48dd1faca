//! `stich bench` against a real server. Nothing here asserts on speed.
#![allow(clippy::unwrap_used, reason = "the helpers of tests")]

use std::{
    process::Output,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use serde_json::Value;
use stich_client::Client;
use stich_eventlog::{Event, record};
use stich_proto::v1::{self, match_event::Cause};
use stich_server::{Config, Server};
use tempfile::TempDir;
use tokio::{
    net::{TcpListener, TcpStream},
    process::Command,
};

struct Target {
    server: Server,
    url: String,
    _data: TempDir,
}

impl Target {
    async fn start() -> Self {
        Self::start_with(|_| {}).await
    }

    async fn start_with(adjust: impl FnOnce(&mut Config)) -> Self {
        let data = TempDir::new().unwrap();
        let mut config = Config::local(data.path());
        adjust(&mut config);
        let server = Server::start(config).await.unwrap();
        Self { url: format!("http://{}", server.address()), server, _data: data }
    }

    async fn bench(&self, flags: &str) -> Value {
        result_of(bench(&format!("--json --server {} {flags}", self.url)).await)
    }

    /// The actions of each match in the store.
    async fn logs(&self) -> Vec<Vec<v1::SeatActed>> {
        let client = Client::new(&self.url).unwrap();
        let client = client.with_token(&self.server.operator_token()).unwrap();
        let all = v1::ListMatchesRequest { page_size: 500, ..Default::default() };
        let mut logs = Vec::new();
        for summary in client.list_matches(all).await.unwrap().matches {
            let file = client.export_record(&summary.match_id).await.unwrap();
            let (events, _) = Event::decode_log(record::decode(file.into()).unwrap().events);
            let acted = events.into_iter().filter_map(|event| match event.message.cause {
                Some(Cause::Acted(acted)) => Some(acted),
                _ => None,
            });
            logs.push(acted.collect());
        }
        logs
    }

    /// Another address for the server, and how many connections it has taken.
    async fn door(&self) -> (String, Arc<AtomicUsize>) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (url, server) = (listener.local_addr().unwrap().to_string(), self.server.address());
        let count = Arc::new(AtomicUsize::new(0));
        let counter = Arc::clone(&count);
        tokio::spawn(async move {
            while let Ok((mut outer, _)) = listener.accept().await {
                counter.fetch_add(1, Ordering::Relaxed);
                let mut inner = TcpStream::connect(server).await.unwrap();
                tokio::spawn(
                    async move { tokio::io::copy_bidirectional(&mut outer, &mut inner).await },
                );
            }
        });
        (url, count)
    }
}

async fn bench(flags: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_stich"));
    command.env_clear().arg("bench").args(flags.split(' ')).output().await.unwrap()
}

fn result_of(output: Output) -> Value {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn error_of(output: Output) -> String {
    assert!(!output.status.success() && output.stdout.is_empty(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[tokio::test]
async fn the_moves_that_it_reports_are_the_moves_in_the_store() {
    let target = Target::start().await;
    let result = target.bench("--tables 3 --seconds 1").await;
    let moves = target.logs().await.concat();
    assert_eq!(result["moves"], moves.len());
    assert!(moves.iter().all(|it| it.actor() == v1::Actor::Player && it.signature.is_empty()));
    let [rate, seconds, p50, p99, max] = ["moves_per_s", "seconds", "p50_ms", "p99_ms", "max_ms"]
        .map(|name| result[name].as_f64().unwrap());
    assert!((rate * seconds / moves.len() as f64 - 1.0).abs() < 0.01, "{result}");
    assert!(0.0 < p50 && p50 <= p99 && p99 <= max, "{result}");
}

#[tokio::test]
async fn with_sign_every_move_is_signed() {
    let target = Target::start().await;
    let result = target.bench("--tables 1 --pace 10ms --seconds 0.1 --sign").await;
    let moves = target.logs().await.concat();
    assert_eq!((moves.len(), &result["moves"]), (10, &10.into()));
    assert!(moves.iter().all(|it| it.signature.len() == 64));
}

#[tokio::test]
async fn a_paced_move_is_timed_from_when_it_was_due_and_a_table_plays_on_after_a_match() {
    let target = Target::start().await;
    // More moves than a match has are due within 4 ms, so the last waits for all the others.
    let result = target.bench("--tables 1 --pace 10us --seconds 4ms").await;
    let whole_run_ms = result["seconds"].as_f64().unwrap() * 1000.0;
    assert!(result["max_ms"].as_f64().unwrap() > whole_run_ms / 2.0, "{result}");
    let logs = target.logs().await;
    assert_eq!((logs.len(), logs.concat().len(), &result["moves"]), (2, 400, &400.into()));
}

#[tokio::test]
async fn each_seat_has_its_own_connection_and_the_servers_share_them() {
    let target = Target::start().await;
    let ((one, at_one), (two, at_two)) = (target.door().await, target.door().await);
    result_of(bench(&format!("--json --server {one} --server {two} --tables 3 --seconds 1")).await);
    assert_eq!([at_one, at_two].map(|count| count.load(Ordering::Relaxed)), [6, 6]);
}

#[tokio::test]
async fn the_search_for_capacity_says_what_ended_it() {
    let target = Target::start_with(|config| config.limits.max_open_matches = 5).await;
    let search = "--capacity --tables 1 --pace 0.2 --seconds 0.2";
    let roomy = target.bench(&format!("{search} --p99-limit 10m --max-tables 3")).await;
    let tried: Vec<_> = roomy["steps"].as_array().unwrap().iter().map(|it| &it["tables"]).collect();
    assert_eq!(tried, [1, 2, 3]);
    assert_eq!((&roomy["tables"], &roomy["stopped_by"]), (&3.into(), &"--max-tables".into()));

    let hopeless = target.bench(&format!("{search} --p99-limit 1us")).await;
    assert_eq!((&hopeless["tables"], &hopeless["stopped_by"]), (&0.into(), &Value::Null));

    let full = target.bench(&format!("{search} --p99-limit 10m")).await;
    assert_eq!(full["tables"], 1);
    assert!(full["stopped_by"].as_str().unwrap().contains("LIMIT_REACHED"), "{full}");
}

#[tokio::test]
async fn a_rate_limit_is_waited_for_and_reported() {
    let target = Target::start_with(|config| {
        config.limits.admission_burst = 1.try_into().unwrap();
        config.limits.admission_rate = 4.try_into().unwrap();
    })
    .await;
    let result = target.bench("--tables 2 --pace 0.1 --seconds 0.1").await;
    assert!(result["limited_calls"].as_u64().unwrap() > 0, "{result}");
}

#[tokio::test]
async fn what_cannot_be_measured_is_refused_with_the_cause() {
    // Bound but not listening, so that the port stays closed and stays ours.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let server = format!("--server {}", closed.local_addr().unwrap());
    for (flags, cause) in [
        ("--tables 1", "cannot connect"),
        ("--tables 0", "--tables"),
        ("--seconds 0", "above zero"),
        ("--seconds NaN", "above zero"),
        ("--max-tables 9", "--capacity"),
    ] {
        let error = error_of(bench(&format!("{server} {flags}")).await);
        assert!(error.contains(cause), "{flags}: {error}");
    }
}
