"""Add members' ids in an LMS, and what frozen copies need for its files."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.add_column("memberships", sa.Column("lms_ids", sa.JSON(none_as_null=True)))
    op.add_column("snapshots", sa.Column("lms_columns", sa.JSON(none_as_null=True)))
