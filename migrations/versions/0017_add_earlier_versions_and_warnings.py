"""Add what a replaced version needs to be restored, and the warnings of a preparation."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column("packages", sa.Column("last_state", sa.JSON(none_as_null=True)))
    op.add_column("preparations", sa.Column("tried_cases", sa.JSON(none_as_null=True)))
    op.add_column("preparations", sa.Column("warnings", sa.JSON()))
    op.execute("UPDATE preparations SET warnings = '[]'")
