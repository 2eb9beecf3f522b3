"""Add grade return"""

import sqlalchemy as sa
from alembic import op

revision = "0025"
down_revision = "0024"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "lti_grade_checks",
        sa.Column("id", ID, nullable=False),
        sa.Column("context_id", ID, nullable=False),
        sa.Column("user_id", ID, nullable=True),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_grade_checks")),
    )
    with op.batch_alter_table("lti_grade_checks") as batch_op:
        batch_op.create_index(
            batch_op.f("ix_lti_grade_checks_context_id"), ["context_id"], unique=False
        )
        batch_op.create_index(batch_op.f("ix_lti_grade_checks_due_at"), ["due_at"], unique=False)

    op.create_table(
        "lti_grade_rounds",
        sa.Column("id", ID, nullable=False),
        sa.Column("context_id", ID, nullable=False),
        sa.Column("busy_platform_id", ID, nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_grade_rounds")),
        sa.UniqueConstraint("busy_platform_id", name=op.f("uq_lti_grade_rounds_busy_platform_id")),
    )
    with op.batch_alter_table("lti_grade_rounds") as batch_op:
        batch_op.create_index(
            batch_op.f("ix_lti_grade_rounds_finished_at"), ["finished_at"], unique=False
        )

    op.create_table(
        "lti_added_columns",
        sa.Column("context_id", ID, nullable=False),
        sa.Column("assignment_id", ID, nullable=False),
        sa.Column("url", sa.Text(), nullable=True),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("error", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("retry_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["assignment_id"],
            ["assignments.id"],
            name=op.f("fk_lti_added_columns_assignment_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["context_id"],
            ["lti_contexts.id"],
            name=op.f("fk_lti_added_columns_context_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("context_id", "assignment_id", name=op.f("pk_lti_added_columns")),
    )
    with op.batch_alter_table("lti_added_columns") as batch_op:
        batch_op.create_index(
            batch_op.f("ix_lti_added_columns_assignment_id"), ["assignment_id"], unique=False
        )

    op.create_table(
        "lti_grade_feeds",
        sa.Column("context_id", ID, nullable=False),
        sa.Column("served_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("sweep_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("paused_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("error", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["context_id"],
            ["lti_contexts.id"],
            name=op.f("fk_lti_grade_feeds_context_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("context_id", name=op.f("pk_lti_grade_feeds")),
    )
    op.create_table(
        "lti_sent_scores",
        sa.Column("id", ID, nullable=False),
        sa.Column("context_id", ID, nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.Column("column_url", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("points", sa.Double(), nullable=True),
        sa.Column("maximum", sa.Double(), nullable=True),
        sa.Column("timestamp", sa.DateTime(timezone=True), nullable=False),
        sa.Column("unanswered", sa.Boolean(), nullable=False),
        sa.Column("in_doubt", sa.Boolean(), nullable=False),
        sa.Column("retry_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("error", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("error_status", sa.Integer(), nullable=True),
        sa.Column("told_points", sa.Double(), nullable=True),
        sa.Column("told_maximum", sa.Double(), nullable=True),
        sa.Column("told_submitted_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("told_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["context_id", "user_id"],
            ["lti_members.context_id", "lti_members.user_id"],
            name=op.f("fk_lti_sent_scores_context_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_lti_sent_scores")),
        sa.UniqueConstraint(
            "context_id",
            "column_url",
            "subject",
            name=op.f("uq_lti_sent_scores_context_id_column_url_subject"),
        ),
    )
    with op.batch_alter_table("lti_sent_scores") as batch_op:
        batch_op.create_index(
            batch_op.f("ix_lti_sent_scores_context_id_user_id"),
            ["context_id", "user_id"],
            unique=False,
        )
