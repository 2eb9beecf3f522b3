"""Refusals. Each message is a sentence for the person who made the request."""


class GridjudgeError(Exception):
    """Base of every error whose message may be shown as it is."""


class InvalidInputError(GridjudgeError):
    """The input is wrong or ambiguous."""


class InvalidFileError(InvalidInputError):
    """A fault in an uploaded file, with its place."""

    def __init__(self, cause: str, *, file: str, line: int | None = None) -> None:
        place = file if line is None else f"{file}, line {line}"
        super().__init__(f"{place}: {cause}")
        self.cause = cause
        self.file = file
        self.line = line


class TooLargeError(GridjudgeError):
    """The input is past a stated size limit."""


class NotAuthenticatedError(GridjudgeError):
    """The caller has not shown who they are."""


class ForbiddenError(GridjudgeError):
    """The caller's role lacks this action."""


class NotFoundError(GridjudgeError):
    """The thing does not exist, or the caller may not see it."""


class ConflictError(GridjudgeError):
    """The request clashes with what is stored."""


class RateLimitedError(GridjudgeError):
    """The caller has used up a quota."""

    def __init__(self, message: str, *, retry_after_seconds: int) -> None:
        super().__init__(message)
        self.retry_after_seconds = retry_after_seconds


class SetupError(GridjudgeError):
    """The installation cannot start as it is configured."""
