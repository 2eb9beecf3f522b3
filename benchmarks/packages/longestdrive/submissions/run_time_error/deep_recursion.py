n = int(input())
neighbours = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    a, b = map(int, input().split())
    neighbours[a].append(b)
    neighbours[b].append(a)


def farthest(town, parent):
    best = (0, town)
    for other in neighbours[town]:
        if other != parent:
            distance, end = farthest(other, town)
            best = max(best, (distance + 1, end))
    return best


print(farthest(farthest(1, 0)[1], 0)[0])
