"""A compiler or program that finds the disk full fails as if the fault were its author's."""

import errno
import os
import shutil

from app.domain.limits import MIB
from app.judge.machine import Machine
from app.judge.results import Judgement
from app.sandbox import SandboxError

LEAST_FREE_BYTES = 32 * MIB
# A compiler that fails removes its files, so the disk may look fine afterwards.
ENOUGH_FOR_ANY_BUILD = 1024 * MIB


def require_room(machine: Machine) -> None:
    """Raises the error of a full disk, which `patiently` outwaits."""
    if machine.host and shutil.disk_usage(machine.host.folder).free < LEAST_FREE_BYTES:
        raise OSError(errno.ENOSPC, "No room to run programs", str(machine.host.folder.parent))


def check_blame(machine: Machine, judgement: Judgement) -> None:
    require_room(machine)
    if (
        machine.host
        and os.strerror(errno.ENOSPC) in judgement.compile_output
        and shutil.disk_usage(machine.host.folder).free < ENOUGH_FOR_ANY_BUILD
    ):
        path = machine.host.folder.parent
        raise SandboxError("disk-full", "The compiler ran out of room in {path}.", path=path)
