"""Add packages."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "packages",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("problem_id", ID, nullable=True),
        sa.Column("version", sa.Integer(), nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.ForeignKeyConstraint(["problem_id"], ["problems.id"], name="fk_packages_problem_id"),
        sa.PrimaryKeyConstraint("id", name="pk_packages"),
    )
    op.create_index("ix_packages_problem_id", "packages", ["problem_id"])
    op.create_table(
        "package_files",
        sa.Column("package_id", sa.BigInteger(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("sha256", sa.String(64), nullable=False),
        sa.Column("public_name", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["package_id"], ["packages.id"], name="fk_package_files_package_id"
        ),
        sa.ForeignKeyConstraint(["sha256"], ["blobs.sha256"], name="fk_package_files_sha256"),
        sa.PrimaryKeyConstraint("package_id", "path", name="pk_package_files"),
    )
    op.create_index("ix_package_files_sha256", "package_files", ["sha256"])
    op.create_table(
        "preparations",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("package_id", sa.BigInteger(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("result_id", sa.BigInteger(), nullable=True),
        sa.Column("refusal", sa.Text(), nullable=True),
        sa.Column("notes", sa.JSON(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("finished_at", TIME, nullable=True),
        sa.ForeignKeyConstraint(["package_id"], ["packages.id"], name="fk_preparations_package_id"),
        sa.ForeignKeyConstraint(["result_id"], ["packages.id"], name="fk_preparations_result_id"),
        sa.PrimaryKeyConstraint("id", name="pk_preparations"),
    )
