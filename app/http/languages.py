"""Chooses the language of an answer."""

import re

from app.domain.wording import LANGUAGES


def preferred_language(accept_language: str) -> str:
    """Of those on offer, the one that the header weighs highest; the earlier of equals."""
    best, best_weight = "en", 0.0
    for entry in accept_language.lower().split(",")[:20]:
        match = re.fullmatch(r"\s*([a-z]+)[\w-]*\s*(?:;\s*q=([01](?:\.\d*)?))?\s*", entry)
        if match and match[1] in LANGUAGES and (weight := float(match[2] or 1)) > best_weight:
            best, best_weight = match[1], weight
    return best
