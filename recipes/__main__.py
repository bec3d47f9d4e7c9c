"""Remake all that ships ready-made, in place.

tagger    the English tagger's tables
starters  both starter packs
senses    the weights for senses and for splitting compounds, with the Japanese starter
topics    the weights for implied topics and keywords
tags      the counts of the papers' tag network
"""

import argparse
from pathlib import Path

from kanrengo import progress
from kanrengo.cypher.schema.knowledge import LANGUAGES
from kanrengo.engine.kernels import expect
from kanrengo.loaders.packs.starters import starter_path
from recipes.data import Inputs
from recipes.rankers import database_of, fit_implied, fit_keywords, fit_segments, fit_senses, save_ranker
from recipes.starters import make_starter
from recipes.tagger import make_tagger
from recipes.tags import make_tag_counts


def make_starters(inputs: Inputs) -> None:
    for lang in LANGUAGES:
        make_starter(inputs, lang, starter_path(lang))


def make_sense_rankers(inputs: Inputs) -> None:
    save_ranker("senses", fit_senses(inputs, starter_path("ja")))
    save_ranker("segments", fit_segments(inputs, database_of(starter_path("ja"), inputs)))


def make_topic_rankers(inputs: Inputs) -> None:
    for lang in LANGUAGES:
        make_starter(inputs, lang, pack := inputs.work / f"for-fitting-{lang}", for_fitting=True)
        knowledge = database_of(pack, inputs).knowledge(lang)
        save_ranker(f"implied-{lang}", fit_implied(inputs, knowledge))
        save_ranker(f"keywords-{lang}", fit_keywords(inputs, knowledge))


# Each uses only what those before it make.
RECIPES = {
    "tagger": make_tagger,
    "starters": make_starters,
    "senses": make_sense_rankers,
    "topics": make_topic_rankers,
    "tags": make_tag_counts,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m recipes", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that holds ja/, en/ and materials/")
    parser.add_argument("--only", nargs="+", choices=RECIPES, default=RECIPES)
    parser.add_argument("--wordnet", type=Path, default="/usr/share/wordnet", help="Princeton WordNet 3.0")
    parser.add_argument("--vectors", type=Path, default="", help="where spaCy's models are, if not installed")
    parser.add_argument(
        "--work", type=Path, default="build/recipes", help="empty it after a change to the code"
    )
    arguments = parser.parse_args()
    inputs = Inputs(arguments.data, arguments.wordnet, arguments.vectors, arguments.work)
    inputs.work.mkdir(parents=True, exist_ok=True)
    progress.show()
    expect()
    for name, recipe in RECIPES.items():
        if name in arguments.only:
            recipe(inputs)


if __name__ == "__main__":
    main()
