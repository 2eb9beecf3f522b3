"""The problems and programs that the speed and load benchmarks submit."""

import io
import random
import re
import secrets
import uuid
import zipfile
from dataclasses import dataclass
from pathlib import Path

import httpx

from app.problems.folder import load_problems
from benchmarks.dmoj_peer import Cases

EXAMPLES = Path(__file__).parent.parent / "problems/battle-city/submissions/accepted"
SUM_IN_C = """#include <stdio.h>
int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); return 0; }
"""
SMALL_MAP_SIDE = 30


@dataclass(frozen=True)
class Program:
    language: str
    source: str

    def varied(self) -> str:
        """A new declaration, not just a comment, so that no cache of builds can know it."""
        name, value = f"unused_{secrets.token_hex(8)}", secrets.randbelow(10**9)
        forms = {"python": "{} = {}", "java": "class {} {{ int value = {}; }}"}
        return f"{self.source}\n{forms.get(self.language, 'int {} = {};').format(name, value)}\n"


def _example(language: str, name: str) -> Program:
    return Program(language, (EXAMPLES / name).read_text())


CPP = _example("cpp", "textbook.cpp")
CPP_BITS = Program("cpp", re.sub(r"(#include <\w+>\n)+", "#include <bits/stdc++.h>\n", CPP.source))
PYTHON = _example("python", "textbook.py")
JAVA = _example("java", "textbook.java")
TRIVIAL_C = Program("c", SUM_IN_C)


def sums(count: int) -> Cases:
    return [(f"{number} {number * 7}\n", f"{number * 8}\n") for number in range(count)]


def small_maps(count: int) -> Cases:
    """One random Battle City map a case: small, so that the time is the judge's."""
    problem, chance = load_problems(None)["battle-city"], random.Random(1)
    side, cases = SMALL_MAP_SIDE, []
    for _ in range(count):
        cells = ["Y", "T", *chance.choices("EBSR", (6, 2, 1, 1), k=side * side - 2)]
        chance.shuffle(cells)
        rows = "".join("".join(cells[at : at + side]) + "\n" for at in range(0, len(cells), side))
        text = f"{side} {side}\n{rows}0 0\n"
        cases.append((text, f"{problem.solve(problem.map_format.read(text)[0])}\n"))
    return cases


def cases_of(instructor: httpx.Client, slug: str) -> Cases:
    listed = instructor.get(f"/problems/{slug}/cases?limit=200").raise_for_status().json()["items"]
    return [
        (instructor.get(f"{path}/input").text, instructor.get(f"{path}/expected").text)
        for path in (f"/cases/{case['id']}" for case in listed)
    ]


def import_problem(instructor: httpx.Client, slug: str, cases: Cases, accepted: Program) -> None:
    settings = (
        f"problem_format_version: 2025-09\nname: {slug}\nuuid: {uuid.uuid4()}\n"
        "limits: {time_limit: 1, memory: 256}\n"
    )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as package:
        package.writestr("problem.yaml", settings)
        package.writestr("statement/problem.en.md", "A benchmark.\n")
        package.writestr(f"submissions/accepted/main.{accepted.language}", accepted.source)
        for number, (given, expected) in enumerate(cases):
            package.writestr(f"data/secret/{number:03}.in", given)
            package.writestr(f"data/secret/{number:03}.ans", expected)
    response = instructor.post(f"/problems/import?slug={slug}", content=buffer.getvalue())
    if response.status_code != 201:
        raise RuntimeError(response.text)
