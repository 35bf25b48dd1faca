"""The lying logs that every checker must refuse."""

import json
from collections.abc import Iterator

import grpc
import pytest
from support import ROOT, Service

from stich import errors, v1

LIES = ROOT / "tests" / "lies"
EXPECTED = json.loads((LIES / "expected.json").read_text())


class Recording(Service):
    """Serves a record as a match, with a view that fits where the record is honest."""

    def __init__(self, name: str) -> None:
        self.record = v1.MatchRecord.FromString((LIES / name).read_bytes())

    def answer(self, name: str, request: object, context: grpc.ServicerContext) -> Iterator[object]:
        yield v1.WatchResponse(encoded_events=self.record.events)
        receipt = self.record.receipt
        view = v1.View(match_id=receipt.match_id, sequence=receipt.sequence, hash=receipt.hash)
        for event in map(v1.MatchEvent.FromString, self.record.events):
            view.turn = event.turn
            if event.HasField("joined"):
                view.players.append(event.joined.player)
            for outcome in event.outcomes:
                view.round += outcome.HasField("round_started")
                if outcome.HasField("match_ended"):
                    view.MergeFrom(v1.View(status=v1.MATCH_STATUS_OVER, result=outcome.match_ended))
        yield v1.WatchResponse(view=view, receipt=receipt)


@pytest.mark.parametrize("name", EXPECTED)
def test_a_lie_is_refused_for_its_reason_and_an_honest_log_is_not(name: str) -> None:
    check, phrases = EXPECTED[name]["check"], EXPECTED[name]["says"]
    with Recording(name) as server:
        updates = server.client.watch(server.record.receipt.match_id)
        if check is None:
            assert len(next(updates).events) == len(server.record.events)
            return
        kind = errors.VersionUnknown if check == "version" else errors.Contradiction
        with pytest.raises(kind) as raised:
            next(updates)
    assert any(it in str(raised.value) for it in phrases), raised.value
