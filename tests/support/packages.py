"""Small packages, as dicts from path to content. None removes a file."""

import io
import stat
import zipfile
from dataclasses import dataclass

SUM = "a, b = map(int, input().split())\nprint(a + b)\n"
DIFFERENCE = "a, b = map(int, input().split())\nprint(a - b)\n"
SMALL_SUMS = "a, b = map(int, input().split())\nprint(a + b if a < 10 else 0)\n"
SUM_IN_C = (
    "#include <stdio.h>\n"
    'int main(void) { int a, b; if (scanf("%d %d", &a, &b) == 2) printf("%d\\n", a + b); }\n'
)
TWO_NUMBERS = (
    "import re, sys\nsys.exit(42 if re.fullmatch(r'\\d+ \\d+\\n', sys.stdin.read()) else 43)\n"
)
# Accepts the answer with any sign.
ANY_SIGN = (
    "import sys\nwanted = open(sys.argv[2]).read().strip()\n"
    "sys.exit(42 if sys.stdin.read().strip().lstrip('-') == wanted else 43)\n"
)
# Asks for the sum of the two numbers in the input.
ASKER = (
    "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\n"
    "sys.exit(42 if sys.stdin.buffer.readline() == open(sys.argv[2], 'rb').read() else 43)\n"
)
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
NEW_HEAD = "problem_format_version: 2025-09\nname: Sums\n"


@dataclass(frozen=True)
class Link:
    target: str


def sums(folder, *pairs):
    return {
        f"data/{folder}/{number}.{ending}": text
        for number, (a, b) in enumerate(pairs, start=1)
        for ending, text in (("in", f"{a} {b}\n"), ("ans", f"{a + b}\n"))
    }


def changed(files, changes):
    return {path: data for path, data in (files | (changes or {})).items() if data is not None}


_COMMON = {
    **sums("sample", (1, 2)),
    **sums("secret", (3, 4), (20, 22)),
    "submissions/accepted/sum.py": SUM,
    "input_validators/numbers.py": TWO_NUMBERS,
}
NO_SECRET = dict.fromkeys(sums("secret", (3, 4), (20, 22)))
GROUPS = {**NO_SECRET, **sums("secret/a", (3, 4), (5, 6)), **sums("secret/b", (20, 22))}


def legacy(changes=None, yaml=""):
    own = {
        "problem.yaml": f"name: Sums\n{yaml}",
        "problem_statement/problem.tex": "\\problemname{Sums}\nAdd $a$ and \\emph{b}.\n",
    }
    return changed(_COMMON | own, changes)


def modern(changes=None, yaml="", limits="{time_limit: 1}"):
    own = {
        "problem.yaml": f"{NEW_HEAD}limits: {limits}\n{yaml}",
        "statement/problem.en.md": "Add $a$ and $b$.\n",
    }
    return changed(_COMMON | own, changes)


def draft(changes=None, yaml=""):
    files = modern(changes, yaml)
    return files | {"problem.yaml": files["problem.yaml"].replace("2025-09", "2023-07-draft")}


def scoring():
    groups = {
        "data/secret/a/test_group.yaml": "max_score: 30\n",
        "data/secret/b/test_group.yaml": "max_score: 70\nrequire_pass: secret/a\n",
    }
    return modern(GROUPS | groups, "type: scoring\n")


def as_bytes(data):
    return data if isinstance(data, bytes) else data.encode()


def zipped(files, folder=""):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, data in files.items():
            info = zipfile.ZipInfo(folder + path)
            if isinstance(data, Link):
                info.external_attr, data = (stat.S_IFLNK | 0o777) << 16, data.target
            archive.writestr(info, as_bytes(data), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def unzipped(data):
    """Without the wrapping folder."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def written(files, folder):
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(data, Link):
            (folder / path).symlink_to(data.target)
        else:
            (folder / path).write_bytes(as_bytes(data))
    return folder


def send_package(client, slug, files, **query):
    return client.post("/problems/import", params={"slug": slug, **query}, content=zipped(files))


def imported(client, slug, files, **query):
    response = send_package(client, slug, files, **query)
    assert response.status_code == 201, response.text
    return response.json()


def send_plain(client, slug, tests, files=(), **fields):
    data = {"slug": slug, "title": "Sums", "statement": "Add them.", **fields}
    return client.post("/problems", data=data, files=[("file", ("t.zip", zipped(tests))), *files])


def outcome(client, slug, source, language="python"):
    submission = client.judged(slug, language=language, source=source)
    return submission["verdict"], submission["score"]


def cases_of(client, slug):
    return {case["name"]: case for case in client.get(f"/problems/{slug}/cases").json()["items"]}
