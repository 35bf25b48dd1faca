"""Rules version 2 and stubs, beyond the lying logs."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
import verify
from google.protobuf import json_format
from nacl.signing import SigningKey
from test_verify import Forger, any_move, run

import stich
from stich import v1

# The events of tests/lies/honest-version-2.stich: East calls the clock on North, which moves for
# her in events 21 and 25. She comes back in event 27.
CALL, BACK = 20, 27
Edit = Callable[[list[v1.MatchEvent]], object]


@pytest.fixture(scope="module")
def client() -> Iterator[stich.Client]:
    with stich.Client(os.environ["STICH_SERVER"]) as client:
        yield client


def verdict_after(edit: Edit) -> str:
    forger = Forger("../lies/honest-version-2.stich")
    # This forger gives all players one key.
    forger.events[0].created.settings.reservations[0].ClearField("public_key")
    edit(forger.events)
    return verify.verify(forger.record(sign_actions=True).SerializeToString(), [], None)


def created(**fields: object) -> Edit:
    return lambda events: events[0].created.MergeFrom(v1.MatchCreated(**fields))


def in_a_shared_rematch(**fields: object) -> Edit:
    def edit(events: list[v1.MatchEvent]) -> None:
        created(hostless=True, previous_match_id="a" * 26)(events)
        events[3:] = [v1.MatchEvent(**fields)]

    return edit


def call_again(events: list[v1.MatchEvent]) -> None:
    events[CALL].CopyFrom(events[CALL - 1])
    events[CALL].acted.after = CALL


def come_back_after_one_move_of_the_clock(events: list[v1.MatchEvent]) -> None:
    events[CALL + 1].CopyFrom(events[BACK - 1])


def call_on_a_bot(events: list[v1.MatchEvent]) -> None:
    events[CALL].CopyFrom(events[CALL - 1])
    events[CALL].acted.after, events[CALL - 1].acted.seat = CALL, v1.SEAT_NORTH
    events[CALL - 1].acted.action.leave.SetInParent()


@pytest.mark.parametrize(
    ("problem", "edit"),
    [
        ("not of rules version 1", created(rules_version=1)),
        ("names no match before it", created(hostless=True)),
        ("is for no seat", created(settings={"reservations": [{"name": "Bert"}]})),
        ("reserved twice", created(settings={"reservations": [{"seat": 1, "name": "Bert"}]})),
        ("reserved twice", created(settings={"reservations": [{"seat": 2, "name": "Anna"}]})),
        ("has a limit already", created(settings={"turn_limit": {"seconds": 1}})),
        ("has a limit already", call_again),
        ("on a bot", call_on_a_bot),
        ("is not away", come_back_after_one_move_of_the_clock),
        ("has no host", in_a_shared_rematch(removed={"seat": 2, "join_sequence": 3})),
        ("has no host", in_a_shared_rematch(aborted={"cause": "CAUSE_HOST"})),
    ],
)
def test_a_forgery_of_version_2_is_refused(problem: str, edit: Edit) -> None:
    with pytest.raises(verify.Wrong, match=problem):
        verdict_after(edit)


def test_the_operator_may_remove_from_a_shared_rematch() -> None:
    removed = {"seat": 2, "join_sequence": 3, "by_operator": True}
    assert verdict_after(in_a_shared_rematch(removed=removed)).startswith("sound so far:")


def test_a_real_removal_and_a_real_rematch_are_sound(client: stich.Client) -> None:
    match = client.create(v1.Settings(bauernheinrich={}), bots=2, rules_version=2)
    client.join(match.match_id, "Stranger")
    client.remove_player(match.match_id, v1.SEAT_NORTH, 4, token=match.host_token)
    player = client.join(match.match_id, "Anna")
    client.add_bot(match.match_id, v1.SEAT_EAST, token=match.host_token)
    player.play(any_move)
    again = player.rematch()
    again.play(any_move)
    for it in (player, again):
        assert verify.verify(client.export(it.match_id), [], None).startswith("sound:")


@pytest.fixture(scope="module")
def deleted(client: stich.Client) -> tuple[bytes, v1.Receipt]:
    """A real stub, and a player's receipt for its match."""
    player = client.join(client.create(v1.Settings(bauernheinrich={}), bots=3).match_id, "Anna")
    player.play(any_move)
    return client.delete(player.match_id, token=os.environ["OPERATOR_TOKEN"]), player.receipt


def test_a_stub_is_deleted_and_never_sound_and_bears_no_receipt_out(
    deleted: tuple[bytes, v1.Receipt], client: stich.Client, tmp_path: Path
) -> None:
    stub, receipt = tmp_path / "match.stub", tmp_path / "receipt.json"
    stub.write_bytes(deleted[0])
    receipt.write_text(json_format.MessageToJson(deleted[1]))
    status, output = run(stub, "--trust", client.server_info().server_key.hex())
    verdict = output.partition(".stub: ")[2]
    assert status == 0 and "sound" not in verdict
    assert verdict.startswith(f"deleted: played to its end at event {deleted[1].sequence}, conf")
    for flags, problem in [
        (["--receipt", receipt], "nothing can bear the receipt out"),
        (["--trust", "00" * 32], "signed by another key"),
    ]:
        status, output = run(stub, *flags)
        assert status == 1 and problem in output


def test_every_truncation_flipped_bit_and_added_field_of_a_stub_is_refused(
    deleted: tuple[bytes, v1.Receipt],
) -> None:
    data = deleted[0]
    damaged = [data[:length] for length in range(len(data))]
    damaged += [data + bytes([byte, 0]) for byte in range(256)]
    for at in range(len(data)):
        damaged += [data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :] for bit in range(8)]
    for it in damaged:
        with pytest.raises((verify.Wrong, verify.CannotJudge)):
            verify.verify(it, [], None)


def test_a_stubs_receipt_must_be_by_its_key_too(deleted: tuple[bytes, v1.Receipt]) -> None:
    stub, key = v1.MatchStub.FromString(deleted[0]), SigningKey(bytes(32))
    stub.server_key, stub.signature = bytes(key.verify_key), b""
    stub.signature = key.sign(stub.SerializeToString()).signature
    with pytest.raises(verify.Wrong, match=r"receipt for event \d+ is not this match's"):
        verify.verify(stub.SerializeToString(), [], None)
