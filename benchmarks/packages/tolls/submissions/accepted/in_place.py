rows, columns = map(int, input().split())
cost = [list(map(int, input().split())) for _ in range(rows)]
for r in range(rows):
    for c in range(columns):
        if r and c:
            cost[r][c] += min(cost[r - 1][c], cost[r][c - 1])
        elif r:
            cost[r][c] += cost[r - 1][c]
        elif c:
            cost[r][c] += cost[r][c - 1]
print(cost[-1][-1])
