import os
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from app.domain.limits import MIB
from app.sandbox import Profile, RunLimits
from tests.support.server import ROOT

ORDINARY_UID = 60998
SECRET = "the-judge's-own-secret"
LIMITS = RunLimits(
    cpu_ms=10_000, wall_ms=60_000, memory_bytes=64 * MIB, stdout_bytes=MIB, stderr_bytes=MIB
)


def processes_running(marker):
    found = []
    for entry in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if str(marker).encode() in entry.read_bytes():
                found.append(int(entry.parent.name))
        except OSError:
            continue
    return found


class Judge:
    """A process that owns sandboxes, as the judge does."""

    def __init__(self, choice, folder, uid, probe):
        self.folder, self.uid, self.probe = folder, uid, probe
        self.process = subprocess.Popen(
            [sys.executable, "-m", "tests.sandbox.driver", choice, folder, str(uid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=ROOT,
            env={"PATH": "/usr/bin:/bin", "JUDGE_SECRET": SECRET},
        )

    def send(self, name, *arguments):
        pickle.dump((name, arguments), self.process.stdin)
        self.process.stdin.flush()

    def receive(self):
        result = pickle.load(self.process.stdout)
        if isinstance(result, Exception):
            raise result
        return result

    def call(self, name, *arguments):
        self.send(name, *arguments)
        return self.receive()

    def open(self, profile=Profile.RUN, files=None, readable=(), *, forks=False):
        return Box(self, *self.call("open", profile, files or {}, [self.probe, *readable], forks))

    def unconfined(self, *arguments):
        """The control: what the same attempt gives without a sandbox."""
        return self.call("run_unconfined", [self.probe, *map(str, arguments)], self.folder).decode()

    def own(self, path):
        os.chown(path, self.uid, -1)
        return path

    def stop(self):
        self.process.kill()
        self.process.communicate()


class Box:
    def __init__(self, judge, number, program_dir, scratch_dir):
        self._judge, self._number = judge, number
        self.program_dir, self.scratch_dir = program_dir, scratch_dir

    def start(self, *arguments, program=None, stdin=b"", **limits):
        command = [str(program or self._judge.probe), *map(str, arguments)]
        self._judge.send("run", self._number, command, replace(LIMITS, **limits), stdin)

    def run(self, *arguments, **options):
        self.start(*arguments, **options)
        return self._judge.receive()

    def attempt(self, *arguments, **options):
        result = self.run(*arguments, **options)
        assert result.succeeded, result
        return result.stdout.decode()
