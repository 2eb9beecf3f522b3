"""gridjudge problem import and export, beside a running server."""

from tests.support.packages import (
    ANY_SIGN,
    SMALL_SUMS,
    SUM,
    legacy,
    modern,
    outcome,
    unzipped,
    written,
    zipped,
)
from tests.support.server import run_command


def problem(server, *arguments):
    settings = {key: value for key, value in server.settings.items() if key == "database_url"}
    return run_command("problem", *arguments, "--data-dir", server.data_dir, **settings)


def test_a_folder_is_imported_and_exported(server, admin, tmp_path):
    files = legacy({"output_validators/sign.py": ANY_SIGN}, "validation: custom\n")
    said = problem(server, "import", written(files, tmp_path / "From Folder")).stdout.decode()
    assert "Note: The time limit of 1 s is derived" in said
    assert said.endswith("Imported from-folder (Sums): 3 cases, 1 s, 2048 MiB.\n")
    assert outcome(admin, "from-folder", SUM.replace("a + b", "-a - b")) == ("AC", 100)

    assert problem(server, "export", "from-folder", tmp_path / "out.zip").returncode == 0
    served = admin.get("/problems/from-folder/export").content
    assert unzipped((tmp_path / "out.zip").read_bytes()) == unzipped(served)


def test_a_new_version_from_a_kpp_offers_a_rejudge(server, admin, slug, tmp_path):
    first = modern(dict.fromkeys(["data/secret/2.in", "data/secret/2.ans"]))
    admin.post("/problems/import", params={"slug": slug}, content=zipped(first))
    old = admin.judged(slug, language="python", source=SMALL_SUMS)
    assert old["verdict"] == "AC"
    (path := tmp_path / "sums.kpp").write_bytes(zipped(modern(), "sums/"))
    said = problem(server, "import", path, "--slug", slug).stdout.decode()
    assert f"Updated {slug}" in said
    assert f"To judge 1 submission again: POST /api/v1/problems/{slug}/rejudge." in said
    assert admin.get(f"/submissions/{old['id']}").json()["verdict"] == "AC"
    assert outcome(admin, slug, SMALL_SUMS) == ("WA", 0)


def test_a_missing_package_is_named_and_makes_no_data_folder(tmp_path):
    result = run_command("problem", "import", tmp_path / "sums", "--data-dir", tmp_path / "data")
    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert b"There is no file or folder" in result.stderr
