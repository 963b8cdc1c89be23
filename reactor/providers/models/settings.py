"""Which model to ask, and how."""

import re
from typing import Literal
from urllib.parse import urlsplit

from msgspec import Struct

Format = Literal["chat", "zeta2", "sweep", "infill", "qwen"]

NEXT_EDIT_FORMATS: tuple[Format, ...] = ("chat", "zeta2", "sweep")
FILL_IN_MIDDLE_FORMATS: tuple[Format, ...] = ("infill", "qwen")
SMALLEST_BUDGET = 512


class ModelSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One model on one server. It holds no key, so it is safe to print.

    Attributes:
        url: The server, such as "http://localhost:8080".
        model: Its name there. A server with one model needs none.
        api: "openai" for any compatible server, such as llama-server, or "ollama".
        format: The prompt's shape. For next edits "chat" (the default), "zeta2" or "sweep"; to
            fill in the middle "infill" (the default) or "qwen".
        key_env: The name of the environment variable that holds the key.
        budget: The most tokens in a prompt, by estimate.
    """

    url: str
    model: str = ""
    api: Literal["openai", "ollama"] = "openai"
    format: Format | None = None
    key_env: str | None = None
    budget: int = 2048

    def __post_init__(self) -> None:
        # These messages repeat no value: a key may have been put in the wrong place.
        if not _is_web_address(self.url):
            raise ValueError("url must be like http://localhost:8080")
        url = urlsplit(self.url)
        if "@" in url.netloc or url.query or url.fragment:
            raise ValueError("url must hold no password or query: name a key with key_env")
        if self.key_env is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", self.key_env):
            raise ValueError("key_env must name an environment variable, such as MODEL_KEY")
        if self.api == "ollama" and not self.model:
            raise ValueError("Ollama needs a model: `ollama list` shows their names")
        if self.budget < SMALLEST_BUDGET:
            raise ValueError(f"budget must be at least {SMALLEST_BUDGET} tokens")


def _is_web_address(text: str) -> bool:
    try:
        url = urlsplit(text)
        has_server = bool(url.hostname) and url.port != 0
    except ValueError:  # Its message quotes the text.
        return False
    return has_server and url.scheme in ("http", "https") and text.isprintable()
