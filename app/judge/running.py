"""Step two: runs a build on inputs, all in one sandbox."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from app.domain.limits import KIB, MIB, Limits
from app.judge.compiling import Build
from app.sandbox import Profile, RunLimits, RunResult, Sandbox, SandboxHost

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

    def run(self, stdin: bytes, limits: Limits) -> RunResult:
        """`limits` are the problem's; the language's allowance is added here."""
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
        result = self.sandbox.run(
            toolchain.fill(language.run, **values),
            RunLimits(
                cpu_ms=allowed.time_ms,
                wall_ms=wall_limit_ms(allowed.time_ms),
                memory_bytes=allowed.memory_mb * MIB,
                stdout_bytes=limits.output_kb * KIB,
                stderr_bytes=STDERR_BYTES,
            ),
            stdin=stdin,
            environment={name: value.format(**values) for name, value in environment.items()},
        )
        return replace(result, stderr=self.sandbox.without_folders(result.stderr))


@contextmanager
def open_program(
    host: SandboxHost, build: Build, profile: Profile = Profile.RUN
) -> Iterator[Program]:
    with host.open(profile, build.files, build.toolchain.readable) as sandbox:
        yield Program(build, sandbox)
