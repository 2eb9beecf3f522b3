"""Converts a problem folder of a Hydro export."""

from pathlib import PurePosixPath

from pydantic import ConfigDict, Field

from app.banks import hydro_statements, hydro_tests
from app.banks.foreign import (
    CHECKER,
    COLUMNS,
    EXACT_LINES,
    FILE_IO,
    INTERACTOR,
    ForeignProblem,
    fall_back_on_samples,
    keep_layout,
    language_named,
    language_of_text,
    portable_name,
)
from app.banks.hydro_tests import Config, Source, data_file
from app.domain.errors import InvalidInputError
from app.domain.text import quoted
from app.domain.wording import say
from app.files.encoding import Decoding
from app.files.names import listing
from app.judge.rules import EVERY_LANGUAGE, Convention
from app.packages import yaml_files
from app.packages.checkers import TESTLIB
from app.packages.files import Files, Spool, under
from app.packages.metadata import PROBLEM_FILE

OTHER_TYPES = {
    "objective": say("It asks for written answers, not for a program."),
    "submit_answer": say("It asks for answer files, not for a program."),
    "communication": say("It runs several programs that talk to each other, which none can here."),
    "remote_judge": say("It is judged on another site."),
}
CONVENTIONS = {
    "testlib": Convention.TESTLIB,
    "hustoj": Convention.HUSTOJ,
    "qduoj": Convention.QDUOJ,
    "syzoj": Convention.SYZOJ,
    "lemon": Convention.LEMON,
    "kattis": None,
}
# Hydro has testlib's checkers built in. These flags compare alike; testlib allows 1e-15 more.
BUILT_IN_CHECKERS = {
    **dict.fromkeys(("wcmp", "ncmp", "icmp", "hcmp", "lcmp"), "case_sensitive"),
    "fcmp": " ".join(EXACT_LINES),
    **dict.fromkeys(("yesno", "nyesno"), ""),
    **dict.fromkeys(("acmp", "rcmp"), "float_absolute_tolerance 0.000001500000001"),
    **dict.fromkeys(("dcmp", "rcmp6"), "float_tolerance 0.000001000000001"),
    "rncmp": "float_absolute_tolerance 0.000015000000001",
    "rcmp4": "float_tolerance 0.000100000000001",
    "rcmp9": "float_tolerance 0.000000001000001",
}
SCRIPTS = ("compile.sh", "execute.sh")


class _Description(yaml_files.Keys):
    model_config = ConfigDict(extra="ignore")

    title: str
    pid: str = ""
    tag: list[str] = Field(default_factory=list)
    content: str = ""
    hidden: bool = False


def convert(files: Files, spool: Spool, decoding: Decoding) -> ForeignProblem:
    values = yaml_files.load(yaml_files.text_of(files, PROBLEM_FILE), PROBLEM_FILE)
    values.setdefault("title", values.get("name"))
    about = yaml_files.parse(_Description, values, PROBLEM_FILE)
    problem = ForeignProblem(spool, key=about.pid, tags=about.tag, is_hidden=about.hidden)
    config, data = hydro_tests.read_config(files), under(files, "testdata")
    _check_type(config)
    _add_judges(problem, config, data)
    _add_languages(problem, config, data)
    hydro_tests.add_tests(problem, config, data)
    if config.checker_type == "default":
        keep_layout(problem, COLUMNS)  # it compares with `diff -BZ`, which skips empty lines
    languages = hydro_statements.add_statements(
        problem, files, about.content, decoding.for_other_files()
    )
    problem.titles = dict.fromkeys(languages or [language_of_text(about.title)], about.title)
    standard = {name: file for name, file in data.items() if PurePosixPath(name).stem == "std"}
    for name, file in (under(files, "std") | standard).items():
        if language_named(PurePosixPath(name).suffix[1:]):
            problem.add_solution("accepted", name, file, None)
    for name, file in under(files, "solution").items():
        problem.untouched[f"solution/{portable_name(name)}"] = file
    fall_back_on_samples(problem)
    return problem


def _check_type(config: Config) -> None:
    if config.type not in ("default", "interactive"):
        unknown = say("Its type, {name}, is not known.", name=quoted(config.type))
        raise InvalidInputError("problem-type", OTHER_TYPES.get(config.type, unknown))
    if config.multi_pass > 1:
        raise InvalidInputError("problem-type", "It runs a program several times on one test.")
    if config.filename:
        raise InvalidInputError("file-io", FILE_IO, name=quoted(f"{config.filename}.in"))
    if scripts := [name for name in config.user_extra_files if name in SCRIPTS]:
        cause = say("It builds or runs programs with a script of its own, {name}.")
        raise InvalidInputError("problem-type", cause, name=scripts[0])


def _language(name: str) -> str | None:
    """Hydro names a language by its file ending, and a variant after a dot: cc.cc14o2."""
    return None if name in ("py.py2", "py.pypy") else language_named(name.partition(".")[0])


def _add_judges(problem: ForeignProblem, config: Config, data: Files) -> None:
    def add(path: str, source: Source | None, convention: Convention | None) -> None:
        if source is None:
            cause = say("Its configuration asks for a checker or an interactor, and names none.")
            raise InvalidInputError("validator-missing", cause)
        names = [source.file, *config.judge_extra_files, *data.keys() & {TESTLIB}]
        own = {name: data_file(data, name) for name in names}
        language = None if source.lang == "auto" else _language(source.lang)
        problem.add_program(path, own, convention, language)

    if config.validator:
        add("input_validators/validator", config.validator, Convention.TESTLIB)
    if config.type == "interactive":
        problem.is_interactive = True
        add(INTERACTOR, config.interactor, Convention.TESTLIB_INTERACTOR)
    elif config.checker_type == "strict":
        problem.comparison = EXACT_LINES
    elif config.checker_type == "default":
        return
    elif config.checker_type not in CONVENTIONS:
        cause = say("Its checker type, {name}, is not supported.")
        raise InvalidInputError("problem-type", cause, name=quoted(config.checker_type))
    elif config.checker and config.checker.file in BUILT_IN_CHECKERS.keys() - data.keys():
        problem.comparison = tuple(BUILT_IN_CHECKERS[config.checker.file].split())
    else:
        add(CHECKER, config.checker, CONVENTIONS[config.checker_type])


def _add_languages(problem: ForeignProblem, config: Config, data: Files) -> None:
    if config.langs:
        problem.languages = list(filter(None, map(_language, config.langs)))
        if not problem.languages:
            cause = say("It is an exercise in {names}, which this judge does not run.")
            raise InvalidInputError("languages", cause, names=listing(config.langs))
    for name in config.user_extra_files:
        # Hydro only lays these beside the source, and a source file would be compiled here.
        if language_named(PurePosixPath(name).suffix[1:]) in ("c", "cpp") or name != portable_name(
            name
        ):
            cause = say("Its programs need the file {name}, which they cannot have here.")
            raise InvalidInputError("problem-type", cause, name=quoted(name))
        problem.untouched[f"include/{EVERY_LANGUAGE}/{name}"] = data_file(data, name)
    if config.time_limit_rate or config.memory_limit_rate:
        note = say(
            "Its limits for single languages are not used. Each gets this judge's allowance."
        )
        problem.notes.append(note)
