"""Starts __main__.py, for tools that look only for main.py."""

import runpy
from pathlib import Path

runpy.run_path(str(Path(__file__).with_name("__main__.py")), run_name="__main__")
