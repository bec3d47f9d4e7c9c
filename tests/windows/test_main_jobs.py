"""The main jobs as a user on Windows does them. `make test-windows` runs these under Wine."""

import json
import locale
import os
import subprocess
import sys
from pathlib import Path

import pytest
from small_knowledge import write_pack

import kanrengo
from kanrengo.home import home

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMAND = [sys.executable, "-c", "from kanrengo.cli.main import main; main()"]
BASEBALL = "東京ドームの球場で投手が三振を奪った。"
ON_A_CONSOLE = """
import _winapi, ctypes, msvcrt, subprocess, sys
kernel, screen, count = ctypes.windll.kernel32, ctypes.create_unicode_buffer(4000), ctypes.c_ulong()
handle = kernel.CreateConsoleScreenBuffer(_winapi.GENERIC_READ | _winapi.GENERIC_WRITE, 3, None, 1, None)
console = msvcrt.open_osfhandle(handle, 0)
subprocess.run(sys.argv[1:], stdout=console, stderr=console)
kernel.ReadConsoleOutputCharacterW(handle, screen, len(screen) - 1, 0, ctypes.byref(count))
sys.stdout.buffer.write(f"{kernel.GetConsoleOutputCP()} {screen.value}".encode(errors="replace"))
"""


@pytest.fixture(autouse=True)
def in_a_japanese_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert locale.getencoding() == "cp932" and not str(tmp_path).isascii()


def command(*arguments, **options):
    ended = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, **options)
    assert ended.returncode == 0, ended.stderr.decode("cp932", "replace")
    return ended.stdout.decode()


def rows(*arguments, **options):
    return list(map(json.loads, command(*arguments, "--format", "json", **options).splitlines()))


def test_a_first_day_with_the_default_database():
    assert "野球" in command("analyze", "--text", BASEBALL)
    assert "baseball" in command("analyze", "--text", "The pitcher threw a fastball to the batter.")
    Path("単語表.csv").write_bytes("term\r\n髙橋式精錬炉\r\n".encode("cp932"))
    command("terms", "add", "単語表.csv")
    Path("報告書.txt").write_bytes("髙橋式精錬炉で鉄を溶かす。①秘密の配合だ。\r\n".encode("cp932"))
    (saved,) = rows("analyze", "報告*.txt", "--save")
    assert "髙橋式精錬炉" in [keyword["term"] for keyword in saved["keywords"]]
    assert rows("analyze", "-", input=Path("報告書.txt").read_bytes())[0]["keywords"] == saved["keywords"]
    assert "髙橋式精錬炉" in command("analyze", "報告書.txt", "--format", "html")
    assert rows("cypher", "neighbourhood", "--param", "word=野球")
    command("documents", "remove", "報告書.txt")
    assert "秘密の配合".encode() not in (home() / "default.lbug").read_bytes()
    left = {path.name for path in home().iterdir()}
    assert left - {".default.lbug.kanrengo-lock"} == {"default.lbug", "cache"}


def test_writes_go_on_while_other_programs_read():
    with kanrengo.open("知識.lbug") as kb:
        kb.load(write_pack("パック"), lang="ja")
        before = kb.analyze(BASEBALL)
        with kb._db.reading() as held:
            command("analyze", "--text", BASEBALL, "--save", "--db", "知識.lbug")
            kb.analyze("鉄と銅。", save=True)
            assert held.rows("store/count@Document", prefix="") == [{"count": 0}]
        assert len(kb.documents.list()) == 2
        # The cache, which this process maps, was carried over the saves.
        again = subprocess.run(
            [*COMMAND, "analyze", "--text", "鉄。", "--db", "知識.lbug"], capture_output=True
        )
        assert (again.returncode, again.stderr) == (0, b"")
        kb.cypher("MATCH ()-[r:RELATED]->() DELETE r", write=True)
        assert before.implied and not kb.analyze(BASEBALL).implied
        assert kb.documents.refresh().refreshed == 2


def test_building_backing_up_and_several_cores():
    texts = ("鉄は金属だ。銅は金属だ。", "球場に投手が立つ。野球の球場だ。") * 10_000
    Path("文書.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), "utf-8")
    command("build", "--lang", "ja", "--text", "文書.jsonl", "--out", "パック", "--jobs", 2)
    command("load", "パック", "--db", "知識.lbug")
    assert len(rows("analyze", "文書.jsonl", "--jobs", 2, "--db", "知識.lbug")) == len(texts)
    cut_off = [*COMMAND, "analyze", "文書.jsonl", "--jobs", "1", "--format", "csv", "--db", "知識.lbug"]
    with subprocess.Popen(cut_off, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as reading:
        reading.stdout.readline()
        reading.stdout.close()
        assert b"Error" not in reading.stderr.read()
    command("export", "控え", "--db", "知識.lbug")
    command("load", "控え", "--db", "復元.lbug")
    assert rows("related", "鉄", "--db", "復元.lbug") == rows("related", "鉄", "--db", "知識.lbug") != []
    assert {path.name for path in Path().iterdir() if path.is_dir()} == {"パック", "控え"}
    assert not list(Path(os.environ["TEMP"]).glob("kanrengo-*"))


def test_papers():
    Path("論文.txt").write_text("The steel was annealed at 800 °C for 2 h in argon.", "utf-8")
    command("papers", "add", "論文.txt", "--db", "論文.lbug")
    assert "800" in command("papers", "steps", "--format", "csv", "--db", "論文.lbug")
    command("papers", "steps", "--out", "工程.xlsx", "--db", "論文.lbug")
    assert Path("工程.xlsx").read_bytes().startswith(b"PK")


def test_a_cp932_console_shows_results_and_errors():
    def screen(*arguments):
        on_a_console = [sys.executable, "-c", ON_A_CONSOLE, *COMMAND, *arguments, "--db", "知識.lbug"]
        shown = subprocess.check_output(on_a_console, creationflags=subprocess.CREATE_NO_WINDOW).decode()
        assert shown.startswith("932 ") and "Traceback" not in shown
        return shown

    command("load", write_pack("パック"), "--lang", "ja", "--db", "知識.lbug")
    assert "野球" in screen("analyze", "--text", BASEBALL + "café")
    assert "é無い.txt" in screen("analyze", "é無い.txt")
