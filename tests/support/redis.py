"""A real redis-server on a free loopback port. Import the fixtures into a conftest.py."""

import shutil
import socket
import subprocess
import time

import pytest


class RedisServer:
    """It keeps its data in `folder`, so that it can be killed and started again."""

    def __init__(self, folder, *settings):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self._command = [
            *("redis-server", "--bind", "127.0.0.1", "--port", str(self.port)),
            *("--dir", str(folder), "--save", "", "--appendonly", "yes", *settings),
        ]

    def start(self):
        self.process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        deadline = time.monotonic() + 20
        while not self._is_ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"redis-server did not start on port {self.port}")
            time.sleep(0.005)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def ask(self, command):
        """The first line of the reply to an inline command."""
        with socket.create_connection(("127.0.0.1", self.port), timeout=5) as connection:
            connection.sendall(f"{command}\r\n".encode())
            with connection.makefile("rb") as reply:
                return reply.readline().decode().strip()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def _is_ready(self):
        try:
            return self.ask("PING") == "+PONG"
        except OSError:
            return False


@pytest.fixture
def redis_server(tmp_path_factory):
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not on PATH; conda-forge and Debian have it")
    pytest.importorskip("coredis", reason="needs the redis extra")
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    return redis_server.url
