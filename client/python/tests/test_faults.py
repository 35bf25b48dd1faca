"""An honest server behind a bad network."""

import itertools
import shutil
import threading
import time

import grpc
import pytest
from google.rpc import error_details_pb2, status_pb2
from support import BAUERNHEINRICH, HARDENBERG, Server, any_move, events_of, refuse

import stich
from stich import errors, v1


def test_a_lost_reply_leads_to_the_same_request_again(client, proxy):
    proxy.lose_every_other_reply("CreateMatch", "JoinMatch", "Act", "ExportRecord")
    match_id = proxy.client.create(BAUERNHEINRICH, bots=3).match_id
    assert proxy.client.join(match_id, "Anna").play(any_move).standings
    assert proxy.client.export(match_id) == client.export(match_id)
    for name in proxy.faults:
        assert proxy.requests[name][::2] == proxy.requests[name][1::2] != []


def test_a_lost_reply_to_adding_a_bot_or_aborting_is_no_refusal(client, proxy):
    created = client.create(BAUERNHEINRICH)
    match_id, token = created.match_id, created.host_token
    proxy.lose_every_other_reply("AddBot", "AbortMatch")
    assert len(proxy.client.add_bot(match_id, v1.SEAT_EAST, token=token).players) == 1
    with pytest.raises(errors.SeatTaken):
        client.add_bot(match_id, v1.SEAT_EAST, token=token)
    assert proxy.client.abort(match_id, token=token).result.ending == v1.ENDING_ABORTED
    with pytest.raises(errors.MatchOver):
        client.abort(match_id, token=token)


def test_a_stream_that_ends_early_with_ok_is_resumed(client, proxy):
    proxy.faults["Watch"] = lambda replies, _: itertools.islice(replies, 2)
    match_id = client.create(BAUERNHEINRICH, bots=3).match_id
    assert proxy.client.join(match_id, "Anna").play(any_move).standings
    positions = [request.after for request in proxy.requests["Watch"]]
    assert positions == sorted(positions) and positions[-1] > positions[1]


def test_a_stream_that_stalls_is_opened_anew(client, proxy, monkeypatch):
    def stall(replies, context):
        yield next(replies)
        hung_up = threading.Event()
        if context.add_callback(hung_up.set):
            hung_up.wait()

    monkeypatch.setattr("stich._follow._STREAM_SECONDS", 1.0)
    proxy.faults["Watch"] = stall
    created = client.create(BAUERNHEINRICH)
    updates = proxy.client.watch(created.match_id)
    next(updates)
    client.abort(created.match_id, token=created.host_token)
    assert next(updates).view.result.ending == v1.ENDING_ABORTED


def test_a_catch_up_in_batches_is_one_update_even_when_it_is_cut(client, proxy):
    def one_batch_a_stream(replies, context):
        reply = next(replies)
        if len(reply.encoded_events) <= 20:
            yield reply
        else:
            yield v1.WatchResponse(encoded_events=reply.encoded_events[:20])
            context.abort(grpc.StatusCode.UNAVAILABLE, "cut")

    match_id = client.create(BAUERNHEINRICH, bots=4).match_id
    list(client.watch(match_id))
    proxy.faults["Watch"] = one_batch_a_stream
    [update] = proxy.client.watch(match_id)
    assert update.events == events_of(client, match_id)


def test_a_limit_is_waited_out_only_where_the_server_says_so(proxy):
    def limit_once(replies, context):
        if len(proxy.requests["GetServerInfo"]) > 1:
            return replies
        status = status_pb2.Status(code=8, message="busy")
        status.details.add().Pack(error_details_pb2.RetryInfo(retry_delay={"nanos": 400_000_000}))
        status.details.add().Pack(
            error_details_pb2.ErrorInfo(reason="LIMIT_REACHED", domain="stich.v1")
        )
        context.set_trailing_metadata([("grpc-status-details-bin", status.SerializeToString())])
        return context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "busy")

    proxy.faults["GetServerInfo"], start = limit_once, time.monotonic()
    assert proxy.client.server_info().version
    assert time.monotonic() - start >= 0.4
    proxy.faults["GetView"] = lambda _, context: refuse(context, "LIMIT_REACHED")
    with pytest.raises(errors.LimitReached):
        proxy.client.view("a" * 26)
    assert len(proxy.requests["GetView"]) == 1


@pytest.mark.parametrize("reason", ["SHUTTING_DOWN", "STORE_UNAVAILABLE"])
def test_an_unknown_outcome_is_tried_again(proxy, reason):
    calls = proxy.requests["GetServerInfo"]
    proxy.faults["GetServerInfo"] = lambda it, context: it if calls[2:] else refuse(context, reason)
    assert proxy.client.server_info().version


def test_patience_ends(proxy):
    proxy.faults["GetView"] = lambda _, context: context.abort(grpc.StatusCode.UNKNOWN, "broken")
    with (
        stich.Client(proxy.url, patience=1) as client,
        pytest.raises(errors.Unreachable, match=f"{proxy.url}: broken"),
    ):
        client.view("a" * 26)


def test_a_player_outlasts_a_server_that_is_killed(tmp_path):
    with Server(tmp_path) as server, stich.Client(server.url) as client:
        turns = itertools.count()

        def choose(view):
            if next(turns) in (3, 30):
                server.kill()
                threading.Timer(0.3, server.start).start()
            return any_move(view)

        player = client.join(client.create(HARDENBERG, bots=3).match_id, "Anna")
        assert player.play(choose).ending == v1.ENDING_PLAYED_OUT


def test_a_server_that_is_rolled_back_is_caught(tmp_path):
    with Server(tmp_path) as server, stich.Client(server.url) as client:
        match_id = client.create(BAUERNHEINRICH, bots=2).match_id
        player = client.join(match_id, "Anna")
        server.kill()
        shutil.copytree(server.data, tmp_path / "before")
        server.start()
        client.join(match_id, "Bert")
        next(player.watch())
        server.kill()
        server.data = tmp_path / "before"
        server.start()
        with pytest.raises(errors.Contradiction, match="gave a receipt for event") as raised:
            player.play(any_move)
        assert player.receipt in raised.value.receipts


def test_a_token_that_stops_working_is_a_contradiction_for_a_seat_alone(client, proxy):
    match_id = client.create(BAUERNHEINRICH).match_id
    proxy.faults["Watch"] = lambda replies, _: itertools.islice(replies, 1)
    player, spectator = proxy.client.join(match_id, "Anna"), proxy.client.watch(match_id)
    next(spectator)
    proxy.faults["Watch"] = lambda _, context: refuse(context, "TOKEN_INVALID")
    with pytest.raises(errors.TokenInvalid):
        next(spectator)
    with pytest.raises(errors.Contradiction):
        next(player.watch())
