OPENER = {")": "(", "]": "[", "}": "{"}


def is_balanced(text):
    stack = []
    for char in text:
        if char not in OPENER:
            stack.append(char)
        elif not stack or stack.pop() != OPENER[char]:
            return False
    return True


for _ in range(int(input())):
    print("yes" if is_balanced(input()) else "no")
