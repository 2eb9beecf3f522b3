"""How much of one case's time Dijkstra's algorithm in Python may need for a map."""

from app.domain.grid import GridMap

# Two maps of the largest size, with time to spare.
CELLS_PER_CASE = 185_000
# Many programs clear full-size arrays for each map, however small it is.
MAPS_PER_CASE = 400


def effort(grid: GridMap) -> float:
    return 1 / MAPS_PER_CASE + grid.area / CELLS_PER_CASE
