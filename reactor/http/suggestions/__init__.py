"""`POST /v1/nes/suggestions`: next edits for a client that keeps no session."""

from reactor.http.suggestions.routes import SuggestionRoutes

__all__ = ["SuggestionRoutes"]
