"""Optimistic locking: refuses an edit that was made from an older state of a record."""

import hashlib
import json

from app.domain.errors import StaleEditError

VERSION_HELP = "The `version` that was read. The edit is refused if the record has changed since."


def version_of(*values: object) -> str:
    """A digest of everything that an edit of the record could overwrite."""
    return hashlib.sha256(json.dumps(values, default=str, sort_keys=True).encode()).hexdigest()[:16]


def require_unchanged(seen: str | None, current: str) -> None:
    """Without `seen`, the caller has chosen to overwrite whatever is stored."""
    if seen and seen != current:
        raise StaleEditError(
            "edit-stale",
            "This has been changed since you opened it, perhaps in another tab, so nothing was "
            "saved.",
        )
