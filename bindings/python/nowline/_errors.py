from typing import Any


class Error(Exception):
    """Bad input or a broken store. An ambiguous date is a result, and never an error."""

    def __init__(
        self,
        message: str,
        code: str = "invalid_request",
        findings: list[dict[str, Any]] | None = None,
    ):
        super().__init__(message)
        self.code = code
        self.findings = findings or []


class InvalidInput(Error, ValueError):
    pass


class RefusedValue(InvalidInput):
    """`remember` was given something that would go stale. Each finding suggests a wording."""


class NotFound(Error, LookupError):
    pass


class StoreFailed(Error):
    pass


def error_for(code: str, message: str, findings: list[dict[str, Any]] | None = None) -> Error:
    kinds = {
        "refused_value": RefusedValue,
        "not_found": NotFound,
        "store_failed": StoreFailed,
        "internal_error": Error,
    }
    return kinds.get(code, InvalidInput)(message, code, findings)
