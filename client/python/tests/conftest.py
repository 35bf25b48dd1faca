import pytest
from support import Proxy, Server

import stich


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture
def client(server):
    with stich.Client(server.url) as client:
        yield client


@pytest.fixture
def proxy(server):
    with Proxy(server.url) as proxy:
        yield proxy
