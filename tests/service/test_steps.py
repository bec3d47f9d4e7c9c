import csv
import io
import json

import openpyxl
import pytest

import kanrengo
from kanrengo.errors import InputError, NotFoundError, UsageError
from kanrengo.service.step_scores import step_scores

METHODS = (
    "316L was annealed at 1173 K for 30 min in Ar. The samples were aged at 500 °C for 8 h. "
    "Ti-6Al-4V was annealed at 800–950 °C in vacuum. AZ31 was hot pressed at 8008C under 50 MPa. "
    "Tensile tests were performed at 600 °C."
)
JATS = f"""<article><front><article-meta><article-id pub-id-type="doi">10.1234/steps</article-id>
<title-group><article-title>On ovens</article-title></title-group></article-meta></front>
<body><sec><title>=1+1 Methods</title><p>{METHODS}</p>
<table-wrap><table><tr><td>900</td></tr></table></table-wrap></sec></body></article>"""


@pytest.fixture
def paper(tmp_path):
    (tmp_path / "a.xml").write_text(JATS, encoding="utf-8")
    return tmp_path / "a.xml"


def test_searches_follow_the_thesaurus_and_the_units(kb, paper, caplog):
    with pytest.raises(NotFoundError, match="papers add"):
        kb.papers.steps()
    kb.papers.add(paper)
    kb.papers.add(paper)

    def events(**filters):
        return [f"{step.material} {step.event}" for step in kb.papers.steps(**filters)]

    everything = ["316L annealed", "316L aged", "Ti-6Al-4V annealed", "AZ31 hot pressed"]
    assert events() == events(material="alloys") == events(event="heat treatment") == everything
    (step,) = kb.papers.steps(material="steel", event="annealing", range="800..1000 degC")
    assert (step.paper, step.doi, step.section, step.tables) == ("a.xml", "10.1234/steps", "=1+1 Methods", 1)
    assert (step.temperature_min_c, step.time_h, step.atmosphere) == (899.85, 0.5, "Ar")
    assert events(material="Stainless Steels", event="ageing") == ["316L aged"]
    assert events(material="ti–6al–4v") == events(range=["950..960 degC"]) == ["Ti-6Al-4V annealed"]
    assert events(range=["400..1000 degC", "1.. h"]) == ["316L aged"]
    assert events(range="400..600 bar") == ["AZ31 hot pressed"]
    assert events(atmosphere="inert gas") == events(atmosphere="argon", tag="man") == ["316L annealed"]
    assert events(material="'}) DETACH DELETE") == events(paper="b.xml") == events(range="60..70 MPa") == []
    assert [step.event for step in kb.papers.steps(tag="MES")] == ["Tensile tests"]
    assert len(events(kind="all")) == 5
    (doubtful,) = kb.papers.steps(material="magnesium alloy")
    assert (doubtful.doubtful, doubtful.temperature_min_c, doubtful.temperature_max_c) == (
        "8008C",
        None,
        None,
    )
    for bad in ({"tag": "XYZ"}, {"kind": "best"}, {"material": " "}, {"range": "1..2 kg"}):
        with pytest.raises(UsageError):
            kb.papers.steps(**bad)

    values = """MATCH (p:Phrase) WHERE p.name IN ['1173 K', '8008C']
    RETURN p.low AS low, p.unit AS unit ORDER BY p.name"""
    assert kb.cypher(values) == [{"low": 1173.0, "unit": "K"}, {"low": None, "unit": None}]
    assert [(row["material"], row["temperature_min_c"]) for row in kb.cypher("steps")] == [("316L", 899.85)]
    every = kb.cypher("steps", {"material": "", "event": "Heat Treatment", "min_c": 0.0})
    assert [f"{row['material']} {row['event']}" for row in every] == everything[:3]
    hottest = {row["process"]: (row["steps"], row["hottest_c"]) for row in kb.cypher("step-temperatures")}
    assert hottest == {"annealing": (2, 950.0), "aging": (1, 500.0)}
    assert "1173 K" in {row["phrase"]["name"] for row in kb.cypher("step-sentences")}
    assert kb.cypher("step-sentences", {"process": "Annealed"}) == kb.cypher("step-sentences")
    assert kb.cypher("steps", {"material": "Steels", "event": "anneal"}) == kb.cypher("steps")
    with pytest.raises(NotFoundError, match=r"commonest are: .*annealing"):
        kb.cypher("step-sentences", {"process": "zorking"})
    assert "No stored paper has 'b.xml' in its name" in caplog.text

    link = "MATCH (a:Concept {name: 'Ti-6Al-4V'}), (b:Concept {name: 'steel'}) CREATE (a)-[:BROADER]->(b)"
    kb.cypher(link, write=True)
    assert events(material="steel") == everything[:3]


def test_a_correction_changes_the_steps_and_they_survive_an_export(tmp_path):
    (tmp_path / "a.txt").write_text("The zorkite was frobbed. The steel was aged at 20 °C.", "utf-8")
    (tmp_path / "fix.csv").write_text("phrase,tag\nzorkite,ALY\nfrobbed,MAN\naged,PHE\n", "utf-8")
    with kanrengo.open(tmp_path / "a.lbug") as kb, kanrengo.open(tmp_path / "b.lbug") as other:
        kb.papers.add(tmp_path / "a.txt")
        assert [step.event for step in kb.papers.steps()] == ["aged"]
        kb.papers.correct(tmp_path / "fix.csv")
        assert [(step.material, step.event) for step in kb.papers.steps()] == [("zorkite", "frobbed")]
        kb.export(tmp_path / "pack")
        other.load(tmp_path / "pack")
        assert other.papers.steps() == kb.papers.steps()


def test_the_command_in_every_format(run, paper, tmp_path, monkeypatch):
    monkeypatch.setenv("KANRENGO_DB", str(tmp_path / "kb.lbug"))
    assert run("papers", "add", paper).returncode == 0
    table = run("papers", "steps")
    assert "316L*" in table.stdout and "8008C?" in table.stdout
    assert "a.xml has 1" in table.stderr and "doubtful" in table.stderr
    row = json.loads(run("papers", "steps", "--range", "7..9 h", "--format", "json").stdout)
    assert (row["temperature_max_c"], row["time_h"], row["atmosphere"]) == (500, 8, None)
    assert row["material_inferred"] is True

    run("papers", "steps", "--out", tmp_path / "steps.csv")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "steps.csv").read_text("utf-8-sig"))))
    assert [each["section"] for each in rows] == ["'=1+1 Methods"] * 4

    run("papers", "steps", "--out", tmp_path / "steps.xlsx")
    book = openpyxl.load_workbook(tmp_path / "steps.xlsx")
    header, first, *_ = book["Steps"].values
    cells = dict(zip(header, first, strict=True))
    assert (cells["section"], cells["temperature_min_c"]) == ("=1+1 Methods", 899.85)
    assert {cell.data_type for each in book["Steps"] for cell in each} <= {"s", "n", "b"}
    assert list(book["Papers"].values)[1] == ("a.xml", "10.1234/steps", "On ovens", 1, 4)

    for status, cause, *options in (
        (2, "zorks", "--range", "1..2 zorks"),
        (2, "--format", "--out", tmp_path / "steps.doc"),
        (1, "No such file", "--out", tmp_path / "absent" / "steps.xlsx"),
    ):
        result = run("papers", "steps", *options)
        assert result.returncode == status and cause in result.stderr


def test_the_table_writes_long_times_in_full(run, tmp_path):
    db = ("--db", tmp_path / "kb.lbug")
    (tmp_path / "a.txt").write_text("The steel was aged above 600 °C for 10,000 h.", "utf-8")
    run("papers", "add", tmp_path / "a.txt", *db)
    assert {">600", "10000"} <= set(run("papers", "steps", *db).stdout.split())


def test_steps_are_scored_against_brat_relations(tmp_path):
    text = "The gel was dried at 80 degC for 2 h. After 3 h it was washed."
    marks = [
        ("Operation", "dried"),
        ("Condition-Unit", "degC"),
        ("Condition-Unit", "h."),
        ("Operation", "washed"),
    ]
    lines = [
        f"T{number}\t{kind} {text.index(word)} {text.index(word) + len(word)}\t{word}"
        for number, (kind, word) in enumerate(marks)
    ]
    lines += [f"T4\tCondition-Unit {text.index('h it')} {text.index('h it') + 1}\th"]
    lines += ["E1\tOperation:T0", "E2\tOperation:T3"]
    (tmp_path / "a.txt").write_text(text, "utf-8")
    (tmp_path / "a.ann").write_text("\n".join(lines), "utf-8")
    with kanrengo.open(tmp_path / "kb.lbug") as kb:
        with pytest.raises(InputError, match="no Condition_Of"):
            step_scores(kb._db, tmp_path)
        lines += [f"R{a}\tCondition_Of Arg1:T{a} Arg2:E{b}" for a, b in ((1, 1), (2, 1), (4, 2))]
        (tmp_path / "a.ann").write_text("\n".join(lines), "utf-8")
        found = {score.measure: score.value for score in step_scores(kb._db, tmp_path)}
    assert found == {"f1": 0.8, "precision": 1, "recall": 0.6667, "f1 temperature": 1, "f1 time": 0.6667}
