"""Reads `Settings` from the user's file, a workspace's files and the environment."""

from reactor.configuration.loading import load_settings
from reactor.configuration.sources import SettingsError

__all__ = ["SettingsError", "load_settings"]
