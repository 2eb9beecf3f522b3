import sys
from pathlib import Path


def reject(why):
    Path(sys.argv[3], "judgemessage.txt").write_text(why)
    sys.exit(43)


n, m, *ends = Path(sys.argv[1]).read_bytes().split()
order = sys.stdin.buffer.read().split()
if sorted(order) != sorted(b"%d" % course for course in range(1, int(n) + 1)):
    reject("Each course must stand once.")
place = {course: index for index, course in enumerate(order)}
for a, b in zip(ends[::2], ends[1::2], strict=True):
    if place[a] > place[b]:
        reject(f"{int(a)} must come before {int(b)}.")
sys.exit(42)
