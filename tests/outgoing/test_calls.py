import gzip
import socket
import threading
from contextlib import contextmanager, suppress

import pytest

from app import outgoing
from app.domain.errors import InvalidValueError, OutgoingCallError
from app.domain.origins import checked_origin

OK = b"HTTP/1.1 200 OK\r\n"


@contextmanager
def answering(start, trickle=b""):
    """A server that sends `start`, and then `trickle` again and again."""
    done = threading.Event()

    def serve():
        with suppress(OSError), listener.accept()[0] as connection:
            connection.recv(65536)
            connection.sendall(start)
            while trickle and not done.wait(0.02):
                connection.sendall(trickle)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"
        done.set()


def test_an_answer_is_returned_whatever_its_status():
    with answering(b'HTTP/1.1 400 Bad\r\nContent-Length: 8\r\n\r\n{"a": 1}') as host:
        response = outgoing.session_for([f"http://{host}/a"]).get(f"http://{host}/b")
    assert (response.status_code, response.json()) == (400, {"a": 1})


@pytest.mark.parametrize(
    ("scheme", "start", "trickle", "code"),
    [
        ("http", OK + b"X-Slow: ", b"a", "call-slow"),
        ("http", OK + b"\r\n", b"a", "call-slow"),
        ("http", OK + b"Content-Length: 900\r\n\r\n", b"a", "call-slow"),
        ("https", b"\x16\x03\x03\x10\x00", b"a", "call-slow"),
        ("https", OK + b"\r\n", b"", "call-tls"),
        ("http", b"", b"", "call-failed"),
        ("http", OK + b"Content-Length: 900\r\n\r\nshort", b"", "call-failed"),
        ("http", OK + b"\r\n", b"a" * 600, "call-too-large"),
        (
            "http",
            OK + b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(bytes(9999), mtime=0),
            b"",
            "call-too-large",
        ),
        ("http", b"HTTP/1.1 302 Found\r\nLocation: /next\r\n\r\n", b"", "call-redirected"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_server_is_named_with_the_cause(scheme, start, trickle, code):
    with answering(start, trickle) as host, pytest.raises(OutgoingCallError) as raised:
        url = f"{scheme}://{host}"
        seconds = 0.2 if code == "call-slow" else 10
        outgoing.session_for([url], seconds=seconds, max_bytes=1000).get(url)
    assert raised.value.code == code
    assert url in str(raised.value)


def test_only_the_given_origins_are_called():
    with answering(OK) as given, answering(OK) as other, pytest.raises(OutgoingCallError) as raised:
        outgoing.session_for([f"http://{given}"]).get(f"http://{other}/")
    assert raised.value.code == "call-forbidden"


def test_origins_are_spelled_one_way():
    assert checked_origin("HTTPS://Login.Example.edu:443/cas?a=b") == "https://login.example.edu"
    assert checked_origin("http://[::1]:81") == "http://[::1]:81"
    assert checked_origin("http://localhost/") == "http://localhost"


@pytest.mark.parametrize(
    "url",
    [
        "http://example.edu",
        "http://127.0.0.1.example.edu",
        "https://user@example.edu",
        "https://example.edu\\.example.org",
        "https://example.edu:99999",
        "https://example.edu/\n",
        "ftp://localhost",
        "example.edu",
    ],
)
def test_other_addresses_are_refused(url):
    with pytest.raises(InvalidValueError):
        checked_origin(url)
