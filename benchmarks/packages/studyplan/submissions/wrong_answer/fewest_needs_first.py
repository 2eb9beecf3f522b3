n, m = map(int, input().split())
needs = [[] for _ in range(n + 1)]
for _ in range(m):
    a, b = map(int, input().split())
    needs[b].append(a)
print(*sorted(range(1, n + 1), key=lambda course: len(needs[course])))
