//! One message, between the caller's form and protobuf.

use bytes::Bytes;
use prost::Message;
use prost_reflect::{DynamicMessage, Kind, MessageDescriptor};
use stich_proto::{Printable, Rejection};
use tokio::sync::Mutex;
use tonic::Status;

/// Past this size, translating a message would hold up the players on the same thread.
const QUICK_BYTES: usize = 64 << 10;
/// serde's errors quote the input.
const MOST_CHARACTERS_QUOTED: usize = 200;

/// Large messages take turns. One may need many times its size in memory, and its job runs on when
/// the caller hangs up, so the limits on calls do not bound them.
static LARGE_REQUESTS: Mutex<()> = Mutex::const_new(());
static LARGE_ANSWERS: Mutex<()> = Mutex::const_new(());

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Codec {
    Json,
    Proto,
}

impl Codec {
    pub(super) async fn read(self, sent: Bytes, kind: MessageDescriptor) -> Result<Bytes, Status> {
        match self {
            Self::Proto => Ok(sent),
            Self::Json => request_work(sent.len(), move || Ok(from_json(&sent, kind)?)).await,
        }
    }

    pub(super) async fn write(
        self,
        proto: Bytes,
        kind: MessageDescriptor,
    ) -> Result<Bytes, Status> {
        let to_json = |proto, kind| {
            anyhow::Ok(serde_json::to_vec(&DynamicMessage::decode(kind, proto)?)?.into())
        };
        let failed = |error| Status::internal(format!("the answer has no JSON form: {error}"));
        match self {
            Self::Proto => Ok(proto),
            Self::Json => {
                work(&LARGE_ANSWERS, proto.len(), move || to_json(proto, kind).map_err(failed))
                    .await
            }
        }
    }
}

pub(super) async fn request_work(
    bytes: usize,
    job: impl FnOnce() -> Result<Bytes, Status> + Send + 'static,
) -> Result<Bytes, Status> {
    work(&LARGE_REQUESTS, bytes, job).await
}

/// Does a job on up to so many bytes, on another thread if they are many.
async fn work(
    turns: &'static Mutex<()>,
    bytes: usize,
    job: impl FnOnce() -> Result<Bytes, Status> + Send + 'static,
) -> Result<Bytes, Status> {
    if bytes <= QUICK_BYTES {
        return job();
    }
    let turn = turns.lock().await;
    let done = tokio::task::spawn_blocking(move || (job(), turn).0).await;
    done.map_err(|error| Status::from_error(error.into()))?
}

fn from_json(json: &[u8], kind: MessageDescriptor) -> Result<Bytes, Rejection> {
    let mut reader = serde_json::Deserializer::from_slice(json);
    let mut track = serde_path_to_error::Track::new();
    let tracked = serde_path_to_error::Deserializer::new(&mut reader, &mut track);
    let read = DynamicMessage::deserialize(kind.clone(), tracked);
    match read.and_then(|message| reader.end().map(|()| message)) {
        Ok(message) => Ok(message.encode_to_vec().into()),
        Err(error) => {
            let (path, mut problem) = (track.path().to_string(), quoted(&error.to_string()));
            let path = path.trim_end_matches(['.', '?']);
            let field = if path.is_empty() { "request" } else { path };
            if problem.starts_with("unrecognized") {
                problem += &format!("; there are {}", choices(kind, path).join(", "));
            }
            Err(Rejection::malformed(quoted(field), problem))
        }
    }
}

/// The fields of the message, or the values of the enum, that a path such as `bots[0].bot` leads to.
fn choices(message: MessageDescriptor, path: &str) -> Vec<String> {
    let inner = |kind: Kind, name: &str| {
        let mut fields = kind.as_message().into_iter().flat_map(MessageDescriptor::fields);
        let field = fields.find(|it| [it.name(), it.json_name()].contains(&name));
        field.map_or_else(|| kind.clone(), |it| it.kind())
    };
    match path.split(['.', '[']).fold(Kind::Message(message), inner) {
        Kind::Message(it) => it.fields().map(|it| it.json_name().to_owned()).collect(),
        Kind::Enum(it) => it.values().map(|it| it.name().to_owned()).collect(),
        _ => Vec::new(),
    }
}

/// Keeps both ends of a long text, since the line and column come last.
fn quoted(text: &str) -> String {
    let half = MOST_CHARACTERS_QUOTED / 2;
    match (text.char_indices().nth(half), text.char_indices().nth_back(half)) {
        (Some((head, _)), Some((tail, _))) if head < tail => {
            format!("{}…{}", Printable(&text[..head]), Printable(&text[tail..]))
        }
        _ => Printable(text).to_string(),
    }
}
