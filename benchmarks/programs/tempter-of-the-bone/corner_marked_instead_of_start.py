# Mistake: the top left corner is marked as visited at the outset, instead of the start.
import sys

MOVES = [(-1, 0), (1, 0), (0, -1), (0, 1)]


def solve(n, m, total, rows):
    text = "".join(rows)
    sr, sc = divmod(text.index("S"), m)
    er, ec = divmod(text.index("D"), m)
    if n * m - text.count("X") <= total or (total - sr - sc - er - ec) % 2 == 1:
        return False
    vis = [[False] * m for _ in range(n)]
    vis[0][0] = True

    def dfs(r, c, rest):
        if r == er and c == ec:
            return rest == 0
        if abs(r - er) + abs(c - ec) > rest:
            return False
        for dr, dc in MOVES:
            a, b = r + dr, c + dc
            if 0 <= a < n and 0 <= b < m and not vis[a][b] and rows[a][b] != "X":
                vis[a][b] = True
                if dfs(a, b, rest - 1):
                    return True
                vis[a][b] = False
        return False

    return dfs(sr, sc, total)


data = sys.stdin.read().split()
pos = 0
while data[pos] != "0":
    n, m, total = int(data[pos]), int(data[pos + 1]), int(data[pos + 2])
    print("YES" if solve(n, m, total, data[pos + 3 : pos + 3 + n]) else "NO")
    pos += 3 + n
