"""The queue may run a step twice, or out of order."""

from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest
from sqlalchemy import delete

from app.db.database import open_engine
from app.db.models import JobRow, StoredInputModel, StressRun
from app.db.models.banks import BankImport
from app.db.models.packages import StoredPackage
from app.domain.permissions import Actor, Role
from app.domain.verdicts import Verdict
from app.jobs.queue import Job, JobKind, JobQueue
from app.judge.build_store import BuildStore
from app.judge.machine import UNEXAMINED
from app.judge.results import Judgement
from app.problems.folder import load_problems
from app.services.core import jobs
from app.services.core.context import Context
from app.services.core.jobs import JOB_TYPES, SupersededError
from app.services.core.paging import PageRequest
from app.services.operations import recovery, startup
from app.services.submissions import drafts, history, judgings, rejudging, submitting
from app.settings import Settings
from app.worker.attempts import finish, run_job
from app.worker.handlers import all_handlers
from app.worker.judging import judging_handler
from app.worker.live_load import LiveLoad
from app.worker.verdicts import Sharing
from tests.support.databases import BOTH, database_with_problems
from tests.support.programs import SLUG

ADMIN = Actor(1, "admin", Role.INSTRUCTOR)


@pytest.fixture(scope="module", params=BOTH)
def context(tmp_path_factory, request):
    """With no consumer, so that the tests take each step themselves."""
    folder = tmp_path_factory.mktemp("steps")
    settings = Settings(data_dir=folder, database_url=database_with_problems(request.param, folder))
    with closing(startup.open_database(settings)) as database:
        startup.create_first_instructor(database)
        with closing(JobQueue(open_engine(database.url, durable=False))) as queue:
            yield Context(settings, database, queue, UNEXAMINED, load_problems(None))


def judge_now(context, judging_id):
    alone = Sharing(LiveLoad(1, 1).spare_core, lambda _: False)
    handler = judging_handler(context, BuildStore(context.settings.cache_dir), alone)
    run_job(context, handler, Job(JobKind.JUDGE, judging_id))


def queued(context):
    with context.database.read() as session:
        return context.queue.unfinished(session)


@pytest.fixture
def submission_id(context):
    return submitting.submit(context, ADMIN, SLUG, drafts.answers_draft({"3": "0"}))


def judgings_of(context, submission_id):
    return (
        history.list_judgings(context, ADMIN, submission_id, PageRequest(), with_cases=True)
        .whole()
        .items
    )


def assert_superseded(context, attempt):
    with pytest.raises(SupersededError):
        judgings.report_progress(context, attempt, [])
    for late in (Judgement(Verdict.AC, 100), Judgement(Verdict.JE)):
        with pytest.raises(SupersededError):
            finish(context, attempt, partial(judgings.record, context, late))


def test_a_page_of_judgings_names_the_one_that_stands_when_it_is_read(context, submission_id):
    [judging] = judgings_of(context, submission_id)
    page = history.list_judgings(context, ADMIN, submission_id, PageRequest(), with_cases=True)
    judge_now(context, judging.id)
    assert [(each.verdict, each.current) for each in page.whole().items] == [(Verdict.WA, True)]


def test_only_the_running_attempt_counts(context, submission_id):
    [judging] = judgings_of(context, submission_id)
    job = Job(JobKind.JUDGE, judging.id)
    slow = jobs.begin(context, job)
    jobs.take_back(context, [job])
    assert_superseded(context, slow)
    jobs.begin(context, job)
    assert_superseded(context, slow)
    judge_now(context, judging.id)
    [finished] = judgings_of(context, submission_id)
    assert finished.verdict is Verdict.WA

    judge_now(context, judging.id)
    jobs.take_back(context, [job])
    assert_superseded(context, slow)
    assert judgings_of(context, submission_id) == [finished]


def test_a_row_whose_job_is_gone_gets_one_again(context, submission_id):
    [judging] = judgings_of(context, submission_id)
    job = Job(JobKind.JUDGE, judging.id)
    assert recovery.requeue_forgotten(context.database, context.queue) == []
    context.queue.forget([job])
    assert job not in queued(context)
    assert recovery.requeue_forgotten(context.database, context.queue) == [job]
    assert job in queued(context)


@pytest.mark.parametrize(
    ("arrivals", "standing"),
    [
        ([(0, "WA"), (1, "AC")], "AC"),
        ([(1, "AC"), (0, "WA")], "AC"),
        ([(0, "WA"), (1, "JE")], "WA"),
        ([(1, "JE"), (0, "WA")], "WA"),
    ],
)
def test_the_newest_real_verdict_stands(context, submission_id, arrivals, standing):
    rejudging.rejudge_submission(context, ADMIN, submission_id)
    both = judgings_of(context, submission_id)
    for position, verdict in arrivals:
        attempt = jobs.begin(context, Job(JobKind.JUDGE, both[position].id))
        finish(context, attempt, partial(judgings.record, context, Judgement(Verdict(verdict))))
    assert history.get_submission(context, ADMIN, submission_id).verdict == standing


def test_a_job_is_undone_with_its_transaction(context, submission_id):
    before = queued(context)
    with pytest.raises(InterruptedError), context.database.write() as session:
        judgings.schedule(context, session, submission_id, revision_id=1, priority=1)
        raise InterruptedError
    assert queued(context) == before != set()
    assert len(judgings_of(context, submission_id)) == 1


def test_workers_are_woken_only_after_the_commit(context, submission_id):
    seen = []
    context.queue.wake = lambda _: seen.append(len(queued(context)))
    before = len(queued(context))
    with context.database.write() as session:
        for _ in range(2):
            judgings.schedule(context, session, submission_id, revision_id=1, priority=1)
        assert seen == []
    assert seen == [before + 2]


def test_every_kind_of_job_has_a_table_and_a_handler(context):
    tables = {each.class_ for each in JobRow.registry.mappers if issubclass(each.class_, JobRow)}
    assert {each.table for each in JOB_TYPES.values()} == tables
    assert len(JOB_TYPES) == len(tables)
    assert JOB_TYPES.keys() == all_handlers(context, None, None, None).keys() == set(JobKind)


@pytest.fixture(params=JobKind)
def job(request, context, submission_id):
    """An unfinished one of each kind."""
    with context.database.write() as session:
        session.execute(delete(StoredInputModel))  # A problem has only one.
        session.add_all([run := StressRun(problem_id=1), package := StoredPackage()])
        session.flush()
        table = JOB_TYPES[request.param].table
        values = {"submission_id": submission_id, "run_id": run.id, "package_id": package.id}
        session.add(bank := BankImport(user_id=1, name="bank", options={}, upload_id=0))
        session.flush()
        values["import_id"] = bank.id
        values |= dict.fromkeys(["revision_id", "case_id", "problem_id", "user_id"], 1)
        values["context_id"] = 1
        values |= {"verdict": Verdict.WA, "language": "c", "input": b"", "user_ids": []}
        columns = [each.name for each in table.__table__.c if not each.nullable]
        row = table(**{name: values[name] for name in columns if name in values})
        jobs.enqueue(context, session, row)
    return Job(request.param, row.id)


def test_any_job_survives_a_lost_worker_and_an_orderly_stop(context, job):
    first = jobs.begin(context, job)
    jobs.take_back(context, [job])
    assert jobs.begin(context, job).number == 2
    with pytest.raises(SupersededError), jobs.updating(context, first):
        pass
    jobs.take_back(context, [job], excused=[job])
    assert jobs.attempts_of(context, job) == 1
    context.queue.forget([job])
    assert recovery.requeue_forgotten(context.database, context.queue) == [job]


def test_any_job_that_keeps_failing_is_given_up(context, job):
    tries = []
    handler = replace(
        all_handlers(context, None, None, None)[job.kind],
        run=lambda each: tries.append(each) or 1 / 0,
    )
    run_job(context, handler, job)
    job_type = JOB_TYPES[job.kind]
    assert len(tries) == (job_type.max_attempts if job_type.retries_errors else 1)
    assert jobs.begin(context, job) is None


def test_a_job_whose_row_was_deleted_is_skipped(context):
    for kind in JobKind:
        gone = Job(kind, 10**9)
        jobs.take_back(context, [gone], excused=[gone])
        assert (jobs.begin(context, gone), jobs.attempts_of(context, gone)) == (None, 0)
