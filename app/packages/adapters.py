"""Wraps programs of other conventions, so that tools which know only Kattis's can run them."""

import shlex
from collections.abc import Mapping
from pathlib import Path

from app.judge import conventions
from app.judge.dialects import flags_to_try
from app.judge.rules import Convention
from app.languages.catalog import all_languages
from app.languages.projects import is_source
from app.packages.composing import from_template
from app.packages.files import File, Spool
from app.packages.programs import Program

PYTHONS = ("python", "pypy")
# Inside the adapter's folder: the programs that it wraps, by their own folders.
Wrapped = Mapping[str, Program]


def adapter_files(wrapped: Wrapped, spool: Spool, *, for_inputs: bool) -> dict[str, File]:
    """Empty unless each program needs the adapter, and is in a language that it can start."""
    builds, programs = [], []
    for folder, program in wrapped.items():
        if program.convention is Convention.KATTIS or not (commands := _commands(program)):
            return {}
        build, start = commands
        builds.append(f"(cd {shlex.quote(folder)} && {{ {build}; }})\n")
        programs.append((program.convention.value, f"{folder}/{start}"))
    scripts = {
        "build": '#!/bin/sh\nset -e\ncd "$(dirname "$0")"\n' + "".join(builds),
        "run": '#!/bin/sh\nexec python3 -B "$(dirname "$0")/adapter.py" "$@"\n',
        "conventions.py": Path(conventions.__file__).read_text(encoding="utf-8"),
    }
    adapter = from_template("adapter.py", spool, PROGRAMS=programs, CHECKS_INPUT=for_inputs)
    return {"adapter.py": adapter} | {name: spool.add_text(text) for name, text in scripts.items()}


def _commands(program: Program) -> tuple[str, str] | None:
    """The shell command that builds it, and the file to start."""
    if program.obstacle:
        return None
    if program.language is None:
        return "if [ -f build ]; then chmod +x build && ./build; fi && chmod +x run", "run"
    language = all_languages()[program.language]
    sources = sorted(name for name in program.files if is_source(language, name))
    if program.language in PYTHONS:
        mains = [name for name in language.main_names if name in sources] or sources
        return ("true", mains[0]) if mains else None
    dialects = flags_to_try(program.for_judging())
    if not sources or dialects == [()]:
        return None
    words = {"{tool}": [language.tools[0]], "{source}": sources}
    usual = [word for part in language.compile for word in words.get(part, [part])]
    return " || ".join(shlex.join([*usual, *flags]) for flags in dialects), language.build_files
