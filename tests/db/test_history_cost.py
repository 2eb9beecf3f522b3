"""A page of history is the right one, whatever its filters. It and a gradebook cost little."""

import itertools
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import insert, text

from app.db.models import Problem, Submission, User
from app.db.models.submissions import IDS_PER_BLOCK
from app.domain.deadlines import Window
from app.domain.permissions import Actor, Role
from app.services.core.paging import PageRequest
from app.services.grading import score_queries
from app.services.operations import startup
from app.services.submissions.history_filters import HistoryFilter, page_of_ids
from app.settings import Settings
from tests.support.databases import BOTH, POSTGRESQL, SQLITE, empty_database

COUNT, USERS, LIMIT = 20 * IDS_PER_BLOCK, 50, 5
TEACHER = Actor(0, "teacher", Role.INSTRUCTOR)
STUDENT = Actor(7, "student7", Role.STUDENT)
# A server's clock was wrong when this one came.
STRAY, LONG_AGO = 15_000, -1000


def minute(number):
    return datetime(2026, 3, 1, tzinfo=UTC) + timedelta(minutes=number)


# Any two of problem 1, WA and python are common together, but never all three.
MIXES = [(1, "WA", "c"), (1, "AC", "python"), (2, "WA", "python"), (2, "AC", "c"), (2, "CE", "c")]
ROWS = [
    dict(zip(("problem_id", "verdict", "language"), MIXES[number // USERS % 5], strict=True))
    | {"id": number, "user_id": 1 + number % USERS, "kind": "source", "content_sha256": ""}
    | {"created_at": minute(LONG_AGO if number == STRAY else number)}
    for number in range(1, COUNT + 1)
]
PERIODS = [
    (None, None),
    (minute(1), minute(3)),
    (minute(IDS_PER_BLOCK - 1), minute(IDS_PER_BLOCK)),
    (minute(5), None),
    (minute(COUNT + 1), None),
]
WINDOW = Window(minute(1000), minute(1250), minute(1300))
GRADEBOOK = vars(WINDOW) | {"user_ids": list(range(1, USERS + 1)), "problem_ids": [1, 2]}


@pytest.fixture(scope="module", params=BOTH)
def filled(request, tmp_path_factory):
    url = empty_database(request.param)
    settings = Settings(data_dir=tmp_path_factory.mktemp("history"), database_url=url)
    with closing(startup.open_database(settings)) as database:
        with database.write() as session:
            for number in range(1, USERS + 1):
                name = f"student{number}"
                session.add(User(id=number, username=name, username_key=name, role=Role.STUDENT))
            session.add_all(Problem(id=n, slug=f"p{n}", titles={}, statements={}) for n in (1, 2))
            session.flush()
            session.execute(insert(Submission), ROWS)
        yield database


def requests():
    mixes = ([None, "student7"], [None, "p1"], [None, "WA", "CE"], [None, "python"])
    for *mix, period, cursor in itertools.product(*mixes, PERIODS, [None, COUNT // 2]):
        yield HistoryFilter(*mix, *period), PageRequest(LIMIT, cursor and str(cursor))


def expected_ids(wanted, page):
    found = (
        row["id"]
        for row in reversed(ROWS[: (page.last_key or COUNT + 1) - 1])
        if (not wanted.since or wanted.since <= row["created_at"])
        and (not wanted.until or row["created_at"] <= wanted.until)
        and (not wanted.user or row["user_id"] == STUDENT.id)
        and (not wanted.problem or row["problem_id"] == 1)
        and wanted.verdict in (None, row["verdict"])
        and wanted.language in (None, row["language"])
    )
    return list(itertools.islice(found, LIMIT + 1))


def test_every_mix_of_filters_finds_what_a_search_of_all_rows_finds(filled):
    with filled.read() as session:
        for wanted, page in requests():
            expected = expected_ids(wanted, page)
            for actor in (TEACHER, STUDENT) if wanted.user else (TEACHER,):
                found, cursor = page_of_ids(session, actor, wanted, page)
                assert list(found) == expected[:LIMIT], (wanted, page)
                assert (cursor is not None) == (len(expected) > LIMIT), (wanted, page)


def test_a_time_out_of_order_is_found(filled):
    with filled.read() as session:
        found, _ = page_of_ids(session, TEACHER, HistoryFilter(until=minute(2)), PageRequest())
        assert list(found) == [STRAY, 2, 1]


@pytest.mark.parametrize("filled", [SQLITE], indirect=True)
def test_no_mix_of_filters_reads_much_of_the_table(filled):
    with filled.read() as session, counting_instructions(session) as thousands:
        for wanted, page in requests():
            thousands.clear()
            page_of_ids(session, TEACHER, wanted, page)
            assert 1000 * len(thousands) < 2 * COUNT, (wanted, page)


@pytest.mark.parametrize("filled", [SQLITE], indirect=True)
@pytest.mark.parametrize("answers", [False, True])
def test_a_gradebook_reads_only_its_own_period(filled, answers):
    kinds = score_queries.CountedKinds(
        source=True, answers=answers, personal_maps=answers, languages=()
    )
    with filled.read() as session, counting_instructions(session) as thousands:
        rows = session.connection().execute(score_queries.best_on_time(kinds), GRADEBOOK).all()
        session.connection().execute(score_queries.late_attempts(kinds), GRADEBOOK).all()
    assert sum(attempts for _, _, attempts, *_ in rows) == 301
    assert 1000 * len(thousands) < 3 * COUNT


@pytest.mark.parametrize("filled", [POSTGRESQL], indirect=True)
def test_nor_does_postgresql_read_every_submission_for_it(filled):
    kinds = score_queries.CountedKinds(
        source=True, answers=False, personal_maps=False, languages=()
    )
    scanned = text("SELECT seq_tup_read FROM pg_stat_xact_user_tables WHERE relname='submissions'")
    with filled.read() as session:
        session.execute(text("ANALYZE"))
        before = session.scalar(scanned)
        rows = session.connection().execute(score_queries.best_on_time(kinds), GRADEBOOK).all()
        assert session.scalar(scanned) == before
    assert sum(attempts for _, _, attempts, *_ in rows) == 301


@contextmanager
def counting_instructions(session):
    """A scan takes five or more of SQLite's instructions for each row."""
    thousands = []
    connection = session.connection().connection.driver_connection
    connection.set_progress_handler(lambda: thousands.append(1), 1000)
    yield thousands
    connection.set_progress_handler(None, 0)
