//! How the browser's page is served. `scripts/integration browser` plays on it.

use std::io::Read;

use flate2::read::GzDecoder;

use crate::{http1::send, support::TestServer};

#[test]
fn the_page_names_files_that_are_compressed_and_kept_for_good() {
    let server = TestServer::start();
    let get = |path: &str, headers| send(server.address(), &format!("GET /{path}"), headers, &[]);
    let page = get("", &[]);
    assert_eq!(page.header("content-type"), Some("text/html; charset=utf-8"));
    assert_eq!(page.header("cache-control"), Some("no-cache"));
    let policy = page.header("content-security-policy").unwrap();
    assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"), "{policy}");

    let html = page.text();
    let named: Vec<_> = html.split('"').filter(|it| it.contains("?v=")).collect();
    assert_eq!(named.len(), 2, "the script and the styles");
    for path in named {
        let (plain, packed) = (get(path, &[]), get(path, &["accept-encoding: br, gzip"]));
        assert_eq!(plain.header("content-encoding"), None);
        assert_eq!(packed.header("content-encoding"), Some("gzip"));
        assert_eq!(packed.header("cache-control"), Some("max-age=31536000, immutable"));
        let mut unpacked = Vec::new();
        GzDecoder::new(&packed.body[..]).read_to_end(&mut unpacked).unwrap();
        assert!(unpacked == plain.body && packed.body.len() < plain.body.len() / 2);
    }
    assert_eq!(get("table.js?v=other", &[]).header("cache-control"), Some("no-cache"));
}

#[test]
fn a_page_that_the_browser_has_is_not_sent_again() {
    let server = TestServer::start();
    let get = |headers: &[&str]| send(server.address(), "GET /", headers, &[]);
    let again = get(&[&format!("if-none-match: {}", get(&[]).header("etag").unwrap())]);
    assert_eq!((again.status, again.body.len()), (304, 0));
    assert_eq!(get(&["if-none-match: W/\"older\""]).status, 200);
}

#[test]
fn without_the_page_the_root_lists_the_calls() {
    let server = TestServer::start_with(&["--no-page"]);
    let get = |target| send(server.address(), target, &[], &[]);
    assert!(get("GET /").text().contains("/stich.v1.MatchService/CreateMatch\n"));
    assert_eq!(get("GET /table.js").status, 404);
}
