"""Decides when to act on a person who is still typing, and on what."""
