"""What a session knows about its code: what names refer to, and what kind of change an edit was."""

from reactor.analysis.analysis import Analysis

__all__ = ["Analysis"]
