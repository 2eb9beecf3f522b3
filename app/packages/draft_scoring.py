"""The `scoring` map of 2023-07-draft groups, in the keys that 2025-09 has for it."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import AliasChoices, Field

from app.judge.rules import ScoreGroup
from app.packages import yaml_files
from app.packages.metadata import Words
from app.packages.yaml_files import Keys


class _Scoring(Keys):
    score: float | Literal["unbounded"] | None = None
    # In early drafts this is the group's total, and `score` is that of one case.
    max_score: float | None = None
    aggregation: Literal["pass-fail", "sum", "min"] | None = None
    require_pass: Words | None = Field(
        default=None, validation_alias=AliasChoices("require_pass", "require-pass")
    )


class _Group(Keys):
    scoring: _Scoring


def in_final_keys(scoring: object, path: str) -> dict[str, Any]:
    stated = yaml_files.parse(_Group, {"scoring": scoring}, path).scoring
    values = {
        "max_score": stated.score if stated.max_score is None else stated.max_score,
        "score_aggregation": stated.aggregation,
        "require_pass": stated.require_pass,
    }
    return {key: value for key, value in values.items() if value is not None}


def with_inferred_scores(groups: Mapping[str, ScoreGroup]) -> dict[str, ScoreGroup]:
    """Groups without a score share what their parent has left. Parents must come first."""
    result = dict(groups)
    for parent in groups:
        children = [name for name in groups if name.rpartition("/")[0] == parent]
        unscored = [name for name in children if groups[name].max_score is None]
        if unscored and (share := result[parent].max_score) is not None:
            if result[parent].aggregation != "min":
                left = share - sum(groups[name].max_score or 0 for name in children)
                share = max(0, left) / len(unscored)
            for name in unscored:
                result[name] = groups[name].model_copy(update={"max_score": share})
    return result
