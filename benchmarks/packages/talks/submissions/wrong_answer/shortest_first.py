talks = [tuple(map(int, input().split())) for _ in range(int(input()))]
chosen = []
for start, end in sorted(talks, key=lambda talk: talk[1] - talk[0]):
    if all(end <= other_start or other_end <= start for other_start, other_end in chosen):
        chosen.append((start, end))
print(len(chosen))
