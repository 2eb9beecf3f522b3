#!/usr/bin/env python3
"""Bundles CodeMirror into app/web/static/vendor/, with its licences. Needs Node and npm.

scripts/editor/package.json pins every package, the indirect ones under `overrides`.
"""

import json
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "scripts" / "editor"
TARGET = ROOT / "app" / "web" / "static" / "vendor"
INSTALL = "npm install --no-package-lock --ignore-scripts --no-audit --no-fund"
BUNDLE = (
    "node_modules/.bin/esbuild editor.js --bundle --splitting --minify --format=esm "
    "--target=es2020 --outdir=out --chunk-names=part-[hash] --metafile=meta.json"
)


def licences(folder: Path) -> str:
    inputs = json.loads((folder / "meta.json").read_text())["inputs"]
    found = (re.match(r"node_modules/(@[^/]+/)?[^/]+", path) for path in inputs)
    notices = []
    for package in sorted({folder / match[0] for match in found if match}):
        about = json.loads((package / "package.json").read_text())
        [licence] = package.glob("LICENSE*")
        notices.append(
            f"== {about['name']} {about['version']} ==\n\n{licence.read_text().strip()}\n"
        )
    return "\n".join(notices)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(SOURCE, folder, dirs_exist_ok=True)
        for command in (INSTALL, BUNDLE):
            subprocess.run(command.split(), cwd=folder, check=True)
        (folder / "out" / "LICENSES.txt").write_text(licences(folder))
        shutil.rmtree(TARGET, ignore_errors=True)
        shutil.copytree(folder / "out", TARGET)


if __name__ == "__main__":
    main()
