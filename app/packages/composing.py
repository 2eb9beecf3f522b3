"""Puts a package together for a problem as it stands now, or for one that came without."""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from app.domain.cases import Visibility
from app.domain.limits import Limits
from app.judge.rules import GRID_RULES, SAMPLE, SECRET
from app.packages import yaml_files
from app.packages.cases import CASE_FILE, PackageCase
from app.packages.files import File, Files, Spool
from app.packages.groups import NEW_FILE
from app.packages.metadata import FINAL, PROBLEM_FILE
from app.packages.supplement import CaseLabel, OwnLimits, Supplement, read_supplement
from app.problems.folder import GridProblem

MAX_NAME_LENGTH = 60
TEMPLATES = Path(__file__).with_name("templates")


def portable(name: str) -> str:
    """As much of the name as the format allows."""
    return re.sub(r"[^A-Za-z0-9_-]+", "-", name)[:MAX_NAME_LENGTH].strip("-")


def from_template(name: str, spool: Spool, **values: object) -> File:
    """A program of ours, with its constants set."""
    lines = (TEMPLATES / name).read_text(encoding="utf-8").splitlines(keepends=True)
    for number, line in enumerate(lines):
        if (constant := line.partition(" = ")[0]) in values:
            lines[number] = f"{constant} = {values[constant]!r}\n"
    return spool.add_text("".join(lines))


def plain_files(
    titles: Mapping[str, str],
    statements: Mapping[str, str],
    comparison: Sequence[str],
    spool: Spool,
    languages: Mapping[str, str] | None = None,
    allowed_languages: Collection[str] = (),
) -> dict[str, File]:
    """Everything but cases and programs. `comparison` is for the default validator."""
    settings = spool.add_text(yaml_files.dump({"output_validator_args": list(comparison)}))
    problem: dict[str, object] = {"problem_format_version": FINAL, "name": dict(titles)}
    if allowed_languages:
        problem["languages"] = list(allowed_languages)
    return {
        PROBLEM_FILE: spool.add_text(yaml_files.dump(problem)),
        **{f"data/{folder}/{NEW_FILE}": settings for folder in (SAMPLE, SECRET)},
        **{f"statement/problem.{key}.md": spool.add_text(text) for key, text in statements.items()},
        **Supplement(equal_shares=True, languages=dict(languages or {})).as_files(spool),
    }


def grid_files(problem: GridProblem, spool: Spool) -> dict[str, File]:
    files = plain_files(problem.titles, problem.statements, GRID_RULES.validator_args, spool)
    layout = problem.map_format
    files["input_validators/maps.py"] = from_template(
        "maps.py",
        spool,
        HEADER=[(number.name, number.minimum, number.maximum) for number in layout.header],
        SYMBOLS="".join(cell.symbol for cell in layout.cells),
        UNIQUE="".join(cell.symbol for cell in layout.cells if cell.unique),
    )
    for example in problem.examples():
        path = example.path.relative_to(problem.folder).as_posix()
        files[path] = spool.add([example.path.read_bytes()])
    return files


def with_cases(
    base: Files, cases: Sequence[PackageCase], limits: Limits, spool: Spool
) -> dict[str, File]:
    """The package with these cases and limits in place of its own."""
    supplement = read_supplement(base)
    files = {path: file for path, file in base.items() if not CASE_FILE.fullmatch(path)}
    labels = {}
    # The format needs a secret case. The label tells what each one really is.
    has_secret = any(case.visibility is not Visibility.SAMPLE for case in cases)
    for number, case in enumerate(cases, start=1):
        path = case.place
        if supplement.equal_shares:
            folder = SAMPLE if case.visibility is Visibility.SAMPLE and has_secret else SECRET
            # The format runs cases in the order of their names.
            path = f"{folder}/{number:0{len(str(len(cases)))}}-{portable(case.name)}".rstrip("-")
        labels[path] = CaseLabel(name=case.name, visibility=case.visibility)
        files[f"data/{path}.in"] = case.input
        if case.answer:
            files[f"data/{path}.ans"] = case.answer
    current = supplement.but(cases=labels, limits=OwnLimits.of(limits), written_limits=None)
    return files | current.as_files(spool)
