"""The facts about one version of one file: its tree, names, declarations, calls and imports."""

from reactor.syntax.file import File
from reactor.syntax.names import Name
from reactor.syntax.node import Node

__all__ = ["File", "Name", "Node"]
