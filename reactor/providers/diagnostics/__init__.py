"""Quick fixes near the recent edits, from language servers or pushed by the host."""

from reactor.providers.diagnostics.fixes import Diagnostic, Fix
from reactor.providers.diagnostics.provider import check, open_diagnostics
from reactor.providers.diagnostics.pushed import PushedDiagnostics
from reactor.providers.diagnostics.settings import LanguageServerSettings

__all__ = [
    "Diagnostic",
    "Fix",
    "LanguageServerSettings",
    "PushedDiagnostics",
    "check",
    "open_diagnostics",
]
