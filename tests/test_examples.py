import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples"
EXPECTED = {
    "async_host.py": 'log("total", amount)\n    return amount',
    "custom_provider.py": "We receive each order in a separate message.",
}


@pytest.mark.parametrize("example", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_the_example_runs_as_it_is(example, tmp_path):
    command = [sys.executable, EXAMPLES / example]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.strip()
    assert EXPECTED.get(example, "") in done.stdout
