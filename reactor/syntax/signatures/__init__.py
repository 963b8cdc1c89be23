"""Reads declarations, calls and heritage off a tree, by a table for each language."""
