//! The `ssl…` parameters, with the meanings that they have in libpq.

use std::{path::PathBuf, sync::Arc};

use rustls::{
    ClientConfig,
    crypto::{CryptoProvider, aws_lc_rs},
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    sign::{CertifiedKey, SingleCertAndKey},
    version::TLS13,
};
use tokio_postgres::config::SslMode;

use super::{super::error::PostgresError, parameters::Parameters, verifier::Verifier};

const MODES: [&str; 6] = ["disable", "allow", "prefer", "require", "verify-ca", "verify-full"];

pub(super) fn client(parameters: &Parameters) -> Result<(SslMode, ClientConfig), PostgresError> {
    let root_file = file(parameters, "sslrootcert", "root.crt");
    let wants_system = parameters.get("sslrootcert") == Some("system");
    let is_asked_to_verify = wants_system || parameters.is_in_url("sslrootcert");
    let usual = if is_asked_to_verify { "verify-full" } else { "prefer" };
    let mode = parameters.choice("sslmode", &MODES)?.unwrap_or(usual);
    // Anyone can get a certificate from one of the system's roots, so there only the name counts.
    if wants_system && mode != "verify-full" {
        return Err(PostgresError::Value("sslmode", "verify-full with sslrootcert=system".into()));
    }
    let (roots, checks_name) = match root_file.filter(|_| !wants_system) {
        _ if mode == "disable" => (None, false),
        Some(_) if file(parameters, "sslcrl", "root.crl").is_some() => {
            return Err(PostgresError::NotTaken("the file ~/.postgresql/root.crl".into()));
        }
        Some(path) => (Some(certificates("sslrootcert", path)?), mode == "verify-full"),
        None if mode.starts_with("verify") => {
            (Some(rustls_native_certs::load_native_certs().certs), true)
        }
        None => (None, false),
    };
    if roots.as_ref().is_some_and(Vec::is_empty) {
        return Err(PostgresError::NoRoot);
    }
    let provider = Arc::new(aws_lc_rs::default_provider());
    let verifier = Verifier::new(roots, checks_name, provider.signature_verification_algorithms);
    let oldest = ["TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3"];
    let versions = match parameters.choice("ssl_min_protocol_version", &oldest)? {
        Some("TLSv1.3") => &[&TLS13][..],
        _ => rustls::ALL_VERSIONS,
    };
    let builder = ClientConfig::builder_with_provider(provider.clone())
        .with_protocol_versions(versions)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    let mut config = match file(parameters, "sslcert", "postgresql.crt") {
        Some(path) if mode != "disable" => {
            builder.with_client_cert_resolver(Arc::new(identity(path, parameters, &provider)?))
        }
        _ => builder.with_no_client_auth(),
    };
    config.enable_sni = parameters.choice("sslsni", &["0", "1"])? != Some("0");
    config.alpn_protocols = vec![b"postgresql".into()];
    let mode = match mode {
        "disable" => SslMode::Disable,
        "allow" | "prefer" => SslMode::Prefer,
        _ => SslMode::Require,
    };
    Ok((mode, config))
}

/// The one that is named, else libpq's usual one if it exists.
fn file(parameters: &Parameters, key: &str, usual_name: &str) -> Option<PathBuf> {
    let usual = || Some(std::env::home_dir()?.join(".postgresql").join(usual_name));
    parameters.get(key).map(PathBuf::from).or_else(|| usual().filter(|it| it.exists()))
}

fn certificates(
    key: &'static str,
    path: PathBuf,
) -> Result<Vec<CertificateDer<'static>>, PostgresError> {
    let read = CertificateDer::pem_file_iter(&path).and_then(Iterator::collect);
    read.map_err(|source| PostgresError::File { key, path, source })
}

/// rustls's shorter way would refuse a certificate of X.509 version 1.
fn identity(
    chain: PathBuf,
    parameters: &Parameters,
    provider: &CryptoProvider,
) -> Result<SingleCertAndKey, PostgresError> {
    let chain = certificates("sslcert", chain)?;
    let path = file(parameters, "sslkey", "postgresql.key");
    let path = path.ok_or(PostgresError::Value("sslkey", "given with sslcert".into()))?;
    let key = PrivateKeyDer::from_pem_file(&path);
    let key = key.map_err(|source| PostgresError::File { key: "sslkey", path, source })?;
    Ok(CertifiedKey::new(chain, provider.key_provider.load_private_key(key)?).into())
}
