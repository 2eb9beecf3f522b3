n, m = map(int, input().split())
later = [[] for _ in range(n + 1)]
waiting = [0] * (n + 1)
for _ in range(m):
    a, b = map(int, input().split())
    later[a].append(b)
    waiting[b] += 1
order = [course for course in range(1, n + 1) if later[course] and not waiting[course]]
for course in order:
    for other in later[course]:
        waiting[other] -= 1
        if not waiting[other]:
            order.append(other)
print(*order)
