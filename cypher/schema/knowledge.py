"""Terms, their senses and their related words."""

from kanrengo.cypher.schema.model import Edge, Node, Property

LANGUAGES = ("ja", "en")
_PREFIXES = tuple(f"{lang}:" for lang in LANGUAGES)
_PACKED = {
    "packed": Property("BOOLEAN", "True if `load --replace` may swap it; anything else is the user's own")
}

TERM = Node(
    "Term",
    "A noun expression. Its key is `ja:野球`.",
    {
        "lang": Property("STRING", "`ja` or `en`"),
        "idf": Property("DOUBLE", "Null for an alias, and for a term that only labels saved documents"),
        "count": Property("INT64", "Sentences that held it in the build"),
        "source": Property("STRING", "Where it came from: `dictionary`, `wikipedia`, `text` or `user`"),
        "listed": Property("BOOLEAN", "On the user's word list: it matches however the text is tokenized"),
        "ignored": Property("BOOLEAN", "Never a topic, and passes on no importance"),
        "predicate": Property("BOOLEAN", "A verb or adjective: evidence for topics, but never one itself"),
        "topical": Property("DOUBLE", "How much a text stays with it, and as a noun, from 0 to 1"),
        "breadth": Property("DOUBLE", "How evenly the build's sources use it, from 0 to 1"),
        "vector": Property("STRING", "Its meaning, a letter a dimension: `a` is -12, `m` is 0 and `y` is 12"),
        **_PACKED,
    },
    _PREFIXES,
)
SENSE = Node(
    "Sense",
    "One meaning of an ambiguous term. Its key is `ja:WBC#世界ボクシング評議会`.",
    {
        "gloss": Property("STRING", "A short definition"),
        "features": Property("STRING[]", "What its linear classifier looks for"),
        "coefficients": Property("DOUBLE[]", "The weight of each feature"),
        "bias": Property("DOUBLE", "The classifier's intercept, or null if it has none"),
        **_PACKED,
    },
    _PREFIXES,
)

_WEIGHT = {"weight": Property("DOUBLE", "The strength of the relation, from 0 to 1"), **_PACKED}
RELATED = Edge(TERM, "RELATED", TERM, "A related word; a rare sense's count for less.", _WEIGHT)
SENSE_RELATED = Edge(SENSE, "RELATED", TERM, "A related word of one sense.", _WEIGHT)
HAS_SENSE = Edge(
    TERM, "HAS_SENSE", SENSE, "A sense.", {"probability": Property("DOUBLE", "P(sense)"), **_PACKED}
)
ALIAS_OF = Edge(TERM, "ALIAS_OF", TERM, "A redirect or synonym, reported under its target.", _PACKED)

NODES = (TERM, SENSE)
EDGES = (RELATED, SENSE_RELATED, HAS_SENSE, ALIAS_OF)


def term_key(lang: str, name: str) -> str:
    return f"{lang}:{name}"


def without_language(key: str) -> str:
    """A term's name, or a sense's as `term#sense`."""
    return key.partition(":")[2]


def sense_key(lang: str, term: str, sense: str) -> str:
    return f"{term_key(lang, term)}#{sense}"
