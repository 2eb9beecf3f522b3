"""Add exams"""

import sqlalchemy as sa
from alembic import op

revision = "0024"
down_revision = "0023"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "exam_visits",
        sa.Column("id", ID, nullable=False),
        sa.Column("assignment_id", ID, nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("login", sa.Text(), nullable=False),
        sa.Column("was_refused", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_exam_visits_assignment_id")
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_exam_visits_user_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_exam_visits")),
    )
    with op.batch_alter_table("exam_visits") as batch_op:
        batch_op.create_index(
            batch_op.f("ix_exam_visits_assignment_id_user_id"),
            ["assignment_id", "user_id"],
            unique=False,
        )

    op.create_table(
        "sittings",
        sa.Column("id", ID, nullable=False),
        sa.Column("assignment_id", ID, nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("handed_in_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("login", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["assignment_id"], ["assignments.id"], name=op.f("fk_sittings_assignment_id")
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_sittings_user_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_sittings")),
    )
    with op.batch_alter_table("sittings") as batch_op:
        batch_op.create_index(
            batch_op.f("ix_sittings_assignment_id_user_id"),
            ["assignment_id", "user_id"],
            unique=False,
        )

    # Not in a batch, which on SQLite would drop and copy the table that others refer to.
    op.add_column("assignments", sa.Column("duration_minutes", sa.Integer()))
    op.add_column("assignments", sa.Column("max_attempts", sa.Integer()))
    op.add_column("assignments", sa.Column("allowed_networks", sa.JSON(none_as_null=True)))
    for name in ("lock_down", "one_session", "hide_until_release", "withhold_results"):
        op.add_column(
            "assignments", sa.Column(name, sa.Boolean(), server_default=sa.false(), nullable=False)
        )

    with op.batch_alter_table("extensions") as batch_op:
        batch_op.add_column(sa.Column("opens_at", sa.DateTime(timezone=True), nullable=True))
        batch_op.add_column(
            sa.Column("extra_minutes", sa.Integer(), server_default="0", nullable=False)
        )
        batch_op.add_column(sa.Column("extra_until", sa.DateTime(timezone=True), nullable=True))
