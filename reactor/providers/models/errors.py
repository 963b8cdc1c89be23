class ModelError(Exception):
    """A model cannot be used. The message is one line that names the cause, and holds no key."""

    def __init__(self, message: str, retry_after: float = 0.0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class PromptTooLongError(ModelError):
    """The prompt does not fit the model's context."""
