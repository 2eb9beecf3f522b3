"""A program to look into, and the terms that it was judged on."""

from dataclasses import dataclass, field

from app.domain.limits import Limits
from app.explain.setup import Example, InputSetup, Programs
from app.explain.withheld import Withheld
from app.judge.checking import Checker
from app.judge.compiling import Build
from app.judge.rules import GRID_RULES, Rules
from app.judge.task import Task
from app.problems.folder import GridProblem


@dataclass(frozen=True)
class Subject:
    """Nothing here comes from a hidden case."""

    # Where fresh inputs come from. None if there is nothing to make or check them with.
    problem: GridProblem | InputSetup | None
    build: Build
    limits: Limits
    checker: Checker
    withheld: Withheld = field(default_factory=Withheld)
    rules: Rules = GRID_RULES
    programs: Programs = field(default_factory=lambda: Programs({}))
    # A package's.
    samples: tuple[Example, ...] = ()

    @property
    def task(self) -> Task:
        return Task(self.limits, self.checker, (), rules=self.rules, fetch=self.programs)
