"""The cache of knowledge heals itself, and removes only what is its own."""

import os
import time

import pytest
from small_knowledge import write_pack

import kanrengo
from kanrengo.files import checksums
from kanrengo.home import home

pytestmark = pytest.mark.usefixtures("never_compiled")
TEXT = "東京ドームがWBCの球場だ。投手が来た。"


def overwrite(path):
    with path.open("r+b") as file:
        file.seek(start := len(file.readline()) + 64)
        file.write(b"\x7f" * (path.stat().st_size - start - 64))


def overwrite_and_backdate(path):
    before = path.stat()
    overwrite(path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def cut(path):
    os.truncate(path, path.stat().st_size // 2)


def cached():
    return sorted(path for path in home().glob("cache/*/ja-*") if path.suffix != ".checked")


@pytest.fixture
def right(kb, tmp_path):
    kb.load(write_pack(tmp_path / "pack"), lang="ja")
    return kb.analyze(TEXT).to_dict()


def test_a_damaged_file_is_made_again(db, right):
    for damage in (overwrite, overwrite_and_backdate, cut):
        assert len(cached()) == 2
        for path in cached():
            whole = path.read_bytes()
            damage(path)
            with kanrengo.open(db) as again:
                assert again.analyze(TEXT).to_dict() == right
            assert path.read_bytes() == whole


def test_damage_under_an_open_knowledge_base_is_noticed(kb, right):
    for damage in (overwrite, cut):
        for path in cached():
            damage(path)
        assert kb.analyze(TEXT).to_dict() == right


def test_an_untouched_file_is_read_through_once_a_day(db, right, monkeypatch):
    checked, is_intact = [], checksums.is_intact
    monkeypatch.setattr(checksums, "is_intact", lambda path: checked.append(path) or is_intact(path))
    kanrengo.open(db).analyze(TEXT)
    assert checked == []
    for receipt in home().rglob("*.checked"):
        os.utime(receipt, (0, time.time() - checksums.SECONDS_TRUSTED))
    kanrengo.open(db).analyze(TEXT)
    assert sorted(checked) == cached()


def test_only_our_own_unused_files_are_removed(kb, tmp_path):
    ours = f"ja-{'0' * 16}.terms"
    staying = ["photos/a.jpg", f"copies/{ours}", f"{'a' * 16}/ja-notes.txt", f"{'b' * 16}/notes.txt", "file"]
    for name in (*staying, f"{'b' * 16}/{ours}", f"{'c' * 16}/{ours}"):
        (path := home() / "cache" / name).parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    (home() / "cache" / ("d" * 16)).mkdir()
    for path in (home() / "cache").iterdir():
        os.utime(path, (0, 0))
    kb.load(write_pack(tmp_path / "pack"), lang="ja")
    kb.analyze(TEXT)
    assert all((home() / "cache" / name).exists() for name in (*staying, "d" * 16))
    assert [path.parent.name for path in home().rglob(ours)] == ["copies"]
    assert not (home() / "cache" / ("c" * 16)).exists()
