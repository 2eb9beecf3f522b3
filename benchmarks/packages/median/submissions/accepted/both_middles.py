n = int(input())
readings = sorted(map(float, input().split()))
print(f"{(readings[(n - 1) // 2] + readings[n // 2]) / 2:.6f}")
