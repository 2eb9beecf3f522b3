"""Add who has logged in, when a password was set, and a key for searching people."""

import unicodedata

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.add_column("users", sa.Column("password_set_at", sa.DateTime(timezone=True)))
    op.add_column(
        "users", sa.Column("has_logged_in", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column(
        "users", sa.Column("search_key", sa.Text(), nullable=False, server_default=sa.text("''"))
    )
    # A first login replaces the quick hash (m=64). A reset brings one back, so look for traces too.
    op.execute(
        """
        UPDATE users SET has_logged_in = TRUE
        WHERE password_hash NOT LIKE '%$m=64,%'
           OR id IN (SELECT user_id FROM tokens WHERE from_login)
           OR password_version > 0 AND EXISTS (SELECT 1 FROM submissions WHERE user_id = users.id)
        """
    )
    connection = op.get_bind()
    people = connection.execute(sa.text("SELECT id, username, name, email FROM users")).all()
    keys = [{"id": row[0], "key": _folded(" ".join(filter(None, row[1:])))} for row in people]
    if keys:
        connection.execute(sa.text("UPDATE users SET search_key = :key WHERE id = :id"), keys)


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(each for each in letters if not unicodedata.combining(each))
