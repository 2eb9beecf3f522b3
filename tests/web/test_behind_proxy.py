"""The deployment guide's proxy settings, in the real proxies and over TLS."""

import json
import os
import re
import socket
import ssl
import subprocess
from contextlib import closing

import httpx
import pytest
from playwright.sync_api import expect

from scripts.system_packages import find_proxy
from tests.setup.support import blocks
from tests.support.ports import free_port
from tests.support.processes import allow_long_waits, gated_program, release
from tests.support.programs import ACCEPTED, GATED, SLUG
from tests.support.server import PATIENCE_SECONDS, ROOT, Server, wait_until
from tests.web.support import new_reader

pytestmark = pytest.mark.slow

STUDENTS_ADDRESS = "127.0.0.7"


def from_guide(kind, server):
    guide = (ROOT / "docs/deployment.md").read_text()
    settings = blocks(guide, kind)[0]
    return settings.replace("127.0.0.1:8000", f"127.0.0.1:{server.port}")


def nginx(folder, port, server):
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}"
        f"http {{ access_log off; {temporary} server {{ listen 127.0.0.1:{port} ssl;"
        "ssl_certificate cert.pem; ssl_certificate_key key.pem;"
        f"{from_guide('nginx', server)} }} }}"
    )
    return [find_proxy("nginx"), "-e", "stderr", "-p", folder, "-c", "nginx.conf"]


def caddy(folder, port, server):
    own = f"https://127.0.0.1:{port} {{\nbind 127.0.0.1\ntls cert.pem key.pem"
    site = from_guide("caddyfile", server).replace("judge.example.edu {", own)
    (folder / "Caddyfile").write_text("{\nadmin off\nauto_https off\n}\n" + site)
    return [find_proxy("caddy"), "run"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proxied")
    with Server(folder, languages="c", log_format="json") as started:
        allow_long_waits(started)
        yield started


@pytest.fixture(params=[nginx, caddy])
def visitor(request, server, tmp_path):
    """A client of the proxy, from an address of its own."""
    if not find_proxy(name := request.param.__name__):
        pytest.skip(f"{name} is not installed.")
    certify = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem"
        " -subj /CN=judge -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(certify.split(), cwd=tmp_path, capture_output=True, check=True)
    port = free_port()
    trust = ssl.create_default_context(cafile=tmp_path / "cert.pem")
    transport = httpx.HTTPTransport(verify=trust, local_address=STUDENTS_ADDRESS)
    command = request.param(tmp_path, port, server)
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}

    def is_listening():
        assert proxy.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with (
        subprocess.Popen(command, cwd=tmp_path, env=environment) as proxy,
        httpx.Client(
            base_url=f"https://127.0.0.1:{port}", transport=transport, timeout=PATIENCE_SECONDS
        ) as client,
    ):
        try:
            wait_until(is_listening, "the proxy")
            yield client
        finally:
            proxy.kill()


def test_a_student_logs_in_and_follows_a_submission(server, visitor, browse):
    with closing(new_reader(server)) as student:
        page = browse(visitor, ignore_https_errors=True)
        page.goto(f"/problems/{SLUG}")
        page.get_by_label("User name").fill(student.username)
        page.get_by_label("Password").fill(student.password)
    page.keyboard.press("Enter")
    file = {"name": "main.c", "mimeType": "text/plain", "buffer": ACCEPTED["source"].encode()}
    page.get_by_label("Or send files").set_input_files(file)
    page.get_by_role("button", name="Submit", exact=True).click()

    expect(page.locator("#verdict")).to_contain_text("Accepted")
    assert page.url.startswith(f"{visitor.base_url}/submissions/")
    secure = {each["name"] for each in page.context.cookies() if each["secure"]}
    assert "__Host-gridjudge_session" in secure


def test_progress_arrives_before_the_verdict(server, visitor):
    student = server.new_user()
    visitor.headers["Authorization"] = f"Bearer {student.token}"
    queued = student.submit(SLUG, **GATED)
    program = gated_program(server)

    with visitor.stream("GET", f"/api/v1/submissions/{queued['id']}/events") as stream:
        events = (line for line in stream.iter_lines() if line.startswith("event:"))
        assert next(events) == "event: progress"
        release(program)
        assert "event: verdict" in events


def test_the_judge_sees_the_real_address_whatever_the_client_claims(server, visitor):
    path = f"/asked-through-{visitor.base_url.port}"

    visitor.get(path, headers={"X-Forwarded-For": "192.0.2.1"})

    line = wait_until(lambda: re.search(rf'(?m)^{{.*"{path}".*$', server.log), "the log")[0]
    assert json.loads(line)["client"] == STUDENTS_ADDRESS


def test_the_judge_and_not_the_proxy_limits_an_upload(server, visitor):
    visitor.headers["Authorization"] = f"Bearer {server.admin_token}"

    response = visitor.post("/api/v1/problems/import?slug=large", content=bytes(4 * 2**20))

    assert response.status_code == 422
    assert "zip" in response.text
