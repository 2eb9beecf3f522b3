"""A problem as the judge needs it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from app.domain.cases import Visibility
from app.domain.limits import Limits
from app.judge.checking import Checker, TokenChecker
from app.judge.rules import GRID_RULES, Rules
from app.problems.folder import GridProblem

# A path lets large data reach the sandbox without passing through this process's memory.
Data = bytes | Path
# Gives the file that has this SHA-256.
Fetch = Callable[[str], Data]


def as_bytes(data: Data) -> bytes:
    return data if isinstance(data, bytes) else data.read_bytes()


def no_files(sha256: str) -> Data:
    raise LookupError(f"The task has no file {sha256}.")


@dataclass(frozen=True)
class Case:
    id: int
    visibility: Visibility
    # Called when their turn comes, so that a problem's data is never all at hand.
    input: Callable[[], Data]
    expected: Callable[[], Data]
    # In a package, the path below data/, which also places the case in its group.
    name: str = ""

    def read_input(self) -> bytes:
        return as_bytes(self.input())

    def read_expected(self) -> bytes:
        return as_bytes(self.expected())


@dataclass(frozen=True)
class Task:
    limits: Limits
    # For the cases that `rules` say nothing else about.
    checker: Checker
    cases: Sequence[Case]
    # With it, an answer may be a route.
    grid_problem: GridProblem | None = None
    rules: Rules = GRID_RULES
    fetch: Fetch = no_files

    @classmethod
    def of(
        cls,
        limits: Limits,
        rules: Rules,
        cases: Sequence[Case],
        fetch: Fetch = no_files,
        grid_problem: GridProblem | None = None,
    ) -> Self:
        return cls(limits, default_checker(rules), cases, grid_problem, rules, fetch)

    def checker_for(self, case: Case) -> Checker:
        """Meaningless if the rules have validators."""
        arguments = self.rules.of_case(case.name).validator_args
        return self.checker if arguments is None else TokenChecker.from_arguments(arguments)


def default_checker(rules: Rules) -> TokenChecker:
    # A custom validator's arguments are its own.
    return TokenChecker.from_arguments(() if rules.validators else rules.validator_args)
