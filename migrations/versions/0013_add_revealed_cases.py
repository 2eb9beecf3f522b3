"""Add revealed cases, and what made the inputs of a stress trial."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
REFERENCES = {
    "user_id": "users.id",
    "problem_id": "problems.id",
    "assignment_id": "assignments.id",
    "submission_id": "submissions.id",
    "case_id": "cases.id",
}


def upgrade() -> None:
    op.add_column(
        "assignments",
        sa.Column("reveal_failed_case", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.create_table(
        "revealed_cases",
        *(sa.Column(name, ID, nullable=False) for name in REFERENCES),
        *(
            sa.ForeignKeyConstraint([name], [target], name=f"fk_revealed_cases_{name}")
            for name, target in REFERENCES.items()
        ),
        sa.PrimaryKeyConstraint("user_id", "problem_id", "assignment_id", name="pk_revealed_cases"),
    )
    op.add_column("stress_trials", sa.Column("origin_sha256", sa.String(64)))
