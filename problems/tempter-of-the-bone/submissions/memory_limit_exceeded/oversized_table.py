# Builds a table of 128 MB, far larger than any map.
def walk(row, col, left):
    if (row, col) == door:
        return left == 0
    slack = left - abs(row - door[0]) - abs(col - door[1])
    if slack < 0 or slack % 2 != 0:
        return False
    visited[row][col] = True
    for dr, dc in ((1, 0), (0, 1), (-1, 0), (0, -1)):
        r, c = row + dr, col + dc
        inside = 0 <= r < rows and 0 <= c < cols
        if inside and grid[r][c] != "X" and not visited[r][c] and walk(r, c, left - 1):
            return True
    visited[row][col] = False
    return False


visited = [[False] * 4000 for _ in range(4000)]
while True:
    rows, cols, steps = map(int, input().split())
    if rows == 0:
        break
    grid = [input() for _ in range(rows)]
    cells = "".join(grid)
    start = divmod(cells.index("S"), cols)
    door = divmod(cells.index("D"), cols)
    for r in range(rows):
        visited[r][:cols] = [False] * cols
    escaped = steps < rows * cols - cells.count("X") and walk(*start, steps)
    print("YES" if escaped else "NO")
