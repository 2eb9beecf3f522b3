"""The steps of a sign-on, as a browser without scripts takes them."""

from tests.web.support import Document, Reader

# Only a name in addresses: nothing connects to it.
PUBLIC_URL = "http://127.0.0.1:8000"


def begin(reader, provider, **query):
    response = reader.get(f"/sign-on/{provider.protocol}", params=query)
    assert response.status_code == 303, Document(response).text
    return response.headers["location"]


def sign_on(reader, provider, subject, **query):
    return reader.get(provider.log_in(begin(reader, provider, **query), subject))


def who(reader):
    return reader.get("/session").json()["user"]


def opens(judge, provider, subject):
    """The account that this person gets in a new browser."""
    with Reader(judge) as reader:
        response = sign_on(reader, provider, subject)
        assert response.status_code == 303, Document(response).text
        return who(reader)


def refusal(judge, provider, subject, status=403):
    """What this person is told in a new browser."""
    with Reader(judge) as reader:
        response = sign_on(reader, provider, subject)
        assert (response.status_code, who(reader)) == (status, None), Document(response).text
        return Document(response).text


def enrolled(judge, provider):
    """A new student's user name, and their subject at the provider."""
    name = judge.new_user().username
    return name, provider.add_student(name)
