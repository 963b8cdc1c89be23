"""Finishes a rename: the other places that refer to what was renamed."""

from reactor.providers.predictor.renames.candidates import follow_renames

__all__ = ["follow_renames"]
