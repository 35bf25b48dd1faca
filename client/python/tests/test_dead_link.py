"""A connection that dies without a word."""

import select
import socket
import socketserver
import threading
import time

from support import BAUERNHEINRICH

import stich


class Relay(socketserver.BaseRequestHandler):
    def handle(self):
        links, number = self.server.links, len(self.server.links)
        links.append("open")
        with socket.create_connection(self.server.target) as far:
            others = {self.request: far, far: self.request}
            while data := (ready := select.select(others, [], [])[0][0]).recv(65536):
                if links[number] == "open":
                    others[ready].sendall(data)


def test_a_dead_connection_is_replaced_within_a_usual_turn(server, client):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        relay.daemon_threads, relay.links, relay.target = True, [], server.address.split(":")
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        match_id = client.create(BAUERNHEINRICH).match_id
        with stich.Client(f"127.0.0.1:{relay.server_address[1]}") as far_away:
            updates = iter(far_away.watch(match_id))
            next(updates)
            relay.links[0], died = "dead", time.monotonic()
            client.join(match_id, "Ben")
            assert next(updates).view.sequence == 2
        print(f"back after {time.monotonic() - died:.1f} s")
        assert time.monotonic() - died < 25
        relay.shutdown()
