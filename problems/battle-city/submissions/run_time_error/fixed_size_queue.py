# Cells enter its queue more than once, so one entry for each cell is too few.
INF = 10**9
queue = [None] * 90005


def fewest_turns(grid, rows, cols):
    start_r, start_c = divmod("".join(grid).index("Y"), cols)
    target_r, target_c = divmod("".join(grid).index("T"), cols)
    best = [[INF] * cols for _ in range(rows)]
    best[start_r][start_c] = 0
    queue[0] = (start_r, start_c)
    head, tail = 0, 1
    while head < tail:
        row, col = queue[head]
        head += 1
        for r, c in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
            if 0 <= r < rows and 0 <= c < cols and grid[r][c] not in "SR":
                total = best[row][col] + (2 if grid[r][c] == "B" else 1)
                if total < best[r][c]:
                    best[r][c] = total
                    queue[tail] = (r, c)
                    tail += 1
    return -1 if best[target_r][target_c] == INF else best[target_r][target_c]


while True:
    rows, cols = map(int, input().split())
    if rows == 0 and cols == 0:
        break
    grid = [input() for _ in range(rows)]
    print(fewest_turns(grid, rows, cols))
