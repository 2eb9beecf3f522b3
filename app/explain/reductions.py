"""Simpler versions of a map. All are valid for its problem."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from app.domain.grid import GridMap, MapFormat

# Up to this size, all single steps are few enough to try at once.
FINE_CELLS = 64


def complexity(map_format: MapFormat, grid: GridMap) -> tuple[int, int, int, int]:
    """Every reduction lowers this, so shrinking ends."""
    cells = "".join(grid.rows)
    counts = [cells.count(symbol) for symbol in map_format.ordinary_symbols]
    unusual = sum(rank * count for rank, count in enumerate(counts))
    return grid.area, sum(counts[1:]), sum(grid.parameters), unusual


def reductions(map_format: MapFormat, grid: GridMap, pieces: int) -> Iterator[GridMap]:
    """Cuts each side into that many pieces, and drops or clears one piece at a time."""
    own = complexity(map_format, grid)
    for candidate in _candidates(map_format, grid, pieces):
        if map_format.allows(candidate) and complexity(map_format, candidate) < own:
            yield candidate


def finest_pieces(grid: GridMap) -> int:
    return max(grid.height, grid.width)


def descendants(map_format: MapFormat, grid: GridMap, rng: Random, count: int) -> list[GridMap]:
    """All single steps, and about `count` maps that are several away; the simplest first.

    Several steps at once save runs, and cross places where each step alone would mend the fault.
    """
    steps = list(reductions(map_format, grid, finest_pieces(grid)))
    found = set(steps)
    parents = steps
    while parents and len(found) < len(steps) + count:
        parent = rng.choice(parents)
        further = list(reductions(map_format, parent, finest_pieces(parent)))
        new = [each for each in further if each not in found]
        chosen = rng.sample(new, min(len(new), 12))
        found.update(chosen)
        parents = [each for each in parents if each is not parent] + chosen
    return sorted(
        found, key=lambda each: (complexity(map_format, each), each.rows, each.parameters)
    )


def _candidates(map_format: MapFormat, grid: GridMap, pieces: int) -> Iterator[GridMap]:
    for smaller in _without_rows_or_columns(map_format, grid, pieces):
        yield smaller
        # A parameter is often a distance, which a smaller map shortens.
        yield from _with_lower_parameters(map_format, smaller, (1, 2))
    yield from _with_lower_parameters(map_format, grid, (32, 16, 8, 4, 2, 1))
    yield from _with_plainer_cells(map_format, grid, pieces)


def _spans(length: int, pieces: int) -> list[range]:
    size = -(-length // pieces)
    return [range(start, min(start + size, length)) for start in range(0, length, size)]


def _transposed(grid: GridMap) -> GridMap:
    return replace(grid, rows=tuple(map("".join, zip(*grid.rows, strict=True))))


def _without_rows_or_columns(
    map_format: MapFormat, grid: GridMap, pieces: int
) -> Iterator[GridMap]:
    for span in _spans(grid.height, pieces):
        yield from _without_rows(map_format, grid, span)
    turned = _transposed(grid)
    for span in _spans(turned.height, pieces):
        yield from map(_transposed, _without_rows(map_format, turned, span))


def _without_rows(map_format: MapFormat, grid: GridMap, span: range) -> Iterator[GridMap]:
    """A unique cell in the dropped rows moves to the row before them, or to the one after."""
    kept = [*grid.rows[: span.start], *grid.rows[span.stop :]]
    displaced = [
        (cell.symbol, row.index(cell.symbol))
        for cell in map_format.cells
        for row in grid.rows[span.start : span.stop]
        if cell.unique and cell.symbol in row
    ]
    if kept and not displaced:
        yield replace(grid, rows=tuple(kept))
        return
    for index in (span.start - 1, span.start):
        if 0 <= index < len(kept):
            row = list(kept[index])
            for symbol, column in displaced:
                free = [at for at, cell in enumerate(row) if cell in map_format.ordinary_symbols]
                if free:
                    row[min((abs(at - column), at) for at in free)[1]] = symbol
            yield replace(grid, rows=(*kept[:index], "".join(row), *kept[index + 1 :]))


def _with_lower_parameters(
    map_format: MapFormat, grid: GridMap, amounts: tuple[int, ...]
) -> Iterator[GridMap]:
    for index, (number, value) in enumerate(
        zip(map_format.parameters, grid.parameters, strict=True)
    ):
        for amount in amounts:
            if number.allows(value - amount):
                before, after = grid.parameters[:index], grid.parameters[index + 1 :]
                yield replace(grid, parameters=(*before, value - amount, *after))


def _with_plainer_cells(map_format: MapFormat, grid: GridMap, pieces: int) -> Iterator[GridMap]:
    ordinary = map_format.ordinary_symbols
    for rank, plainer in enumerate(ordinary[:-1] if grid.area <= FINE_CELLS else ordinary[:1]):
        table = str.maketrans(dict.fromkeys(ordinary[rank + 1 :], plainer))
        for row_span in _spans(grid.height, pieces):
            for span in _spans(grid.width, pieces):
                rows = list(grid.rows)
                for index in row_span:
                    row = rows[index]
                    cleared = row[span.start : span.stop].translate(table)
                    rows[index] = row[: span.start] + cleared + row[span.stop :]
                if tuple(rows) != grid.rows:
                    yield replace(grid, rows=tuple(rows))
