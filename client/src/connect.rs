//! From an address as people write it to a connection's settings.

use std::{net::IpAddr, time::Duration};

use stich_proto::Printable;
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint, Uri};

use crate::{Error, error::root_cause};

const CONNECT_LIMIT: Duration = Duration::from_secs(5);
/// Together, well within a usual turn. A ping may have to wait behind an upload.
const PING_INTERVAL: Duration = Duration::from_secs(4);
const PING_LIMIT: Duration = Duration::from_secs(8);

/// Internal to Stich's own programs: the endpoint that a [`Client`](crate::Client) would use.
pub fn endpoint(address: &str, ca_pem: Option<&[u8]>) -> Result<Endpoint, Error> {
    let invalid = |problem: &str| {
        Error::Invalid(format!("\"{}\" is no server address: {problem}", Printable(address)))
    };
    let address = address.trim();
    let url = match (address.contains("://"), ca_pem) {
        (true, _) => address.to_owned(),
        (false, None) => format!("http://{address}"),
        (false, Some(_)) => format!("https://{address}"),
    };
    let uri: Uri = url.parse().map_err(|_| invalid("write HOST:PORT or https://HOST"))?;
    let host = uri.host().unwrap_or_default();
    if host.is_empty() || host.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(invalid("it names no host"));
    }
    if uri.port().is_none() && uri.authority().is_some_and(|it| it.as_str() != host) {
        return Err(invalid("after the host there may only be a port, up to 65535"));
    }
    if uri.path() != "/" || uri.query().is_some() {
        return Err(invalid("it must not have a path"));
    }
    let endpoint = Endpoint::from(uri.clone())
        .connect_timeout(CONNECT_LIMIT)
        .http2_keep_alive_interval(PING_INTERVAL)
        .keep_alive_timeout(PING_LIMIT);
    let tls = match (uri.scheme_str(), ca_pem) {
        (Some("http"), None) => return Ok(endpoint),
        (Some("http"), Some(_)) => return Err(invalid("a CA certificate needs https://")),
        (Some("https"), None) => ClientTlsConfig::new().with_native_roots(),
        (Some("https"), Some(pem)) => ClientTlsConfig::new().ca_certificate(certificate(pem)?),
        _ => return Err(invalid("it must start with http:// or https://")),
    };
    endpoint
        .tls_config(tls)
        .map_err(|error| Error::Invalid(format!("cannot set up TLS: {}", root_cause(&error))))
}

/// tonic would take a file without any certificate, and then trust nobody.
fn certificate(pem: &[u8]) -> Result<Certificate, Error> {
    if String::from_utf8_lossy(pem).contains("-----BEGIN CERTIFICATE-----") {
        Ok(Certificate::from_pem(pem))
    } else {
        Err(Error::Invalid("the CA file holds no certificate in PEM form".into()))
    }
}

/// Internal to Stich's own programs: explains what rustls says of the certificate that a plain
/// `openssl req -x509` makes.
pub fn in_plain_words(cause: String, url: &str) -> String {
    if !cause.contains("CaUsedAsEndEntity") {
        return cause;
    }
    let uri: Uri = url.parse().unwrap_or_default();
    let host = uri.host().unwrap_or("HOST").trim_matches(['[', ']']);
    let kind = if host.parse::<IpAddr>().is_ok() { "IP" } else { "DNS" };
    format!(
        "the server's certificate is marked as an authority's (CA:TRUE), which a server's must not \
         be. Make one that works, for the server and for those who trust it, with: openssl req \
         -x509 -newkey rsa:2048 -nodes -days 365 -keyout key.pem -out cert.pem -subj /CN=stich \
         -addext basicConstraints=CA:FALSE -addext subjectAltName={kind}:{host}"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_host_and_port_means_plain_http() {
        for (address, url) in
            [("localhost:50051", "http://localhost:50051/"), (" [::1]:7 ", "http://[::1]:7/")]
        {
            assert_eq!(endpoint(address, None).unwrap().uri().to_string(), url);
        }
    }

    #[test]
    fn a_bad_address_is_refused_with_the_cause() {
        for (address, cause) in [
            ("", "HOST:PORT"),
            ("two words", "HOST:PORT"),
            ("50051", "no host"),
            (":50051", "no host"),
            ("localhost:99999", "65535"),
            ("ftp://localhost", "http://"),
            ("http://localhost/stich", "path"),
        ] {
            let message = endpoint(address, None).unwrap_err().to_string();
            assert!(message.contains(cause), "{address}: {message}");
        }
    }
}
