"""Explains the errors of the C and C++ compilers."""

import re

from app.domain.hints import Hint
from app.domain.wording import say
from app.explain.code_hints import library_names as names
from app.explain.code_hints.diagnostics import Diagnostic, own_line
from app.explain.code_hints.listing import Family, Listing

NAME_CLASH = say(
    "The standard library already uses the name {name}, so it clashes with your own {name}. "
    "Rename yours everywhere, for example to my_{name}{alternative}."
)
OLDER_STANDARD = say("; the older C++98 (cpp98) may also accept it as it is")
GETS = say(
    'gets was removed from the language because it is unsafe. Use scanf("%s", ...) or fgets.'
)
VOID_MAIN = say("main must return int. Write int main() and end it with return 0.")
INT64 = say("__int64 exists only on Windows. Write long long instead, and %lld in place of %I64d.")
WINDOWS_HEADER = say(
    "{header} belongs to Windows or Visual Studio, and the judge runs Linux. "
    "Delete this #include and whatever needs it."
)
OBSOLETE_HEADER = say(
    "{name}.h is from before standard C++. Write #include <{name}> and add using namespace std;"
)
MICROSOFT_NAME = say(
    "{name} comes with Windows compilers and does not exist here. Use the standard {standard}."
)
MISSING_INCLUDE = say(
    "{name} needs a header that the program does not include. Add #include <{header}> at the top."
)
MISSING_NAMESPACE = say(
    "{name} is in the namespace std. Add using namespace std; below the #include lines, "
    "or write std::{name}."
)
NO_MAIN = say(
    "The program has no main function to start from. Check the spelling, and send the whole file."
)

NAME = r"'(?:std::)?(\w{1,60})'"
UNKNOWN_NAME = re.compile(
    rf"{NAME} (?:was not declared|has not been declared|undeclared|does not name a"
    rf"|is not a member of 'std'|in namespace 'std' does not)"
    rf"|(?:unknown type name|undefined reference to) {NAME}"
)
AMBIGUOUS = re.compile(rf"reference to {NAME} is ambiguous")
REDECLARED = re.compile(
    r"'(?:[^'(\[]*[ *&])?(\w{1,60})(?: ?[(\[][^']*)?' redeclared as different kind"
    rf"|conflicting types for {NAME}"
)
MISSING_FILE = re.compile(r"([\w.]{1,60}): No such file")
SUGGESTED_HEADER = re.compile(rf"note: {NAME} is defined in header '<([\w.]{{1,30}})>'")
INCLUDE = re.compile(r"#[ \t]*+include[ \t]*+<([^<>\n]{1,40})>")
USING_STD = re.compile(r"\busing\s++namespace\s++std\b")


def explain_c_error(listing: Listing, error: Diagnostic) -> Hint | None:
    if missing := MISSING_FILE.match(error.message):
        return _missing_header(missing[1].lower(), error.line)
    if clash := AMBIGUOUS.match(error.message) or REDECLARED.match(error.message):
        return _name_clash(listing, error, _name_in(clash))
    if error.message.startswith("'::main' must return 'int'"):
        return Hint("void-main", VOID_MAIN, error.line)
    if re.search(r"\b__int64\b", listing.code_on(error.line)) and not _defines_int64(listing):
        return Hint("int64", INT64, error.line)
    if unknown := UNKNOWN_NAME.match(error.message):
        return _unknown_name(listing, error, _name_in(unknown))
    return None


def _name_in(match: re.Match[str]) -> str:
    return match[1] or match[match.lastindex or 1]


def _defines_int64(listing: Listing) -> bool:
    return bool(re.search(r"(?:define|long)\s++__int64\b", listing.code))


def _missing_header(header: str, line: int | None) -> Hint | None:
    if header in names.WINDOWS_HEADERS:
        return Hint("windows-header", WINDOWS_HEADER.format(header=header), line)
    if header in names.OBSOLETE_HEADERS:
        return Hint("obsolete-header", OBSOLETE_HEADER.format(name=header[:-2]), line)
    return None


def _name_clash(listing: Listing, error: Diagnostic, name: str) -> Hint | None:
    notes = [note for note in error.notes if ": note: " in note and name in note]
    if not any(note.startswith("/") for note in notes):
        return None
    declared_on = next(filter(None, (own_line(listing, note) for note in notes)), None)
    is_newer = name in names.NEWER_THAN_CPP98 and listing.language.id != "cpp98"
    message = NAME_CLASH.format(name=name, alternative=OLDER_STANDARD if is_newer else "")
    return Hint("name-clash", message, declared_on or error.line)


def _unknown_name(listing: Listing, error: Diagnostic, name: str) -> Hint | None:
    if name == "main":
        return Hint("no-main", NO_MAIN) if error.line is None else None
    if re.search(
        rf"\b(?:void|int|bool|char|long|double|struct|class)[\s*&]++{name}\b", listing.code
    ):
        # The student's own, used too early or out of its scope.
        return None
    use = re.search(rf"\b{name}\b", listing.code)
    line = error.line or (listing.line_at(use.start()) if use else None)
    if name == "gets":
        return Hint("gets", GETS, line)
    if standard := names.MICROSOFT_NAMES.get(name):
        return Hint("microsoft-name", MICROSOFT_NAME.format(name=name, standard=standard), line)
    if error.line is None or not _is_used_as_the_librarys(name, listing.code_on(line)):
        return None
    included = set(INCLUDE.findall(listing.code))
    is_cpp = listing.family is Family.CPP
    header = _header_of(name, error, is_cpp)
    is_in_std = is_cpp and name in names.CPP_HEADERS
    is_there = (
        header in included or "bits/stdc++.h" in included or f"std::{name}'?" in error.message
    )
    if is_in_std and is_there and not USING_STD.search(listing.code):
        return Hint("missing-namespace", MISSING_NAMESPACE.format(name=name), line)
    if header and not is_there:
        return Hint("missing-include", MISSING_INCLUDE.format(name=name, header=header), line)
    return None


def _is_used_as_the_librarys(name: str, code: str) -> bool:
    """An undeclared variable may just as well be called max, map or queue."""
    if name.isupper() or name in (
        "cin",
        "cout",
        "cerr",
        "endl",
        "stdin",
        "stdout",
        "true",
        "false",
    ):
        return True
    return bool(re.search(rf"\b{name}(?:\s*+[(<]|\s++[A-Za-z_])", code))


def _header_of(name: str, error: Diagnostic, is_cpp: bool) -> str | None:
    if header := names.C_HEADERS.get(name):
        return f"c{header[:-2]}" if is_cpp else header
    if is_cpp and name in names.CPP_HEADERS:
        return names.CPP_HEADERS[name]
    suggestions = filter(None, map(SUGGESTED_HEADER.search, error.notes))
    return next((found[2] for found in suggestions if found[1] == name), None)
