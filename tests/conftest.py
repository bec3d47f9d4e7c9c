import logging
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import kanrengo
from kanrengo import progress

sys.path.insert(0, str(Path(__file__).parent))
pytest_plugins = ["neo4j_fixtures"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("KANRENGO_HOME", str(tmp_path_factory.mktemp("home")))
    for name in ("KANRENGO_DB", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(params=["embedded", "neo4j"])
def db(request, tmp_path, own_home):
    """The location of an empty database of each kind."""
    return request.getfixturevalue("empty_neo4j") if request.param == "neo4j" else str(tmp_path / "kb.lbug")


@pytest.fixture
def kb(db):
    with kanrengo.open(db) as opened:
        yield opened


@pytest.fixture
def run(capfd, monkeypatch):
    """The command line, in this process."""
    from kanrengo.cli.main import main

    def run_command(*args):
        capfd.readouterr()
        monkeypatch.setattr(sys, "argv", ["kanrengo", *map(str, args)])
        with pytest.raises(SystemExit) as ended:
            main()
        progress.show(False)
        logging.getLogger("kanrengo").handlers = []
        return subprocess.CompletedProcess(args, ended.value.code or 0, *capfd.readouterr())

    return run_command


@pytest.fixture(scope="session")
def lacking():
    """Skip a test whose program is missing, saying how to get it. In CI that is a failure."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(params=["plain", "compiled"])
def either_way(request, monkeypatch):
    """Kernels run as plain Python, and then compiled."""
    from kanrengo.engine import kernels

    monkeypatch.setattr(kernels, "_characters", 10**12 if request.param == "compiled" else -(10**12))


@pytest.fixture
def never_compiled(monkeypatch):
    """For tests that make many small calls, and have nothing to do with kernels."""
    monkeypatch.setattr("kanrengo.engine.kernels._characters", -(10**12))


@pytest.fixture(scope="session")
def _loaded_home(tmp_path_factory):
    return tmp_path_factory.mktemp("starters")


@pytest.fixture
def starter_home(_loaded_home, own_home, monkeypatch):
    """A home that tests share, so that the starters are loaded once. Leave its knowledge as it is."""
    monkeypatch.setenv("KANRENGO_HOME", str(_loaded_home))
