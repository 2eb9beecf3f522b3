while int(input()):
    scores = sorted(map(int, input().split()))
    print(scores[-2] if len(scores) > 1 else "none")
