rows, columns = map(int, input().split())
grid = [list(input()) for _ in range(rows)]
islands = 0
for row in range(rows):
    for column in range(columns):
        if grid[row][column] != "#":
            continue
        islands += 1
        grid[row][column] = "."
        stack = [(row, column)]
        while stack:
            r, c = stack.pop()
            for y, x in ((r + 1, c), (r, c + 1), (r, c - 1), (r - 1, c)):
                if 0 <= y < rows and 0 <= x < columns and grid[y][x] == "#":
                    grid[y][x] = "."
                    stack.append((y, x))
print(islands)
