"""Runs the command lines of examples/deploy, on free loopback ports and with no container."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.redis import RedisServer

ROOT = Path(__file__).parents[2]
DOCKERFILE, COMPOSE, UNIT = (
    (ROOT / "examples" / "deploy" / name).read_text(encoding="utf-8")
    for name in ("Dockerfile", "compose.yaml", "reactor.service")
)
ENTRYPOINT = json.loads(re.search(r"^ENTRYPOINT (.*)", DOCKERFILE, re.M)[1])
HEALTHCHECK = json.loads(re.search(r"^HEALTHCHECK CMD (.*)", DOCKERFILE, re.M)[1])
ARGUMENTS, REDIS = map(json.loads, re.findall(r"command: (\[.*?\])", COMPOSE, re.S))
EXEC_START = shlex.split(re.search(r"^ExecStart=(.*)", UNIT, re.M)[1])


@pytest.fixture
def start(start_worker, bot, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, **environment):
        program, subcommand, *flags = command
        assert (Path(program).name, subcommand) == ("reactor", "serve")
        environment |= {"REACTOR_TOKEN": "t", "REACTOR_FORWARD": bot.url}
        worker = start_worker(*flags, "--host", "127.0.0.1", PYTHONPATH=str(ROOT), **environment)
        worker.client.headers["authorization"] = "Bearer t"
        return worker

    return run


def is_healthy(worker):
    port = worker.url.rpartition(":")[2]
    arguments = [argument.replace("8400", port) for argument in HEALTHCHECK[1:]]
    return subprocess.run([sys.executable, *arguments], capture_output=True).returncode == 0


def delivered(worker, bot):
    worker.client.post("/v1/chat/flush", json={"session": "521"})
    return bot.next_post().json["text"]


@pytest.mark.parametrize("command", [ENTRYPOINT, EXEC_START], ids=["docker", "systemd"])
def test_a_message_outlives_a_restart(start, bot, command, tmp_path):
    worker = start(command)
    assert worker.put(session="521", id=1, text="Hola").status_code == 200
    worker.process.terminate()
    assert worker.process.wait() == 0 and (tmp_path / "inbox.db").exists()
    assert delivered(start(command), bot) == "Hola"


@pytest.mark.skipif(not shutil.which("redis-server"), reason="needs redis-server")
def test_with_compose_a_message_outlives_redis_being_killed(start, bot, tmp_path):
    # The helper keeps an append-only file by default, which would hide a missing setting.
    with RedisServer(tmp_path, "--appendonly", "no", *REDIS[1:]) as redis:
        worker = start(ENTRYPOINT + ARGUMENTS, REACTOR_STORE=redis.url)
        assert worker.put(session="521", id=1, text="Hola").status_code == 200
        assert is_healthy(worker) and "WARNING" not in worker.log
        redis.kill()
        assert not is_healthy(worker)
        worker.kill()
        redis.start()
        assert delivered(start(ENTRYPOINT + ARGUMENTS, REACTOR_STORE=redis.url), bot) == "Hola"


def test_compose_passes_on_every_variable_of_the_manual():
    manual = (ROOT / "docs" / "serve.md").read_text(encoding="utf-8")
    assert set(re.findall(r"REACTOR_\w+", manual)) == set(re.findall(r"(REACTOR_\w+):", COMPOSE))


def test_the_image_copies_files_that_exist():
    lines = re.findall(r"^COPY (?!--from)(.*) \S+$", DOCKERFILE, re.M)
    assert lines and all((ROOT / name).exists() for line in lines for name in line.split())


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / "reactor.service"
    unit.write_text(UNIT.replace(EXEC_START[0] + " serve", sys.executable + " serve"))
    done = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True)
    assert done.returncode == 0 and "reactor.service" not in done.stderr, done.stderr
