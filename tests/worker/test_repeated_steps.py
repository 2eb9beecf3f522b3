"""The queue may run a step twice, or out of order."""

from contextlib import closing

import pytest

from app.db.database import open_engine
from app.domain.people import Actor
from app.domain.permissions import Role
from app.domain.verdicts import Verdict
from app.jobs.queue import Job, JobKind, JobQueue
from app.judge.build_store import BuildStore
from app.judge.machine import UNEXAMINED
from app.judge.results import Judgement
from app.problems.folder import load_problems
from app.services.core.context import Context
from app.services.core.paging import PageRequest
from app.services.operations import recovery, startup
from app.services.submissions import history, judgings, rejudging, submitting
from app.services.submissions.judgings import SupersededError
from app.settings import Settings
from app.worker.judging import judge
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
    alone = Sharing(LiveLoad(1, 1).spare_core, lambda: None)
    judge(context, BuildStore(context.settings.cache_dir), alone, judging_id)


def jobs(context):
    with context.database.read() as session:
        return context.queue.unfinished(session)


@pytest.fixture
def submission_id(context):
    return submitting.submit(context, ADMIN, SLUG, submitting.answers_draft({"3": "0"}))


def judgings_of(context, submission_id):
    return history.list_judgings(context, ADMIN, submission_id, PageRequest()).items


def assert_superseded(context, work):
    with pytest.raises(SupersededError):
        judgings.report_progress(context, work, [])
    for late in (Judgement(Verdict.AC, 100), Judgement(Verdict.JE)):
        with pytest.raises(SupersededError):
            judgings.finish(context, work.judging_id, work.attempt, late)


def test_only_the_running_attempt_counts(context, submission_id):
    [judging] = judgings_of(context, submission_id)
    slow = judgings.work_of(context, judging.id, judgings.claim(context, judging.id))
    judgings.take_back(context, [judging.id])
    assert_superseded(context, slow)
    judgings.claim(context, judging.id)
    assert_superseded(context, slow)
    judge_now(context, judging.id)
    [finished] = judgings_of(context, submission_id)
    assert finished.verdict is Verdict.WA

    judge_now(context, judging.id)
    judgings.take_back(context, [judging.id])
    assert_superseded(context, slow)
    assert judgings_of(context, submission_id) == [finished]


def test_a_row_whose_job_is_gone_gets_one_again(context, submission_id):
    [judging] = judgings_of(context, submission_id)
    job = Job(JobKind.JUDGE, judging.id)
    assert recovery.requeue_forgotten(context.database, context.queue) == []
    context.queue.forget([job])
    assert job not in jobs(context)
    assert recovery.requeue_forgotten(context.database, context.queue) == [job]
    assert job in jobs(context)


def test_every_kind_of_job_can_be_recovered(context):
    for kind in JobKind:
        assert recovery.attempts_of(context.database, Job(kind, 10**9)) == 0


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
        attempt = judgings.claim(context, both[position].id)
        judgings.finish(context, both[position].id, attempt, Judgement(Verdict(verdict)))
    assert history.get_submission(context, ADMIN, submission_id).verdict == standing


def test_a_job_is_undone_with_its_transaction(context, submission_id):
    before = jobs(context)
    with pytest.raises(InterruptedError), context.database.write() as session:
        judgings.schedule(context, session, submission_id, revision_id=1, priority=1)
        raise InterruptedError
    assert jobs(context) == before != set()
    assert len(judgings_of(context, submission_id)) == 1
