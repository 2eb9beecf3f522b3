"""Hints that come from the compiler, the source and the crash. A wrong one is worse than none."""

from app.explain.code_hints.after_compiling import compile_hints, project_hints
from app.explain.code_hints.after_running import run_hints

__all__ = ["compile_hints", "project_hints", "run_hints"]
