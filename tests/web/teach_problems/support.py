from tests.support.api import all_items
from tests.web.support import Document

PROBLEMS = "/teach/problems"


def sent(reader, path, data=None, status=200, **request):
    """The page that answers a form, after any redirect."""
    response = reader.send_form(PROBLEMS + path, data, follow_redirects=True, **request)
    assert response.status_code == status, Document(response).text
    return Document(response)


def cases_of(server, slug):
    return {case["name"]: case for case in all_items(server.admin, f"/problems/{slug}/cases")}


def files_of(server, case):
    return [server.admin.get(f"/cases/{case['id']}/{part}").text for part in ("input", "expected")]


def words(document):
    return " ".join(document.text.split())
