import os
import resource
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ladybug
import pytest
from small_knowledge import write_pack

import kanrengo
from kanrengo.cypher import by_key, embedded, embedded_session
from kanrengo.cypher.arrow import table_of
from kanrengo.cypher.embedded import EmbeddedStore
from kanrengo.cypher.schema.knowledge import RELATED, SENSE, SENSE_RELATED, TERM
from kanrengo.errors import DatabaseError, QueryError


@pytest.fixture
def store(tmp_path):
    store = EmbeddedStore(tmp_path / "a folder" / "kb [1].lbug")
    put(store, "a")
    return store


def put(store, name):
    with store.writing() as writer:
        writer.put_nodes(TERM, table_of(TERM, key=f"ja:{name}", name=name))
    return writer


def names(store):
    return sorted(
        row["name"] for row in store.cypher("MATCH (t:Term) RETURN t.name AS name", {}, write=False)
    )


def test_a_missing_file_reads_as_empty_and_is_not_created(tmp_path):
    store = EmbeddedStore(tmp_path / "none.lbug")
    assert names(store) == []
    with pytest.raises(QueryError, match="--write"):
        store.cypher("MATCH (t:Term) SET t.idf = 1", {}, write=False)
    assert list(tmp_path.iterdir()) == []


def test_the_token_needs_no_database_library(store):
    code = (
        "import sys; from kanrengo.cypher.connect import connect; print(connect(sys.argv[1]).token());"
        "assert not {'ladybug', 'pyarrow'} & set(sys.modules)"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code, store.location], text=True).strip()
        == store.token()
    )


def test_a_reader_sees_the_old_state_during_a_write_and_the_new_one_after(store):
    other, before = EmbeddedStore(store.location), store.token()
    with store.writing() as writer:
        writer.put_nodes(TERM, table_of(TERM, key="ja:b", name="b"))
        assert names(other) == ["a"]
    assert names(other) == ["a", "b"]
    assert writer.change == (before, other.token()) and before != other.token()


def test_a_failed_write_leaves_the_file_and_no_draft(store):
    before = store.token()
    with pytest.raises(KeyboardInterrupt), store.writing() as writer:
        writer.put_nodes(TERM, table_of(TERM, key="ja:b", name="b"))
        raise KeyboardInterrupt
    assert store.token() == before
    assert not [path for path in Path(store.location).parent.iterdir() if path.is_dir()]


def test_writers_take_turns(store):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: put(EmbeddedStore(store.location), name), "bcd"))
    assert names(store) == list("abcd")


def test_a_writer_that_waits_too_long_is_told_so(store, monkeypatch):
    monkeypatch.setattr(embedded, "SECONDS_TO_WAIT", 0)
    monkeypatch.setattr(embedded, "QUIET_SECONDS", 0)
    with store.writing(), ThreadPoolExecutor() as pool, pytest.raises(DatabaseError, match="Another writer"):
        pool.submit(put, EmbeddedStore(store.location), "b").result()


def test_threads_share_one_store(store):
    stop = threading.Event()

    def read():
        seen = set()
        while not stop.wait(0.01):
            seen.add("".join(names(store)))
        return seen

    with ThreadPoolExecutor() as pool:
        readers = [pool.submit(read) for _ in range(2)]
        put(store, "b")
        stop.set()
    assert all(reader.result() <= {"a", "ab"} for reader in readers)


def test_an_edit_by_a_program_that_was_killed_is_kept(store):
    assert names(store) == ["a"]
    code = (
        "import ladybug, os, sys; database = ladybug.Database(sys.argv[1]);"
        "ladybug.Connection(database).execute(\"CREATE (:Term {key: 'ja:b', name: 'b'})\"); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", code, store.location], check=True)
    put(store, "c")
    assert names(store) == ["a", "b", "c"]


def test_a_file_that_another_program_has_open_for_writing_is_not_replaced(store):
    code = "import ladybug, sys; database = ladybug.Database(sys.argv[1]); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code, store.location], stdin=-1, stdout=-1) as other:
        other.stdout.readline()
        with pytest.raises(DatabaseError, match="Another program"):
            put(store, "b")
        other.communicate(b"\n")


def test_tables_and_properties_that_a_file_lacks_are_added(store):
    with ladybug.Database(store.location) as database, ladybug.Connection(database) as connection:
        connection.execute("DROP TABLE ABOUT; ALTER TABLE Term DROP listed")
    assert store.cypher(
        "MATCH (t:Term) OPTIONAL MATCH (t)<-[:ABOUT]-() RETURN t.listed", {}, write=False
    ) == [{"t.listed": None}]


@pytest.mark.parametrize("content", [b"name,idf\n" * 1000, b"x"])
def test_another_kind_of_file_is_refused_and_untouched(tmp_path, content):
    (path := tmp_path / "terms.csv").write_bytes(content)
    for use in (names, lambda store: put(store, "a")):
        with pytest.raises(DatabaseError, match=r"terms\.csv"):
            use(EmbeddedStore(path))
    assert path.read_bytes() == content


def test_a_library_that_does_not_load_is_named_with_the_fix(store):
    code = "import sys; sys.modules['ladybug._lbug'] = None; from kanrengo.cli.main import main; main()"
    ended = subprocess.run([sys.executable, "-c", code, "info", "--db", store.location], capture_output=True)
    assert ended.returncode == 1 and ended.stderr.startswith(b"Error") and b"OpenSSL 3" in ended.stderr


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(DatabaseError, match="is a folder"):
        names(EmbeddedStore(tmp_path))


@pytest.mark.parametrize(
    "query",
    [
        "COPY (MATCH (t:Term) RETURN t.name) TO '{}/out.csv'",
        "RETURN 1; /* ; */ copy (RETURN 1) to '{}/out.csv'",
        "PROFILE COPY (RETURN 1) TO '{}/out.csv'",
        "// note\nEXPORT DATABASE '{}/out'",
        "ATTACH '{}/out.lbug' AS other (dbtype lbug)",
    ],
)
def test_without_write_no_file_is_written(tmp_path, query):
    with pytest.raises(QueryError, match="--write"):
        EmbeddedStore(tmp_path / "kb.lbug").cypher(query.format(tmp_path), {}, write=False)
    assert list(tmp_path.iterdir()) == []


def test_rewriting_a_table_keeps_the_other_edges_and_the_users_columns(store, monkeypatch):
    monkeypatch.setattr(embedded_session, "FEW_EDGES", 1)
    with store.writing() as writer:
        writer.put_nodes(TERM, table_of(TERM, key=["ja:b", "en:c"]))
        writer.put_nodes(SENSE, table_of(SENSE, key="ja:a#1"))
        sources, packed = ["ja:a", "ja:b", "en:c"], [True, None, True]
        writer.add_edges(RELATED, table_of(RELATED, source=sources, target="ja:a", packed=packed))
        writer.add_edges(SENSE_RELATED, table_of(SENSE_RELATED, source="ja:a#1", target="ja:b", packed=True))
    store.cypher("ALTER TABLE RELATED ADD note STRING; MATCH ()-[r]->() SET r.note = 'mine'", {}, write=True)
    with store.writing() as writer:
        assert writer.rewrite_without(RELATED, by_key.keys_of(["ja:a", "ja:b"]), packed_only=True)
    left = store.cypher(
        "MATCH (n)-[r:RELATED]->() RETURN n.key AS key, r.note AS note ORDER BY key", {}, write=False
    )
    assert left == [{"key": key, "note": "mine"} for key in ("en:c", "ja:a#1", "ja:b")]


def limited(limit, size, *arguments):
    command = [sys.executable, "-c", "from kanrengo.cli.main import main; main()", *map(str, arguments)]
    return subprocess.run(
        command, preexec_fn=lambda: resource.setrlimit(limit, (size, size)), capture_output=True, text=True
    )


@pytest.mark.parametrize("room", [0.5, 1.05])
def test_a_full_disk_is_one_message_and_changes_nothing(store, tmp_path, room):
    before, size = store.token(), int(os.stat(store.location).st_size * room)  # noqa: PTH116
    pack = write_pack(tmp_path / "pack")
    ended = limited(resource.RLIMIT_FSIZE, size, "load", pack, "--lang", "ja", "--db", store.location)
    assert ended.returncode == 1 and "as it was" in ended.stderr and "Traceback" not in ended.stderr
    assert store.token() == before
    with kanrengo.open(store.location) as kb:
        assert kb.load(pack, lang="ja").terms == 17


def test_it_works_with_little_address_space(tmp_path):
    pack = write_pack(tmp_path / "pack")
    ended = limited(resource.RLIMIT_AS, 4 << 30, "load", pack, "--lang", "ja", "--db", tmp_path / "kb.lbug")
    assert ended.returncode == 0, ended.stderr
