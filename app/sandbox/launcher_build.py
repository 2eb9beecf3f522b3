"""Compiles the launcher from its C source, so that the wheel holds no binary."""

import hashlib
import platform
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from app.domain.wording import say
from app.sandbox.process import SandboxUnavailableError

SOURCE_DIR = Path(__file__).with_name("launcher")
FLAGS = ("-std=gnu11", "-O2")
LIBRARY_FLAGS = ("-shared", "-fPIC", "-ldl")


def install_launcher(folder: Path, cache_dir: Path | None) -> Path:
    return _install(folder / "launcher", sorted(SOURCE_DIR.glob("*.c")), cache_dir)


def install_fork_library(folder: Path, cache_dir: Path | None) -> Path | None:
    """None if it cannot be built. It only saves time."""
    inputs = (SOURCE_DIR / "preload/fork_point.c", *LIBRARY_FLAGS)
    try:
        return _install(folder / "fork_point.so", inputs, cache_dir)
    except SandboxUnavailableError:
        return None


def _install(product: Path, inputs: Sequence[Path | str], cache_dir: Path | None) -> Path:
    cached = cache_dir / f"{product.name}-{_fingerprint()}" if cache_dir else None
    if cached and cached.is_file():
        shutil.copyfile(cached, product)
    else:
        _compile(product, inputs)
        if cached:
            _keep(product, cached)
    product.chmod(0o755)
    return product


def _fingerprint() -> str:
    facts = (FLAGS, LIBRARY_FLAGS, platform.machine(), platform.libc_ver())
    digest = hashlib.sha256(repr(facts).encode())
    for source in sorted(SOURCE_DIR.rglob("*.[ch]")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def _compile(product: Path, inputs: Sequence[Path | str]) -> None:
    compiler = next(filter(None, map(shutil.which, ("cc", "gcc", "clang"))), None)
    if compiler is None:
        raise SandboxUnavailableError(
            "no-c-compiler",
            "No C compiler was found, and the sandbox needs one for its first start. Install gcc "
            "(Debian and Ubuntu: apt install gcc libc6-dev).",
        )
    built = subprocess.run(
        [compiler, *FLAGS, "-o", product, *inputs],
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


def _keep(product: Path, cached: Path) -> None:
    # The cache only saves time, so a failure to write it is no reason to stop.
    with suppress(OSError):
        cached.parent.mkdir(parents=True, exist_ok=True)
        for outdated in cached.parent.glob(f"{product.name}-*"):
            outdated.unlink()
        partial = cached.with_name(f"partial-{product.parent.name}")
        shutil.copyfile(product, partial)
        partial.replace(cached)
