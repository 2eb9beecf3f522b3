"""Index the history."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    for columns in (
        ["problem_id", "verdict", "id"],
        ["problem_id", "language", "id"],
        ["verdict", "language", "id"],
        ["problem_id", "verdict", "language", "id"],
    ):
        op.create_index(f"ix_submissions_{'_'.join(columns)}", "submissions", columns)
    op.create_index("ix_submissions_blocks", "submissions", [sa.text("(id / 1024)"), "created_at"])
