"""Which account a provider's person gets, and who sees and ends the link."""

import pytest

from tests.web.sign_on.support import enrolled, opens, refusal, sign_on, who
from tests.web.support import MARKUP, Reader, assert_stays_text, new_reader


@pytest.fixture(scope="module")
def open_judge(judge_with):
    return judge_with(
        oidc_claim="email",
        cas_attribute="studentNumber",
        cas_version=2,
        sign_on_domain="example.edu",
        sign_on_creates_accounts=True,
        sign_on_administrators="Head",
    )


def add(judge, username, **fields):
    judge.admin.post("/users", json={"username": username, **fields}).raise_for_status()


def test_after_the_first_login_only_the_identity_counts(judge, oidc):
    name, subject = enrolled(judge, oidc)
    assert opens(judge, oidc, subject) == name
    oidc.add(subject, preferred_username=judge.new_user().username)
    assert opens(judge, oidc, subject) == name
    assert "already linked" in refusal(judge, oidc, oidc.add("heir", preferred_username=name))


def test_a_cas_user_may_type_their_name_in_any_case(judge, cas):
    name, _ = enrolled(judge, cas)
    assert opens(judge, cas, name.upper()) == opens(judge, cas, name) == name


def test_somebody_unknown_is_told_what_to_do(judge, provider):
    told = refusal(judge, provider, provider.add_student("stranger"))
    assert '"stranger"' in told and "Ask your instructor" in told
    assert judge.admin.get("/users/stranger").status_code == 404


def test_claims_must_name_one_account_exactly(judge, oidc):
    add(judge, "0042"), add(judge, "strasse"), add(judge, "43"), add(judge, "a@example.edu")
    unverified = {"email": "a@example.edu", "email_verified": False}
    for claims, cause in [
        ({"preferred_username": "００４２"}, "no account"),
        ({"preferred_username": "straße"}, "no account"),
        ({"preferred_username": "0042@example.edu"}, "no account"),
        ({"preferred_username": ["0042", "43"]}, "2 values"),
        ({"preferred_username": "a@example.edu", **unverified}, "not verified"),
        ({}, "0 values"),
    ]:
        assert cause in refusal(judge, oidc, oidc.add("claimant", **claims))
    assert opens(judge, oidc, oidc.add("claimant", preferred_username=43)) == "43"
    assert_stays_text(sign_on(Reader(judge), oidc, oidc.add("odd", preferred_username=MARKUP)))


def test_a_deactivated_account_stays_shut(judge, provider):
    name, subject = enrolled(judge, provider)
    judge.admin.patch(f"/users/{name}", json={"active": False})
    assert "deactivated" in refusal(judge, provider, subject)
    assert judge.admin.get(f"/users/{name}/identities").json()["items"] == []


def test_an_administrator_is_refused_even_if_linked_earlier(judge, provider):
    assert "with a password" in refusal(judge, provider, provider.add_student("admin"))
    name, subject = enrolled(judge, provider)
    opens(judge, provider, subject)
    judge.admin.patch(f"/users/{name}", json={"role": "instructor"})
    assert "with a password" in refusal(judge, provider, subject)


def test_only_the_named_administrators_may_sign_on(open_judge, cas):
    add(open_judge, "head", role="instructor")
    assert opens(open_judge, cas, cas.add("h1", studentNumber="head")) == "head"
    assert "with a password" in refusal(open_judge, cas, cas.add("h2", studentNumber="admin"))


def test_staff_link_their_account_from_inside(judge, provider):
    assistant = new_reader(judge)
    name, subject = assistant.username, provider.add_student(assistant.username)
    judge.admin.put(f"/courses/main/members/{name}", json={"role": "assistant"})
    assert "staff account" in refusal(judge, provider, subject)
    offer = {"href": f"/sign-on/{provider.protocol}?next=/account&ask=true"}
    assert assistant.page("/account").find("a", **offer)
    assert sign_on(assistant, provider, subject).status_code == 303
    assert not assistant.page("/account").find("a", **offer)
    assert opens(judge, provider, subject) == name


def test_an_email_matches_only_if_it_is_verified_and_of_one_account(open_judge, oidc):
    add(open_judge, "0050", email="Five@example.org"), add(open_judge, "0051")
    for doubt in ({}, {"email_verified": False}, {"email_verified": "false"}):
        subject = oidc.add("five", email="five@example.org", **doubt)
        assert "not verified" in refusal(open_judge, oidc, subject)

    def verified(email):
        return oidc.add(f"of-{email}", email=email, email_verified=True)

    assert opens(open_judge, oidc, verified("five@example.org")) == "0050"
    assert opens(open_judge, oidc, verified("0051@Example.edu")) == "0051"
    add(open_judge, "0052", email="both@example.org"), add(open_judge, "both@example.org")
    assert "Several accounts" in refusal(open_judge, oidc, verified("both@example.org"))


def test_a_created_account_is_the_one_that_a_later_roster_names(open_judge, cas):
    def in_gbk(response):
        response.set_data(response.get_data(as_text=True).encode("gbk"))
        response.content_type = "text/xml;charset=GBK"
        return response

    cas.faults[cas.validation] = in_gbk
    reader = Reader(open_judge)
    sign_on(reader, cas, cas.add("new1", studentNumber="20260001", cn="学生甲"))
    assert "/authserver/serviceValidate" in dict(cas.requests)
    assert who(reader) == "20260001" and "学生甲" in reader.page("/").text
    assert not reader.page("/account").find("input", type="password")
    assert "Unlink" in new_reader(open_judge, "instructor").page("/teach/people/20260001").text

    imported = open_judge.admin.post("/users/import?reissue=true", content="id\n20260001\n").json()
    assert (imported["updated"], imported["items"][0]["password"]) == (1, None)
    assert who(reader) == "20260001"


def test_an_administrator_unlinks_an_identity(judge, oidc):
    student, reader, admin = judge.new_user(), Reader(judge), new_reader(judge, "instructor")
    name = student.username
    sign_on(reader, oidc, oidc.add("wrong-person", preferred_username=name))
    (identity,) = student.get(f"/users/{name}/identities").json()["items"]
    assert (identity["protocol"], identity["provider"]) == ("oidc", oidc.url)
    assert "wrong-person" in reader.page("/account").text
    assert judge.admin.delete(f"/users/admin/identities/{identity['id']}").status_code == 404

    unlink = f"/teach/people/{name}/identities/{identity['id']}/unlink"
    assert admin.page(f"/teach/people/{name}").find("form", action=unlink)
    assert admin.send_form(unlink).status_code == 303
    assert who(reader) is None
    assert opens(judge, oidc, oidc.add_student(name)) == name
    actions = [each["action"] for each in judge.admin.get(f"/audit?user={name}").json()["items"]]
    assert actions[:3] == ["identity.linked", "identity.unlinked", "identity.linked"]


def test_anonymising_deletes_identities(judge, oidc):
    judge.admin.post("/courses", json={"slug": "past", "title": "Past"}).raise_for_status()
    add(judge, "leaver", course="past")
    opens(judge, oidc, subject := oidc.add_student("leaver"))
    judge.admin.patch("/courses/past", json={"archived": True}).raise_for_status()
    judge.admin.post("/courses/past/anonymise").raise_for_status()
    assert "no account" in refusal(judge, oidc, subject)


def test_the_dialog_names_the_lms_once_somebody_has_come_from_one(judge, oidc):
    def dialog(username):
        return Reader(judge).page(f"/login?part=true&username={username}").text

    name, subject = enrolled(judge, oidc)
    opens(judge, oidc, subject)
    assert "Moodle" not in dialog(name)
    judge.sql(
        "UPDATE identities SET provider = 'lti:https://lms.example.edu' WHERE subject = ?", subject
    )
    assert "Moodle" in dialog(name) and dialog(name) == dialog("nobody")
