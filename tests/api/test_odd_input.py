"""No input causes a 500."""

import json
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.api import CASES, SUBMIT, refusal
from tests.support.programs import SLUG, WRONG

JSON = {"Content-Type": "application/json"}
ODD_VALUES = [
    r'"a\u0000b"',
    r'"\ud800"',
    r'{"\udfff": "\ud800"}',
    r'{"3": "\u0000"}',
    "9" * 5000,
    "1e999",
    "NaN",
    "[" * 50_000 + "]" * 50_000,
    "null",
    '"',
]
JSON_FIELDS = [
    ("POST", SUBMIT, '{"language": "c", "source": %s}'),
    ("POST", SUBMIT, '{"language": %s, "source": "x"}'),
    ("POST", SUBMIT, '{"answers": %s}'),
    ("POST", SUBMIT, '{"answers": {"3": %s}}'),
    ("POST", "/users", '{"username": %s}'),
    ("POST", "/users", '{"username": "x y", "role": %s}'),
    ("POST", "/users", "%s"),
    ("POST", "/users/admin/tokens", '{"label": %s}'),
    ("PATCH", "/cases/1", '{"name": %s}'),
    ("PATCH", "/cases/1", "{%s: 1}"),
    ("PATCH", f"/problems/{SLUG}", '{"time_limit_ms": %s}'),
]
URLS = [
    "/problems/%s",
    "/problems?lang=%s",
    "/languages?cursor=%s",
    "/cases/%s/input",
    "/submissions/%s",
    "/submissions/%s/events",
    "/users/%s/tokens",
    *(
        f"/submissions?{name}=%s"
        for name in ("user", "problem", "verdict", "language", "since", "until", "limit", "cursor")
    ),
]


@pytest.fixture
def admin(own_server):
    yield own_server.admin
    assert "Traceback" not in own_server.log


def check(response):
    if not response.is_success and not response.is_redirect:
        refusal(response, 400, 401, 404, 405, 409, 413, 422)


def form(disposition, content=b"int main(void) {}"):
    return b"--b\r\nContent-Disposition: %s\r\n\r\n%s\r\n--b--\r\n" % (disposition, content)


@pytest.mark.parametrize(("method", "path", "template"), JSON_FIELDS)
def test_odd_json(admin, method, path, template):
    for value in ODD_VALUES:
        check(admin.request(method, path, content=template % value, headers=JSON))
    check(admin.request(method, path, content=b"\xff\xfe\x00", headers=JSON))
    check(admin.request(method, path, content=b"\xff", headers={"Content-Type": "text/plain"}))


@pytest.mark.parametrize("url", URLS)
def test_odd_urls(admin, url):
    for value in ("%00", "%ED%A0%80", "%FF", "-1", "9" * 18, 2**63 - 1, 2**63, "9" * 5000, "²"):
        check(admin.get(url % value))


@pytest.mark.parametrize(
    "parameters",
    [
        "",
        "; boundary=",
        "; boundary=other",
        "; boundary=" + "b" * 5000,
        *(f"; boundary=b; charset={each}" for each in ("nope", "utf-16", "hex", "undefined")),
    ],
    ids=lambda text: text[:40],
)
def test_odd_multipart_types(admin, parameters):
    headers = {"Content-Type": f"multipart/form-data{parameters}"}
    for path in (SUBMIT, CASES):
        body = form(b'form-data; name="file"; filename="a.c"')
        check(admin.post(path, content=body, headers=headers))


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xff" * 100,
        b"--b\r\nno colon\r\n\r\nx\r\n--b--\r\n",
        form(b"form-data"),
        form(b'form-data; name="file"'),
        form(b'form-data; name="file"; filename="\xd7\xf7\xd2\xb5\x00.c"'),
        form(b'form-data; name="file"; filename="..\\..\\%s.c"' % (b"a" * 1000)),
        form(b"form-data; name=file; filename*=nope''%ff.c"),
    ],
    ids=range(8),
)
def test_odd_multipart_bodies(admin, body):
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    check(admin.post(CASES, content=body, headers=headers))
    response = admin.post(SUBMIT, content=body, headers=headers)
    check(response)
    if response.is_success:
        assert admin.get(f"/submissions/{response.json()['id']}/source").status_code == 200


@pytest.mark.parametrize("path", [SUBMIT, CASES])
def test_a_form_that_is_cut_short_is_refused(admin, path):
    whole = form(b'form-data; name="file"; filename="a.c"', b"2 2\nYT\nEE\n" * 20)
    headers = {"Content-Type": "multipart/form-data; boundary=b"}
    refusal(admin.post(path, content=whole[:-19], headers=headers), 400, 422)


@pytest.mark.parametrize(("path", "limit"), [(SUBMIT, 2), ("/users", 2), (CASES, 16)])
@pytest.mark.parametrize("kind", ["application/json", "multipart/form-data; boundary=b"])
def test_a_chunked_body_past_the_limit(admin, path, limit, kind):
    start = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.c"\r\n\r\n'
    chunks = iter([start, *[b"x" * 2**20] * limit])
    response = admin.post(path, content=chunks, headers={"Content-Type": kind})
    assert f"{limit} MiB" in refusal(response, 413)


@pytest.mark.parametrize("name", ["Authorization", "Idempotency-Key", "Content-Type"])
def test_odd_headers(admin, name):
    for value in (b"", b"\xff\xfe", b"Bearer", b"Bearer \xff", b"Basic eDp5", b"k" * 5000):
        check(admin.post(SUBMIT, json=WRONG, headers={name: value}))


TEXTS = st.text(st.characters(exclude_categories=()), max_size=20)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=150)
@given(field=st.sampled_from(JSON_FIELDS), value=VALUES, url=st.sampled_from(URLS), text=TEXTS)
def test_generated_requests(own_server, field, value, url, text):
    method, path, template = field
    admin = own_server.admin
    check(admin.request(method, path, content=template % json.dumps(value), headers=JSON))
    check(admin.get(url % quote(text, safe="", errors="surrogatepass")))
