for _ in range(int(input())):
    n, amount = map(int, input().split())
    coins = list(map(int, input().split()))
    fewest = [0] + [10**9] * amount
    for coin in coins:
        for value in range(coin, amount + 1):
            fewest[value] = min(fewest[value], fewest[value - coin] + 1)
    print(fewest[amount] if fewest[amount] < 10**9 else -1)
