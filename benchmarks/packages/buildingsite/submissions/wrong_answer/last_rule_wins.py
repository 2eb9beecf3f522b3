n, m = map(int, input().split())
days = [0, *map(int, input().split())]
later = [[] for _ in range(n + 1)]
waiting = [0] * (n + 1)
for _ in range(m):
    a, b = map(int, input().split())
    later[a].append(b)
    waiting[b] += 1
start = [0] * (n + 1)
order = [task for task in range(1, n + 1) if not waiting[task]]
for task in order:
    for other in later[task]:
        start[other] = start[task] + days[task]
        waiting[other] -= 1
        if not waiting[other]:
            order.append(other)
print(max(start[task] + days[task] for task in order))
