"""The commands and code of the manual, run as a reader would: page by page, in order, beside `examples/`."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import kanrengo

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
RUNNERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def programs(page):
    """A page's Python blocks may build on each other, so each run of them is one program."""
    found = []
    for language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if found and found[-1][0] == language:
            found[-1][1] += code
        else:
            found.append([language, code])
    return found


@pytest.mark.parametrize("page", [page for page in PAGES if programs(page)], ids=lambda page: page.name)
def test_a_page_runs(page, tmp_path, starter_home):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, code in programs(page):
        done = subprocess.run(
            [*RUNNERS[language], code],
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, f"{code}\n{done.stderr}"
        assert not re.search("^No rows", done.stderr, re.MULTILINE), f"{code}\n{done.stderr}"
    if page.name == "queries.md":  # its steps are those of the Browser guide, which runs the bare texts
        with kanrengo.open() as kb:
            assert [query.name for query in kb.queries() if not kb.cypher(query.text, query.defaults)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_command_has_an_example():
    from typer.main import get_command

    from kanrengo.cli.main import app

    def leaves(command):
        children = getattr(command, "commands", {}).values()
        return [leaf for child in children for leaf in leaves(child)] or [command]

    assert [command.name for command in leaves(get_command(app)) if "Example: " not in command.help] == []
