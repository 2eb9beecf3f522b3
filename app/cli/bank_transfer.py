"""gridjudge problem import-many, straight in the database."""

import textwrap
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from app.banks.reading import BankProblem, read_bank
from app.cli.package_checks import open_workbench, print_notes
from app.cli.package_transfer import command_context
from app.db.models.banks import EntryState
from app.domain.errors import GridjudgeError, InvalidInputError
from app.domain.permissions import Actor
from app.domain.text import printable, shown
from app.domain.wording import Wording, joined, reader_language, say
from app.packages.workbench import Workbench
from app.services.accounts.users import OPERATOR
from app.services.core.context import Context
from app.services.importing import bank_problems
from app.services.importing.bank_options import BankOptions, check_numbers
from app.services.importing.bank_problems import MOST_IN_A_SMALL_BANK, BenchSource
from app.services.problems import package_store

DOUBTFUL = say("To import it anyway, name its number in --only.")


def import_bank(
    path: Path,
    options: BankOptions,
    data_dir: Path | None,
    encoding: str | None,
    testlib: Path | None,
) -> bool:
    """Prints a line for each problem. False if any that was asked for is not imported."""
    if not path.exists():  # before a data folder is made for nothing
        raise InvalidInputError("file-missing", "There is no file or folder {path}.", path=path)
    actor = replace(OPERATOR, language=reader_language())
    with ExitStack() as stack:
        context = stack.enter_context(command_context(data_dir, may_create=True))
        spool = stack.enter_context(package_store.open_spool(context))
        decoding = context.settings.decoding(actor.language, encoding)
        bank = read_bank(path, path.resolve().name, spool.folder, decoding, testlib)
        check_numbers(options.only, len(bank.problems))
        print_notes(bank.notes)

        @cache
        def open_bench() -> Workbench:
            return stack.enter_context(open_workbench(context.settings, context.settings.cache_dir))

        chosen = [each for each in bank.problems if not options.only or each.number in options.only]
        run = _Run(context, actor, options, open_bench, len(chosen) > MOST_IN_A_SMALL_BANK)
        counts = Counter(map(run.take, chosen))
        print(", ".join(f"{count} {state}" for state, count in counts.items()) + ".", flush=True)
        if run.unchecked:
            print(f"They are in place. Trying {len(run.unchecked)} solutions; Ctrl-C skips that.")
        for slug, package_id in run.unchecked.items():
            found = bank_problems.check_solution(context, package_id, open_bench)
            run.print_remarks(say("{place}: {cause}", place=slug, cause=each) for each in found)
    return not counts.keys() & {EntryState.REFUSED, EntryState.DOUBTFUL}


@dataclass
class _Run:
    context: Context
    actor: Actor
    options: BankOptions
    open_bench: BenchSource
    is_large: bool
    taken: set[str] = field(default_factory=set)
    # The stored packages whose solutions have yet to be tried, by slug.
    unchecked: dict[str, int] = field(default_factory=dict)

    def take(self, problem: BankProblem) -> EntryState:
        slug, remarks = "-", [problem.error] if problem.error else []
        state = EntryState.REFUSED
        if not problem.error:
            try:
                slug, state, remarks = self._store(problem)
            except GridjudgeError as error:
                remarks = [error.message]
        print(printable(f"{problem.number:>4} {state:<9} {slug}  {problem.title}"), flush=True)
        self.print_remarks(remarks)
        return state

    def _store(self, problem: BankProblem) -> tuple[str, EntryState, list[Wording]]:
        context, options, wanted = self.context, self.options, self.options.prefix + problem.slug
        placement = bank_problems.place(
            context, self.actor, options, wanted, problem.title, problem.files, self.taken
        )
        self.taken.add(placement.slug)
        notes = placement.notes(wanted)
        if placement.outcome is EntryState.UNCHANGED:
            return placement.slug, placement.outcome, []
        if problem.doubts and not options.only:
            return "-", EntryState.DOUBTFUL, [joined([*problem.doubts, DOUBTFUL])]
        notes += [*problem.doubts, *problem.warnings, *problem.notes]
        if options.dry_run:
            return placement.slug, EntryState.READY, notes
        stored = bank_problems.store(
            context,
            self.actor,
            placement,
            problem.files,
            self.open_bench,
            notes,
            hidden=options.hidden or problem.is_hidden,
            is_one_of_many=self.is_large,
        )
        if stored.needs_check:
            self.unchecked[placement.slug] = stored.package_id
        return placement.slug, placement.outcome, [*stored.warnings, *notes]

    def print_remarks(self, remarks: Iterable[Wording]) -> None:
        for remark in shown(remarks, self.actor.language):
            print(textwrap.indent(remark, " " * 7))
