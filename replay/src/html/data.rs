//! All that the page shows, worked out here so that its scripts need no rule. `match.js` describes
//! the format, which is private to one page.

use rayon::prelude::*;
use serde_json::{Map, Value, json};
use stich_audit::{Mark, MarkKind, Playback};
use stich_engine::{Card, Seat};
use stich_story::{Eyes, Label, Narrator, Picture, notation::signed};

use crate::{
    audit::meaning,
    words::{hex, title},
};

/// The chart of a longer match has a point for each round, not for each trick.
const MOST_ROUNDS_IN_DETAIL: usize = 25;

/// `advice` is `None` where the match was not reviewed.
pub(super) fn of(
    playback: &Playback,
    (frame, eyes): (usize, Eyes),
    advice: Option<&[Mark]>,
) -> Value {
    let report = &playback.loaded().report;
    let mut summary = vec![meaning(report), format!("{}.", title(playback.loaded()))];
    if let Some(key) = report.seal.as_ref().and_then(|it| it.receipt.as_ref().and(it.server_key)) {
        summary.push(format!("Signed by the key {}.", hex(&key)));
    }
    summary
        .push("Anyone can edit a page. To be sure, run stich-replay audit on its source.".into());
    let review = match advice {
        None => "This page was made without a review.",
        Some([]) => "The search bot found none.",
        Some(_) => {
            "Moves that fared clearly worse than the search bot's, from what that seat knew then. \
             Costs are means over sampled deals, with 95% margins."
        }
    };
    let mut marks: Vec<&Mark> = playback.marks.iter().chain(advice.unwrap_or_default()).collect();
    marks.sort_by_key(|it| it.frame);
    let eyes = eyes.seat().map_or("all".to_owned(), |seat| seat.letter().to_string());
    let mut all = json!({
        "title": playback.loaded().rules.name(),
        "verdict": report.verdict().name(),
        "summary": summary,
        "review": review,
        "unit": playback.loaded().unit(),
        "start": { "step": frame, "eyes": eyes },
        "rounds": playback.rounds,
        "tricks": playback.tricks,
        "marks": marks.into_iter().map(mark).collect::<Vec<_>>(),
        "chart": chart(playback),
    });
    all["steps"] = Value::Array(steps(playback));
    all
}

/// The first step of a round is whole, and each other is what has changed.
fn steps(playback: &Playback) -> Vec<Value> {
    let mut starts = [&[0], playback.rounds.as_slice(), &[playback.last() + 1]].concat();
    starts.dedup();
    let round = |ends: &[usize]| {
        let mut before = Value::Null;
        (ends[0]..ends[1]).map(move |frame| {
            let after = step(playback, frame);
            let changed = changes(&before, &after);
            before = after;
            changed
        })
    };
    starts.par_windows(2).flat_map_iter(round).collect()
}

fn changes(before: &Value, after: &Value) -> Value {
    let Value::Object(fields) = after else { return after.clone() };
    let changed = fields.iter().filter(|&(key, value)| before[key] != *value);
    changed.map(|(key, value)| (key.clone(), changes(&before[key], value))).collect()
}

fn step(playback: &Playback, frame: usize) -> Value {
    let (own, open) =
        (playback.picture(frame, Eyes::All), playback.picture(frame, Eyes::Spectator));
    let both = |of: &dyn Fn(&Picture) -> Value| json!({ "own": of(&own), "open": of(&open) });
    let words = Narrator::for_terminal(playback.names(frame));
    let seat = |seat: Seat| {
        let (score, total) = match own.score(seat) {
            Some(score) => (signed(score.round), signed(score.total)),
            None if own.round() > 0 => (String::new(), words.label(Label::Cards(own.count(seat)))),
            None => Default::default(),
        };
        let hand = |of: &Picture| codes(of.hand(seat)) + &"??".repeat(of.hidden(seat) as usize);
        let fields = json!({
            "name": own.names[seat].as_deref().unwrap_or_default(),
            "hand": both(&|it| hand(it).into()),
            "score": score,
            "total": total,
            "badges": own.badges(seat).map(|it| words.label(it)).collect::<Vec<_>>().join(" · "),
        });
        (seat.letter().to_string(), fields)
    };
    let number = playback.moment(frame).number;
    let is_second = playback.frames_of(number).start != frame;
    let middle = own.middle().iter().map(|it| format!("{}{}", it.seat.letter(), it.card.code()));
    let legal = |it: &Picture| match it.legal.is_empty() {
        true => false.into(),
        false => codes(it.legal.cards.iter()).into(),
    };
    json!({
        "id": format!("{number}{}", if is_second { ".2" } else { "" }),
        "heading": words.heading(&own),
        "aim": words.aim(own.table.rules, own.contract()),
        "story": words.paragraph(&playback.frame(frame).news()),
        "seats": Seat::ALL.into_iter().map(seat).collect::<Map<_, _>>(),
        "turn": letter(own.table.turn()),
        "legal": both(&legal),
        "prospect": both(&|it| it.turn().map(|it| words.prompt(&it)).unwrap_or_default().into()),
        "middle": middle.collect::<String>(),
        "telling": codes(own.telling_card()),
        "caption": own.caption().map(|it| words.label(it)).unwrap_or_default(),
        "rows": codes(own.solitaire().into_iter().flat_map(|it| it.laid().iter())),
    })
}

fn mark(it: &Mark) -> Value {
    let tone = match it.kind {
        MarkKind::Finding => "fault",
        MarkKind::CostlyMove => "advice",
        MarkKind::Note => "note",
    };
    let text = json!({ "own": it.text, "open": it.open_text.as_deref().unwrap_or_default() });
    json!({ "step": it.frame, "tone": tone, "owner": letter(it.owner), "text": text })
}

/// In a game without points, the cards in each hand tell who is ahead.
fn chart(playback: &Playback) -> Value {
    let is_detailed = playback.rounds.len() <= MOST_ROUNDS_IN_DETAIL;
    let mut frames = playback.rounds.clone();
    frames.extend(playback.tricks.iter().filter(|_| is_detailed).chain([&playback.last()]));
    frames.sort_unstable();
    let point = |frame: usize| {
        let it = playback.picture(frame, Eyes::Spectator);
        let [n, e, s, w] = Seat::ALL
            .map(|seat| it.score(seat).map_or(it.count(seat).into(), |it| i64::from(it.total)));
        json!([frame, n, e, s, w])
    };
    let title = if playback.loaded().rules.has_points() { "Totals" } else { "Cards in hand" };
    json!({ "title": title, "points": frames.into_iter().map(point).collect::<Vec<_>>() })
}

fn codes(cards: impl IntoIterator<Item = Card>) -> String {
    cards.into_iter().map(Card::code).collect()
}

fn letter(seat: Option<Seat>) -> String {
    seat.map(|it| it.letter().to_string()).unwrap_or_default()
}
