n = int(input())
values = list(map(int, input().split()))
best, total, lowest = values[0], 0, 0
for i in range(n):
    total += values[i]
    best = max(best, total - lowest)
    lowest = min(lowest, total)
print(best)
