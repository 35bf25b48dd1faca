//! The way from a certificate to a root, by the conditions that OpenSSL sets for libpq. rustls
//! knows no certificate of X.509 version 1, and reads neither key usage nor a root's own limits.

use std::collections::VecDeque;

use rustls::{
    CertificateError,
    pki_types::{CertificateDer, SignatureVerificationAlgorithm, UnixTime},
};
use x509_cert::{
    TbsCertificate, Version,
    der::{
        AnyRef, Decode, Encode,
        oid::{AssociatedOid, ObjectIdentifier, db::rfc5280::ID_KP_SERVER_AUTH},
    },
    ext::pkix::{
        BasicConstraints, CertificatePolicies, ExtendedKeyUsage, InhibitAnyPolicy, KeyUsage,
        NameConstraints, PolicyConstraints, PolicyMappings, SubjectAltName,
    },
};

pub(super) type Algorithms<'a> = &'a [&'a dyn SignatureVerificationAlgorithm];

/// Any other extension that is marked critical makes a certificate unfit. libpq asks for no policy.
const UNDERSTOOD: [ObjectIdentifier; 9] = [
    BasicConstraints::OID,
    CertificatePolicies::OID,
    ExtendedKeyUsage::OID,
    InhibitAnyPolicy::OID,
    KeyUsage::OID,
    NameConstraints::OID,
    PolicyConstraints::OID,
    PolicyMappings::OID,
    SubjectAltName::OID,
];

#[derive(Debug)]
pub(super) struct Certificate {
    pub(super) der: CertificateDer<'static>,
    pub(super) fields: TbsCertificate,
    signature: Vec<u8>,
}

/// The shortest, with the leaf first and the root last. Name constraints are left to the caller.
pub(super) fn path<'a>(
    leaf: &'a Certificate,
    intermediates: &'a [Certificate],
    roots: &'a [Certificate],
    now: UnixTime,
    algorithms: Algorithms<'_>,
) -> Option<Vec<&'a Certificate>> {
    let mut unused = Vec::from_iter(intermediates);
    let mut paths = VecDeque::from([vec![leaf]]);
    while let Some(path) = paths.pop_front() {
        let subject = *path.last()?;
        // An authority that only passes its name on to a new key does not count.
        let authorities = path[1..].iter().filter(|it| !it.is_self_issued()).count();
        let vouches = |issuer: &Certificate, is_root| {
            issuer.has_signed(subject, algorithms)
                && issuer.is_current(now)
                && issuer.may_issue(authorities, is_root)
        };
        let up_to = |issuer| [&path[..], &[issuer]].concat();
        if let Some(root) = roots.iter().find(|it| vouches(it, true)) {
            return Some(up_to(root));
        }
        paths.extend(unused.extract_if(.., |it| vouches(it, false)).map(up_to));
    }
    None
}

impl Certificate {
    pub(super) fn parse(der: &CertificateDer<'_>) -> Result<Self, CertificateError> {
        let it = x509_cert::Certificate::from_der(der).or(Err(CertificateError::BadEncoding))?;
        let signature = it.signature.raw_bytes().into();
        Ok(Self { der: der.clone().into_owned(), fields: it.tbs_certificate, signature })
    }

    pub(super) fn has<E: AssociatedOid>(&self) -> bool {
        self.fields.extensions.iter().flatten().any(|it| it.extn_id == E::OID)
    }

    pub(super) fn is_current(&self, now: UnixTime) -> bool {
        let validity = self.fields.validity;
        let [from, to] = [validity.not_before, validity.not_after].map(|it| it.to_unix_duration());
        (from.as_secs()..=to.as_secs()).contains(&now.as_secs())
    }

    pub(super) fn may_serve(&self) -> bool {
        self.is_fit(|it| it.digital_signature() || it.key_encipherment() || it.key_agreement())
    }

    /// By any of these algorithms that is for this certificate's kind of key.
    pub(super) fn verifies(&self, message: &[u8], signature: &[u8], by: Algorithms<'_>) -> bool {
        let key = &self.fields.subject_public_key_info;
        let (kind, key) = (key.algorithm.to_der().unwrap_or_default(), &key.subject_public_key);
        by.iter().any(|it| {
            kind.ends_with(&it.public_key_alg_id())
                && it.verify_signature(key.raw_bytes(), message, signature).is_ok()
        })
    }

    fn is_self_issued(&self) -> bool {
        self.fields.issuer == self.fields.subject
    }

    fn has_signed(&self, subject: &Self, by: Algorithms<'_>) -> bool {
        // The bytes as they came: the fields, written anew, may differ from what was signed.
        let signed = || <[AnyRef<'_>; 3]>::from_der(&subject.der)?[0].to_der();
        self.fields.subject == subject.fields.issuer
            && signed().is_ok_and(|it| self.verifies(&it, &subject.signature, by))
    }

    fn may_issue(&self, authorities_below: usize, is_root: bool) -> bool {
        let fields = &self.fields;
        let has_room = |most: u8| authorities_below <= most.into();
        let is_authority = match fields.get::<BasicConstraints>() {
            Ok(Some((_, it))) => it.ca && it.path_len_constraint.is_none_or(has_room),
            // An old root says so by its key usage, or has no means to.
            Ok(None) if fields.version == Version::V1 => is_root && self.is_self_issued(),
            Ok(None) => is_root && self.has::<KeyUsage>(),
            Err(_) => false,
        };
        is_authority && self.is_fit(KeyUsage::key_cert_sign)
    }

    /// For that use of its key, on a server's behalf.
    fn is_fit(&self, allows: impl Fn(&KeyUsage) -> bool) -> bool {
        let fields = &self.fields;
        let mut critical = fields.extensions.iter().flatten().filter(|it| it.critical);
        fields.get::<KeyUsage>().is_ok_and(|it| it.is_none_or(|(_, it)| allows(&it)))
            && (fields.get::<ExtendedKeyUsage>())
                .is_ok_and(|it| it.is_none_or(|(_, it)| it.0.contains(&ID_KP_SERVER_AUTH)))
            && critical.all(|it| UNDERSTOOD.contains(&it.extn_id))
    }
}
