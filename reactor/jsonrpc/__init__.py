"""JSON-RPC messages in LSP's framing, for either end of a connection. Does no I/O."""

from reactor.jsonrpc.framing import Parser, frame
from reactor.jsonrpc.messages import (
    ErrorCode,
    ErrorResponse,
    Failure,
    Id,
    Malformed,
    Message,
    Notification,
    Request,
    Response,
)

__all__ = [
    "ErrorCode",
    "ErrorResponse",
    "Failure",
    "Id",
    "Malformed",
    "Message",
    "Notification",
    "Parser",
    "Request",
    "Response",
    "frame",
]
