# Mistake: a brick becomes E when first looked at, so a later neighbour enters it for 1 turn.
import heapq
import sys


class Game:
    def __init__(self, lines):
        self.cells = [list(line) for line in lines]
        self.h = len(lines)
        self.w = len(lines[0])

    def locate(self, letter):
        for r, row in enumerate(self.cells):
            if letter in row:
                return r, row.index(letter)
        return None

    def play(self):
        cells = self.cells
        steps = [[10**9] * self.w for _ in range(self.h)]
        r, c = self.locate("Y")
        steps[r][c] = 0
        pq = [(0, r, c)]
        while pq:
            used, r, c = heapq.heappop(pq)
            if cells[r][c] == "T":
                return used
            for dr, dc in [(0, -1), (-1, 0), (0, 1), (1, 0)]:
                nr, nc = r + dr, c + dc
                if nr < 0 or nc < 0 or nr >= self.h or nc >= self.w or cells[nr][nc] in "SR":
                    continue
                total = used + 1
                if cells[nr][nc] == "B":
                    total += 1
                    cells[nr][nc] = "E"
                if total < steps[nr][nc]:
                    steps[nr][nc] = total
                    heapq.heappush(pq, (total, nr, nc))
        return -1


while True:
    size = sys.stdin.readline().split()
    if size == ["0", "0"]:
        break
    print(Game([sys.stdin.readline().strip() for _ in range(int(size[0]))]).play())
