"""The ids by which Canvas and Moodle know a member of a course."""

import re
from collections.abc import Mapping
from enum import StrEnum

from app.domain.errors import InvalidInputError
from app.domain.people import EMAIL, MAX_DETAIL_LENGTH, tidy
from app.domain.text import UNSAFE, quoted
from app.domain.wording import say


class Lms(StrEnum):
    CANVAS = "canvas"
    MOODLE = "moodle"


class LmsMatch(StrEnum):
    """What an LMS is to find students by."""

    ID_NUMBER = "id_number"
    USERNAME = "username"
    EMAIL = "email"


# By the keys of `LABELS`. An id that is not known is absent.
LmsIds = Mapping[str, str]

# The names that each LMS gives them in its files, whatever the reader's language.
CANVAS_IDS = {
    "canvas_id": "ID",
    "sis_user_id": "SIS User ID",
    "sis_login_id": "SIS Login ID",
    "integration_id": "Integration ID",
    "root_account": "Root Account",
}
MOODLE_IDS = {
    "moodle_id_number": "ID number",
    "moodle_username": "Username",
    "moodle_email": "Email address",
}
LABELS = {key: f"Canvas {name}" for key, name in CANVAS_IDS.items()} | {
    key: f"Moodle {name}" for key, name in MOODLE_IDS.items()
}
# What LTI calls `lis.person_sourcedid`.
SOURCED_IDS = ("sis_user_id", "moodle_id_number")
# Canvas would read the ID "12ab" as 12, who is somebody else.
_SHAPES = {"canvas_id": re.compile("[1-9][0-9]*"), "moodle_email": EMAIL}


def checked_id(key: str, given: str) -> str:
    """As it is stored. It may be empty."""
    if key not in LABELS:
        cause = say("{name} is no id of an LMS. These are: {names}.")
        raise InvalidInputError("field-unknown", cause, name=quoted(key), names=", ".join(LABELS))
    text = tidy(given)
    is_damaged = len(text) > MAX_DETAIL_LENGTH or UNSAFE.search(text) or "\ufffd" in text
    if is_damaged or (text and key in _SHAPES and not _SHAPES[key].fullmatch(text)):
        cause = say("{text} cannot be a {label}.")
        raise InvalidInputError("lms-id-invalid", cause, text=quoted(text), label=LABELS[key])
    return text


def corrected(stored: LmsIds, changes: LmsIds) -> dict[str, str]:
    """An empty text deletes an id, and those that `changes` lacks stay."""
    ids = {**stored, **{key: checked_id(key, text) for key, text in changes.items()}}
    return {key: ids[key] for key in LABELS if ids.get(key)}
