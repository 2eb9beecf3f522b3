"""Steers SQLite's query planner, which has no statistics here."""

from sqlalchemy import ColumnElement, false, func


def without_index(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    """The planner would take the index that matches the most conditions."""
    return func.coalesce(condition, false())
