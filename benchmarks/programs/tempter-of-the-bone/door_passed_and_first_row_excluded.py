# Mistakes: the door can be crossed and revisited, and row 0 is never entered (0 < r for 0 <= r).
class Maze:
    def __init__(self, lines):
        self.lines = lines
        self.gone = set()
        self.size = 0
        for r in range(len(lines)):
            for c in range(len(lines[r])):
                if lines[r][c] == "S":
                    self.start = (r, c)
                elif lines[r][c] == "D":
                    self.door = (r, c)
                if lines[r][c] != "X":
                    self.size += 1

    def is_open(self, r, c):
        return 0 < r < len(self.lines) and 0 <= c < len(self.lines[0]) and self.lines[r][c] != "X"

    def escape(self, r, c, t):
        away = abs(r - self.door[0]) + abs(c - self.door[1])
        if away == 0 and t == 0:
            return True
        if away > t or (t - away) % 2 == 1:
            return False
        if away != 0:
            self.gone.add((r, c))
        for r2, c2 in [(r, c - 1), (r + 1, c), (r, c + 1), (r - 1, c)]:
            if (r2, c2) not in self.gone and self.is_open(r2, c2) and self.escape(r2, c2, t - 1):
                return True
        self.gone.discard((r, c))
        return False


header = input().split()
while header != ["0", "0", "0"]:
    maze = Maze([input() for _ in range(int(header[0]))])
    t = int(header[2])
    if t < maze.size and maze.escape(maze.start[0], maze.start[1], t):
        print("YES")
    else:
        print("NO")
    header = input().split()
