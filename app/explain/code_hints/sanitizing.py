"""Repeats a C or C++ run with the sanitizers built in."""

from dataclasses import replace

from app.domain.limits import KIB, MIB
from app.explain.code_hints.attempt import Attempt
from app.explain.code_hints.sanitizer_reports import read_reports
from app.judge.compiling import compile_files
from app.judge.driver_messages import own_run
from app.judge.running import STDERR_BYTES, open_program, wall_limit_ms
from app.sandbox import Profile, RunLimits, RunResult

SANITIZER_ENVIRONMENT = {
    "ASAN_OPTIONS": "detect_leaks=0:halt_on_error=0:handle_abort=1:handle_sigill=1:print_legend=0"
    ":allocator_may_return_null=1:quarantine_size_mb=32:detect_stack_use_after_return=0",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}
EXTRA_TIME_MS = 2000
EXTRA_MEMORY_MB = 384
# Unoptimised frames with guard zones are several times larger.
STACK_FACTOR = 4


def sanitized_run(attempt: Attempt, source_text: str) -> RunResult | None:
    """None if this machine cannot build with sanitizers, or if they may have crashed themselves."""
    toolchain, limits = attempt.build.toolchain, attempt.limits
    language = toolchain.language
    if not language.sanitizer_flags:
        return None
    # A stripped program has no line numbers.
    quick = tuple(flag for flag in toolchain.quick_flags if flag != "-s")
    instrumented = replace(toolchain, extra_flags=language.sanitizer_flags, quick_flags=quick)
    files = {language.source_name: source_text.encode()}
    driver = attempt.build.splice.driver if attempt.build.splice else None
    build = compile_files(
        attempt.host, instrumented, files, cache=attempt.compiler_cache, driver=driver
    ).build
    if build is None:
        return None
    cpu_ms = limits.time_ms + EXTRA_TIME_MS
    stack_mb = limits.memory_mb * (1 if attempt.run.stack_overflow else STACK_FACTOR)
    # Not Program.run, whose stack may take all memory: an overflow would leave none to report it.
    roomy = RunLimits(
        cpu_ms=cpu_ms,
        wall_ms=wall_limit_ms(cpu_ms),
        memory_bytes=(stack_mb + 2 * limits.memory_mb + EXTRA_MEMORY_MB) * MIB,
        stdout_bytes=limits.output_kb * KIB,
        stderr_bytes=STDERR_BYTES,
        stack_bytes=stack_mb * MIB,
    )
    with open_program(attempt.host, build, Profile.SANITIZE) as program:
        sandbox = program.sandbox
        run = sandbox.run(
            instrumented.fill(language.run, program_dir=sandbox.program_dir),
            roomy,
            stdin=attempt.stdin,
            environment={**language.environment, **SANITIZER_ENVIRONMENT},
        )
        run = replace(run, stderr=sandbox.without_folders(run.stderr))
    run = own_run(build.splice, run) if build.splice else run
    crashed = run.signal or (not run.succeeded and b"Sanitizer" in run.stderr)
    # The sanitizer traces a crash of the program's own to one of its lines.
    if crashed and not any(report.line for report in read_reports(attempt.listing, run.stderr)):
        return None
    return run
