//! Connect by hand, and what is refused before a handler sees it. `scripts/integration http` has
//! Connect's own clients.

use std::io::Write;

use data_encoding::{BASE64, BASE64_NOPAD};
use flate2::{Compression, write::GzEncoder};
use prost::Message;
use serde_json::{Value, json};
use tonic::{Code, codec::CompressionEncoding::Gzip};

use crate::{
    api::{v1::match_service_client::MatchServiceClient, *},
    http1::{Answer, begin, send},
    serve,
    support::TestServer,
};

const JSON: &str = "content-type: application/json";
const PROTO: &str = "content-type: application/proto";
const STREAM: &str = "content-type: application/connect+json";
const GRPC_WEB: &str = "content-type: application/grpc-web";
const GZIP: &str = "content-encoding: gzip";
const NEW_MATCH: &str = r#"{"settings": {"bauernheinrich": {}}, "bots": [{}, {}, {}]}"#;

fn target(method: &str) -> String {
    format!("POST /stich.v1.MatchService/{method}")
}

fn post(server: &TestServer, method: &str, headers: &[&str], body: impl AsRef<[u8]>) -> Answer {
    send(server.address(), &target(method), headers, body.as_ref())
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn frame(flags: u8, message: impl AsRef<[u8]>) -> Vec<u8> {
    [&[flags][..], &(message.as_ref().len() as u32).to_be_bytes(), message.as_ref()].concat()
}

#[track_caller]
fn assert_refused(answer: &Answer, status: u16, reason: &str, words: &str) {
    let text = answer.text();
    assert_eq!((answer.status, answer.header("stich-reason")), (status, Some(reason)), "{text}");
    let error = if status == 200 {
        assert_eq!(answer.body, frame(2, &answer.body[5..]), "one frame, which is the last");
        serde_json::from_slice::<Value>(&answer.body[5..]).unwrap()["error"].take()
    } else {
        answer.json()
    };
    assert!(error["message"].as_str().unwrap().contains(words), "{text}");
    let details = error["details"].as_array().unwrap();
    let info = details.iter().find(|it| it["type"] == "google.rpc.ErrorInfo").unwrap();
    assert_eq!(info["debug"]["reason"], reason);
    assert!(text.len() < 4000, "a refusal does not echo a long request");
}

#[tokio::test]
async fn json_and_protobuf_show_what_grpc_shows_to_the_same_token() {
    let (server, api) = serve(&[]);
    let table = api.table(hardenberg(1)).await;
    let request = v1::GetViewRequest { match_id: table[0].id.clone(), sequence: 0 };
    let token = format!("authorization: Bearer {}", table[0].api.token.as_ref().unwrap());
    let expected = table[0].api.get_view(request.clone()).await.unwrap();
    assert_eq!(expected.view.as_ref().unwrap().viewer(), Seat::North);

    let json = json!({ "match_id": request.match_id }).to_string();
    for answer in [
        post(&server, "GetView", &["content-type: Application/JSON; charset=utf-8", &token], &json),
        post(&server, "GetView", &[JSON, GZIP, &token], gzip(&json)),
    ] {
        assert_eq!(answer.header("content-type"), Some("application/json"));
        assert_eq!(answer.json(), stich_proto::to_json(&expected).unwrap());
    }
    let answer = post(&server, "GetView", &[PROTO, &token], request.encode_to_vec());
    assert_eq!(v1::GetViewResponse::decode(&*answer.body), Ok(expected));
    let forged = post(&server, "GetView", &[JSON, "authorization: Bearer x"], &json);
    assert_refused(&forged, 401, "TOKEN_INVALID", "no Stich token");
}

#[test]
fn bad_json_is_refused_with_its_place() {
    let server = TestServer::start();
    let long_name = format!(r#"{{"{}": 1}}"#, "ä".repeat(20_000));
    for (json, words) in [
        ("", "request: EOF"),
        ("{\"settings\":\n{", "at line 2 column 1"),
        ("{} {}", "trailing characters"),
        ("[]", "request: invalid type"),
        (r#"{"bots": [{}, {"nme": 1}]}"#, "bots[1]: unrecognized field name 'nme'"),
        (r#"{"bots": [{"seat": "UP"}]}"#, "bots[0].seat: unrecognized enum value"),
        (r#"{"bots": [{"bot": "search"}]}"#, "there are BOT_UNSPECIFIED, BOT_RANDOM"),
        (r#"{"settings": {"skat": {}}}"#, "there are hardenberg, bauernheinrich"),
        (r#"{"settings": {"turnLimit": "soon"}}"#, "settings.turnLimit: "),
        (r#"{"settings": {"hardenberg": {}, "bauernheinrich": {}}}"#, "oneof"),
        (r#"{"\u001b[2J": 1}"#, "\\u{1b}[2J"),
        (&"[".repeat(60_000), "invalid type"),
        (&format!(r#"{{"bots": {}"#, "[".repeat(60_000)), "bots[0]: invalid type"),
        (&r#"{"settings":"#.repeat(5_000), "settings: unrecognized field"),
        (&long_name, "at line 1 column 40003"),
    ] {
        assert_refused(&post(&server, "CreateMatch", &[JSON], json), 400, "MALFORMED", words);
    }
    let latin1 = post(&server, "JoinMatch", &[JSON], b"{\"name\": \"J\xf6rg\"}");
    assert_refused(&latin1, 400, "MALFORMED", "name: invalid unicode");
}

#[test]
fn a_request_of_the_wrong_form_is_told_the_right_one() {
    let server = TestServer::start();
    let form = "content-type: application/x-www-form-urlencoded";
    let refused = |method, headers: &[&str], status, reason, words| {
        assert_refused(&post(&server, method, headers, "{}"), status, reason, words);
    };
    refused("GetView", &[], 415, "MALFORMED", "takes application/json");
    refused("GetView", &[form], 415, "MALFORMED", "takes application/json");
    refused("GetView", &[STREAM], 415, "MALFORMED", "takes application/json");
    refused("Watch", &[JSON], 415, "MALFORMED", "takes application/connect+json");
    refused("GetView", &["content-type: application/grpc"], 415, "MALFORMED", "needs HTTP/2");
    refused("GetView", &[PROTO], 400, "MALFORMED", "failed to decode");
    refused("GetView", &[JSON, GZIP], 400, "MALFORMED", "is not gzip");
    refused("GetView", &[JSON, "content-encoding: br"], 501, "NOT_SUPPORTED", "gzip");
    refused("GetView", &[JSON, "connect-timeout-ms: 1s"], 400, "MALFORMED", "milliseconds");
    refused("GetView", &[JSON, "connect-protocol-version: 2"], 400, "MALFORMED", "must be 1");
    refused("Shuffle", &[JSON], 404, "NOT_SUPPORTED", "no such call");

    let got = send(server.address(), "GET /stich.v1.MatchService/GetView", &[], &[]);
    assert_refused(&got, 405, "MALFORMED", "POST");
    assert_eq!(got.header("allow"), Some("POST"));
}

#[test]
fn a_stream_is_refused_in_its_last_frame() {
    let server = TestServer::start();
    let unknown = json!({ "matchId": "a".repeat(26) }).to_string();
    for (body, reason, words) in [
        (frame(0, &unknown), "MATCH_NOT_FOUND", "match"),
        (unknown.clone().into(), "MALFORMED", "a byte of flags"),
        (frame(0, &unknown)[..9].into(), "MALFORMED", "ends early"),
        (Vec::new(), "MALFORMED", "Missing request"),
        (frame(0, &unknown).repeat(2), "MALFORMED", "More than one"),
        (frame(1, gzip(&unknown)), "MALFORMED", "connect-content-encoding"),
        (vec![0, 255, 255, 255, 255], "LIMIT_REACHED", "--max-request-bytes"),
    ] {
        assert_refused(&post(&server, "Watch", &[STREAM], body), 200, reason, words);
    }
}

#[test]
fn the_size_limit_holds_however_the_body_comes() {
    let server = TestServer::start_with(&["--max-request-bytes", "2000"]);
    let padded = |length: usize| format!("{NEW_MATCH}{}", " ".repeat(length - NEW_MATCH.len()));
    let create = |headers: &[&str], body: &[u8]| post(&server, "CreateMatch", headers, body);
    assert_eq!(create(&[JSON], padded(2000).as_bytes()).status, 200);
    assert_eq!(create(&[JSON, GZIP], &gzip(padded(2000))).status, 200);

    let start = |header| begin(server.address(), &target("CreateMatch"), &[JSON, header]);
    let mut chunked = start("transfer-encoding: chunked");
    write!(chunked, "7d1\r\n{}\r\n0\r\n\r\n", padded(2001)).unwrap();
    for answer in [
        create(&[JSON], padded(2001).as_bytes()),
        create(&[JSON, GZIP], &gzip(padded(2001))),
        Answer::read(chunked),
        // More than the sockets hold, so this is still writing when the refusal is made.
        create(&[PROTO], &vec![0; 30 << 20]),
    ] {
        assert_refused(&answer, 429, "LIMIT_REACHED", "2000 bytes in a request");
        assert_eq!(answer.header("retry-after"), None);
    }
    let answer = create(&[GRPC_WEB], &frame(0, vec![0; 30 << 20]));
    assert_eq!(answer.header("stich-reason"), Some("LIMIT_REACHED"));
}

#[test]
fn a_file_has_its_own_limit_which_base64_does_not_count_against() {
    let record = include_bytes!("../cases/hardenberg.stich");
    let server = TestServer::start_with(&["--max-request-bytes=100", "--max-file-bytes=300000"]);
    let audit = |file: &[u8], headers: &[&str]| {
        let json = json!({ "source": { "file": BASE64.encode(file) } }).to_string();
        let body = if headers.contains(&GZIP) { gzip(json) } else { json.into() };
        send(server.address(), "POST /stich.v1.ReplayService/AuditMatch", headers, &body)
    };
    for headers in [&[JSON][..], &[JSON, GZIP]] {
        assert_eq!(audit(record, headers).json()["verdict"], "VERDICT_VALID");
        assert_refused(&audit(&[0; 299_900], headers), 400, "MALFORMED", "file");
        assert_refused(&audit(&[0; 300_001], headers), 429, "LIMIT_REACHED", "--max-file-bytes");
    }
}

#[tokio::test]
async fn a_refusal_speaks_the_language_that_is_asked_for() {
    let (server, api) = serve(&[]);
    let id = &api.table(hardenberg(1)).await[0].id;
    let join = json!({ "matchId": id, "name": "Emil" }).to_string();
    for body in [&join, "{"] {
        let error = post(&server, "JoinMatch", &[JSON, "stich-language: de"], body).json();
        let details = error["details"].as_array().unwrap();
        let words = details.iter().find(|it| it["type"] == "google.rpc.LocalizedMessage").unwrap();
        let encoded = BASE64_NOPAD.decode(words["value"].as_str().unwrap().as_bytes()).unwrap();
        let decoded = tonic_types::pb::LocalizedMessage::decode(&*encoded).unwrap();
        assert_eq!(words["debug"], json!({ "locale": "de", "message": decoded.message }));
    }
}

/// Starts a call whose body does not come.
fn stalled(server: &TestServer, header: &str) -> Answer {
    let headers = [JSON, "content-length: 2", header];
    Answer::read(begin(server.address(), &target("GetView"), &headers))
}

#[test]
fn a_body_that_stalls_is_refused_and_may_be_sent_again() {
    let answer = stalled(&TestServer::start_with(&["--call-timeout", "1s"]), "accept: */*");
    assert_refused(&answer, 429, "LIMIT_REACHED", "500ms of silence");
    assert_eq!(answer.header("retry-after"), Some("1"));
}

#[test]
fn a_callers_own_deadline_ends_the_call_without_a_reason() {
    let answer = stalled(&TestServer::start(), "connect-timeout-ms: 50");
    assert_eq!((answer.status, answer.header("stich-reason")), (504, None));
    assert_eq!(answer.json()["code"], "deadline_exceeded");
}

#[tokio::test]
async fn a_body_on_its_way_counts_as_a_call() {
    let (server, api) = serve(&["--max-calls", "1", "--call-timeout", "10min"]);
    let headers = [JSON, "content-length: 2", "expect: 100-continue"];
    let waiting = begin(server.address(), &target("GetView"), &headers);
    waiting.peek(&mut [0]).unwrap();
    assert_eq!(reason(api.get_server_info(Default::default()).await), Reason::LimitReached);
    let second = post(&server, "GetServerInfo", &[JSON], "{}");
    assert_refused(&second, 429, "LIMIT_REACHED", "--max-calls");
}

#[test]
fn other_paths_say_what_is_here() {
    let server = TestServer::start();
    let get = |target| send(server.address(), target, &[], &[]);
    assert_eq!((get("GET /healthz?probe").status, get("HEAD /healthz").status), (200, 200));
    assert!(get("GET /help").text().contains("/stich.v1.MatchService/CreateMatch\n"));
    assert_refused(&get("GET /api/matches"), 404, "NOT_SUPPORTED", "GET /help lists");
}

#[test]
fn a_page_from_an_allowed_origin_can_read_a_refusal() {
    let server = TestServer::start_with(&["--allow-origin", "https://table.example:443"]);
    let answer = post(&server, "GetView", &[JSON, "origin: https://table.example"], "{");
    assert_eq!(answer.header("access-control-allow-origin"), Some("https://table.example"));
    assert!(answer.header("access-control-expose-headers").unwrap().contains("stich-reason"));
}

#[test]
fn a_forwarded_address_is_believed_only_from_a_trusted_proxy() {
    for (network, is_believed) in [("127.0.0.0/8", true), ("192.0.2.9", false)] {
        let flags = ["--admission-rate=1", "--admission-burst=1", "--trusted-proxy", network];
        let server = TestServer::start_with(&flags);
        let is_limited = |forwarded: String| {
            let header = format!("x-forwarded-for: {forwarded}");
            post(
                &server,
                "JoinMatch",
                &[JSON, &header],
                json!({ "matchId": "a".repeat(26) }).to_string(),
            )
            .status
                == 429
        };
        assert_eq!((0..50).any(|n| is_limited(format!("198.51.100.{n}"))), !is_believed);
        assert!((0..50).any(|n| is_limited(format!("203.0.113.{n}, 192.0.2.1"))));
    }
}

#[tokio::test]
async fn grpc_takes_gzip_up_to_the_size_limit() {
    let (_server, api) = serve(&[]);
    let mut client = MatchServiceClient::new(api.channel).send_compressed(Gzip);
    client.create_match(create_request(bauernheinrich(), 0)).await.unwrap();
    let large = v1::GetViewRequest { match_id: "a".repeat(1 << 20), sequence: 0 };
    assert_eq!(reason(client.get_view(large).await), Reason::LimitReached);
}

#[tokio::test]
async fn an_unknown_grpc_call_is_unimplemented_with_a_reason() {
    let (_server, api) = serve(&[]);
    for path in ["/stich.v1.MatchService/Shuffle", "/stich.v9.MatchService/Act", "/"] {
        let mut raw = tonic::client::Grpc::new(api.channel.clone());
        raw.ready().await.unwrap();
        let codec = tonic_prost::ProstCodec::<(), ()>::default();
        let answer = raw.unary(tonic::Request::new(()), path.parse().unwrap(), codec).await;
        assert_eq!(answer.as_ref().unwrap_err().code(), Code::Unimplemented);
        assert_eq!(reason(answer), Reason::NotSupported);
    }
}

#[test]
fn each_of_tonics_own_refusals_has_a_reason() {
    let server = TestServer::start();
    let (text, zstd) = ("content-type: application/grpc-web-text", "grpc-encoding: zstd");
    for path in [target("GetServerInfo"), "POST /grpc.health.v1.Health/Check".into()] {
        for (headers, body, reason) in [
            (&[GRPC_WEB, zstd][..], frame(1, ""), "NOT_SUPPORTED"),
            (&[GRPC_WEB, "grpc-encoding: gzip"], frame(1, "no gzip at all"), "MALFORMED"),
            (&[GRPC_WEB], frame(1, ""), "MALFORMED"),
            (&[GRPC_WEB], frame(7, ""), "MALFORMED"),
            (&[GRPC_WEB], frame(0, "").repeat(2), "MALFORMED"),
            (&[GRPC_WEB], frame(0, [255]), "MALFORMED"),
            (&[GRPC_WEB], vec![0; 3], "MALFORMED"),
            (&[GRPC_WEB], Vec::new(), "MALFORMED"),
            (&[text], b"!!!!!!!!".into(), "MALFORMED"),
            (&[GRPC_WEB], vec![0, 255, 0, 0, 0], "LIMIT_REACHED"),
        ] {
            let answer = send(server.address(), &path, headers, &body);
            assert_eq!(answer.header("stich-reason"), Some(reason), "{path} {body:?} {answer:?}");
            assert_eq!(answer.header("x-accel-buffering"), Some("no"));
            assert_eq!(answer.header("grpc-accept-encoding").is_some(), headers.contains(&zstd));
        }
    }
}
