"""Alembic's entry point. app.db.migrate hands it a connection inside a transaction."""

from alembic import context

import app.db.models  # noqa: F401  (fills the metadata)
from app.db.base import Base
from app.db.migrate import is_ours

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Base.metadata,
    include_name=is_ours,
    render_as_batch=True,
)
context.run_migrations()
