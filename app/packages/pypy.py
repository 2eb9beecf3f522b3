"""Other judges run Python under PyPy, so an example that is too slow here gets a try with that."""

from collections.abc import Iterable
from dataclasses import replace

from app.domain.verdicts import Verdict
from app.domain.wording import Wording, say
from app.files.names import listing
from app.judge.task import Task
from app.packages.examples import Example
from app.packages.supplement import Supplement
from app.packages.workbench import NotRunnableError, TooSlowError, Workbench, stop_at_timeout

CPYTHON, PYPY = "python", "pypy"
MOST_PROGRAMS = 5


def under_pypy(example: Example) -> Example | None:
    """None unless it is in Python."""
    if example.program.language != CPYTHON:
        return None
    return replace(example, program=replace(example.program, language=PYPY))


def with_pypy_where_needed(
    supplement: Supplement,
    bench: Workbench,
    task: Task,
    examples: Iterable[Example],
    notes: list[Wording],
) -> Supplement:
    """Records which of these accepted examples are fast enough only under PyPy."""
    needy = []
    for example in [each for each in examples if under_pypy(each)][:MOST_PROGRAMS]:
        if _verdict(bench, task, example) is not Verdict.TLE:
            continue
        if _verdict(bench, task, under_pypy(example) or example) is Verdict.AC:
            needy.append(example)
        else:
            note = say("{name} runs out of time, and PyPy does not help or is not installed.")
            notes.append(note.format(name=example.name))
    if not needy:
        return supplement
    note = say("Fast enough only under PyPy: {names}. Students are advised to choose it.")
    notes.append(note.format(names=listing([each.name for each in needy])))
    languages = supplement.languages | {each.program.path: PYPY for each in needy}
    return supplement.but(languages=languages, needs_pypy=True)


def _verdict(bench: Workbench, task: Task, example: Example) -> Verdict | None:
    try:
        return bench.judge_task(task, example, stop_at_timeout)[1].verdict
    except TooSlowError:
        return Verdict.TLE
    except NotRunnableError:
        return None
