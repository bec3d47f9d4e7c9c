import subprocess

import pytest

from kanrengo.errors import SetupError
from kanrengo.loaders.papers import model


def test_a_failed_fetch_names_the_cause_and_the_command(monkeypatch):
    commands = []

    def offline(command, **_options):
        commands.append(command)
        return subprocess.CompletedProcess(command, 1, "", "Traceback\nConnectionError: no route")

    monkeypatch.setattr(model, "MODEL", "en_missing_model")
    monkeypatch.setattr(subprocess, "run", offline)
    with pytest.raises(SetupError, match=r"ConnectionError: no route.*spacy download en_missing_model"):
        model.ensure_model()
    assert [command[1:] for command in commands] == [["-m", "spacy", "download", "en_missing_model"]]
