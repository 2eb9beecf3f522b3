"""Moves bytes into and out of a sandbox without trusting anything that it can change."""

import fcntl
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from app.domain.limits import MIB

ALL_SEALS = fcntl.F_SEAL_WRITE | fcntl.F_SEAL_GROW | fcntl.F_SEAL_SHRINK | fcntl.F_SEAL_SEAL


@contextmanager
def sealed_input(data: bytes | Path) -> Iterator[int]:
    """A file that nobody can change, even by opening it again through /proc."""
    fd = os.memfd_create("input", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING)
    try:
        _fill(fd, data)
        fcntl.fcntl(fd, fcntl.F_ADD_SEALS, ALL_SEALS)
        os.lseek(fd, 0, os.SEEK_SET)
        yield fd
    finally:
        os.close(fd)


@contextmanager
def output_file() -> Iterator[int]:
    fd = os.memfd_create("output", os.MFD_CLOEXEC)
    try:
        # Appending keeps the order when a program also writes through /dev/stdout.
        fcntl.fcntl(fd, fcntl.F_SETFL, os.O_APPEND)
        yield fd
    finally:
        os.close(fd)


def read_output(fd: int, limit: int) -> bytes:
    size = min(os.fstat(fd).st_size, limit)
    return os.pread(fd, size, 0) if size else b""


def write_tree(folder: Path, files: Mapping[str, bytes]) -> None:
    """Fills a new folder that no sandbox has seen yet. Modes do not depend on the umask."""
    folder.mkdir()
    folder.chmod(0o755)
    add_files(folder, files)


def add_files(folder: Path, files: Mapping[str, bytes | Path]) -> None:
    """`folder` must hold nothing that a sandbox has made."""
    for name, content in files.items():
        relative = PurePosixPath(name)
        if relative.is_absolute() or ".." in relative.parts:
            raise ValueError(f"{name!r} is not a name inside the folder")
        for parent in reversed(relative.parents[:-1]):
            (folder / parent).mkdir(exist_ok=True)
            (folder / parent).chmod(0o755)
        fd = os.open(folder / relative, os.O_WRONLY | os.O_CREAT | os.O_EXCL)
        try:
            _fill(fd, content)
            # Executable, because a build may be.
            os.fchmod(fd, 0o755)
        finally:
            os.close(fd)


def read_start(path: Path, limit: int) -> bytes | None:
    """The first bytes of a file directly in a scratch folder. None unless it is a regular one."""
    try:
        if not stat.S_ISREG(path.lstat().st_mode):
            return None
    except FileNotFoundError:
        return None
    with os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
        return file.read(limit)


def read_tree(folder: Path, pattern: str) -> dict[str, bytes]:
    """The regular files whose names match, by relative path. Links are not followed."""
    found = {}
    for parent, _, names, parent_fd in os.fwalk(folder):
        for name in names:
            relative = Path(parent, name).relative_to(folder)
            status = os.stat(name, dir_fd=parent_fd, follow_symlinks=False)
            if relative.match(pattern) and stat.S_ISREG(status.st_mode):
                fd = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent_fd)
                with os.fdopen(fd, "rb") as file:
                    found[relative.as_posix()] = file.read()
    return found


def _fill(fd: int, data: bytes | Path) -> None:
    if isinstance(data, Path):
        with data.open("rb", buffering=0) as file:
            # The kernel copies, so the content never enters this process.
            while os.sendfile(fd, file.fileno(), None, 64 * MIB):
                pass
        return
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(fd, rest) :]
