//! Checks the database's certificate. rustls's own verifier refuses what the recipes in
//! PostgreSQL's manual make: a certificate that is its own authority, one of X.509 version 1, and
//! one with the host in its common name alone.

use rustls::{
    CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{
        WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature,
        verify_tls13_signature_with_raw_key,
    },
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::ParsedCertificate,
};
use x509_cert::{
    Version,
    der::{Encode, oid::db::rfc4519::CN},
    ext::pkix::{NameConstraints, SubjectAltName},
};

use super::chain::{self, Certificate};

#[derive(Debug)]
pub(super) struct Verifier {
    /// `None` encrypts without asking who the database is.
    roots: Option<Vec<Certificate>>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Verifier {
    pub(super) fn new(
        roots: Option<Vec<CertificateDer<'static>>>,
        checks_name: bool,
        algorithms: WebPkiSupportedAlgorithms,
    ) -> Self {
        Self { roots: roots.as_deref().map(readable), checks_name, algorithms }
    }

    fn check_issuers(
        &self,
        leaf: &Certificate,
        intermediates: &[Certificate],
        roots: &[Certificate],
        now: UnixTime,
    ) -> Result<(), Error> {
        let algorithms = self.algorithms.all;
        let path = chain::path(leaf, intermediates, roots, now, algorithms);
        let Some([_, between @ .., root]) = path.as_deref() else {
            return Err(CertificateError::UnknownIssuer.into());
        };
        // rustls holds alternative names against an authority's constraints, but no common name.
        let is_constrained = between.iter().chain([root]).any(|it| it.has::<NameConstraints>());
        if is_constrained && !leaf.has::<SubjectAltName>() {
            return Err(CertificateError::NotValidForName.into());
        }
        if leaf.fields.version == Version::V1 && !is_constrained {
            return Ok(());
        }
        let mut anchor = RootCertStore::empty();
        anchor.add(root.der.clone())?;
        let between: Vec<_> = between.iter().map(|it| it.der.clone()).collect();
        let leaf = ParsedCertificate::try_from(&leaf.der)?;
        verify_server_cert_signed_by_trust_anchor(&leaf, &anchor, &between, now, algorithms)
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let Some(roots) = &self.roots else { return Ok(ServerCertVerified::assertion()) };
        let leaf = Certificate::parse(leaf)?;
        if !leaf.is_current(now) {
            return Err(CertificateError::Expired.into());
        }
        if !leaf.may_serve() {
            return Err(CertificateError::InvalidPurpose.into());
        }
        if !roots.iter().any(|it| it.der == leaf.der) {
            self.check_issuers(&leaf, &readable(intermediates), roots, now)?;
        }
        if self.checks_name {
            check_name(&leaf, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if ParsedCertificate::try_from(certificate).is_ok() {
            return verify_tls12_signature(message, certificate, signed, &self.algorithms);
        }
        let of_scheme = self.algorithms.mapping.iter().find(|(it, _)| *it == signed.scheme);
        let algorithms = of_scheme.map_or(&[][..], |(_, algorithms)| algorithms);
        Certificate::parse(certificate)?
            .verifies(message, signed.signature(), algorithms)
            .then(HandshakeSignatureValid::assertion)
            .ok_or(CertificateError::BadSignature.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if ParsedCertificate::try_from(certificate).is_ok() {
            return verify_tls13_signature(message, certificate, signed, &self.algorithms);
        }
        let key = Certificate::parse(certificate)?.fields.subject_public_key_info.to_der();
        let key = key.map_err(|_| CertificateError::BadEncoding)?.into();
        verify_tls13_signature_with_raw_key(message, &key, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

fn readable(certificates: &[CertificateDer<'_>]) -> Vec<Certificate> {
    certificates.iter().flat_map(Certificate::parse).collect()
}

fn check_name(leaf: &Certificate, name: &ServerName<'_>) -> Result<(), Error> {
    if leaf.has::<SubjectAltName>() {
        return verify_server_name(&ParsedCertificate::try_from(&leaf.der)?, name);
    }
    if has_common_name(leaf, &name.to_str()) {
        return Ok(());
    }
    let (expected, presented) = (name.to_owned(), vec![leaf.fields.subject.to_string()]);
    Err(CertificateError::NotValidForNameContext { expected, presented }.into())
}

/// A leading `*` stands for one label.
fn has_common_name(certificate: &Certificate, host: &str) -> bool {
    let mut attributes = certificate.fields.subject.0.iter().flat_map(|it| it.0.iter());
    let Some(name) = attributes.find(|it| it.oid == CN).map(|it| it.value.value()) else {
        return false;
    };
    match (name.strip_prefix(b"*."), host.split_once('.')) {
        (Some(domain), Some((_, of_host))) => domain.eq_ignore_ascii_case(of_host.as_bytes()),
        _ => name.eq_ignore_ascii_case(host.as_bytes()),
    }
}
