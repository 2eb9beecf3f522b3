"""The part of the file system that a sandbox sees, in Landlock's terms and in bubblewrap's."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

SYSTEM = (
    # Links into /usr on most systems, folders of their own on the rest.
    *map(Path, ("/bin", "/lib", "/lib64")),
    *map(Path, ("/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec")),
    *map(Path, ("/etc/ld.so.cache", "/etc/alternatives")),
)
# Not /dev/zero: mapping it gives shared memory that the resident set does not show.
DEVICES = {"/dev/null": "write", "/dev/random": "read", "/dev/urandom": "read"}
STREAMS = ("stdin", "stdout", "stderr")


@dataclass(frozen=True)
class View:
    # Real paths, none of them inside another.
    readable: tuple[Path, ...]
    # Folders inside readable ones that stay hidden all the same.
    masked: tuple[Path, ...]
    scratch: Path
    # The links that led to readable paths, with their targets. Libraries are loaded by such names.
    links: Mapping[Path, Path]

    @classmethod
    def of(cls, *, readable: Iterable[Path], private: Iterable[Path], scratch: Path) -> "View":
        present = [path for path in (*SYSTEM, *readable) if path.exists()]
        roots = _outermost(path.resolve() for path in present)
        inside = (
            path for path in private if any(_is_in(path, root) for root in roots) and path.is_dir()
        )
        return cls(roots, _outermost(inside), scratch, _links_outside(roots, present))

    def landlock_options(self, *, runs_scratch: bool = False) -> Iterator[str]:
        for root in self.readable:
            yield from self._rules_around_masked(root)
        for device, access in DEVICES.items():
            yield from (access, device)
        yield from ("write", str(self.scratch))
        if runs_scratch:
            yield from ("read", str(self.scratch))

    def _rules_around_masked(self, path: Path) -> Iterator[str]:
        """Landlock has no deny rule, so a folder above a masked one is allowed entry by entry."""
        if path in self.masked:
            return
        if not any(_is_in(masked, path) for masked in self.masked):
            yield from ("read", str(path))
            return
        yield from ("list", str(path))
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from self._rules_around_masked(entry)

    def bubblewrap_options(self, launcher: Path) -> Iterator[str]:
        for path in (*self.readable, launcher):
            yield from ("--ro-bind", str(path), str(path))
        for link, target in self.links.items():
            yield from ("--symlink", str(target), str(link))
        for path in self.masked:
            yield from ("--tmpfs", str(path), "--remount-ro", str(path))
        # Not --dev, whose /dev/shm is writable.
        for device in DEVICES:
            yield from ("--dev-bind", device, device)
        # Bash names the pipe of <(…) so.
        yield from ("--symlink", "/proc/self/fd", "/dev/fd")
        for number, stream in enumerate(STREAMS):
            yield from ("--symlink", f"/proc/self/fd/{number}", f"/dev/{stream}")
        yield from ("--bind", str(self.scratch), str(self.scratch))
        yield from ("--proc", "/proc", "--remount-ro", "/")


def _links_outside(roots: Iterable[Path], paths: Iterable[Path]) -> dict[Path, Path]:
    """A link inside a readable folder is there already."""
    folders = set(roots)
    links = (path.parent.resolve() / path.name for path in paths if path.is_symlink())
    return {link: link.resolve() for link in links if folders.isdisjoint(link.parents)}


def _is_in(path: Path, folder: Path) -> bool:
    """`Path.is_relative_to` is many times slower, and every sandbox asks this a hundred times."""
    return path.parts[: len(folder.parts)] == folder.parts


def _outermost(paths: Iterable[Path]) -> tuple[Path, ...]:
    kept: list[Path] = []
    for path in sorted(set(paths)):
        if not kept or not _is_in(path, kept[-1]):
            kept.append(path)
    return tuple(kept)
