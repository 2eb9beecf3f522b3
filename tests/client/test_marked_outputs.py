import pytest

from app.client.marked_blocks import marked_block
from app.client.results import OUTPUT
from app.client.terminal import MOST_LINES_SHOWN, Terminal
from tests.support.packages import ANY_SIGN, SMALL_SUMS, SUM, imported, modern


@pytest.fixture
def printed(capsys):
    def lines(text):
        """The mark is given in brackets."""
        bare = text.replace("[", "").replace("]", "")
        marked_block(Terminal("en"), OUTPUT, bare, text.index("["), text.index("]") - 1)
        return [line.removeprefix("    ") for line in capsys.readouterr().out.splitlines()[1:]]

    return lines


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("[12]\n", ["12"]),
        ("1\r\n2 [34] 5\r\n6\r\n", ["1", "2 34 5", "  ^^", "6"]),
        ("是 [否]\n", ["是 否", "   ^^"]),
        ("1[]\n", ["1 ", "  ^"]),
        ("1 [\x1b]\n", ["1 \ufffd", "  ^"]),
    ],
)
def test_carets_stand_under_the_mark(printed, text, lines):
    assert printed(text) == lines


def test_a_long_output_is_shown_around_the_mark(printed):
    lines = printed("0\n" * 99 + "1 " * 99 + "[X]" + " 2" * 99 + "\n3" * 99)
    [at] = [index for index, line in enumerate(lines) if "X" in line]
    assert lines[at].index("X") == lines[at + 1].index("^") < 40
    assert lines[0] == lines[-1] == "..."
    assert len(lines) <= MOST_LINES_SHOWN + 3


@pytest.fixture
def submit(server, as_student, tmp_path):
    def output(slug, changes, source):
        imported(server.admin, slug, modern(changes))
        (file := tmp_path / f"{slug}.py").write_text(source)
        done = as_student("submit", file)
        assert done.returncode == 10, done.stderr
        return done.stdout

    return output


def test_a_package_gets_its_difference_marked(submit):
    assert " more\n" + " " * 6 + "^^^^\n" in submit("marked", {}, SUM.replace("b)", "b, 'more')"))


def test_a_validator_leaves_one_right_answer_unmarked(submit):
    output = submit("validated", {"output_validator/any_sign.py": ANY_SIGN}, SUM + "print(1)")
    assert "One right answer" in output
    assert "^" not in output


def test_a_problem_without_a_model_says_so(submit):
    assert "only the samples" in submit("bare", {"submissions/accepted/sum.py": None}, SMALL_SUMS)
