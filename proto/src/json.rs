//! Messages in protobuf's JSON form.

use std::sync::LazyLock;

use prost::Name;
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor};

static POOL: LazyLock<Option<DescriptorPool>> =
    LazyLock::new(|| DescriptorPool::decode(crate::DESCRIPTOR_SET).ok());

/// Why a message could not be read from, or written as, JSON.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JsonError {
    #[error("{0} is no message of the Stich API")]
    Foreign(String),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error(transparent)]
    Decode(#[from] prost::DecodeError),
}

fn descriptor<M: Name>() -> Option<MessageDescriptor> {
    POOL.as_ref()?.get_message_by_name(&M::full_name())
}

/// The message as any protobuf library would write it in JSON.
pub fn to_json<M: Name>(message: &M) -> Result<serde_json::Value, JsonError> {
    let descriptor = descriptor::<M>().ok_or_else(|| JsonError::Foreign(M::full_name()))?;
    let dynamic = DynamicMessage::decode(descriptor, message.encode_to_vec().as_slice())?;
    Ok(serde_json::to_value(dynamic)?)
}

/// Reads a message from protobuf's JSON form, with field names in either style.
pub fn from_json<M: Name + Default>(text: &str) -> Result<M, JsonError> {
    let descriptor = descriptor::<M>().ok_or_else(|| JsonError::Foreign(M::full_name()))?;
    let mut reader = serde_json::Deserializer::from_str(text);
    let dynamic = DynamicMessage::deserialize(descriptor, &mut reader)?;
    reader.end()?;
    Ok(dynamic.transcode_to()?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::v1::Receipt;

    #[test]
    fn a_receipt_goes_to_json_and_back() {
        let receipt =
            Receipt { match_id: "m".into(), sequence: 3, hash: vec![1, 2], signature: vec![] };
        let text = to_json(&receipt).unwrap().to_string();
        assert_eq!(text, r#"{"matchId":"m","sequence":3,"hash":"AQI="}"#);
        assert_eq!(from_json::<Receipt>(&text).unwrap(), receipt);
        assert_eq!(from_json::<Receipt>(&text.replace("matchId", "match_id")).unwrap(), receipt);
    }
}
