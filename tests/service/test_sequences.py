"""Random work by two writers, against a plain model of what should be stored.

The second writer comes in at the worst moment: after the first has read and analysed, before it takes the
lock. For a longer run, set KANRENGO_TEST_ROUNDS and KANRENGO_TEST_SEED.
"""

import os
import random
from dataclasses import dataclass, replace
from pathlib import Path

from graph_contents import before_next_write
from small_knowledge import built

import kanrengo
from kanrengo.engine.papers.thesaurus import Concept
from kanrengo.errors import InputError, NotFoundError
from kanrengo.loaders.papers.starter import starter_links
from kanrengo.service import tag_store

ROUNDS = int(os.environ.get("KANRENGO_TEST_ROUNDS", 1))
SEED = int(os.environ.get("KANRENGO_TEST_SEED", 0))
WORDS = ("鉄", "銅", "野球", "投手", "球場", "決算")
METALS = ("steel", "copper", "nickel")
DOCUMENTS = """MATCH (d:Document) OPTIONAL MATCH (d)-[:HAS_SENTENCE]->(s:Sentence)
OPTIONAL MATCH (s)-[:HAS_STEP]->(step:Step) RETURN d.key AS key, d.text AS text, s.text AS sentence,
step.material AS material"""
NAMED = "MATCH (d:Document)-[:ABOUT {implied: false}]->(t:Term) RETURN d.key AS key, t.name AS term"
UNOWNED = """MATCH (n:Sentence) WHERE NOT EXISTS { MATCH (:Document)-[]->(n) } RETURN n.key AS key
UNION MATCH (n:Phrase) WHERE NOT EXISTS { MATCH (:Sentence)-[]->(n) } RETURN n.key AS key"""


@dataclass(frozen=True)
class Stored:
    word: str
    edition: int | None
    """Of the Japanese knowledge that it was analysed with; None for English."""
    collection: str = "default"
    file: str | None = None
    has_text: bool = True
    is_paper: bool = False

    @property
    def text(self):
        return f"{self.word}だ。" if self.edition is not None else f"The {self.word} was annealed at 800 °C."


class World:
    """Each step reads the model, calls the product, and then changes the model as the call should have."""

    def __init__(self, folder, chance):
        self.folder, self.chance = folder, chance
        self.documents, self.edition, self.backups = {}, 0, []
        self.packs = [built(folder / f"ja{idf}", dict.fromkeys(WORDS, idf)) for idf in (5, 6)]

    def drop(self, keys):
        self.documents = {key: each for key, each in self.documents.items() if key not in keys}

    def save_table(self, kb):
        pick = self.chance.choice
        file, collection = str(self.folder / pick(["a.csv", "b.csv"])), pick(["default", "default", "other"])
        is_named, may_replace, has_text = (
            pick([True, False]),
            pick([True, False, False]),
            pick([True, True, False]),
        )
        words = {str(number): pick(WORDS) for number in self.chance.sample(range(3), pick([1, 2, 3]))}
        rows = {id: Stored(word, self.edition, collection, file, has_text) for id, word in words.items()}
        Path(file).write_text(
            "id,text\n" + "".join(f"{id},{row.text}\n" for id, row in rows.items()), "utf-8"
        )
        home = "saved:" + ("" if collection == "default" else f"[{collection}]")

        def key_of(id):
            bare = self.documents.get(home + id)
            return home + id if is_named or (bare and bare.file == file) else f"{home}{file}, id {id}"

        coming = {key_of(id): row for id, row in rows.items()}
        options = {"collection": collection, "replace": may_replace, "sentences": has_text}
        try:
            saved = kb.documents.add(file, id_column="id" if is_named else None, **options)
        except InputError:
            saved = None
        met = {key: self.documents[key] for key in coming.keys() & self.documents.keys()}
        clashes = [key for key, old in met.items() if old.file != file and old.word != coming[key].word]
        assert (saved is None) == bool(clashes and not may_replace)
        if saved:
            own = {
                key for key, old in self.documents.items() if (old.file, old.collection) == (file, collection)
            }
            stale = own - coming.keys()
            assert (saved.new, saved.replaced, saved.removed) == (
                len(coming) - len(met),
                len(met),
                len(stale),
            )
            self.drop(stale)
            self.documents |= coming

    def english_file(self):
        paper, path = (
            Stored(self.chance.choice(METALS), None),
            self.folder / self.chance.choice(["p.txt", "q.txt"]),
        )
        path.write_text(paper.text, "utf-8")
        return path, paper

    def add_paper(self, kb):
        path, paper = self.english_file()
        kb.papers.add(path, jobs=1)
        self.documents[f"saved:{path}"] = replace(paper, is_paper=True)

    def save_file(self, kb):
        path, document = self.english_file()
        kb.documents.add(path)
        if not self.documents.get(f"saved:{path}", document).is_paper:
            self.documents[f"saved:{path}"] = document

    def retag(self, kb):
        if any(each.is_paper for each in self.documents.values()):
            try:
                kb.papers.retag()
            except NotFoundError:
                assert not any(each.is_paper for each in self.documents.values())

    def refresh(self, kb):
        read, edition = dict(self.documents), self.edition
        kb.documents.refresh(all=True)
        for key, each in read.items():
            if self.documents.get(key) == each and each.has_text and each.edition is not None:
                self.documents[key] = replace(each, edition=edition)

    def remove(self, kb):
        if self.documents:
            key, chosen = self.chance.choice(sorted(self.documents.items()))
            if f"{chosen.file}, id" in key:  # its full name, which no other has
                name = key[key.index(chosen.file) :]
            else:
                name = key.removeprefix("saved:").removeprefix(f"[{chosen.collection}]")
            kb.documents.remove(name, collection=chosen.collection)
            self.drop({key} if self.documents.get(key, chosen).file == chosen.file else ())

    def load(self, kb):
        kb.load(self.packs[edition := self.chance.randrange(2)], replace=True)
        self.edition = edition

    def export(self, kb):
        kb.export(folder := self.folder / f"backup{len(self.backups)}")
        self.backups.append((folder, dict(self.documents), self.edition))

    def restore(self, kb):
        if not self.backups:
            self.export(kb)
        folder, documents, edition = self.chance.choice(self.backups)
        kb.load(folder, replace=True)
        self.documents |= documents
        self.edition = edition

    def check(self, kb):
        assert {tuple(row.values()) for row in kb.cypher(DOCUMENTS)} == {
            (key, *[each.text if each.has_text else None] * 2, each.word if each.is_paper else None)
            for key, each in self.documents.items()
        }
        named = [(row["key"], row["term"]) for row in kb.cypher(NAMED) if row["term"] in WORDS + METALS]
        assert sorted(named) == sorted((key, each.word) for key, each in self.documents.items())
        assert sorted(
            (each.collection, each.file or "", each.stale) for each in kb.documents.list()
        ) == sorted(
            (each.collection, each.file or "", each.edition not in (None, self.edition))
            for each in self.documents.values()
        )
        assert kb.cypher(UNOWNED) == []


def test_two_writers_leave_what_the_model_holds(kb, db, tmp_path, monkeypatch):
    concepts = [Concept("annealing", ("MAN",)), *(Concept(metal, ("MAT",)) for metal in METALS)]
    monkeypatch.setattr(tag_store, "starter_concepts", lambda: concepts)
    monkeypatch.setattr(tag_store, "starter_links", lambda _counts: starter_links("paper"))
    chance = random.Random(f"{SEED} {kb._db.store.dialect}")
    world = World(tmp_path.resolve(), chance)
    kb.load(built(tmp_path / "en", dict.fromkeys(METALS, 5), lang="en"))
    kb.load(world.packs[0])
    world.add_paper(kb)
    world.save_table(kb)
    steps = [world.save_table] * 3 + [world.add_paper, world.save_file, world.retag, world.refresh]
    steps += [world.remove, world.load, world.export, world.restore]
    with kanrengo.open(db) as second:
        for _ in range(ROUNDS):
            for step, other in zip(*(chance.sample(steps, len(steps)) for _ in range(2)), strict=True):
                print(step.__name__, "overtaken by", other.__name__)
                with monkeypatch.context() as patch:
                    before_next_write(kb, patch, lambda other=other: other(second))
                    step(kb)
                world.check(kb)
