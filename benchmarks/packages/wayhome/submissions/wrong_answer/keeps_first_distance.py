import heapq

n, m = map(int, input().split())
roads = [[] for _ in range(n + 1)]
for _ in range(m):
    a, b, length = map(int, input().split())
    roads[a].append((b, length))
    roads[b].append((a, length))
distance, heap = {1: 0}, [(0, 1)]
while heap:
    so_far, town = heapq.heappop(heap)
    if so_far > distance[town]:
        continue
    for other, length in roads[town]:
        if other not in distance:
            distance[other] = so_far + length
            heapq.heappush(heap, (so_far + length, other))
print(distance.get(n, -1))
