"""The input model's page, and what students then see, without scripts."""

import html
import re

import pytest

from app.inputs.model import InputModel
from tests.support.explaining import explanation_of, learned_model
from tests.support.packages import ANY_SIGN, ASKER, SMALL_SUMS, SUM, imported, modern
from tests.support.programs import SLUG
from tests.web.support import MARKUP
from tests.web.teach_problems.support import PROBLEMS, sent, words

NO_VALIDATOR = {"input_validators/numbers.py": None}
NO_REFERENCE = {"submissions/accepted/sum.py": None}
WRITTEN = "a: int(1..30), b: int(1..30)\n"


class Problem:
    def __init__(self, author, slug):
        self.author, self.slug, self.path = author, slug, f"/{slug}/input-model"

    def add(self, changes=None, yaml=""):
        imported(self.author.api, self.slug, modern(changes, yaml))
        return self.model()

    def model(self):
        return learned_model(self.author.api, self.slug)

    def choice(self, field):
        """One that is known without waiting for the model to be learned."""
        return self.author.api.get(f"/problems{self.path}").json()[field]

    def page(self):
        return self.author.page(PROBLEMS + self.path)

    def overview(self):
        return words(self.author.page(f"{PROBLEMS}/{self.slug}"))

    def send(self, part="", status=200, files=None, **data):
        return sent(self.author, self.path + part, data, status, files=files)

    def judged(self, source):
        return self.author.api.judged(self.slug, language="python", source=source)

    def result_page(self, source):
        submission = self.judged(source)
        explanation_of(self.author.api, submission)
        return self.author.page(f"/submissions/{submission['id']}")


@pytest.fixture
def problem(author, request):
    return Problem(author, re.sub("[^a-z]+", "-", request.node.name)[5:45].strip("-"))


def test_a_model_is_noticed_and_approved(problem):
    model = problem.add(NO_VALIDATOR)
    assert "until you approve" in problem.overview()
    page = problem.page()
    assert all(each in page.text for each in (model["text"], *model["examples"][0].values()))
    version = page.value_of("version")

    unsaved = problem.send("/approve", 422, version=version, text=WRITTEN)
    assert WRITTEN in unsaved.text
    assert problem.model()["state"] == "needs_approval"

    assert "In use" in problem.send("/approve", version=version, text=model["text"]).text
    assert "until you approve" not in problem.overview()


def test_the_notation_that_the_page_teaches_is_valid(problem):
    problem.add(NO_REFERENCE)
    page = problem.author.get(PROBLEMS + problem.path).text
    examples = re.findall("<dt><pre>(.*?)</pre>", page, re.DOTALL)
    assert InputModel.from_text(html.unescape("\n".join(examples)))


def test_a_refused_text_stays_in_its_box(problem):
    version = problem.add(NO_REFERENCE)["version"]
    faulty = problem.send(status=422, version=version, text=MARKUP)
    assert MARKUP in faulty.text
    assert len(faulty.find(role="alert")) == 1
    assert not faulty.find(id="injected")

    problem.send(version=version, text=WRITTEN)
    for part in ("", "/approve"):
        older_tab = problem.send(part, 409, version=version, text="x: int(1..2)")
        assert all(each in older_tab.text for each in ("has changed", "x: int(1..2)", WRITTEN))
    assert problem.choice("text") == WRITTEN

    problem.send("/forget")
    assert problem.choice("source") == "learned"


def test_a_generator_is_read_in_its_encoding_and_removed(problem):
    problem.add()
    source = "import sys\nprint(int(sys.argv[1]) % 50, ord('中'))\n".encode("gbk")
    problem.send("/programs/generator", files={"file": ("gen.py", source)}, encoding="gbk")
    assert problem.model()["examples"][0]["input"].split()[1] == str(ord("中"))
    assert "Remove main.py" in problem.page().text

    problem.send("/programs/generator/remove")
    assert problem.choice("own_generator") is None


def test_a_reference_is_named_or_pasted(problem):
    problem.add(NO_REFERENCE)
    assert "no counterexamples for this problem" in problem.overview()
    assert "only the samples" in problem.result_page(SMALL_SUMS).text
    for data in ({"submission": 10**9}, {"submission": "x"}, {}, {"reference_source": SUM}):
        refused = problem.send("/programs/reference", 422, **data)
        assert "open" in refused.find("details", id="reference")[0]
        assert len(refused.find(role="alert")) == 1
    assert SUM in refused.text
    file = {"file": ("other.py", b"print(0)")}
    both = problem.send("/programs/reference", 422, file, reference_source=SUM)
    assert "Send only one" in both.text

    accepted = problem.judged(SUM)["id"]
    problem.send("/programs/reference", submission=accepted)
    assert problem.choice("own_reference") == f"#{accepted}"
    problem.send("/programs/reference", reference_source=SUM, reference_language="python")
    assert problem.model()["references"] == ["main.py"]


def test_disagreements_are_noticed_and_shown(problem):
    doubtful = SUM.replace("a + b", "a + b if a in (1, 3, 20) else 'unsure'")
    problem.add({"submissions/accepted/other.py": doubtful})
    assert "references disagree" in problem.overview()
    assert "accepted/other.py unsure" in words(problem.page())


def test_there_is_no_form_where_none_would_help(problem, author):
    problem.add({"output_validator/ask.py": ASKER}, "type: interactive\n")
    assert "interactive" in problem.page().text
    assert not problem.page().find("textarea")
    assert not author.page(f"{PROBLEMS}/{SLUG}").find(href=f"{PROBLEMS}/{SLUG}/input-model")
    assert "grid problem" in sent(author, f"/{SLUG}/input-model", {"text": WRITTEN}, 409).text


def test_a_marked_output_stays_text(problem):
    problem.add()
    page = problem.result_page(SUM + f"print({MARKUP!r})")
    # An instructor sees both outputs of the three cases and of the counterexample.
    assert len(page.find("mark")) == 8
    assert not page.find(id="injected")


def test_a_validator_leaves_nothing_marked(problem):
    problem.add({"output_validator/any_sign.py": ANY_SIGN})
    page = problem.result_page(SMALL_SUMS)
    assert "One right answer" in page.text
    assert not page.find("mark")
