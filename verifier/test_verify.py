"""Runs verify.py on the cases, on a real server's records, and on forgeries.

The records come from the Python client, which the verifier itself does not use.
"""

import hashlib
import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
import verify
from google.protobuf import json_format
from nacl.signing import SigningKey

import stich
from stich import v1

CASES = Path(__file__).resolve().parents[1] / "tests" / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text())
SMALL = CASES / "bauernheinrich-left-during-cuts.stich"


def run(*arguments):
    done = subprocess.run(
        [sys.executable, verify.__file__, *arguments], capture_output=True, text=True
    )
    assert "Traceback" not in done.stderr
    return done.returncode, done.stdout + done.stderr


def events_in(data):
    return [v1.MatchEvent.FromString(it) for it in v1.MatchRecord.FromString(data).events]


def any_move(view):
    return random.choice(view.legal_moves)


@pytest.fixture(scope="module")
def client():
    with stich.Client(os.environ["STICH_SERVER"]) as client:
        yield client


@pytest.mark.parametrize("path", sorted(CASES.glob("*.stich")), ids=lambda path: path.name)
def test_the_cases_are_sound(path):
    expected = EXPECTED[path.name]
    status, output = run(path)
    verdict = {"valid": "sound:", "unfinished": "sound so far:"}[expected["verdict"]]
    assert status == 0 and verdict in output and expected.get("server_key", "") in output


@pytest.mark.parametrize("game", [{"bauernheinrich": {}}, {"hardenberg": {"max_games": 1}}])
def test_a_real_match_is_sound(client, tmp_path, game):
    match_id = client.create(v1.Settings(**game), bots=1).match_id
    client.join(match_id, "Gone").leave()
    players = [client.join(match_id, name) for name in ("Anna", "Bert", "Cleo")]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda player: player.play(any_move), players))
    record, receipt = tmp_path / "match.stich", tmp_path / "receipt.json"
    record.write_bytes(client.export(match_id))
    receipt.write_text(json_format.MessageToJson(players[0].receipt))
    key = client.server_info().server_key.hex()
    status, output = run(record, "--receipt", receipt, "--trust", key)
    signed = sum(bool(it.acted.signature) for it in events_in(record.read_bytes()))
    assert status == 0 and f"signed actions {signed}, cut by NES, confirmed" in output


def test_a_real_match_with_an_open_deal_a_clock_and_a_leaver_is_sound(client):
    deal = events_in((CASES / "hardenberg.stich").read_bytes())
    deal = next(it.round_ended.deal for it in outcomes(deal, "round_ended"))
    settings = v1.Settings(
        hardenberg={"max_games": 1}, open_deals=[deal], turn_limit=timedelta(seconds=0.1)
    )
    player = client.join(client.create(settings, bots=3).match_id, "Anna")
    for update in player.watch():
        if any(it.acted.actor == v1.ACTOR_CLOCK for it in update.events):
            player.leave()
    assert "deals 5 (open 1)" in verify.verify(client.export(player.match_id), [], None)


class Forger:
    """An operator who holds every key, so that each forgery has one fault and no other."""

    def __init__(self, name="bauernheinrich.stich"):
        self.events = events_in((CASES / name).read_bytes())
        self.key = SigningKey(bytes(32))
        self.events[0].created.server_key = bytes(self.key.verify_key)
        self.match_id = self.events[0].created.match_id
        for joined in (it.joined for it in self.events if it.joined.player.public_key):
            joined.player.public_key = bytes(self.key.verify_key)
        self.record(sign_actions=True)

    def sign(self, *lines):
        return self.key.sign("".join(f"{line}\n" for line in lines).encode()).signature

    def record(self, sign_actions):
        hashes, encoded = [b""], []
        for sequence, event in enumerate(self.events, 1):
            event.sequence, event.previous_hash, acted = sequence, hashes[-1], event.acted
            if sign_actions and acted.signature:
                seen = (acted.after, hashes[acted.after].hex(), stich.format_action(acted.action))
                seat = "?NESW"[acted.seat]
                acted.signature = self.sign("stich.v1 action", self.match_id, seat, *seen)
            encoded.append(event.SerializeToString())
            hashes.append(hashlib.sha256(b"stich.v1 event" + encoded[-1]).digest())
        signature = self.sign("stich.v1 receipt", self.match_id, sequence, hashes[-1].hex())
        receipt = v1.Receipt(
            match_id=self.match_id, sequence=sequence, hash=hashes[-1], signature=signature
        )
        return v1.MatchRecord(format="stich.v1 record", events=encoded, receipt=receipt)

    def acted(self, kind, signed=True):
        found = (it.acted for it in self.events if it.acted.action.HasField(kind))
        return [it for it in found if bool(it.signature) == signed]

    @property
    def ended(self):
        return outcomes(self.events, "round_ended")[0].round_ended


def outcomes(events, kind):
    return [it for event in events for it in event.outcomes if it.HasField(kind)]


def swap_two_dealt_cards(forger):
    north, east = (hand.cards for hand in forger.ended.deal.hands[:2])
    north.append(east.pop())
    east.append(north.pop(0))


def choose_a_cut_together_with_its_hash(forger):
    cut = forger.acted("cut")[0]
    cut.action.cut.entropy = bytes(32 * [9])
    joined = next(it.joined for it in forger.events if it.joined.player.seat == cut.seat)
    joined.cut_hash = hashlib.sha256(b"stich.v1 cut" + cut.action.cut.entropy).digest()


def replay_a_signed_action(forger):
    index = next(
        i for i, it in enumerate(forger.events) if it.acted == forger.acted("play_card")[0]
    )
    forger.events[index + 1].acted.CopyFrom(forger.events[index].acted)


def sign_with_a_weak_key(forger):
    identity = bytes([1] + 31 * [0])
    cut = forger.acted("cut")[0]
    joined = next(it.joined for it in forger.events if it.joined.player.seat == cut.seat)
    # Under this key, this signature is right for every text, unless it is verified strictly.
    joined.player.public_key, cut.signature = identity, identity + bytes(32)
    del forger.events[next(it.sequence for it in forger.events if it.acted == cut) :]


def give_a_players_move_to(actor):
    def forge(forger):
        acted = forger.acted("play_card")[0]
        acted.actor, acted.signature = actor, b""

    return forge


def drop_the_secret(forger):
    last = forger.events[-1].outcomes
    last.remove(outcomes(forger.events, "round_ended")[0])


def cut_before_the_table_is_full(forger):
    cut = next(it for it in forger.events if it.acted.action.HasField("cut"))
    cut.acted.after = 4
    forger.events[4:] = [cut]


def deal_before_the_last_cut(forger):
    cut = next(it for it in forger.events if it.acted.action.HasField("cut"))
    cut.outcomes.append(outcomes(forger.events, "round_started")[0])


def play_a_card_of_another_hand(forger):
    acted = forger.acted("play_card", signed=False)[0]
    last_dealt = forger.ended.deal.hands[acted.seat % 4].cards[-1]
    acted.action.play_card.CopyFrom(last_dealt)


FORGERIES = [
    ("not the one that the server committed to", lambda f: setattr(f.ended, "secret", bytes(32))),
    ("committed to", lambda f: setattr(f.events[0].created, "commitment", bytes(32))),
    ("the deal is not the one", swap_two_dealt_cards),
    ("the deal is not the one", choose_a_cut_together_with_its_hash),
    ("joined with", lambda f: setattr(f.acted("cut")[0].action.cut, "entropy", bytes(32))),
    ("the cut is not due", cut_before_the_table_is_full),
    ("the deal comes before the cuts", deal_before_the_last_cut),
    ("without its last round's secret", drop_the_secret),
    (
        "dealer",
        lambda f: setattr(outcomes(f.events, "round_started")[0].round_started, "dealer", 2),
    ),
    ("never held it", play_a_card_of_another_hand),
    ("stale", replay_a_signed_action),
    ("did not sign", lambda f: f.acted("play_card")[0].ClearField("signature")),
    ("where none is due", lambda f: setattr(f.acted("play_card", False)[0], "signature", b"x")),
    ("this actor cannot", give_a_players_move_to(v1.ACTOR_BOT)),
    ("this actor cannot", give_a_players_move_to(v1.ACTOR_CLOCK)),
    ("the seat is not free", lambda f: f.events[2].joined.CopyFrom(f.events[1].joined)),
    ("the match is over", lambda f: f.events.append(v1.MatchEvent(aborted={"cause": 2}))),
]
WITHOUT_THE_PLAYERS_KEY = [
    lambda f: f.acted("play_card")[0].action.leave.SetInParent(),
    lambda f: f.acted("play_card")[0].action.take_trick.SetInParent(),
    lambda f: setattr(f.events[0].created, "salt", b"other"),
    sign_with_a_weak_key,
]


def test_the_forger_alone_spoils_nothing():
    assert verify.verify(Forger().record(True).SerializeToString(), [], None).startswith("sound:")


@pytest.mark.parametrize(("problem", "forge"), FORGERIES, ids=[it[0] for it in FORGERIES])
def test_a_forgery_that_is_signed_anew_is_refused(problem, forge):
    forge(forger := Forger())
    with pytest.raises(verify.Wrong, match=problem):
        verify.verify(forger.record(sign_actions=True).SerializeToString(), [], None)


@pytest.mark.parametrize("forge", WITHOUT_THE_PLAYERS_KEY)
def test_what_a_player_signed_cannot_be_changed(forge):
    forge(forger := Forger())
    with pytest.raises(verify.Wrong, match="did not sign"):
        verify.verify(forger.record(sign_actions=False).SerializeToString(), [], None)


def test_leaving_during_the_cuts_must_end_the_match():
    forger = Forger(SMALL.name)
    del forger.events[-1].outcomes[:]
    with pytest.raises(verify.Wrong, match="must end the match"):
        verify.verify(forger.record(True).SerializeToString(), [], None)


def test_a_receipt_or_a_key_from_elsewhere_shows_a_rewritten_history(tmp_path):
    forger, record, receipt = Forger(), tmp_path / "match.stich", tmp_path / "receipt.json"
    receipt.write_text(json_format.MessageToJson(forger.record(True).receipt), "utf-16")
    del forger.events[50:]
    record.write_bytes(forger.record(True).SerializeToString())
    assert run(record)[0] == 0
    for flags, problem in [
        (["--receipt", receipt], "for another history"),
        (["--trust", EXPECTED["bauernheinrich.stich"]["server_key"]], "signed by another key"),
    ]:
        status, output = run(record, *flags)
        assert status == 1 and problem in output


def test_every_truncation_flipped_bit_and_added_byte_is_refused():
    data = SMALL.read_bytes()
    damaged = [data[:length] for length in range(len(data))]
    damaged += [data + bytes([byte, 0]) for byte in range(256)]
    for at in range(len(data)):
        damaged += [data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :] for bit in range(8)]
    for it in damaged:
        with pytest.raises((verify.Wrong, verify.CannotJudge)):
            verify.verify(it, [], None)


def test_what_cannot_be_judged_exits_with_2_and_the_rest_go_on(tmp_path):
    forger, newer = Forger(), tmp_path / "newer.stich"
    forger.events[0].created.rules_version = 3
    newer.write_bytes(forger.record(True).SerializeToString())
    status, output = run(newer, tmp_path / "missing", CASES / "hardenberg.txt", tmp_path, SMALL)
    assert (status, output.count("not judged"), output.count("sound:")) == (2, 4, 1)
    assert run(SMALL, "--receipt", CASES / "shuffle.json")[0] == 2
    assert run(SMALL, "--trust", "xyz")[0] == 2
