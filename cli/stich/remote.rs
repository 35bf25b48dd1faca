//! The flags that say which server to talk to, and as whom.

use std::{fs, path::PathBuf, time::Duration};

use anyhow::Context;
use stich_client::Client;
use stich_eventlog::MatchId;

use crate::shell::quote;

const DEFAULT_SERVER: &str = "http://127.0.0.1:50051";
/// Someone who mistyped the address should hear of it at once.
const FIRST_PATIENCE: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_secs(20);
/// For a command that follows a match, and should sit out a server's restart.
pub(crate) const LONG_PATIENCE: Duration = Duration::from_secs(10 * 60);

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Server")]
pub(crate) struct Remote {
    /// HOST:PORT, http://… or https://… [default: http://127.0.0.1:50051]
    #[arg(long, env = "STICH_SERVER", value_name = "URL")]
    pub(crate) server: Option<String>,
    /// The operator's token, a host's, a seat's or an invitation
    #[arg(long, env = "STICH_TOKEN", hide_env_values = true, allow_hyphen_values = true)]
    pub(crate) token: Option<String>,
    /// Trust this certificate authority (PEM) in place of the system's
    #[arg(long, env = "STICH_CA_FILE", value_name = "FILE")]
    pub(crate) ca_file: Option<PathBuf>,
}

impl Remote {
    pub(crate) fn address(&self) -> &str {
        self.server.as_deref().unwrap_or(DEFAULT_SERVER)
    }

    /// The contents of `--ca-file`. With [`Self::address`], `stich_client::endpoint` takes it.
    pub(crate) fn ca_pem(&self) -> anyhow::Result<Option<Vec<u8>>> {
        let read = |path: &PathBuf| {
            fs::read(path).with_context(|| format!("cannot read {}", path.display()))
        };
        self.ca_file.as_ref().map(read).transpose()
    }

    /// The flags that take another command to this server, each after a space.
    pub(crate) fn flags(&self) -> String {
        let server = self.server.iter().map(|it| format!(" --server {}", quote(it)));
        let ca_file = self.ca_file.iter().map(|it| format!(" --ca-file {}", quote(it)));
        server.chain(ca_file).collect()
    }

    /// A client with the token, for a server that has answered once.
    pub(crate) async fn connect(&self) -> anyhow::Result<Client> {
        let client = match self.ca_pem()? {
            Some(pem) => Client::new_with_ca(self.address(), &pem)?,
            None => Client::new(self.address())?,
        };
        if let Err(error) = client.with_patience(FIRST_PATIENCE).server_info().await {
            if self.server.is_none() {
                anyhow::bail!("{error}\nStart `stich-server`, or name a server with --server.");
            }
            return Err(error.into());
        }
        let client = client.with_patience(PATIENCE);
        match self.token.as_deref().filter(|token| !token.is_empty()) {
            Some(token) => Ok(client.with_token(token)?),
            None => Ok(client),
        }
    }
}

/// A match, named by itself or as `play` and `stich-replay` take it.
#[derive(Debug, clap::Args)]
#[group(required = true, multiple = false)]
pub(crate) struct Which {
    /// The match's id
    #[arg(value_name = "MATCH")]
    id: Option<MatchId>,
    #[arg(long = "match", value_name = "MATCH", hide = true)]
    flag: Option<MatchId>,
}

impl Which {
    pub(crate) fn id(&self) -> &str {
        self.id.as_ref().or(self.flag.as_ref()).map_or("", MatchId::as_str)
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct Trust {
    /// Refuse a match that this server key has not signed; may be repeated
    #[arg(long = "trust", value_name = "HEXKEY", value_parser = key, help_heading = "Server")]
    keys: Vec<[u8; 32]>,
}

impl Trust {
    pub(crate) fn apply(&self, client: Client) -> Client {
        self.keys.iter().fold(client, |client, &key| client.with_trusted_key(key))
    }
}

pub(crate) fn key(text: &str) -> Result<[u8; 32], &'static str> {
    let bytes = data_encoding::HEXLOWER_PERMISSIVE.decode(text.trim().as_bytes()).ok();
    bytes.and_then(|it| it.try_into().ok()).ok_or(
        "a key is 64 hex digits, as `stich info` shows a server's and `stich key` a player's",
    )
}
