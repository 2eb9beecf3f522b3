talks = [tuple(map(int, input().split())) for _ in range(int(input()))]
free_at, heard = -1, 0
for start, end in sorted(talks, key=lambda talk: talk[1]):
    if start > free_at:
        heard += 1
        free_at = end
print(heard)
