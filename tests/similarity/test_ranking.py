import re
from itertools import combinations
from random import Random

import pytest

from app.bundled import PROBLEMS_DIR
from app.similarity import lexing
from app.similarity.ranking import rank
from app.similarity.sources import Source
from app.similarity.tiling import Lines, matching_lines
from benchmarks.generated_class import TEMPLATE, disguised, solution, written

ACCEPTED = PROBLEMS_DIR / "battle-city" / "submissions" / "accepted"
CPP, PYTHON = ((ACCEPTED / name).read_text() for name in ("textbook.cpp", "textbook.py"))


def source(author, text, language="cpp", key=None):
    data = text if isinstance(text, bytes) else text.encode()
    return Source(key or str(author), author, language, (("main", data),))


def scores(*sources):
    return {(pair.left, pair.right): pair.score for pair in rank(sources).pairs}


@pytest.mark.parametrize(
    ("name", "language", "relative", "comment"),
    [
        ("textbook.cpp", "cpp", "cpp98", "//"),
        ("brick_waits_a_turn.c", "c", "cpp20", "//"),
        ("textbook.py", "python", "pypy", "#"),
        ("textbook.java", "java", "java", "//"),
    ],
)
def test_names_layout_comments_and_encoding_change_nothing(name, language, relative, comment):
    original = (ACCEPTED / name).read_text()
    copy, renamed = re.subn(r"\b(r|c|rows|cols|grid|best|turns)\b(?!['\"])", r"my_\1", original)
    copy = copy.replace(" = ", "=").replace(" - ", "-").replace("    ", "\t")
    copy = copy.replace("\n", f"  {comment} 这是我自己写的程序\r\n\r\n")
    assert renamed > 10
    pair = source(1, original, language), source(2, copy.encode("gbk"), relative)
    assert scores(*pair) == {("1", "2"): 100}


def test_a_ring_ranks_first_in_a_class_that_shares_a_template():
    rng = Random(1)
    original = solution(rng)
    texts = [disguised(original, rng, insertions=3) for _ in range(6)]
    texts += [written(solution(rng), rng) for _ in range(34)]
    found = scores(*(source(author, text) for author, text in enumerate(texts)))
    assert set(list(found)[:15]) == set(combinations("012345", 2))


def test_what_most_of_the_class_has_counts_for_nothing():
    pair = [source(author, TEMPLATE) for author in range(2)]
    assert scores(*pair) == {("0", "1"): 100}
    assert scores(*(source(author, TEMPLATE) for author in range(12))) == {}


def test_a_ring_shows_even_if_nobody_else_uses_its_language():
    ring = [source(author, PYTHON, "python") for author in range(6)]
    others = [source(author, "int main() {}") for author in range(6, 30)]
    assert list(scores(*ring, *others).values()) == [100] * 15


def test_two_authors_make_one_pair_and_nobody_is_paired_with_themselves():
    own = [source(1, CPP, key="old"), source(1, CPP.replace("-1;", "0;"), key="new")]
    assert scores(*own, source(2, CPP)) == {("old", "2"): 100}
    assert scores(source(None, CPP, key="a"), source(None, CPP, key="b")) == {}


def test_padding_does_not_hide_a_copy():
    padded = CPP + written(solution(Random(2)), Random(2))
    assert scores(source(1, CPP), source(2, padded)) == {("1", "2"): 100}


def test_other_solutions_and_tiny_programs_score_low():
    other = (ACCEPTED / "brick_waits_a_turn.c").read_text()
    tiny = 'int main(void) { int a; scanf("%d", &a); return 0; }'
    found = scores(source(1, CPP), source(2, other), source(3, tiny), source(4, tiny))
    assert max(found.values(), default=0) < 50


def test_matches_name_the_file_and_the_lines():
    head, tail = CPP.split("int main()")
    files = (("main.cpp", f"\n\nint main(){tail}".encode()), ("search.h", head.encode()))
    matches = matching_lines(source(1, CPP), Source("2", 2, "cpp", files))
    main_line = head.count("\n") + 1
    assert [(match.left, match.right) for match in matches] == [
        (Lines(0, 7, main_line - 3), Lines(1, 7, main_line - 3)),
        (Lines(0, main_line, main_line + 10), Lines(0, 3, 13)),
    ]


@pytest.mark.parametrize("language", ["cpp", "python", "java", "javascript", "go", "rust", "gone"])
def test_odd_sources_do_not_stop_the_report(language):
    odd = [b"", Random(1).randbytes(1000), b'"/*', b"a=a+1;" * 300, b"a=a+1;" * 300]
    found = scores(*(source(author, data, language) for author, data in enumerate(odd)))
    assert set(found) == {("3", "4")}


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_CHARACTERS", 100), ("MAX_TOKENS", 100), ("LEXING_SECONDS", 0.001)]
)
def test_a_source_that_is_cut_short_is_named(monkeypatch, limit, value):
    lexing.lexer_for("cpp")
    monkeypatch.setattr(lexing, limit, value)
    assert rank([source(1, CPP * 30)]).incomplete == ["1"]
