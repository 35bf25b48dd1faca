import subprocess

import pytest
from support import BIN

import stich


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    data = tmp_path_factory.mktemp("server") / "data"
    command = [BIN / "stich-server", "--listen", "127.0.0.1:0", "--data", data]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            ready = server.stdout.readline()
            assert ready.startswith("listening on "), "the server did not start"
            yield ready.split()[-1]
        finally:
            server.kill()


@pytest.fixture
def client(address):
    with stich.Client(address) as client:
        yield client
