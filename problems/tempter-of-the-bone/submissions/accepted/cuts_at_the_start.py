# Applies the three cuts once, before the search, and none within it.
def walk(row, col, left):
    if left == 0:
        return (row, col) == door
    visited[row][col] = True
    for dr, dc in ((1, 0), (0, 1), (-1, 0), (0, -1)):
        r, c = row + dr, col + dc
        inside = 0 <= r < rows and 0 <= c < cols
        if inside and grid[r][c] != "X" and not visited[r][c] and walk(r, c, left - 1):
            return True
    visited[row][col] = False
    return False


while True:
    rows, cols, steps = map(int, input().split())
    if rows == 0:
        break
    grid = [input() for _ in range(rows)]
    cells = "".join(grid)
    start = divmod(cells.index("S"), cols)
    door = divmod(cells.index("D"), cols)
    visited = [[False] * cols for _ in range(rows)]
    slack = steps - abs(start[0] - door[0]) - abs(start[1] - door[1])
    possible = slack >= 0 and slack % 2 == 0 and steps < rows * cols - cells.count("X")
    print("YES" if possible and walk(*start, steps) else "NO")
