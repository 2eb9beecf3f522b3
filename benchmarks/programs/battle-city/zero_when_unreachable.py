# Mistake: the answer starts as 0 and stays so when the target cannot be reached, instead of -1.
import sys
from heapq import heappop, heappush

PRICE = {"E": 1, "T": 1, "B": 2}


def main():
    words = iter(sys.stdin.read().split())
    for first in words:
        rows, cols = int(first), int(next(words))
        if rows == 0:
            break
        wide = cols + 1
        flat = "S" * wide + "".join(next(words) + "S" for _ in range(rows)) + "S" * wide
        done = [False] * len(flat)
        todo = [(0, flat.find("Y"))]
        result = 0
        while todo:
            turns, here = heappop(todo)
            if flat[here] == "T":
                result = turns
                break
            for there in (here - wide, here - 1, here + 1, here + wide):
                if not done[there] and flat[there] in PRICE:
                    done[there] = True
                    heappush(todo, (turns + PRICE[flat[there]], there))
        print(result)


if __name__ == "__main__":
    main()
