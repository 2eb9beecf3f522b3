"""The types that the code in a problem folder is written against."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from app.domain.cases import Visibility
from app.domain.grid import GridMap

# The line of output for one map, without its line end.
Solver = Callable[[GridMap], str]


@dataclass(frozen=True)
class Generator:
    """One kind of map. `make(rng, rows, columns)` is valid at any size that the problem allows."""

    kind: str
    description: str
    description_zh: str
    make: Callable[[Random, int, int], GridMap]


@dataclass(frozen=True)
class CasePlan:
    """A case that ships with the problem. Its `Random` is seeded by the installation's secret."""

    name: str
    visibility: Visibility
    make: Callable[[Random], list[GridMap]]
