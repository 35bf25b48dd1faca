//! Finds bytes in an encoded message that decoding would drop.
//!
//! Protobuf has no canonical form, so another encoder may order fields differently, pack a list or
//! not, or write a default out. None of that hides anything. An unknown field does, and so does a
//! field that is given twice, since readers could disagree about it.

use prost::{
    Name,
    encoding::{WireType, decode_key, decode_varint},
};
use prost_reflect::{Kind, MessageDescriptor};

/// What an encoded message holds beyond its decoded value.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Surplus {
    #[error("{message} holds a field {number} that the format does not define")]
    UnknownField { message: String, number: u32 },
    #[error("{0} is given more than once")]
    Repeated(String),
    #[error("{0} holds a number that is too large for it, or padded")]
    Oversized(String),
    #[error("the bytes are no protobuf message")]
    Broken,
}

/// Checks that `encoded`, which decoded to `decoded`, holds nothing more than that.
pub fn check_no_surplus<M: Name>(decoded: &M, encoded: &[u8]) -> Result<(), Surplus> {
    // A decoded field took at least the bytes that our encoder needs for it, so where the lengths
    // agree there is no room for more. Only a negative `int32` or enum has a shorter form, and no
    // valid event holds one.
    if decoded.encoded_len() == encoded.len() {
        return Ok(());
    }
    walk(&crate::json::descriptor::<M>().ok_or(Surplus::Broken)?, encoded)
}

fn walk(message: &MessageDescriptor, mut bytes: &[u8]) -> Result<(), Surplus> {
    let mut given: Vec<String> = Vec::new();
    while !bytes.is_empty() {
        let before_key = bytes.len();
        let (number, wire_type) = decode_key(&mut bytes).map_err(|_| Surplus::Broken)?;
        let field = message
            .get_field(number)
            .ok_or_else(|| Surplus::UnknownField { message: message.name().to_owned(), number })?;
        let oneof = field.containing_oneof();
        let name = oneof.as_ref().map_or(field.full_name(), |oneof| oneof.full_name()).to_owned();
        if before_key - bytes.len() != prost::encoding::key_len(number) {
            return Err(Surplus::Oversized(name));
        }
        if !field.is_list() {
            if given.contains(&name) {
                return Err(Surplus::Repeated(name));
            }
            given.push(name.clone());
        }
        match (wire_type, field.kind()) {
            (WireType::Varint, kind) => _ = check_number(&kind, &mut bytes, &name)?,
            (WireType::LengthDelimited, kind) => {
                let length = check_number(&Kind::Uint64, &mut bytes, &name)?;
                let length = usize::try_from(length).map_err(|_| Surplus::Broken)?;
                let mut body = bytes.split_off(..length).ok_or(Surplus::Broken)?;
                match kind {
                    Kind::Message(inner) => walk(&inner, body)?,
                    Kind::String | Kind::Bytes => {}
                    packed => {
                        while !body.is_empty() {
                            check_number(&packed, &mut body, &name)?;
                        }
                    }
                }
            }
            _ => return Err(Surplus::Broken),
        }
    }
    Ok(())
}

/// A decoder cuts a number down to its field's width, which would hide the upper bits.
fn check_number(kind: &Kind, bytes: &mut &[u8], name: &str) -> Result<u64, Surplus> {
    let before = bytes.len();
    let value = decode_varint(bytes).map_err(|_| Surplus::Broken)?;
    let fits = match kind {
        Kind::Bool => value <= 1,
        Kind::Uint32 | Kind::Sint32 => u32::try_from(value).is_ok(),
        Kind::Int32 | Kind::Enum(_) => i32::try_from(value.cast_signed()).is_ok(),
        _ => true,
    };
    let is_shortest = before - bytes.len() == prost::encoding::encoded_len_varint(value);
    if fits && is_shortest { Ok(value) } else { Err(Surplus::Oversized(name.to_owned())) }
}

#[cfg(test)]
mod tests {
    use prost::Message;

    use super::*;
    use crate::v1::{Play, SeatAction};

    fn check<M: Name + Default>(bytes: &[u8]) -> Result<(), Surplus> {
        check_no_surplus(&M::decode(bytes).unwrap(), bytes)
    }

    #[test]
    fn another_order_or_a_written_default_is_no_surplus() {
        assert_eq!(check::<Play>(&[0x12, 2, 0x08, 1, 0x08, 2]), Ok(()));
        assert_eq!(check::<Play>(&[0x08, 0]), Ok(()));
        assert_eq!(check::<Play>(&Play::default().encode_to_vec()), Ok(()));
    }

    #[test]
    fn an_unknown_field_is_found_at_any_depth() {
        let expected = Surplus::UnknownField { message: "Card".into(), number: 9 };
        assert_eq!(check::<Play>(&[0x12, 2, 0x48, 1]), Err(expected));
    }

    #[test]
    fn a_field_or_a_choice_given_twice_is_found() {
        assert!(matches!(check::<Play>(&[0x08, 1, 0x08, 2]), Err(Surplus::Repeated(_))));
        assert!(matches!(check::<SeatAction>(&[0x12, 0, 0x1a, 0]), Err(Surplus::Repeated(_))));
    }

    #[test]
    fn a_padded_key_or_length_is_found() {
        assert!(matches!(check::<Play>(&[0x88, 0, 1]), Err(Surplus::Oversized(_))));
        assert!(matches!(check::<Play>(&[0x12, 0x82, 0, 0x08, 1]), Err(Surplus::Oversized(_))));
    }

    #[test]
    fn bits_above_a_fields_width_are_found() {
        let bytes = [0x08, 0x81, 0x80, 0x80, 0x80, 0x10];
        assert!(matches!(check::<Play>(&bytes), Err(Surplus::Oversized(_))));
    }
}
