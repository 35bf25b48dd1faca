//! The flags that say which server to talk to, and as whom.

use std::{fs, path::PathBuf, time::Duration};

use anyhow::Context;
use stich_client::Client;

const DEFAULT_SERVER: &str = "http://127.0.0.1:50051";
/// Someone who mistyped the address should hear of it at once.
const FIRST_PATIENCE: Duration = Duration::from_secs(1);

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
        match self.token.as_deref().filter(|token| !token.is_empty()) {
            Some(token) => Ok(client.with_token(token)?),
            None => Ok(client),
        }
    }
}
