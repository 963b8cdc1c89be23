class ProjectError(Exception):
    """Something about the user's files stops the work. The message is one line, meant for them."""


class NoCommitsError(ProjectError):
    """The repository is new, so there is no earlier state to compare with."""
