"""Add sign-on attempts"""

import sqlalchemy as sa
from alembic import op

revision = "0026"
down_revision = "0025"


def upgrade() -> None:
    op.create_table(
        "sign_on_attempts",
        sa.Column("sha256", sa.String(length=64), nullable=False),
        sa.Column("destination", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("sha256", name=op.f("pk_sign_on_attempts")),
    )
    with op.batch_alter_table("sign_on_attempts") as batch_op:
        batch_op.create_index(
            batch_op.f("ix_sign_on_attempts_expires_at"), ["expires_at"], unique=False
        )
