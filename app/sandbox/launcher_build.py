"""Compiles the launcher from its C source, so that the wheel holds no binary."""

import hashlib
import platform
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from app.domain.wording import say
from app.sandbox.process import SandboxUnavailableError

SOURCE_DIR = Path(__file__).with_name("launcher")
FLAGS = ("-std=gnu11", "-O2")


def install_launcher(folder: Path, cache_dir: Path | None) -> Path:
    launcher = folder / "launcher"
    cached = cache_dir / f"launcher-{_fingerprint()}" if cache_dir else None
    if cached and cached.is_file():
        shutil.copyfile(cached, launcher)
    else:
        _compile(launcher)
        if cached:
            _keep(launcher, cached)
    launcher.chmod(0o755)
    return launcher


def _fingerprint() -> str:
    digest = hashlib.sha256(repr((FLAGS, platform.machine(), platform.libc_ver())).encode())
    for source in sorted(SOURCE_DIR.glob("*.[ch]")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def _compile(launcher: Path) -> None:
    compiler = next(filter(None, map(shutil.which, ("cc", "gcc", "clang"))), None)
    if compiler is None:
        raise SandboxUnavailableError(
            "no-c-compiler",
            "No C compiler was found, and the sandbox needs one for its first start. Install gcc "
            "(Debian and Ubuntu: apt install gcc libc6-dev).",
        )
    built = subprocess.run(
        [compiler, *FLAGS, "-o", launcher, *sorted(SOURCE_DIR.glob("*.c"))],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if built.returncode != 0:
        cause = say(
            "{compiler} could not compile the sandbox's launcher. It needs the C library's and "
            "the kernel's headers (Debian and Ubuntu: libc6-dev).\n{output}"
        )
        raise SandboxUnavailableError(
            "launcher-build", cause, compiler=compiler, output=built.stderr[:1000]
        )


def _keep(launcher: Path, cached: Path) -> None:
    # The cache only saves time, so a failure to write it is no reason to stop.
    with suppress(OSError):
        cached.parent.mkdir(parents=True, exist_ok=True)
        for outdated in cached.parent.glob("launcher-*"):
            outdated.unlink()
        partial = cached.with_name(f"partial-{launcher.parent.name}")
        shutil.copyfile(launcher, partial)
        partial.replace(cached)
