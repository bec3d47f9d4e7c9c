"""`evaluate tags`: the tags against an annotated corpus."""

from collections import defaultdict

from kanrengo import progress
from kanrengo.engine.evaluation.scores import Score
from kanrengo.engine.papers.scoring import scores, tally
from kanrengo.engine.papers.syntax import parse_text
from kanrengo.loaders.inputs.files import Location
from kanrengo.loaders.papers.gold import read_gold
from kanrengo.loaders.papers.model import parser
from kanrengo.service.database import Database
from kanrengo.service.tag_store import DEFAULT, PAPER, tag_data


def tag_scores(database: Database, path: Location, *, split: str = "test") -> list[Score]:
    """`path` is mspt or MuLMS, as a folder or a tar archive."""
    texts = read_gold(path, split)
    data, nlp = tag_data(database), parser()
    taggers = {method: data.tagger(database.settings, method) for method in (DEFAULT, PAPER)}
    tallies = defaultdict(list)
    with progress.task("Tagging", len(texts)) as advance:
        for gold in texts:
            syntax = parse_text(nlp, gold.text)
            for method, tagger in taggers.items():
                phrases = [phrase for sentence in tagger.tag(syntax)[0] for phrase in sentence.phrases]
                tallies[method].append(tally(phrases, gold.mentions, len(gold.text)))
            advance(1)
    return [row for method in taggers for row in scores(tallies[method], method)]
