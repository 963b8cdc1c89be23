import pytest

pytest.importorskip("httpx", reason="needs the models extra")
