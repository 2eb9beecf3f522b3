"""A real judge on loopback, with a new data folder, for as long as a benchmark needs it."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import httpx


@contextmanager
def running_judge(**settings: object) -> Iterator[httpx.Client]:
    """Yields a client that is the instructor."""
    settings = {"submissions_per_minute": 0, "wait_seconds": 300, **settings}
    variables = {f"GRIDJUDGE_{name.upper()}": str(value) for name, value in settings.items()}
    with (
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(
            [sys.executable, "-m", "app.cli", "serve", "--data-dir", folder, "--port", "0"],
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            env=os.environ | variables,
        ) as process,
    ):
        try:
            token, address = _read_announcement(process)
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(
                base_url=f"{address}/api/v1", headers=headers, timeout=600, trust_env=False
            ) as client:
                yield client
        finally:
            process.terminate()
            process.wait()
            log.seek(0)
            sys.stderr.writelines(line for line in log if " INFO " not in line)


def _read_announcement(process: subprocess.Popen[str]) -> tuple[str, str]:
    said = ""
    for line in process.stdout or ():
        said += line
        if found := re.search(r"token: (\S+).*ready at (http://[^/]+)", said, re.DOTALL):
            return found[1], found[2]
    raise RuntimeError("The judge did not start.")
