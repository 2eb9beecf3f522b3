while int(input()):
    scores = sorted(set(map(int, input().split())))
    print(scores[-2])
