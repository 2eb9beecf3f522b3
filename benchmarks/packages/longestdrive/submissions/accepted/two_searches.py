n = int(input())
neighbours = [[] for _ in range(n + 1)]
for _ in range(n - 1):
    a, b = map(int, input().split())
    neighbours[a].append(b)
    neighbours[b].append(a)


def farthest(start):
    distance, queue = {start: 0}, [start]
    for town in queue:
        for other in neighbours[town]:
            if other not in distance:
                distance[other] = distance[town] + 1
                queue.append(other)
    return queue[-1], distance[queue[-1]]


end, _ = farthest(1)
print(farthest(end)[1])
