"""Makes .venv hold this checkout and its pinned dependencies, doing no more than is needed.

Usage: python3 scripts/prepare_venv.py [EXTRA...]

It runs before anything is installed, so it uses the standard library alone.
"""

import fcntl
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from dataclasses import asdict, dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
RECORD = VENV / "installed.json"
INPUTS = ("pyproject.toml", "constraints.txt")


@dataclass(frozen=True)
class Record:
    """What .venv was installed from. The defaults stand for an installation that was cut short."""

    place: str = ""
    python: str = ""
    inputs: str = ""
    extras: list[str] = field(default_factory=list)


def prepare(extras: set[str]) -> None:
    record = read_record()
    if record is None and is_usable_as_it_is():
        record = Record(str(VENV), python_version())
    if record is None or (record.place, record.python) != (str(VENV), python_version()):
        record = Record()
        create()
    # Extras are kept, so that serving and testing in turn do not reinstall each time.
    extras = extras | set(record.extras)
    wanted = Record(str(VENV), python_version(), hash_inputs(), sorted(extras))
    if record == wanted and (VENV / "bin" / "gridjudge").exists():
        return

    say(f"Installing gridjudge and its dependencies into {VENV}.")
    write_record(Record())
    if not (ensure_pip() and install(wanted.extras)):
        # pip fetches everything before it changes anything, so what worked before still does.
        write_record(record)
        sys.exit("The installation failed; the cause is above. Run this again once it is mended.")
    write_record(wanted)
    say(f"Installed. For the other commands: {VENV}/bin/gridjudge --help")


def read_record() -> Record | None:
    try:
        return Record(**json.loads(RECORD.read_bytes()))
    except FileNotFoundError:
        return None
    except (NotADirectoryError, TypeError, ValueError):
        return Record()


def write_record(record: Record) -> None:
    RECORD.write_text(json.dumps(asdict(record)))


def hash_inputs() -> str:
    return hashlib.sha256(b"\0".join((ROOT / name).read_bytes() for name in INPUTS)).hexdigest()


def python_version() -> str:
    """Of the environment's interpreter, which a system upgrade may replace or remove."""
    ask = "import sys; assert sys.version_info >= (3, 11); print(sys.implementation.cache_tag)"
    return output_of(PYTHON, "-I", "-c", ask) or "unusable"


def is_usable_as_it_is() -> bool:
    """For an environment that somebody made by hand. Its scripts name the place it was made in."""
    activate = VENV / "bin" / "activate"
    return (
        activate.is_file()
        and os.fsencode(VENV) in activate.read_bytes()
        and python_version() != "unusable"
    )


def create() -> None:
    if VENV.is_symlink() or VENV.is_file():
        VENV.unlink()
    elif VENV.exists():
        say(f"{VENV} is unfinished, was moved or has lost its Python. Making it again.")
        shutil.rmtree(VENV)
    venv.create(VENV, symlinks=True)


def ensure_pip() -> bool:
    if output_of(PYTHON, "-I", "-m", "pip", "--version"):
        return True
    if output_of(PYTHON, "-I", "-m", "ensurepip", "--default-pip"):
        return True
    with tempfile.TemporaryDirectory() as folder:
        wheel = pip_wheel_under(Path("/")) or fetch_pip_wheel(Path(folder))
        # A wheel of pip can run from its zip, and so install itself.
        if wheel and output_of(PYTHON, "-I", wheel / "pip", "install", "--no-index", wheel):
            return True
    base = Path(sys.executable).resolve()
    if output_of(base, "-m", "pip", "--python", PYTHON, "install", "pip"):
        return True
    say(
        "This Python has neither pip nor ensurepip, and pip could not be fetched. On Debian or "
        f"Ubuntu: sudo apt-get install python3.{sys.version_info.minor}-venv"
    )
    return False


def pip_wheel_under(root: Path) -> Path | None:
    return max(root.glob("usr/share/python-wheels/pip-*.whl"), default=None)


def fetch_pip_wheel(folder: Path) -> Path | None:
    """Debian and Ubuntu ship Python without pip. This needs no root, and writes only `folder`."""
    if not shutil.which("apt-get"):
        return None
    say("This Python has no pip. Fetching the distribution's own, for this checkout only.")
    (folder / "lists" / "partial").mkdir(parents=True)
    apt = ("apt-get", "-o", f"Dir::State::Lists={folder}/lists", "-o", f"Dir::Cache={folder}")
    output_of(*apt, "update")
    output_of(*apt, "download", "python3-pip-whl", cwd=folder)
    for package in folder.glob("*.deb"):
        output_of("dpkg-deb", "--extract", package, folder / "unpacked")
    return pip_wheel_under(folder / "unpacked")


def install(extras: list[str]) -> bool:
    target = f".[{','.join(extras)}]" if extras else "."
    pip = (str(PYTHON), "-I", "-m", "pip", "--quiet", "--disable-pip-version-check")
    # An environment cannot see a user's own packages, whatever their pip.conf asks for.
    command = (
        *pip,
        "install",
        "--no-user",
        "--constraint",
        "constraints.txt",
        "--editable",
        target,
    )
    status = subprocess.call(command, cwd=ROOT, stdout=sys.stderr)
    if status < 0:
        sys.exit(f"pip was ended by signal {-status}. Run this again to start afresh.")
    return status == 0


def output_of(*command: str | Path, cwd: Path | None = None) -> str:
    """Empty if the command fails or cannot be started."""
    try:
        done = subprocess.run(
            command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, check=True
        )
    except (OSError, subprocess.CalledProcessError):
        return ""
    return done.stdout.decode(errors="replace").strip()


def say(message: str) -> None:
    print(message, file=sys.stderr)


def main() -> None:
    try:
        # Held until the process ends: a second start waits, then finds the work done.
        fcntl.flock(os.open(ROOT, os.O_RDONLY), fcntl.LOCK_EX)
        prepare(set(sys.argv[1:]))
    except PermissionError as error:
        sys.exit(f"{error}. Run this as the owner of {VENV}, or in a checkout of your own.")
    except OSError as error:
        sys.exit(f"{VENV} cannot be prepared: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
