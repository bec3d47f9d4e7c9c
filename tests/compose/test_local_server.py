"""One home's server, from `neo4j up` to `neo4j down`. A start takes seconds, so the tests share it."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pyarrow as pa
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect, sync_playwright
from small_knowledge import IDF, RELATED, write_pack

import kanrengo
from kanrengo.compose import bulk, docker, launcher
from kanrengo.compose.browser import page
from kanrengo.cypher.arrow import table_of
from kanrengo.cypher.connect import connect
from kanrengo.cypher.library import library
from kanrengo.cypher.schema import EDGES, NODES
from kanrengo.cypher.schema.documents import DOCUMENT
from kanrengo.cypher.schema.knowledge import SENSE, TERM
from kanrengo.cypher.schema.meta import META
from kanrengo.errors import DatabaseError
from kanrengo.loaders.papers.concept_graph import put_tags
from kanrengo.service import loading
from kanrengo.service.server import local_store

PASSWORD = '@-a "pass/\\word" #ゑ'
ODD_WORD = "R&D #1 100%25+\"'\\u0022"
AWKWARD = ["C:\\", '5" disk', "a,b", "NA", "null", "007", "'}) DETACH DELETE", "𠮷;", ODD_WORD]
TEXT = "東京ドームがWBCの球場だ。\r\n投手が来た。"
TRY_ANOTHER_HOST = """() => new Promise(done => {
    const refused = [];
    addEventListener("securitypolicyviolation", event => {
        if (event.blockedURI.includes("other.invalid") && refused.push(event.effectiveDirective) == 2)
            done(refused.sort());
    });
    fetch("https://other.invalid/").catch(() => setTimeout(() => done(refused), 5000));
    new Image().src = "https://other.invalid/a.png";
})"""
SETTINGS = """
db.memory.transaction.max=4m
server.bolt.tls_level=OPTIONAL
dbms.ssl.policy.bolt.enabled=true
dbms.ssl.policy.bolt.base_directory=tls
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory, small_server_settings, lacking):
    if not shutil.which("openssl"):
        lacking("This needs openssl, for a certificate: apt install openssl")
    home = tmp_path_factory.mktemp("a home, 家")
    small_server_settings(home / "neo4j", SETTINGS)
    (home / "neo4j" / "tls").mkdir()
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout private.key -out public.crt"
    subprocess.run(certify.split(), cwd=home / "neo4j" / "tls", check=True, capture_output=True)
    admin_calls, admin = [], launcher.admin
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KANRENGO_HOME", str(home))
        patch.setenv("NEO4J_PASSWORD", PASSWORD)
        patch.delenv("KANRENGO_DB", raising=False)
        patch.setattr(bulk, "FEWEST_ROWS", 1)
        patch.setattr(
            launcher, "admin", lambda *args, **more: admin_calls.append(args[1]) or admin(*args, **more)
        )
        patch.setattr(loading, "ROWS_A_TRANSACTION", 1)
        fill_default(home)
        try:
            status = kanrengo.neo4j.up(bolt_port=0, http_port=0)
        except BaseException:
            kanrengo.neo4j.down()
            raise
    yield SimpleNamespace(home=home, status=status, admin_calls=admin_calls)
    launcher.stop(launcher.Instance.find(home / "neo4j"))


@pytest.fixture(autouse=True)
def in_its_home(server, own_home, monkeypatch):
    monkeypatch.setenv("KANRENGO_HOME", str(server.home))


def fill_default(home):
    related = RELATED | {word: {"鉄": 1 / 3} for word in AWKWARD}
    with kanrengo.open(home / "default.lbug") as kb:
        kb.load(write_pack(home / "ja", IDF | dict.fromkeys(AWKWARD, 1e-7), related), lang="ja")
        kb.load(write_pack(home / "en", {"iron": 5, "metal": 4}, {"iron": {"metal": 0.9}}, {}), lang="en")
    store = connect(str(home / "default.lbug"))
    with store.writing() as writer:
        put_tags(writer)
        classifier = {"gloss": "two\nlines", "features": [["a;b", ""]], "coefficients": [[0.1, -2.0]]}
        writer.put_nodes(SENSE, table_of(SENSE, key="ja:WBC#大会", **classifier))
        writer.put_nodes(
            DOCUMENT, table_of(DOCUMENT, key="saved:a", name=" a ", text=TEXT, title="", lang="ja")
        )
    store.close()


def content(store):
    with store.reading() as reader:
        tables = {node.table: list(reader.nodes(node)) for node in NODES if node is not META}
        tables |= {edge.table: list(reader.edges(edge)) for edge in EDGES}
    store.close()
    return {
        name: sorted(repr(row) for piece in pieces for row in piece.to_pylist())
        for name, pieces in tables.items()
    }


def test_the_bulk_importer_copies_the_default_database_exactly(server):
    assert ["database", "import"] in [call[:2] for call in server.admin_calls]
    assert content(local_store()) == content(connect(str(server.home / "default.lbug")))
    with kanrengo.open() as embedded, kanrengo.open("neo4j") as neo4j:
        assert embedded.analyze(TEXT).sentences == neo4j.analyze(TEXT).sentences
        assert embedded.related("野球") == neo4j.related("野球") != []
        assert embedded.senses("WBC") == neo4j.senses("WBC") != []


def test_up_is_safe_to_run_twice(server, run):
    done = run("neo4j", "up")
    assert done.returncode == 0 and server.status.bolt in done.stdout
    status = json.loads(run("neo4j", "status", "--format", "json").stdout)
    assert (status["bolt"], status["http"]) == (server.status.bolt, server.status.http)
    assert status["pid"] == server.status.pid
    assert "neo4j down" in run("neo4j", "up", "--bolt-port", server.status.http.rpartition(":")[2]).stderr


def test_it_is_detached_on_loopback_and_keeps_its_password_to_itself(server, run):
    process = psutil.Process(server.status.pid)
    assert os.getsid(process.pid) != os.getsid(0)
    hosts = {each.laddr.ip for each in process.net_connections() if each.status == psutil.CONN_LISTEN}
    assert {host.removeprefix("::ffff:") for host in hosts} == {"127.0.0.1"}
    logs = [path.read_text(errors="replace") for path in server.home.glob("neo4j/**/*.log")]
    for shown in (*process.cmdline(), *process.environ().values(), *logs, run("neo4j", "status").stdout):
        assert PASSWORD not in shown
    assert Path(server.status.password_file).read_text(encoding="utf-8") == PASSWORD


def test_its_address_needs_no_password_and_tls_works(server, run, monkeypatch):
    def answer(address):
        done = run("related", "鉄", "--db", address)
        return done.stdout + done.stderr

    bolt = server.status.bolt
    assert "金属" in answer(bolt)
    monkeypatch.setenv("NEO4J_PASSWORD", PASSWORD)
    assert "金属" in answer(bolt.replace("bolt", "bolt+ssc"))
    assert "not trusted" in answer(bolt.replace("bolt", "bolt+s"))
    assert "HTTP port" in answer(server.status.http.replace("http", "bolt"))
    monkeypatch.setenv("NEO4J_PASSWORD", "a wrong one")
    assert "refused the password" in answer(bolt)


def test_every_query_of_the_guide_runs_as_it_is_shown():
    store = local_store()
    for query in (*map(page.picture, page.PICTURES), *library("neo4j")):
        assert f": {query.name}</h3>" in page.guide()
        store.cypher(page.filled(query), {}, write=False)

    @settings(max_examples=25)
    @given(st.text("\\u02\"'`&#%;$/*\n\x00野𠮷"))
    @example(ODD_WORD)
    def a_word_stays_text(word):
        assert store.cypher(f"RETURN {page.literal(word)} AS word", {}, write=False) == [{"word": word}]

    a_word_stays_text()
    store.close()


def test_browser_draws_the_guides_first_query_and_a_words_neighbourhood(server, lacking):
    chromium = shutil.which("chromium") or lacking("This needs Chromium: apt install chromium")
    loopback_only = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium, args=loopback_only).new_page()
        tab.set_default_timeout(60_000)
        elsewhere = []

        def refuse(route):
            elsewhere.append(route.request.url)
            route.abort()

        tab.context.route(lambda url: urlsplit(url).hostname != "127.0.0.1", refuse)
        tab.context.route_web_socket(
            lambda url: urlsplit(url).hostname != "127.0.0.1", lambda socket: elsewhere.append(socket.url)
        )
        tab.add_init_script(
            "Math.random = (random => () => random() / 1000)(Math.random)"
        )  # reports are sampled
        tab.goto(kanrengo.neo4j.browse(ODD_WORD, lang="ja", open=False))
        tab.get_by_test_id("username").fill("neo4j")
        tab.get_by_test_id("password").fill(PASSWORD)
        tab.get_by_test_id("connect").click()
        first_query = tab.locator("pre.runnable", has_text="野球").first
        first_query.wait_for()
        nodes = tab.get_by_test_id("frame").first.locator("g.node")

        tab.get_by_test_id("editor-Run").click()
        expect(nodes).to_have_count(2)
        expect(nodes.filter(has_text="鉄")).to_have_count(1)

        first_query.click()
        expect(tab.locator("#monaco-main-editor")).to_contain_text("野球")
        tab.get_by_test_id("editor-Run").click()
        expect(nodes).to_have_count(3)
        assert {text.strip() for text in nodes.all_text_contents()} == {"野球", "投手", "球場"}
        expect(nodes.first.locator("circle.b-outline")).to_have_attribute("fill", "#9CD3F2")

        # Whatever else a script of the page might try is stopped before it becomes a request.
        assert tab.evaluate(TRY_ANOTHER_HOST) == ["connect-src", "img-src"]
        assert elsewhere == []


def test_docker_starts_with_a_password_that_its_image_takes_and_then_gets_the_users(server):
    instance, store = launcher.Instance.find(server.home / "neo4j"), local_store()
    first = docker.environment(instance)["NEO4J_PASSWORD"]
    assert first.isalnum() and "/" in PASSWORD
    with store.connection._driver.session(database="system") as session:
        session.run(
            "ALTER CURRENT USER SET PASSWORD FROM $own TO $first", own=PASSWORD, first=first
        ).consume()
    store.close()
    for _ in range(2):
        docker.take_own_password(instance)
        with kanrengo.open("neo4j") as kb:
            assert kb.related("鉄")


def test_batches_shrink_under_a_small_transaction_limit():
    keys = pa.array(f"en:term {number}" for number in range(15_000))
    store = local_store()
    with pytest.raises(DatabaseError, match="too little memory"), store.writing() as writer:
        writer.put_nodes(TERM, table_of(TERM, key=keys, name=keys))
    with store.writing(large="kanrengo load big") as writer:
        writer.put_nodes(TERM, table_of(TERM, key=keys, name=keys))
        assert writer.rows("store/count@Term", prefix="en:term ") == [{"count": len(keys)}]
    store.close()


def test_down_in_the_middle_of_a_load_names_the_command_that_completes_it(server, run):
    store = local_store()
    completing = r"Cannot reach.*unfinished.*run: kanrengo load big$"
    with pytest.raises(DatabaseError, match=completing), store.writing(large="kanrengo load big") as writer:
        writer.put_nodes(TERM, table_of(TERM, key="en:first", name="first"))
        assert "has stopped" in run("neo4j", "down").stderr
        writer.put_nodes(TERM, table_of(TERM, key="en:second", name="second"))
    store.close()
    assert not kanrengo.neo4j.status().running
