# Uses the deque of 0-1 BFS on weights of 1 and 2.
from collections import deque


def fewest_turns(grid, rows, cols):
    start = divmod("".join(grid).index("Y"), cols)
    seen = {start}
    pending = deque([(0, *start)])
    while pending:
        turns, row, col = pending.popleft()
        if grid[row][col] == "T":
            return turns
        for r, c in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
            if 0 <= r < rows and 0 <= c < cols and grid[r][c] not in "SR" and (r, c) not in seen:
                seen.add((r, c))
                if grid[r][c] == "B":
                    pending.append((turns + 2, r, c))
                else:
                    pending.appendleft((turns + 1, r, c))
    return -1


while True:
    rows, cols = map(int, input().split())
    if rows == 0 and cols == 0:
        break
    grid = [input() for _ in range(rows)]
    print(fewest_turns(grid, rows, cols))
