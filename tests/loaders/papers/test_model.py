import functools
import hashlib
import importlib.util
import shutil
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from kanrengo.errors import SetupError
from kanrengo.loaders.papers import model


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder that is served on loopback, for a Python that lacks the model."""
    (folder := tmp_path / "site").mkdir()
    installed, find_spec = Path(importlib.util.find_spec(model.MODEL).origin).parent, importlib.util.find_spec
    wheel = Path(shutil.make_archive(folder / "model", "zip", installed.parent, installed.name))
    server = HTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda n, *p: None if n == model.MODEL else find_spec(n, *p)
    )
    monkeypatch.setattr(model, "shared_cache", lambda: tmp_path / "cache")
    monkeypatch.setattr(model, "URL", f"http://127.0.0.1:{server.server_port}/{wheel.name}")
    monkeypatch.setattr(model, "SHA256", hashlib.sha256(wheel.read_bytes()).hexdigest())
    yield folder
    server.shutdown()
    server.server_close()


def test_the_model_is_fetched_into_the_cache_once_and_again_if_damaged(site, tmp_path):
    assert model.parser.__wrapped__()("It was annealed.")[2].tag_ == "VBN"
    settings = model.ensure_model() / "config.cfg"
    whole = settings.read_bytes()
    settings.write_bytes(whole[::-1])
    model.ensure_model()
    assert settings.read_bytes() == whole and settings.is_relative_to(tmp_path / "cache")

    (site / "model.zip").write_text("<html>Please log in</html>")
    model.ensure_model()
    settings.unlink()
    with pytest.raises(SetupError, match=r"another file arrived.*pip install"):
        model.ensure_model()
    (site / "model.zip").unlink()
    with pytest.raises(SetupError, match="404"):
        model.ensure_model()
