"""The containers in which students keep the cells that are still to be expanded."""

from collections import deque
from heapq import heappop, heappush
from typing import Protocol


class Frontier(Protocol):
    def push(self, turns: int, cell: int, is_brick: bool) -> None: ...

    def pop(self) -> tuple[int, int]: ...

    def __len__(self) -> int: ...


class Queue:
    def __init__(self) -> None:
        self._entries: deque[tuple[int, int]] = deque()

    def push(self, turns: int, cell: int, is_brick: bool) -> None:
        self._entries.append((turns, cell))

    def pop(self) -> tuple[int, int]:
        return self._entries.popleft()

    def __len__(self) -> int:
        return len(self._entries)


class Stack(Queue):
    def pop(self) -> tuple[int, int]:
        return self._entries.pop()


class BricksLastDeque(Queue):
    def push(self, turns: int, cell: int, is_brick: bool) -> None:
        (self._entries.append if is_brick else self._entries.appendleft)((turns, cell))


class TupleHeap:
    """Python's heap of (turns, row, column), which breaks ties by position."""

    def __init__(self) -> None:
        self._entries: list[tuple[int, int]] = []

    def push(self, turns: int, cell: int, is_brick: bool) -> None:
        heappush(self._entries, (turns, cell))

    def pop(self) -> tuple[int, int]:
        return heappop(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


class _Priority(int):
    """Carries a cell that takes no part in comparisons."""

    cell: int


class PriorityQueue:
    """That of C++. heapq sifts exactly as libstdc++ does, so ties come out in the same order."""

    sign = 1

    def __init__(self) -> None:
        self._entries: list[_Priority] = []

    def push(self, turns: int, cell: int, is_brick: bool) -> None:
        entry = _Priority(self.sign * turns)
        entry.cell = cell
        heappush(self._entries, entry)

    def pop(self) -> tuple[int, int]:
        entry = heappop(self._entries)
        return self.sign * entry, entry.cell

    def __len__(self) -> int:
        return len(self._entries)


class ReversedPriorityQueue(PriorityQueue):
    sign = -1
