for _ in range(int(input())):
    text, before = input(), None
    while text != before:
        before = text
        text = text.replace("()", "").replace("[]", "").replace("{}", "")
    print("no" if text else "yes")
