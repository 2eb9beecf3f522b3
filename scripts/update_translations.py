"""Brings the Chinese catalogue in step with the code, and lists what is still to be translated.

Usage: .venv/bin/python scripts/update_translations.py
"""

import ast
import re
import sys
from collections.abc import Container, Iterator

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po
from pydantic_core._pydantic_core import list_all_errors

from app.bundled import PACKAGE_DIR
from app.domain.wording import CATALOGUE


def error_classes() -> set[str]:
    """The names of GridjudgeError and its subclasses, wherever they are defined."""
    source = "".join(path.read_text(encoding="utf-8") for path in PACKAGE_DIR.rglob("*.py"))
    classes, names = re.findall(r"^class (\w+)\((\w+)", source, re.MULTILINE), {"GridjudgeError"}
    while more := {name for name, base in classes if base in names} - names:
        names |= more
    return names


def calls(names: Container[str]) -> Iterator[tuple[str, ast.Call]]:
    """Each call in app/ of a function or method with one of these names, and its place."""
    for path in sorted(PACKAGE_DIR.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and called_name(node) in names:
                yield f"{path}:{node.lineno}", node


def called_name(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]


def extract() -> Catalog:
    """Every English text that is looked up in the catalogue, with no translation."""
    template = Catalog()
    # Babel's own Python extractor loses the arguments of calls that hold other calls.
    positions = {"say": slice(1), "plural": slice(2)} | dict.fromkeys(error_classes(), slice(1, 2))
    for _, call in calls(positions):
        texts = call.args[positions[called_name(call)]]
        if literals := [str(each.value) for each in texts if isinstance(each, ast.Constant)]:
            template.add(literals[0] if len(literals) == 1 else tuple(literals))
    pages = [("**.html", "jinja2.ext:babel_extract")]
    for _, _, text, _, _ in extract_from_dir(PACKAGE_DIR, pages, {"**": {"silent": "false"}}):
        template.add(text)
    for error in list_all_errors():
        template.add(error["message_template_python"])
    return template


def read_catalogue() -> Catalog:
    with CATALOGUE.open("rb") as file:
        return read_po(file, locale="zh", abort_invalid=True)


def write_catalogue(catalogue: Catalog) -> None:
    # Babel's guesses at each text's format, and its dates, would only make noise in diffs.
    for entry in catalogue:
        entry.flags.clear()
    with CATALOGUE.open("wb") as file:
        write_po(file, catalogue, width=0, sort_output=True, ignore_obsolete=True, omit_header=True)


def untranslated(catalogue: Catalog) -> list[object]:
    return [entry.id for entry in catalogue if entry.id and not any(entry.string or "")]


def main() -> None:
    catalogue = read_catalogue()
    catalogue.update(extract(), no_fuzzy_matching=True)
    write_catalogue(catalogue)
    if missing := untranslated(catalogue):
        print(*missing, sep="\n")
        sys.exit(f"Translate these {len(missing)} in {CATALOGUE}.")


if __name__ == "__main__":
    main()
