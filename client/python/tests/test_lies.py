"""A server that holds its key, and so can sign whatever it makes up."""

import hashlib

import pytest
from nacl.signing import SigningKey
from support import Service, refuse

from stich import errors, v1

MATCH = "a" * 26
FULL = 5


def hash_of(event):
    return hashlib.sha256(b"stich.v1 event" + event.SerializeToString()).digest()


class Liar(Service):
    """Seats the player at North. Each stream is one message, with the events as they then are."""

    def __init__(self):
        self.key = SigningKey.generate()
        created = {"match_id": MATCH, "rules_version": 1, "settings": {"bauernheinrich": {}}}
        self.events = [v1.MatchEvent(created=created)]
        self.events[0].created.server_key = bytes(self.key.verify_key)
        self.on_join = self.on_watch = self.on_act = self.on_reply = lambda _: None
        self.refusal = None

    def add(self, **fields):
        self.events.append(v1.MatchEvent(**fields))

    def seat_bots(self, *seats):
        for seat in seats or (2, 3, 4):
            self.add(joined={"player": {"seat": seat, "name": f"Bot {seat}", "bot": 1}})

    def seal(self):
        """Chains the events anew, and returns the receipt for the last."""
        previous = b""
        for sequence, event in enumerate(self.events, 1):
            event.sequence, event.previous_hash = sequence, previous
            previous = hash_of(event)
        text = f"stich.v1 receipt\n{MATCH}\n{sequence}\n{previous.hex()}\n"
        signature = self.key.sign(text.encode()).signature
        return v1.Receipt(match_id=MATCH, sequence=sequence, hash=previous, signature=signature)

    def answer(self, name, request, context):
        if name == "JoinMatch":
            player = {"seat": 1, "name": request.name, "public_key": request.public_key}
            self.add(joined={"player": player, "cut_hash": request.cut_hash})
            self.on_join(self.events[-1].joined)
            yield v1.JoinMatchResponse(seat=1, seat_token="token")
        elif name == "Watch":
            receipt = self.seal()
            reply = v1.WatchResponse(
                encoded_events=[it.SerializeToString() for it in self.events[request.after :]],
                view={"match_id": MATCH, "sequence": receipt.sequence, "hash": receipt.hash},
                receipt=receipt,
            )
            reply.view.players.extend(
                it.joined.player for it in self.events if it.HasField("joined")
            )
            self.on_watch(reply)
            yield reply
        elif self.refusal:
            refuse(context, self.refusal)
        else:
            acted = {"action": request.action, "after": request.after}
            self.add(acted={"seat": 1, "actor": 1, "signature": request.signature, **acted})
            self.on_act(self.events[-1].acted)
            receipt = self.seal()
            reply = v1.ActResponse(
                receipt=receipt, encoded_event=self.events[-1].SerializeToString()
            )
            self.on_reply(reply)
            yield reply


@pytest.fixture
def liar():
    with Liar() as liar:
        yield liar


@pytest.fixture
def join(liar, tmp_path):
    """Called again, this is the player's restart."""
    return lambda: liar.client.join(MATCH, "Anna", seat_file=tmp_path / "seat.json")


def caught(problem):
    return pytest.raises(errors.Contradiction, match=problem)


def test_the_cut_waits_for_a_full_table_and_is_sent_once(liar, join):
    player = join()
    liar.seat_bots(2, 3)
    next(player.watch())
    assert not liar.requests["Act"]
    liar.seat_bots(4)
    next(player.watch()), next(player.watch()), join()
    [cut] = liar.requests["Act"]
    assert (cut.after, len(cut.action.cut.entropy)) == (FULL, 32)


def test_a_cut_that_is_asked_for_early_is_not_given(liar, join):
    liar.on_watch = lambda reply: reply.view.cuts_due.append(v1.SEAT_NORTH)
    with caught("asks for North's cut, but the table is not full"):
        join()
    assert not liar.requests["Act"]


@pytest.mark.parametrize(
    ("lie", "problem"),
    [
        (lambda reply: reply.ClearField("receipt"), "without its receipt"),
        (lambda reply: setattr(reply.receipt, "signature", bytes(64)), "not signed"),
        (lambda reply: setattr(reply.receipt, "match_id", "b" * 26), "not for this match"),
        (lambda reply: setattr(reply.view, "hash", bytes(32)), "view is not that of event 5"),
        (lambda reply: setattr(reply.view, "status", v1.MATCH_STATUS_OVER), "the match's end"),
        (lambda reply: reply.view.players.pop(), "differ on the players"),
        (lambda reply: setattr(reply.view, "turn", v1.SEAT_NORTH), "differ on the turn"),
        (lambda reply: setattr(reply.view, "round", 1), "differ on the round"),
        (lambda reply: setattr(reply.view, "open_deal_count", 1), "differ on the open deals"),
        (lambda reply: reply.view.result.SetInParent(), "the match's end"),
        (lambda reply: reply.view.MergeFrom(v1.View(viewer=1, legal_moves=[{}])), "out of turn"),
        (lambda reply: reply.encoded_events.pop(0), "event 4 came in place of 3"),
        (lambda reply: reply.encoded_events.append(b"\xff"), "cannot be decoded"),
    ],
)
def test_a_full_table_that_is_not_vouched_for_gets_no_cut(liar, join, lie, problem):
    player = join()
    liar.seat_bots()
    liar.on_watch = lie
    with caught(problem):
        next(player.watch())
    with caught(problem):
        player.act("leave")
    assert not liar.requests["Act"]


@pytest.mark.parametrize("reason", ["STALE", "MATCH_OVER", "ACTION_NOT_AVAILABLE"])
def test_a_refused_cut_never_comes_with_another_after(liar, join, reason):
    liar.on_join, liar.refusal = lambda _: liar.seat_bots(), reason
    for _ in range(2):
        with caught(f"refused it with {reason}"):
            join()
        liar.add()
    assert [it.after for it in liar.requests["Act"]] == [FULL, FULL]


def test_a_restart_does_not_give_the_cut_to_another_table(liar, join):
    liar.on_join, liar.refusal = lambda _: liar.seat_bots(), "STALE"
    with caught("refused"):
        join()
    liar.events[-1].joined.player.name = "An accomplice"
    with caught("event 5 is not the one that it gave a receipt for"):
        join()
    assert len(liar.requests["Act"]) == 1


@pytest.mark.parametrize(
    ("lie", "problem"),
    [
        (lambda it: setattr(it.player, "public_key", bytes(32)), "no join with this player's key"),
        (lambda it: it.ClearField("cut_hash"), "no join with this player's key and cut_hash"),
        (lambda it: setattr(it.player, "name", "Bert"), "another seat or name"),
        (lambda it: setattr(it.player, "bot", v1.BOT_RANDOM), "another seat or name"),
    ],
)
def test_the_own_join_must_be_logged_as_it_was_sent(liar, join, lie, problem):
    liar.on_join = lie
    with caught(problem):
        join()


def test_a_fork_is_shown_with_both_receipts(liar, join):
    player = join()
    liar.events[0].created.salt = b"other"
    liar.seat_bots(2)
    with caught("forked") as raised:
        next(player.watch())
    assert raised.value.receipts == (player.receipt, liar.seal())
    assert (len(raised.value.events), len(raised.value.offered)) == (2, 1)
    assert str(raised.value).count('"signature"') == 2


def test_another_server_key_after_a_restart_is_caught(liar, join):
    join()
    liar.key = SigningKey.generate()
    liar.events[0].created.server_key = bytes(liar.key.verify_key)
    with caught("server key is"):
        join()


def test_an_action_that_was_confirmed_cannot_be_dropped(liar, join):
    player = join()
    player.act("pass")
    liar.events.pop()
    for resume in (lambda: next(player.watch()), join):
        with caught("receipt for event 3, but its history now ends at 2"):
            resume()


def test_a_signature_cannot_be_used_twice(liar, join):
    player = join()
    liar.add(acted=player.act("pass").acted)
    with caught("event 4 uses what North signed for an earlier moment"):
        next(player.watch())


def test_an_action_must_be_recorded_as_it_was_sent(liar, join):
    liar.on_act = lambda acted: acted.action.take_trick.SetInParent()
    with caught("another action"):
        join().act("pass")


def test_an_actions_receipt_must_be_for_its_event(liar, join):
    player = join()
    liar.on_reply = lambda reply: reply.receipt.CopyFrom(player.receipt)
    with caught("not for its event"):
        player.act("pass")


@pytest.mark.parametrize(
    ("event", "problem"),
    [
        ({"acted": {"seat": 1, "actor": 1, "after": 2, "action": {"leave": {}}}}, "did not sign"),
        ({"acted": {"seat": 1, "actor": 3, "after": 2, "action": {"leave": {}}}}, "did not sign"),
        ({"acted": {"seat": 1, "actor": 2, "after": 2, "action": {"pass_turn": {}}}}, "not sign"),
        ({"acted": {"seat": 1, "actor": 3, "after": 2, "action": {"pass_turn": {}}}}, "not sign"),
        ({"joined": {"player": {"seat": 1, "name": "Bert"}}}, "fills no free seat"),
        ({"outcomes": [{"round_started": {}}]}, "deals before all have cut"),
    ],
)
def test_an_event_that_passes_the_player_over_is_caught(liar, join, event, problem):
    player = join()
    liar.add(**event)
    with caught(problem):
        next(player.watch())


def test_another_seats_cut_must_be_the_one_it_joined_with(liar, join):
    player = join()
    liar.seat_bots(2, 3)
    liar.add(joined={"player": {"seat": 4, "name": "Bert"}, "cut_hash": bytes(32)})
    next(player.watch())
    liar.add(
        acted={"seat": 4, "actor": 1, "after": FULL, "action": {"cut": {"entropy": bytes(32)}}}
    )
    with caught("not the cut that West joined with"):
        next(player.watch())
