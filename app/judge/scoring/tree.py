"""Cases in their groups, and what a way of scoring may ask of the judge."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from app.domain.cases import Visibility
from app.domain.errors import GridjudgeError
from app.domain.verdicts import Verdict
from app.domain.wording import Wording
from app.judge.results import Scoresheet
from app.judge.rules import SAMPLE, SECRET
from app.judge.task import Case
from app.judge.validating import Ruling


class Examiner(Protocol):
    def ruling(self, case: Case) -> Ruling:
        """Runs the case, unless it has run."""

    def for_information(self, case: Case) -> Ruling | None:
        """The same, but None if the program has run out of time too often."""

    def award(self, case: Case, points: float) -> None: ...


class ScoringError(GridjudgeError):
    """The package's scores break the format's rules. The text is for instructors only."""

    def __init__(
        self, code: str, cause: Wording, case: Case | None = None, **values: object
    ) -> None:
        super().__init__(code, cause, **values)
        self.case = case


@dataclass(frozen=True)
class Total:
    verdict: Verdict
    # From 0 to 100.
    score: float
    sheet: Scoresheet | None = None
    # For a score that no case explains.
    message: Wording | None = None


@dataclass
class Group:
    name: str
    members: list["Case | Group"] = field(default_factory=list)

    @property
    def own_case_ids(self) -> list[int]:
        return [member.id for member in self.members if isinstance(member, Case)]

    def cases(self) -> Iterator[Case]:
        for member in self.members:
            yield from member.cases() if isinstance(member, Group) else [member]


def arrange(cases: Sequence[Case], group_names: Collection[str]) -> Group:
    """The root. A case lies in the deepest group that its name starts with."""
    groups = {"": Group("")}
    names = {SAMPLE, SECRET, *group_names} - {""}

    def parent_of(path: str) -> str:
        return max((name for name in names if path.startswith(f"{name}/")), key=len, default="")

    def group(name: str) -> Group:
        if name not in groups:
            groups[name] = Group(name)
            group(parent_of(name)).members.append(groups[name])
        return groups[name]

    for case in cases:
        # One that an instructor added has no path.
        by_visibility = SAMPLE if case.visibility is Visibility.SAMPLE else SECRET
        group(parent_of(case.name) or by_visibility).members.append(case)
    for each in groups.values():
        each.members.sort(key=lambda member: member.name)
    return groups[""]


def first_failure(verdicts: Iterable[Verdict | None]) -> Verdict:
    return next((each for each in verdicts if each and each is not Verdict.AC), Verdict.AC)


def percent(points: float, worst: float, best: float | None) -> float:
    """Without a best, a point is a percent."""
    if best == worst:
        return 100
    share = (points - worst) / ((100 if best is None else best) - worst)
    # Rounded, so that thirds add up to the whole.
    return round(100 * min(1, max(0, share)), 9)
