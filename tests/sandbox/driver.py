"""A stand-alone owner of sandboxes, so that the tests can have one that is not root.

Reads pickled calls on standard input, and writes their pickled results.
"""

import ctypes
import os
import pickle
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from app.sandbox import SandboxHost, launcher_build

PR_SET_DUMPABLE = 4


class Driver:
    def __init__(self, choice, folder):
        self.host = SandboxHost(
            uid_when_root=60999,
            choice=choice,
            private=[folder / "toolchain" / "lib" / "data"],
            runtime_parent=folder,
        )
        self.stack = ExitStack()
        self.sandboxes = []

    def layers(self):
        return self.host.isolation.layers

    def open(self, profile, files, readable, forks):
        sandbox = self.stack.enter_context(self.host.open(profile, files, readable, forks=forks))
        self.sandboxes.append(sandbox)
        return len(self.sandboxes) - 1, sandbox.program_dir, sandbox.scratch_dir

    def run(self, number, command, limits, stdin):
        return self.sandboxes[number].run(command, limits, stdin=stdin)

    def run_unconfined(self, command, cwd):
        return subprocess.run(command, capture_output=True, input=b"", cwd=cwd, check=False).stdout

    def close_all(self):
        self.stack.close()


def main(choice, folder, uid):
    if uid != os.geteuid():
        # The checkout may be closed to that user.
        launcher_build.SOURCE_DIR = shutil.copytree(launcher_build.SOURCE_DIR, folder / "source")
        os.setgroups([])
        os.setgid(uid)
        os.setuid(uid)
        # Changing user made this process private, which one started by that user is not.
        ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 1, 0, 0, 0)
    driver = None
    while sys.stdin.buffer.peek(1):
        name, arguments = pickle.load(sys.stdin.buffer)
        try:
            driver = driver or Driver(choice, folder)
            result = getattr(driver, name)(*arguments)
        except Exception as error:
            result = error
        pickle.dump(result, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
