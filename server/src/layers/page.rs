//! The browser's app, from inside the binary. `web/build.mjs` makes its files.

use std::{io::Write, net::SocketAddr, sync::OnceLock};

use bytes::Bytes;
use data_encoding::HEXLOWER;
use flate2::{Compression, write::GzEncoder};
use http::{HeaderValue, Request, Response, StatusCode, header};
use serde_json::json;
use sha2::{Digest, Sha256};
use tonic::body::Body;

use super::connect::whole;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

pub(crate) struct Page([File; 5]);

struct File {
    path: &'static str,
    kind: &'static str,
    content: Bytes,
    /// Made for the first caller, so that a server which shows no page spends nothing on it.
    prepared: OnceLock<Prepared>,
}

struct Prepared {
    hash: String,
    gzipped: Option<Bytes>,
}

impl Page {
    pub(crate) fn new(invite_address: Option<SocketAddr>) -> Self {
        let file = |path, kind, content| File { path, kind, content, prepared: OnceLock::new() };
        macro_rules! built {
            ($name:literal) => {
                Bytes::from_static(include_bytes!(concat!("../../../web/dist/", $name)))
            };
        }
        let invite_origin = invite_address.map(|it| format!("http://{it}"));
        let config = json!({ "inviteOrigin": invite_origin }).to_string();
        Self([
            file("/", "text/html; charset=utf-8", built!("index.html")),
            file("/table.js", "text/javascript; charset=utf-8", built!("table.js")),
            file("/table.css", "text/css; charset=utf-8", built!("table.css")),
            file("/icon.svg", "image/svg+xml", built!("icon.svg")),
            file("/config.json", "application/json", config.into()),
        ])
    }

    /// `None` for a path that is none of its files.
    pub(super) fn answer(&self, request: &Request<Body>) -> Option<Response<Body>> {
        let file = self.0.iter().find(|it| it.path == request.uri().path())?;
        let Prepared { hash, gzipped } = file.prepared.get_or_init(|| file.prepare());
        let tag = &format!("W/\"{hash}\"");
        let says = |name, word: &str| {
            let mut values = request.headers().get_all(name).iter().flat_map(|it| it.to_str());
            values.any(|it| it.split(',').any(|it| it.trim() == word))
        };
        let gzipped = gzipped.as_ref().filter(|_| says(header::ACCEPT_ENCODING, "gzip"));
        let (status, body) = match says(header::IF_NONE_MATCH, tag) {
            true => (StatusCode::NOT_MODIFIED, Bytes::new()),
            false => (StatusCode::OK, gzipped.unwrap_or(&file.content).clone()),
        };
        let mut response = whole(status, file.kind, body);
        // The page names its script and its styles with their hash.
        let is_named_for_good = request.uri().query() == Some(&format!("v={hash}"));
        let cache = if is_named_for_good { "max-age=31536000, immutable" } else { "no-cache" };
        let headers = response.headers_mut();
        headers
            .extend(gzipped.map(|_| (header::CONTENT_ENCODING, HeaderValue::from_static("gzip"))));
        headers.extend(HeaderValue::from_str(tag).map(|it| (header::ETAG, it)));
        for (name, value) in [
            (header::CACHE_CONTROL, cache),
            (header::VARY, "accept-encoding"),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ] {
            headers.insert(name, HeaderValue::from_static(value));
        }
        Some(response)
    }
}

impl File {
    fn prepare(&self) -> Prepared {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        let gzipped = encoder.write_all(&self.content).and_then(|()| encoder.finish());
        let hash = HEXLOWER.encode(&Sha256::digest(&self.content)[..8]);
        Prepared { hash, gzipped: gzipped.ok().map(Bytes::from) }
    }
}
