"""The API describes itself."""

import pytest

pytestmark = pytest.mark.in_process


@pytest.fixture(scope="module")
def document(server):
    return server.client().get(f"{server.url}/openapi.json").json()


def operations(document):
    for path, methods in document["paths"].items():
        if path.startswith("/api/v1/"):
            yield from ((path, operation) for operation in methods.values())


def test_every_json_answer_has_a_model(document):
    for path, operation in operations(document):
        for response in operation["responses"].values():
            if content := response.get("content", {}).get("application/json"):
                name = content["schema"]["$ref"].rpartition("/")[2]
                assert document["components"]["schemas"][name]["properties"], path


def test_every_route_documents_its_token_and_its_errors(document):
    for path, operation in operations(document):
        assert ("security" in operation) == (path != "/api/v1/login"), path
        assert "application/problem+json" in operation["responses"]["4XX"]["content"], path
        assert "422" not in operation["responses"], path


def test_the_examples_of_a_submission_work(document, shared_process):
    student = shared_process.new_user()
    path = "/problems/{slug}/submissions"
    body = document["paths"][f"/api/v1{path}"]["post"]["requestBody"]["content"]
    assert body.keys() == {"application/json", "multipart/form-data"}
    examples = body["application/json"]["examples"]
    kinds = [student.judged("battle-city", **each["value"])["kind"] for each in examples.values()]
    assert kinds == ["source", "answers"]


@pytest.mark.parametrize("model", ["SubmissionView", "ProblemView", "NewCaseView", "LanguageView"])
def test_models_have_examples(document, model):
    fields = document["components"]["schemas"][model]["properties"]
    assert any("examples" in field for field in fields.values())


def test_a_picture_is_documented_as_svg_and_as_text(document):
    pictures = [each for path, each in operations(document) if path.endswith("/picture")]
    assert pictures
    for operation in pictures:
        assert operation["responses"]["200"]["content"].keys() == {"image/svg+xml", "text/plain"}
