"""Add judging rules."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("judgings", sa.Column("scoresheet", sa.JSON(), nullable=True))
    op.add_column("case_outcomes", sa.Column("judge_message", sa.Text(), nullable=True))
    op.add_column("case_outcomes", sa.Column("points", sa.Double(), nullable=True))
