//! Prometheus metrics, on a port of their own.

use std::{convert::Infallible, sync::Arc, time::Duration};

use bytes::Bytes;
use http::{Response, StatusCode, header::CONTENT_TYPE};
use http_body_util::Full;
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::ConstGauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};
use tokio::net::TcpListener;

use crate::matches::Matches;

/// What is counted as it happens. The gauges are read when they are asked for.
#[derive(Clone)]
pub(crate) struct Metrics {
    pub moves: Counter,
    pub refusals: Family<[(&'static str, &'static str); 1], Counter>,
    pub commit_seconds: Histogram,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            moves: Counter::default(),
            refusals: Family::default(),
            commit_seconds: Histogram::new(exponential_buckets(0.000_125, 2.0, 17)),
        }
    }
}

fn render(matches: &Matches) -> String {
    let Metrics { moves, refusals, commit_seconds } = matches.metrics.clone();
    let mut registry = Registry::with_prefix("stich");
    registry.register("moves", "Moves made by players, bots and the clock", moves);
    registry.register("refusals", "Calls that were refused, by reason", refusals);
    registry.register("commit_seconds", "From an append until it is durable", commit_seconds);
    for (name, help, value) in [
        ("live_matches", "Matches in memory", matches.live_count() as u64),
        ("open_matches", "Matches that are not over", matches.store.open_matches()),
        ("streams", "Open Watch and ExportRecord streams", matches.stream_count().into()),
        ("store_available", "1 while the store takes writes", matches.is_available().into()),
    ] {
        registry.register(name, help, ConstGauge::new(value.cast_signed()));
    }
    let mut text = String::new();
    encode(&mut text, &registry).map(|()| text).unwrap_or_default()
}

/// Runs until it is dropped.
pub(crate) async fn serve(listener: TcpListener, matches: Arc<Matches>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let matches = matches.clone();
        let service = service_fn(move |request| {
            std::future::ready(Ok::<_, Infallible>(respond(request.uri().path(), &matches)))
        });
        let mut builder = http1::Builder::new();
        tokio::spawn(
            builder.timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service),
        );
    }
}

fn respond(path: &str, matches: &Matches) -> Response<Full<Bytes>> {
    let (status, kind, text) = match path {
        "/metrics" => (
            StatusCode::OK,
            "application/openmetrics-text; version=1.0.0; charset=utf-8",
            render(matches),
        ),
        _ => (StatusCode::NOT_FOUND, "text/plain", "The metrics are at /metrics\n".to_owned()),
    };
    let mut response = Response::new(Full::from(text));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, http::HeaderValue::from_static(kind));
    response
}
