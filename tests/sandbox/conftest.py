import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from app.sandbox import Profile, SandboxUnavailableError
from tests.sandbox.support import ORDINARY_UID, Judge

LAYERS = {
    "auto": ["seccomp", "Landlock", "bubblewrap"],
    "landlock": ["seccomp", "Landlock"],
    "bubblewrap": ["seccomp", "bubblewrap"],
}
MODES = [(user, choice) for user in ("root", "ordinary") for choice in LAYERS]


@pytest.fixture(scope="session")
def public_folder():
    """pytest's own temporary folders are closed to other users, which would prove nothing."""
    folder = Path(tempfile.mkdtemp(dir="/tmp"))
    folder.chmod(0o755)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(scope="session")
def probe(public_folder):
    program = public_folder / "probe"
    source = Path(__file__).with_name("probe.c")
    subprocess.run(["gcc", "-w", "-O1", "-pthread", "-o", program, source], check=True)
    program.chmod(0o755)
    return program


@pytest.fixture(scope="session", params=MODES, ids="-".join)
def start_judge(request, public_folder, probe):
    user, choice = request.param
    if user == "root" and os.geteuid() != 0:
        pytest.skip("the tests do not run as root")
    uid = ORDINARY_UID if user == "ordinary" and os.geteuid() == 0 else os.geteuid()
    started = []

    def start():
        folder = Path(tempfile.mkdtemp(dir=public_folder))
        folder.chmod(0o755)
        os.chown(folder, uid, -1)
        started.append(Judge(choice, folder, uid, probe))
        try:
            layers = started[-1].call("layers")
        except SandboxUnavailableError as error:
            pytest.skip(str(error))
        if layers != LAYERS[choice]:
            pytest.skip(f"this machine allows only {layers}")
        return started[-1]

    yield start
    for judge in started:
        judge.stop()


@pytest.fixture(scope="session")
def shared_judge(start_judge):
    return start_judge()


@pytest.fixture
def judge(shared_judge):
    yield shared_judge
    shared_judge.call("close_all")


@pytest.fixture(params=[Profile.RUN, Profile.COMPILE], ids=["run", "compile"])
def box(request, judge):
    return judge.open(request.param)
