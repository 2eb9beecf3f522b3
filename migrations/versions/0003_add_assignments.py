"""Add assignments."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.DateTime(timezone=True)


def _table(name: str, key: list[str], references: dict[str, str], **types: Any) -> None:
    """No column may be null. `references` gives the table that a column of ids points to."""
    columns = types | dict.fromkeys(references, ID)
    op.create_table(
        name,
        *(sa.Column(column, type_, nullable=False) for column, type_ in columns.items()),
        *(
            sa.ForeignKeyConstraint([column], [f"{target}.id"], name=f"fk_{name}_{column}")
            for column, target in references.items()
        ),
        sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"),
    )


def upgrade() -> None:
    op.add_column(
        "problems", sa.Column("hidden", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    _table(
        "assignments",
        ["id"],
        {},
        id=ID,
        slug=sa.Text(),
        title=sa.Text(),
        opens_at=TIME,
        due_at=TIME,
        closes_at=TIME,
        late_penalty_percent_per_day=sa.Double(),
        accepts_source=sa.Boolean(),
        accepts_answers=sa.Boolean(),
        explanations=sa.Boolean(),
        hide_problems=sa.Boolean(),
        personal_maps=sa.Boolean(),
        created_at=TIME,
    )
    op.create_index("ix_assignments_slug", "assignments", ["slug"], unique=True)
    _table(
        "assignment_problems",
        ["assignment_id", "problem_id"],
        {"assignment_id": "assignments", "problem_id": "problems"},
        position=sa.Integer(),
    )
    op.create_index("ix_assignment_problems_problem_id", "assignment_problems", ["problem_id"])
    _table(
        "assignment_sections",
        ["assignment_id", "section"],
        {"assignment_id": "assignments"},
        section=sa.Text(),
    )
    _table(
        "extensions",
        ["assignment_id", "user_id"],
        {"assignment_id": "assignments", "user_id": "users"},
        due_at=TIME,
        closes_at=TIME,
        reason=sa.Text(),
    )
    _table("former_sections", ["id"], {"user_id": "users"}, id=ID, section=sa.Text(), left_at=TIME)
    op.create_index("ix_former_sections_user_id", "former_sections", ["user_id"])
    _table(
        "personal_cases",
        ["user_id", "problem_id", "position"],
        {"user_id": "users", "problem_id": "problems", "case_id": "cases"},
        position=sa.Integer(),
    )
    _table(
        "rejudges",
        ["id"],
        {"revision_id": "revisions", "user_id": "users"},
        id=ID,
        submission_count=sa.Integer(),
        created_at=TIME,
    )
    op.create_index("ix_rejudges_revision_id", "rejudges", ["revision_id"])
    _table(
        "rejudged_submissions",
        ["rejudge_id", "submission_id"],
        {
            "rejudge_id": "rejudges",
            "submission_id": "submissions",
            "before_id": "judgings",
            "after_id": "judgings",
        },
    )
    op.create_index(
        "ix_submissions_gradebook",
        "submissions",
        ["problem_id", "user_id", "score", "created_at", "kind", "verdict"],
    )
