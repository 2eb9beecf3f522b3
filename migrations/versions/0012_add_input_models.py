"""Add input models."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "input_models",
        sa.Column("id", ID, nullable=False),
        sa.Column("problem_id", ID, nullable=False),
        sa.Column("revision_id", ID, nullable=False),
        sa.Column("is_awaited", sa.Boolean(), nullable=False),
        sa.Column("choices", sa.JSON(), nullable=False),
        sa.Column("setup", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("reason", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("is_ready", sa.Boolean(), nullable=False),
        sa.Column("digests", sa.JSON(), nullable=False),
        sa.Column("disagreements", sa.JSON(), nullable=False),
        sa.Column("gave_up", sa.Boolean(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["problem_id"], ["problems.id"], name="fk_input_models_problem_id"),
        sa.ForeignKeyConstraint(
            ["revision_id"], ["revisions.id"], name="fk_input_models_revision_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_input_models"),
        sa.UniqueConstraint("problem_id", name="uq_input_models_problem_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_input_models_finished_at", "input_models", ["finished_at"])
    op.add_column("explanations", sa.Column("model_id", ID))
    op.add_column("stress_trials", sa.Column("like_case", sa.Text()))
