//! Prometheus metrics, on a port of their own.

use std::sync::Arc;

use axum::{Router, routing::get};
use http::{StatusCode, header::CONTENT_TYPE};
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

use crate::{matches::Matches, transport};

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
/// Within the files that `connections` keeps back. One more closes the oldest.
const MOST_CONNECTIONS: u32 = 32;

/// What is counted as it happens. The gauges are read when they are asked for.
#[derive(Clone)]
pub(crate) struct Metrics {
    pub moves: Counter,
    pub folded_events: Counter,
    pub refusals: Family<[(&'static str, &'static str); 1], Counter>,
    pub commit_seconds: Histogram,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            moves: Counter::default(),
            folded_events: Counter::default(),
            refusals: Family::default(),
            commit_seconds: Histogram::new(exponential_buckets(0.000_125, 2.0, 17)),
        }
    }
}

fn render(matches: &Matches) -> String {
    let Metrics { moves, folded_events, refusals, commit_seconds } = matches.metrics.clone();
    let mut registry = Registry::with_prefix("stich");
    registry.register("moves", "Moves made by players, bots and the clock", moves);
    registry.register("folded_events", "Stored events folded to load or look back", folded_events);
    registry.register("refusals", "Calls that were refused, by reason", refusals);
    registry.register("commit_seconds", "From an append until it is durable", commit_seconds);
    for (name, help, value) in [
        ("live_matches", "Matches in memory", matches.live_count() as u64),
        ("open_matches", "Matches that are not over", matches.store.open_matches()),
        ("streams", "Open streams, and Polls", matches.stream_count()),
        ("store_available", "1 while the store takes writes", matches.is_available().into()),
    ] {
        registry.register(name, help, ConstGauge::new(value.cast_signed()));
    }
    let mut text = String::new();
    encode(&mut text, &registry).map(|()| text).unwrap_or_default()
}

/// Runs until it is dropped. `axum::serve` would let idle connections take any number of files.
pub(crate) async fn serve(listener: TcpListener, matches: Arc<Matches>) {
    let router = Router::new()
        .route("/metrics", get(async move || ([(CONTENT_TYPE, OPEN_METRICS)], render(&matches))))
        .fallback((StatusCode::NOT_FOUND, "The metrics are at /metrics\n"));
    if let Err(error) = transport::serve_plain(router.into(), listener, MOST_CONNECTIONS).await {
        tracing::error!(%error, "the metrics' listener has failed");
    }
}
