"""Runs programs that follow another judge's convention, and answers in Kattis's."""

import importlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# Each one's convention and file. An interactor comes first.
PROGRAMS = [("testlib", "checker/program")]
CHECKS_INPUT = False

ACCEPT, REJECT, FAIL = 42, 43, 1
HERE = Path(__file__).resolve().parent
# It lies beside this file in an export.
conventions = importlib.import_module("conventions")


def command(name: str) -> "list[str]":
    return [sys.executable] * name.endswith((".py", ".py3")) + [str(HERE / name)]


def text_of(path: Path) -> str:
    return path.read_text(errors="replace") if path.is_file() else ""


def ask(convention: str, name: str, files: "dict[str, Path]", folder: Path) -> int:
    call, full_score = conventions.CALLS[convention], conventions.full_score_in(sys.argv[4:])
    for role, place in call.placed.items():
        shutil.copyfile(files[role], folder / place)
    talks = convention == "testlib-interactor"
    run = subprocess.run(
        command(name) + [each.format(full_score=full_score, **files) for each in call.arguments],
        cwd=folder,
        stdin=None if talks else subprocess.DEVNULL,
        stdout=None if talks else subprocess.PIPE,
        stderr=subprocess.PIPE,
        errors="replace",
        # SIGPIPE stays ignored, so an interactor outlives a submission that ends early.
        restore_signals=False,
        check=False,
    )
    stdout = run.stdout or ""
    with Path(sys.argv[3], "judgemessage.txt").open("a", errors="replace") as message:
        message.write(run.stderr + stdout + text_of(folder / conventions.MESSAGE_FILE))
    score = text_of(folder / conventions.SCORE_FILE)
    outcome = call.read(conventions.Ending(run.returncode, stdout, run.stderr, score, full_score))
    if run.returncode < 0 or outcome is None:
        return FAIL
    return ACCEPT if outcome.share == 1 else REJECT


def check_output(folder: Path) -> int:
    output = folder / conventions.INTERACTOR_OUTPUT
    output.write_bytes(b"" if PROGRAMS[0][0] == "testlib-interactor" else sys.stdin.buffer.read())
    given, answer = (Path(each).resolve() for each in sys.argv[1:3])
    files = {"input": given, "output": output, "answer": answer}
    codes = (ask(convention, name, files, folder) for convention, name in PROGRAMS)
    return next((code for code in codes if code != ACCEPT), ACCEPT)


def main() -> int:
    if CHECKS_INPUT:
        return REJECT if subprocess.call(command(PROGRAMS[0][1]) + sys.argv[1:]) else ACCEPT
    with tempfile.TemporaryDirectory() as folder:
        return check_output(Path(folder))


if __name__ == "__main__":
    sys.exit(main())
