"""Recordings of an editor at work, run again in virtual time."""

from reactor.replay.comparison import draw
from reactor.replay.player import Replay, replay
from reactor.replay.recording import Recording, RecordingError, read_recording

__all__ = ["Recording", "RecordingError", "Replay", "draw", "read_recording", "replay"]
