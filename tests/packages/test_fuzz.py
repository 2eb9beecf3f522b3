"""Whatever is done to a package, it is read or refused with a sentence."""

import io
import json
import os
import tempfile
from pathlib import Path

import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from app.domain.errors import InvalidInputError, TooLargeError
from app.packages import metadata
from app.packages.examples import Requirement
from app.packages.exporting import Export
from app.packages.files import Spool
from app.packages.groups import Settings
from app.packages.package import read_package
from app.packages.statements import read_wordings
from app.packages.supplement import Supplement
from app.packages.unpacking import unpack_zip
from app.packages.zipping import write_zip
from app.statements.from_latex import latex_to_markdown
from app.statements.to_latex import markdown_to_latex
from tests.support.packages import ANY_SIGN, GROUPS, Link, draft, legacy, scoring, zipped

quick = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", "60")))

INI = {"domjudge-problem.ini": "name = 'Sums'\ntimelimit = 2\n", ".timelimit": "1\n"}
PACKAGES = st.sampled_from(
    [
        scoring(),
        draft({"output_validator/a.py": ANY_SIGN, "data/secret/3.in": Link("1.in")})
        | {"data/secret/3.ans": "7\n"},
        legacy({**GROUPS, **INI}, "type: scoring\n"),
    ]
)
PROBLEM_KEYS = [*metadata._LegacyProblem.model_fields, *metadata._NewProblem.model_fields]
KEYS = {
    "problem.yaml": PROBLEM_KEYS,
    "data/testdata.yaml": [*Settings.model_fields, "output_validator_flags"],
    "data/secret/a/test_group.yaml": list(Settings.model_fields),
    "data/secret/1.yaml": list(Settings.model_fields),
    "submissions/submissions.yaml": ["accepted", "*/{a,s}*", "{", ""],
    "gridjudge.json": list(Supplement.model_fields),
}
WORDS = st.sampled_from(
    [
        *metadata._LegacyLimits.model_fields,
        *metadata._NewLimits.model_fields,
        *Requirement.model_fields,
        *("custom", "scoring", "interactive", "min", "unbounded", "0 1", "nan", "inf", "en", "c"),
        *("objective", "name", "flags", "time_ms", "secret/a", "secret/1", "problem.yaml", "data"),
        *("", " ", "..", "/", "\0", "\ud800", "中", "{{a}}", "float_tolerance", "AC"),
    ]
)
SCALARS = WORDS | st.sampled_from([None, True, 0, -1, 1, 64, 0.5, 10**30, 1e308, float("nan")])
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=3,
)
SNIPPETS = st.binary(max_size=3) | st.sampled_from(
    [
        b"\n",
        b": ",
        b"- ",
        b"&a ",
        b"*a",
        b"<<: ",
        b"? [",
        b"!!set ",
        b"!!binary ",
        b"'",
        b"=",
        b"\\",
    ]
)
SPLICES = st.lists(st.tuples(st.integers(0, 5000), st.integers(0, 4), SNIPPETS), max_size=3)


def spliced(data, splices):
    for place, removed, added in splices:
        at = place % (len(data) + 1)
        data = data[:at] + added + data[at + removed :]
    return data


def read(data, spool):
    package = read_package(unpack_zip(io.BytesIO(data), "sums.zip", spool, []), [])
    said = read_wordings(package.files, package.metadata, package.supplement, latex_to_markdown, [])
    return package, said


def check(data):
    """What is read can also be stored, exported and read again."""
    with tempfile.TemporaryDirectory() as folder:
        spool = Spool(Path(folder))
        try:
            package, said = read(data, spool)
        except (InvalidInputError, TooLargeError) as error:
            assert str(error).encode().endswith(b".")
            return
        package.rules.model_dump_json()
        if package.time_limit_ms:
            files = Export(package, "sums", spool, markdown_to_latex).files(said, said)
            write_zip(files, "sums", exported := io.BytesIO())
            again, _ = read(exported.getvalue(), spool)
            assert (again.rules, again.limits) == (package.rules, package.limits)


@quick
@given(PACKAGES, st.lists(st.tuples(st.integers(1, 3000), st.integers(0, 255)), max_size=4))
def test_a_zip_with_changed_bytes(files, changes):
    data = bytearray(zipped(files))
    for from_the_end, value in changes:
        data[-from_the_end % len(data)] = value
    check(bytes(data))


@quick
@given(PACKAGES, st.sampled_from([*KEYS, *INI, "problem_statement/problem.tex"]), SPLICES)
def test_a_file_with_changed_text(files, path, splices):
    check(zipped(files | {path: spliced(files.get(path, "").encode(), splices)}))


@settings(max_examples=2 * quick.max_examples)
@given(PACKAGES, st.sampled_from([(path, key) for path in KEYS for key in KEYS[path]]), VALUES)
def test_a_key_with_any_value(files, place, value):
    path, key = place
    values = (yaml.safe_load(files.get(path, "")) or {}) | {key: value}
    dump = json.dumps if path.endswith(".json") else yaml.safe_dump
    check(zipped(files | {path: dump(values)}))


@quick
@given(PACKAGES, st.data())
def test_files_in_other_places(files, data):
    parts = sorted({part for path in files for part in path.split("/")})
    parts += ["include", "graders", "attachments", "output_validators", "1.files", "run", "图"]
    paths = st.lists(st.sampled_from(parts), min_size=1, max_size=4).map("/".join)
    old, new = data.draw(st.tuples(st.sampled_from(sorted(files)), paths))
    moved = {new if path == old else path: content for path, content in files.items()}
    check(zipped(files | moved if data.draw(st.booleans()) else moved))
