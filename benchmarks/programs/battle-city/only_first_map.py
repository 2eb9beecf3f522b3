# Mistake: there is no loop over the maps, so only the first is answered.
import heapq


def shortest(maze, m, n):
    for i in range(m):
        if "Y" in maze[i]:
            heap = [(0, i, maze[i].index("Y"))]
    while heap:
        d, x, y = heapq.heappop(heap)
        for a, b in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)):
            if 0 <= a < m and 0 <= b < n:
                if maze[a][b] == "T":
                    return d + 1
                if maze[a][b] == "E":
                    heapq.heappush(heap, (d + 1, a, b))
                elif maze[a][b] == "B":
                    heapq.heappush(heap, (d + 2, a, b))
                maze[a][b] = "#"
    return -1


m, n = map(int, input().split())
if m != 0:
    maze = [list(input()) for _ in range(m)]
    print(shortest(maze, m, n))
