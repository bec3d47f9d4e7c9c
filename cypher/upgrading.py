"""A later property that is found in a database of format 1 is the user's, and needs another name."""

import logging

from kanrengo.cypher.schema.model import Edge, Node

_FORMAT_1 = {
    "Document": "lang text id kept date method top knowledge title doi tables fingerprint",
    "Sentence": "position text begin finish section page syntax",
    "Term": "lang idf count source listed ignored packed",
    "Sense": "gloss features coefficients bias packed",
    "Meta": "value",
    "Tag": "category meaning",
    "Concept": "source",
    "Phrase": "position begin finish kind form source low high unit",
    "Cue": "kind",
    "Correction": "tag paper sentence begin repeat",
    "Step": "position kind paper doi tables section page sentence process event_words material "
    "material_inferred material_concepts material_words temperature_low temperature_high "
    "temperature_inferred time_low time_high atmosphere gases conditions units lows highs "
    "doubtful tags",
    "HAS_SENTENCE": "",
    "ABOUT": "score implied",
    "MENTIONS": "begin finish sense",
    "ACTIVATES": "importance implied",
    "RELATED": "weight packed",
    "HAS_SENSE": "probability packed",
    "ALIAS_OF": "packed",
    "TAGGED": "inferred confidence",
    "BROADER": "",
    "SYNONYM": "",
    "HAS_PHRASE": "",
    "GOVERNS": "preposition",
    "NAMES": "",
    "PREDICTS": "preposition counts frequency total words probability entropy",
    "HAS_STEP": "",
    "STATED_BY": "",
}


def table_name(kind: Node | Edge) -> str:
    return kind.label if isinstance(kind, Node) else kind.type


def later_properties(kind: Node | Edge) -> list[str]:
    earlier = _FORMAT_1.get(table_name(kind))
    return [] if earlier is None else [name for name in kind.properties if name not in earlier.split()]


def announce_renaming(table: str, name: str) -> None:
    logging.getLogger("kanrengo").warning(
        "kanrengo now uses the property %s of %s, so yours is called own_%s.", name, table, name
    )
