"""Add what a paused judging has found out so far."""

import sqlalchemy as sa
from alembic import op

revision = "0027"
down_revision = "0026"


def upgrade() -> None:
    op.add_column("judgings", sa.Column("checkpoint", sa.Text()))
