//! What an operator sees: flags, TLS, health, reflection, metrics, logs and shutdown.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    time::Duration,
};

use tonic::transport::{Certificate, Channel, ClientTlsConfig};
use tonic_health::pb::{
    HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient,
};

use crate::{
    api::*,
    serve,
    support::{SERVER, TestServer, command},
};

/// One HTTP/1.1 exchange. `head` is the request line and any headers.
fn http(address: &str, head: &str, body: &[u8]) -> String {
    let mut socket = TcpStream::connect(address).unwrap();
    let length = body.len();
    write!(socket, "{head}\r\nhost: test\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n")
        .unwrap();
    socket.write_all(body).unwrap();
    let mut response = Vec::new();
    socket.read_to_end(&mut response).unwrap();
    String::from_utf8_lossy(&response).into_owned()
}

#[test]
fn every_flag_has_a_variable_and_is_in_the_manual() {
    let help = String::from_utf8(command(SERVER).arg("--help").output().unwrap().stdout).unwrap();
    let manual = include_str!("../../docs/operating.md");
    let flags: Vec<_> =
        help.lines().filter_map(|line| line.strip_prefix("      --")?.split(' ').next()).collect();
    assert!(flags.len() > 20, "{help}");
    for flag in flags {
        assert!(
            help.contains(&format!("STICH_{}", flag.to_uppercase().replace('-', "_"))),
            "{flag}"
        );
        assert!(manual.contains(&format!("`--{flag}")), "{flag}");
    }
}

#[tokio::test]
async fn only_the_operator_creates_matches_where_a_variable_says_so() {
    let mut server = TestServer::stopped(&[]);
    let mut program = command(SERVER);
    program.env("STICH_OPERATOR_ONLY", "1");
    server.try_start_as(program).unwrap();
    let (api, request) = (Api::new(&server.url()), create_request(bauernheinrich(), 0));
    assert_eq!(reason(api.create_match(request.clone()).await), Reason::TokenMissing);
    let created = api.with(&server.operator_token()).create(bauernheinrich(), 0).await;
    assert_eq!(
        reason(api.with(&created.host_token).create_match(request).await),
        Reason::NotAllowed
    );
    api.join(&created.match_id, "Anna").await;
}

#[test]
fn a_taken_port_or_data_folder_is_refused_in_words() {
    let server = TestServer::start();
    let second = server.run(&["--listen", "127.0.0.1:0"]);
    assert!(String::from_utf8_lossy(&second.stderr).contains("is in use by a running server"));
    let third = TestServer::stopped(&[]).run(&["--listen", server.address()]);
    assert!(String::from_utf8_lossy(&third.stderr).contains("cannot listen on 127.0.0.1"));
    assert_eq!((second.status.code(), third.status.code()), (Some(1), Some(1)));
}

#[tokio::test]
async fn tls_is_served_and_plain_text_is_not() {
    let mut server = TestServer::stopped(&[]);
    let identity = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let (cert, key) = (server.folder().join("cert.pem"), server.folder().join("key.pem"));
    fs::write(&cert, identity.cert.pem()).unwrap();
    fs::write(&key, "nonsense").unwrap();
    server.flags =
        vec![format!("--tls-cert={}", cert.display()), format!("--tls-key={}", key.display())];
    assert!(server.try_start().unwrap_err().contains("are no PEM certificate and its key"));
    fs::write(&key, identity.signing_key.serialize_pem()).unwrap();
    server.flags.extend(["--admission-rate=1".into(), "--admission-burst=1".into()]);
    server.restart();

    assert!(Api::new(&server.url()).get_server_info(Default::default()).await.is_err());
    let (mut caller, mut answer) = (TcpStream::connect(server.address()).unwrap(), Vec::new());
    caller.write_all(&[0x16, 3, 1, 0, 4, 1, 0, 0, 0]).unwrap();
    caller.read_to_end(&mut answer).unwrap();
    assert_eq!(answer.first(), Some(&0x15), "an empty hello is answered with an alert");

    let tls = ClientTlsConfig::new().ca_certificate(Certificate::from_pem(identity.cert.pem()));
    let endpoint = Channel::from_shared(format!("https://{}", server.address())).unwrap();
    let channel = endpoint.tls_config(tls.domain_name("localhost")).unwrap().connect_lazy();
    let api = Api { channel, token: None, language: None };
    let creates = (0..200).map(|_| api.create_match(create_request(bauernheinrich(), 0)));
    let answers = futures_util::future::join_all(creates).await;
    assert!(answers.iter().any(Result::is_ok));
    let refused = answers.into_iter().find(Result::is_err);
    assert_eq!(
        reason(refused.unwrap()),
        Reason::LimitReached,
        "the address is known under TLS too"
    );
}

#[tokio::test]
async fn health_and_both_versions_of_reflection_are_served() {
    let (_server, api) = serve(&[]);
    for service in ["", "stich.v1.MatchService"] {
        let request = HealthCheckRequest { service: service.into() };
        let answer = HealthClient::new(api.channel.clone()).check(request).await.unwrap();
        assert_eq!(answer.into_inner().status(), ServingStatus::Serving);
    }
    macro_rules! reflect {
        ($version:ident) => {{
            use tonic_reflection::pb::$version::{
                self as pb, server_reflection_request::MessageRequest,
            };
            let message_request = Some(MessageRequest::ListServices(String::new()));
            let request = pb::ServerReflectionRequest { host: String::new(), message_request };
            let mut client =
                pb::server_reflection_client::ServerReflectionClient::new(api.channel.clone());
            let answers =
                client.server_reflection_info(futures_util::stream::iter([request])).await;
            format!("{:?}", answers.unwrap().into_inner().message().await.unwrap())
        }};
    }
    assert!(reflect!(v1).contains("stich.v1.MatchService"));
    assert!(reflect!(v1alpha).contains("stich.v1.MatchService"));
}

#[test]
fn grpc_web_is_open_to_the_allowed_origins_alone() {
    let server = TestServer::start_with(&["--allow-origin", "https://table.example/"]);
    let call = |method: &str, origin: &str| {
        let head = format!(
            "{method} /stich.v1.MatchService/GetView HTTP/1.1\r\norigin: {origin}\r\n\
             content-type: application/grpc-web+proto\r\naccess-control-request-method: POST\r\n\
             access-control-request-headers: authorization"
        );
        http(server.address(), &head, if method == "POST" { &[0; 5] } else { &[] })
    };
    let allowed = "access-control-allow-origin: https://table.example\r\n";
    let preflight = call("OPTIONS", "https://table.example");
    assert!(
        preflight.contains(allowed) && preflight.contains("allow-headers: authorization"),
        "{preflight}"
    );
    let answer = call("POST", "https://table.example");
    assert!(answer.contains(allowed) && answer.contains("stich-reason: MALFORMED"), "{answer}");
    assert!(!call("OPTIONS", "https://other.example").contains("access-control-allow-origin"));
}

#[tokio::test]
async fn metrics_count_moves_refusals_commits_streams_and_only_the_matches_in_use() {
    let (mut server, api) = serve(&["--metrics-listen", "127.0.0.1:0"]);
    let address = server.read_metrics_address();
    let shows = async |line: &str| {
        eventually(async || {
            let text = http(&address, "GET /metrics HTTP/1.1", &[]);
            if text.lines().any(|it| it == line) { Ok(()) } else { Err(text) }
        })
        .await;
    };
    let table = api.table(hardenberg(1)).await;
    table[1].make_a_move().await.unwrap();
    assert_eq!(reason(table[1].act_now("7H").await), Reason::NotYourTurn);
    let stream = api.follow(&table[0].id, 0).await.unwrap();
    shows("stich_moves_total 1").await;
    shows("stich_refusals_total{reason=\"NOT_YOUR_TURN\"} 1").await;
    shows("stich_commit_seconds_count 6").await;
    shows("stich_streams 1").await;
    shows("stich_live_matches 1").await;
    shows("stich_open_matches 1").await;

    drop(stream);
    let abort = v1::AbortMatchRequest { match_id: table[0].id.clone(), note: String::new() };
    api.with(&server.operator_token()).abort_match(abort).await.unwrap();
    shows("stich_streams 0").await;
    shows("stich_live_matches 0").await;
    assert_eq!(api.view(&table[0].id).await.sequence, 7, "it is loaded again on demand");
}

#[test]
fn the_metrics_port_names_its_one_path_and_closes_the_oldest_of_many_idle_connections() {
    let mut server = TestServer::start_with(&["--metrics-listen", "127.0.0.1:0"]);
    let address = server.read_metrics_address();
    let mut idle: Vec<_> = (0..40).map(|_| TcpStream::connect(&address).unwrap()).collect();
    let metrics = http(&address, "GET /metrics HTTP/1.1", &[]);
    assert!(metrics.contains("content-type: application/openmetrics-text;"), "{metrics}");
    let other = http(&address, "GET / HTTP/1.1", &[]);
    assert!(other.starts_with("HTTP/1.1 404") && other.contains("are at /metrics"), "{other}");
    idle[0].set_read_timeout(Some(Duration::from_secs(20))).unwrap();
    assert_eq!(idle[0].read(&mut [0]).unwrap(), 0);
}

#[tokio::test]
async fn json_logs_are_one_object_a_line_with_the_match_id() {
    let (mut server, api) = serve(&["--log-format", "json", "--log-level", "trace"]);
    let created = api.create(bauernheinrich(), 4).await;
    api.with(&created.host_token).until_over(&created.match_id).await;
    server.stop();
    let log = server.log();
    let lines: Vec<serde_json::Value> =
        log.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    assert!(
        lines.iter().any(|it| it["message"] == "over" && it["match_id"] == created.match_id),
        "{log}"
    );
    assert!(!log.contains(created.host_token.rsplit('.').next().unwrap()));
}

#[tokio::test(flavor = "multi_thread")]
async fn sigterm_ends_streams_with_a_reason_and_exits_despite_a_caller_that_hangs() {
    let (mut server, api) = serve(&[]);
    let id = api.create(bauernheinrich(), 0).await.match_id;
    let mut stream = api.follow(&id, 0).await.unwrap();
    stream.message().await.unwrap();
    let mut hanging = TcpStream::connect(server.address()).unwrap();
    hanging.write_all(b"POST /stich.v1.MatchService/Act HTTP/1.1\r\n").unwrap();

    server.signal(rustix::process::Signal::TERM);
    assert_eq!(reason(stream.message().await), Reason::ShuttingDown);
    assert_eq!(server.wait().code(), Some(0));
}
