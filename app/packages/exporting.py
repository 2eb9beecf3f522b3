"""Writes a package in the form that problemtools and other judges read.

They know the legacy format and 2023-07-draft, with legacy group files. The supplement lists what
was added or moved for their sake, so that an import here undoes it.
"""

import math
import re
import uuid
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from typing import Any

from app.domain.limits import KIB, MIB, Limits
from app.judge.checking import LINE_SENSITIVE
from app.judge.rules import SAMPLE, GroupScoring
from app.packages import exercises, yaml_files
from app.packages.adapters import Wrapped, adapter_files
from app.packages.composing import from_template
from app.packages.examples import ACCEPTED
from app.packages.expectations import PARTIAL
from app.packages.files import File, Spool, is_portable, under
from app.packages.groups import LEGACY_FILE, NEW_FILE, folders_of
from app.packages.judging_rules import LEGACY_VALIDATORS_FOLDER, VALIDATOR_FOLDER
from app.packages.legacy_scores import legacy_keys
from app.packages.metadata import DOMJUDGE_FILE, DRAFT, LEGACY, PROBLEM_FILE, TIME_LIMIT_FILE
from app.packages.package import Package
from app.packages.programs import DOMJUDGE_INPUT_VALIDATORS, Program, input_validators
from app.packages.statements import DEFAULT_LANGUAGE, Wordings, main_language, statement_files
from app.packages.supplement import OwnLimits, RaisedLimit
from app.packages.tags import as_legacy_keywords
from app.packages.validator_roles import declaring

ASIDE = "gridjudge"
KNOWN_FOLDERS = (ACCEPTED, "wrong_answer", "time_limit_exceeded", "run_time_error")
NATIVE = ("c", "cpp")
PYTHON_MODULE = re.compile(r"((?:\w+_validators?|graders|submissions/[^/]+)/[^/]+)/__main__\.py")
# Other tools give no language extra memory, and below this an interpreter cannot even start.
INTERPRETER_MEMORY_MB = 256
USUAL_CODE_KB = 128
# They are in the export twice, and it must stay small enough to be imported.
MAX_STORED_ANSWER_BYTES = 128 * MIB

# Given Markdown and a title.
LatexWriter = Callable[[str, str], str]


class Export:
    def __init__(self, package: Package, slug: str, spool: Spool, to_latex: LatexWriter) -> None:
        self._package, self._slug, self._spool, self._to_latex = package, slug, spool, to_latex
        self._is_legacy = package.metadata.version == LEGACY
        self._files = dict(package.files)
        self._added: dict[str, str] = {}
        self._moved: dict[str, str] = {}
        self._raised_code: RaisedLimit | None = None

    def files(
        self, now: Wordings, imported: Wordings, tags: Sequence[str] | None = None
    ) -> dict[str, File]:
        """Without `tags`, the package keeps its own keywords."""
        titles = self._write_statements(now, imported)
        self._write_groups()
        self._leave_out_own_flags()
        self._adapt_input_validators()
        self._place_validators()
        limits = self._place_examples()
        self._join_examples_with_drivers()
        self._add_python_starters()
        for number, path in enumerate(sorted(self._files)):
            if not is_portable(path) and path != TIME_LIMIT_FILE:
                ending = re.sub("[^A-Za-z0-9.]", "", PurePosixPath(path).suffix)[:10]
                self._move(
                    path, f"{self._moved.get(path, path).partition('/')[0]}/{number}{ending}"
                )
        self._write_metadata(titles, limits, tags)
        supplement = self._package.supplement.but(
            written_limits=OwnLimits.of(limits),
            titles=now.titles,
            added=self._added,
            moved=self._moved,
            raised_code=self._raised_code,
        )
        return self._files | supplement.as_files(self._spool)

    def _add(self, path: str, file: File) -> None:
        if path in self._files:
            self._move(path)
        self._files[path] = file
        self._added[path] = file.sha256

    def _move(self, path: str, to: str | None = None) -> None:
        to = to or f"{ASIDE}/{path}"
        self._files[to] = self._files.pop(path)
        self._moved[to] = self._moved.pop(path, path)

    def _paths_of(self, program: Program) -> list[str]:
        inner = (f"{program.path}/{name}" for name in program.files)
        return [path for path in (program.path, *inner) if path in self._files]

    def _write_statements(self, now: Wordings, imported: Wordings) -> dict[str, str]:
        """Returns the title in each language that has a statement."""
        folder = "problem_statement" if self._is_legacy else "statement"
        fallback = now.titles.get(main_language(now.titles), self._slug)
        titles = {}
        for language, text in (now.statements or {DEFAULT_LANGUAGE: ""}).items():
            titles[language] = now.titles.get(language, fallback)
            stem = f"{folder}/problem.{language}"
            if text != imported.statements.get(language, ""):
                for path in statement_files(self._files).get(language, []):
                    if not path.endswith(".pdf"):
                        del self._files[path]
                self._files[f"{stem}.md"] = self._spool.add_text(text)
            readable = {f"{stem}.tex", f"{stem}.md"}
            if self._is_legacy:
                readable = {f"{stem}.tex", f"{stem.removesuffix('.en')}.tex"}
            if readable.isdisjoint(self._files):
                ending = "tex" if self._is_legacy else "md"
                written = self._to_latex(text, titles[language]) if self._is_legacy else text
                self._add(f"{stem}.{ending}", self._spool.add_text(written))
        return titles

    def _write_groups(self) -> None:
        package = self._package
        folders = folders_of(package.cases)
        for path in under(self._files, "data"):
            if path.rpartition("/")[0] not in (*folders, SAMPLE):
                self._move(f"data/{path}")
        for folder in () if package.groups.has_graders else folders:
            settings = package.groups.of_group(folder)
            flags: dict[str, object] = {}
            if isinstance(scoring := package.rules.scoring, GroupScoring):
                flags = legacy_keys(scoring, package.cases, folder)
            flags["output_validator_flags"] = " ".join(_standard(settings.output_validator_args))
            if isinstance(settings.input_validator_args, tuple):
                flags["input_validator_flags"] = " ".join(settings.input_validator_args)
            path = f"data/{folder}/{LEGACY_FILE}".replace("//", "/")
            self._add(path, self._spool.add_text(yaml_files.dump(flags)))

    def _leave_out_own_flags(self) -> None:
        """Other tools refuse a flag that the format lacks."""
        for folder in self._package.groups.configured:
            path = f"data/{folder}/{NEW_FILE}".replace("//", "/")
            values = yaml_files.load(yaml_files.text_of(self._files, path), path)
            if LINE_SENSITIVE in (flags := values.get("output_validator_args", ())):
                values["output_validator_args"] = _standard(flags)
                self._add(path, self._spool.add_text(yaml_files.dump(values)))

    def _place_validators(self) -> None:
        package = self._package
        for name in under(self._files, DOMJUDGE_INPUT_VALIDATORS):
            if (place := f"input_validators/{name}") not in self._files:
                self._move(f"{DOMJUDGE_INPUT_VALIDATORS}/{name}", place)
        if not input_validators(self._files, package.supplement):
            self._add("input_validators/layout.py", from_template("layout.py", self._spool))
        folder = LEGACY_VALIDATORS_FOLDER if self._is_legacy else VALIDATOR_FOLDER
        judges = package.judges[: len(package.rules.validators)]
        wrapped = {f"program{number}": each for number, each in enumerate(judges, start=1)}
        adapter = adapter_files(wrapped, self._spool, for_inputs=False) if judges else {}
        places = self._places_in(f"{folder}/adapter", wrapped) if adapter else {}
        for program in () if adapter else judges:
            # They take each entry of the folder for a program of its own.
            is_bare = program.path == VALIDATOR_FOLDER
            place = f"{folder}/{'validator' if is_bare else program.name}"
            for path in self._paths_of(program):
                places[path] = place + path.removeprefix(program.path)
        for path in list(self._files):
            is_validator = path.partition("/")[0] in (VALIDATOR_FOLDER, LEGACY_VALIDATORS_FOLDER)
            if is_validator and places.get(path) != path:
                self._move(path, places.get(path))
        for name, file in adapter.items():
            self._add(f"{folder}/adapter/{name}", file)

    def _adapt_input_validators(self) -> None:
        for program in input_validators(self._files, self._package.supplement):
            wrapped = {"program1": program}
            if adapter := adapter_files(wrapped, self._spool, for_inputs=True):
                folder = f"input_validators/{program.name}"
                for path, place in self._places_in(folder, wrapped).items():
                    self._move(path, place)
                for name, file in adapter.items():
                    self._add(f"{folder}/{name}", file)

    def _places_in(self, folder: str, wrapped: Wrapped) -> dict[str, str]:
        """Where the files of these programs go in their adapter's folder."""
        return {
            path: f"{folder}/{own}/{path.removeprefix(program.path).lstrip('/') or program.name}"
            for own, program in wrapped.items()
            for path in self._paths_of(program)
        }

    def _place_examples(self) -> Limits:
        """Returns the limits under which those that stay can run elsewhere."""
        package, limits = self._package, self._package.limits
        known: tuple[str, ...] = KNOWN_FOLDERS
        if package.groups.has_graders:
            known += (PARTIAL,)
        if isinstance(package.rules.scoring, GroupScoring):
            # Under the legacy keys, a program that fails in part counts as accepted.
            known = (ACCEPTED,)
        is_tight = limits.memory_mb < INTERPRETER_MEMORY_MB
        has_native = any(each.program.language in NATIVE for each in package.accepted)
        for example in package.examples:
            cannot_start = is_tight and has_native and example.program.language not in NATIVE
            if example.folder not in known or cannot_start:
                for path in self._paths_of(example.program):
                    self._move(path)
        if not package.accepted:
            self._add_stored_answers()
        memory_mb = INTERPRETER_MEMORY_MB if is_tight and not has_native else limits.memory_mb
        return Limits(limits.time_ms, memory_mb, math.ceil(limits.output_kb / KIB) * KIB)

    def _join_examples_with_drivers(self) -> None:
        """Other tools know no drivers, so to them the problem is one for whole programs."""
        package = self._package
        for program in (example.program for example in package.examples):
            whole = exercises.as_whole_program(package.files, program)
            if whole and (path := exercises.path_of(package.files, program)) in self._files:
                self._move(path)
                if program.language == "java":
                    # They need the file to have the name of its class.
                    path = f"{program.path.removesuffix('.java')}/{whole.name}"
                self._add(path, self._spool.add_text(whole.text))

    def _add_python_starters(self) -> None:
        """Without a main.py, other tools start the first file by name, such as __init__.py."""
        for match in filter(None, [PYTHON_MODULE.fullmatch(path) for path in self._files]):
            if (starter := f"{match[1]}/main.py") not in self._files:
                self._add(starter, from_template("start_module.py", self._spool))

    def _add_stored_answers(self) -> None:
        package = self._package
        files = {f"{case.input.sha256}.txt": case.known_answer for case in package.cases.values()}
        files["main.py"] = from_template("stored_answers.py", self._spool)
        size = sum(file.size for file in files.values())
        if package.rules.interactive or package.rules.included or size > MAX_STORED_ANSWER_BYTES:
            return
        for name, file in files.items():
            self._add(f"submissions/{ACCEPTED}/stored_answers/{name}", file)
        own = package.metadata.limits.code
        if size > (own or USUAL_CODE_KB) * KIB:
            self._raised_code = RaisedLimit(own=own, written=math.ceil(size / KIB))

    def _write_metadata(
        self, titles: dict[str, str], limits: Limits, tags: Sequence[str] | None
    ) -> None:
        metadata, seconds = self._package.metadata, limits.time_ms / 1000
        values: dict[str, Any] = dict(metadata.values)
        if self._package.rules.interactive and not metadata.interactive:
            values = declaring(metadata, has_validator=True, is_interactive=True)
        values["problem_format_version"] = LEGACY if self._is_legacy else DRAFT
        values["name"] = titles[main_language(titles)] if self._is_legacy else titles
        if tags is not None:
            values["keywords"] = as_legacy_keywords(tags) if self._is_legacy else list(tags)
        if not re.fullmatch(r"[0-9a-fA-F-]{32,36}", str(values.get("uuid"))):
            values["uuid"] = str(uuid.uuid5(uuid.NAMESPACE_URL, f"gridjudge:{self._slug}"))
        stated = {**values.get("limits", {}), "time_limit": seconds}
        values["limits"] = stated | {"memory": limits.memory_mb, "output": limits.output_kb // KIB}
        if self._raised_code:
            values["limits"]["code"] = self._raised_code.written
        self._files.pop(DOMJUDGE_FILE, None)
        self._files.pop(TIME_LIMIT_FILE, None)
        if self._is_legacy:
            del values["limits"]["time_limit"]
            self._files[DOMJUDGE_FILE] = self._spool.add_text(f"timelimit = {seconds:g}\n")
            if metadata.validator_flags:
                values["validator_flags"] = " ".join(metadata.validator_flags)
        elif limits.time_ms != metadata.time_limit_ms:
            # The limit is a fact here, whatever margin it leaves on another machine.
            multipliers = stated.get("time_multipliers", {})
            values["limits"]["time_multipliers"] = {**multipliers, "ac_to_time_limit": 1}
        self._files[PROBLEM_FILE] = self._spool.add_text(yaml_files.dump(values))


def _standard(flags: Sequence[str] | str) -> list[str]:
    words = flags.split() if isinstance(flags, str) else flags
    return [flag for flag in words if flag != LINE_SENSITIVE]
