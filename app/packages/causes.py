"""Says why an example program fails, as far as its results and its source tell."""

import re
from collections.abc import Sequence

from app.domain.verdicts import Verdict
from app.domain.wording import Wording, say
from app.files.names import shown_name
from app.judge.results import CaseResult
from app.packages.examples import Example
from app.packages.package import Package

STARTS_A_PROCESS = re.compile(
    rb'\b(v?fork|forkpty|popen|posix_spawnp?|system)(?= ?\((?!"(?i:pause|cls)"))'
    rb"|\b(subprocess|multiprocessing|ProcessPoolExecutor|ProcessBuilder|child_process)\b"
    rb"|getRuntime\(\)\.exec|\bos/exec\b|process::Command"
)


def process_causes(package: Package, example: Example) -> list[Wording]:
    """Names a call that starts a process, in the program or in what is included with it."""
    included = package.rules.included_for(example.program.language or "")
    sources = example.program.sources()
    sources |= {name: package.fetch(sha256).read_bytes() for name, sha256 in included.items()}
    for name, source in sources.items():
        if call := STARTS_A_PROCESS.search(source):
            cause = say("{name} uses `{call}`, but no program may start another process here.")
            if name in included:
                cause = say(
                    "The included file {name} uses `{call}`, but no program may start another "
                    "process here."
                )
            return [cause.format(name=shown_name(name), call=call[0].decode())]
    return []


def causes(package: Package, example: Example, results: Sequence[CaseResult]) -> list[Wording]:
    failed = (each for each in results if each.verdict not in (None, Verdict.AC))
    if (first := next(failed, None)) is None:
        return []
    place = shown_name(list(package.cases)[first.case_id])
    said = [say("{place}: {cause}", place=place, cause=first.message)] if first.message else []
    return process_causes(package, example) + said
