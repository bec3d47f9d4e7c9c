import bz2
import json

import pytest
from build_samples import content, dump, table

import kanrengo


@pytest.fixture
def build(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text(
        "投手が野球をする。球場で野球を見る。投手は球場にいる。\n\n鍋で料理をする。" + "空は青い。" * 5,
        "utf-8",
    )
    return lambda *options: run("build", "--lang", "ja", "--out", "pack", *options)


def test_a_few_sentences_give_a_pack_that_loads_and_implies(build, tmp_path):
    ended = build("--text", "a.txt", "--format", "json")
    assert json.loads(ended.stdout)["terms"] == 6
    with kanrengo.open(tmp_path / "kb.lbug") as kb:
        kb.load(tmp_path / "pack")
        assert kb.analyze("投手が球場に来た。").implied[0].term == "野球"


def test_rows_are_documents_and_bad_ones_are_reported(build, tmp_path):
    rows = "番号;件名;本文\r\n1;請求書;金額が違う。\r\n1;重複;二度目。\r\n2;印刷;用紙が詰まる。\r\n"
    (tmp_path / "t.csv").write_bytes(rows.encode("cp932"))
    ended = build("--text", "t.csv", "--column", "件名", "--column", "本文", "--id-column", "番号")
    assert ended.returncode == 0
    assert "t.csv, row 3" in ended.stderr
    assert set(content("pack").terms) == {"請求", "金額", "印刷", "用紙"}


def test_a_bad_file_in_a_folder_is_skipped(build, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.html").write_text("<p>犬と猫。</p>", "utf-8")
    (tmp_path / "docs/b.txt").write_bytes(bytes(range(256)))
    ended = build("--text", "docs")
    assert "b.txt" in ended.stderr
    assert set(content("pack").terms) == {"犬", "猫"}


def test_a_cut_off_dump_is_used_with_a_warning(build, tmp_path):
    whole = dump(tmp_path / "d.xml", {"鋼": "鉄の合金だ。", "銅": "赤い金属だ。"}).read_bytes()
    (tmp_path / "d.xml.bz2").write_bytes(bz2.compress(whole[:-50]))
    ended = build("--wikipedia", "d.xml.bz2")
    assert "cut off after 1 page" in ended.stderr
    assert "鋼" in content("pack").terms


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ([], 2, "at least one source"),
        (["--text", "missing.txt"], 1, "missing.txt does not exist"),
        (["--text", "empty.txt"], 1, "empty"),
        (["--text", "binary.txt"], 1, "binary.txt"),
        (["--text", "rows.jsonl", "--column", "body"], 1, "body"),
        (["--wikipedia", "a.txt"], 1, "not a Wikipedia dump"),
        (["--wikipedia", "en.xml"], 1, "language 'en'"),
        (["--examples", "rows.jsonl"], 1, "rows.jsonl, row 1: start 2 and end 9"),
        (["--definitions", "rows.jsonl"], 1, "'term'"),
        (["--text", "a.txt", "--weight", "b.txt=2"], 2, "Choose from: a.txt"),
        (["--text", "a.txt", "--weight", "a.txt=-1"], 2, "weight of a.txt"),
        (["--text", "a.txt", "--weight", "a.txt=0"], 1, "any weight"),
        (["--text", "a.txt", "--memory", "much"], 2, "such as 4GB"),
        (["--text", "a.txt", "--holdout", "20"], 2, "such as 0.2"),
        (["--text", "a.txt", "--max-repeats", "0"], 2, "--max-repeats takes 1 or more"),
        (["--text", "a.txt", "--base", "nowhere"], 1, "nowhere"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing(build, tmp_path, options, status, message):
    (tmp_path / "empty.txt").write_text("")
    (tmp_path / "binary.txt").write_bytes(bytes(range(256)))
    dump(tmp_path / "en.xml", {"Dog": "A dog."}, "en")
    table(tmp_path / "rows.jsonl", [{"text": "犬と猫", "start": 2, "end": 9, "sense": "猫"}])
    ended = build(*options)
    assert ended.returncode == status
    assert message in ended.stderr.splitlines()[-1]
    assert not list(tmp_path.glob("pack*"))


def test_an_existing_pack_is_never_touched(build, tmp_path):
    build("--text", "a.txt")
    before = (tmp_path / "pack/manifest.json").read_bytes()
    ended = build("--text", "a.txt", "--set", "related_words=1")
    assert (ended.returncode, "already exists" in ended.stderr) == (1, True)
    assert (tmp_path / "pack/manifest.json").read_bytes() == before
