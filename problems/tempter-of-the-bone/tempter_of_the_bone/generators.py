"""The kinds of map. Each is valid at any allowed size, and takes its shape from the `Random`."""

from collections.abc import Callable
from random import Random

from app.domain.grid import GridMap
from app.problems.authoring import Generator

from .canvas import Cell, all_cells, distance, draw, neighbours

MakeMap = Callable[[Random, int, int], GridMap]

MAX_STEPS = 49


def _layout(rng: Random, rows: int, columns: int, share: float) -> tuple[Cell, Cell, set[Cell]]:
    """A start, a door, and walls on about that share of the other cells."""
    start, door, *others = rng.sample(all_cells(rows, columns), rows * columns)
    return start, door, {cell for cell in others if rng.random() < share}


def _plausible_steps(rng: Random, start: Cell, door: Cell, free_cells: int) -> int:
    """A number of steps that the three classic cuts let through, if there is one."""
    shortest = distance(start, door)
    return rng.randrange(shortest, max(free_cells, shortest + 1), 2)


def _wander(rng: Random, rows: int, columns: int) -> list[Cell]:
    """A walk of one step or more that goes on until it is stuck."""
    unvisited = set(all_cells(rows, columns))
    walk = [(rng.randrange(rows), rng.randrange(columns))]
    while True:
        unvisited.remove(walk[-1])
        choices = [cell for cell in neighbours(walk[-1]) if cell in unvisited]
        if not choices:
            return walk
        walk.append(rng.choice(choices))


def _off(walk: list[Cell], rows: int, columns: int) -> list[Cell]:
    return [cell for cell in all_cells(rows, columns) if cell not in walk]


def scattered(rng: Random, rows: int, columns: int) -> GridMap:
    start, door, walls = _layout(rng, rows, columns, rng.uniform(0.1, 0.35))
    steps = _plausible_steps(rng, start, door, rows * columns - len(walls))
    return draw(rows, columns, start, door, walls, steps)


def any_time(rng: Random, rows: int, columns: int) -> GridMap:
    start, door, walls = _layout(rng, rows, columns, rng.uniform(0, 0.5))
    return draw(rows, columns, start, door, walls, rng.randint(1, rows * columns + 2))


def open_room(rng: Random, rows: int, columns: int) -> GridMap:
    start, door, walls = _layout(rng, rows, columns, 0)
    steps = _plausible_steps(rng, start, door, rows * columns)
    return draw(rows, columns, start, door, walls, steps)


def winding_walk(rng: Random, rows: int, columns: int) -> GridMap:
    walk = _wander(rng, rows, columns)
    walk = walk[: rng.randint(max(2, len(walk) // 2), len(walk))]
    walls = {cell for cell in _off(walk, rows, columns) if rng.random() < 0.5}
    return draw(rows, columns, walk[0], walk[-1], walls, len(walk) - 1)


def full_tour(rng: Random, rows: int, columns: int) -> GridMap:
    walk = _wander(rng, rows, columns)
    return draw(rows, columns, walk[0], walk[-1], _off(walk, rows, columns), len(walk) - 1)


def near_miss(rng: Random, rows: int, columns: int) -> GridMap:
    walk = _wander(rng, rows, columns)
    start, door = rng.sample(walk, 2)
    longest = len(walk) - 1 - (len(walk) - 1 - distance(start, door)) % 2
    steps = max(longest - rng.choice((0, 2)), distance(start, door))
    return draw(rows, columns, start, door, _off(walk, rows, columns), steps)


def next_door(rng: Random, rows: int, columns: int) -> GridMap:
    start, door, *_ = _wander(rng, rows, columns)
    walls = {cell for cell in _off([start, door], rows, columns) if rng.random() < 0.3}
    steps = _plausible_steps(rng, start, door, min(rows * columns - len(walls), 12))
    return draw(rows, columns, start, door, walls, steps)


def two_rooms(rng: Random, rows: int, columns: int) -> GridMap:
    start, door, _ = _layout(rng, rows, columns, 0)
    axis = rng.randrange(2)
    line = rng.randint(1, max(1, (rows, columns)[axis] - 2))
    partition = [cell for cell in all_cells(rows, columns) if cell[axis] == line]
    walls = set(rng.sample(partition, len(partition) - rng.randint(0, 1))) - {start, door}
    steps = _plausible_steps(rng, start, door, rows * columns - len(walls))
    return draw(rows, columns, start, door, walls, steps)


def wrong_parity(rng: Random, rows: int, columns: int) -> GridMap:
    start, door, walls = _layout(rng, rows, columns, 0)
    area = rows * columns
    late = [t for t in range(max(1, area - 6), area) if (t - distance(start, door)) % 2]
    return draw(rows, columns, start, door, walls, rng.choice(late))


def too_long(rng: Random, rows: int, columns: int) -> GridMap:
    start, door, walls = _layout(rng, rows, columns, 0)
    # Two above the number of cells, so that a cut that is a little too cautious still applies.
    candidates = range(rows * columns + 2, MAX_STEPS + 1)
    steps = rng.choice([t for t in candidates if (t - distance(start, door)) % 2 == 0])
    return draw(rows, columns, start, door, walls, steps)


GENERATORS = (
    Generator(
        "scattered",
        "Random walls, and a time that needs a search",
        "墙随机分布，时间需要搜索才能判断",
        scattered,
    ),
    Generator("any-time", "Random walls and a random time", "墙和时间都随机", any_time),
    Generator("open-room", "No walls", "没有墙", open_room),
    Generator(
        "winding-walk", "A winding walk arrives on time", "一条曲折的路恰好准时到达", winding_walk
    ),
    Generator("full-tour", "The walk must use every cell", "必须走遍所有格子", full_tour),
    Generator(
        "near-miss", "The walk would need nearly every cell", "几乎要走遍所有格子", near_miss
    ),
    Generator("next-door", "The door is beside the start", "门就在起点旁边", next_door),
    Generator(
        "two-rooms", "A partition with at most one gap", "一道至多有一个缺口的隔墙", two_rooms
    ),
    Generator(
        "wrong-parity",
        "No walls, and a long time of the wrong parity",
        "没有墙，时间很长且奇偶性不符",
        wrong_parity,
    ),
    Generator(
        "too-long", "No walls, and more steps than cells", "没有墙，步数多于格子数", too_long
    ),
)
