OPENER = {")": "(", "]": "[", "}": "{"}
stack = []


def is_balanced(text):
    for char in text:
        if char not in OPENER:
            stack.append(char)
        elif not stack or stack.pop() != OPENER[char]:
            return False
    return not stack


for _ in range(int(input())):
    print("yes" if is_balanced(input()) else "no")
