"""The language server: Copilot's next-edit protocol, as a thin door to a session."""

from reactor.lsp.stdio import serve_stdio

__all__ = ["serve_stdio"]
