"""Index the references to blobs, cases and revisions, and mark withheld explanations."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

REFERENCES = {
    "case_outcomes": ["case_id"],
    "case_timings": ["revision_id"],
    "cases": ["input_sha256", "expected_sha256"],
    "explanations": ["revision_id"],
    "groupings": ["revision_id"],
    "input_models": ["revision_id"],
    "judgings": ["revision_id"],
    "mistake_groups": ["input_sha256"],
    "personal_cases": ["case_id"],
    "revealed_cases": ["case_id"],
    "revision_cases": ["case_id"],
    "stress_trials": ["adopted_case_id", "input_sha256", "expected_sha256", "revision_id"],
    "submission_files": ["sha256"],
    "trials": ["revision_id"],
}


def upgrade() -> None:
    for table, columns in REFERENCES.items():
        for column in columns:
            op.create_index(f"ix_{table}_{column}", table, [column])
    op.add_column(
        "explanations",
        sa.Column("is_withheld", sa.Boolean(), server_default=sa.false(), nullable=False),
    )
