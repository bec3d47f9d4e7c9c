"""Packs in an object store: moto's S3, on loopback."""

import importlib.util
import socket

import boto3
import fsspec.config
import pytest
from graph_contents import contents
from moto.server import ThreadedMotoServer
from small_knowledge import write_pack

import kanrengo
from kanrengo.cypher.arrow import table_of
from kanrengo.cypher.schema.knowledge import SENSE
from kanrengo.errors import InputError
from kanrengo.loaders.packs.writer import PackWriter

pytestmark = pytest.mark.usefixtures("never_compiled")
LOGIN = {"aws_access_key_id": "testing", "aws_secret_access_key": "testing", "region_name": "us-east-1"}


@pytest.fixture(scope="module")
def endpoint():
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    server.stop()


def aim_at(endpoint, monkeypatch):
    options = {"client_kwargs": LOGIN | {"endpoint_url": endpoint}}
    monkeypatch.setitem(
        fsspec.config.conf, "s3", options | {"config_kwargs": {"retries": {"max_attempts": 0}}}
    )


@pytest.fixture
def names(endpoint, monkeypatch):
    """What the one bucket, `packs`, holds."""
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    aim_at(endpoint, monkeypatch)
    client = boto3.client("s3", endpoint_url=endpoint, **LOGIN)
    client.create_bucket(Bucket="packs")

    def listed():
        assert [bucket["Name"] for bucket in client.list_buckets()["Buckets"]] == ["packs"]
        return {each["Key"] for each in client.list_objects_v2(Bucket="packs").get("Contents", ())}

    yield listed
    for name in listed():
        client.delete_object(Bucket="packs", Key=name)


@pytest.mark.parametrize("folder", ["", "/2026/月曜"])
def test_an_export_arrives_and_loads(kb, db, names, run, tmp_path, folder):
    url = f"s3://packs{folder}"
    kb.load(write_pack(tmp_path / "pack"), lang="ja")
    done = run("export", url, "--db", db)
    assert done.returncode == 0, done.stderr
    kb.export(tmp_path / "local")
    assert names() == {f"{folder}/{path.name}".lstrip("/") for path in (tmp_path / "local").iterdir()}
    with kanrengo.open(tmp_path / "copy.lbug") as copy:
        copy.load(url)
        assert contents(copy) == contents(kb)
    assert "already exists" in run("export", url, "--db", db).stderr


def test_a_failed_export_leaves_the_empty_bucket(db, names, run):
    assert "nothing to export" in run("export", "s3://packs", "--db", db).stderr
    assert names() == set()


@pytest.mark.parametrize("folder", ["", "/built"])
def test_a_build_leaves_its_pack_and_no_more(names, run, tmp_path, folder):
    (text := tmp_path / "text.txt").write_text(
        "鉄は金属だ。\n銅は金属だ。\n球場に投手が立つ。\n" * 20, "utf-8"
    )
    done = run("build", "--lang", "ja", "--text", text, "--out", f"s3://packs{folder}", "--jobs", 1)
    assert done.returncode == 0, done.stderr
    assert {name for name in names() if not name.endswith(".parquet")} == {
        f"{folder}/manifest.json".lstrip("/")
    }


def test_what_a_killed_write_left_gives_way_to_the_next(names):
    killed = PackWriter("s3://packs/p")._destination
    killed.begin()
    killed.create("Term.parquet").close()
    with PackWriter("s3://packs/p") as pack:
        pack.add_nodes(SENSE, table_of(SENSE, key="ja:a#1"))
    with pytest.raises(InputError, match="Another command"):
        killed.finish(b"{}")
    killed.close()
    assert names() == {"p/Sense.parquet", "p/manifest.json"}


def test_faults_are_named(names, run, tmp_path, monkeypatch):
    def errors(url):
        commands = [("export", url), ("load", url), ("analyze", f"{url}/a.txt")]
        said = [run(*command, "--db", tmp_path / "kb.lbug").stderr for command in commands]
        return [*said, run("build", "--lang", "ja", "--text", "README.md", "--out", url).stderr]

    assert all("does not exist" in error for error in errors("s3://pakcs/p"))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        aim_at(f"http://127.0.0.1:{closed.getsockname()[1]}", monkeypatch)
        monkeypatch.setattr("s3fs.S3FileSystem.retries", 1)
        assert all("cannot be reached" in error for error in errors("s3://packs/p"))
    find_spec = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda n, *p: None if n == "s3fs" else find_spec(n, *p))
    assert all("s3fs" in error and '".[s3]"' in error for error in errors("s3://packs/p"))
