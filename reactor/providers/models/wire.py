"""What is sent to each kind of server, and what its events mean. No I/O."""

import json
import re
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from reactor.providers.models.settings import ModelSettings

NOT_A_STREAM = "something that is not a model's stream: check url and api"

_UNFINISHED = ("length", "model_length", "limit", "content_filter", "error", "abort", "repetition")


class Prompt(Struct, frozen=True):
    """Raw text. With `instructions` it is a chat; with a `suffix`, the server adds the markers."""

    text: str
    max_tokens: int
    stop: tuple[str, ...] = ()
    instructions: str | None = None
    suffix: str | None = None


class Piece(NamedTuple):
    text: str = ""
    is_last: bool = False
    is_cut_off: bool = False
    error: str | None = None


def call_for(prompt: Prompt, settings: ModelSettings) -> tuple[str, dict[str, Any]]:
    """The URL and the JSON body."""
    url = _base_url(settings)
    body: dict[str, Any] = {"stream": True} | ({"model": settings.model} if settings.model else {})
    sampling = {"temperature": 0} | ({"stop": prompt.stop} if prompt.stop else {})
    messages = [
        {"role": "system", "content": prompt.instructions},
        {"role": "user", "content": prompt.text},
    ]
    if settings.api == "ollama":
        body |= {"truncate": False, "options": sampling | {"num_predict": prompt.max_tokens}}
        if prompt.instructions:
            return ollama_url(settings, "chat"), body | {"messages": messages, "think": False}
        # Given an empty suffix, Ollama would apply the chat template.
        shape = {"raw": True} if prompt.suffix is None else {"suffix": prompt.suffix or "\n"}
        return ollama_url(settings, "generate"), body | {"prompt": prompt.text} | shape
    body |= sampling
    if prompt.suffix is not None:
        around = {"input_prefix": prompt.text, "input_suffix": prompt.suffix}
        return f"{url.removesuffix('/v1')}/infill", body | around | {"n_predict": prompt.max_tokens}
    body["max_tokens"] = prompt.max_tokens
    base = url if urlsplit(settings.url).path.strip("/") else f"{url}/v1"
    if prompt.instructions:
        return f"{base}/chat/completions", body | {"messages": messages}
    return f"{base}/completions", body | {"prompt": prompt.text}


def ollama_url(settings: ModelSettings, action: str) -> str:
    return f"{_base_url(settings).removesuffix('/v1')}/api/{action}"


def _base_url(settings: ModelSettings) -> str:
    """Hosts tend to document the whole endpoint, so that is what gets pasted."""
    url = urlsplit(settings.url)
    path = re.sub(r"(/chat)?/completions$", "", url.path.rstrip("/"))
    return f"{url.scheme}://{url.netloc}{path}"


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    text: str | None = None
    delta: _Message | None = None
    message: _Message | None = None  # From a server that does not stream.
    finish_reason: str | None = None


class _Problem(Struct):
    message: str = "an error with no message"


class _Event(Struct):
    error: str | _Problem | None = None
    # OpenAI
    choices: list[_Choice] | None = None
    # llama-server's /infill
    content: str | None = None
    stop: bool | None = None
    stop_type: str | None = None
    # Ollama
    response: str | None = None
    message: _Message | None = None
    done: bool | None = None
    done_reason: str | None = None


def piece_in(data: str) -> Piece:
    """Read the data of one event."""
    if data.strip() == "[DONE]":
        return Piece(is_last=True)
    try:
        # Unlike msgspec's, this parser takes half of a surrogate pair.
        event = msgspec.convert(json.loads(data), _Event)
    except (ValueError, RecursionError):
        return Piece(error=NOT_A_STREAM)
    if event.error is not None:
        return Piece(error=event.error if isinstance(event.error, str) else event.error.message)
    choice = event.choices[0] if event.choices else _Choice()
    message = choice.delta or choice.message or event.message or _Message()
    reason = choice.finish_reason or event.done_reason or event.stop_type
    return Piece(
        choice.text or message.content or event.content or event.response or "",
        is_last=bool(choice.finish_reason or event.done or event.stop),
        is_cut_off=reason in _UNFINISHED,
    )


def complaint_in(body: bytes) -> str:
    """The message in the body of an error response, if it has one."""
    try:
        parsed = json.loads(body.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return ""
    match parsed:
        case {"error": {"message": str(message)} | str(message)}:
            return message
        case {"message": str(message)} | {"detail": str(message)}:
            return message
    return ""
