# Mistake: the distance cut is reversed: it gives up when more time is left than the distance.
from sys import stdin


def search(board, width, at, goal, time_left):
    if at == goal:
        return time_left == 0
    distance = abs(at // width - goal // width) + abs(at % width - goal % width)
    if distance < time_left:
        return False
    if time_left == 0 or (time_left + distance) % 2 != 0:
        return False
    board[at] = "X"
    for to in (at + 1, at - 1, at + width, at - width):
        if board[to] != "X" and search(board, width, to, goal, time_left - 1):
            return True
    board[at] = "."
    return False


def main():
    answers = []
    for line in stdin:
        height, width, seconds = (int(word) for word in line.split())
        if height == 0:
            break
        width += 2
        board = ["X"] * width
        for _ in range(height):
            board += "X" + next(stdin).rstrip() + "X"
        board += "X" * width
        enough = board.count(".") + 1 >= seconds
        if enough and search(board, width, board.index("S"), board.index("D"), seconds):
            answers.append("YES")
        else:
            answers.append("NO")
    print("\n".join(answers))


main()
