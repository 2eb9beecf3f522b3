"""Who may read which part of a test case."""

from enum import StrEnum


class Visibility(StrEnum):
    """Listed in running order, so that no run a student sees follows a hidden one."""

    SAMPLE = "sample"
    OPEN = "open"
    HIDDEN = "hidden"

    @property
    def secrecy(self) -> int:
        return _SECRECY[self]


_SECRECY = {visibility: rank for rank, visibility in enumerate(Visibility)}
