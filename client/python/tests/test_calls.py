"""The calls around a match, and the connection."""

import subprocess
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import BAUERNHEINRICH, HARDENBERG, SERVICE, Server, any_move, refuse

import stich
from stich import errors, v1


def test_every_rpc_is_reached(server, proxy):
    client = proxy.client
    created = client.create(BAUERNHEINRICH, bots=2)
    client.add_bot(created.match_id, v1.SEAT_EAST, token=created.host_token)
    client.join(created.match_id, "Anna")
    client.view(created.match_id), list(client.matches()), client.export(created.match_id)
    other, token = client.create(BAUERNHEINRICH, bots=1, rules_version=2), server.operator_token()
    client.remove_player(other.match_id, v1.SEAT_WEST, 2, token=token)
    client.abort(other.match_id, token=token), client.server_info()
    client.open_rematch(other.match_id, token=token), client.delete(other.match_id, token=token)
    next(client.results(token=token))
    # Poll is Watch for callers without streams.
    assert set(proxy.requests) == set(SERVICE.methods_by_name) - {"Poll"}


def test_a_request_id_gives_the_same_match_again(client):
    request_id = str(uuid.uuid4())
    first, second = (client.create(HARDENBERG, request_id=request_id) for _ in range(2))
    assert (first.match_id, first.host_token) == (second.match_id, second.host_token)
    with pytest.raises(errors.RequestIdReused):
        client.create(BAUERNHEINRICH, request_id=request_id)


def test_an_invitation_decides_the_seat(client):
    created = client.create(v1.Settings(bauernheinrich={}, invite_only=True))
    with pytest.raises(errors.TokenMissing):
        client.join(created.match_id, "Anna")
    player = client.join(created.match_id, "Anna", token=created.invitations[2].token)
    assert player.seat == client.view(created.match_id, token=player.token).viewer == v1.SEAT_SOUTH


def test_more_open_deals_than_rounds_are_no_contradiction(client):
    cards = [{"suit": suit, "rank": rank} for suit in range(1, 5) for rank in range(7, 15)]
    deal = {"hands": [{"seat": seat + 1, "cards": cards[seat::4]} for seat in range(4)]}
    created = client.create(v1.Settings(bauernheinrich={}, open_deals=[deal, deal]), bots=4)
    assert list(client.watch(created.match_id))[-1].view.open_deal_count == 1


def test_a_rematch_inherits_the_title(client):
    first = client.create(HARDENBERG, bots=3).match_id
    client.join(first, "Anna").play(any_move)
    assert client.create(HARDENBERG, previous_match_id=first).view.title_holders
    assert client.view(first, 1).status == v1.MATCH_STATUS_WAITING


def test_a_listing_runs_through_its_pages(tmp_path):
    with Server(tmp_path) as server, stich.Client(server.url) as client:
        settings = v1.Settings(bauernheinrich={}, listed=True)
        listed = [client.create(settings).match_id for _ in range(5)]
        unlisted, token = client.create(BAUERNHEINRICH).match_id, server.operator_token()
        assert [it.match_id for it in client.matches(page_size=2)] == listed[::-1]
        client.abort(unlisted, "closing", token=token)
        over = client.matches(v1.MATCH_STATUS_OVER, token=token)
        assert [it.match_id for it in over] == [unlisted]


def test_a_malformed_request_names_its_field(client):
    with pytest.raises(errors.Malformed) as raised:
        client.join(client.create(BAUERNHEINRICH).match_id, "")
    assert (raised.value.reason, raised.value.field) == ("MALFORMED", "name")


def test_an_unknown_match_is_no_contradiction(client):
    with pytest.raises(errors.MatchNotFound):
        next(client.watch("a" * 26))


def test_a_newer_reason_is_a_plain_refusal_whose_text_stays_text(proxy):
    proxy.faults["GetServerInfo"] = lambda _, context: refuse(context, "TOO_NEW", "\x1b[2J")
    with pytest.raises(errors.Refused) as raised:
        proxy.client.server_info()
    assert (raised.type, raised.value.reason) == (errors.Refused, "TOO_NEW")
    assert str(raised.value) == r"\u{1b}[2J"


def test_a_pinned_key_must_be_the_matchs(server, client):
    match_id, key = client.create(BAUERNHEINRICH).match_id, client.server_info().server_key
    with stich.Client(server.url, server_key=key.hex()) as pinned:
        assert pinned.join(match_id, "Anna").seat == v1.SEAT_NORTH
    with (
        stich.Client(server.url, server_key=bytes(32)) as pinned,
        pytest.raises(errors.Contradiction, match=key.hex()),
    ):
        next(pinned.watch(match_id))


def test_closing_the_client_ends_a_waiting_player(client):
    updates = client.join(client.create(BAUERNHEINRICH).match_id, "Anna").watch()
    next(updates)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(next, updates)
        client.close()
        with pytest.raises(errors.StichError, match="closed"):
            waiting.result()
    with pytest.raises(errors.StichError, match="closed"):
        client.server_info()


@pytest.mark.parametrize("url", ["", "ftp://localhost", "http://localhost:x", "http://localhost/a"])
def test_what_is_no_address_is_refused_at_once(url):
    with pytest.raises(ValueError, match="not a server's address"):
        stich.Client(url)


def test_tls_needs_a_certificate_that_is_trusted(tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=stich"
    names = ["-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command.split(), *names, "-out", certificate, "-keyout", key], check=True)
    with Server(tmp_path, "--tls-cert", certificate, "--tls-key", key) as server:
        url = f"https://{server.address}"
        with stich.Client(url, root_certificates=certificate.read_bytes()) as client:
            match_id = client.create(BAUERNHEINRICH, bots=3).match_id
            assert client.join(match_id, "Anna").play(any_move).standings
        with (
            stich.Client(url, patience=0) as client,
            pytest.raises(errors.Unreachable, match=r"(?i)certificate"),
        ):
            client.server_info()


def test_each_call_about_a_match_names_it_for_a_proxy(proxy):
    with stich.Client(proxy.url) as client:
        match_id = client.create(BAUERNHEINRICH, bots=3).match_id
        client.join(match_id, "Anna").play(lambda view: view.legal_moves[0])
    about_it = {(name, match_id) for name in ["JoinMatch", "Watch", "Act"]}
    assert about_it <= proxy.routes
    assert {name for name, route in proxy.routes if route is None} <= {
        "CreateMatch",
        "GetServerInfo",
    }
