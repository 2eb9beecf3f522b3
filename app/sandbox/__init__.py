"""Runs untrusted programs.

`SandboxHost` finds the isolation that this machine allows. Each `Sandbox` that it opens is one
launcher process (see launcher/main.c) with a folder of its own, and runs any number of programs.
"""

from app.sandbox.host import Isolation, IsolationChoice, SandboxHost
from app.sandbox.process import (
    Profile,
    RunLimits,
    RunResult,
    SandboxError,
    SandboxUnavailableError,
    StopReason,
)
from app.sandbox.run import Pipes, Run, open_pipe
from app.sandbox.sandbox import Sandbox

__all__ = [
    "Isolation",
    "IsolationChoice",
    "Pipes",
    "Profile",
    "Run",
    "RunLimits",
    "RunResult",
    "Sandbox",
    "SandboxError",
    "SandboxHost",
    "SandboxUnavailableError",
    "StopReason",
    "open_pipe",
]
