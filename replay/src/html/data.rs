//! All that the page shows, worked out here so that its scripts need no rule. `match.js` describes
//! the format, which is private to one page.

use rayon::prelude::*;
use serde_json::{Map, Value, json};
use stich_engine::{Card, Rules, Seat};

use crate::{
    screen::{Eyes, Film, Mark, Picture, Tone, words::signed},
    words::{count, hex},
};

/// The chart of a longer match has a point for each round, not for each trick.
const MOST_ROUNDS_IN_DETAIL: usize = 25;

/// `advice` is `None` where the match was not reviewed.
pub(super) fn of(film: &Film, (frame, eyes): (usize, Eyes), advice: Option<&[Mark]>) -> Value {
    let report = &film.loaded().report;
    let mut summary = vec![report.meaning(), format!("{}.", film.title())];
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
    let mut marks: Vec<&Mark> = film.marks.iter().chain(advice.unwrap_or_default()).collect();
    marks.sort_by_key(|it| it.frame);
    let eyes = eyes.seat().map_or("all".to_owned(), |seat| seat.letter().to_string());
    let mut all = json!({
        "title": film.loaded().rules.name(),
        "verdict": report.verdict().name(),
        "summary": summary,
        "review": review,
        "unit": film.unit(),
        "start": { "step": frame, "eyes": eyes },
        "rounds": film.rounds,
        "tricks": film.tricks,
        "marks": marks.into_iter().map(mark).collect::<Vec<_>>(),
        "chart": chart(film),
    });
    all["steps"] = Value::Array(steps(film));
    all
}

/// The first step of a round is whole, and each other is what has changed.
fn steps(film: &Film) -> Vec<Value> {
    let mut starts = [&[0], film.rounds.as_slice(), &[film.last() + 1]].concat();
    starts.dedup();
    let round = |ends: &[usize]| {
        let mut before = Value::Null;
        (ends[0]..ends[1]).map(move |frame| {
            let after = step(film, frame);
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

fn step(film: &Film, frame: usize) -> Value {
    let (own, open) = (film.picture(frame, Eyes::All), film.picture(frame, Eyes::Spectator));
    let both = |of: &dyn Fn(&Picture) -> Value| json!({ "own": of(&own), "open": of(&open) });
    let sitter = |seat: Seat| {
        let it = &own.seats[seat];
        let (score, total) = match it.score {
            Some(score) => (signed(score.round), signed(score.total)),
            None if own.round > 0 => (String::new(), count(it.count, "card")),
            None => Default::default(),
        };
        let hand =
            |of: &Picture| codes(of.hand(seat)) + &"??".repeat(of.seats[seat].hidden() as usize);
        let sitter = json!({
            "name": it.name.as_deref().unwrap_or_default(),
            "hand": both(&|it| hand(it).into()),
            "score": score,
            "total": total,
            "badges": own.badges(seat).join(" · "),
        });
        (seat.letter().to_string(), sitter)
    };
    let number = film.moment(frame).number;
    let is_second = film.frames_of(number).start != frame;
    let middle = own.middle().iter().map(|it| format!("{}{}", it.seat.letter(), it.card.code()));
    let legal = |it: &Picture| match it.legal.is_empty() {
        true => false.into(),
        false => codes(it.legal.cards.iter()).into(),
    };
    json!({
        "id": format!("{number}{}", if is_second { ".2" } else { "" }),
        "heading": own.heading(),
        "aim": own.aim(),
        "story": film.story(frame),
        "seats": Seat::ALL.into_iter().map(sitter).collect::<Map<_, _>>(),
        "turn": letter(own.turn),
        "legal": both(&legal),
        "prospect": both(&|it| it.prospect().unwrap_or_default().into()),
        "middle": middle.collect::<String>(),
        "telling": codes(own.telling_card()),
        "caption": own.caption(),
        "rows": codes(own.rows.iter()),
    })
}

fn mark(it: &Mark) -> Value {
    let tone = match it.tone {
        Tone::Fault => "fault",
        Tone::Advice => "advice",
        _ => "note",
    };
    let text = json!({ "own": it.text, "open": it.open_text.as_deref().unwrap_or_default() });
    json!({ "step": it.frame, "tone": tone, "owner": letter(it.owner), "text": text })
}

/// Bauernheinrich has no totals; there, the cards in each hand tell who is ahead.
fn chart(film: &Film) -> Value {
    let is_detailed = film.rounds.len() <= MOST_ROUNDS_IN_DETAIL;
    let mut frames = film.rounds.clone();
    frames.extend(film.tricks.iter().filter(|_| is_detailed).chain([&film.last()]));
    frames.sort_unstable();
    let point = |frame: usize| {
        let seats = film.picture(frame, Eyes::Spectator).seats.0;
        let [n, e, s, w] =
            seats.map(|it| it.score.map_or(it.count.into(), |it| i64::from(it.total)));
        json!([frame, n, e, s, w])
    };
    let title =
        if film.loaded().rules == Rules::Bauernheinrich { "Cards in hand" } else { "Totals" };
    json!({ "title": title, "points": frames.into_iter().map(point).collect::<Vec<_>>() })
}

fn codes(cards: impl IntoIterator<Item = Card>) -> String {
    cards.into_iter().map(Card::code).collect()
}

fn letter(seat: Option<Seat>) -> String {
    seat.map(|it| it.letter().to_string()).unwrap_or_default()
}
