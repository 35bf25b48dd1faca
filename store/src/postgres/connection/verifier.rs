//! Checks the database's certificate. rustls's own verifier refuses what the recipes in
//! PostgreSQL's manual make: a certificate that is its own authority, one of X.509 version 1, and
//! one with the host in its common name alone. Those are judged here, and all others by rustls.

use rustls::{
    CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{WebPkiSupportedAlgorithms, verify_tls13_signature_with_raw_key},
    pki_types::{CertificateDer, ServerName, SignatureVerificationAlgorithm, UnixTime},
    server::ParsedCertificate,
};
use x509_cert::{
    Certificate, Version,
    der::{
        Decode, Encode,
        oid::{
            AssociatedOid,
            db::{rfc4519::CN, rfc5280::ID_KP_SERVER_AUTH},
        },
    },
    ext::pkix::{BasicConstraints, ExtendedKeyUsage, KeyUsage, NameConstraints, SubjectAltName},
};

#[derive(Debug)]
pub(super) struct Verifier {
    /// `None` encrypts without asking who the database is.
    roots: Option<(RootCertStore, Vec<Certificate>)>,
    checks_name: bool,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Verifier {
    pub(super) fn new(
        roots: Option<Vec<CertificateDer<'static>>>,
        checks_name: bool,
        algorithms: WebPkiSupportedAlgorithms,
    ) -> Self {
        let roots = roots.map(|ders| {
            let (mut store, mut parsed) = (RootCertStore::empty(), Vec::new());
            for der in ders {
                let Ok(root) = parse(&der) else { continue };
                // rustls takes a root on trust, whatever it says of itself.
                let constraints = root.tbs_certificate.get::<BasicConstraints>();
                let denies_authority = matches!(constraints, Ok(Some((_, it))) if !it.ca);
                if is_current(&root, UnixTime::now()) && !denies_authority {
                    store.add_parsable_certificates([der]);
                }
                parsed.push(root);
            }
            (store, parsed)
        });
        Self { roots, checks_name, algorithms }
    }

    /// Whether a leaf of version 1 leads to a root, through the intermediates in their order.
    fn has_path(&self, chain: &[Certificate], roots: &[Certificate], now: UnixTime) -> bool {
        for (below, subject) in chain.iter().enumerate() {
            let vouches = |issuer: &Certificate| {
                may_issue(issuer, below)
                    && is_current(issuer, now)
                    && self.has_signed(issuer, subject)
            };
            if roots.iter().any(vouches) {
                return true;
            }
            if !chain.get(below + 1).is_some_and(vouches) {
                break;
            }
        }
        false
    }

    fn has_signed(&self, issuer: &Certificate, subject: &Certificate) -> bool {
        let signed = subject.tbs_certificate.to_der().unwrap_or_default();
        issuer.tbs_certificate.subject == subject.tbs_certificate.issuer
            && verifies(self.algorithms.all, issuer, &signed, subject.signature.raw_bytes())
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf_der: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let Some((store, roots)) = &self.roots else { return Ok(ServerCertVerified::assertion()) };
        let (leaf, modern) = (parse(leaf_der)?, ParsedCertificate::try_from(leaf_der));
        if !is_current(&leaf, now) {
            return Err(CertificateError::Expired.into());
        }
        if roots.contains(&leaf) {
            // It is trusted as it is.
        } else if leaf.tbs_certificate.issuer == leaf.tbs_certificate.subject && may_issue(&leaf, 0)
        {
            return Err(CertificateError::UnknownIssuer.into());
        } else if leaf.tbs_certificate.version == Version::V1 {
            let chain: Vec<_> =
                [leaf_der].into_iter().chain(intermediates).flat_map(parse).collect();
            self.has_path(&chain, roots, now)
                .then_some(())
                .ok_or(CertificateError::UnknownIssuer)?;
        } else {
            let (leaf, all) = (modern.as_ref().map_err(Clone::clone)?, self.algorithms.all);
            verify_server_cert_signed_by_trust_anchor(leaf, store, intermediates, now, all)?;
        }
        if self.checks_name && has_extension::<SubjectAltName>(&leaf) {
            verify_server_name(&modern?, name)?;
        } else if self.checks_name {
            // Nothing has held a common name against an authority's constraints.
            let is_free = |it: &Certificate| !has_extension::<NameConstraints>(it);
            let all_are_free = roots.iter().all(is_free)
                && intermediates.iter().all(|it| parse(it).is_ok_and(|it| is_free(&it)));
            if !all_are_free || !has_common_name(&leaf, &name.to_str()) {
                let (expected, presented) =
                    (name.to_owned(), vec![leaf.tbs_certificate.subject.to_string()]);
                return Err(CertificateError::NotValidForNameContext { expected, presented }.into());
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let of_scheme = self.algorithms.mapping.iter().find(|(it, _)| *it == signed.scheme);
        let algorithms = of_scheme.map_or(&[][..], |(_, algorithms)| algorithms);
        verifies(algorithms, &parse(certificate)?, message, signed.signature())
            .then(HandshakeSignatureValid::assertion)
            .ok_or(CertificateError::BadSignature.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let key = parse(certificate)?.tbs_certificate.subject_public_key_info.to_der();
        let key = key.map_err(|_| CertificateError::BadEncoding)?.into();
        verify_tls13_signature_with_raw_key(message, &key, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

fn parse(der: &CertificateDer<'_>) -> Result<Certificate, CertificateError> {
    Certificate::from_der(der).map_err(|_| CertificateError::BadEncoding)
}

/// By any of these algorithms that is for the signer's kind of key.
fn verifies(
    algorithms: &[&dyn SignatureVerificationAlgorithm],
    signer: &Certificate,
    message: &[u8],
    signature: &[u8],
) -> bool {
    let key = &signer.tbs_certificate.subject_public_key_info;
    let kind = key.algorithm.to_der().unwrap_or_default();
    algorithms.iter().any(|it| {
        kind.ends_with(&it.public_key_alg_id())
            && it.verify_signature(key.subject_public_key.raw_bytes(), message, signature).is_ok()
    })
}

fn is_current(certificate: &Certificate, now: UnixTime) -> bool {
    let validity = certificate.tbs_certificate.validity;
    let [from, to] = [validity.not_before, validity.not_after].map(|it| it.to_unix_duration());
    (from.as_secs()..=to.as_secs()).contains(&now.as_secs())
}

/// An authority, with room for so many below it, and with no condition that goes unchecked here.
fn may_issue(certificate: &Certificate, authorities_below: usize) -> bool {
    let fields = &certificate.tbs_certificate;
    let has_room = |most: u8| authorities_below <= most.into();
    let is_authority = matches!(fields.get::<BasicConstraints>(),
        Ok(Some((_, it))) if it.ca && it.path_len_constraint.is_none_or(has_room));
    let signs =
        fields.get::<KeyUsage>().is_ok_and(|it| it.is_none_or(|(_, it)| it.key_cert_sign()));
    let is_for_servers = (fields.get::<ExtendedKeyUsage>())
        .is_ok_and(|it| it.is_none_or(|(_, it)| it.0.contains(&ID_KP_SERVER_AUTH)));
    let mut critical = fields.extensions.iter().flatten().filter(|it| it.critical);
    is_authority
        && signs
        && is_for_servers
        && !has_extension::<NameConstraints>(certificate)
        && critical.all(|it| [BasicConstraints::OID, KeyUsage::OID].contains(&it.extn_id))
}

fn has_extension<E: AssociatedOid>(certificate: &Certificate) -> bool {
    certificate.tbs_certificate.extensions.iter().flatten().any(|it| it.extn_id == E::OID)
}

/// A leading `*` stands for one label.
fn has_common_name(certificate: &Certificate, host: &str) -> bool {
    let mut attributes = certificate.tbs_certificate.subject.0.iter().flat_map(|it| it.0.iter());
    let Some(name) = attributes.find(|it| it.oid == CN).map(|it| it.value.value()) else {
        return false;
    };
    match (name.strip_prefix(b"*."), host.split_once('.')) {
        (Some(domain), Some((_, of_host))) => domain.eq_ignore_ascii_case(of_host.as_bytes()),
        _ => name.eq_ignore_ascii_case(host.as_bytes()),
    }
}
