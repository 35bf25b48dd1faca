//! Four players, who play one match after another with one move in flight.

use std::{ops::Range, time::Duration};

use anyhow::{Context, Result};
use stich_proto::v1::{MatchStatus, Seat};
use tokio::time::{Instant, sleep_until};
use tonic::transport::Endpoint;

use crate::seat::{Connection, SeatClient, SeatStream};

pub(crate) struct SimulatedTable {
    connections: Vec<Connection>,
    running: RunningMatch,
}

struct RunningMatch {
    match_id: String,
    clients: Vec<SeatClient>,
    streams: Vec<SeatStream>,
}

impl SimulatedTable {
    /// Connects and deals. There is a server for each seat.
    pub(crate) async fn open(servers: Vec<&Endpoint>, signs: bool) -> Result<Self> {
        let mut connections = Vec::new();
        for server in servers {
            connections.push(Connection::open(server, signs).await?);
        }
        Ok(Self { running: RunningMatch::deal(&connections).await?, connections })
    }

    /// Moves for this span of time, and returns how long each move took to reach all four seats.
    ///
    /// With a pace, that time counts from when the move was due. A server that stalls is then
    /// charged for every move that it held up, and not only for the one in flight.
    pub(crate) async fn play(
        &mut self,
        Range { start, end }: Range<Instant>,
        pace: Option<Duration>,
    ) -> Result<Vec<Duration>> {
        let mut latencies = Vec::new();
        let mut due = pace.map(|pace| start + pace.mul_f64(fastrand::f64()));
        while due.unwrap_or_else(Instant::now) < end {
            if self.running.is_over() {
                for stream in &mut self.running.streams {
                    stream.close().await;
                }
                self.running = RunningMatch::deal(&self.connections).await?;
            }
            if let Some(due) = due {
                sleep_until(due).await;
            }
            let (sent, seen) = self.running.make_move().await?;
            latencies.push(seen - due.unwrap_or(sent));
            due = due.zip(pace).map(|(due, pace)| due + pace);
        }
        Ok(latencies)
    }
}

impl RunningMatch {
    async fn deal(connections: &[Connection]) -> Result<Self> {
        let mut host = connections.first().context("a table has no players")?.clone();
        let match_id = host.create().await?;
        let (mut clients, mut streams, mut dealt) = (Vec::new(), Vec::new(), 0);
        for (connection, seat) in connections.iter().zip(Seat::ALL) {
            let (client, sequence) = connection.clone().join(&match_id, seat).await?;
            clients.push(client);
            dealt = sequence;
        }
        for client in &mut clients {
            streams.push(client.watch(&match_id, dealt).await?);
        }
        Ok(Self { match_id, clients, streams })
    }

    fn is_over(&self) -> bool {
        self.streams.iter().any(|stream| stream.view.status() == MatchStatus::Over)
    }

    /// When the move was sent, and when the last of the four streams showed it.
    async fn make_move(&mut self) -> Result<(Instant, Instant)> {
        let mut seats = self.clients.iter_mut().zip(&self.streams);
        let (client, stream) = seats
            .find(|(_, stream)| !stream.view.legal_moves.is_empty())
            .context("no seat is on turn in a running match")?;
        let request = client.choose(&self.match_id, &stream.view);
        let sequence = request.after + 1;
        let all_see = async {
            for stream in &mut self.streams {
                stream.see(sequence).await?;
            }
            Ok(Instant::now())
        };
        let sent = Instant::now();
        let ((), seen) = tokio::try_join!(client.act(request), all_see)?;
        Ok((sent, seen))
    }
}
