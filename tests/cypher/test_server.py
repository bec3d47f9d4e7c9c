"""What only a Neo4j has to do: share the graph with other clients, and fail clearly over a network."""

import base64
import dataclasses
import socket
import threading

import neo4j
import py2neo
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from small_knowledge import write_pack

import kanrengo
from kanrengo.cypher import server_state
from kanrengo.cypher.arrow import table_of
from kanrengo.cypher.connect import connect
from kanrengo.cypher.schema.documents import DOCUMENT
from kanrengo.cypher.schema.knowledge import RELATED, TERM
from kanrengo.cypher.server_state import is_next
from kanrengo.errors import DatabaseError, QueryError

TEXT = "東京ドームがWBCの球場だ。投手が来た。"


@pytest.fixture
def store(empty_neo4j):
    opened = connect(empty_neo4j)
    yield opened
    opened.close()


@pytest.fixture
def loaded(empty_neo4j, tmp_path):
    with kanrengo.open(empty_neo4j) as kb:
        kb.load(write_pack(tmp_path / "pack"), lang="ja")
        yield kb


def terms(*names):
    return table_of(TERM, key=[f"ja:{name}" for name in names], name=list(names))


def names(store, node=TERM):
    with store.reading() as reader:
        return sorted(name for table in reader.nodes(node) for name in table["name"].to_pylist())


def test_the_token_follows_every_clients_writes_and_no_reads(store, neo4j_driver):
    with store.writing() as writer:
        writer.put_nodes(TERM, terms("鉄"))
    first = store.token()
    assert names(store) == ["鉄"] and store.token() == first
    neo4j_driver.execute_query("MATCH (t:Term) SET t.name = '銅'")
    assert store.token() != first


def test_a_change_is_reported_only_if_nobody_else_wrote(store, neo4j_driver):
    with store.writing() as writer:
        writer.put_nodes(TERM, terms("鉄"))
    before = store.token()
    with store.writing() as writer:
        writer.put_nodes(TERM, terms("銅"))
    assert writer.change == (before, store.token())
    with store.writing() as writer:
        neo4j_driver.execute_query("CREATE (:Term {key: 'ja:金', name: '金'})")
    assert writer.change is None


@given(st.integers(0, 2**40), st.integers(0, 300))
@example(127, 1)
def test_only_the_next_bookmark_is_next(number, step):
    marks = [
        "FB:" + base64.b64encode(b"id" + n.to_bytes(8) + b"\x90").decode() for n in (number, number + step)
    ]
    assert is_next(*marks) == (step == 1)
    assert not is_next(marks[0], "neo4j:bookmark:v1:tx5")


def test_an_edit_by_the_driver_shows_in_the_next_analysis(loaded, neo4j_driver):
    assert "宇宙" not in loaded.analyze(TEXT).sentences[-1].importance
    neo4j_driver.execute_query(
        "CREATE (new:Term {key: 'ja:宇宙', name: '宇宙', lang: 'ja', idf: 9}) WITH new "
        "MATCH (t:Term) WHERE t.name IN ['球場', '投手', '東京ドーム'] "
        "CREATE (t)-[:RELATED {weight: 1}]->(new)"
    )
    assert "宇宙" in loaded.analyze(TEXT).sentences[-1].importance


def test_a_document_costs_at_most_five_queries_however_long(loaded, monkeypatch):
    queries, run = [], neo4j.Session.run
    monkeypatch.setattr(neo4j.Session, "run", lambda *args: queries.append(args[1]) or run(*args))
    for repeats in (1, 100):
        queries.clear()
        assert loaded.analyze(TEXT * repeats).keywords
        assert 1 <= len(queries) <= 5


def test_py2neo_reads_the_graph(loaded, neo4j_server):
    url, password = neo4j_server
    graph = py2neo.Graph(url, auth=("neo4j", password))
    term = graph.nodes.match("Term", key="ja:野球").first()
    related = {edge.end_node["name"]: edge["weight"] for edge in graph.match((term, None), "RELATED")}
    graph.service.connector.close()
    assert related == {"投手": 0.9, "球場": 0.6}


def test_the_users_own_nodes_are_left_alone(empty_neo4j, neo4j_driver, store, tmp_path):
    neo4j_driver.execute_query(
        "CREATE (:Document {key: 'saved:x', name: 'mine', own: 1})"
        "-[:ABOUT]->(:Term {name: '鉄', lang: 'ja', own: 1}),"
        "(:Document {key: 'saved:x', own: 1}), (:Tag {key: 'MAT', own: 1}), (:Term {key: 7, own: 1})"
    )
    own = "MATCH (n {own: 1}) RETURN properties(n), labels(n), COUNT { (n)--() } ORDER BY elementId(n)"
    before = neo4j_driver.execute_query(own).records
    with kanrengo.open(empty_neo4j) as kb:
        for _ in range(2):
            kb.load(write_pack(tmp_path / "pack"), lang="ja", replace=True)
        with store.writing() as writer:
            writer.put_nodes(DOCUMENT, table_of(DOCUMENT, key="saved:x", name="ours"))
        assert names(store, DOCUMENT) == ["ours"]
        assert kb.documents.remove(all=True) == 1
        assert kb.export(tmp_path / "out").terms == kb.info()[0].terms
    assert neo4j_driver.execute_query(own).records == before


def test_the_users_terms_need_not_be_unique_even_in_a_graph_of_format_1(empty_neo4j, neo4j_driver, tmp_path):
    neo4j_driver.execute_query("DROP INDEX kanrengo_Term_key IF EXISTS")
    neo4j_driver.execute_query("CREATE CONSTRAINT kanrengo_Term_key FOR (n:Term) REQUIRE n.key IS UNIQUE")
    with kanrengo.open(empty_neo4j) as kb:
        kb.load(write_pack(tmp_path / "pack"), lang="ja")
        neo4j_driver.execute_query("UNWIND [1, 2] AS n CREATE (:Term {key: 'net 30'}), (:Sense {key: 'a'})")
        kb.analyze(TEXT, save=True)
        assert kb.export(tmp_path / "out").terms == kb.info()[0].terms
        neo4j_driver.execute_query("CREATE (:Term {key: 'ja:鉄', name: '鉄', idf: 2})")
        assert "鉄" in [keyword.term for keyword in kb.analyze("鉄と銅。").keywords]
        with pytest.raises(DatabaseError, match="Two Term nodes have the key 'ja:鉄'"):
            kb.export(tmp_path / "twice")


@pytest.mark.parametrize("large", [None, "kanrengo load big"])
def test_the_token_does_not_come_again_with_a_transactions_number(store, monkeypatch, large):
    monkeypatch.setattr(server_state, "bookmark", lambda _session: "as after a restored backup")
    tokens = set()
    for name in ("鉄", "銅"):
        with store.writing(large=large) as writer:
            writer.put_nodes(TERM, terms(name))
        tokens.add(store.token())
    assert len(tokens) == 2
    state = server_state.read_state(store.connection)
    assert state.started and dataclasses.replace(state, started=state.started + 1).token != state.token


def test_a_server_that_does_not_tell_its_start_is_used_all_the_same(store, monkeypatch):
    withheld = server_state.READ_WITH_START.replace("queryJmx", "withheld")
    monkeypatch.setattr(server_state, "READ_WITH_START", withheld)
    with store.writing() as writer:
        writer.put_nodes(TERM, terms("鉄"))
    assert names(store) == ["鉄"]


def test_a_load_that_was_cut_off_is_refused_until_it_is_completed(store):
    assert names(store) == []
    with pytest.raises(KeyboardInterrupt), store.writing(large="kanrengo load big") as writer:
        writer.put_nodes(TERM, terms("鉄"))
        raise KeyboardInterrupt
    with store.writing(large="kanrengo load other") as writer:
        assert writer.unfinished == ["kanrengo load big"]
        writer.put_nodes(TERM, terms("銅"))
    for use in (
        lambda: names(store),
        store.writing().__enter__,
        lambda: store.cypher("RETURN 1", {}, write=False),
    ):
        with pytest.raises(DatabaseError, match=r"unfinished.*run: kanrengo load big$"):
            use()
    with store.writing(large="kanrengo load big") as writer:
        writer.put_nodes(TERM, terms("鉄", "金"))
    assert names(store) == ["金", "鉄", "銅"]


def test_a_load_that_stops_before_writing_leaves_no_mark(store):
    with pytest.raises(ValueError), store.writing(large="kanrengo load big") as writer:
        writer.rows("store/rarest", prefix="ja:")
        raise ValueError
    assert names(store) == []


def test_a_node_is_put_once_for_each_key(store):
    with store.writing() as writer:
        writer.put_nodes(
            DOCUMENT, table_of(DOCUMENT, key="saved:a", name=["first", "last"], lang="ja", title="t")
        )
        writer.put_nodes(DOCUMENT, table_of(DOCUMENT, key="saved:a", title=None))
        ((document,),) = (table.to_pylist() for table in writer.nodes(DOCUMENT))
    assert (document["name"], document["lang"], document["title"]) == ("last", "ja", None)


def test_an_edge_to_a_missing_node_undoes_the_change(store):
    with pytest.raises(DatabaseError, match="not in the graph"), store.writing() as writer:
        writer.put_nodes(TERM, terms("鉄", "銅"))
        writer.add_edges(RELATED, table_of(RELATED, source="ja:鉄", target=["ja:無", "ja:銅"]))
    assert names(store) == []


def test_a_deadlock_is_tried_again(store):
    attempts = []

    def work(session):
        attempts.append(session.run("RETURN 1").single()[0])
        if len(attempts) < 3:
            deadlock = "Neo.TransientError.Transaction.DeadlockDetected"
            raise neo4j.exceptions.Neo4jError._hydrate_neo4j(code=deadlock, message="deadlock")
        return sum(attempts)

    assert store.connection.retrying(work) == 3


def test_a_second_writer_waits_for_the_first(store):
    seen = []

    def second():
        with store.writing() as writer:
            seen.extend(writer.nodes(TERM))

    with store.writing() as writer:
        (thread := threading.Thread(target=second)).start()
        thread.join(0.3)
        writer.put_nodes(TERM, terms("鉄"))
    thread.join()
    assert seen[0]["name"].to_pylist() == ["鉄"]


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Note)",
        "PROFILE CREATE (:Note)",
        "UNWIND [1] AS n CALL (n) { CREATE (:Note) } IN TRANSACTIONS",
        "CREATE INDEX FOR (n:Note) ON (n.x)",
        "CREATE USER someone SET PASSWORD 'long enough'",
        "CALL db.createLabel('Note')",
        "CALL db.clearQueryCaches()",
        "SHOW TRANSACTIONS YIELD transactionId AS id WHERE false "
        "TERMINATE TRANSACTIONS id YIELD message RETURN message",
    ],
)
def test_nothing_is_written_without_write(store, query):
    before = store.token()
    with pytest.raises(QueryError, match="--write"):
        store.cypher(query, {}, write=False)
    assert store.token() == before


@pytest.mark.parametrize(
    "query", ["SHOW INDEXES", "SHOW DATABASES", "PROFILE RETURN 'CREATE';", "CALL dbms.components()"]
)
def test_reading_needs_no_write(store, query):
    assert store.cypher(query, {}, write=False)


def test_values_are_plain(store):
    query = "CREATE p = (n:Note {on: date('2026-04-01')})-[r:SEES {x: 1}]->(n) RETURN n, [r] AS edges, p"
    node, edge = {"_label": "Note", "on": "2026-04-01"}, {"_label": "SEES", "x": 1}
    path = {"nodes": [node, node], "relationships": [edge]}
    assert store.cypher(query, {}, write=True) == [{"n": node, "edges": [edge], "p": path}]


def test_routing_addresses_work(loaded, empty_neo4j):
    with kanrengo.open(empty_neo4j.replace("bolt", "neo4j")) as kb:
        assert kb.related("野球") == loaded.related("野球")


def test_each_fault_is_one_message_without_the_password(empty_neo4j, neo4j_server, run, monkeypatch):
    def message(db, query="RETURN 1", **environment):
        with monkeypatch.context() as changed:
            for name, value in environment.items():
                changed.setenv(name, value)
            done = run("cypher", query, "--db", db)
        assert done.returncode and not done.stdout and done.stderr.count("Error") == 1
        assert "s3cret" not in done.stderr and neo4j_server[1] not in done.stderr
        return done.stderr

    assert "refused the password" in message(empty_neo4j, NEO4J_PASSWORD="s3cret")
    assert "needs a password" in message(empty_neo4j, NEO4J_PASSWORD="")
    assert "no database 'other'" in message(empty_neo4j, NEO4J_DATABASE="other")
    assert "(line 1, column 10)" in message(empty_neo4j, "MATCH (n RETURN n")
    assert "TLS" in message(empty_neo4j.replace("bolt", "bolt+s"))
    assert "NEO4J_PASSWORD" in message(empty_neo4j.replace("//", "//neo4j:s3cret@"))
    assert "SCHEME://HOST:PORT" in message(empty_neo4j.replace("bolt", "http"))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for scheme in ("bolt", "neo4j"):
            assert "kanrengo neo4j up" in message(f"{scheme}://127.0.0.1:{closed.getsockname()[1]}")
