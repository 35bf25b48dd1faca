//! Finds bytes in an encoded message that decoding would drop.
//!
//! Protobuf has no canonical form, so another encoder may order fields differently, pack a list or
//! not, or write a default out. None of that hides anything. An unknown field does, and so does a
//! field that is given twice, since readers could disagree about it.
//!
//! Every field is looked at. A message that is as long as our own encoding of it may still hide
//! bits: the fifth byte of a 32-bit number has three to spare, and a `bool` has six.

use prost::{
    Name,
    encoding::{WireType, decode_varint},
};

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

/// A message as its `.proto` file defines it.
struct Layout {
    name: &'static str,
    /// By field number.
    fields: &'static [Option<Field>],
}

struct Field {
    /// The field's own, or that of its `oneof`.
    name: &'static str,
    /// A bit that the fields of one `oneof` share. Zero for a list, which may be given many times.
    slot: u64,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Message(&'static Layout),
    Bytes,
    Number(Width),
}

#[derive(Clone, Copy)]
enum Width {
    Bool,
    /// `uint32` and `sint32`.
    Bits32,
    /// `int32` and enums, which are written as 64-bit numbers with their sign.
    Signed32,
    Bits64,
}

// A `Layout` for each message, and `layout_of`. They are made by the build, since reading the
// descriptors would take longer than the audit of a short match.
include!(concat!(env!("OUT_DIR"), "/layouts.rs"));

/// Checks that `encoded`, which decoded to `_decoded`, holds nothing more than that.
pub fn check_no_surplus<M: Name>(_decoded: &M, encoded: &[u8]) -> Result<(), Surplus> {
    walk(layout_of(M::NAME).ok_or(Surplus::Broken)?, encoded)
}

fn walk(message: &Layout, mut bytes: &[u8]) -> Result<(), Surplus> {
    const VARINT: u64 = WireType::Varint as u64;
    const DELIMITED: u64 = WireType::LengthDelimited as u64;
    let mut given = 0;
    while !bytes.is_empty() {
        let key = take_number(&mut bytes, Width::Bits32, message.name)?;
        let number = (key >> 3) as u32;
        let Some(Some(field)) = message.fields.get(number as usize) else {
            return Err(Surplus::UnknownField { message: message.name.to_owned(), number });
        };
        if given & field.slot != 0 {
            return Err(Surplus::Repeated(field.name.to_owned()));
        }
        given |= field.slot;
        match (key & 7, field.kind) {
            (VARINT, Kind::Number(width)) => _ = take_number(&mut bytes, width, field.name)?,
            (DELIMITED, kind) => {
                let length = take_number(&mut bytes, Width::Bits32, field.name)?;
                let Some(mut body) = bytes.split_off(..length as usize) else {
                    return Err(Surplus::Broken);
                };
                match kind {
                    Kind::Message(inner) => walk(inner, body)?,
                    Kind::Bytes => {}
                    Kind::Number(width) => {
                        while !body.is_empty() {
                            take_number(&mut body, width, field.name)?;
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
#[inline(always)]
fn take_number(bytes: &mut &[u8], width: Width, name: &str) -> Result<u64, Surplus> {
    // Nearly all numbers have one byte, which is too wide for nothing but a `bool`.
    if let [byte @ ..0x80, rest @ ..] = *bytes
        && !matches!(width, Width::Bool)
    {
        *bytes = rest;
        return Ok(u64::from(*byte));
    }
    let before = bytes.len();
    let value = decode_varint(bytes).map_err(|_| Surplus::Broken)?;
    let fits = match width {
        Width::Bool => value <= 1,
        Width::Bits32 => u32::try_from(value).is_ok(),
        Width::Signed32 => i32::try_from(value.cast_signed()).is_ok(),
        Width::Bits64 => true,
    };
    let is_shortest = before - bytes.len() == prost::encoding::encoded_len_varint(value);
    if fits && is_shortest { Ok(value) } else { Err(Surplus::Oversized(name.to_owned())) }
}

#[cfg(test)]
mod tests {
    use prost::Message;

    use super::*;
    use crate::v1::{FalsePassCaught, MatchEvent, Play, Receipt, Score, SeatAction, Settings};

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

    /// `wide` decodes to the same value as `sound`, and is no longer.
    #[track_caller]
    fn assert_too_wide<M: Name + Default + PartialEq>(sound: &[u8], wide: &[u8], field: &str) {
        assert!(M::decode(sound).unwrap() == M::decode(wide).unwrap() && wide.len() <= sound.len());
        assert_eq!(check::<M>(sound), Ok(()));
        assert_eq!(check::<M>(wide), Err(Surplus::Oversized(field.into())));
    }

    /// The field with this key, and a number of five bytes that ends in `last`.
    fn five_bytes(key: u8, last: u8) -> Vec<u8> {
        vec![key, 0x80, 0x80, 0x80, 0x80, last]
    }

    #[test]
    fn each_spare_bit_of_each_32_bit_type_is_found() {
        for wide in [0x11, 0x21, 0x41] {
            let (sound, spoilt) = (five_bytes(0x10, 1), five_bytes(0x10, wide));
            assert_too_wide::<Receipt>(&sound, &spoilt, "stich.v1.Receipt.sequence");
            assert_too_wide::<Score>(&sound, &spoilt, "stich.v1.Score.points");
            let time = |nanos: &[u8]| [&[0x1a, 6], nanos].concat();
            let nanos = "google.protobuf.Timestamp.nanos";
            assert_too_wide::<MatchEvent>(&time(&sound), &time(&spoilt), nanos);
            let (sound, spoilt) = (five_bytes(0x08, 1), five_bytes(0x08, wide));
            assert_too_wide::<Play>(&sound, &spoilt, "stich.v1.Play.seat");
            let packed = |seat: &[u8]| [&[0x0a, 5], &seat[1..]].concat();
            let seats = "stich.v1.FalsePassCaught.seats";
            assert_too_wide::<FalsePassCaught>(&packed(&sound), &packed(&spoilt), seats);
        }
    }

    #[test]
    fn a_bool_above_one_is_found() {
        assert_too_wide::<Settings>(&[0x18, 1], &[0x18, 2], "stich.v1.Settings.listed");
    }

    #[test]
    fn a_negative_number_without_its_upper_half_is_found() {
        let sound = Play { seat: -1, card: None }.encode_to_vec();
        assert_too_wide::<Play>(
            &sound,
            &[0x08, 0xff, 0xff, 0xff, 0xff, 0x0f],
            "stich.v1.Play.seat",
        );
    }

    #[test]
    fn the_byte_that_an_unpacked_list_saves_cannot_be_used_for_padding() {
        let seats = "stich.v1.FalsePassCaught.seats";
        assert_eq!(check::<FalsePassCaught>(&[0x08, 1]), Ok(()));
        assert_too_wide::<FalsePassCaught>(&[0x0a, 1, 1], &[0x08, 0x81, 0], seats);
    }

    #[test]
    fn a_64_bit_number_with_spare_bits_does_not_even_decode() {
        let seconds = |last| [&[0x1a, 11, 0x08][..], &[0xff; 9], &[last]].concat();
        assert_eq!(check::<MatchEvent>(&seconds(1)), Ok(()));
        assert!(MatchEvent::decode(&*seconds(3)).is_err());
    }
}
