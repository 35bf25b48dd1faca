//! The real server behind the proxy.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use ed25519_dalek::SigningKey;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use stich_proto::v1::match_service_client::MatchServiceClient;
use stich_server::{Config, Server};
use tokio::sync::{Mutex, watch};
use tonic::{Request, Status, transport::Channel};

type Stub = MatchServiceClient<Channel>;

/// A way to the server, whichever port it has since its last start.
#[derive(Clone)]
pub(crate) struct Upstream(watch::Receiver<Option<Stub>>);

impl Upstream {
    pub(crate) fn stub(&self) -> Result<Stub, Status> {
        self.0.borrow().clone().ok_or_else(|| Status::unavailable("the server is down"))
    }
}

/// A request with a bearer token.
pub(crate) fn authorized<T>(token: &str, message: T) -> Request<T> {
    let mut request = Request::new(message);
    if let Ok(value) = format!("Bearer {token}").parse() {
        request.metadata_mut().insert("authorization", value);
    }
    request
}

pub(crate) struct Backend {
    server: Mutex<Option<Server>>,
    stub: watch::Sender<Option<Stub>>,
    data: PathBuf,
    copy: PathBuf,
}

impl Backend {
    /// A server that is not running yet, and will keep its data under `folder`.
    pub(crate) fn new(folder: &Path) -> Self {
        let (data, copy) = (folder.join("data"), folder.join("copy"));
        Self { server: Mutex::new(None), stub: watch::Sender::new(None), data, copy }
    }

    pub(crate) fn upstream(&self) -> Upstream {
        Upstream(self.stub.subscribe())
    }

    pub(crate) async fn start(&self) -> Result<()> {
        self.start_in(&self.data).await
    }

    pub(crate) async fn stop(&self) {
        self.stub.send_replace(None);
        if let Some(server) = self.server.lock().await.take() {
            server.stop().await;
        }
    }

    /// Restarts the server, and keeps a copy of all that it has stored so far.
    pub(crate) async fn keep_copy(&self) -> Result<()> {
        self.stop().await;
        copy_folder(&self.data, &self.copy).context("cannot copy the server's data")?;
        self.start().await
    }

    /// Restarts the server on that copy: it has the same key, and has forgotten what came after.
    pub(crate) async fn roll_back(&self) -> Result<()> {
        self.stop().await;
        self.start_in(&self.copy).await
    }

    /// The key that signs the server's receipts. How it follows from the key file is part of the
    /// stored format.
    pub(crate) fn signing_key(&self) -> Result<SigningKey> {
        let text = fs::read_to_string(self.data.join("server.key"));
        let text = text.context("cannot read the server's key file")?;
        let hex = text.lines().find_map(|line| line.strip_prefix("stich.v1 key "));
        let secret =
            data_encoding::HEXLOWER.decode(hex.context("the server has no key")?.as_ref())?;
        let mac = Hmac::<Sha256>::new_from_slice(&secret)?.chain_update("stich.v1 signing key\0");
        Ok(SigningKey::from_bytes(&mac.finalize().into_bytes().into()))
    }

    async fn start_in(&self, data: &Path) -> Result<()> {
        let config = Config::local(data);
        let server = Server::start(config).await.context("cannot start a server")?;
        let channel = Channel::from_shared(format!("http://{}", server.address()))?.connect_lazy();
        *self.server.lock().await = Some(server);
        self.stub.send_replace(Some(Stub::new(channel)));
        Ok(())
    }
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (kind, target) = (entry.file_type()?, to.join(entry.file_name()));
        if kind.is_dir() {
            copy_folder(&entry.path(), &target)?;
        } else if kind.is_file() {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}
