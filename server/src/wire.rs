//! The service as tonic sees it, and how its answers become bytes.
//!
//! A move has five readers. Protobuf lets a message be joined from parts, so what they all get is
//! encoded once, and the events not at all: they go out as they are stored.

use std::marker::PhantomData;

use bytes::BufMut;
use prost::{
    Message,
    encoding::{WireType, encode_key, encode_varint},
};
use stich_proto::v1;
use tonic::{
    Status,
    codec::{self, BufferSettings, EncodeBuf},
};
use tonic_prost::ProstDecoder;

pub use self::generated::match_service_server::{MatchService, MatchServiceServer};

#[expect(unreachable_pub, reason = "generated")]
mod generated {
    tonic::include_proto!("stich.v1");
}

/// Holds a move's answer. tonic's 8 KiB, for each call and each stream, crowd the processor's caches.
const BUFFER_BYTES: usize = 1024;
/// tonic's default.
const BYTES_BEFORE_A_YIELD: usize = 32 << 10;

pub type ActResponse = Encoded<v1::ActResponse>;
pub type WatchResponse = Encoded<v1::WatchResponse>;

/// The bytes of a `T`.
pub struct Encoded<T>(Vec<u8>, PhantomData<T>);

/// A view in two parts, of which no field is in both.
pub(crate) struct View<'a> {
    /// Encoded.
    pub common: &'a [u8],
    pub own: v1::View,
}

impl ActResponse {
    pub(crate) fn new(event: &[u8], receipt: &v1::Receipt, view: &View) -> Self {
        let mut it = Self::empty();
        it.field(1, event, &());
        it.field(2, &[], receipt);
        it.field(3, view.common, &view.own);
        it.field(4, event, &());
        it
    }
}

impl WatchResponse {
    pub(crate) fn new(
        events: &[impl AsRef<[u8]>],
        include_encoded: bool,
        latest: Option<(&View, &v1::Receipt)>,
        sentences: &[v1::Sentence],
    ) -> Self {
        let mut it = Self::empty();
        events.iter().for_each(|event| it.field(1, event.as_ref(), &()));
        if include_encoded {
            events.iter().for_each(|event| it.field(2, event.as_ref(), &()));
        }
        if let Some((view, receipt)) = latest {
            it.field(3, view.common, &view.own);
            it.field(4, &[], receipt);
        }
        sentences.iter().for_each(|sentence| it.field(5, &[], sentence));
        it
    }
}

impl<T: Message + Default> Encoded<T> {
    pub fn decode(&self) -> Result<T, prost::DecodeError> {
        T::decode(&*self.0)
    }

    fn empty() -> Self {
        Self(Vec::with_capacity(BUFFER_BYTES), PhantomData)
    }

    /// Adds a field that holds `encoded`, and then `rest`.
    fn field(&mut self, number: u32, encoded: &[u8], rest: &impl Message) {
        encode_key(number, WireType::LengthDelimited, &mut self.0);
        encode_varint((encoded.len() + rest.encoded_len()) as u64, &mut self.0);
        self.0.extend_from_slice(encoded);
        rest.encode_raw(&mut self.0);
    }
}

impl<T: Message> From<T> for Encoded<T> {
    fn from(message: T) -> Self {
        Self(message.encode_to_vec(), PhantomData)
    }
}

trait Answer {
    fn into_bytes(self) -> Vec<u8>;
}

impl<T: Message> Answer for T {
    fn into_bytes(self) -> Vec<u8> {
        self.encode_to_vec()
    }
}

impl<T> Answer for Encoded<T> {
    fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}

/// Encodes `T` and decodes `U`. It is its own encoder.
struct Codec<T, U>(PhantomData<(T, U)>);

impl<T, U> Default for Codec<T, U> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T: Answer + Send + 'static, U: Message + Default + 'static> codec::Codec for Codec<T, U> {
    type Encode = T;
    type Decode = U;
    type Encoder = Self;
    type Decoder = ProstDecoder<U>;

    fn encoder(&mut self) -> Self {
        Self::default()
    }

    fn decoder(&mut self) -> ProstDecoder<U> {
        ProstDecoder::new(codec::Encoder::buffer_settings(self))
    }
}

impl<T: Answer, U> codec::Encoder for Codec<T, U> {
    type Item = T;
    type Error = Status;

    fn encode(&mut self, answer: T, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        buffer.put_slice(&answer.into_bytes());
        Ok(())
    }

    fn buffer_settings(&self) -> BufferSettings {
        BufferSettings::new(BUFFER_BYTES, BYTES_BEFORE_A_YIELD)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_joined_from_parts_decode_as_the_whole_messages() {
        let events = [7, 8].map(|sequence| v1::MatchEvent { sequence, ..Default::default() });
        let stored = events.each_ref().map(Message::encode_to_vec);
        let receipt = v1::Receipt { sequence: 8, signature: vec![1; 64], ..Default::default() };
        let common = v1::View { sequence: 8, hash: vec![2; 200], ..Default::default() };
        let whole = Some(v1::View { viewer: 3, ..common.clone() });
        let own = v1::View { viewer: 3, ..Default::default() };
        let view = View { common: &common.encode_to_vec(), own };

        let acted = v1::ActResponse {
            event: Some(events[1].clone()),
            receipt: Some(receipt.clone()),
            view: whole.clone(),
            encoded_event: stored[1].clone(),
        };
        assert_eq!(ActResponse::new(&stored[1], &receipt, &view).decode(), Ok(acted));

        let behind = v1::WatchResponse { events: events.into(), ..Default::default() };
        assert_eq!(WatchResponse::new(&stored, false, None, &[]).decode().as_ref(), Ok(&behind));
        let latest = WatchResponse::new(&stored, true, Some((&view, &receipt)), &[]);
        let (encoded_events, receipt) = (stored.into(), Some(receipt));
        let expected = v1::WatchResponse { encoded_events, view: whole, receipt, ..behind };
        assert_eq!(latest.decode(), Ok(expected));
    }
}
