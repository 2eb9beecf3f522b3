"""Add rosters and passwords."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    for name in ("name", "section", "email"):
        op.add_column(
            "users", sa.Column(name, sa.Text(), nullable=False, server_default=sa.text("''"))
        )
    op.add_column("users", sa.Column("deactivated_at", TIME))
    op.add_column("users", sa.Column("password_hash", sa.Text()))
    op.add_column(
        "users",
        sa.Column("password_version", sa.Integer(), nullable=False, server_default=sa.text("0")),
    )
    op.add_column(
        "tokens", sa.Column("from_login", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.create_table(
        "browser_sessions",
        sa.Column("id", ID, nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.Column("sha256", sa.String(64), nullable=False),
        sa.Column("expires_at", TIME, nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_browser_sessions_user_id"),
        sa.PrimaryKeyConstraint("id", name="pk_browser_sessions"),
        sa.UniqueConstraint("sha256", name="uq_browser_sessions_sha256"),
    )
    for name in ("user_id", "expires_at"):
        op.create_index(f"ix_browser_sessions_{name}", "browser_sessions", [name])
    op.create_table(
        "password_attempts",
        sa.Column("id", ID, nullable=False),
        sa.Column("account", sa.String(64), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("made_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_password_attempts"),
    )
    for name in ("account", "address", "made_at"):
        op.create_index(f"ix_password_attempts_{name}", "password_attempts", [name])
