"""A real llama-server with a small model, on a free loopback port. `.ci/run` installs both."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

CONTEXT_TOKENS = 1024
# The small model never learned to fill in the middle. Three spare tokens let /infill run it.
_SPARE_TOKENS = ",".join(
    f"tokenizer.ggml.fim_{name}_token_id=int:{id}"
    for id, name in enumerate(("pre", "suf", "mid"), start=8)
)


@contextmanager
def llama_server(*options):
    """Yield its URL once the model is loaded."""
    httpx = pytest.importorskip("httpx", reason="needs the models extra")
    model = os.environ.get("TEST_MODEL", "")
    if not shutil.which("llama-server"):
        pytest.skip("llama-server is not on PATH; conda-forge's llama.cpp has it")
    if not Path(model).is_file():
        pytest.skip("TEST_MODEL does not name a model file; .ci/small_model.py writes one")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        *("llama-server", "--model", model, "--host", "127.0.0.1", "--port", str(port)),
        *("--ctx-size", str(CONTEXT_TOKENS), "--parallel", "1", "--threads", "1"),
        *("--override-kv", _SPARE_TOKENS, *options),
    ]
    url, deadline = f"http://127.0.0.1:{port}", time.monotonic() + 120
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while True:
                with suppress(httpx.TransportError):
                    if httpx.get(f"{url}/health", trust_env=False).is_success:
                        break
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"this did not start: {' '.join(command)}")
                time.sleep(0.05)
            yield url
        finally:
            process.kill()
