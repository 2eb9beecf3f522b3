"""Step two: runs a build on inputs, all in one sandbox."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace

from app.domain.limits import KIB, MIB, Limits
from app.judge.compiling import Build
from app.judge.driver_messages import own_run
from app.judge.task import Data
from app.sandbox import Pipes, Profile, Run, RunLimits, RunResult, Sandbox, SandboxHost, StopReason

# Generous, so that debug prints left in a correct program do not cost it its verdict.
STDERR_BYTES = 16 * MIB
# The JVM accepts no larger stack.
MAX_RUNTIME_STACK_MB = 1024


def wall_limit_ms(cpu_ms: int) -> int:
    """Only a backstop for programs that wait: a busy host must not turn it into the limit."""
    return 3 * cpu_ms + 2000


@dataclass(frozen=True)
class Program:
    build: Build
    sandbox: Sandbox

    def run(
        self,
        stdin: Data,
        limits: Limits,
        *,
        args: Sequence[str] = (),
        files: Mapping[str, Data] | None = None,
    ) -> RunResult:
        with self.start(stdin, limits, args=args, files=files) as run:
            return self.finish(run, limits)

    def finish(self, run: Run, limits: Limits) -> RunResult:
        result = run.wait()
        if result.stopped_for is None and result.cpu_ms > self.cpu_limit_ms(limits):
            result = replace(result, stopped_for=StopReason.CPU)
        if result.stderr:
            stderr = self.build.toolchain.language.without_noise(result.stderr)
            result = replace(result, stderr=self.sandbox.without_folders(stderr))
        return own_run(self.build.splice, result) if self.build.splice else result

    def cpu_limit_ms(self, limits: Limits) -> int:
        return self.build.toolchain.language.allowance.apply(limits).time_ms

    def start(
        self,
        stdin: Data | Pipes,
        limits: Limits,
        *,
        args: Sequence[str] = (),
        files: Mapping[str, Data] | None = None,
        overtime_ms: int = 0,
        extra_wall_ms: int = 0,
    ) -> AbstractContextManager[Run]:
        """`limits` are the problem's; the language's allowance is added here.

        A program that ends within `overtime_ms` is too slow all the same, but shows by how much.
        """
        toolchain = self.build.toolchain
        language = toolchain.language
        allowed = language.allowance.apply(limits)
        stack_mb = min(limits.memory_mb, MAX_RUNTIME_STACK_MB)
        values = {
            "program_dir": self.sandbox.program_dir,
            "source": self.build.source_name,
            "entry": self.build.entry,
            "memory_mb": limits.memory_mb,
            "heap_mb": language.allowance.heap_mb(limits),
            "stack_mb": stack_mb,
            "stack_kb": stack_mb * KIB,
        }
        environment = {**language.environment, **language.run_environment}
        return self.sandbox.start(
            [*toolchain.fill(language.run, **values), *args],
            RunLimits(
                cpu_ms=allowed.time_ms + overtime_ms,
                wall_ms=wall_limit_ms(allowed.time_ms) + extra_wall_ms,
                memory_bytes=allowed.memory_mb * MIB,
                stdout_bytes=limits.output_kb * KIB,
                stderr_bytes=STDERR_BYTES,
            ),
            stdin=stdin,
            environment={name: value.format(**values) for name, value in environment.items()},
            files={**self.build.resources, **(files or {})},
        )


@contextmanager
def open_program(
    host: SandboxHost, build: Build, profile: Profile = Profile.RUN
) -> Iterator[Program]:
    toolchain = build.toolchain
    with host.open(profile, build.files, toolchain.readable, forks=toolchain.forks) as sandbox:
        yield Program(build, sandbox)
