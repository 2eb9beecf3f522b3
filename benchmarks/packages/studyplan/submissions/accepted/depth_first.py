n, m = map(int, input().split())
needs = [[] for _ in range(n + 1)]
for _ in range(m):
    a, b = map(int, input().split())
    needs[b].append(a)
seen, order = set(), []


def take(course):
    if course not in seen:
        seen.add(course)
        for other in needs[course]:
            take(other)
        order.append(course)


for course in range(n, 0, -1):
    take(course)
print(*order)
