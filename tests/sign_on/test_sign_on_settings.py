import pytest

from app.domain.errors import SetupError
from app.settings import load_settings

PUBLIC = {"public_url": "https://judge.example.edu"}
CAMPUS = "https://login.example.edu/campus"


def test_what_is_copied_along_with_an_address_is_dropped():
    issuer = f"{CAMPUS}/.well-known/openid-configuration"
    settings = load_settings(
        **PUBLIC, cas_url=f"{CAMPUS}/login/", oidc_issuer=issuer, oidc_client_id="judge"
    )
    assert settings.cas_url == settings.oidc_issuer == CAMPUS


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"cas_url": CAMPUS}, "GRIDJUDGE_PUBLIC_URL"),
        (PUBLIC | {"cas_url": "http://login.example.edu"}, "https"),
        (PUBLIC | {"cas_url": f"{CAMPUS}/login?service=x"}, "query"),
        (PUBLIC | {"oidc_issuer": CAMPUS}, "GRIDJUDGE_OIDC_CLIENT_ID"),
        (PUBLIC | {"oidc_client_id": "judge"}, "GRIDJUDGE_OIDC_ISSUER"),
        ({"cas_attribute": "Mail"}, "verified"),
        ({"cas_version": 1}, "GRIDJUDGE_CAS_VERSION"),
    ],
)
def test_a_wrong_setting_is_named(given, cause):
    with pytest.raises(SetupError, match=cause):
        load_settings(**given)
