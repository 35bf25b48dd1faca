import json
import shutil
import subprocess
from pathlib import Path

import grpc
import pytest
from support import BAUERNHEINRICH, BIN, ROOT, Server, any_move

import stich
from stich import errors, v1

SEATS = ROOT / "tests" / "seats"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "seat.json"


def test_a_restarted_player_returns_to_its_seat(client, path):
    match_id = client.create(BAUERNHEINRICH, bots=2).match_id
    before = client.join(match_id, "Anna", seat_file=path)
    client.join(match_id, "Bert")
    after = client.join(match_id, "Anna", seat_file=path)
    assert (after.seat, after.token) == (before.seat, before.token)
    assert next(after.watch()).view.status == v1.MATCH_STATUS_PLAYING


def test_the_file_is_private_and_ends_with_the_last_receipt(client, path):
    match_id = client.create(BAUERNHEINRICH, bots=3).match_id
    result = client.join(match_id, "Anna", seat_file=path).play(any_move)
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(path.parent.iterdir()) == [path]
    saved = json.loads(path.read_text())
    [receipt] = saved["receipts"]
    assert receipt == saved["receipt"] and "rulesVersion" not in saved["request"]
    assert receipt["sequence"] == client.view(match_id).sequence
    assert client.join(match_id, "Anna", seat_file=path).play(any_move) == result


def test_a_join_whose_reply_never_came_is_found_again(client, proxy, path):
    def lose(replies, context):
        list(replies)
        context.abort(grpc.StatusCode.UNAVAILABLE, "lost")

    match_id, proxy.faults["JoinMatch"] = client.create(BAUERNHEINRICH, bots=3).match_id, lose
    with stich.Client(proxy.url, patience=0) as hasty, pytest.raises(errors.Unreachable):
        hasty.join(match_id, "Anna", seat_file=path)
    assert client.join(match_id, "Anna", seat_file=path).play(any_move).standings


def test_a_refused_join_can_be_tried_again_with_another_name(client, path):
    match_id = client.create(BAUERNHEINRICH).match_id
    client.join(match_id, "Anna")
    with pytest.raises(errors.AlreadySeated):
        client.join(match_id, "Anna", seat_file=path)
    assert client.join(match_id, "Bert", seat_file=path).seat == v1.SEAT_EAST


def test_the_file_is_for_one_stay_in_one_seat(client, path):
    first, second = (client.create(BAUERNHEINRICH).match_id for _ in range(2))
    player, saved = client.join(first, "Anna", seat_file=path), path.read_bytes()
    with pytest.raises(errors.SeatFileError, match=first):
        client.join(second, "Anna", seat_file=path)
    assert client.join(first, "Bert", seat_file=path).token == player.token
    assert path.read_bytes() == saved
    player.leave()
    with pytest.raises(errors.SeatFileError, match="given up"):
        client.join(first, "Anna", seat_file=path)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda text: "my notes", "not a seat file"),
        (lambda text: text[:-20], "not a seat file"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "has version 2"),
        (lambda text: text.replace('"entropy": "', '"entropy": "00'), "wrong type or length"),
        (lambda text: text.replace('"reply"', '"answer"'), "lacks 'reply'"),
        (lambda text: json.dumps(json.loads(text) | {"reply": 7}), "is no object"),
        (lambda text: json.dumps(json.loads(text) | {"entropy": "00" * 32}), "do not fit"),
        (lambda text: (SEATS / "typescript.json").read_text(), "TypeScript client's older form"),
        (lambda text: text.replace('"sequence"', '"number"'), "damaged"),
    ],
)
def test_any_other_file_is_left_alone(client, path, change, problem):
    match_id = client.create(BAUERNHEINRICH).match_id
    client.join(match_id, "Anna", seat_file=path)
    path.write_text(changed := change(path.read_text()))
    with pytest.raises(errors.SeatFileError, match=problem):
        client.join(match_id, "Anna", seat_file=path)
    assert path.read_text() == changed


def test_an_empty_file_holds_no_seat(client, path):
    path.touch()
    player = client.join(client.create(BAUERNHEINRICH).match_id, "Anna", seat_file=path)
    assert json.loads(path.read_text())["reply"]["seatToken"] == player.token


def test_a_slow_program_on_the_same_file_loses_none_of_its_receipts(client, path):
    match_id = client.create(BAUERNHEINRICH, bots=3).match_id
    slow = client.join(match_id, "Anna", seat_file=path).watch()
    view = next(it.view for it in slow if it.view.legal_moves)
    quick = client.join(match_id, "Anna", seat_file=path)
    quick.act(view.legal_moves[0], view)
    quick.play(any_move)
    assert next(slow).view.sequence < quick.receipt.sequence
    assert json.loads(path.read_text())["receipts"][-1]["sequence"] == quick.receipt.sequence


@pytest.mark.parametrize("is_answered", [True, False])
def test_a_file_of_the_released_package_opens(tmp_path, path, is_answered):
    old, server = json.loads((SEATS / "python.json").read_text()), Server(tmp_path)
    unanswered = {"token": "", "player": {}, "server_key": "", "receipts": []}
    path.write_text(json.dumps(old if is_answered else old | unanswered))
    server.data.mkdir()
    Path(shutil.copy(SEATS / "server.key", server.data)).chmod(0o600)
    command = [BIN / "stich-server", "import", "--resume", "--data", server.data]
    subprocess.run([*command, SEATS / "python.stich"], check=True)
    with server, stich.Client(server.url) as client:
        player = client.join(old["match_id"], "Anna", honorific=v1.HONORIFIC_MS, seat_file=path)
        assert player.token == old["token"]
        client.add_bot(player.match_id, v1.SEAT_EAST, token=server.operator_token())
        result = player.play(any_move)
        assert json.loads(path.read_text())["signing_key"] == old["private_key"]
        assert client.join(player.match_id, seat_file=path).play(any_move) == result
        assert result.standings


def test_no_seat_is_taken_that_cannot_be_kept(client, tmp_path):
    match_id = client.create(BAUERNHEINRICH).match_id
    with pytest.raises(errors.SeatFileError, match="cannot write"):
        client.join(match_id, "Anna", seat_file=tmp_path / "missing" / "seat.json")
    assert not client.view(match_id).players
