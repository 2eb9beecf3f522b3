n, q = map(int, input().split())
stock = list(map(int, input().split()))
for _ in range(q):
    kind, *rest = input().split()
    numbers = list(map(int, rest))
    if kind == "set":
        stock[numbers[0] - 1] = numbers[1]
    elif kind == "clear":
        stock[numbers[0] - 1] = 0
    else:
        print(sum(stock[numbers[0] - 1 : numbers[1]]))
