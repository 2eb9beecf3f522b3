"""gridjudge problem verify, and the sandbox that the package commands share."""

import tempfile
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from rich.console import Console
from rich.text import Text

from app.banks.single import read_path
from app.domain.errors import SetupError
from app.domain.text import printable
from app.domain.wording import Wording, plural, reader_language, say
from app.judge.machine import open_host
from app.packages.domjudge_scoring import all_or_nothing_warnings
from app.packages.files import Spool
from app.packages.package import read_package
from app.packages.preparing import prepare
from app.packages.statements import read_wordings
from app.packages.verifying import Finding, Status, verify
from app.packages.workbench import Workbench
from app.sandbox import SandboxError
from app.settings import Settings, load_settings
from app.statements.from_latex import latex_to_markdown
from app.statements.notes import statement_notes

SHOWN_DETAILS = 5
DETAIL_LENGTH = 1000


@contextmanager
def open_workbench(settings: Settings, cache_dir: Path | None) -> Iterator[Workbench]:
    """A terminal shows what is being done."""
    try:
        with (
            closing(open_host(settings, cache_dir)) as host,
            Console(stderr=True).status("Starting") as status,
        ):
            yield Workbench(host, {}, lambda step: status.update(Text(printable(step))))
    except SandboxError as error:
        cause = say("The package's programs cannot be run here. {why}", why=error.message)
        raise SetupError(error.code, cause) from error


def print_notes(notes: Iterable[Wording | str]) -> None:
    for note in notes:
        print(printable(say("Note: {note}", note=note).in_language(reader_language())))


def verify_package(path: Path, encoding: str | None, testlib: Path | None = None) -> bool:
    decoding = load_settings().decoding(reader_language(), encoding)
    counts: Counter[Status] = Counter()
    with tempfile.TemporaryDirectory(prefix="gridjudge-") as folder:
        spool = Spool(Path(folder))
        package, read = read_path(path, spool, decoding, testlib)
        notes = [*read.doubts, *read.warnings, *read.notes]
        wordings = read_wordings(
            package.files, package.metadata, package.supplement, latex_to_markdown, notes
        )
        notes += statement_notes(wordings.statements.values())
        notes += all_or_nothing_warnings(package.rules.scoring)
        with open_workbench(load_settings(), None) as bench:
            package = read_package({**package.files, **prepare(package, bench, spool, notes)}, [])
            print_notes(notes)
            cases = plural("{count:,} case", "{count:,} cases", len(package.cases))
            examples = plural(
                "{count:,} example program", "{count:,} example programs", len(package.examples)
            )
            seconds = package.limits.time_ms / 1000
            print(f"{cases} and {examples}, with {seconds:g} s and {package.memory_limit_mb} MiB.")
            for finding in verify(package, bench):
                counts[finding.status] += 1
                print(_described(finding), flush=True)
    passed, failed = counts[Status.PASSED], counts[Status.FAILED]
    print(f"{passed} passed, {failed} failed, {counts[Status.NOT_RUN]} not run.")
    return not failed


def _described(finding: Finding) -> str:
    line = f"{finding.status:<8}{finding.subject}"
    if finding.actual:
        line += f": expected {finding.expected}, got {finding.actual}"
    details = [detail[:DETAIL_LENGTH].strip() for detail in finding.details[:SHOWN_DETAILS]]
    if (more := len(finding.details) - SHOWN_DETAILS) > 0:
        details.append(f"And {more} more.")
    return printable("\n".join([line, *(textwrap.indent(each, " " * 10) for each in details)]))
