"""Create the first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.DateTime(timezone=True)
CHOICE = sa.String(16)


def upgrade() -> None:
    op.create_table(
        "blobs",
        sa.Column("sha256", sa.String(64), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("sha256", name="pk_blobs"),
    )
    op.create_table(
        "installation",
        sa.Column("name", sa.String(64), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_installation"),
    )
    op.create_table(
        "problems",
        sa.Column("id", ID, nullable=False),
        sa.Column("slug", sa.Text(), nullable=False),
        sa.Column("titles", sa.JSON(), nullable=False),
        sa.Column("statements", sa.JSON(), nullable=False),
        sa.Column("explanations", sa.Boolean(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_problems"),
        sa.UniqueConstraint("slug", name="uq_problems_slug"),
    )
    op.create_table(
        "users",
        sa.Column("id", ID, nullable=False),
        sa.Column("username", sa.Text(), nullable=False),
        sa.Column("username_key", sa.Text(), nullable=False),
        sa.Column("role", CHOICE, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_users"),
        sa.UniqueConstraint("username_key", name="uq_users_username_key"),
    )
    op.create_table(
        "blob_chunks",
        sa.Column("sha256", sa.String(64), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["sha256"], ["blobs.sha256"], name="fk_blob_chunks_sha256"),
        sa.PrimaryKeyConstraint("sha256", "position", name="pk_blob_chunks"),
    )
    op.create_table(
        "cases",
        sa.Column("id", ID, nullable=False),
        sa.Column("problem_id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("input_sha256", sa.String(64), nullable=False),
        sa.Column("expected_sha256", sa.String(64), nullable=False),
        sa.Column("map_count", sa.Integer(), nullable=True),
        sa.Column("owner_id", ID, nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("retired_at", TIME, nullable=True),
        sa.ForeignKeyConstraint(
            ["expected_sha256"], ["blobs.sha256"], name="fk_cases_expected_sha256"
        ),
        sa.ForeignKeyConstraint(["input_sha256"], ["blobs.sha256"], name="fk_cases_input_sha256"),
        sa.ForeignKeyConstraint(["owner_id"], ["users.id"], name="fk_cases_owner_id"),
        sa.ForeignKeyConstraint(["problem_id"], ["problems.id"], name="fk_cases_problem_id"),
        sa.PrimaryKeyConstraint("id", name="pk_cases"),
    )
    op.create_index("ix_cases_problem_id", "cases", ["problem_id"])
    op.create_table(
        "revisions",
        sa.Column("id", ID, nullable=False),
        sa.Column("problem_id", ID, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("time_limit_ms", sa.Integer(), nullable=False),
        sa.Column("memory_limit_mb", sa.Integer(), nullable=False),
        sa.Column("output_limit_kb", sa.Integer(), nullable=False),
        sa.Column("checker", sa.JSON(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.ForeignKeyConstraint(["problem_id"], ["problems.id"], name="fk_revisions_problem_id"),
        sa.PrimaryKeyConstraint("id", name="pk_revisions"),
        sa.UniqueConstraint("problem_id", "number", name="uq_revisions_problem_id_number"),
    )
    op.create_table(
        "stress_runs",
        sa.Column("id", ID, nullable=False),
        sa.Column("problem_id", ID, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.ForeignKeyConstraint(["problem_id"], ["problems.id"], name="fk_stress_runs_problem_id"),
        sa.PrimaryKeyConstraint("id", name="pk_stress_runs"),
    )
    op.create_index("ix_stress_runs_problem_id", "stress_runs", ["problem_id"])
    op.create_table(
        "submissions",
        sa.Column("id", ID, nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.Column("problem_id", ID, nullable=False),
        sa.Column("kind", CHOICE, nullable=False),
        sa.Column("language", sa.Text(), nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("idempotency_key", sa.Text(), nullable=True),
        sa.Column("content_sha256", sa.String(64), nullable=False),
        sa.Column("current_judging_id", ID, nullable=True),
        sa.Column("verdict", CHOICE, nullable=True),
        sa.Column("score", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["current_judging_id"],
            ["judgings.id"],
            name="fk_submissions_current_judging_id",
            use_alter=True,
        ),
        sa.ForeignKeyConstraint(["problem_id"], ["problems.id"], name="fk_submissions_problem_id"),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_submissions_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_submissions"),
        sa.UniqueConstraint(
            "user_id", "idempotency_key", name="uq_submissions_user_id_idempotency_key"
        ),
    )
    op.create_index("ix_submissions_created_at", "submissions", ["created_at"])
    op.create_index("ix_submissions_language_id", "submissions", ["language", "id"])
    op.create_index("ix_submissions_problem_id_id", "submissions", ["problem_id", "id"])
    op.create_index("ix_submissions_user_id_id", "submissions", ["user_id", "id"])
    op.create_index("ix_submissions_verdict_id", "submissions", ["verdict", "id"])
    op.create_table(
        "tokens",
        sa.Column("id", ID, nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("sha256", sa.String(64), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("revoked_at", TIME, nullable=True),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_tokens_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_tokens"),
        sa.UniqueConstraint("sha256", name="uq_tokens_sha256"),
    )
    op.create_index("ix_tokens_user_id", "tokens", ["user_id"])
    op.create_table(
        "case_timings",
        sa.Column("id", ID, nullable=False),
        sa.Column("case_id", ID, nullable=False),
        sa.Column("warnings", sa.JSON(), nullable=False),
        sa.Column("revision_id", ID, nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("gave_up", sa.Boolean(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("finished_at", TIME, nullable=True),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_case_timings_case_id"),
        sa.ForeignKeyConstraint(
            ["revision_id"], ["revisions.id"], name="fk_case_timings_revision_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_case_timings"),
    )
    op.create_index("ix_case_timings_case_id", "case_timings", ["case_id"])
    op.create_index("ix_case_timings_finished_at", "case_timings", ["finished_at"])
    op.create_table(
        "explanations",
        sa.Column("id", ID, nullable=False),
        sa.Column("submission_id", ID, nullable=False),
        sa.Column("verdict", CHOICE, nullable=False),
        sa.Column("finding", sa.Text(), nullable=True),
        sa.Column("input_sha256", sa.String(64), nullable=True),
        sa.Column("counterexample", sa.JSON(), nullable=True),
        sa.Column("revision_id", ID, nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("gave_up", sa.Boolean(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("finished_at", TIME, nullable=True),
        sa.ForeignKeyConstraint(
            ["input_sha256"], ["blobs.sha256"], name="fk_explanations_input_sha256"
        ),
        sa.ForeignKeyConstraint(
            ["revision_id"], ["revisions.id"], name="fk_explanations_revision_id"
        ),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name="fk_explanations_submission_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_explanations"),
    )
    op.create_index("ix_explanations_finished_at", "explanations", ["finished_at"])
    op.create_index("ix_explanations_input_sha256", "explanations", ["input_sha256"])
    op.create_index("ix_explanations_submission_id", "explanations", ["submission_id"])
    op.create_table(
        "judgings",
        sa.Column("id", ID, nullable=False),
        sa.Column("submission_id", ID, nullable=False),
        sa.Column("revision_id", ID, nullable=False),
        sa.Column("status", CHOICE, nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("progress", sa.JSON(), nullable=False),
        sa.Column("verdict", CHOICE, nullable=True),
        sa.Column("score", sa.Double(), nullable=True),
        sa.Column("time_ms", sa.Integer(), nullable=True),
        sa.Column("memory_kb", sa.Integer(), nullable=True),
        sa.Column("message", sa.JSON(), nullable=True),
        sa.Column("compile_output", sa.Text(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("started_at", TIME, nullable=True),
        sa.Column("finished_at", TIME, nullable=True),
        sa.ForeignKeyConstraint(["revision_id"], ["revisions.id"], name="fk_judgings_revision_id"),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name="fk_judgings_submission_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_judgings"),
    )
    op.create_index("ix_judgings_status", "judgings", ["status"])
    op.create_index("ix_judgings_submission_id", "judgings", ["submission_id"])
    op.create_table(
        "revision_cases",
        sa.Column("revision_id", ID, nullable=False),
        sa.Column("case_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("visibility", CHOICE, nullable=False),
        sa.Column("group_name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_revision_cases_case_id"),
        sa.ForeignKeyConstraint(
            ["revision_id"], ["revisions.id"], name="fk_revision_cases_revision_id"
        ),
        sa.PrimaryKeyConstraint("revision_id", "case_id", name="pk_revision_cases"),
    )
    op.create_table(
        "stress_trials",
        sa.Column("id", ID, nullable=False),
        sa.Column("run_id", ID, nullable=False),
        sa.Column("submission_id", ID, nullable=False),
        sa.Column("input_sha256", sa.String(64), nullable=True),
        sa.Column("expected_sha256", sa.String(64), nullable=True),
        sa.Column("map_count", sa.Integer(), nullable=True),
        sa.Column("smallest", sa.JSON(), nullable=True),
        sa.Column("adopted_case_id", ID, nullable=True),
        sa.Column("revision_id", ID, nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("gave_up", sa.Boolean(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("finished_at", TIME, nullable=True),
        sa.ForeignKeyConstraint(
            ["adopted_case_id"], ["cases.id"], name="fk_stress_trials_adopted_case_id"
        ),
        sa.ForeignKeyConstraint(
            ["expected_sha256"], ["blobs.sha256"], name="fk_stress_trials_expected_sha256"
        ),
        sa.ForeignKeyConstraint(
            ["input_sha256"], ["blobs.sha256"], name="fk_stress_trials_input_sha256"
        ),
        sa.ForeignKeyConstraint(
            ["revision_id"], ["revisions.id"], name="fk_stress_trials_revision_id"
        ),
        sa.ForeignKeyConstraint(["run_id"], ["stress_runs.id"], name="fk_stress_trials_run_id"),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name="fk_stress_trials_submission_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_stress_trials"),
    )
    op.create_index("ix_stress_trials_finished_at", "stress_trials", ["finished_at"])
    op.create_index("ix_stress_trials_run_id", "stress_trials", ["run_id"])
    op.create_table(
        "submission_files",
        sa.Column("submission_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("sha256", sa.String(64), nullable=False),
        sa.ForeignKeyConstraint(["sha256"], ["blobs.sha256"], name="fk_submission_files_sha256"),
        sa.ForeignKeyConstraint(
            ["submission_id"], ["submissions.id"], name="fk_submission_files_submission_id"
        ),
        sa.PrimaryKeyConstraint("submission_id", "position", name="pk_submission_files"),
    )
    op.create_table(
        "case_outcomes",
        sa.Column("judging_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("case_id", ID, nullable=False),
        sa.Column("visibility", CHOICE, nullable=False),
        sa.Column("verdict", CHOICE, nullable=True),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("time_ms", sa.Integer(), nullable=True),
        sa.Column("memory_kb", sa.Integer(), nullable=True),
        sa.Column("exit_code", sa.Integer(), nullable=True),
        sa.Column("signal", sa.Integer(), nullable=True),
        sa.Column("message", sa.JSON(), nullable=True),
        sa.Column("feedback", sa.JSON(), nullable=True),
        sa.Column("output", sa.Text(), nullable=False),
        sa.Column("stderr", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["case_id"], ["cases.id"], name="fk_case_outcomes_case_id"),
        sa.ForeignKeyConstraint(
            ["judging_id"], ["judgings.id"], name="fk_case_outcomes_judging_id"
        ),
        sa.PrimaryKeyConstraint("judging_id", "position", name="pk_case_outcomes"),
    )
    op.create_table(
        "hints",
        sa.Column("explanation_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("message", sa.JSON(), nullable=False),
        sa.Column("line", sa.Integer(), nullable=True),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["explanation_id"], ["explanations.id"], name="fk_hints_explanation_id"
        ),
        sa.PrimaryKeyConstraint("explanation_id", "position", name="pk_hints"),
    )
    # SQLite takes the reference to a later table as it stands; others need it added afterwards.
    if op.get_bind().dialect.name != "sqlite":
        op.create_foreign_key(
            "fk_submissions_current_judging_id",
            "submissions",
            "judgings",
            ["current_judging_id"],
            ["id"],
        )
