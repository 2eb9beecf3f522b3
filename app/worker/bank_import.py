"""The job that takes the import of a bank one step further."""

from contextlib import closing
from functools import partial
from pathlib import Path

from app import children
from app.banks.reading import Bank, read_bank
from app.domain.errors import SetupError
from app.domain.wording import say
from app.files.encoding import Decoding
from app.packages.workbench import Workbench
from app.services.core import jobs
from app.services.core.context import Context
from app.services.core.jobs import Attempt, SupersededError
from app.services.importing import bank_steps
from app.worker import watchdog
from app.worker.assistant import Assistants
from app.worker.attempts import Handler, Record

MOST_READING_SECONDS = 30 * 60


def bank_handler(context: Context, assistants: Assistants) -> Handler:
    def read(path: Path, name: str, folder: Path, decoding: Decoding, testlib: Path | None) -> Bank:
        """In a child of its own, whose memory is given back when the bank has been read."""
        with watchdog.excused(), closing(children.Child(ignores_ctrl_c=True)) as child:
            work = partial(read_bank, path, name, folder, decoding, testlib, children.pause)
            return child.call(
                work, seconds=MOST_READING_SECONDS, on_pause=assistants.wait_for_spare_core
            )

    def run(attempt: Attempt) -> Record:
        def carry_on(_: str) -> None:
            watchdog.sign_of_life()
            if jobs.attempts_of(context, attempt.job) != attempt.number:
                raise SupersededError

        def open_bench() -> Workbench:
            if (host := context.machine.host) is None:
                cause = say("This problem has programs that must be run. {why}")
                raise SetupError("no-sandbox", cause, why=context.machine.why_no_sandbox)
            return Workbench(host, context.machine.statuses, carry_on)

        bank_steps.Step(context, attempt, read, open_bench, assistants.wait_for_spare_core).run()
        return partial(bank_steps.queue_next_step, context)

    return Handler(run, lambda cause: partial(bank_steps.give_up, context, cause))
