"""What packages that were written for Kattis, DOMjudge and the format's drafts rely on."""

import io

import pytest
from PIL import Image

from app.domain.errors import InvalidInputError
from app.packages import figures
from app.packages.package import read_package
from app.packages.preparing import prepare, prepare_and_try
from app.packages.statements import public_names, read_wordings
from app.packages.time_bounds import bounding_cases
from app.packages.verifying import Status, verify
from app.packages.workbench import Workbench
from app.statements.from_latex import latex_to_markdown
from tests.support.packages import GROUPS, SUM, Link, draft, legacy, modern, sums

STATEMENT = "problem_statement/problem.tex"
FORKING = {
    "include/python3/main.py": "import os\nif not os.fork():\n    import solution\n",
    "submissions/accepted/sum.py": SUM,
}


@pytest.fixture
def read(unpack, notes):
    return lambda files: read_package(unpack(files), notes)


@pytest.fixture(scope="module")
def workbench(bench):
    return Workbench(bench.host, {})


def said(wordings):
    return "\n".join(each.en for each in wordings)


def statements_of(package):
    files, metadata = package.files, package.metadata
    return read_wordings(files, metadata, package.supplement, latex_to_markdown, []).statements


def busy(seconds):
    return f"import time\nwhile time.process_time() < {seconds}:\n    pass\n"


def pdf(*colours):
    """A page of 72 by 36 points in each colour."""
    first, *others = (Image.new("RGB", (72, 36), colour) for colour in colours)
    first.save(data := io.BytesIO(), "PDF", save_all=True, append_images=others)
    return data.getvalue()


def test_constants_have_variants(read):
    files = {
        "statement/problem.en.md": "{{n}} {{n.value}} {{n.tex}} {{k.value}} {{k.tex}} {{m}}",
        "statement/problem.sv.tex": r"\problemname $\constant{n.tex}$ \constant{k}, \timelimit{} s",
        "submissions/accepted/sum.py": "print({{k.value}})\n",
    }
    package = read(modern(files, "constants: {k: 2, n: {value: 1000, tex: 10^3}}\n"))
    assert [text.strip() for text in statements_of(package).values()] == [
        "1000 1000 10^3 2 {{k.tex}} {{m}}",
        "$10^3$ 2, 1 s",
    ]
    assert package.accepted[0].program.sources() == {"sum.py": b"print(2)\n"}
    with pytest.raises(InvalidInputError, match=r"constants\.n.*needs a `value`"):
        read(modern(yaml="constants: {n: {tex: 10^3}}\n"))


@pytest.mark.parametrize(
    ("files", "key"),
    [
        (modern(yaml="source_url: https://example.edu/\n"), "problem.yaml: source_url"),
        (modern(limits="{time_limit: 1, time_safety_margin: 3}"), "limits.time_safety_margin"),
        (legacy(yaml="credits: {authors: [A]}\ndifficulty: 3\n"), "difficulty"),
        (legacy({"data/secret/testdata.yaml": "description: Large\n"}), "testdata.yaml: descr"),
    ],
)
def test_a_key_that_only_describes_is_noted(read, notes, files, key):
    read(files)
    assert key in said(notes)


@pytest.mark.parametrize("yaml", ["validaton: custom\n", "time_limit: 9\n", "validator_flags: a\n"])
def test_a_key_that_may_be_about_judging_is_refused(read, yaml):
    with pytest.raises(InvalidInputError, match="is not known"):
        read(modern(yaml=yaml))


def test_a_draft_has_a_map_for_scoring(read):
    groups = {
        **sums("secret/c", (1, 1)),
        "data/secret/a/testdata.yaml": "scoring: {score: 20, aggregation: min}\n",
        "data/secret/b/test_group.yaml": "scoring: {require-pass: secret/a}\n",
    }
    yaml = "type: scoring\nscoring: {show_test_data_groups: true}\n"
    found = read(draft(GROUPS | groups, yaml)).rules.scoring.groups
    assert {name: (g.max_score, g.aggregation, g.require_pass) for name, g in found.items()} == {
        "secret": (100, "sum", ()),
        "secret/a": (20, "min", ()),
        "secret/b": (40, "pass-fail", ("secret/a",)),
        "secret/c": (40, "pass-fail", ()),
    }


@pytest.mark.parametrize("path", ["problem.pdf", "statement/problem.sv.md", "solution/notes.pdf"])
@pytest.mark.parametrize("target", ["../../../elsewhere.pdf", "missing.pdf"])
def test_a_document_that_links_to_nothing_is_noted(read, notes, path, target):
    assert path not in read(modern({path: Link(target)})).files
    assert path in said(notes)


def test_pdf_figures_become_pictures_at_their_size(read, notes):
    tex = r"\graphicspath{{f/}}\includegraphics{plan} \includegraphics[page=2,scale=.5]{plan.pdf}"
    files = {
        STATEMENT: tex + r" \includegraphics{torn.pdf}",
        "problem_statement/problem.sv.md": "![Plan](f/plan.pdf)",
        "problem_statement/f/plan.pdf": pdf("black", "white"),
        "problem_statement/torn.pdf": b"%PDF-1.4\n",
        "problem_statement/solution.pdf": pdf("red"),
    }
    package = read(legacy(files))
    statements = statements_of(package)
    assert statements["en"].strip() == (
        '<img src="f/plan.pdf.png" alt="f/plan.pdf.png" width="96"> '
        '<img src="f/plan.pdf.2.png" alt="f/plan.pdf.2.png" width="48"> [torn.pdf](torn.pdf)'
    )
    assert statements["sv"].strip() == "![Plan](f/plan.pdf.png)"
    public = public_names(package.files, statements)
    assert set(public.values()) == {"f/plan.pdf.png", "f/plan.pdf.2.png", "torn.pdf"}
    with Image.open(package.files["problem_statement/f/plan.pdf.2.png"].locate()) as second:
        assert min(second.getpixel((9, 9))) > 240
    assert "as pictures: problem_statement/torn.pdf." in said(notes)


def test_a_huge_page_is_drawn_small(read):
    Image.new("RGB", (14, 1)).save(data := io.BytesIO(), "PDF", resolution=0.01)
    files = {STATEMENT: r"\includegraphics{a}", "problem_statement/a.pdf": data.getvalue()}
    with Image.open(read(legacy(files)).files["problem_statement/a.pdf.png"].locate()) as picture:
        assert picture.width == pytest.approx(figures.MAX_SIDE_PIXELS, abs=1)


ALL = {"sample/1", "secret/1", "secret/2"}


@pytest.mark.parametrize(
    ("folder", "yaml", "lower", "upper"),
    [
        ("wrong_answer", "{}", [ALL], []),
        ("run_time_error", "{}", [ALL], []),
        ("time_limit_exceeded", "{sample: {permitted: [AC]}}", [{"sample/1"}], [ALL]),
        ("brute_force", "{}", [], []),
        ("rejected", "{use_for_time_limit: upper}", [], [ALL]),
        ("wrong_answer", "{use_for_time_limit: false}", [], []),
        ("wrong_answer", "{secret: {use_for_time_limit: false}}", [{"sample/1"}], []),
    ],
)
def test_which_examples_bound_the_time_limit(read, folder, yaml, lower, upper):
    settings = {"submissions/submissions.yaml": f"{folder}/x.py: {yaml}\n"}
    package = read(modern({f"submissions/{folder}/x.py": "", **settings}))
    (example,) = (each for each in package.examples if each.folder == folder)
    assert bounding_cases(package, example, "lower") == lower
    assert bounding_cases(package, example, "upper") == upper


def test_a_wrong_example_raises_a_derived_limit_and_a_quick_one_is_named(
    read, workbench, spool, notes
):
    slow = f"if input() == '20 22':\n    exec({busy(0.45)!r})\n"
    files = {"submissions/wrong_answer/slow.py": slow, "submissions/time_limit_exceeded/a.py": SUM}
    package, warnings = read(modern(files, limits="{time_resolution: 0.1}")), []
    prepare(package, workbench, spool, notes, warnings)
    assert "is derived: wrong_answer/slow.py takes" in said(notes)
    assert "No time limit fits all examples: time_limit_exceeded/a.py" in said(warnings)


def test_a_validator_opens_its_own_files_and_an_endless_printer_is_too_slow(read, workbench):
    files = {
        "input_validators/own/check.py": "exit(int(open('codes/valid.txt').read()))\n",
        "input_validators/own/codes/valid.txt": "42\n",
        "submissions/time_limit_exceeded/endless.py": "while True:\n    print('x' * 999)\n",
    }
    findings = list(verify(read(modern(files, limits="{time_limit: 1, output: 1}")), workbench))
    assert [each for each in findings if each.status is not Status.PASSED] == []
    assert findings[-1].actual.startswith("OLE")


def test_domjudge_takes_a_validator_s_points_but_not_for_samples(read, workbench, spool, notes):
    files = {
        ".timelimit": "1\n",
        "data/testdata.yaml": "on_reject: continue\n",
        "output_validators/v.py": "import sys\n"
        "print(input(), file=open(sys.argv[3] + 'score.txt', 'w'), flush=True)\nsys.exit(42)\n",
        "submissions/partial/right.py": "# @EXPECTED_SCORE@: 4\nprint(2)\n",
        "submissions/partial/wrong.py": "# @EXPECTED_SCORE@: 5\nprint(2)\n",
    }
    package = read(legacy(files, "type: scoring\nvalidation: custom\n"))
    package = read_package(package.files | prepare(package, workbench, spool, notes), [])
    *_, right, wrong = verify(package, workbench)
    assert (right.status, wrong.details) == (Status.PASSED, ["It must get 5 points."])


def test_a_driver_that_forks_is_named(read, workbench, spool, notes):
    cause = "The included file main.py uses `fork`, but no program may start another process"
    with pytest.raises(InvalidInputError, match=cause):
        prepare(read(legacy(FORKING)), workbench, spool, notes)
    package, warnings = read(modern(FORKING)), []
    prepare_and_try(package, workbench, spool, notes, warnings)
    assert cause in said(warnings)
    assert cause in " ".join(list(verify(package, workbench))[-1].details)
