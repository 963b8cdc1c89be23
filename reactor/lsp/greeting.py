"""An editor's first message, which names the workspace whose settings the session needs."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

import msgspec

from reactor.jsonrpc import ErrorCode, ErrorResponse, Failure, Parser, Request, frame
from reactor.lsp import protocol


class Greeting(NamedTuple):
    data: bytes
    """All that has been read, for the server to receive."""
    request: Request | None

    @classmethod
    def read(cls, read: Callable[[], bytes]) -> "Greeting":
        chunks, parser = [], Parser()
        while chunk := read():
            chunks.append(chunk)
            for first in parser.feed(chunk):
                return cls(b"".join(chunks), first if isinstance(first, Request) else None)
        return cls(b"".join(chunks), None)

    @property
    def folders(self) -> list[Path]:
        """The workspace's folders, or else the one that the server was started in."""
        try:
            named = msgspec.convert(self.request and self.request.params, protocol.Workspace)
        except msgspec.ValidationError:
            named = protocol.Workspace()
        uris = [named.root_uri or "", *(folder.uri for folder in named.workspace_folders or ())]
        return [_path(uri) for uri in uris if uri.startswith("file:")] or [Path()]

    @property
    def process_id(self) -> int | None:
        params = self.request and self.request.params
        named = params.get("processId") if isinstance(params, dict) else None
        return named if type(named) is int else None

    def refusal(self, reason: str) -> bytes:
        """Some editors show only the message, and some only the error."""
        data = frame(protocol.complaint(f"did not start: {reason}"))
        if self.request:
            data += frame(ErrorResponse(self.request.id, Failure(ErrorCode.INTERNAL_ERROR, reason)))
        return data


def _path(uri: str) -> Path:
    """`urllib.request` has this too, but is slow to import."""
    parts = urlsplit(uri)
    path = unquote(parts.path, errors="surrogateescape")
    if Path(path[1:]).drive:
        return Path(path[1:])
    return Path(path if parts.netloc in ("", "localhost") else f"//{parts.netloc}{path}")
