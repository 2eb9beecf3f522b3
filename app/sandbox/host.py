"""Finds the isolation that this machine allows, and opens sandboxes with all of it."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from app.domain.limits import KIB, MIB
from app.domain.wording import Wording, say
from app.sandbox.files import write_tree
from app.sandbox.launcher_build import install_fork_library, install_launcher
from app.sandbox.process import Profile, RunLimits, SandboxError, SandboxUnavailableError
from app.sandbox.runtime_dir import RuntimeDir, remove_tree
from app.sandbox.sandbox import Sandbox
from app.sandbox.view import View

IsolationChoice = Literal["auto", "landlock", "bubblewrap"]

NAMESPACES = ("--unshare-all", "--as-pid-1", "--die-with-parent", "--hostname", "sandbox")
PROBE_LIMITS = RunLimits(
    cpu_ms=5000, wall_ms=20_000, memory_bytes=64 * MIB, stdout_bytes=KIB, stderr_bytes=KIB
)
SWITCHED_OFF = say("GRIDJUDGE_ISOLATION switches it off.")


@dataclass(frozen=True)
class Isolation:
    """The layers on top of seccomp, rlimits and an unprivileged user, which are always there."""

    landlock_abi: int = 0
    bubblewrap: Path | None = None
    why_no_landlock: Wording | None = None
    why_no_bubblewrap: Wording | None = None

    @property
    def layers(self) -> list[str]:
        return [
            "seccomp",
            *(["Landlock"] if self.landlock_abi else []),
            *(["bubblewrap"] if self.bubblewrap else []),
        ]


class SandboxHost:
    """Raises `SandboxUnavailableError` if neither Landlock nor bubblewrap works."""

    def __init__(
        self,
        *,
        uid_when_root: int,
        choice: IsolationChoice = "auto",
        private: Iterable[Path] = (),
        runtime_parent: Path | None = None,
        cache_dir: Path | None = None,
    ) -> None:
        self._is_root = os.geteuid() == 0
        self.uid = uid_when_root if self._is_root else os.geteuid()
        self._private = tuple(path.resolve() for path in private)
        with ExitStack() as on_failure:
            self._runtime = on_failure.enter_context(closing(RuntimeDir(runtime_parent)))
            self._launcher = install_launcher(self._runtime.path, cache_dir)
            self._fork_library = install_fork_library(self._runtime.path, cache_dir)
            self.isolation = self._find_isolation(choice)
            on_failure.pop_all()

    @property
    def folder(self) -> Path:
        """Holds every sandbox's files."""
        return self._runtime.path

    @contextmanager
    def open(
        self,
        profile: Profile,
        files: Mapping[str, bytes],
        readable: Iterable[Path] = (),
        *,
        forks: bool = False,
    ) -> Iterator[Sandbox]:
        """A new sandbox that sees the system's programs and libraries, `readable` and `files`.

        A compiler finds `files` in its working directory, any other program in `program_dir`.
        With `forks`, each command is an interpreter with a script in `program_dir`. Its runs are
        forked from one that has started up, where that works and the profile is `RUN`.
        """
        library = self._loadable_fork_library() if forks and profile is Profile.RUN else None
        with self._open(self.isolation, profile, files, readable, library) as sandbox:
            yield sandbox

    def close(self) -> None:
        self._runtime.close()

    def _loadable_fork_library(self) -> Path | None:
        """The loader passes over one that it cannot find, and the server would run the script."""
        library = self._fork_library
        # A cleaner of temporary files may have removed it. LD_PRELOAD splits at these characters.
        return library if library and library.exists() and not {*" :"} & {*str(library)} else None

    @contextmanager
    def _open(
        self,
        isolation: Isolation,
        profile: Profile,
        files: Mapping[str, bytes],
        readable: Iterable[Path],
        fork_library: Path | None = None,
    ) -> Iterator[Sandbox]:
        with ExitStack() as stack:
            try:
                folder = self._runtime.new_folder()
                stack.callback(remove_tree, folder)
                program_dir, scratch = self._furnish(folder, profile, files)
            except OSError as error:
                cause = say("Cannot prepare the sandbox's folder: {why}", why=error)
                raise SandboxError("sandbox-files", cause) from error
            own = (program_dir, fork_library) if fork_library else (program_dir,)
            view = View.of(readable=(*readable, *own), private=self._private, scratch=scratch)
            command = self._command(isolation, profile, view)
            if fork_library:
                command += ["fork-at", str(program_dir)]
                command += ["fork-preload", f"LD_PRELOAD={fork_library}"]
            yield stack.enter_context(closing(Sandbox(command, profile, program_dir, scratch)))

    def _furnish(
        self, folder: Path, profile: Profile, files: Mapping[str, bytes]
    ) -> tuple[Path, Path]:
        program_dir, scratch = folder / "program", folder / "scratch"
        write_tree(program_dir, {} if profile.value.builds else files)
        write_tree(scratch, files if profile.value.builds else {})
        if self._is_root:
            # Both are new and closed to others until now, so no link can have been planted.
            for path in (scratch, *scratch.rglob("*")):
                os.chown(path, self.uid, self.uid)
            os.chown(folder, 0, self.uid)
            folder.chmod(0o710)
        return program_dir, scratch

    def _command(self, isolation: Isolation, profile: Profile, view: View) -> list[str]:
        launcher = str(self._launcher)
        command = [launcher, "enter", str(self.uid)]
        if isolation.bubblewrap:
            command += [str(isolation.bubblewrap), *NAMESPACES]
            command += [*view.bubblewrap_options(self._launcher), "--"]
        command += [launcher, "serve", "scratch", str(view.scratch)]
        command += ["may-spawn", "yes" if profile.value.may_spawn else "no"]
        command += ["instrumented", "yes" if profile.value.instrumented else "no"]
        command += ["runs-scratch", "yes" if profile.value.runs_scratch else "no"]
        if isolation.landlock_abi:
            command += [
                "landlock",
                "yes",
                *view.landlock_options(runs_scratch=profile.value.runs_scratch),
            ]
        return command

    def _find_isolation(self, choice: IsolationChoice) -> Isolation:
        found = Isolation(why_no_landlock=SWITCHED_OFF, why_no_bubblewrap=SWITCHED_OFF)
        if choice != "bubblewrap":
            try:
                abi = self._probe(Isolation(landlock_abi=1))
                found = replace(found, landlock_abi=abi, why_no_landlock=None)
            except SandboxError as error:
                found = replace(found, why_no_landlock=error.message)
        if choice != "landlock":
            found = self._with_bubblewrap(found)
        if not found.landlock_abi and not found.bubblewrap:
            raise SandboxUnavailableError(
                "no-isolation",
                "Programs cannot be confined here: that takes Landlock (Linux 5.13 or later) or "
                "bubblewrap, and ptrace. Landlock: {landlock} bubblewrap: {bubblewrap}",
                landlock=found.why_no_landlock,
                bubblewrap=found.why_no_bubblewrap,
            )
        return found

    def _with_bubblewrap(self, found: Isolation) -> Isolation:
        program = shutil.which("bwrap")
        if program is None:
            return replace(found, why_no_bubblewrap=say("It is not installed."))
        candidate = replace(found, bubblewrap=Path(program), why_no_bubblewrap=None)
        try:
            self._probe(candidate)
        except SandboxError as error:
            return replace(found, why_no_bubblewrap=error.message)
        return candidate

    def _probe(self, isolation: Isolation) -> int:
        """Runs a trivial program under these layers. Returns the Landlock version in use."""
        with self._open(isolation, Profile.RUN, {}, ()) as sandbox:
            result = sandbox.run(["/bin/sh", "-c", "echo confined"], PROBE_LIMITS)
            if result.stdout != b"confined\n":
                complaint = result.stderr.decode(errors="replace").strip()
                cause = say("A trivial program failed in the sandbox. {why}", why=complaint)
                raise SandboxError("sandbox-probe", cause)
            return sandbox.landlock_abi
