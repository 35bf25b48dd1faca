"""The real server, and a proxy in front of it that misbehaves on request."""

import json
import os
import random
import subprocess
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc

import stich
from stich import v1

ROOT = Path(__file__).resolve().parents[3]
BIN = Path(os.environ.get("STICH_BIN", ROOT / "target" / "debug"))
SERVICE = v1.service_pb2.DESCRIPTOR.services_by_name["MatchService"]
BAUERNHEINRICH = v1.Settings(bauernheinrich={})
HARDENBERG = v1.Settings(hardenberg={"max_games": 1})


def any_move(view):
    return random.choice(view.legal_moves)


def events_of(client, match_id):
    record = v1.MatchRecord.FromString(client.export(match_id))
    return [v1.MatchEvent.FromString(it) for it in record.events]


def audit(client, match_id, folder, *flags):
    path = folder / "match.stich"
    path.write_bytes(client.export(match_id))
    command = [BIN / "stich-replay", "audit", "--json", path, *flags]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)


class Server:
    def __init__(self, folder, *flags):
        self.data, self.flags, self.address = folder / "data", flags, "127.0.0.1:0"

    def start(self):
        command = [BIN / "stich-server", "--listen", self.address, "--data", self.data, *self.flags]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        ready = self.process.stdout.readline()
        assert ready.startswith("listening on "), "the server did not start"
        self.address = ready.split()[-1]
        self.url = f"http://{self.address}"
        return self

    def kill(self, *_):
        self.process.kill()
        self.process.communicate()

    def operator_token(self):
        command = [BIN / "stich-server", "token", "--data", self.data]
        return subprocess.check_output(command, text=True)

    __enter__, __exit__ = start, kill


class Service(grpc.GenericRpcHandler):
    """Serves `self.answer(method, request, context)`, which yields the replies."""

    def __enter__(self):
        self.requests = defaultdict(list)
        self._server = grpc.server(ThreadPoolExecutor(16), handlers=[self])
        self.url = f"http://127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"
        self._server.start()
        self.client = stich.Client(self.url)
        return self

    def __exit__(self, *_):
        self.client.close()
        self._server.stop(0).wait()

    def service(self, call):
        _, service, name = call.method.split("/")
        if service != SERVICE.full_name:
            return None

        def handle(request, context):
            self.requests[name].append(request)
            yield from self.answer(name, request, context)

        decode = getattr(v1, f"{name}Request").FromString
        return grpc.unary_stream_rpc_method_handler(handle, decode, encode)


def encode(message):
    return message.SerializeToString()


def refuse(context, reason, message="no"):
    context.set_trailing_metadata([("stich-reason", reason)])
    context.abort(grpc.StatusCode.FAILED_PRECONDITION, message)


class Proxy(Service):
    """`faults[METHOD](replies, context)` stands in for the replies of each call."""

    def __init__(self, url):
        self.channel = grpc.insecure_channel(url.removeprefix("http://"))
        self.faults = {}
        self.routes = set()

    def __exit__(self, *_):
        super().__exit__()
        self.channel.close()

    def answer(self, name, request, context):
        self.routes.add((name, dict(context.invocation_metadata()).get("stich-match")))

        def replies():
            decode = getattr(v1, f"{name}Response").FromString
            stub = self.channel.unary_stream(f"/{SERVICE.full_name}/{name}", encode, decode)
            token = [it for it in context.invocation_metadata() if it[0] == "authorization"]
            call = stub(request, metadata=token)
            context.add_callback(call.cancel)
            try:
                yield from call
            except grpc.RpcError as error:
                context.set_trailing_metadata(error.trailing_metadata())
                context.abort(error.code(), error.details())

        return self.faults.get(name, lambda replies, _: replies)(replies(), context)

    def lose_every_other_reply(self, *names):
        for name in names:

            def fault(replies, context, name=name):
                replies = list(replies)
                if len(self.requests[name]) % 2:
                    context.abort(grpc.StatusCode.UNAVAILABLE, "the reply was lost")
                return replies

            self.faults[name] = fault
