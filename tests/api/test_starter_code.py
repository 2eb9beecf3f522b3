"""Code that a problem hands out makes no pair in the similarity report."""

import html
import textwrap

import pytest

from tests.support.packages import imported, modern, send_package, zipped

STARTER = """import sys

def read_graph(stream):
    count, edges = map(int, stream.readline().split())
    near = [[] for _ in range(count + 1)]
    for _ in range(edges):
        a, b, cost = map(int, stream.readline().split())
        if a < 1 or b < 1 or max(a, b) > count:
            raise ValueError(a, b)
        near[a].append((b, cost))
        near[b].append((a, cost))
    return near

def answer(near):
    pass  # 请补全

print(answer(read_graph(sys.stdin)), file=sys.stdout, flush=True)
"""
SEARCH = """seen, stack, total = {1}, [1], 0
    while stack:
        node = stack.pop()
        for other, cost in sorted(near[node], key=lambda edge: -edge[1]):
            if other not in seen and cost % 2 == 0:
                seen.add(other)
                stack += [other] * (len(near[other]) > 1)
                total += cost * node
    return total - len(seen)"""
BODIES = ["return max(map(len, near))", SEARCH, SEARCH.replace("seen", "v")]
STATEMENT = "statement/problem.en.md"
PLACES = {
    "attached": {"attachments/start.py": STARTER.encode("gbk")},
    "as-text": {"attachments/start.txt": STARTER.encode("utf-16"), "attachments/a.zip": b"PK"},
    "zipped": {"attachments/kit.zip": zipped({"kit/src/start.py": STARTER})},
    "included": {"include/python3/helpers.py": STARTER},
    "exercise": {"exercise/python3/starter.py": STARTER},
    "fenced": {STATEMENT: f"Don't change this:\n\n```\n{STARTER}```\n"},
    "indented": {STATEMENT: "Begin with:\n\n" + textwrap.indent(STARTER, "    ")},
    "in-html": {STATEMENT: f"<pre><code>{html.escape(STARTER)}</code></pre>\n"},
}
NO_PROGRAMS = {"submissions/accepted/sum.py": None}

pytestmark = pytest.mark.in_process


def submit_all(server, slug):
    """The last two are alike beyond the starter code."""
    sources = [STARTER.replace("pass", body) for body in BODIES]
    return [
        server.new_user().submit(slug, language="python", source=each)["id"] for each in sources
    ]


def pairs(server, slug):
    found = server.admin.get(f"/problems/{slug}/similarity?threshold=20").raise_for_status().json()
    return {
        (each["left"]["submission_id"], each["right"]["submission_id"]): each["score"]
        for each in found["items"]
    }


def package(changes=None):
    return modern(NO_PROGRAMS | (changes or {}))


@pytest.mark.parametrize("place", PLACES)
def test_only_the_students_own_code_makes_a_pair(server, place):
    imported(server.admin, place, package(PLACES[place]))
    *_, original, copy = submit_all(server, place)
    assert pairs(server, place) == {(original, copy): 100}


def test_starter_code_counts_from_when_it_is_attached_and_after_it_is_withdrawn(server):
    imported(server.admin, "later", package())
    own, original, copy = submit_all(server, "later")
    assert pairs(server, "later")[own, original] > 70
    for files in (package(PLACES["attached"]), package()):
        send_package(server.admin, "later", files).raise_for_status()
    assert pairs(server, "later") == {(original, copy): 100}

    keys = {"left": original, "right": copy}
    [match] = server.admin.get("/problems/later/similarity/pair", params=keys).json()["matches"]
    assert (match["left"]["first"], match["left"]["last"]) == (15, 23)
