//! `stich-server` through its API: the real program, on real sockets.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../support/api.rs"]
mod api;
#[path = "../support/http.rs"]
mod http1;
#[path = "../support/mod.rs"]
mod support;

mod absence;
mod clocks;
mod http;
mod keys;
mod limits;
mod listing;
mod operating;
mod page;
mod playing;
mod polling;
mod refusals;
mod rematch;
mod replay;
mod reserving;
mod results;
mod retries;
mod seats;
mod secrecy;
mod stepping;
mod words;

use api::Api;
use support::TestServer;

fn serve(flags: &[&str]) -> (TestServer, Api) {
    let server = TestServer::start_with(flags);
    let api = Api::new(&server.url());
    (server, api)
}
