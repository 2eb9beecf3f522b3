"""The kinds of map. Each is valid at any allowed size, and takes its shape from the `Random`."""

from collections.abc import Callable
from random import Random

from app.domain.grid import GridMap
from app.problems.authoring import Generator

from .canvas import Cell, any_two_cells, far_apart_cells, filled, finish, scattered, transposed

MakeMap = Callable[[Random, int, int], GridMap]


def either_way(make: MakeMap) -> MakeMap:
    """For a shape that is drawn along the rows: half of the time it runs along the columns."""

    def make_either_way(rng: Random, rows: int, columns: int) -> GridMap:
        if rng.random() < 0.5:
            return make(rng, rows, columns)
        return transposed(make(rng, columns, rows))

    return make_either_way


def mixed(rng: Random, rows: int, columns: int) -> GridMap:
    weights = {"E": rng.uniform(2, 6), "B": rng.uniform(1, 5), "S": rng.random(), "R": rng.random()}
    return finish(rng, scattered(rng, rows, columns, weights), *any_two_cells(rng, rows, columns))


def open_field(rng: Random, rows: int, columns: int) -> GridMap:
    return finish(rng, filled(rows, columns, "E"), *any_two_cells(rng, rows, columns))


def solid_bricks(rng: Random, rows: int, columns: int) -> GridMap:
    return finish(rng, filled(rows, columns, "B"), *any_two_cells(rng, rows, columns))


def brick_field(rng: Random, rows: int, columns: int) -> GridMap:
    bricks = rng.uniform(0.3, 0.7)
    canvas = scattered(rng, rows, columns, {"E": 1 - bricks, "B": bricks})
    return finish(rng, canvas, *far_apart_cells(rng, rows, columns))


def obstacles(rng: Random, rows: int, columns: int) -> GridMap:
    weights = {"E": 4, "B": 3, "S": rng.uniform(1, 2.5), "R": rng.uniform(1, 2.5)}
    return finish(rng, scattered(rng, rows, columns, weights), *any_two_cells(rng, rows, columns))


@either_way
def rivers(rng: Random, rows: int, columns: int) -> GridMap:
    canvas = scattered(rng, rows, columns, {"E": 3, "B": 1})
    for row in range(1, rows - 1, rng.randint(2, 5)):
        canvas[row] = ["R"] * columns
        for _ in range(rng.randint(1, 2)):
            canvas[row][rng.randrange(columns)] = rng.choice("EB")
    return finish(rng, canvas, (0, rng.randrange(columns)), (rows - 1, rng.randrange(columns)))


@either_way
def cut_off(rng: Random, rows: int, columns: int) -> GridMap:
    canvas = scattered(rng, rows, columns, {"E": 2, "B": 1})
    # The barrier may slant, since the tank cannot slip between two cells that share a corner.
    column = rng.randint(1, max(1, columns - 2))
    for row in range(rows - 1):
        canvas[row][column] = rng.choice("SR")
        column = max(1, min(columns - 2, column + rng.randint(-1, 1)))
    canvas[-1][column if columns > 2 else 0] = rng.choice("SR")
    if columns == 2:
        canvas[-2][1] = rng.choice("SR")
    return finish(rng, canvas, (rng.randrange(rows - 1), 0), (rows - 1, columns - 1))


def maze(rng: Random, rows: int, columns: int) -> GridMap:
    canvas = scattered(rng, rows, columns, {"S": 6, "R": 2, "B": rng.uniform(0, 1)})
    trail = [(0, 0)]
    dug = {(0, 0)}
    while trail:
        row, column = trail[-1]
        rooms = [
            (r, c)
            for r, c in ((row - 2, column), (row + 2, column), (row, column - 2), (row, column + 2))
            if 0 <= r < rows and 0 <= c < columns and (r, c) not in dug
        ]
        if not rooms:
            trail.pop()
            continue
        r, c = rng.choice(rooms)
        canvas[r][c] = "E"
        canvas[(row + r) // 2][(column + c) // 2] = rng.choice("EEB")
        dug.add((r, c))
        trail.append((r, c))
    # An even side leaves a strip beyond the last room, through which the target is reached.
    canvas[(rows - 1) // 2 * 2][columns - 1] = "E"
    return finish(rng, canvas, (0, 0), (rows - 1, columns - 1))


@either_way
def row_snake(rng: Random, rows: int, columns: int) -> GridMap:
    canvas = scattered(rng, rows, columns, {"E": rng.uniform(0.05, 1), "B": 1})
    for turn, row in enumerate(range(1, rows, 2)):
        canvas[row] = rng.choices("SR", k=columns)
        gap = rng.randint(0, columns // 20)
        canvas[row][gap if turn % 2 else columns - 1 - gap] = "B"
    last_lane = (rows - 1) // 2 * 2
    return finish(rng, canvas, (0, 0), (last_lane, rng.randrange(1, columns)))


def diagonal_snake(rng: Random, rows: int, columns: int) -> GridMap:
    """Staircases of bricks fill two thirds of the map, where straight lanes fill only half."""
    canvas = filled(rows, columns, "B")
    # A fixed ceiling on the empty cells keeps the answer above 100,000 at the largest size.
    for _ in range(rng.randint(0, rows * columns // 20)):
        canvas[rng.randrange(rows)][rng.randrange(columns)] = "E"
    for turn, diagonal in enumerate(range(rng.randint(1, 3), rows + columns - 2, 3)):
        wall: list[Cell] = [
            (row, diagonal - row) for row in range(rows) if 0 <= diagonal - row < columns
        ]
        gap = rng.randint(0, len(wall) // 100)
        del wall[gap if turn % 2 else -1 - gap]
        material = rng.choice("SR")
        for row, column in wall:
            canvas[row][column] = material
    return finish(rng, canvas, (0, 0), (rows - 1, columns - 1))


@either_way
def detours(rng: Random, rows: int, columns: int) -> GridMap:
    """The only way out of the start is past forks where more moves take fewer turns.

    A first-in, first-out search learns of each saving too late, and floods the whole field again.
    """
    canvas = scattered(rng, rows, columns, {"E": 1, "B": rng.uniform(0.5, 1.5)})
    lane, bypass = "E", "E"
    for _ in range(rng.randint(3, 4)):
        bricks = rng.randint(3, 5)
        if len(lane) + bricks + 1 > columns:
            break
        lane += "B" * bricks + "E"
        bypass += "E" * (bricks + 1)
        if len(lane) + 2 > columns:
            break
        lane += "EE"
        bypass += "SE"
    canvas[0][: len(lane)] = lane
    canvas[1][: len(bypass)] = bypass
    if rows > 2 and len(lane) < columns:
        canvas[2][: len(lane)] = "S" * len(lane)
        canvas[1][len(lane)] = "S" if len(lane) + 1 < columns else "E"
    return finish(rng, canvas, (0, 0), (rows - 1, columns - 1))


GENERATORS = (
    Generator("mixed", "All kinds of cell, at random", "各种格子随机分布", mixed),
    Generator("open-field", "Nothing in the way", "没有任何障碍", open_field),
    Generator("solid-bricks", "Bricks everywhere", "全是砖墙", solid_bricks),
    Generator(
        "brick-field",
        "Bricks and empty cells, with the target far away",
        "砖墙与空地混杂，目标在远处",
        brick_field,
    ),
    Generator(
        "obstacles",
        "So much steel and water that there may be no route",
        "钢墙和河流很多，可能无路可走",
        obstacles,
    ),
    Generator("rivers", "Rivers with few crossings", "只有少数渡口的河流", rivers),
    Generator("cut-off", "A barrier cuts off the target", "目标被屏障完全隔开", cut_off),
    Generator("maze", "A maze with some walls of brick", "部分墙是砖墙的迷宫", maze),
    Generator("row-snake", "One long lane, back and forth", "来回折返的一条长路", row_snake),
    Generator(
        "diagonal-snake",
        "A slanting lane of bricks, for the largest answers",
        "斜向折返的砖墙长路，答案最大",
        diagonal_snake,
    ),
    Generator(
        "detours",
        "Forks where the longer way takes fewer turns",
        "绕远反而更省回合的岔路",
        detours,
    ),
)
