//! Says how a stored outcome differs from the one that the rules give.

use stich_proto::v1::{self, outcome::Kind};

use crate::{Fault, FaultReason};

pub(crate) fn explain(stored: Option<&v1::Outcome>, computed: Option<&v1::Outcome>) -> Fault {
    let (stored, computed) =
        (stored.map(|it| it.kind.as_ref()), computed.map(|it| it.kind.as_ref()));
    if let (Some(Some(Kind::RoundEnded(stored))), Some(Some(Kind::RoundEnded(computed)))) =
        (stored, computed)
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
    let words = |it: Option<Option<&Kind>>| it.map_or("nothing more".to_owned(), describe);
    let (stored, computed) = (words(stored), words(computed));
    FaultReason::OutcomeWrong.because(format!("the log has: {stored}. The rules give: {computed}"))
}

fn describe(kind: Option<&Kind>) -> String {
    let trick = |verb: &str, it: &v1::Trick| {
        let play =
            |it: &v1::Play| format!("{} {}", it.seat().letter(), it.card.unwrap_or_default());
        format!("{} {verb} the trick {} for {} points", it.seat(), list(&it.plays, play), it.points)
    };
    let scores = |it: &[v1::Score]| list(it, |it| format!("{} {}", it.seat().letter(), it.points));
    match kind {
        None => "an outcome of no known kind".to_owned(),
        Some(Kind::RoundStarted(it)) => format!(
            "round {} starts, dealt by {}, with {} and trumps {}",
            it.round,
            it.dealer(),
            it.contract().as_str_name(),
            list(&it.trumps, |it| format!("{} {}", it.seat().letter(), it.suit().as_str_name())),
        ),
        Some(Kind::TrickWon(it)) => trick("wins", it),
        Some(Kind::TrickTaken(it)) => trick("takes", it),
        Some(Kind::TrickCleared(it)) => trick("completes", it),
        Some(Kind::SeatWentOut(it)) => format!("{} goes out in place {}", it.seat(), it.place),
        Some(Kind::ChallengeFailed(_)) => "the challenge fails".to_owned(),
        Some(Kind::FalsePassCaught(it)) => {
            let seats: Vec<_> = it.seats().collect();
            format!("a false pass is caught {}", list(&seats, ToString::to_string))
        }
        Some(Kind::RoundEnded(it)) => format!(
            "round {} ends with scores {} and totals {}",
            it.round,
            scores(&it.scores),
            scores(&it.totals)
        ),
        Some(Kind::MatchEnded(it)) => {
            let standing = |it: &v1::Standing| {
                let title = if it.holds_title { " and the title" } else { "" };
                format!("{} place {} with {}{title}", it.seat().letter(), it.place, it.points)
            };
            format!(
                "the match ends, {}, {}",
                it.ending().as_str_name(),
                list(&it.standings, standing)
            )
        }
    }
}

/// No sound list here is longer than four, and a forged one must not make the message huge.
fn list<T>(items: &[T], text: impl Fn(&T) -> String) -> String {
    format!("({})", items.iter().take(8).map(text).collect::<Vec<_>>().join(", "))
}
