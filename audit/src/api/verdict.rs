//! `AuditMatch`.

use stich_engine::Seat;
use stich_eventlog::{
    Name,
    convert::{self, cards_to_proto, seat_number},
};
use stich_proto::{Rejection, v1};
use stich_story::Language;

use super::Picked;
use crate::{
    Effort, Evidence, FalsePass, Position, Report, Verdict,
    judge::judge,
    players::KnownPlayer,
    receipts::{self, Scope},
};

/// Each costs a signature's check, and can make a finding.
const MOST_RECEIPTS: usize = 100;

pub fn audit_match(
    picked: Picked,
    request: &v1::AuditMatchRequest,
    effort: Effort<'_>,
    language: Option<Language>,
) -> Result<v1::AuditMatchResponse, Rejection> {
    let evidence = evidence(request)?;
    let mut reports = vec![judge("", picked.content, &evidence, effort, None)?.report];
    for (index, receipt) in evidence.receipts.iter().enumerate() {
        receipts::account_for(receipt, &mut reports, Scope::Files)
            .map_err(|why| bad_receipt(index, why))?;
    }
    let response = reports.first().map(|it| verdict_of(it, language)).unwrap_or_default();
    Ok(v1::AuditMatchResponse { match_count: picked.among, ..response })
}

fn evidence(request: &v1::AuditMatchRequest) -> Result<Evidence, Rejection> {
    let v1::AuditMatchRequest { receipts, trusted_keys, players, .. } = request;
    if receipts.len() > MOST_RECEIPTS {
        let problem = format!("there are {}; the most is {MOST_RECEIPTS}", receipts.len());
        return Err(Rejection::malformed("receipts", problem));
    }
    for (index, receipt) in receipts.iter().enumerate() {
        receipts::place_of(receipt).map_err(|why| bad_receipt(index, why))?;
    }
    let trusted_keys = trusted_keys.iter().map(|key| convert::bytes32(key, "trusted_keys"));
    let known = |it: &v1::KnownPlayer| {
        let name = Name::new(&it.name, "players.name")?.as_str().to_owned();
        convert::bytes32(&it.public_key, "players.public_key").map(|key| KnownPlayer { name, key })
    };
    Ok(Evidence {
        trusted_keys: trusted_keys.collect::<Result<_, _>>()?,
        receipts: receipts.clone(),
        players: players.iter().map(known).collect::<Result<_, _>>()?,
    })
}

fn bad_receipt(index: usize, why: receipts::ReceiptError) -> Rejection {
    Rejection::malformed(format!("receipts[{index}]"), why)
}

pub fn verdict_of(report: &Report, language: Option<Language>) -> v1::AuditMatchResponse {
    let findings = report.findings.iter().map(|it| {
        let ((sequence, line), reason) = (sequence_or_line(it.at), it.reason.name().into());
        v1::Finding { sequence, line, reason, message: it.message.clone() }
    });
    let notes = report.notes.iter().map(|it| {
        let ((sequence, line), kind) = (sequence_or_line(it.at), it.kind.name().into());
        v1::Note { sequence, line, kind, message: it.message.clone() }
    });
    let seal = report.seal.as_ref();
    let previous = seal.and_then(|it| Some(it.rematch.as_ref()?.previous.match_id.to_string()));
    v1::AuditMatchResponse {
        verdict: verdict_number(report),
        findings: findings.collect(),
        notes: notes.collect(),
        standings: convert::standings_to_proto(report.standings),
        match_id: report.match_id().map(|id| id.to_string()).unwrap_or_default(),
        server_key: seal.and_then(|it| it.server_key).map(Vec::from).unwrap_or_default(),
        trusted: report.is_trusted(),
        game: report.rules.map(|it| it.name().to_lowercase()).unwrap_or_default(),
        seats: Seat::ALL.map(|it| seat(report, it)).into(),
        false_passes: report.false_passes.iter().map(false_pass).collect(),
        previous_match_id: previous.unwrap_or_default(),
        match_count: 1,
        conclusion: language.unwrap_or_default().conclusion(report.conclusion()),
        unreadable: report.is_unreadable(),
    }
}

fn seat(report: &Report, seat: Seat) -> v1::AuditedSeat {
    let player = &report.players[seat];
    let tally = report.seal.as_ref().map(|it| it.actions[seat]).unwrap_or_default();
    v1::AuditedSeat {
        seat: seat_number(seat),
        name: player.name.clone().unwrap_or_default(),
        public_key: player.key.map(Vec::from).unwrap_or_default(),
        cut: player.has_cut,
        signed: tally.signed,
        unsigned: tally.unsigned,
        by_bot: tally.by_bot,
        by_clock: tally.by_clock,
    }
}

pub(super) fn false_pass(it: &FalsePass) -> v1::FalsePass {
    let ((sequence, line), seat) = (sequence_or_line(it.at), seat_number(it.seat));
    let (fitted, caught) = (cards_to_proto(it.fitted), it.caught_at.is_some());
    v1::FalsePass { sequence, line, seat, fitted, caught }
}

pub(super) fn verdict_number(report: &Report) -> i32 {
    i32::from(match report.verdict() {
        Verdict::Valid => v1::Verdict::Valid,
        Verdict::Invalid => v1::Verdict::Invalid,
        Verdict::Unfinished => v1::Verdict::Unfinished,
        Verdict::Deleted => v1::Verdict::Deleted,
    })
}

/// One of them is zero, as in `audit --json`.
fn sequence_or_line(at: Position) -> (u32, u32) {
    at.line.map_or((at.number, 0), |line| (0, line))
}
