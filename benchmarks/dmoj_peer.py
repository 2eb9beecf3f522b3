"""A warm DMOJ judge, driven through its command line, to measure against."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

# Each case's input and expected output.
Cases = Sequence[tuple[str, str]]

LANGUAGES = {"c": "C", "cpp": "CPP17", "python": "PY3", "java": "JAVA"}
SYSTEM_PYTHON = "/usr/bin/python3"
JAVA_SETTINGS = [str(folder) for folder in Path("/etc").glob("java-*")]
PROMPT = b"dmoj> "
# dmoj-cli, except that javac may read its settings too, which `extra_fs` does not cover.
START = f"""
from dmoj import judgeenv
judgeenv.load_env(cli=True)
from dmoj import cli
from dmoj.cptbox.filesystem_policies import RecursiveDir
from dmoj.executors import java_executor
java_executor.JavacExecutor.compiler_read_fs = list(map(RecursiveDir, {JAVA_SETTINGS}))
cli.main()
"""


def install(folder: Path) -> None:
    """Takes Debian's libseccomp-dev, python3-dev and python3-venv."""
    if not (folder / "bin/dmoj-cli").exists():
        subprocess.run([SYSTEM_PYTHON, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", "dmoj==4.1.0"], check=True)


class Peer:
    def __init__(self, process: subprocess.Popen[bytes], folder: Path) -> None:
        self._process, self._folder = process, folder
        self._until_prompt()

    def seconds_to_accept(self, slug: str, language: str, source: str, cases: int) -> float:
        file = self._folder / "source"
        file.write_text(source)
        command = f"submit {slug} {LANGUAGES[language]} {file} -tl 10 -ml 262144\n"
        assert self._process.stdin
        started = time.perf_counter()
        self._process.stdin.write(command.encode())
        said = self._until_prompt()
        seconds = time.perf_counter() - started
        if len(re.findall(r"Test case +\d+ AC", said)) != cases:
            raise RuntimeError(f"DMOJ did not accept the program:\n{said}")
        return seconds

    def _until_prompt(self) -> str:
        assert self._process.stdout
        said = b""
        while not said.endswith(PROMPT):
            if not (more := os.read(self._process.stdout.fileno(), 65536)):
                raise RuntimeError(f"DMOJ stopped:\n{said.decode(errors='replace')}")
            said += more
        return said.decode(errors="replace")


@contextmanager
def running_peer(installed_in: Path, problems: Mapping[str, Cases]) -> Iterator[Peer]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for slug, cases in problems.items():
            _write_problem(folder / "problems" / slug, cases)
        settings = {
            "problem_storage_globs": [f"{folder}/problems/*"],
            "runtime": _runtimes(),
            # Debian keeps the JDK's settings there.
            "extra_fs": {"JAVA": [{"recursive_dir": each} for each in JAVA_SETTINGS]},
        }
        (folder / "judge.yml").write_text(json.dumps(settings))
        command = [f"{installed_in}/bin/python", "-c", START, "-c", f"{folder}/judge.yml"]
        with subprocess.Popen(
            [*command, "--no-ansi", "-e", ",".join(LANGUAGES.values())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
        ) as process:
            try:
                yield Peer(process, folder)
            finally:
                process.terminate()


def _runtimes() -> dict[str, str]:
    javac = Path(shutil.which("javac") or "javac").resolve()
    return {
        "gcc": "/usr/bin/gcc",
        "g++17": "/usr/bin/g++",
        "python3": SYSTEM_PYTHON,
        "javac": str(javac),
        "java": str(javac.with_name("java")),
    }


def _write_problem(folder: Path, cases: Cases) -> None:
    folder.mkdir(parents=True)
    listed = []
    for number, (given, expected) in enumerate(cases):
        (folder / f"{number}.in").write_text(given)
        (folder / f"{number}.ans").write_text(expected)
        listed.append({"in": f"{number}.in", "out": f"{number}.ans", "points": 1})
    (folder / "init.yml").write_text(json.dumps({"test_cases": listed}))
