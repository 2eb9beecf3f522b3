"""Add rosters and passwords."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for name in ("name", "section", "email"):
        op.add_column(
            "users", sa.Column(name, sa.Text(), nullable=False, server_default=sa.text("''"))
        )
    op.add_column("users", sa.Column("deactivated_at", sa.DateTime(timezone=True)))
