"""Timelines, drawn as text or as one self-contained HTML page."""

from reactor.testing.drawing.drawing import Drawing
from reactor.testing.drawing.timeline import Timeline

__all__ = ["Drawing", "Timeline"]
