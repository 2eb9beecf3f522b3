talks = sorted(tuple(map(int, input().split())) for _ in range(int(input())))
most = []
for start, _ in talks:
    most.append(1 + max((most[i] for i in range(len(most)) if talks[i][1] <= start), default=0))
print(max(most))
