"""Add mistake groups."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "grouped_problems",
        sa.Column("problem_id", ID, nullable=False),
        sa.Column("common_inputs", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["problem_id"], ["problems.id"], name="fk_grouped_problems_problem_id"
        ),
        sa.PrimaryKeyConstraint("problem_id", name="pk_grouped_problems"),
    )
    op.create_table(
        "mistake_groups",
        sa.Column("id", ID, nullable=False),
        sa.Column("problem_id", ID, nullable=False),
        sa.Column("signature", sa.String(64), nullable=False),
        sa.Column("pattern", sa.JSON(), nullable=False),
        sa.Column("model_id", ID, nullable=True),
        sa.Column("submission_id", ID, nullable=False),
        sa.Column("input_sha256", sa.String(64), nullable=False),
        sa.Column("counterexample", sa.JSON(), nullable=False),
        sa.Column("hint", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["problem_id"], ["problems.id"], name="fk_mistake_groups_problem_id"
        ),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name="fk_mistake_groups_submission_id"
        ),
        sa.ForeignKeyConstraint(
            ["input_sha256"], ["blobs.sha256"], name="fk_mistake_groups_input_sha256"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_mistake_groups"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "ix_mistake_groups_problem_id_signature", "mistake_groups", ["problem_id", "signature"]
    )
    op.create_table(
        "groupings",
        sa.Column("id", ID, nullable=False),
        sa.Column("submission_id", ID, nullable=False),
        sa.Column("revision_id", ID, nullable=False),
        sa.Column("is_awaited", sa.Boolean(), nullable=False),
        sa.Column("model_id", ID, nullable=True),
        sa.Column("signature", sa.String(64), nullable=True),
        sa.Column("compared_up_to", ID, nullable=True),
        sa.Column("group_id", ID, nullable=True),
        sa.Column("gave_up", sa.Boolean(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name="fk_groupings_submission_id"
        ),
        sa.ForeignKeyConstraint(["revision_id"], ["revisions.id"], name="fk_groupings_revision_id"),
        sa.ForeignKeyConstraint(["group_id"], ["mistake_groups.id"], name="fk_groupings_group_id"),
        sa.PrimaryKeyConstraint("id", name="pk_groupings"),
        sa.UniqueConstraint("submission_id", name="uq_groupings_submission_id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_groupings_finished_at", "groupings", ["finished_at"])
    op.create_index("ix_groupings_group_id", "groupings", ["group_id"])
