"""A real judge on loopback, for as long as a benchmark needs it."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from app.settings import Settings


@dataclass(frozen=True)
class Judge:
    pid: int
    # Such as 127.0.0.1:8000.
    address: str
    settings: Settings
    log_file: Path
    # The first instructor's. Only the first start in a data folder tells it.
    token: str | None
    # The folder of its code, if that is another commit's.
    checkout: Path | None = None


@contextmanager
def started_judge(checkout: Path | None = None, /, **settings: object) -> Iterator[Judge]:
    """Without `data_dir`, in a new data folder. With `checkout`, from the code in that folder."""
    with tempfile.TemporaryDirectory() as folder:
        log_file = Path(folder, "log")
        usual = {"submissions_per_minute": 0, "wait_seconds": 300, "data_dir": Path(folder, "data")}
        given = {name: value for name, value in (usual | settings).items() if value is not None}
        variables = {f"GRIDJUDGE_{name.upper()}": str(value) for name, value in given.items()}
        with (
            log_file.open("w") as log,
            subprocess.Popen(
                [sys.executable, "-m", "app.cli", "serve", "--port", "0"],
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                cwd=checkout,
                env=os.environ | variables,
            ) as process,
        ):
            try:
                token, address = _read_announcement(process)
                chosen = Settings(**given)  # type: ignore[arg-type]
                yield Judge(process.pid, address, chosen, log_file, token, checkout)
            finally:
                process.terminate()
                process.wait()
                with log_file.open() as lines:
                    sys.stderr.writelines(line for line in lines if " INFO " not in line)


@contextmanager
def running_judge(**settings: object) -> Iterator[httpx.Client]:
    """Yields a client that is the instructor."""
    with started_judge(**settings) as judge, instructor_of(judge) as client:
        yield client


@contextmanager
def judge_of_commit(commit: str, **settings: object) -> Iterator[httpx.Client]:
    """Like `running_judge`, with the code of another commit of this repository."""
    with started_commit(commit, **settings) as judge, instructor_of(judge) as client:
        yield client


@contextmanager
def started_commit(commit: str, **settings: object) -> Iterator[Judge]:
    """Like `started_judge`, with the code of another commit of this repository."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=Path(__file__).parents[1])
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        with started_judge(Path(folder), **settings) as judge:
            yield judge


def instructor_of(judge: Judge) -> httpx.Client:
    return httpx.Client(
        base_url=f"http://{judge.address}/api/v1",
        headers={"Authorization": f"Bearer {judge.token}"},
        timeout=600,
        trust_env=False,
    )


def _read_announcement(process: subprocess.Popen[str]) -> tuple[str | None, str]:
    token = None
    for line in process.stdout or ():
        if found := re.search(r"token: (\S+)", line):
            token = found[1]
        if found := re.search(r"ready at http://([^/]+)", line):
            return token, found[1]
    raise RuntimeError("The judge did not start.")
