# Prints 0 in place of -1.
import heapq


def fewest_turns(grid, rows, cols):
    start_r, start_c = divmod("".join(grid).index("Y"), cols)
    best = [[float("inf")] * cols for _ in range(rows)]
    best[start_r][start_c] = 0
    pending = [(0, start_r, start_c)]
    while pending:
        turns, row, col = heapq.heappop(pending)
        if grid[row][col] == "T":
            return turns
        for dr, dc in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            r, c = row + dr, col + dc
            if 0 <= r < rows and 0 <= c < cols and grid[r][c] not in "SR":
                total = turns + (2 if grid[r][c] == "B" else 1)
                if total < best[r][c]:
                    best[r][c] = total
                    heapq.heappush(pending, (total, r, c))
    return 0


while True:
    rows, cols = map(int, input().split())
    if rows == 0 and cols == 0:
        break
    grid = [input() for _ in range(rows)]
    print(fewest_turns(grid, rows, cols))
