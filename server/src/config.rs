//! The server's flags. Each has a `STICH_*` variable too.

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs},
    num::NonZeroU32,
    path::{Path, PathBuf},
    time::Duration,
};

use clap::{Args, builder::BoolishValueParser, value_parser};
use http::HeaderValue;
use ipnet::IpNet;

const DEFAULT: Limits = Limits {
    max_request_bytes: 64 << 10,
    max_file_bytes: 8 << 20,
    max_open_matches: 100_000,
    max_streams: 100_000,
    max_spectators: 10_000,
    max_match_spectators: 1_000,
    max_joins: 1_000,
    max_calls: 10_000,
    max_replay_calls: 16,
    max_connections: 100_000,
    min_free_disk: None,
    admission_rate: NonZeroU32::new(200).unwrap(),
    admission_burst: NonZeroU32::new(2_000).unwrap(),
    call_timeout: Duration::from_secs(10),
    idle_limit: Duration::from_secs(24 * 3600),
};

/// How to serve.
#[derive(Clone, Args)]
pub struct Config {
    /// The address to serve on. Port 0 takes a free one
    #[arg(long, env = "STICH_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:50051", value_parser = address)]
    pub listen: SocketAddr,

    #[command(flatten)]
    pub storage: Storage,

    /// Serve TLS with this certificate chain (PEM)
    #[arg(long, env = "STICH_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    pub tls_cert: Option<PathBuf>,

    /// The certificate's private key (PEM)
    #[arg(long, env = "STICH_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    pub tls_key: Option<PathBuf>,

    /// Let pages from this origin call the server, or from any with `*`. Can be repeated
    #[arg(long, env = "STICH_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',', value_parser = origin)]
    pub allow_origin: Vec<HeaderValue>,

    /// Believe X-Forwarded-For from this address or network, such as 10.0.0.0/8. Can be repeated
    #[arg(long, env = "STICH_TRUSTED_PROXY", value_name = "NETWORK", value_delimiter = ',', value_parser = network)]
    pub trusted_proxy: Vec<IpNet>,

    /// Only the operator's token may create matches
    #[arg(long, env = "STICH_OPERATOR_ONLY", value_parser = BoolishValueParser::new())]
    pub operator_only: bool,

    /// Do not serve the page for playing, replaying and auditing at /
    #[arg(long, env = "STICH_NO_PAGE", value_parser = BoolishValueParser::new())]
    pub no_page: bool,

    /// The host that the page's links name when it is opened on the server's own computer.
    #[arg(skip)]
    pub invite_host: Option<IpAddr>,

    /// Delete each match once it has been over for this long, as in 90days [default: never]
    #[arg(long, env = "STICH_KEEP", value_name = "TIME", value_parser = duration)]
    pub keep: Option<Duration>,

    /// Serve Prometheus metrics on this address, at /metrics
    #[arg(long, env = "STICH_METRICS_LISTEN", value_name = "ADDR", value_parser = address)]
    pub metrics_listen: Option<SocketAddr>,

    #[command(flatten, next_help_heading = "Limits")]
    pub limits: Limits,
}

impl Config {
    /// Serves this data folder on a free port of this machine.
    pub fn local(data: impl AsRef<Path>) -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 0).into(),
            storage: Storage {
                data: data.as_ref().to_owned(),
                key_file: None,
                store: None,
                trust_fsync_off: false,
            },
            tls_cert: None,
            tls_key: None,
            allow_origin: Vec::new(),
            trusted_proxy: Vec::new(),
            operator_only: false,
            no_page: false,
            invite_host: None,
            keep: None,
            metrics_listen: None,
            limits: Limits::default(),
        }
    }
}

/// Where matches and the key are kept. It has no `Debug`, since the URL may hold a password.
#[derive(Clone, Args)]
pub struct Storage {
    /// The data folder
    #[arg(
        long,
        env = "STICH_DATA",
        value_name = "DIR",
        default_value = "./stich-data",
        global = true
    )]
    pub data: PathBuf,

    /// The server's one secret. It is created for a new store [default: DIR/server.key]
    #[arg(long, env = "STICH_KEY_FILE", value_name = "FILE", global = true)]
    pub key_file: Option<PathBuf>,

    /// Keep matches in PostgreSQL, not in the data folder: postgres://USER:PASSWORD@HOST/DATABASE
    #[arg(long, env = "STICH_STORE", value_name = "URL", global = true, hide_env_values = true)]
    pub store: Option<String>,

    /// Vouch that the database is durable although it runs with fsync off, as Neon does
    #[arg(long, env = "STICH_TRUST_FSYNC_OFF", global = true, value_parser = BoolishValueParser::new())]
    pub trust_fsync_off: bool,
}

impl Storage {
    pub(crate) fn key_path(&self) -> PathBuf {
        self.key_file.clone().unwrap_or_else(|| self.data.join("server.key"))
    }
}

/// Past any of these counts, whoever holds the most gets `LIMIT_REACHED` at once.
#[derive(Debug, Clone, Copy, Args)]
pub struct Limits {
    /// The size of a request
    #[arg(long, env = "STICH_MAX_REQUEST_BYTES", value_name = "N", default_value_t = DEFAULT.max_request_bytes)]
    pub max_request_bytes: usize,

    /// The size of a request to ReplayService, which may carry a file
    #[arg(long, env = "STICH_MAX_FILE_BYTES", value_name = "N", default_value_t = DEFAULT.max_file_bytes)]
    pub max_file_bytes: usize,

    /// Matches that are not over
    #[arg(long, env = "STICH_MAX_OPEN_MATCHES", value_name = "N", default_value_t = DEFAULT.max_open_matches)]
    pub max_open_matches: u64,

    /// Streams in all. Spectators get half of them at most
    #[arg(long, env = "STICH_MAX_STREAMS", value_name = "N", default_value_t = DEFAULT.max_streams)]
    pub max_streams: u32,

    /// Streams of spectators, in all
    #[arg(long, env = "STICH_MAX_SPECTATORS", value_name = "N", default_value_t = DEFAULT.max_spectators)]
    pub max_spectators: u32,

    /// Streams of spectators, for one match
    #[arg(long, env = "STICH_MAX_MATCH_SPECTATORS", value_name = "N", default_value_t = DEFAULT.max_match_spectators)]
    pub max_match_spectators: u32,

    /// Joins in one lobby, where players can leave and come back; 4 to 10000
    #[arg(long, env = "STICH_MAX_JOINS", value_name = "N", default_value_t = DEFAULT.max_joins, value_parser = value_parser!(u32).range(4..=10_000))]
    pub max_joins: u32,

    /// Calls being answered at once. Seated players have as many again, and again for Act
    #[arg(long, env = "STICH_MAX_CALLS", value_name = "N", default_value_t = DEFAULT.max_calls, value_parser = value_parser!(u32).range(1..))]
    pub max_calls: u32,

    /// Calls to ReplayService at once, each of which may hold a file
    #[arg(long, env = "STICH_MAX_REPLAY_CALLS", value_name = "N", default_value_t = DEFAULT.max_replay_calls, value_parser = value_parser!(u32).range(1..))]
    pub max_replay_calls: u32,

    /// Connections, and fewer where the limit on open files is lower. Past it, whoever has the most
    /// loses one
    #[arg(long, env = "STICH_MAX_CONNECTIONS", value_name = "N", default_value_t = DEFAULT.max_connections, value_parser = value_parser!(u32).range(1..))]
    pub max_connections: u32,

    /// Refuse new matches when the data folder's disk has fewer bytes free [default: a twentieth
    /// of the disk, and at most 512 MiB]
    #[arg(long, env = "STICH_MIN_FREE_DISK", value_name = "BYTES")]
    pub min_free_disk: Option<u64>,

    /// Creates, joins and games of bots alone a second, for one address. The operator's are not counted
    #[arg(long, env = "STICH_ADMISSION_RATE", value_name = "N", default_value_t = DEFAULT.admission_rate)]
    pub admission_rate: NonZeroU32,

    /// The same in a burst
    #[arg(long, env = "STICH_ADMISSION_BURST", value_name = "N", default_value_t = DEFAULT.admission_burst)]
    pub admission_burst: NonZeroU32,

    /// The time to answer a call, after which it gets STORE_UNAVAILABLE
    #[arg(long, env = "STICH_CALL_TIMEOUT", value_name = "TIME", default_value = "10s", value_parser = duration)]
    pub call_timeout: Duration,

    /// Abort a match in which no player has acted for this long, or for twice its turn, call or
    /// cut limit if that is longer
    #[arg(long, env = "STICH_IDLE_LIMIT", value_name = "TIME", default_value = "1day", value_parser = duration)]
    pub idle_limit: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        DEFAULT
    }
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let first = text.to_socket_addrs().ok().and_then(|all| all.min());
    first.ok_or_else(|| "expected a host and a port, such as 127.0.0.1:50051 or [::]:50051".into())
}

fn network(text: &str) -> Result<IpNet, String> {
    let text = text.trim();
    let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    network.map_err(|_| "expected an IP address or a network, such as ::1 or 10.0.0.0/8".into())
}

fn origin(text: &str) -> Result<HeaderValue, String> {
    let text = text.trim().trim_end_matches('/').to_ascii_lowercase();
    // A browser leaves out the port that goes with the scheme.
    let usual_port = if text.starts_with("https:") { ":443" } else { ":80" };
    let text = text.strip_suffix(usual_port).unwrap_or(&text);
    let is_origin = text.split_once("://").is_some_and(|(_, host)| !host.contains(['/', '*']));
    let value =
        HeaderValue::from_str(text).ok().filter(|_| is_origin || text == "*" || text == "null");
    value.ok_or_else(|| {
        "expected an origin without a path, such as https://example.org, or *".into()
    })
}

fn duration(text: &str) -> Result<Duration, String> {
    const TEN_YEARS: Duration = Duration::from_secs(3650 * 24 * 3600);
    match humantime::parse_duration(text) {
        Ok(duration) if duration.is_zero() || duration > TEN_YEARS => {
            Err("must be more than zero, and at most 3650days".into())
        }
        other => other.map_err(|error| error.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        limits: Limits,
    }

    #[test]
    fn the_flags_default_to_the_librarys_limits() {
        let flags = Flags::parse_from(["stich-server"]);
        assert_eq!(format!("{:?}", flags.limits), format!("{:?}", Limits::default()));
    }

    #[test]
    fn an_origin_is_taken_as_a_browser_sends_it() {
        assert_eq!(origin("https://Example.org/").unwrap(), "https://example.org");
        assert_eq!(origin("https://example.org:443").unwrap(), "https://example.org");
        assert_eq!(origin("http://[::1]:80/").unwrap(), "http://[::1]");
        assert_eq!(origin("http://example.org:443").unwrap(), "http://example.org:443");
        assert!(origin("example.org").is_err());
        assert!(origin("https://example.org/table").is_err());
    }
}
