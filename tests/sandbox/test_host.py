import shutil
import tempfile
from pathlib import Path

import pytest

from app.sandbox import SandboxHost, SandboxUnavailableError
from app.sandbox.files import read_tree, write_tree
from app.sandbox.runtime_dir import RuntimeDir


@pytest.fixture
def parent(public_folder):
    folder = Path(tempfile.mkdtemp(dir=public_folder))
    folder.chmod(0o755)
    return folder


def open_host(parent, **options):
    return SandboxHost(uid_when_root=60999, runtime_parent=parent, **options)


def test_refuses_to_run_unconfined(parent, tmp_path, monkeypatch):
    for tool in ("cc", "as", "ld"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SandboxUnavailableError, match="bubblewrap: It is not installed"):
        open_host(parent, choice="bubblewrap")
    assert list(parent.iterdir()) == []


def test_needs_a_c_compiler_only_for_the_first_start(parent, tmp_path, monkeypatch):
    open_host(parent, cache_dir=tmp_path).close()
    monkeypatch.setenv("PATH", "/nowhere")
    open_host(parent, cache_dir=tmp_path).close()
    with pytest.raises(SandboxUnavailableError, match="No C compiler"):
        open_host(parent)


def test_names_an_unusable_runtime_folder(parent):
    with pytest.raises(SandboxUnavailableError, match="missing is not a writable folder"):
        open_host(parent / "missing")


def test_a_start_removes_abandoned_folders_but_not_live_ones(parent):
    live = RuntimeDir(parent)
    (parent / "gridjudge-run-abandoned" / "job").mkdir(parents=True)
    RuntimeDir(parent).close()
    assert list(parent.iterdir()) == [live.path]
    live.close()


def test_reading_a_build_follows_no_link(tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside" / "Secret.class").write_text("secret")
    write_tree(tmp_path / "build", {"course/Main.class": b"code", "Main.java": b"source"})
    (tmp_path / "build" / "File.class").symlink_to(tmp_path / "outside" / "Secret.class")
    (tmp_path / "build" / "folder").symlink_to(tmp_path / "outside")
    assert read_tree(tmp_path / "build", "*.class") == {"course/Main.class": b"code"}


@pytest.mark.parametrize("name", ["../outside", "a/../../outside"])
def test_a_file_name_cannot_leave_its_folder(tmp_path, name):
    with pytest.raises(ValueError, match="not a name inside"):
        write_tree(tmp_path / "build", {name: b""})
    assert not (tmp_path / "outside").exists()


def test_a_readable_link_keeps_its_name(judge, parent):
    """Libraries are found by names such as libz.so.1, which are links to their files."""
    (parent / "lib").mkdir(mode=0o755)
    (parent / "lib/libz.so.1.3").write_text("code")
    (parent / "lib/libz.so.1").symlink_to("libz.so.1.3")
    (parent / "lib/libz.so").symlink_to("libz.so.1")
    (parent / "lib64").symlink_to("lib")
    names = [parent / "lib/libz.so", parent / "lib/libz.so.1"]
    box = judge.open(readable=[*names, parent / "lib64/libz.so"])
    for name in names:
        assert box.attempt("read", name) == judge.unconfined("read", name)
