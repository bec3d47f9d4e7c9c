import pytest
from graph_contents import before_next_write
from small_knowledge import write_pack
from small_tags import small_starter  # noqa: F401

import kanrengo
from kanrengo.errors import InputError
from kanrengo.service.tag_scores import tag_scores

pytestmark = pytest.mark.usefixtures("small_starter")

TEXT = "The steel was annealed in a zork at 800 °C. It was cooled in a zork. The hearth was hot."
JATS = """<article><front><article-meta><article-id pub-id-type="doi">10.1234/steel</article-id>
<title-group><article-title>On steel</article-title></title-group></article-meta></front>
<body><sec><title>Methods</title><p>{}</p></sec></body></article>"""
TAGS_OF = """MATCH (d:Document)-[:HAS_SENTENCE]->(:Sentence)-[:HAS_PHRASE]->(p:Phrase {name: $name}),
(p)-[r:TAGGED]->(t:Tag) RETURN t.name AS tag, r.inferred AS inferred ORDER BY d.name, p.`begin`"""
TRAINED = """MATCH (:Tag {name: 'MAN'})-[r:PREDICTS {preposition: 'in', counts: 'trained'}]->(t:Tag)
RETURN t.name AS tag, r.frequency AS frequency ORDER BY tag"""


def written(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def tags_of(kb, name):
    return [(row["tag"], row["inferred"]) for row in kb.cypher(TAGS_OF, {"name": name})]


def test_papers_are_stored_replaced_corrected_and_exported(kb, tmp_path):
    paper = written(tmp_path, "a.txt", TEXT + " The bars were forged.")
    kb.papers.add(paper)
    paper.write_text(TEXT, encoding="utf-8")
    assert [(each.name, each.sentences, each.inferred) for each in kb.papers.add(paper)] == [("a.txt", 3, 2)]
    assert tags_of(kb, "forged") == []
    governed = """MATCH (:Phrase {name: 'annealed'})-[g:GOVERNS]->(p:Phrase)
    RETURN p.name AS name, g.preposition AS word"""
    assert {(row["name"], row["word"]) for row in kb.cypher(governed)} == {
        ("steel", None),
        ("zork", "in"),
        ("800 °C", "at"),
    }
    assert kb.cypher("MATCH (:Phrase {name: 'annealed'})-[:NAMES]->(c:Concept) RETURN c.name AS name") == [
        {"name": "annealing"}
    ]
    assert [(row.phrase, row.count) for row in kb.papers.unknown()] == [("zork", 2)]

    second = kb.papers.unknown(each=True)[1]
    rows = f"phrase,tag,paper,start\nZorks,apa,,\nzork,CON,a.txt,{second.start}\nhearth,TOL,,\nsteel,,,\n"
    paper.unlink()
    assert kb.papers.correct(written(tmp_path, "fix.csv", rows)).corrections == 3
    corrected = [("APA", False), ("CON", False)]
    assert tags_of(kb, "zork") == corrected
    assert tags_of(kb, "hearth") == [("TOL", False)]
    assert kb.papers.unknown() == []

    paper.write_text("A new first sentence is here. " + TEXT, encoding="utf-8")
    kb.papers.add(paper)
    assert tags_of(kb, "zork") == corrected
    shipped = len(kb.tags.links())
    counted = [
        row | {"frequency": row["frequency"] + (row["tag"] in ("APA", "CON"))} for row in kb.cypher(TRAINED)
    ]
    for _ in range(2):
        trained = kb.tags.train()
        assert trained.papers == 1 and trained.links >= shipped
        assert kb.cypher(TRAINED) == counted

    kb.export(tmp_path / "pack")
    with kanrengo.open(tmp_path / "other.lbug") as other:
        other.load(tmp_path / "pack")
        assert other.tags.infer("MAT", "MAN", "in", top=0) == kb.tags.infer("MAT", "MAN", "in", top=0)
        other.papers.add(paper)
        assert (tags_of(other, "zork"), other.cypher(TRAINED)) == (corrected, counted)


def test_a_paper_outlasts_analyze_and_other_writers(kb, db, run, tmp_path, monkeypatch):
    kb.load(write_pack(tmp_path / "pack", {"steel": 5, "hearth": 6}, {}, {}), lang="en")
    paper, other = written(tmp_path, "a.txt", TEXT), written(tmp_path, "b.txt", "It lay in a zork.")
    kb.papers.add(paper, jobs=1)
    steps, tags = kb.papers.steps(), tags_of(kb, "zork")
    assert "1 replaced" in run("analyze", paper, "--save", "--top", 1, "--db", db).stderr
    paper.write_text("The hearth is new.", encoding="utf-8")
    assert "stays as it is" in run("analyze", paper, "--save-topics", "--db", db).stderr
    assert steps and (kb.papers.steps(), tags_of(kb, "zork")) == (steps, tags)

    with kanrengo.open(db) as second:
        fix = written(tmp_path, "fix.csv", "phrase,tag\nzork,LAW\n")
        before_next_write(kb, monkeypatch, lambda: second.papers.correct(fix))
        kb.papers.add(other, jobs=1)
        assert tags_of(kb, "zork") == [("LAW", False)] * 3
        before_next_write(kb, monkeypatch, lambda: second.documents.remove("b.txt"))
        assert kb.papers.retag() == 1
    topics = "MATCH (d:Document)-[:ABOUT]->() RETURN d.name AS name, d.text AS text, d.top AS top"
    assert kb.cypher(topics) == [{"name": "a.txt", "text": TEXT, "top": 1}]


@pytest.fixture
def embedded(tmp_path):
    with kanrengo.open(tmp_path / "kb.lbug") as opened:
        yield opened


def test_bad_files_are_named_copies_pointed_out_and_the_rest_stored(embedded, tmp_path, caplog):
    folder = tmp_path / "papers"
    folder.mkdir()
    files = {
        "a.xml": JATS.format(TEXT),
        "b.xml": JATS.format("The steel was forged."),
        "broken.xml": JATS[:200],
        "c.txt": TEXT,
        "d.txt": TEXT.replace(". ", ".\n"),
        "empty.txt": "",
        "german.txt": "Die Proben wurden bei 800 °C geglüht.",
    }
    for name, text in files.items():
        written(folder, name, text)
    errors = []
    added = embedded.papers.add([folder, folder / "c.txt"], jobs=2, on_error=errors.append)
    assert {each.name: each.same_as for each in added} == {
        "a.xml": None,
        "b.xml": "a.xml",
        "c.txt": None,
        "d.txt": "c.txt",
    }
    assert "b.xml looks like the same paper as a.xml" in caplog.text
    for name, error in zip(("broken", "empty", "german"), errors, strict=True):
        assert name in str(error)
    assert embedded.cypher("MATCH (s:Sentence {text: 'The steel was forged.'}) RETURN s.section AS s") == [
        {"s": "Methods"}
    ]

    rows = "phrase,tag,paper,start\nzork,BOX,,\nathanor,APA,,\n"
    rows += "zork,APA,c.txt,3\nzork,APA,gone.txt,\nzork,TOL,c.txt,\n"
    corrections, errors = written(tmp_path, "fix.csv", rows), []
    with pytest.raises(InputError, match="row 2: 'BOX' is not a tag"):
        embedded.papers.correct(corrections)
    assert embedded.papers.correct(corrections, on_error=errors.append).papers == 1
    assert [f"row {row}:" in str(error) for row, error in enumerate(errors, 2)] == [True] * 4
    assert [inferred for _, inferred in tags_of(embedded, "zork")] == [True, True, False, False, True, True]

    embedded.tags.load([], tags={"zork": "LAW"})
    assert embedded.papers.retag() == 4
    assert [tag for tag, _ in tags_of(embedded, "zork")] == ["LAW", "LAW", "TOL", "TOL", "LAW", "LAW"]


def test_a_correction_holds_for_one_of_several_equal_sentences(embedded, tmp_path):
    sentence = "It was cooled in a zork. "
    embedded.papers.add(written(tmp_path, "a.txt", sentence * 3))
    rows = f"phrase,tag,paper,start\nzork,LAW,a.txt,{len(sentence) + sentence.index('zork')}\n"
    embedded.papers.correct(written(tmp_path, "fix.csv", rows))
    assert [tag == "LAW" for tag, _ in tags_of(embedded, "zork")] == [False, True, False]


def test_a_paper_has_topics_like_any_document(embedded, tmp_path):
    pack = tmp_path / "pack"
    pack.mkdir()
    written(pack, "terms.csv", "name,idf\nsteel,5\nhearth,6\n")
    written(pack, "related.csv", "source,target,weight\nsteel,hearth,0.5\n")
    embedded.load(pack, lang="en")
    embedded.papers.add(written(tmp_path, "a.txt", TEXT))
    topics = embedded.cypher("MATCH (:Document)-[:ABOUT]->(t:Term) RETURN t.name AS name")
    keywords = {keyword.term for keyword in embedded.analyze(TEXT).keywords}
    assert {row["name"] for row in topics} == keywords >= {"steel"}


@pytest.mark.parametrize("corpus", ["mspt", "mulms"])
def test_tags_are_scored_on_the_test_split(embedded, tmp_path, corpus):
    text = "The steel was annealed in a furnace."
    if corpus == "mspt":
        written(tmp_path, "a.txt", text)
        written(
            tmp_path,
            "a.ann",
            "T1\tMaterial 4 9\tsteel\nT2\tMaterial 28 35\tfurnace\nT3\tOperation 14 22\tannealed\n",
        )
        written(tmp_path, "b.ann", "")
        written(tmp_path, "ner-test-fnames.txt", "a\n")
    else:
        spans = (("MAT", 4, 9), ("MAT", 28, 35), ("TECHNIQUE", 14, 22))
        entities = "".join(
            f'<custom:MatSci_Entity begin="{b}" end="{e}" value="{kind}"/>' for kind, b, e in spans
        )
        written(tmp_path, "a.xmi", f'{entities}<cas:Sofa sofaString="{text}"/>')
        written(tmp_path, "MuLMS_Corpus_Metadata.csv", "name,set\na,test\nb,train1\n")
    rows = {
        row.measure: (row.value, row.n)
        for row in tag_scores(embedded._db, tmp_path)
        if row.method == "default"
    }
    assert (rows["tag_score"], rows["material"], rows["device_not_in_gold"]) == (
        (0.75, 3),
        (0.5, 2),
        (1.0, 1),
    )
