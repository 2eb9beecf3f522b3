"""A likely cause of a failure, in words for a first-year student."""

from dataclasses import dataclass

from app.domain.wording import Wording


@dataclass(frozen=True)
class Hint:
    # Stable, in kebab case: clients and the class's statistics go by it.
    code: str
    message: Wording
    # In the student's source, from 1.
    line: int | None = None
    # Shown as it is, such as a traceback.
    detail: str = ""
