"""Add the tags of problems."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.add_column("problems", sa.Column("tags", sa.JSON(none_as_null=True)))
