//! TLS for HTTP/2 and HTTP/1.1. tonic's own offers HTTP/2 alone.

use std::{io, path::Path, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use futures_util::{Stream, StreamExt};
use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        ServerConfig,
        crypto::aws_lc_rs,
        pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    },
    server::TlsStream,
};
use tokio_util::task::AbortOnDropHandle;

use crate::connections::Connection;

#[derive(Clone)]
pub(crate) struct Tls {
    acceptor: TlsAcceptor,
    handshake_timeout: Duration,
}

impl Tls {
    pub(crate) fn load(cert: &Path, key: &Path, handshake_timeout: Duration) -> Result<Self> {
        let read = |path: &Path| {
            std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
        };
        let config = configure(&read(cert)?, &read(key)?).with_context(|| {
            format!("{} and {} are no PEM certificate and its key", cert.display(), key.display())
        })?;
        Ok(Self { acceptor: Arc::new(config).into(), handshake_timeout })
    }

    /// Each handshake has a task of its own, so that a slow one holds up no other.
    pub(crate) fn accept(
        self,
        connections: impl Stream<Item = io::Result<Connection>>,
    ) -> impl Stream<Item = io::Result<TlsStream<Connection>>> {
        connections
            .map(move |it| AbortOnDropHandle::new(tokio::spawn(self.clone().handshake(it))))
            .buffer_unordered(usize::MAX)
            .filter_map(async |done| {
                let failed = |error: &_| tracing::debug!(%error, "a TLS handshake has failed");
                done.ok()?.inspect_err(failed).ok().map(Ok)
            })
    }

    async fn handshake(
        self,
        accepted: io::Result<Connection>,
    ) -> io::Result<TlsStream<Connection>> {
        tokio::time::timeout(self.handshake_timeout, self.acceptor.accept(accepted?)).await?
    }
}

fn configure(cert: &[u8], key: &[u8]) -> Result<ServerConfig> {
    let chain = CertificateDer::pem_slice_iter(cert).collect::<Result<_, _>>()?;
    let mut config = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, PrivateKeyDer::from_pem_slice(key)?)?;
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(config)
}
