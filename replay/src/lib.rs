//! Audits and replays Stich matches from their events.
