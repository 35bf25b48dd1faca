//! Names the field in which a stored outcome differs from the one that the rules give.

use serde_json::Value;
use stich_proto::v1::{self, outcome::Kind};

use crate::{Fault, FaultReason};

/// A forged value must not make the message huge.
const LONGEST_VALUE: usize = 300;

pub(crate) fn fault(stored: Option<&v1::Outcome>, computed: Option<&v1::Outcome>) -> Fault {
    let [stored_kind, computed_kind] = [stored, computed].map(|it| it?.kind.as_ref());
    if let (Some(Kind::RoundEnded(stored)), Some(Kind::RoundEnded(computed))) =
        (stored_kind, computed_kind)
    {
        let round = computed.round;
        if stored.secret != computed.secret {
            let problem = format!("round {round} ends with a secret that was not committed to");
            return FaultReason::SecretInvalid.because(problem);
        }
        if stored.deal != computed.deal {
            let problem = format!("the hands shown are not those that round {round} was dealt");
            return FaultReason::OutcomeWrong.because(problem);
        }
    }
    let [stored, computed] = [stored, computed]
        .map(|it| it.and_then(|it| stich_proto::to_json(it).ok()).unwrap_or_default());
    let difference = match (&stored, &computed) {
        (Value::Object(a), Value::Object(b)) if !a.keys().eq(b.keys()) => None,
        _ => first_difference("outcome", &stored, &computed),
    };
    let (field, stored, computed) = difference.unwrap_or(("outcome".into(), &stored, &computed));
    let (stored, computed) = (shown(stored), shown(computed));
    let problem = format!("for {field} the log has {stored}, and the rules give {computed}");
    FaultReason::OutcomeWrong.because(problem)
}

/// The path to the first values that differ, and those values.
fn first_difference<'a>(
    path: &str,
    stored: &'a Value,
    computed: &'a Value,
) -> Option<(String, &'a Value, &'a Value)> {
    match (stored, computed) {
        (Value::Object(a), Value::Object(b)) => b.keys().chain(a.keys()).find_map(|key| {
            first_difference(&format!("{path}.{key}"), &stored[key], &computed[key])
        }),
        (Value::Array(a), Value::Array(b)) => (0..a.len().max(b.len())).find_map(|index| {
            first_difference(&format!("{path}[{index}]"), &stored[index], &computed[index])
        }),
        _ => (stored != computed).then(|| (path.to_owned(), stored, computed)),
    }
}

/// Protobuf's JSON form leaves out a zero.
fn shown(value: &Value) -> String {
    match value {
        Value::Null => "none".to_owned(),
        value => format!("{:.LONGEST_VALUE$}", value.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn won(seat: v1::Seat, points: i32) -> v1::Outcome {
        let trick = v1::Trick { seat: seat.into(), plays: Vec::new(), points };
        v1::Outcome { kind: Some(Kind::TrickWon(trick)) }
    }

    #[test]
    fn the_first_field_that_differs_is_named_with_both_values() {
        let right = won(v1::Seat::East, -10);
        let failed = v1::Outcome { kind: Some(Kind::ChallengeFailed(v1::ChallengeFailed {})) };
        for (stored, words) in [
            (
                Some(won(v1::Seat::East, 0)),
                "trickWon.points the log has none, and the rules give -10",
            ),
            (Some(won(v1::Seat::West, 0)), r#"trickWon.seat the log has "SEAT_WEST", and the"#),
            (
                Some(failed),
                r#"outcome the log has {"challengeFailed":{}}, and the rules give {"tr"#,
            ),
            (None, r#"outcome the log has none, and the rules give {"trickWon""#),
        ] {
            let message = fault(stored.as_ref(), Some(&right)).to_string();
            assert!(message.contains(words), "{message}");
        }
    }
}
