"""Which examples bound a derived time limit, and on which cases."""

from typing import Literal

from app.packages.examples import ACCEPTED, Example, Requirement, matches
from app.packages.metadata import LEGACY
from app.packages.package import Package

Side = Literal["lower", "upper"]


def bounding_cases(package: Package, example: Example, side: Side) -> list[set[str]]:
    """For each of the example's requirements that bounds the limit from this side, its cases."""

    def cases_of(pattern: str) -> set[str]:
        return {path for path in package.cases if not pattern or matches(pattern, path)}

    if package.metadata.version == LEGACY and example.is_lenient:
        return [cases_of("")] if side == "lower" and example.folder == ACCEPTED else []
    requirements = example.requirements
    left_out = {path for cases, each in requirements if _opts_out(each) for path in cases_of(cases)}
    found = (cases_of(cases) - left_out for cases, each in requirements if _bounds(each, side))
    return list(filter(None, found))


def _bounds(requirement: Requirement, side: Side) -> bool:
    if requirement.use_for_time_limit not in (None, True):
        return requirement.use_for_time_limit == side
    if side == "lower":
        return "TLE" not in requirement.permitted
    return set(requirement.required) == {"TLE"}


def _opts_out(requirement: Requirement) -> bool:
    """With no verdicts of its own to speak of, it can only mean the other requirements."""
    has_verdicts = requirement.model_fields_set & {"permitted", "required"}
    return requirement.use_for_time_limit is False and not has_verdicts
