"""Reads `Settings` from the user's file, a workspace's files and the environment."""

from reactor.configuration.loading import Configuration, load_configuration, load_settings
from reactor.configuration.sources import SettingsError

__all__ = ["Configuration", "SettingsError", "load_configuration", "load_settings"]
