"""Gives each candidate that is not proven the chance that the user wants it."""
