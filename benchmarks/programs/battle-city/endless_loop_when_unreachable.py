# Mistake: the loop over turns ends only at the target, so it never ends if that is out of reach.
def count_turns(area, tank):
    now, soon, later = [tank], [], []
    turn = 0
    while True:
        turn += 1
        for y, x in now:
            for j, i in ((y, x + 1), (y, x - 1), (y + 1, x), (y - 1, x)):
                what = area[j][i]
                if what == "T":
                    return turn
                if what == "E":
                    soon.append((j, i))
                if what == "B":
                    later.append((j, i))
                area[j][i] = "S"
        now, soon, later = soon, later, []


a, b = [int(v) for v in input().split()]
while a > 0:
    area = [["S"] * (b + 2)]
    for k in range(1, a + 1):
        text = "S" + input() + "S"
        if "Y" in text:
            tank = (k, text.find("Y"))
        area.append(list(text))
    area.append(["S"] * (b + 2))
    print(count_turns(area, tank))
    a, b = [int(v) for v in input().split()]
