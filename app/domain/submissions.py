"""The kinds and states of a submission."""

from enum import StrEnum

from app.domain.limits import KIB

MAX_SOURCE_BYTES = 256 * KIB
MAX_SOURCE_FILES = 64


class SubmissionKind(StrEnum):
    SOURCE = "source"
    ANSWERS = "answers"


class Status(StrEnum):
    QUEUED = "queued"
    JUDGING = "judging"
    DONE = "done"
