n = int(input())
readings = sorted(map(float, input().split()))
print(f"{readings[n // 2]:.6f}")
