"""The OpenAPI description of the routes that a service has."""

from reactor.http.openapi.document import describe

__all__ = ["describe"]
