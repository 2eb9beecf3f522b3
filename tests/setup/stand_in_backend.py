"""Builds a stand-in for gridjudge that has no dependencies, so that it installs without an index.

Its command prints its working directory and its arguments.
"""

import os
import signal
import zipfile
from pathlib import Path

NAME = "gridjudge-0-py3-none-any.whl"
INFO = "gridjudge-0.dist-info"
FILES = {
    "stand_in.py": "import os, sys\ndef main(): print([os.getcwd(), *sys.argv[1:]])\n",
    f"{INFO}/METADATA": "Metadata-Version: 2.1\nName: gridjudge\nVersion: 0\n",
    f"{INFO}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    f"{INFO}/entry_points.txt": "[console_scripts]\ngridjudge = stand_in:main\n",
}


def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    if os.environ.get("STAND_IN_FAULT") == "error":
        raise RuntimeError("The build fails, as the test asked.")
    if os.environ.get("STAND_IN_FAULT") == "kill pip":
        os.kill(os.getppid(), signal.SIGKILL)
    record = "".join(f"{name},,\n" for name in (*FILES, f"{INFO}/RECORD"))
    with zipfile.ZipFile(Path(wheel_directory, NAME), "w") as wheel:
        for name, text in (FILES | {f"{INFO}/RECORD": record}).items():
            wheel.writestr(name, text)
    return NAME
