"""Requests that schemathesis makes from the OpenAPI document get the answers that it documents.

FUZZ_EXAMPLES=100 makes a long run, with more phases, and FUZZ_SEED another one.
"""

import json
import os
import re
import subprocess
import sys

import pytest

from app.problems.child import CHILD_SECONDS
from tests.support import course, packages
from tests.support.api import case_ids
from tests.support.programs import ACCEPTED, CLASSIC_MAP, SLUG, WRONG
from tests.support.server import Server

LONG_RUN = os.environ.get("FUZZ_EXAMPLES")
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]
# For an instructor, these solve maps for many seconds.
SLOW = "/(generate|strength)$"


@pytest.fixture(scope="module")
def server(tmp_path_factory, database_kind):
    folder = tmp_path_factory.mktemp("fuzzed")
    with Server(folder, database=database_kind, languages="c", wait_seconds=60) as server:
        yield server


@pytest.fixture(scope="module")
def student(server):
    return server.new_user()


@pytest.fixture(scope="module")
def known(server, student):
    """Values that name something, by parameter. Without them, most answers would be 404."""
    packages.imported(server.admin, "sums", packages.modern())
    for slug in (SLUG, "sums"):
        course.assign(server, slug=slug)
    submissions = [student.judged(SLUG, **program)["id"] for program in (ACCEPTED, WRONG)]
    student.post(f"/problems/{SLUG}/trials", json=WRONG | {"input": CLASSIC_MAP}).raise_for_status()
    for action in ("rejudge", "stress"):
        server.admin.post(f"/problems/{SLUG}/{action}").raise_for_status()
    return {
        "slug": [SLUG, "sums"],
        "username": [server.new_user().username],
        "submission_id": submissions,
        "course": ["main"],
        "problem": [SLUG],
        "file_name": ["main.c"],
        "case_id": [case_ids(server, each)[0] for each in ("sample", "open", "hidden")],
        **{name: [1] for name in ("rejudge_id", "run_id", "trial_id")},
    }


def configuration(known):
    lines = []
    for name, values in known.items():
        lines.append(f"dictionaries.{name}.values = {json.dumps(values)}")
        lines.append(f'parameters."path.{name}" = {{ dictionary = "{name}", probability = 0.8 }}')
    return "\n".join(lines)


@pytest.mark.parametrize("role", [pytest.param("student", marks=pytest.mark.slow), "instructor"])
def test_every_answer_is_as_documented(server, student, known, role, tmp_path):
    caller = student if role == "student" else server.new_user(role)
    (tmp_path / "schemathesis.toml").write_text(configuration(known))
    options = {
        "header": f"Authorization: Bearer {caller.token}",
        "checks": ",".join(CHECKS),
        "phases": "examples,coverage,fuzzing" if LONG_RUN else "fuzzing",
        "max-examples": LONG_RUN or 3,
        "seed": os.environ.get("FUZZ_SEED", 1),
        "generation-database": "none",
        "generation-with-security-parameters": "false",
        "suppress-health-check": "all",
        "request-timeout": 2 * CHILD_SECONDS,
        "max-redirects": 0,
    }
    if role == "instructor" and not LONG_RUN:
        options["exclude-path-regex"] = SLOW
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    command += ["--no-shrink", *(f"--{name}={value}" for name, value in options.items())]
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    logged_before = len(server.log)
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    print(run.stdout, run.stderr)
    assert run.returncode == 0
    assert "Traceback" not in server.log
    # Or the run would have tested little but refusals.
    statuses = re.findall(r" /api/\S+ (\d)\d\d ", server.log[logged_before:])
    assert statuses.count("2") > len(statuses) / 10
