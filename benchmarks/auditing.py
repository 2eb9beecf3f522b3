"""Checks a counterexample against its package, in a sandbox that the server has no part in."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from functools import cached_property

from app.domain.cases import Visibility
from app.domain.limits import Limits
from app.domain.verdicts import Verdict
from app.judge.case_runner import CaseRunner
from app.judge.compiling import Build
from app.judge.package_programs import PackageProgramError, open_package_program
from app.judge.rules import SECRET, PackageProgram
from app.judge.running import open_program
from app.judge.task import Case
from app.judge.validating import open_validators
from app.packages.examples import Example
from app.packages.files import Spool
from app.packages.package import Package, read_package
from app.packages.programs import input_validators
from app.packages.workbench import NotRunnableError, Workbench


class Fault(StrEnum):
    INVALID = "invalid"
    UNTRUE = "untrue"
    HIDDEN = "hidden"


class Auditor:
    def __init__(self, bench: Workbench, package: Package, spool: Spool, limits: Limits) -> None:
        self._bench = bench
        self._package = _with_judges_built(bench, package, spool)
        self._task = self._package.task(limits)
        self._secret = {
            path: case for path, case in package.cases.items() if path.startswith(f"{SECRET}/")
        }

    @cached_property
    def validators(self) -> list[PackageProgram]:
        """The input validators that can be built."""
        package, built = self._package, []
        for program in input_validators(package.files, package.supplement):
            if not program.obstacle:
                with suppress(PackageProgramError):
                    built.append(self._bench.build(package, program).for_judging())
        return built

    @cached_property
    def reference(self) -> Build | None:
        return next(filter(None, map(self._build, self._package.accepted)), None)

    def faults(self, wrong: Example, given: bytes, expected: bytes) -> Iterator[Fault]:
        """A true counterexample fails the wrong program and passes the reference."""
        if _fingerprint(given) in self._secret_fingerprints:
            yield Fault.HIDDEN
        groups = [path for path in self._one_case_per_group if self._is_valid(given, path)]
        if not groups:
            yield Fault.INVALID
            return
        build = self._build(wrong)
        for path in groups:
            place = self._secret[path].place
            case = Case(0, Visibility.HIDDEN, lambda: given, lambda: expected, place)
            fails = build and self._verdict(build, case) not in (Verdict.AC, Verdict.JE)
            if fails and (not self.reference or self._verdict(self.reference, case) is Verdict.AC):
                return
        yield Fault.UNTRUE

    @cached_property
    def _secret_fingerprints(self) -> set[bytes]:
        return {_fingerprint(case.input.read()) for case in self._secret.values()}

    @cached_property
    def _one_case_per_group(self) -> list[str]:
        """Cases with the same settings, such as validator flags, count as one group."""
        groups = self._package.groups
        return list(
            {groups.of_case(path).model_dump_json(): path for path in self._secret}.values()
        )

    def _is_valid(self, given: bytes, like: str) -> bool:
        package = self._package
        settings = package.groups.of_case(like)
        for validator in self.validators:
            with open_package_program(
                self._bench.host, validator, package.fetch, package.rules.limits
            ) as opened:
                run = opened.run(given, settings.arguments_for(validator.name) + settings.args)
            if not opened.found_valid(run):
                return False
        return True

    def _build(self, example: Example) -> Build | None:
        with suppress(NotRunnableError):
            return self._bench.compile(example, self._task).build
        return None

    def _verdict(self, build: Build, case: Case) -> Verdict:
        host = self._bench.host
        with open_validators(host, self._task) as validators, open_program(host, build) as program:
            runner = CaseRunner(program, validators, reruns=True)
            return runner.judge(case).ruling.verdict


def _with_judges_built(bench: Workbench, package: Package, spool: Spool) -> Package:
    """Records the language in which each output validator compiles, as an import does."""
    built = [bench.build(package, program) for program in package.judges]
    languages = {program.path: program.language for program in built if program.language}
    supplement = package.supplement.but(languages=package.supplement.languages | languages)
    return read_package({**package.files, **supplement.as_files(spool)}, [])


def _fingerprint(text: bytes) -> bytes:
    """The same for texts with the same tokens."""
    return hashlib.sha256(b" ".join(text.split())).digest()
