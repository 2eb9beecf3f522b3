"""A failed run, with all that is needed to look into it."""

from dataclasses import dataclass

from app.domain.limits import Limits
from app.explain.code_hints.listing import Listing
from app.judge.compiler_cache import CompilerCache
from app.judge.compiling import Build
from app.sandbox import RunResult, SandboxHost


@dataclass(frozen=True)
class Attempt:
    host: SandboxHost
    build: Build
    listing: Listing
    stdin: bytes
    run: RunResult
    limits: Limits
    compiler_cache: CompilerCache | None = None
