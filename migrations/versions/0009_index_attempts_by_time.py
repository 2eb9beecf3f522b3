"""Index attempts by time."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    columns = ["problem_id", "user_id", "kind", "created_at", "score", "verdict"]
    op.create_index("ix_submissions_attempts", "submissions", columns)
    is_judge_error = sa.text("verdict = 'JE'")
    op.create_index(
        "ix_submissions_judge_errors",
        "submissions",
        ["problem_id", "user_id", "created_at"],
        sqlite_where=is_judge_error,
        postgresql_where=is_judge_error,
    )
