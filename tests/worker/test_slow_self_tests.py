"""A start does not wait for a slow self-test, unless the language is on offer already."""

from tests.support.server import Server, wait_until

LATE = "On offer after its self-test: csharp."


def offered(server):
    return [each["id"] for each in server.admin.get("/languages").json()["items"]]


def test_the_language_comes_late_once_and_then_stays(bench, tmp_path):
    bench.toolchain("csharp")
    record = tmp_path / "data/cache/self-test-csharp"
    with Server(tmp_path, languages="ruby,csharp", workers=1) as server:
        wait_until(lambda: "csharp" in offered(server), "C# is on offer")
        assert offered(server) == ["csharp", "ruby"]
        server.stop()
        assert LATE in server.log

        written = record.stat().st_mtime_ns
        server.start()
        assert offered(server) == ["csharp", "ruby"]
        assert record.stat().st_mtime_ns == written
        server.stop()

        record.write_text("of another system\n0.1\n")
        server.start()
        assert offered(server) == ["csharp", "ruby"]
        assert "another system" not in record.read_text()
