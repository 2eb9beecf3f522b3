def is_balanced(text):
    for opener, closer in ("()", "[]", "{}"):
        depth = 0
        for char in text:
            depth += (char == opener) - (char == closer)
            if depth < 0:
                return False
        if depth:
            return False
    return True


for _ in range(int(input())):
    print("yes" if is_balanced(input()) else "no")
