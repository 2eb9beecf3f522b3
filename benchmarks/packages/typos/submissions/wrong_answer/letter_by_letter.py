a, b = input(), input()
print(sum(x != y for x, y in zip(a, b, strict=False)) + abs(len(a) - len(b)))
