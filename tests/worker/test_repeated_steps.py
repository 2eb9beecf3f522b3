"""The queue may run a step twice, or out of order."""

from contextlib import closing

import pytest

from app.db.database import open_engine
from app.domain.people import Actor, Role
from app.domain.verdicts import Verdict
from app.jobs.queue import JobQueue
from app.judge.machine import Machine
from app.judge.results import Judgement
from app.problems.folder import load_problems
from app.services import history, installation, judgings, rejudging, submitting
from app.services.context import Context
from app.services.paging import PageRequest
from app.settings import Settings
from app.worker.judging import judge
from tests.support.programs import SLUG

ADMIN = Actor(1, "admin", Role.INSTRUCTOR)


@pytest.fixture(scope="module")
def context(tmp_path_factory):
    """With no consumer, so that the tests take each step themselves."""
    settings = Settings(data_dir=tmp_path_factory.mktemp("steps"), database_url=None)
    problems = load_problems(None)
    with closing(installation.open_database(settings)) as database:
        installation.install_problems(database, [problems[SLUG]])
        installation.create_first_instructor(database)
        with closing(JobQueue(open_engine(database.url, durable=False))) as queue:
            yield Context(settings, database, queue, Machine(None, "", {}), problems)


@pytest.fixture
def submission_id(context):
    return submitting.submit(context, ADMIN, SLUG, submitting.answers_draft({"3": "0"}))


def judgings_of(context, submission_id):
    return history.list_judgings(context, ADMIN, submission_id, PageRequest()).items


def test_finishing_twice_changes_nothing(context, submission_id):
    [judging] = judgings_of(context, submission_id)
    slow_worker = judgings.begin(context, judging.id)
    judge(context, judging.id)
    [finished] = judgings_of(context, submission_id)
    assert finished.verdict is Verdict.WA

    judge(context, judging.id)
    judgings.report_progress(context, slow_worker, [])
    judgings.finish(context, judging.id, Judgement(Verdict.AC, 100))
    assert judgings_of(context, submission_id) == [finished]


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
        judgings.finish(context, both[position].id, Judgement(Verdict(verdict)))
    assert history.get_submission(context, ADMIN, submission_id).verdict == standing


def test_a_job_is_undone_with_its_transaction(context, submission_id):
    def jobs():
        with context.database.engine.connect() as connection:
            return connection.exec_driver_sql("SELECT workflow_uuid FROM workflow_status").all()

    before = jobs()
    with pytest.raises(InterruptedError), context.database.write() as session:
        judgings.schedule(context, session, submission_id, revision_id=1, priority=1)
        raise InterruptedError
    assert jobs() == before != []
    assert len(judgings_of(context, submission_id)) == 1
