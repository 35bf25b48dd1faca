"""Rules version 2, against the real server."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest
from support import BAUERNHEINRICH, HARDENBERG, Proxy, any_move, events_of

import stich
from stich import errors, v1

KEY = stich.new_signing_key()
PUBLIC_KEY = stich.public_key_of(KEY)


def remove(client: stich.Client, match: v1.CreateMatchResponse, seat: v1.Seat) -> v1.Invitation:
    joined_at = client.view(match.match_id).seats[seat - 1].join_sequence
    return client.remove_player(match.match_id, seat, joined_at, token=match.host_token).invitation


def test_version_2_is_asked_for(client: stich.Client) -> None:
    assert client.create(BAUERNHEINRICH).view.rules_version == 1
    assert client.create(BAUERNHEINRICH, rules_version=2).view.rules_version == 2


def test_a_reserved_seat_takes_its_key_and_needs_no_name(client: stich.Client) -> None:
    reserved = v1.Reservation(seat=v1.SEAT_EAST, name="Anna", public_key=PUBLIC_KEY)
    match = client.create(v1.Settings(bauernheinrich={}, reservations=[reserved]), bots=3)
    token = match.invitations[0].token
    with pytest.raises(errors.NotAllowed, match="another key"):
        client.join(match.match_id, token=token)
    player = client.join(match.match_id, token=token, signing_key=KEY.hex())
    assert player.play(any_move).standings and player.view.players[1].name == "Anna"
    replay = client.replay(match.match_id)
    assert replay.audit(players={"Anna": PUBLIC_KEY}).verdict == v1.VERDICT_VALID
    [finding] = replay.audit(players=[("Anna", stich.public_key_of(bytes(32)).hex())]).findings
    assert finding.reason == "PLAYER_UNCONFIRMED"
    with pytest.raises(ValueError, match="the key of 'Anna' is 32 bytes"):
        replay.audit(players={"Anna": "ab"})
    with pytest.raises(ValueError, match="signing_key is 32 bytes"):
        client.join(match.match_id, "Bert", signing_key=b"short")


def test_a_second_join_with_one_key_is_told_from_the_first(client: stich.Client) -> None:
    match = client.create(BAUERNHEINRICH, bots=2)
    client.join(match.match_id, "Anna", signing_key=KEY).leave()
    player = client.join(match.match_id, "Anna", signing_key=KEY)
    client.add_bot(match.match_id, v1.SEAT_EAST, token=match.host_token)
    assert player.play(any_move).standings


def test_a_removed_player_is_told_keeps_its_cut_and_may_join_again(
    client: stich.Client, proxy: Proxy, tmp_path: Path
) -> None:
    match, path = client.create(BAUERNHEINRICH, bots=2, rules_version=2), tmp_path / "seat.json"
    first = proxy.client.join(match.match_id, "Anna", seat_file=path, signing_key=KEY)
    slow = client.join(match.match_id, "Anna", seat_file=path)
    updates = first.watch()
    next(updates)
    token = remove(client, match, v1.SEAT_NORTH).token
    assert next(updates).events[-1].HasField("removed")
    with pytest.raises(errors.NotAllowed, match="has been removed"):
        next(updates)

    second = client.join(match.match_id, "Anna", token=token, seat_file=path, signing_key=KEY)
    client.add_bot(match.match_id, v1.SEAT_EAST, token=match.host_token)
    # A cut is due from that seat again, and under the same key.
    for player in (first, slow):
        with pytest.raises(errors.NotAllowed, match="has been removed"):
            player.play(any_move)
    first.leave()
    assert not proxy.requests["Act"]
    assert client.join(match.match_id, seat_file=path).token == second.token
    assert second.play(any_move).standings


def test_a_player_removed_while_it_was_off_is_told_once(
    client: stich.Client, tmp_path: Path
) -> None:
    match, path = client.create(BAUERNHEINRICH, rules_version=2), tmp_path / "seat.json"
    client.join(match.match_id, "Anna", seat_file=path)
    remove(client, match, v1.SEAT_NORTH)
    with pytest.raises(errors.NotAllowed, match="has been removed"):
        client.join(match.match_id, "Anna", seat_file=path)
    assert client.join(match.match_id, "Anna", seat_file=path).view.players[0].name == "Anna"


def test_a_called_player_is_away_and_comes_back(client: stich.Client) -> None:
    settings = v1.Settings(hardenberg={"max_games": 1}, call_limit=timedelta(seconds=0.2))
    match_id = client.create(settings, bots=2).match_id
    anna, bert = client.join(match_id, "Anna"), client.join(match_id, "Bert")
    for update in anna.watch():
        if update.view.seats[1].away and update.view.legal_moves:
            break
        if update.view.legal_moves:
            anna.act(any_move(update.view))
        elif stich.parse_action("call-clock E") in update.view.side_actions:
            anna.act("call-clock E")
    assert stich.parse_action("come-back") in next(bert.watch()).view.side_actions
    bert.act("come-back")
    assert not client.view(match_id).seats[1].away
    with ThreadPoolExecutor(2) as pool:
        assert all(it.standings for it in pool.map(lambda it: it.play(any_move), (anna, bert)))
    assert client.replay(match_id).audit().verdict == v1.VERDICT_VALID


def test_all_get_one_rematch_with_their_seat_key_and_title(
    client: stich.Client, tmp_path: Path
) -> None:
    match_id = client.create(HARDENBERG, bots=3).match_id
    player = client.join(match_id, "Anna", honorific=v1.HONORIFIC_MS, signing_key=KEY)
    with pytest.raises(errors.MatchNotOver):
        player.rematch()
    player.play(any_move)
    again = player.rematch(seat_file=tmp_path / "seat.json")
    assert again.match_id == client.open_rematch(match_id, token=player.token).match_id
    assert again.token == player.rematch(seat_file=tmp_path / "seat.json").token
    assert again.view.players == player.view.players and again.view.title_holders
    assert events_of(client, again.match_id)[0].created.previous_match_id == match_id
