//! The least that any audit has to do.

use std::{fs, hint::black_box, path::Path};

use anyhow::Result;
use prost::{Message, bytes::Bytes};
use serde_json::{Value, json};
use stich_proto::{Hash, v1};

pub(crate) fn folder(folder: &Path) -> Result<Value> {
    let mut events = 0;
    for entry in fs::read_dir(folder)? {
        let record = v1::MatchRecord::decode(Bytes::from(fs::read(entry?.path())?))?;
        for bytes in &record.events {
            black_box((Hash::of_event(bytes), v1::MatchEvent::decode(&**bytes)?));
        }
        events += record.events.len();
    }
    Ok(json!({ "events": events }))
}
