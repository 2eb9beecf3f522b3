"""Errors that are shown to the person who made the request."""

from app.domain.limits import describe_size
from app.domain.wording import Wording, say


class GridjudgeError(Exception):
    """An error with a stable code for programs, and a message that is translated when shown.

    The template is an English literal whose {names} the values fill, or a `Wording`.
    """

    def __init__(self, code: str, template: str | Wording, /, **values: object) -> None:
        self.code, self.template, self.values = code, template, values

    @property
    def message(self) -> Wording:
        return say(self.template, **self.values)

    def __str__(self) -> str:
        return self.message.en

    def __reduce__(self) -> tuple[object, ...]:
        """Lets a child process send any subclass to its parent, whatever its constructor."""
        return Exception.__new__, (type(self),), vars(self)


class InvalidInputError(GridjudgeError):
    """The input is wrong or ambiguous."""


class InvalidValueError(InvalidInputError, ValueError):
    """Raised by a Pydantic validator, which must raise a ValueError."""


class InvalidFileError(InvalidInputError):
    """A fault in an uploaded file. The message starts with its place."""

    def __init__(
        self,
        code: str,
        cause: str | Wording,
        /,
        *,
        file: str,
        line: int | None = None,
        **values: object,
    ) -> None:
        self.cause, self.file, self.line = say(cause, **values), file, line
        place = file if line is None else say("{file}, line {line}", file=file, line=line)
        super().__init__(code, say("{place}: {cause}"), place=place, cause=self.cause)


class TooLargeError(GridjudgeError):
    """The input is past a stated size limit."""


class SizeLimitError(TooLargeError):
    """Past a limit in bytes, which the template names as {limit}."""

    def __init__(self, code: str, template: str | Wording, limit: int, /, **values: object) -> None:
        super().__init__(code, template, limit=describe_size(limit), **values)


class NotAuthenticatedError(GridjudgeError):
    """The caller has not shown who they are."""


class ForbiddenError(GridjudgeError):
    """The caller's role lacks this action."""


class NotFoundError(GridjudgeError):
    """The thing does not exist, or the caller may not see it."""


class ConflictError(GridjudgeError):
    """The request clashes with what is stored."""


class StaleEditError(ConflictError):
    """The edit was made from an older state of the record."""


class UnconfirmedError(ConflictError):
    """The change has consequences, the value `warnings`, that the caller has not accepted."""


class RateLimitedError(GridjudgeError):
    """The caller has used up a quota. The value `seconds` says how long to wait."""


class OutgoingCallError(GridjudgeError):
    """Another server could not be called, or its answer cannot be used."""


class SetupError(GridjudgeError):
    """The installation cannot start as it is configured."""
