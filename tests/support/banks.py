"""Small banks in other judges' formats. Every problem is to add two numbers."""

import base64
import tempfile
from pathlib import Path

import yaml

from app.banks.reading import read_bank
from app.files.encoding import DEFAULT
from app.packages.package import read_package
from app.packages.statements import read_wordings
from app.statements.from_latex import latex_to_markdown
from tests.support.packages import PNG, SUM, as_bytes, changed, zipped

PAIRS = ((3, 4), (20, 22))
HYDRO_SAMPLE = "```input1\n1 2\n```\n\n```output1\n3\n```\n"
DOCTYPE = '<!DOCTYPE fps PUBLIC "-//freeproblemset//EN" "http://127.0.0.1:9/fps.dtd">'


def tag(name, text="", /, **attributes):
    written = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f"<{name}{written}><![CDATA[{text.replace(']]>', ']]]]><![CDATA[>')}]]></{name}>\n"


def fps_test(a, b, **attributes):
    given = tag("test_input", f"{a} {b}\n", **attributes)
    return given + tag("test_output", f"{a + b}\n", **attributes)


def fps_picture(address, data=PNG):
    return f"<img>{tag('src', address)}{tag('base64', base64.b64encode(data).decode())}</img>"


def item(title="Sums", more="", **parts):
    """A part that is given takes the place of the usual one, as XML."""
    usual = {
        "time_limit": tag("time_limit", "1", unit="s"),
        "memory_limit": tag("memory_limit", "128", unit="mb"),
        "description": tag("description", "<p>Add <b>a</b> and b.</p>"),
        "sample": tag("sample_input", "1 2") + tag("sample_output", "3"),
        "tests": "".join(fps_test(*pair) for pair in PAIRS),
    }
    return f"<item>\n{tag('title', title)}{''.join((usual | parts).values())}{more}</item>\n"


def fps(*items, doctype=DOCTYPE):
    head = f'<?xml version="1.0" encoding="UTF-8"?>\n{doctype}\n<fps version="1.6">\n'
    return f'{head}<generator name="HUSTOJ"/>\n{"".join(items)}</fps>\n'


def hydro(config=None, changes=None, folder="1/", pid="P1000", title="Sums"):
    files = {
        "problem.yaml": yaml.safe_dump({"pid": pid, "title": title, "tag": ["math", 2024]}),
        "problem_en.md": f"Add $a$ and $b$.\n\n## Sample\n\n{HYDRO_SAMPLE}",
        "testdata/config.yaml": None if config is None else yaml.safe_dump(config),
    }
    for number, (a, b) in enumerate(PAIRS, start=1):
        files |= {f"testdata/{number}.in": f"{a} {b}\n", f"testdata/{number}.out": f"{a + b}\n"}
    return {folder + path: data for path, data in changed(files, changes).items()}


def hydro_case(number, **more):
    return {"input": f"{number}.in", "output": f"{number}.out", **more}


def polygon(
    changes=None, tests=("", ""), groups="", assets="", judging="", resources="", name="sums"
):
    """`tests` holds the attributes of the two tests after the sample."""
    descriptor = f"""<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem revision="3" short-name="{name}">
  <names><name language="english" value="Sums"/></names>
  <judging {judging}><testset name="tests">
    <time-limit>2000</time-limit><memory-limit>268435456</memory-limit><test-count>3</test-count>
    <input-path-pattern>tests/%02d</input-path-pattern>
    <answer-path-pattern>tests/%02d.a</answer-path-pattern>
    <tests><test method="manual" sample="true"/><test {tests[0]}/><test {tests[1]}/></tests>
    <groups>{groups}</groups>
  </testset></judging>
  <files><resources>{resources}</resources></files>
  <assets>{assets or '<checker name="std::ncmp.cpp" type="testlib"/>'}<solutions>
    <solution tag="main"><source path="solutions/sum.py" type="python.3"/></solution>
  </solutions></assets>
  <tags><tag value="math"/></tags>
</problem>"""
    files = {
        "problem.xml": descriptor,
        "solutions/sum.py": SUM,
        "statement-sections/english/legend.tex": "Add $a$ and \\textbf{b}.",
        "statement-sections/english/input.tex": "Two numbers.",
        "statement-sections/english/example.01": "1 2\r\n",
        "statement-sections/english/example.01.a": "3\r\n",
    }
    for number, (a, b) in enumerate([(1, 2), *PAIRS], start=1):
        files |= {f"tests/{number:02}": f"{a} {b}\r\n", f"tests/{number:02}.a": f"{a + b}\r\n"}
    return changed(files, changes)


def polygon_program(role, path):
    return f'<{role} type="testlib"><source path="{path}"/></{role}>'


def as_upload(bank):
    return zipped(bank) if isinstance(bank, dict) else as_bytes(bank)


def problems_of(bank, tmp_path, name="bank", decoding=DEFAULT):
    folder = Path(tempfile.mkdtemp(dir=tmp_path))
    (path := folder / "upload").write_bytes(as_upload(bank))
    return read_bank(path, name, folder, decoding).problems


class Converted:
    """The only problem of a bank."""

    def __init__(self, bank, tmp_path):
        [self.problem] = problems_of(bank, tmp_path)
        assert self.problem.error is None, self.problem.error
        self.files = self.problem.files
        self.package = package = read_package(self.files, [], may_lack_answers=True)
        wordings = read_wordings(
            self.files, package.metadata, package.supplement, latex_to_markdown, []
        )
        self.titles, self.statements = wordings.titles, wordings.statements
        self.remarks = " ".join(map(str, [*self.problem.notes, *self.problem.warnings]))
        self.doubts = " ".join(map(str, self.problem.doubts))

    def cases(self, visibility="hidden"):
        return [
            (case.input.read().decode(), case.answer and case.answer.read().decode())
            for case in self.package.cases.values()
            if case.visibility == visibility
        ]

    @property
    def groups(self):
        groups = self.package.rules.scoring.groups.items()
        return {name: (it.max_score, it.aggregation, *it.require_pass) for name, it in groups}


def refusal_of(bank, tmp_path):
    [problem] = problems_of(bank, tmp_path)
    return str(problem.error)
