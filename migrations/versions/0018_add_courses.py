"""Add courses, marks and the audit trail. What is stored becomes the course `main`."""

from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.DateTime(timezone=True)
# Anonymising a course may change the other two: user_id and reason.
FIXED_IN_AUDIT = 'id, at, actor_id, action, course_id, assignment, problem, "before", "after"'


def upgrade() -> None:
    _create_courses()
    _extend_assignments()
    _create_marks()
    _create_audit()
    _fill_main()
    op.drop_table("former_sections")
    op.drop_column("users", "section")


def _column(name: str, kind: Any, default: Any = None) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default)


def _create(
    name: str, key: list[str], references: dict[str, str], *columns: Any, optional: str = ""
) -> sa.Table:
    """`references` maps columns to tables. Those named in `optional` may be null."""
    return op.create_table(
        name,
        *([_column("id", ID)] if key == ["id"] else []),
        *(sa.Column(each, ID, nullable=each in optional.split()) for each in references),
        *columns,
        *(
            sa.ForeignKeyConstraint([each], [f"{table}.id"], name=f"fk_{name}_{each}")
            for each, table in references.items()
        ),
        sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"),
    )


def _index(table: str, *columns: str, unique: bool = False) -> None:
    op.create_index(f"ix_{table}_{'_'.join(columns)}", table, list(columns), unique=unique)


def _create_courses() -> None:
    _create(
        "courses",
        ["id"],
        {"copied_from_id": "courses"},
        _column("slug", sa.Text()),
        _column("title", sa.Text()),
        sa.Column("time_zone", sa.Text()),
        _column("late_days", sa.Integer(), sa.text("0")),
        _column("drop_lowest", sa.JSON()),
        _column("created_at", TIME),
        sa.Column("archived_at", TIME),
        sa.UniqueConstraint("slug", name="uq_courses_slug"),
        optional="copied_from_id",
    )
    member = {"course_id": "courses", "user_id": "users"}
    _create(
        "memberships",
        list(member),
        member,
        _column("role", sa.String(16)),
        _column("limited_to", sa.JSON()),
        sa.Column("removed_at", TIME),
        _column("anonymised", sa.Boolean(), sa.false()),
    )
    _create(
        "section_stays",
        ["id"],
        member,
        _column("section", sa.Text()),
        sa.Column("joined_at", TIME),
        sa.Column("left_at", TIME),
    )
    _index("memberships", "user_id")
    _index("section_stays", "user_id")
    _index("section_stays", "course_id", "section")


def _extend_assignments() -> None:
    # In one statement, since SQLite cannot add a constraint to a column afterwards.
    kind = ID.compile(op.get_bind().dialect)
    for table in ("assignments", "problems"):
        op.execute(
            f"ALTER TABLE {table} ADD COLUMN course_id {kind} "
            f"CONSTRAINT fk_{table}_course_id REFERENCES courses (id)"
        )
    for column in (
        _column("text", sa.Text(), sa.text("''")),
        _column("partial_credit", sa.Boolean(), sa.true()),
        sa.Column("weight", sa.Double()),
        _column("category", sa.Text(), sa.text("''")),
        sa.Column("languages", sa.JSON()),
        _column("uses_late_days", sa.Boolean(), sa.true()),
        _column("calendar_days", sa.Boolean(), sa.false()),
        _column("feedback_released", sa.Boolean(), sa.false()),
    ):
        op.add_column("assignments", column)
    op.drop_index("ix_assignments_slug", "assignments")
    _index("assignments", "course_id", "slug", unique=True)
    op.add_column("assignment_problems", _column("points", sa.Double(), "100"))
    op.add_column("assignment_problems", _column("manual_points", sa.Double(), "0"))
    _create(
        "section_deadlines",
        ["assignment_id", "section"],
        {"assignment_id": "assignments"},
        _column("section", sa.Text()),
        _column("due_at", TIME),
        _column("closes_at", TIME),
        _column("own_closing", sa.Boolean()),
    )


def _create_marks() -> None:
    student = {"assignment_id": "assignments", "user_id": "users"}
    cell = student | {"problem_id": "problems"}
    _create(
        "marks",
        list(cell),
        cell | {"graded_submission_id": "submissions"},
        sa.Column("override", sa.Double()),
        _column("excused", sa.Boolean()),
        _column("reason", sa.Text()),
        sa.Column("manual_points", sa.Double()),
        optional="graded_submission_id",
    )
    _create("excusals", list(student), student, _column("reason", sa.Text()))
    _create(
        "comments",
        ["id"],
        {"assignment_id": "assignments", "submission_id": "submissions", "author_id": "users"},
        sa.Column("file", sa.Text()),
        sa.Column("line", sa.Integer()),
        _column("text", sa.Text()),
        _column("created_at", TIME),
    )
    _create(
        "regrade_requests",
        ["id"],
        cell | {"answered_by_id": "users"},
        _column("text", sa.Text()),
        _column("created_at", TIME),
        sa.Column("answer", sa.Text()),
        sa.Column("answered_at", TIME),
        optional="answered_by_id",
    )
    _create(
        "snapshots",
        ["id"],
        {"course_id": "courses", "author_id": "users"},
        _column("label", sa.Text()),
        _column("assignments", sa.JSON()),
        _column("created_at", TIME),
        optional="author_id",
    )
    row = {"snapshot_id": "snapshots", "user_id": "users"}
    _create("snapshot_rows", list(row), row, _column("grades", sa.JSON()))
    _index("comments", "submission_id")
    _index("regrade_requests", "assignment_id")
    _index("snapshots", "course_id")


def _create_audit() -> None:
    _create(
        "audit_entries",
        ["id"],
        {"actor_id": "users", "course_id": "courses", "user_id": "users"},
        _column("at", TIME),
        _column("action", sa.Text()),
        sa.Column("assignment", sa.Text()),
        sa.Column("problem", sa.Text()),
        sa.Column("before", sa.JSON()),
        sa.Column("after", sa.JSON()),
        _column("reason", sa.Text()),
        optional="actor_id course_id user_id",
    )
    _index("audit_entries", "course_id")
    _index("audit_entries", "user_id")
    refusal = "'The audit trail is append-only.'"
    action = f"BEGIN SELECT RAISE(ABORT, {refusal}); END"
    if op.get_bind().dialect.name != "sqlite":
        op.execute(
            "CREATE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql "
            f"AS $$ BEGIN RAISE EXCEPTION {refusal}; END $$"
        )
        action = "FOR EACH ROW EXECUTE FUNCTION refuse_audit_change()"
    for name, event in (("delete", "DELETE"), ("update", f"UPDATE OF {FIXED_IN_AUDIT}")):
        op.execute(f"CREATE TRIGGER audit_no_{name} BEFORE {event} ON audit_entries {action}")


def _fill_main() -> None:
    connection = op.get_bind()
    connection.execute(
        sa.text(
            "INSERT INTO courses (slug, title, drop_lowest, created_at) "
            "VALUES ('main', 'Main course', '{}', :now)"
        ).bindparams(sa.bindparam("now", datetime.now(UTC), TIME))
    )
    main = connection.scalar(sa.text("SELECT id FROM courses"))
    op.execute(f"UPDATE assignments SET course_id = {main}, languages = '[]'")
    # Administrators too: theirs takes effect if they are made students.
    op.execute(
        "INSERT INTO memberships (course_id, user_id, role, limited_to) "
        f"SELECT {main}, id, 'student', '[]' FROM users"
    )
    named = set(connection.scalars(sa.text("SELECT section FROM assignment_sections")))
    moves = defaultdict(list)
    former = sa.text("SELECT user_id, section, left_at FROM former_sections ORDER BY left_at, id")
    for user_id, section, left_at in connection.execute(former.columns(left_at=TIME)):
        moves[user_id].append((section, left_at))
    stays = []
    for user_id, current in connection.execute(sa.text("SELECT id, section FROM users")).all():
        joined_at = None
        if moves[user_id] and _was_listed_wrongly(user_id, current, *moves[user_id][-1]):
            moves[user_id].pop()
        for section, left_at in [*moves[user_id], *([(current, None)] if current else [])]:
            # A former name that no assignment knows was respelled: the next holds in its place.
            if left_at is None or section in named:
                own = {"section": section, "joined_at": joined_at, "left_at": left_at}
                stays.append({"course_id": main, "user_id": user_id, **own})
                joined_at = left_at
    kinds: dict[str, sa.types.TypeEngine[Any]] = {
        "course_id": ID,
        "user_id": ID,
        "section": sa.Text(),
        "joined_at": TIME,
        "left_at": TIME,
    }
    columns = [sa.column(name, kind) for name, kind in kinds.items()]
    op.bulk_insert(sa.table("section_stays", *columns), stays)


def _was_listed_wrongly(user_id: int, current: str, former: str, left_at: datetime) -> bool:
    """Whether they had done closed work of their present section, and none of their former one."""
    did_work = sa.text(
        """
        SELECT 1 FROM assignments a
        JOIN assignment_sections s ON s.assignment_id = a.id AND s.section = :section
        JOIN assignment_problems p ON p.assignment_id = a.id
        JOIN submissions w ON w.problem_id = p.problem_id AND w.user_id = :user_id
        WHERE a.closes_at < :left_at AND w.created_at BETWEEN a.opens_at AND a.closes_at
          AND a.id NOT IN (SELECT assignment_id FROM assignment_sections WHERE section = :other)
        LIMIT 1
        """
    ).bindparams(sa.bindparam("left_at", left_at, TIME), user_id=user_id)
    in_current, in_former = (
        op.get_bind().scalar(did_work, {"section": section, "other": other})
        for section, other in ((current, former), (former, current))
    )
    return bool(in_current and not in_former)
