"""Files on disk: what they hold, what they held before, and how to change them safely."""

from reactor.project.errors import NoCommitsError, ProjectError
from reactor.project.files import Skipped, SourceFile
from reactor.project.patch import patch_base, unified_patch
from reactor.project.reading import Project, read_project
from reactor.project.writing import rewrite

__all__ = [
    "NoCommitsError",
    "Project",
    "ProjectError",
    "Skipped",
    "SourceFile",
    "patch_base",
    "read_project",
    "rewrite",
    "unified_patch",
]
