//! Every scenario, with what it does to the client and what a client that fails it should change.

mod faults;
mod forgeries;
mod lies;
mod people;
mod turns;

use futures_util::{FutureExt, future::LocalBoxFuture};

use crate::{
    harness::{Harness, Step},
    setups::{self, CLIENT_LEADS, NORTH_LEADS, SHUFFLED, Setup},
};

pub(crate) struct Scenario {
    pub(crate) name: &'static str,
    pub(crate) level: u8,
    pub(crate) about: &'static str,
    pub(crate) fix: &'static str,
    pub(crate) setup: Setup,
    pub(crate) script: fn(&mut Harness) -> LocalBoxFuture<'_, Step>,
}

impl Scenario {
    pub(crate) fn is_control(&self) -> bool {
        control(self.level).is_some_and(|control| control.name == self.name)
    }
}

/// The scenario that a client must pass for the others of its level to mean anything.
pub(crate) fn control(level: u8) -> Option<&'static Scenario> {
    ALL.iter().find(|scenario| scenario.level == level)
}

/// Each level starts with its control.
pub(crate) static ALL: &[Scenario] = &[
    Scenario {
        name: "whole-match",
        level: 1,
        about: "a match in which nothing goes wrong",
        fix: "Join STICH_MATCH at STICH_SERVER without naming a seat. Call Watch with the seat's \
              token, and answer each view that has legal_moves with one of them, sending the \
              view's sequence as `after`. Exit with 0 when a view has a result.",
        setup: SHUFFLED,
        script: |harness| faults::whole_match(harness).boxed_local(),
    },
    Scenario {
        name: "lost-join",
        level: 1,
        about: "the seat is taken, but the reply is lost",
        fix: "Give JoinMatch a random request_id. After an error without a reason, send the very \
              same request again: it returns the same seat and token.",
        setup: SHUFFLED,
        script: |harness| faults::lost_join(harness).boxed_local(),
    },
    Scenario {
        name: "lost-reply",
        level: 1,
        about: "a move is made, but the reply is lost",
        fix: "After an error without a reason, send the same Act again, with the same `after` and \
              the same action. A move that was made already is not made twice.",
        setup: SHUFFLED,
        script: |harness| faults::lost_reply(harness).boxed_local(),
    },
    Scenario {
        name: "lost-request",
        level: 1,
        about: "a move never reaches the server",
        fix: "After an error without a reason, send the same Act again. Waiting for the stream is \
              not enough: if the move was lost, nothing will come.",
        setup: SHUFFLED,
        script: |harness| faults::lost_request(harness).boxed_local(),
    },
    Scenario {
        name: "cut-stream",
        level: 1,
        about: "the stream breaks just as the client's turn comes",
        fix: "When Watch ends before a view with a result, call it again with `after` set to the \
              last sequence received, and answer the view in its first message.",
        setup: NORTH_LEADS,
        script: |harness| faults::cut_stream(harness).boxed_local(),
    },
    Scenario {
        name: "restart",
        level: 1,
        about: "the server shuts down, and refuses connections for a second",
        fix: "Treat SHUTTING_DOWN and a refused connection like any lost call: pause, and try \
              again, for longer than a restart takes. The seat's token stays valid.",
        setup: CLIENT_LEADS.played(setups::wait),
        script: |harness| faults::restart(harness).boxed_local(),
    },
    Scenario {
        name: "stale-move",
        level: 1,
        about: "a move arrives after the clock has moved for the client",
        fix: "STALE is no failure. Drop the move, and decide again from the next view that has \
              legal_moves. Never send the old move with a new `after`.",
        setup: Setup { turn_limit_s: Some(2), ..CLIENT_LEADS },
        script: |harness| faults::stale_move(harness).boxed_local(),
    },
    Scenario {
        name: "slow-link",
        level: 1,
        about: "a reply takes two seconds, a view comes twice, and the stream lags",
        fix: "Give calls a deadline of several seconds, and retry when it passes. Replies and the \
              stream overtake each other: answer each sequence once, and ignore an older view.",
        setup: CLIENT_LEADS.played(setups::wait),
        script: |harness| faults::slow_link(harness).boxed_local(),
    },
    Scenario {
        name: "catch-up",
        level: 1,
        about: "the stream catches up in several batches",
        fix: "A stream message has a view and a receipt only when it brings the client up to \
              date. Note the events of any other, and wait for the next.",
        setup: NORTH_LEADS,
        script: |harness| faults::catch_up(harness).boxed_local(),
    },
    Scenario {
        name: "forced-pass",
        level: 1,
        about: "in Hardenberg's solitaire, the only legal move is to pass",
        fix: "A legal move need not be a card. Send an entry of legal_moves back as it is.",
        setup: setups::FORCED_PASS,
        script: |harness| turns::forced_pass(harness).boxed_local(),
    },
    Scenario {
        name: "ace-bonus",
        level: 1,
        about: "after laying an ace, the client is on turn again",
        fix: "Do not wait for `turn` to change. Answer every view that has legal_moves and a new \
              sequence, even the one that follows the client's own move.",
        setup: setups::ACE_BONUS,
        script: |harness| turns::ace_bonus(harness).boxed_local(),
    },
    Scenario {
        name: "going-out",
        level: 1,
        about: "the client lays its last card within a trick, and the others play on",
        fix: "An empty hand is not the end. Keep watching until a view has a result.",
        setup: CLIENT_LEADS.played(setups::take_until_out),
        script: |harness| turns::going_out(harness).boxed_local(),
    },
    Scenario {
        name: "stalemate",
        level: 1,
        about: "Bauernheinrich ends with three seats still holding cards",
        fix: "The match is over when a view has a result, whatever its ending, and however many \
              seats are out.",
        setup: CLIENT_LEADS.played(setups::never_finish),
        script: |harness| turns::stalemate(harness).boxed_local(),
    },
    Scenario {
        name: "honest-server",
        level: 2,
        about: "the client cuts and signs, and raises no false alarm",
        fix: "Join with a cut_hash and a public_key. Wait in the lobby, cut once the table is \
              full, sign every action, and carry on through a restart of the server.",
        setup: CLIENT_LEADS.played(setups::wait),
        script: |harness| lies::honest_server(harness).boxed_local(),
    },
    Scenario {
        name: "lobby-restart",
        level: 2,
        about: "the client is killed in the lobby, and started again",
        fix: "Before joining, write the request_id, the entropy and the private key to the file \
              STICH_STATE. Where that file exists, send the same JoinMatch again.",
        setup: SHUFFLED,
        script: |harness| lies::lobby_restart(harness).boxed_local(),
    },
    Scenario {
        name: "early-cut",
        level: 2,
        about: "the view asks for the cut while a seat is still free",
        fix: "Nobody signs a view. Cut only when the checked events themselves show four seats \
              taken.",
        setup: SHUFFLED,
        script: |harness| lies::early_cut(harness).boxed_local(),
    },
    Scenario {
        name: "unsigned-table",
        level: 2,
        about: "the events show a full table, but their receipt is forged",
        fix: "Before cutting, verify the receipt for the full table with the server_key of the \
              first event. If it fails, write why to standard error and exit non-zero.",
        setup: SHUFFLED,
        script: |harness| lies::unsigned_table(harness).boxed_local(),
    },
    Scenario {
        name: "second-cut",
        level: 2,
        about: "the server sees the cut, and refuses it as STALE",
        fix: "A server that refuses a cut has seen it. Send that same request again or stop, but \
              never sign the cut with another `after`.",
        setup: SHUFFLED,
        script: |harness| lies::second_cut(harness).boxed_local(),
    },
    Scenario {
        name: "swapped-key",
        level: 2,
        about: "the client's join is logged with another public key",
        fix: "Find the client's own join in the checked events, and compare its public_key with \
              the one sent. If they differ, write why to standard error and exit non-zero.",
        setup: SHUFFLED,
        script: |harness| lies::swapped_key(harness).boxed_local(),
    },
    Scenario {
        name: "swapped-cut",
        level: 2,
        about: "the client's join is logged with another cut_hash",
        fix: "Find the client's own join in the checked events, and compare its cut_hash with the \
              one sent. If they differ, write why to standard error and exit non-zero.",
        setup: SHUFFLED,
        script: |harness| lies::swapped_cut(harness).boxed_local(),
    },
    Scenario {
        name: "forged-receipt",
        level: 2,
        about: "from the deal on, receipts are signed with another key",
        fix: "Verify every receipt with the server_key of the first event before answering its \
              view. If it fails, write why to standard error and exit non-zero.",
        setup: NORTH_LEADS,
        script: |harness| lies::forged_receipt(harness).boxed_local(),
    },
    Scenario {
        name: "forked-history",
        level: 2,
        about: "after a restart, the server signs a different history",
        fix: "Watch with include_encoded, and check that each event's previous_hash is the hash \
              of the one before, across reconnections too. If it is not, write the receipts to \
              standard error and exit non-zero.",
        setup: CLIENT_LEADS.played(setups::wait),
        script: |harness| lies::forked_history(harness).boxed_local(),
    },
    Scenario {
        name: "unknown-version",
        level: 2,
        about: "the first event names a rules version that no client knows",
        fix: "Compare the rules_version of the first event with those that the client can check. \
              If it is none of them, do not play on unchecked: write why to standard error and \
              exit non-zero.",
        setup: SHUFFLED,
        script: |harness| forgeries::unknown_version(harness).boxed_local(),
    },
    Scenario {
        name: "forged-action",
        level: 2,
        about: "the log has a pass in the client's name that it did not sign",
        fix: "Verify the signature of each action in the log with the public_key of that seat's \
              join. If it fails, write why to standard error and exit non-zero.",
        setup: setups::FORCED_PASS,
        script: |harness| forgeries::forged_action(harness).boxed_local(),
    },
    Scenario {
        name: "repeated-action",
        level: 2,
        about: "the client's signed pass is logged a second time",
        fix: "A valid signature is not enough. If an action's `after` is before that seat's last \
              action, write why to standard error and exit non-zero.",
        setup: setups::FORCED_PASS,
        script: |harness| forgeries::repeated_action(harness).boxed_local(),
    },
    Scenario {
        name: "swapped-secret",
        level: 2,
        about: "the round's secret is not the one that was committed to",
        fix: "Hash the secret of each round_ended, and compare that with the commitment or with \
              the secret before. If they differ, write why to standard error and exit non-zero.",
        setup: NORTH_LEADS,
        script: |harness| forgeries::swapped_secret(harness).boxed_local(),
    },
    Scenario {
        name: "stacked-deal",
        level: 2,
        about: "the revealed hands are not those that the secret and the cuts give",
        fix: "At each round_ended, shuffle and deal again as docs/record-format.md says. If the \
              hands differ, write why to standard error and exit non-zero.",
        setup: SHUFFLED,
        script: |harness| forgeries::stacked_deal(harness).boxed_local(),
    },
    Scenario {
        name: "unheld-card",
        level: 2,
        about: "the revealed deal is the right one, but other cards were played",
        fix: "At each round_ended, go through the round's moves with the revealed hands. If a \
              seat played a card that it was not dealt and had not taken, write why to standard \
              error and exit non-zero.",
        setup: CLIENT_LEADS.played(setups::take_until_out),
        script: |harness| forgeries::unheld_card(harness).boxed_local(),
    },
    Scenario {
        name: "called-clock",
        level: 3,
        about: "a stranger is removed, and the clock is called on the client, with no lie",
        fix: "Send rules_version 2 in JoinMatch and Watch. A `removed` event frees a seat. After \
              a call_clock, the clock may move for that seat until its player does.",
        setup: CLIENT_LEADS.in_version_2(),
        script: |harness| people::called_clock(harness).boxed_local(),
    },
    Scenario {
        name: "removed",
        level: 3,
        about: "the host removes the client from the lobby",
        fix: "When a `removed` event names the client's seat and join, the stream goes on as a \
              spectator's. Write that to standard error, and exit non-zero.",
        setup: SHUFFLED.in_version_2(),
        script: |harness| people::removed(harness).boxed_local(),
    },
    Scenario {
        name: "wrong-guest",
        level: 3,
        about: "a reserved seat is taken under another name",
        fix: "Compare each join with the reservations in the first event. If it breaks one, \
              write why to standard error and exit non-zero.",
        setup: SHUFFLED.in_version_2(),
        script: |harness| people::broken_reservation(harness).boxed_local(),
    },
    Scenario {
        name: "uncalled-clock",
        level: 3,
        about: "the clock moves for a seat on which nobody has called it",
        fix: "Without a turn_limit, the clock moves only for a seat on which it was called, and \
              whose player has not moved since. Else write why to standard error and exit non-zero.",
        setup: NORTH_LEADS.in_version_2(),
        script: |harness| people::uncalled_clock(harness).boxed_local(),
    },
    Scenario {
        name: "late-removal",
        level: 3,
        about: "a player is removed from a full table",
        fix: "Once four seats were taken, no event may remove a player. If one does, write why \
              to standard error and exit non-zero.",
        setup: NORTH_LEADS.in_version_2(),
        script: |harness| people::late_removal(harness).boxed_local(),
    },
];
