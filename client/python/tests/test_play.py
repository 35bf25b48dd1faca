"""Playing against the real server."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from google.protobuf import json_format
from support import BAUERNHEINRICH, HARDENBERG, any_move, audit, events_of

import stich
from stich import errors, v1


def first_turn(player):
    return next(update.view for update in player.watch() if update.view.legal_moves)


def test_four_players_cut_sign_and_pass_the_audit(client, tmp_path):
    match_id = client.create(HARDENBERG).match_id
    players = [client.join(match_id, name) for name in ("Anna", "Bert", "Cleo", "Jörg")]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda player: player.play(any_move), players))
    assert results == [client.view(match_id).result] * 4
    actions = [it.acted for it in events_of(client, match_id) if it.HasField("acted")]
    assert all(it.signature for it in actions)
    assert sorted(it.seat for it in actions if it.action.HasField("cut")) == [1, 2, 3, 4]
    receipt = tmp_path / "receipt.json"
    receipt.write_text(json_format.MessageToJson(players[0].receipt))
    assert audit(client, match_id, tmp_path, "--receipt", receipt)["verdict"] == "valid"


def test_a_spectator_gets_each_event_once_and_no_hand(client):
    match_id = client.create(BAUERNHEINRICH, bots=3).match_id
    player = client.join(match_id, "Anna")
    stream = client.watch(match_id)
    updates = [next(stream)]
    player.play(any_move)
    updates += stream
    assert [event for it in updates for event in it.events] == events_of(client, match_id)
    assert [len(hand.cards) for hand in updates[0].view.hands] == [0] * 4
    assert updates[-1].receipt == player.receipt


def test_watching_again_goes_on_after_the_last_event_delivered(client):
    match_id = client.create(BAUERNHEINRICH, bots=3).match_id
    player, events = client.join(match_id, "Anna"), []
    while player.view.status != v1.MATCH_STATUS_OVER:
        update = next(player.watch())
        events += update.events
        if update.view.legal_moves:
            player.act(any_move(update.view))
    assert events == events_of(client, match_id)


def test_a_side_action_leads_to_another_question(client):
    match_id = client.create(v1.Settings(hardenberg={}), bots=3).match_id
    result = client.join(match_id, "Anna").play(
        lambda view: any_move(view) if view.hardenberg.last_game else "request-end"
    )
    assert result.ending == v1.ENDING_REQUESTED


def test_a_refused_move_is_raised_by_reason_and_play_can_go_on(client):
    player = client.join(client.create(HARDENBERG, bots=3).match_id, "Anna")
    held = [stich.format_card(card) for card in first_turn(player).hands[0].cards]
    missing = next(rank + "H" for rank in "23456789TJQKA" if rank + "H" not in held)
    with pytest.raises(errors.CardNotHeld, match="North"):
        player.play(lambda view: missing)
    assert player.play(any_move).ending == v1.ENDING_PLAYED_OUT


def test_a_choice_that_the_clock_overtakes_is_dropped(client):
    settings = v1.Settings(bauernheinrich={}, turn_limit=timedelta(seconds=0.5))
    match_id, late = client.create(settings, bots=3).match_id, []

    def choose(view):
        if not late:
            late.append(view.sequence)
            while client.view(match_id).sequence == view.sequence:
                time.sleep(0.05)
        return any_move(view)

    assert client.join(match_id, "Anna").play(choose).standings
    answers = [it.acted.actor for it in events_of(client, match_id) if it.acted.after == late[0]]
    assert answers == [v1.ACTOR_CLOCK]


def test_leaving_the_lobby_frees_the_seat(client):
    match_id = client.create(BAUERNHEINRICH).match_id
    player = client.join(match_id, "Anna", seat=v1.SEAT_SOUTH, honorific=v1.HONORIFIC_MS)
    player.leave()
    player.leave()
    assert client.join(match_id, "Bert", seat=v1.SEAT_SOUTH).seat == v1.SEAT_SOUTH


def test_leaving_at_a_full_table_does_not_reveal_the_cut(client):
    match_id = client.create(BAUERNHEINRICH, bots=2).match_id
    anna, bert = client.join(match_id, "Anna"), client.join(match_id, "Bert")
    anna.leave()
    assert bert.play(any_move).ending == anna.play(any_move).ending == v1.ENDING_ABORTED
    cuts = [it.acted.seat for it in events_of(client, match_id) if it.acted.action.HasField("cut")]
    assert cuts == [bert.seat]


def test_a_bot_plays_on_for_a_player_who_leaves(client):
    player = client.join(client.create(BAUERNHEINRICH, bots=3).match_id, "Anna")
    first_turn(player)
    player.leave()
    assert player.play(lambda view: pytest.fail("asked after leaving")).standings


def test_an_abort_that_overtakes_the_cut_is_no_contradiction(client, proxy):
    created = client.create(BAUERNHEINRICH, bots=3)

    def abort_first(replies, _):
        client.abort(created.match_id, token=created.host_token)
        return replies

    proxy.faults["Act"] = abort_first
    assert proxy.client.join(created.match_id, "Anna").play(any_move).ending == v1.ENDING_ABORTED


def test_what_is_no_action_or_no_checked_view_is_not_sent(client, proxy):
    player = proxy.client.join(client.create(BAUERNHEINRICH).match_id, "Anna")
    with pytest.raises(ValueError, match="cuts by itself"):
        player.act(v1.SeatAction(cut={"entropy": bytes(32)}))
    with pytest.raises(TypeError, match="NoneType"):
        player.act(None)
    with pytest.raises(ValueError, match="view"):
        player.act("pass", v1.View(sequence=99))
    assert not proxy.requests["Act"]
