"""What runs for each kind of job."""

from functools import partial

from app.jobs.queue import JobKind
from app.judge.build_store import BuildStore
from app.services.core.context import Context
from app.services.lms import grade_rounds
from app.worker.assistant import Assistants
from app.worker.attempts import Handler, setting
from app.worker.background import BackgroundWork
from app.worker.bank_import import bank_handler
from app.worker.grouping import GroupingWork, then_group
from app.worker.judging import judging_handler
from app.worker.learning import learn_inputs
from app.worker.preparing import prepare_problem
from app.worker.trials import trial_handler
from app.worker.verdicts import Sharing


def all_handlers(
    context: Context, builds: BuildStore, sharing: Sharing, assistants: Assistants
) -> dict[JobKind, Handler]:
    behind = BackgroundWork(context, assistants, builds)
    flagged = partial(Handler, give_up=lambda _: setting(gave_up=True))
    return {
        JobKind.JUDGE: judging_handler(context, builds, sharing),
        JobKind.TRIAL: trial_handler(context),
        JobKind.EXPLAIN: flagged(partial(then_group, context, behind.explain)),
        JobKind.GROUP: flagged(GroupingWork(context, assistants, behind).group),
        JobKind.STRESS: flagged(behind.stress),
        JobKind.TIME_CASE: flagged(behind.time_case),
        JobKind.LEARN_INPUTS: flagged(partial(learn_inputs, context, assistants)),
        JobKind.PERSONAL_MAPS: Handler(behind.make_personal_maps),
        JobKind.IMPORT_BANK: bank_handler(context, assistants),
        JobKind.RETURN_GRADES: Handler(partial(grade_rounds.run, context), grade_rounds.give_up),
        JobKind.PREPARE_PROBLEM: Handler(
            partial(prepare_problem, context), lambda cause: setting(error=cause)
        ),
    }
