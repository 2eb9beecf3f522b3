rows, columns = map(int, input().split())
toll = [list(map(int, input().split())) for _ in range(rows)]
r = c = 0
paid = toll[0][0]
while (r, c) != (rows - 1, columns - 1):
    if c == columns - 1 or (r < rows - 1 and toll[r + 1][c] < toll[r][c + 1]):
        r += 1
    else:
        c += 1
    paid += toll[r][c]
print(paid)
