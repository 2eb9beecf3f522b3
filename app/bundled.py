"""Finds the folders that ship beside the package."""

from pathlib import Path

PACKAGE_DIR = Path(__file__).resolve().parent


def _bundled(name: str) -> Path:
    # A wheel carries the folder inside the package; a checkout has it at the top level.
    in_wheel = PACKAGE_DIR / "_bundled" / name
    return in_wheel if in_wheel.is_dir() else PACKAGE_DIR.parent / name


PROBLEMS_DIR = _bundled("problems")
LOCALE_DIR = _bundled("locale")
MIGRATIONS_DIR = _bundled("migrations")
