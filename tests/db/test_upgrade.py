"""A database of the first schema, with data in every table, opens whole."""

import hashlib
from contextlib import closing
from datetime import UTC, datetime, timedelta

from alembic import command
from sqlalchemy import JSON, MetaData, Table, column, select, table

from app.db import blobs
from app.db.database import open_engine
from app.db.migrate import alembic_config, is_ours
from app.db.models import CaseTiming, Problem, Revision
from app.db.models.packages import PackageFile
from app.domain.wording import Wording
from app.jobs.queue import JobKind, JobQueue
from app.services.accounts import directory
from app.services.accounts.directory import UserFilter
from app.services.accounts.users import OPERATOR
from app.services.core.context import Context
from app.services.grading import assignments, gradebook
from app.services.operations import startup
from tests.support.operating import verdicts
from tests.support.programs import ACCEPTED, CLASSIC_ANSWER, CLASSIC_MAP, SLUG
from tests.support.server import Server

THEN = datetime(2026, 3, 1, 8, tzinfo=UTC)
TOKEN = "gj_" + "t" * 43
CONTENTS = [text.encode() for text in (CLASSIC_MAP, CLASSIC_ANSWER, ACCEPTED["source"])]
INPUT, EXPECTED, SOURCE = (hashlib.sha256(each).hexdigest() for each in CONTENTS)
WORDING = {"en": "Wrong.", "zh": "错了。"}
ENDED = {"revision_id": 1, "attempts": 1, "gave_up": False, "finished_at": THEN}

# fmt: off
SUBMISSION = {"user_id": 1, "problem_id": 1, "kind": "source", "language": "c",
              "content_sha256": SOURCE}
JUDGING = {"revision_id": 1, "progress": [], "compile_output": ""}
ROWS = {
    "blobs": [{"sha256": hashlib.sha256(each).hexdigest(), "size": len(each)} for each in CONTENTS],
    "blob_chunks": [{"sha256": hashlib.sha256(each).hexdigest(), "position": 0, "data": each}
                    for each in CONTENTS],
    "installation": [{"name": "case_secret", "value": "00" * 32}],
    "users": [{"username": "学生甲", "username_key": "学生甲", "role": "student"}],
    "tokens": [{"user_id": 1, "label": "", "sha256": hashlib.sha256(TOKEN.encode()).hexdigest()}],
    "problems": [{"slug": SLUG, "titles": {"en": "B"}, "statements": {}, "explanations": True}],
    "cases": [{"problem_id": 1, "name": "one", "input_sha256": INPUT, "expected_sha256": EXPECTED}],
    "revisions": [{"problem_id": 1, "number": 1, "time_limit_ms": 5000, "memory_limit_mb": 64,
                   "output_limit_kb": 64, "checker": {"kind": "tokens", "case_sensitive": True}}],
    "revision_cases": [{"revision_id": 1, "case_id": 1, "position": 0, "visibility": "sample",
                        "group_name": ""}],
    "submissions": [SUBMISSION | {"verdict": "WA", "score": 0}, SUBMISSION, SUBMISSION],
    "submission_files": [{"submission_id": number, "position": 0, "name": "a.c", "sha256": SOURCE}
                         for number in (1, 2, 3)],
    "judgings": [
        JUDGING | {"submission_id": 1, "status": "done", "attempts": 1, "verdict": "WA", "score": 0,
                   "message": WORDING, "started_at": THEN, "finished_at": THEN},
        JUDGING | {"submission_id": 2, "status": "judging", "attempts": 1, "started_at": THEN},
        JUDGING | {"submission_id": 3, "status": "queued", "attempts": 0},
    ],
    "case_outcomes": [{"judging_id": 1, "position": 0, "case_id": 1, "visibility": "sample",
                       "verdict": "WA", "score": 0, "output": "7\n", "stderr": ""}],
    "explanations": [ENDED | {"submission_id": 1, "verdict": "WA", "finding": "hints_only"}],
    "hints": [{"explanation_id": 1, "position": 0, "code": "x", "message": WORDING, "detail": ""}],
    "stress_runs": [{"problem_id": 1}],
    "stress_trials": [ENDED | {"run_id": 1, "submission_id": 1}],
    "case_timings": [ENDED | {"case_id": 1, "warnings": []}],
}
# fmt: on


def fill_first_schema(database):
    """Returns its tables as they were then."""
    first = MetaData()
    with database.write() as session:
        command.upgrade(alembic_config(session.connection()), "0001")
        first.reflect(session.connection(), only=lambda name, _: is_ours(name, "table", None))
        assert first.tables.keys() == ROWS.keys()
        for name, rows in ROWS.items():
            table = first.tables[name]
            dated = {"created_at": THEN} if "created_at" in table.c else {}
            for row in rows:
                session.execute(table.insert().values(row | dated))
        submissions = first.tables["submissions"]
        session.execute(submissions.update().values(current_judging_id=submissions.c.id))
    queue = JobQueue(open_engine(database.url, durable=False))
    with closing(queue), database.write() as session:
        for judging_id in (2, 3):
            queue.add(session, JobKind.JUDGE, judging_id, priority=1)
    return first.tables.values()


def contents(database, tables):
    with database.read() as session:
        return {
            table.name: session.execute(select(table).order_by(*table.primary_key)).all()
            for table in tables
        }


def test_the_first_schema_is_upgraded_with_its_data_and_its_jobs(settings, tmp_path):
    startup.make_private(settings.data_dir)
    with closing(startup.connect(settings)) as database:
        tables = fill_first_schema(database)
        before = contents(database, tables)
        startup.open_database(settings).close()
        assert contents(database, tables) == before

    server = Server(tmp_path, languages="c", database_url=settings.database_url or "")
    cut_short = "status = 'PENDING', executor_id = 'local' WHERE workflow_uuid = 'judge-2'"
    server.sql(f"UPDATE workflow_status SET {cut_short}")
    with server:
        student = server.client(TOKEN)
        old = student.verdict_of(1)
        assert (old["user"], old["message"], len(old["cases"])) == ("学生甲", "Wrong.", 1)
        assert [verdicts(student, {"id": each}) for each in (1, 2, 3)] == [["WA"], ["AC"], ["AC"]]
        assert student.judged(SLUG, **ACCEPTED)["id"] == 4


def test_stored_warnings_get_chinese_and_a_package_s_programs_become_utf8(settings):
    validator = "# Größe\nprint('café')\n"
    saved = validator.encode("cp1252")
    old, new = (hashlib.sha256(each).hexdigest() for each in (saved, validator.encode()))
    warning = (
        "The accepted example a.py takes 700 of its 1000 ms on it, so it lacks 2× of time to spare."
    )
    startup.make_private(settings.data_dir)
    with closing(startup.connect(settings)) as database:
        fill_first_schema(database)
        with database.write() as session:
            command.upgrade(alembic_config(session.connection()), "0009")
            blobs.put(session, saved)
            packages = Table("packages", MetaData(), autoload_with=session.connection())
            session.execute(
                packages.insert().values(id=1, problem_id=1, version=1, created_at=THEN)
            )
            session.add(PackageFile(package_id=1, path="output_validator/v.py", sha256=old))
            session.get(Revision, 1).checker = {"validators": [{"files": {"v.py": old}}]}
            stored = table("case_timings", column("warnings", JSON))
            session.execute(stored.update().values(warnings=[warning]))
        startup.open_database(settings).close()

        with database.read() as session:
            assert session.get(Problem, 1).kind == "package"
            assert session.get(Revision, 1).checker == {"validators": [{"files": {"v.py": new}}]}
            assert (
                blobs.get(session, session.scalar(select(PackageFile.sha256))) == validator.encode()
            )
            chinese = "正确的示例程序 a.py 在此用时 700 ms，时限为 1000 ms，余量不足 2 倍。"
            assert session.get(CaseTiming, 1).warnings == [Wording(warning, chinese)]


def test_sections_and_their_history_become_the_main_course(settings, tmp_path):
    moved_at = THEN + timedelta(days=20)
    usual = {"title": "T", "opens_at": THEN, "created_at": THEN, "late_penalty_percent_per_day": 10}
    usual |= dict.fromkeys(["accepts_source", "explanations"], True)
    usual |= dict.fromkeys(["accepts_answers", "hide_problems", "personal_maps"], False)
    person = {"role": "student", "created_at": THEN}
    closed = dict.fromkeys(["due_at", "closes_at"], THEN + timedelta(days=1))
    later = dict.fromkeys(closed, THEN + timedelta(days=4))
    rows = {
        "users": [
            person | {"username": name, "username_key": name, "section": section, "name": "Zoë"}
            for name, section in (
                ("moved", "B"),
                ("respelled", "B"),
                ("both", "A and B"),
                ("misplaced", "B"),
            )
        ],
        "former_sections": [
            {"user_id": 2, "section": "A", "left_at": moved_at},
            {"user_id": 3, "section": "b", "left_at": moved_at},
            {"user_id": 5, "section": "A", "left_at": moved_at},
        ],
        "submissions": [SUBMISSION | {"user_id": 5, "created_at": THEN + timedelta(days=3)}],
        "assignments": [usual | closed | {"slug": "quiz-a"}, usual | later | {"slug": "quiz-b"}],
        "assignment_problems": [
            {"assignment_id": n, "problem_id": 1, "position": 0} for n in (1, 2)
        ],
        "assignment_sections": [
            {"assignment_id": 1, "section": "A"},
            {"assignment_id": 2, "section": "B"},
        ],
    }
    startup.make_private(settings.data_dir)
    with closing(startup.connect(settings)) as database:
        fill_first_schema(database)
        with database.write() as session:
            command.upgrade(alembic_config(session.connection()), "0009")
            for name, values in rows.items():
                session.execute(
                    Table(name, MetaData(), autoload_with=session.connection()).insert(), values
                )

        startup.open_database(settings).close()

        context = Context(settings, database, queue=None, machine=None, grid_problems={})
        grades = gradebook.course_page(context, OPERATOR).items
        assert {
            row.user: (row.sections, [each.assignment for each in row.assignments])
            for row in grades
        } == {
            "学生甲": ([], []),
            "moved": (["B"], ["quiz-a"]),
            "respelled": (["B"], ["quiz-b"]),
            "misplaced": (["B"], ["quiz-b"]),
            "both": (["A and B"], []),
        }
        kept = assignments.get_assignment(context, OPERATOR, "quiz-a")
        assert (kept.course, kept.points, kept.calendar_days) == ("main", {SLUG: 100}, False)
        assert directory.count_users(database, OPERATOR, UserFilter(search="ZOE")) == 4
