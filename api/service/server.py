"""`neo4j up`, `down`, `status` and `browse`: the Neo4j of this home, which `--db neo4j` names."""

from __future__ import annotations

import os
import shutil
import webbrowser
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from filelock import FileLock

from kanrengo.compose import docker as in_docker
from kanrengo.compose import launcher
from kanrengo.compose.browser import page
from kanrengo.compose.instance import HOST, USERNAME, Instance, prepare
from kanrengo.compose.jars import java
from kanrengo.cypher.schema.knowledge import LANGUAGES
from kanrengo.cypher.store import Store
from kanrengo.engine.settings import Settings
from kanrengo.errors import SetupError, UsageError
from kanrengo.home import home
from kanrengo.service.database import Database


@dataclass(frozen=True)
class Status:
    running: bool
    bolt: str | None = None
    http: str | None = None
    browser: str | None = None
    username: str | None = None
    password_file: str | None = None
    docker: bool | None = None
    pid: int | None = None


def up(
    *,
    docker: bool | None = None,
    bolt_port: int | None = None,
    http_port: int | None = None,
    empty: bool = False,
) -> Status:
    """Start the server unless it runs. At first, unless `empty`, it gets the default database's content.

    A port of 0 is any free one. What is not given stays as it was the last time.
    """
    with launcher.control(_folder()):
        last, instance = Instance.find(_folder()), _running()
        if instance:
            asked = {"--docker": docker, "--bolt-port": bolt_port or None, "--http-port": http_port or None}
            present = (instance.docker, instance.bolt_port, instance.http_port)
            for (option, value), now in zip(asked.items(), present, strict=True):
                if value not in (None, now):
                    raise UsageError(
                        f"Neo4j is up already. To change {option}, run `kanrengo neo4j down` first."
                    )
            _runner(instance).start(instance)
        else:
            docker = bool(last and last.docker) if docker is None else docker
            if not docker:
                java()
            password = os.environ.get("NEO4J_PASSWORD")
            instance = prepare(
                _folder(), bolt_port=bolt_port, http_port=http_port, password=password, docker=docker
            )
            try:
                _runner(instance).start(instance)
            except SetupError:
                # A way of running that failed is not the one to remember.
                last.save() if last else instance.forget()
                raise
    with closing(local_store()) as store:
        store.token()
    _fill_once(instance, empty)
    return status()


def down() -> bool:
    """Stop the server, and say whether it was running. Its data stays."""
    if not _folder().exists():
        return False
    with launcher.control(_folder()):
        if instance := _running():
            _runner(instance).stop(instance)
    return instance is not None


def status() -> Status:
    instance = _running()
    if not instance:
        return Status(running=False)
    process = launcher.process(instance)
    return Status(
        running=True,
        bolt=instance.bolt,
        http=instance.http,
        browser=page.address(instance),
        username=USERNAME,
        password_file=str(instance.password_file),
        docker=instance.docker,
        pid=process.pid if process else None,
    )


def browse(word: str | None = None, *, lang: str | None = None, open: bool = True) -> str:
    """Open Neo4j Browser, with the word's neighbourhood ready to run, and give its address."""
    from kanrengo.service.words import find_term

    instance, key = _required(), None
    if word is not None:
        database = Database("neo4j", Settings())
        with closing(database.store):
            key = find_term(database, word, lang).key
    address = page.address(instance, key)
    if open:
        webbrowser.open(address)
    return address


def local_store() -> Store:
    from kanrengo.compose.local_store import LocalStore

    return LocalStore(_required())


def is_local(location: str) -> bool:
    """Whether an address is that of this home's running server, and no other credentials are given."""
    instance = Instance.find(_folder())
    if not instance or os.environ.get("NEO4J_USERNAME", USERNAME) != USERNAME:
        return False
    addresses = [
        f"{scheme}://{host}:{instance.bolt_port}"
        for scheme in ("bolt", "neo4j")
        for host in (HOST, "localhost")
    ]
    return (
        location.rstrip("/") in addresses
        and (os.environ.get("NEO4J_DATABASE") or "neo4j") == "neo4j"
        and os.environ.get("NEO4J_PASSWORD", "") in ("", instance.password())
        and _running() is not None
    )


def _fill_once(instance: Instance, empty: bool) -> None:
    """The pack stays until it is in, so that a copy that was cut off is completed by the next `up`."""
    from kanrengo.compose.local_store import LocalStore
    from kanrengo.cypher.server_state import is_empty, read_state
    from kanrengo.service.loading import Loading

    done = instance.folder / ("filled-docker" if instance.docker else "filled")
    pack = instance.folder / "first-copy"
    with FileLock(instance.folder / "fill.lock"), closing(LocalStore(instance)) as store:
        if done.exists():
            return
        was_cut_off = pack.exists() and any(
            pack.name in load for load in read_state(store.connection).unfinished
        )
        if was_cut_off or (not empty and is_empty(store.connection)):
            if not was_cut_off:
                _export_default(pack)
            server = Database("neo4j", Settings())
            with closing(server.store):
                Loading(server).load(pack, replace=True)
        done.touch()
        shutil.rmtree(pack, ignore_errors=True)


def _export_default(pack: Path) -> None:
    """With the starters that it would get on use, since no other database gets them unasked."""
    from kanrengo.service.loading import Loading
    from kanrengo.service.tag_store import load_starter

    shutil.rmtree(pack, ignore_errors=True)
    default = Database(None, Settings())
    with closing(default.store):
        for lang in LANGUAGES:
            default.ensure_starter(lang)
        load_starter(default)
        Loading(default).export(pack)


def _folder() -> Path:
    return home() / "neo4j"


def _runner(instance: Instance) -> ModuleType:
    return in_docker if instance.docker else launcher


def _running() -> Instance | None:
    instance = Instance.find(_folder())
    return instance if instance and _runner(instance).is_running(instance) else None


def _required() -> Instance:
    if instance := _running():
        return instance
    raise SetupError("The local Neo4j is not running. Start it with `kanrengo neo4j up`.")
