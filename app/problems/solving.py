"""Reads an upload and solves its maps, in this process or in a child.

The server uses a child: minutes of pure Python would hold the interpreter's lock against every
other request, and a child can be stopped when it takes too long.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass

from app.bundled import PACKAGE_DIR
from app.domain.errors import GridjudgeError, InvalidInputError, TooLargeError
from app.problems.folder import GridProblem
from app.problems.reading import read_upload

SOLVING_SECONDS = 120
CHILD = f"import sys; sys.path.insert(0, sys.argv[1]); import {__name__} as m; m.serve_parent()"


@dataclass(frozen=True)
class SolvedFile:
    name: str
    map_count: int
    input: str
    expected: str


@dataclass(frozen=True)
class SolvedUpload:
    files: tuple[SolvedFile, ...]
    notes: tuple[str, ...]


def solve_upload(
    data: bytes, file_name: str, slug: str, problems: Mapping[str, GridProblem]
) -> SolvedUpload:
    problem = problems[slug]
    formats = {each.slug: each.map_format for each in problems.values()}
    upload = read_upload(data, file_name, slug, formats)
    files = tuple(
        SolvedFile(
            file.name,
            len(file.maps),
            problem.map_format.write(file.maps),
            problem.expected_output(file.maps),
        )
        for file in upload.files
    )
    return SolvedUpload(files, upload.notes)


def solve_upload_in_child(
    data: bytes, file_name: str, slug: str, problems: Mapping[str, GridProblem]
) -> SolvedUpload:
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-c", CHILD, PACKAGE_DIR.parent],
            input=pickle.dumps((data, file_name, slug, problems)),
            stdout=subprocess.PIPE,
            timeout=SOLVING_SECONDS,
            check=True,
        )
    except subprocess.TimeoutExpired as error:
        raise TooLargeError(
            f"The maps take more than {SOLVING_SECONDS} seconds to solve. Upload fewer at once."
        ) from error
    except subprocess.CalledProcessError as error:
        raise GridjudgeError(
            "The reference solver failed or was stopped. Nothing was stored."
        ) from error
    # Both ends of the pipe are our own code.
    answer: SolvedUpload | GridjudgeError = pickle.loads(child.stdout)
    if isinstance(answer, GridjudgeError):
        raise answer
    return answer


def serve_parent() -> None:
    os.nice(10)
    # Ends this child even if the server is killed and cannot.
    signal.alarm(SOLVING_SECONDS + 10)
    replies = sys.stdout.buffer
    sys.stdout = sys.stderr  # a print in a solver must not garble the reply
    answer: SolvedUpload | GridjudgeError
    try:
        answer = solve_upload(*pickle.load(sys.stdin.buffer))
    except InvalidInputError as error:
        answer = InvalidInputError(str(error))
    except TooLargeError as error:
        answer = error
    pickle.dump(answer, replies)
    replies.flush()
