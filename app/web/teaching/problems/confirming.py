"""Forms whose change may affect right programs are first refused, with what it would do."""

from app.domain.errors import GridjudgeError, UnconfirmedError
from app.domain.wording import in_language
from app.web.visit import Visit


def answer(visit: Visit) -> bool | None:
    """The `confirm` for a service. A form says no until its sender has seen the warnings."""
    return {"yes": True, "no": False}.get(visit.form.text("confirm"))


def question(visit: Visit, error: GridjudgeError | None) -> object:
    """What a template shows as `unconfirmed`, in place of the error."""
    if isinstance(error, UnconfirmedError):
        return in_language(error.values["warnings"], visit.language)
    return None
