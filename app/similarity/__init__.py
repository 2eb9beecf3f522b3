"""Finds sources that resemble each other. It knows no database, and a person judges."""

from app.similarity.ranking import LOWEST_SCORE, Pair, Ranking, rank
from app.similarity.sources import Source, family_of
from app.similarity.tiling import Lines, Match, matching_lines

__all__ = [
    "LOWEST_SCORE",
    "Lines",
    "Match",
    "Pair",
    "Ranking",
    "Source",
    "family_of",
    "matching_lines",
    "rank",
]
