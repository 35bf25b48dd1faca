"""The feed of results, and deleting."""

import threading
from collections.abc import Iterator
from pathlib import Path

import pytest
from support import BAUERNHEINRICH, Proxy, Server

import stich
from stich import errors, v1


@pytest.fixture
def server(tmp_path: Path) -> Iterator[Server]:
    """Each test has the feed to itself."""
    with Server(tmp_path) as server:
        yield server


def ended(client: stich.Client) -> str:
    match = client.create(BAUERNHEINRICH)
    return client.abort(match.match_id, token=match.host_token).match_id


def test_results_go_on_from_a_cursor_and_tell_of_a_deletion(
    server: Server, client: stich.Client
) -> None:
    ids, token = [ended(client) for _ in range(3)], server.operator_token()
    results = list(client.results(stop_at_end=True, token=token))
    assert [it.match.match_id for it in results] == ids
    player = client.join(client.create(BAUERNHEINRICH).match_id, "Anna")
    client.abort(player.match_id, token=token)
    stub = client.delete(player.match_id, token=token)
    assert v1.MatchStub.FromString(stub).ending == v1.ENDING_ABORTED
    first, *_, last = client.results(results[1].cursor, stop_at_end=True, token=token)
    assert (first, last.deleted, last.stub) == (results[2], True, stub)
    with pytest.raises(errors.MatchDeleted):
        next(player.watch())
    with pytest.raises(errors.Malformed, match="cursor"):
        next(client.results("elsewhere", token=token))


def test_results_outlast_a_server_that_is_killed(server: Server, client: stich.Client) -> None:
    results = client.results(token=server.operator_token())
    for _ in range(2):
        assert ended(client) == next(results).match.match_id
    server.kill()
    later = []
    restart = threading.Timer(0.3, lambda: (server.start(), later.append(ended(client))))
    restart.start()
    result = next(results)
    restart.join()
    assert [result.match.match_id] == later


def test_silence_is_no_failure_but_an_outage_is(
    server: Server, client: stich.Client, proxy: Proxy, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr("stich._results._STREAM_SECONDS", 1.0)
    with stich.Client(proxy.url, patience=0) as hasty:
        results = hasty.results(token=server.operator_token())
        late = threading.Timer(2.5, ended, [client])
        late.start()
        assert next(results).match.result.ending == v1.ENDING_ABORTED
        late.join()
        assert sum(not it.stop_at_end for it in proxy.requests["WatchResults"]) > 1
        server.kill()
        with pytest.raises(errors.Unreachable):
            next(results)
    server.start()
