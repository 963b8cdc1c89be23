"""Whose fault it is: the sender's, the store's or the receiver's."""


class BadMessageError(ValueError):
    """A message can never be stored as it is. The text names the field."""


class StoreUnavailableError(RuntimeError):
    """The store is down, locked, full or of a newer format. Nothing is acknowledged: try again."""


class ReceiverDownError(RuntimeError):
    """Raise this from a handler to have the batch wait and be retried, but never parked."""
