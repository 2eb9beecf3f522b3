"""Add whether an administrator has approved a course."""

import sqlalchemy as sa
from alembic import op

revision = "0029"
down_revision = "0028"


def upgrade() -> None:
    op.add_column(
        "courses", sa.Column("approved", sa.Boolean(), server_default=sa.true(), nullable=False)
    )
