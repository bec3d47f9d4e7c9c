"""Saving one table never costs another its documents."""

import json
import os
import subprocess
import sys

import openpyxl
import pytest
from graph_contents import before_next_write, column
from small_knowledge import write_pack

import kanrengo
from kanrengo.errors import InputError, NotFoundError, UsageError
from kanrengo.service import stored_documents


@pytest.fixture
def kb(kb, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kb.load(write_pack(tmp_path / "pack"), lang="ja")
    return kb


def table(name, *rows):
    with open(name, "w", encoding="utf-8") as file:  # noqa: PTH123
        file.write("\n".join(["id,text", *rows]))
    return name


def texts(kb):
    return sorted(column(kb, "MATCH (d:Document) RETURN d.text"))


def test_an_id_that_we_found_belongs_to_its_file(kb, db, run, monkeypatch):
    monkeypatch.setattr(stored_documents, "REMOVED_A_TRANSACTION", 1)
    tickets, reviews = (
        table("tickets.csv", "1,鉄", "2,銅", "3,金属"),
        table("reviews.csv", "1,野球", "2,投手"),
    )
    assert "(5 new, 0 replaced)" in run("analyze", tickets, reviews, "--save", "--db", db).stderr
    with pytest.raises(NotFoundError, match=r"reviews\.csv, id 1.*tickets\.csv, id 1"):
        kb.documents.remove("1")

    saved = kb.documents.add(table(tickets, "1,王座", "2,銅,a cell too many"), on_error=lambda _error: None)
    assert (saved.new, saved.replaced, saved.removed) == (0, 1, 0)
    assert "1 replaced; 2 removed" in run("analyze", table(tickets, "1,王座"), "--save", "--db", db).stderr
    assert texts(kb) == sorted(["王座", "野球", "投手"])

    os.truncate(tickets, 0)
    assert kb.documents.add(tickets).removed == 0
    assert kb.documents.add(table(tickets)).removed == 1
    assert kb.documents.remove("reviews.csv, id 2") == kb.documents.remove(reviews) == 1
    assert column(kb, "MATCH (s:Sentence) RETURN s.text") == []


def test_an_id_column_replaces_another_files_text_only_when_asked(kb, db, run):
    def save(file, *options):
        return run("analyze", file, "--id-column", "id", "--db", db, *options)

    long_id = "長" * 3000
    save(table("tickets.csv", "1,鉄", f"{long_id},銅"), "--save-topics")
    refused = save(table("reviews.csv", "3,球場", "1,野球", f"{long_id},銅"), "--save")
    assert refused.returncode == 1 and len(kb.documents.list()) == 2
    for part in ("'1'", "tickets.csv", "--replace", "--collection", "Nothing was saved"):
        assert part in refused.stderr
    with pytest.raises(InputError, match="--replace"):
        kb.analyze("投手", name="1", save=True)

    assert "(3 new, 0 replaced)" in save("reviews.csv", "--save", "--collection", "評").stderr
    listed = run("documents", "list", "--collection", "評", "--format", "json", "--db", db).stdout
    assert [row["id"] for row in map(json.loads, listed.splitlines())] == ["1", "3", long_id]
    with pytest.raises(NotFoundError, match="default, 評"):
        kb.documents.remove(long_id)
    with pytest.raises(NotFoundError, match="no collection 'other'"):
        kb.documents.refresh(collection="other")
    with pytest.raises(UsageError, match="collection's name"):
        kb.documents.add("reviews.csv", collection=" ")
    assert kb.documents.refresh(all=True, collection="評").refreshed == 3
    assert kb.documents.remove(all=True, collection="評") == 3

    assert "(1 new, 2 replaced)" in save("reviews.csv", "--save", "--replace").stderr
    assert texts(kb) == sorted(["球場", "野球", "銅"])


def test_a_sheet_that_is_not_read_keeps_its_rows(kb):
    book = openpyxl.Workbook()
    for title, rows in {"tickets": ["id body", "1 鉄", "2 銅"], "reviews": ["id comment", "1 野球"]}.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row.split())
    book.save("book.xlsx")
    kb.documents.add("book.xlsx", columns=["body"])
    with pytest.raises(InputError, match="sheet tickets"):
        kb.documents.add("book.xlsx", columns=["comment"])
    assert kb.documents.add("book.xlsx", columns=["comment"], replace=True).removed == 0
    assert texts(kb) == sorted(["野球", "銅"])


def test_a_refresh_keeps_each_documents_settings_and_yields_to_another_writer(kb, db, monkeypatch):
    strongest = "MATCH (:Document {name: 'set'})-->(:Sentence)-[a:ACTIVATES]->() RETURN max(a.importance)"
    with kanrengo.open(db, settings={"max_importance": 0.5}) as other:
        for name in ("set", "changed", "removed"):
            other.analyze("鉄と銅。", name=name, method="paper", save=True)

        def write():
            other.analyze("投手。", name="changed", save=True)
            other.documents.remove("removed")

        before_next_write(kb, monkeypatch, write)
        assert kb.documents.refresh(all=True).refreshed == 1
    assert texts(kb) == sorted(["鉄と銅。", "投手。"])
    named = "MATCH (:Document {name: 'changed'})-[:ABOUT {implied: false}]->(t) RETURN t.name"
    assert column(kb, named) == ["投手"]
    assert column(kb, strongest) == [0.5]
    kb.documents.refresh(all=True, settings={"max_importance": 0.85})
    assert column(kb, strongest) == [0.85]


@pytest.mark.parametrize(("db", "output"), [("embedded", "table"), ("neo4j", "json")], indirect=["db"])
def test_a_save_outlasts_the_reader_of_its_output(kb, db, output):
    reading, writing = os.pipe()
    os.close(reading)
    rows = table("rows.csv", "1,鉄", "1,a repeated id", "2,銅")
    command = [sys.executable, "-c", "from kanrengo.cli.main import main; main()"]
    command += ["analyze", rows, "--save", "--format", output, "--db", db]
    subprocess.run(command, stdout=writing, stderr=writing)
    os.close(writing)
    assert texts(kb) == sorted(["鉄", "銅"])
