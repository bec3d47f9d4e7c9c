"""What holds text is private at first, keeps the access that it is given, and spares its neighbours."""

import os
import stat

import pytest
from small_knowledge import write_pack

import kanrengo
from kanrengo.errors import InputError
from kanrengo.files import replacing
from kanrengo.files.scratch import scratch_folder

pytestmark = pytest.mark.usefixtures("never_compiled")


@pytest.fixture(autouse=True)
def generous_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def access(path):
    found = path.stat()
    return found.st_uid, found.st_gid, stat.S_IMODE(found.st_mode)


def share(path, mode):
    path.chmod(mode)
    if os.geteuid() == 0:
        os.chown(path, 1234, 5678)
    return access(path)


def test_all_that_is_new_is_private(db, tmp_path, monkeypatch):
    own = tmp_path / "own"
    monkeypatch.setenv("KANRENGO_HOME", str(own / "home"))
    with kanrengo.open(db if "://" in db else own / "deep" / "kb.lbug") as kb:
        kb.load(write_pack(tmp_path / "pack"), lang="ja")
        kb.analyze("鉄と銅。", save=True)
        kb.export(own / "backups" / "monday")
    made = [own, *own.rglob("*")]
    assert len(made) > 15 and [path for path in made if path.stat().st_mode & 0o077] == []


def test_a_build_and_its_work_are_private(tmp_path):
    (text := tmp_path / "text.txt").write_text(
        "鉄は金属だ。\n銅は金属だ。\n球場に投手が立つ。\n" * 20, "utf-8"
    )
    kanrengo.build(lang="ja", text=text, out=tmp_path / "pack", work=tmp_path / "work", jobs=1)
    assert [access(tmp_path / name)[2] for name in ("pack", "work")] == [0o700, 0o700]


def test_a_write_keeps_the_owner_and_mode(tmp_path):
    with kanrengo.open(path := tmp_path / "kb.lbug") as kb:
        kb.load(write_pack(tmp_path / "pack"), lang="ja")
        shared = share(path, 0o660)
        kb.analyze("鉄と銅。", name="memo", save=True)
        assert access(path) == access(tmp_path / ".kb.lbug.kanrengo-lock") == shared
        kb.documents.remove("memo")
        assert access(path) == shared
        (folder := tmp_path / "backup").mkdir()
        shared, inode = share(folder, 0o750), folder.stat().st_ino
        kb.export(folder)
        assert (access(folder), folder.stat().st_ino) == (shared, inode)


def test_files_beside_a_database_or_a_pack_are_left_alone(db, tmp_path):
    names = [
        "thesis.draft.docx",
        "thesis.draft",
        "thesis.lock",
        "backup.partial/a",
        ".thesis.kanrengo-notes/a",
    ]
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("mine")
    with kanrengo.open(db if "://" in db else tmp_path / "thesis") as kb:
        kb.load(write_pack(tmp_path / "pack"), lang="ja")
        kb.export(tmp_path / "backup")
        with pytest.raises(InputError, match="already exists"):
            kb.export(tmp_path / "backup.partial")
    assert [(tmp_path / name).read_text() for name in names] == ["mine"] * len(names)


def test_a_scratch_folder_in_use_is_not_swept_away(tmp_path):
    with scratch_folder(tmp_path / "kb") as first:
        os.utime(first, (0, 0))
        with scratch_folder(tmp_path / "kb") as second:
            assert set(tmp_path.iterdir()) == {first, second}
    assert list(tmp_path.iterdir()) == []


def test_a_replacement_that_was_cut_off_on_windows_is_completed_by_the_next_reader(tmp_path):
    with kanrengo.open(path := tmp_path / "kb.lbug") as kb:
        kb.load(write_pack(tmp_path / "pack"), lang="ja")
        path.rename(replacing._ready(path))
        assert kb.related("鉄") and path.exists()
