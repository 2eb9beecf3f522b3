"""Runs one program on maps of our choosing, for the hints that only grid problems have."""

from collections.abc import Sequence
from dataclasses import dataclass

from app.domain.grid import GridMap
from app.explain import oracle
from app.explain.grid_space import GridSpace, Maps, printed_answers, suspect_maps


@dataclass(frozen=True)
class Trial(oracle.Trial[Maps]):
    @property
    def maps(self) -> Maps:
        return self.value

    @property
    def answers(self) -> tuple[str, ...]:
        return tuple(self.expected.split("\n")[:-1])

    @property
    def cells(self) -> int:
        return sum(grid.area for grid in self.maps)

    def printed_answers(self) -> list[str]:
        return printed_answers(self)

    def suspects(self) -> list[int]:
        return suspect_maps(self)


class Lab:
    def __init__(self, tester: oracle.Oracle[Maps], space: GridSpace) -> None:
        self.problem, self.pack = space.problem, space.pack
        self._oracle, self._space = tester, space

    @property
    def has_time(self) -> bool:
        return self._oracle.budget.has_time

    def try_maps(self, maps: Sequence[GridMap], *, tight_limits: bool = False) -> Trial:
        answer = self._space.answer(tuple(maps))
        return Trial(
            **vars(self._oracle.try_answered(tuple(maps), answer, tight_limits=tight_limits))
        )
