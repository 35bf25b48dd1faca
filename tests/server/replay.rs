//! `ReplayService`, held against `stich-replay`.

use std::{fs, path::PathBuf, time::Duration};

use serde_json::{Value, json};
use stich_proto::to_json;

use crate::{
    api::*,
    serve,
    support::{REPLAY, command},
};

fn case(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/cases", name].iter().collect()
}

fn file(name: &str) -> Option<v1::Source> {
    uploaded(fs::read(case(name)).unwrap())
}

/// Its first line of JSON. Where it prints none, `Null`.
fn by_command(name: &str, arguments: &[&str]) -> Value {
    let output = command(REPLAY).args(arguments).arg(case(name)).arg("--json").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    text.lines().next().map_or(Value::Null, |line| serde_json::from_str(line).unwrap())
}

fn audit_of(source: Option<v1::Source>) -> v1::AuditMatchRequest {
    v1::AuditMatchRequest { source, ..Default::default() }
}

/// In the form of `audit --json`, without its `source`.
fn as_the_command(it: &v1::AuditMatchResponse) -> Value {
    let text = |text: &str| if text.is_empty() { Value::Null } else { text.into() };
    let hex = |bytes: &[u8]| text(&data_encoding::HEXLOWER.encode(bytes));
    let at = |sequence: u32, line: u32, mut rest: Value| {
        rest[if line > 0 { "line" } else { "sequence" }] = (sequence + line).into();
        rest
    };
    let seat = |seat: &v1::AuditedSeat| match it.server_key.is_empty() {
        true => json!({ "seat": seat.seat().letter(), "name": text(&seat.name) }),
        false => json!({
            "seat": seat.seat().letter(), "name": text(&seat.name), "cut": seat.cut,
            "public_key": hex(&seat.public_key), "signed": seat.signed, "unsigned": seat.unsigned,
            "by_bot": seat.by_bot, "by_clock": seat.by_clock,
        }),
    };
    let findings = it
        .findings
        .iter()
        .map(|it| at(it.sequence, it.line, json!({ "reason": it.reason, "message": it.message })));
    let notes = it
        .notes
        .iter()
        .map(|it| at(it.sequence, it.line, json!({ "kind": it.kind, "message": it.message })));
    let false_passes = it.false_passes.iter().map(|it| {
        let fitted: Value = it.fitted.iter().map(ToString::to_string).collect();
        let pass = json!({ "seat": it.seat().letter(), "fitted": fitted, "caught": it.caught });
        at(it.sequence, it.line, pass)
    });
    let standings = it
        .standings
        .iter()
        .map(|it| json!({ "seat": it.seat().letter(), "place": it.place, "points": it.points }));
    json!({
        "verdict": it.verdict().as_str_name()["VERDICT_".len()..].to_lowercase(),
        "match_id": text(&it.match_id), "server_key": hex(&it.server_key), "trusted": it.trusted,
        "game": text(&it.game), "rematch": text(&it.previous_match_id),
        "findings": findings.collect::<Value>(), "notes": notes.collect::<Value>(),
        "standings": standings.collect::<Value>(), "false_passes": false_passes.collect::<Value>(),
        "seats": it.seats.iter().map(seat).collect::<Value>(),
    })
}

#[tokio::test]
async fn every_file_among_the_cases_gets_the_commands_verdict_or_like_it_none() {
    let ((_server, api), mut verdicts) = (serve(&[]), Vec::new());
    for entry in fs::read_dir(case("")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let (mut expected, answer) =
            (by_command(&name, &["audit"]), api.audit_match(audit_of(file(&name))).await);
        let Some(fields) = expected.as_object_mut() else {
            assert_eq!(reason(answer), Reason::Malformed, "{name}");
            continue;
        };
        fields.remove("source");
        let answer = answer.unwrap();
        assert_eq!(as_the_command(&answer), expected, "{name}");
        verdicts.push(answer.verdict());
    }
    use v1::Verdict::{Invalid, Unfinished, Valid};
    assert!(
        verdicts.len() >= 30 && [Valid, Invalid, Unfinished].iter().all(|it| verdicts.contains(it))
    );
}

#[tokio::test]
async fn a_stored_match_is_audited_as_its_record_and_held_against_receipts_and_keys() {
    let (_server, api) = serve(&[]);
    let id = api.create(bauernheinrich(), 3).await.match_id;
    let anna = api.join(&id, "Anna").await;
    let receipt = anna.make_a_move().await.unwrap().receipt.unwrap();
    anna.play_out().await;
    let plain = api.audit_match(audit_of(stored(&id))).await.unwrap();
    assert_eq!((plain.verdict(), plain.trusted, plain.match_count), (v1::Verdict::Valid, false, 1));
    assert_eq!(
        plain,
        api.audit_match(audit_of(uploaded(api.export(&id).await.unwrap()))).await.unwrap()
    );

    let with = async |source, receipts, trusted_keys| {
        let request =
            v1::AuditMatchRequest { source, receipts, trusted_keys, ..Default::default() };
        let answer = api.audit_match(request).await?;
        Ok((
            answer.trusted,
            answer.findings.first().map(|it| it.reason.clone()).unwrap_or_default(),
        ))
    };
    let (sound, wrong) = ((true, String::new()), |reason: &str| (false, reason.to_owned()));
    assert_eq!(with(stored(&id), vec![receipt.clone()], vec![]).await.unwrap(), sound);
    assert_eq!(with(stored(&id), vec![], vec![plain.server_key]).await.unwrap(), sound);
    assert_eq!(with(stored(&id), vec![], vec![vec![7; 32]]).await.unwrap(), wrong("KEY_UNTRUSTED"));
    let another = with(file("hardenberg.stich"), vec![receipt.clone()], vec![]).await;
    assert_eq!(another.unwrap(), wrong("RECEIPT_INVALID"));
    assert_eq!(reason(with(stored(&id), vec![], vec![vec![7; 31]]).await), Reason::Malformed);
    assert_eq!(reason(with(stored(&id), vec![receipt; 101], vec![]).await), Reason::Malformed);
    assert_eq!(
        reason(with(stored(&id), vec![Default::default()], vec![]).await),
        Reason::Malformed
    );
}

#[tokio::test]
async fn a_transcripts_steps_have_their_lines_and_end_with_its_finding() {
    let (_server, api) = serve(&[]);
    let source = file("bauernheinrich-low-trump-on-own-suit.txt");
    let request =
        v1::ListStepsRequest { source: source.clone(), page_size: 3, ..Default::default() };
    let first = api.list_steps(request.clone()).await.unwrap();
    assert_eq!((first.steps.len(), first.verdict()), (3, v1::Verdict::Invalid));
    let steps = api.steps(request).await;
    assert_eq!(
        steps.iter().map(|it| it.sequence).collect::<Vec<_>>(),
        Vec::from_iter(1..=first.step_count)
    );
    let last = steps.last().unwrap();
    assert!(last.line > 0 && last.action.is_some() && !last.sentences.is_empty(), "{last:?}");
    assert!(last.marks[0].text.starts_with("Finding at line 14 (CARD_DOES_NOT_BEAT)"), "{last:?}");
    let view = last.view.as_ref().unwrap();
    assert!(
        view.guide.is_none() && view.hands.iter().all(|it| it.cards.len() as u32 == it.card_count)
    );

    let sequence = last.sequence + 1;
    let mut question = v1::ExplainStepRequest { source, sequence, ..Default::default() };
    let wrong = api.explain_step(question.clone()).await.unwrap();
    assert_eq!(wrong.kind(), v1::explain_step_response::Kind::Refused);
    question.action = wrong.action;
    let attempt = api.speaking("de").explain_step(question).await.unwrap().attempt.unwrap();
    assert_eq!(
        (attempt.legality(), &*attempt.reason),
        (v1::attempt::Legality::Illegal, "CARD_DOES_NOT_BEAT")
    );
    assert!(attempt.refusal.ends_with("Du musst stechen oder aufnehmen."), "{attempt:?}");
}

#[tokio::test]
async fn an_explanation_is_the_commands_and_traces_the_deal_and_the_score() {
    let ((_server, api), name) = (serve(&[]), "hardenberg.stich");
    let steps = api.steps(v1::ListStepsRequest { source: file(name), ..Default::default() }).await;
    let explain = async |sequence: u32| {
        let request = v1::ExplainStepRequest { source: file(name), sequence, ..Default::default() };
        let answer = api.explain_step(request).await.unwrap();
        let printed = by_command(name, &["explain", "--at", &sequence.to_string()]);
        assert_eq!(to_json(&answer).unwrap(), printed);
        answer
    };
    let by_clock = steps.iter().find(|it| it.marks.iter().any(|it| it.text.contains("clock")));
    let it = explain(by_clock.unwrap().sequence).await;
    let (lot, legal) = (it.lot.unwrap(), it.situation.unwrap().legal_moves);
    assert_eq!(it.author.unwrap().actor(), v1::Actor::Clock);
    assert_eq!(Some(&legal[lot.number as usize % legal.len()]), it.action.as_ref());

    let ending = steps.iter().find(|it| it.round_end.is_some()).unwrap();
    let it = explain(ending.sequence).await;
    let (deal, score) = (it.deal.unwrap(), it.score.unwrap());
    assert_eq!((score.round, deal.round, deal.cuts.len()), (1, 2, 2));
    assert_eq!(to_json(&deal).unwrap(), by_command(name, &["explain", "--deal=2"]));
    assert_eq!(to_json(&score).unwrap(), by_command(name, &["explain", "--score=1"]));
    assert_eq!(deal.deal.unwrap().hands, ending.view.as_ref().unwrap().hands);
    for it in score.scores {
        let entries = score.entries.iter().filter(|entry| entry.seat == it.seat);
        assert_eq!(entries.map(|it| it.points).sum::<i32>(), it.points);
    }
}

#[tokio::test]
async fn a_review_is_the_commands_and_a_suggestion_weighs_every_legal_move() {
    let ((_server, api), name) = (serve(&[]), "hardenberg.stich");
    let (source, seat) = (file(name), Seat::East.into());
    let mut request =
        v1::ReviewMovesRequest { source, seat, round: 3, page_size: 2, ..Default::default() };
    let mut decisions = Vec::new();
    while decisions.is_empty() || !request.page_token.is_empty() {
        let page = api.review_moves(request.clone()).await.unwrap();
        decisions.extend(page.decisions);
        request.page_token = page.next_page_token;
    }
    let printed = by_command(name, &["review", "--as", "E", "--round", "3"]);
    let printed = printed["decisions"].as_array().unwrap();
    assert!(decisions.len() > 2 && decisions.len() == printed.len());
    for (it, printed) in decisions.iter().zip(printed) {
        let best = it.best.as_ref().unwrap().to_string();
        assert_eq!(
            json!([it.sequence, best, it.costly]),
            json!([printed["at"], printed["best"], printed["costly"]])
        );
        assert!((it.cost - printed["cost"].as_f64().unwrap()).abs() < 0.001);
    }

    let (source, sequence) = (file(name), decisions[0].sequence - 1);
    let answer = api.suggest_move(v1::SuggestMoveRequest { source, sequence }).await.unwrap();
    let printed = by_command(name, &["suggest", "--at", &sequence.to_string()]);
    assert_eq!(to_json(&answer).unwrap()["moves"][0]["action"], printed["moves"][0]["action"]);
    let question =
        v1::ExplainStepRequest { source: file(name), sequence: sequence + 1, ..Default::default() };
    let legal = api.explain_step(question).await.unwrap().situation.unwrap().legal_moves;
    assert_eq!((answer.seat(), answer.moves.len()), (Seat::East, legal.len()));
    for it in &answer.moves {
        assert!(legal.contains(it.action.as_ref().unwrap()));
        assert!((answer.moves[0].expected - it.expected - it.cost).abs() < 1e-9 && it.cost >= 0.0);
    }
}

#[tokio::test]
async fn bad_requests_are_refused_with_their_reasons() {
    let (_server, api) = serve(&["--max-file-bytes", "200000"]);
    let (id, record) =
        (api.create(bauernheinrich(), 0).await.match_id, || file("hardenberg.stich"));
    let second = record().map(|it| v1::Source { match_index: 1, ..it });
    for (source, expected, words) in [
        (None, Reason::Malformed, "source: needs a match_id or a file"),
        (uploaded([]), Reason::Malformed, "source.file"),
        (uploaded(*b"PK\x03\x04"), Reason::Malformed, "source.file"),
        (uploaded(vec![b'x'; 200_001]), Reason::LimitReached, "--max-file-bytes"),
        (second, Reason::Malformed, "source.match_index: is 1, but the last is 0"),
        (stored("x"), Reason::Malformed, "match_id"),
        (stored(&"a".repeat(26)), Reason::MatchNotFound, "there is no match"),
    ] {
        let steps = v1::ListStepsRequest { source: source.clone(), ..Default::default() };
        for refused in [
            api.audit_match(audit_of(source)).await.map(drop),
            api.list_steps(steps).await.map(drop),
        ] {
            assert_eq!(reason(refused.clone()), expected, "{refused:?}");
            assert!(refused.as_ref().unwrap_err().message().contains(words), "{refused:?}");
        }
    }
    for source in [stored(&id), record()] {
        assert_eq!(
            reason(api.with("seat.x").audit_match(audit_of(source)).await),
            Reason::TokenInvalid
        );
    }
    for (viewer, page_size, token) in [(9, 0, ""), (0, -1, ""), (0, 0, "0"), (0, 0, "next")] {
        let request = v1::ListStepsRequest {
            source: record(),
            viewer,
            page_size,
            page_token: token.into(),
            frames: false,
        };
        assert_eq!(reason(api.list_steps(request).await), Reason::Malformed);
    }
    for (sequence, action, expected) in [
        (0, None, Reason::Malformed),
        (u32::MAX, None, Reason::SequenceAhead),
        (20, "leave".parse().ok(), Reason::Malformed),
        (1, "7H".parse().ok(), Reason::Malformed),
    ] {
        let request =
            v1::ExplainStepRequest { source: record(), sequence, action, ..Default::default() };
        assert_eq!(reason(api.explain_step(request).await), expected, "{sequence}");
    }
    let review = v1::ReviewMovesRequest { source: record(), round: 99, ..Default::default() };
    assert_eq!(reason(api.review_moves(review).await), Reason::Malformed);
    let at_the_end = v1::SuggestMoveRequest { source: record(), sequence: 0 };
    assert_eq!(reason(api.suggest_move(at_the_end).await), Reason::ActionNotAvailable);
}

#[tokio::test]
async fn replays_have_a_limit_of_their_own_and_stop_when_the_caller_hangs_up() {
    let (server, api) = serve(&["--max-replay-calls", "1", "--max-calls", "1"]);
    let id = api.create(bauernheinrich(), 0).await.match_id;
    let threads = || {
        let tasks = fs::read_dir(format!("/proc/{}/task", server.pid())).unwrap().flatten();
        let stats = tasks.filter_map(|it| fs::read_to_string(it.path().join("stat")).ok());
        stats.filter(|it| it.contains("(background)")).collect::<Vec<_>>()
    };
    let field = |stat: &str, number: usize| {
        stat.split(' ').nth(number - 1).unwrap().parse::<i64>().unwrap()
    };
    let cpu_ticks =
        || field(&fs::read_to_string(format!("/proc/{}/stat", server.pid())).unwrap(), 14);
    let request = v1::ReviewMovesRequest { source: file("hardenberg.stich"), ..Default::default() };
    let before = cpu_ticks();
    api.review_moves(request.clone()).await.unwrap();
    eventually(async || threads().is_empty().then_some(()).ok_or(())).await;
    let (whole, before) = (cpu_ticks() - before, cpu_ticks());
    tokio::select! {
        answer = api.review_moves(request) => panic!("too quick to interrupt: {:?}", answer.err()),
        () = async {
            // Its 14th field is the time that it has run, and the 19th its niceness.
            eventually(async || threads().into_iter().find(|it| field(it, 14) > 1 && field(it, 19) >= 10).ok_or(())).await;
            assert_eq!(reason(api.audit_match(audit_of(stored(&id))).await), Reason::LimitReached);
            api.join(&id, "Anna").await;
        } => {}
    }
    eventually(async || threads().is_empty().then_some(()).ok_or(())).await;
    tokio::time::sleep(Duration::from_millis(100)).await;
    assert!(cpu_ticks() - before < whole * 3 / 4, "{} of {whole}", cpu_ticks() - before);
    api.audit_match(audit_of(stored(&id))).await.unwrap();
}
