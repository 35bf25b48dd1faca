//! The cheating operator's tools: every small change to a message, and signing it all again.

use prost::Message;
use prost_reflect::{
    DescriptorPool, DynamicMessage, FieldDescriptor, Kind, MessageDescriptor, ReflectMessage, Value,
};
use stich_eventlog::convert;
use stich_proto::{
    ActionClaim, Hash,
    v1::{self, match_event::Cause},
};

use crate::table::{Table, player_key, server_key, signed_file};

/// Stands for a field that the format does not define.
pub(crate) const UNKNOWN: &str = "<unknown>";

/// The record with the event at `index` replaced, chained and signed again.
///
/// All the players help by signing their later actions again, so that no signature that merely
/// fails to cover the change can pass for the change being found.
pub(crate) fn forge(table: &Table, index: usize, forged: Vec<u8>, through: usize) -> Vec<u8> {
    let mut log: Vec<_> = table.events[..index].iter().map(|it| it.bytes.to_vec()).collect();
    log.push(forged);
    for event in &table.events[index + 1..=through] {
        let mut event = event.message.clone();
        event.previous_hash = Hash::of_event(log.last().unwrap()).to_vec();
        if let Some(Cause::Acted(acted)) = &mut event.cause
            && !acted.signature.is_empty()
        {
            sign(table, acted, Hash::of_event(&log[acted.after as usize - 1]));
        }
        log.push(event.encode_to_vec());
    }
    signed_file(&log, &server_key())
}

/// By the key of the seat that acts. `hash` is that of event `after`.
pub(crate) fn sign(table: &Table, acted: &mut v1::SeatActed, hash: Hash) {
    let (id, action) = (table.state.id(), acted.action.as_ref().unwrap());
    let claim =
        ActionClaim { match_id: id.as_str(), seat: acted.seat(), after: acted.after, hash, action };
    acted.signature = claim.sign(&player_key(convert::seat(acted.seat, "seat").unwrap()));
}

pub(crate) fn event_descriptor() -> MessageDescriptor {
    let pool = DescriptorPool::decode(stich_proto::DESCRIPTOR_SET).unwrap();
    pool.get_message_by_name("stich.v1.MatchEvent").unwrap()
}

/// Every field that a message can have, at any depth, such as `acted.action.play_card.rank`.
pub(crate) fn all_paths(message: &MessageDescriptor) -> Vec<String> {
    let mut paths = vec![UNKNOWN.to_owned()];
    for field in message.fields() {
        paths.push(field.name().to_owned());
        if let Kind::Message(inner) = field.kind() {
            paths.extend(all_paths(&inner).iter().map(|path| format!("{}.{path}", field.name())));
        }
    }
    paths
}

/// The message with one thing changed, in every way, each with the path of what was changed.
/// `is_wanted` spares the work for paths that have had their turn.
pub(crate) fn changes(
    message: &DynamicMessage,
    prefix: &str,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Vec<(String, DynamicMessage)> {
    let mut changed = Vec::new();
    if is_wanted(&format!("{prefix}{UNKNOWN}")) {
        let mut extended = message.clone();
        extended.merge(&[0xf8, 0x07, 1][..]).unwrap();
        changed.push((format!("{prefix}{UNKNOWN}"), extended));
    }
    for field in message.descriptor().fields() {
        let (path, value) = (format!("{prefix}{}", field.name()), message.get_field(&field));
        let with = |value: Value| {
            let mut message = message.clone();
            // Of a `oneof`, this clears the other fields.
            message.set_field(&field, value);
            message
        };
        if is_wanted(&path) {
            let mut cleared = message.clone();
            cleared.clear_field(&field);
            let others = other_values(&field, &value).into_iter().map(with).chain([cleared]);
            let is_new = |it: &DynamicMessage| it.encode_to_vec() != message.encode_to_vec();
            changed.extend(others.filter(is_new).map(|it| (path.clone(), it)));
        }
        let within = |inner: &DynamicMessage| changes(inner, &format!("{path}."), is_wanted);
        match &*value {
            Value::Message(inner) if message.has_field(&field) => {
                changed.extend(
                    within(inner).into_iter().map(|(path, it)| (path, with(Value::Message(it)))),
                );
            }
            Value::List(items) => {
                // Each outcome is of another kind; the items of any other list are alike.
                let skipped =
                    if field.name() == "outcomes" { 0 } else { items.len().saturating_sub(1) };
                for (index, item) in items.iter().enumerate().skip(skipped) {
                    for (path, it) in item.as_message().map(within).unwrap_or_default() {
                        let mut items = items.clone();
                        items[index] = Value::Message(it);
                        changed.push((path, with(Value::List(items))));
                    }
                }
            }
            _ => {}
        }
    }
    changed
}

fn other_values(field: &FieldDescriptor, value: &Value) -> Vec<Value> {
    match value {
        Value::Bool(it) => vec![Value::Bool(!it)],
        Value::U32(it) => [it + 1, it.wrapping_sub(1), u32::MAX].map(Value::U32).into(),
        Value::I32(it) => [it + 1, it - 1, -it, i32::MIN].map(Value::I32).into(),
        Value::I64(it) => [it + 1, it - 1, i64::MAX].map(Value::I64).into(),
        Value::EnumNumber(it) => [it + 1, it - 1, it % 4 + 1, 99].map(Value::EnumNumber).into(),
        Value::String(it) => {
            let replaced = format!("0{}", it.chars().skip(1).collect::<String>());
            [format!("{it}x"), replaced].map(Value::String).into()
        }
        Value::Bytes(it) => {
            let mut flipped = if it.is_empty() { vec![7; 32] } else { it.to_vec() };
            flipped[0] ^= 1;
            [flipped, [it, &[0][..]].concat(), vec![7; 64]].map(|it| Value::Bytes(it.into())).into()
        }
        Value::Message(_) => vec![Value::default_value(&field.kind())],
        Value::List(items) => {
            let items = || items.iter().cloned();
            let mut lists: Vec<Vec<Value>> = vec![
                items().skip(1).collect(),
                items().rev().collect(),
                items().chain(items().next()).collect(),
                items().chain([Value::default_value(&field.kind())]).collect(),
            ];
            if let Kind::Enum(_) = field.kind() {
                lists.push(items().map(|it| other_values(field, &it).remove(2)).collect());
            }
            lists.into_iter().map(Value::List).collect()
        }
        other => panic!("no way to change {other:?}, of {}", field.full_name()),
    }
}
