"""A knowledge base in other processes, and what a process leaves when it is stopped."""

import json
import os
import pickle
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from small_knowledge import write_pack

import kanrengo

pytestmark = pytest.mark.usefixtures("never_compiled")
SECONDS_TO_HANG = 60
FORKING = """
import multiprocessing, os, sys, threading
import kanrengo
from kanrengo.engine import kernels
from kanrengo.loaders.processes import process_pool

kernels.PLAIN_CHARACTERS = 10**9
kb = kanrengo.open(sys.argv[1])
answer = lambda: (kb.related("鉄"), kb.analyze("鉄と銅。"), kb.cypher("MATCH (t:Term) RETURN min(t.idf)"))
right = answer()

def in_the_middle_of_a_call():
    with kb._db.reading(), kb._db._cache._lock:
        step.wait()
        step.wait()

def with_workers():
    with process_pool(1) as workers:
        return workers.submit(abs, -1).result()

for uses_it in (True, False):
    step = threading.Barrier(2)
    (other := threading.Thread(target=in_the_middle_of_a_call)).start()
    step.wait()
    child = os.fork()
    if not child:
        if uses_it:
            assert answer() == right
            kb.analyze("鉄と銅。", name="from the child", save=True)
            kb.close()
        sys.exit(0)  # with all of Python's own tidying, as a worker of gunicorn ends
    step.wait()
    other.join()
    assert os.waitpid(child, 0)[1] == 0
    assert answer() == right
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(kb.analyze, ["鉄と銅。"] * 2) == [right[1]] * 2
    assert pool.apply(with_workers) == 1
print(*(document.name for document in kb.documents.list()))
"""
PAUSING = """
import sys, time
from kanrengo.cli.main import main
from kanrengo.loaders.packs import saving

def pause(*_arguments):
    print("writing", file=sys.stderr, flush=True)
    time.sleep(120)

saving.DocumentSpool._put = pause
main()
"""


@pytest.fixture
def kb(kb, tmp_path):
    kb.load(write_pack(tmp_path / "pack"), lang="ja")
    return kb


def test_a_forked_child_uses_the_parents_knowledge_base(kb, db):
    with subprocess.Popen([sys.executable, "-c", FORKING, db], stdout=-1, process_group=0) as parent:
        try:
            said = parent.communicate(timeout=SECONDS_TO_HANG)[0]
        except subprocess.TimeoutExpired:
            os.killpg(parent.pid, signal.SIGKILL)
            raise
    assert (parent.returncode, said) == (0, b"from the child\n")


def test_a_pickle_holds_the_place_and_the_settings_and_no_password(kb, db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with kanrengo.open(db if "://" in db else Path(db).name, settings={"max_importance": 0.5}) as original:
        right = original.analyze("鉄と銅。"), original.documents.list()
        pickled = pickle.dumps(original)
    monkeypatch.chdir(tmp_path / "pack")
    with pickle.loads(pickled) as copy:
        assert (copy.analyze("鉄と銅。"), copy.documents.list()) == right
    assert right[0] != kb.analyze("鉄と銅。")
    assert len(pickled) < 2000 and os.environ.get("NEO4J_PASSWORD", "no password").encode() not in pickled


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_save_leaves_no_text_behind(kb, db, tmp_path, number):
    (temporary := tmp_path / "tmp").mkdir()
    (rows := tmp_path / "rows.jsonl").write_text(json.dumps({"text": "鉄と銅。"}))
    command = [sys.executable, "-c", PAUSING, "analyze", rows, "--save", "--db", db]
    environment = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL, stderr=-1, text=True
    ) as saving:
        assert "writing\n" in iter(saving.stderr.readline, "")
        saving.send_signal(number)
        assert "Traceback" not in saving.stderr.read()
    assert saving.returncode == -number
    assert list(temporary.iterdir()) == [] and kb.documents.list() == []
    if number == signal.SIGKILL:
        kb.analyze("鉄。", save=True)
    assert [path for path in tmp_path.glob(".*") if path.is_dir()] == []
