# Mistake: reaching the door before second T also counts as an escape.
def run(x, y, t):
    if (x, y) == door:
        return t <= limit
    if t + abs(x - door[0]) + abs(y - door[1]) > limit:
        return False
    ground.remove((x, y))
    for p in ((x, y + 1), (x + 1, y), (x, y - 1), (x - 1, y)):
        if p in ground and run(p[0], p[1], t + 1):
            return True
    ground.add((x, y))
    return False


while True:
    n, m, limit = map(int, input().split())
    if n == 0:
        break
    ground = set()
    for i in range(n):
        for j, ch in enumerate(input()):
            if ch != "X":
                ground.add((i, j))
            if ch == "S":
                dog = (i, j)
            if ch == "D":
                door = (i, j)
    if limit >= len(ground) or (sum(dog) + sum(door) + limit) % 2:
        print("NO")
    else:
        print("YES" if run(dog[0], dog[1], 0) else "NO")
