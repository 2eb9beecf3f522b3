"""Add scoreboards"""

import sqlalchemy as sa
from alembic import op

revision = "0028"
down_revision = "0027"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "reveal_steps",
        sa.Column("id", ID, nullable=False),
        sa.Column("assignment_id", ID, nullable=False),
        sa.Column("submission_id", ID, nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_reveal_steps_assignment_id")
        ),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name=op.f("fk_reveal_steps_submission_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_reveal_steps")),
    )
    with op.batch_alter_table("reveal_steps") as batch_op:
        batch_op.create_index(
            batch_op.f("ix_reveal_steps_assignment_id"), ["assignment_id"], unique=False
        )

    with op.batch_alter_table("assignments") as batch_op:
        batch_op.add_column(sa.Column("scoreboard", sa.String(16), nullable=True))
        batch_op.add_column(sa.Column("freeze_minutes", sa.Integer(), nullable=True))
        batch_op.add_column(
            sa.Column("scoreboard_names", sa.String(16), server_default="usernames", nullable=False)
        )
