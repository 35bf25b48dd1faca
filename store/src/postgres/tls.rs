//! `sslmode` and `sslrootcert`, with the meanings that they have in libpq.

use std::sync::Arc;

use rustls::{
    ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
    client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
    crypto::{self, WebPkiSupportedAlgorithms},
    pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject},
};
use tokio_postgres::config::SslMode;

use super::error::PostgresError;

#[derive(Default)]
pub(super) struct Wanted {
    mode: Option<String>,
    root_file: Option<String>,
}

/// Takes out of a URL the two parameters that `tokio-postgres` leaves to its caller.
pub(super) fn split_off_parameters(url: &str) -> (String, Wanted) {
    let mut wanted = Wanted::default();
    let after_password = url.find('@').unwrap_or(0);
    let Some(mark) = url[after_password..].find('?').map(|at| after_password + at) else {
        return (url.to_owned(), wanted);
    };
    let decoded =
        |value| Some(percent_encoding::percent_decode_str(value).decode_utf8_lossy().into_owned());
    let mut others = Vec::new();
    for parameter in url[mark + 1..].split('&') {
        match parameter.split_once('=') {
            Some(("sslmode", value)) => wanted.mode = decoded(value),
            Some(("sslrootcert", value)) => wanted.root_file = decoded(value),
            _ => others.push(parameter),
        }
    }
    (format!("{}?{}", &url[..mark], others.join("&")), wanted)
}

impl Wanted {
    /// `verify-ca` checks the host's name too, as does any mode that is given a root certificate.
    pub(super) fn into_client(self) -> Result<(SslMode, ClientConfig), PostgresError> {
        let has_root = self.root_file.is_some();
        let (mode, verifies) = match self.mode.as_deref() {
            Some("disable") => (SslMode::Disable, false),
            None if has_root => (SslMode::Require, true),
            None | Some("prefer" | "allow") => (SslMode::Prefer, has_root),
            Some("require") => (SslMode::Require, has_root),
            Some("verify-ca" | "verify-full") => (SslMode::Require, true),
            Some(_) => return Err(PostgresError::SslMode),
        };
        let provider = Arc::new(crypto::aws_lc_rs::default_provider());
        let unchecked = Arc::new(AnyCertificate(provider.signature_verification_algorithms));
        let builder =
            ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
        let builder = if verifies {
            builder.with_root_certificates(self.roots()?)
        } else {
            builder.dangerous().with_custom_certificate_verifier(unchecked)
        };
        Ok((mode, builder.with_no_client_auth()))
    }

    fn roots(&self) -> Result<RootCertStore, PostgresError> {
        let certificates = match self.root_file.as_deref() {
            None | Some("system") => rustls_native_certs::load_native_certs().certs,
            Some(path) => CertificateDer::pem_file_iter(path)
                .and_then(Iterator::collect)
                .map_err(|source| PostgresError::RootFile { path: path.to_owned(), source })?,
        };
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(certificates);
        if roots.is_empty() {
            return Err(PostgresError::NoRoot);
        }
        Ok(roots)
    }
}

/// Encrypts without asking who the database is, as `prefer` and `require` do.
#[derive(Debug)]
struct AnyCertificate(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
