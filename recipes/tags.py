"""Write the starter's tag counts. Run it after a change to the term data or to how phrases are found."""

from kanrengo.engine.papers.counts import count_links
from kanrengo.engine.papers.tagging import Tagger
from kanrengo.engine.papers.thesaurus import Thesaurus
from kanrengo.loaders.papers.starter import TRAINED, counts_path, starter_concepts, write_links
from recipes.data import Inputs
from recipes.materials import parsed, training_texts


def make_tag_counts(inputs: Inputs) -> None:
    papers = parsed(training_texts(inputs.data))
    tagger = Tagger(Thesaurus(starter_concepts()))
    links = count_links((example for paper in papers for example in tagger.examples(paper)), tagger.thesaurus)
    write_links(links, counts_path(TRAINED))
    print(f"{len(links):,} links from {len(papers)} texts")
