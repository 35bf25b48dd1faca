//! A seat's secrets, and the file that carries them over a restart.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use data_encoding::HEXLOWER;
use ed25519_dalek::SigningKey;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use stich_files::{Access, StagedFile};
use stich_proto::{Hash, Printable, v1};

use crate::{Error, Join};

const FORMAT: &str = "stich-client seat";
const VERSION: u64 = 1;
const SIZE_LIMIT_BYTES: u64 = 64 << 10;

/// All that is needed to ask for a seat again, or to carry on in it.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedSeat {
    format: String,
    version: u64,
    /// Sent again, unchanged, until it is answered.
    #[serde(with = "message")]
    pub request: v1::JoinMatchRequest,
    #[serde(with = "hex")]
    pub(crate) entropy: [u8; 32],
    /// The secret.
    #[serde(with = "hex")]
    pub signing_key: [u8; 32],
    /// Without its view. The token is empty until the request is answered.
    #[serde(with = "message")]
    pub reply: v1::JoinMatchResponse,
    /// Empty until the log has been checked.
    #[serde(with = "message")]
    pub(crate) receipt: v1::Receipt,
}

impl SavedSeat {
    pub(crate) fn fresh(join: &Join) -> Result<Self, Error> {
        let entropy = random()?;
        let signing_key = join.key.as_ref().map_or_else(random, |key| Ok(key.to_bytes()))?;
        let request = v1::JoinMatchRequest {
            request_id: uuid::Uuid::new_v4().to_string(),
            cut_hash: Hash::of_cut(&entropy).to_vec(),
            public_key: SigningKey::from_bytes(&signing_key).verifying_key().to_bytes().to_vec(),
            ..join.request.clone()
        };
        let (format, reply, receipt) = (FORMAT.to_owned(), Default::default(), Default::default());
        Ok(Self { format, version: VERSION, request, entropy, signing_key, reply, receipt })
    }

    /// The error says what is wrong with the file.
    pub fn parse(text: &[u8]) -> Result<Self, String> {
        let json: serde_json::Value = serde_json::from_slice(text).unwrap_or_default();
        if json["format"] == "stich.v1 python seat" || json.get("secretKey").is_some() {
            return Err("it has another client's older form: open it with that client first".into());
        }
        if json["format"] != FORMAT {
            return Err("it is no state file of this client".into());
        }
        if json["version"] != VERSION {
            return Err(format!("it has version {}, and this client {VERSION}", json["version"]));
        }
        let saved = Self::deserialize(json).map_err(|error| format!("it is damaged: {error}"))?;
        let key = SigningKey::from_bytes(&saved.signing_key).verifying_key();
        if saved.request.cut_hash != Hash::of_cut(&saved.entropy).0
            || saved.request.public_key != key.to_bytes()
        {
            return Err("it is damaged: its secrets do not fit its request".into());
        }
        Ok(saved)
    }

    fn parse_for(text: &[u8], match_id: &str) -> Result<Self, String> {
        match Self::parse(text)? {
            saved if saved.request.match_id == match_id => Ok(saved),
            other => {
                Err(format!("it holds a seat in match {}", Printable(&other.request.match_id)))
            }
        }
    }
}

fn random() -> Result<[u8; 32], Error> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::Invalid(format!("the system gives no random bytes: {error}")))?;
    Ok(bytes)
}

/// Whether a write has to survive a power cut, or may then give way to the one before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Durability {
    Certain,
    Likely,
}

/// Where a seat is kept. Without a path, nothing is.
#[derive(Debug, Clone)]
pub(crate) struct SeatFile(pub(crate) Option<PathBuf>);

impl SeatFile {
    /// `None` where the file does not exist or is empty.
    pub(crate) async fn load(&self, match_id: &str) -> Result<Option<SavedSeat>, Error> {
        let match_id = match_id.to_owned();
        self.with_path(move |path| {
            let invalid = |problem: String| io::Error::new(io::ErrorKind::InvalidData, problem);
            match fs::metadata(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
                Err(error) => Err(error),
                Ok(it) if !it.is_file() || it.len() > SIZE_LIMIT_BYTES => {
                    Err(invalid("it is no state file of this client".into()))
                }
                Ok(it) if it.len() == 0 => Ok(None),
                Ok(_) => {
                    SavedSeat::parse_for(&fs::read(path)?, &match_id).map(Some).map_err(invalid)
                }
            }
        })
        .await
    }

    /// Replaces the file in one step, by one that only its owner can read.
    pub(crate) async fn save(&self, seat: &SavedSeat, durability: Durability) -> Result<(), Error> {
        let seat = seat.clone();
        self.with_path(move |path| {
            let text = serde_json::to_string_pretty(&seat)? + "\n";
            let file = StagedFile::write(path, text.as_bytes(), Access::Private)?;
            match durability {
                Durability::Certain => file.replace(),
                Durability::Likely => file.replace_unsynced(),
            }
        })
        .await
    }

    pub(crate) async fn remove(&self) -> Result<(), Error> {
        self.with_path(|path| fs::remove_file(path)).await
    }

    async fn with_path<T: Default + Send + 'static>(
        &self,
        work: impl FnOnce(&Path) -> io::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        let Some(path) = &self.0 else { return Ok(T::default()) };
        let owned = path.clone();
        let done = tokio::task::spawn_blocking(move || work(&owned)).await;
        done.unwrap_or_else(|error| Err(error.into()))
            .map_err(|cause| Error::StateFile { path: path.clone(), cause: Arc::new(cause) })
    }
}

/// Messages in protobuf's JSON form.
mod message {
    use super::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

    pub(super) fn serialize<M: prost::Name, S: Serializer>(
        it: &M,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        stich_proto::to_json(it).map_err(ser::Error::custom)?.serialize(to)
    }

    pub(super) fn deserialize<'de, M: prost::Name + Default, D: Deserializer<'de>>(
        from: D,
    ) -> Result<M, D::Error> {
        let json = serde_json::Value::deserialize(from)?;
        stich_proto::from_json(&json.to_string()).map_err(de::Error::custom)
    }
}

mod hex {
    use super::{Deserialize, Deserializer, HEXLOWER, Serializer, de};

    pub(super) fn serialize<S: Serializer>(bytes: &[u8; 32], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&HEXLOWER.encode(bytes))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<[u8; 32], D::Error> {
        let bytes = HEXLOWER.decode(String::deserialize(from)?.as_bytes()).ok();
        bytes
            .and_then(|it| it.try_into().ok())
            .ok_or(de::Error::custom("a secret is not 64 hex digits"))
    }
}
