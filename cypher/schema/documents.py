"""Saved documents, their sentences and their topics."""

import hashlib

from kanrengo.cypher.schema.knowledge import TERM
from kanrengo.cypher.schema.model import Edge, Node, Property
from kanrengo.errors import UsageError

PREFIX = "saved:"
DEFAULT_COLLECTION = "default"
LONGEST_COLLECTION = 100
LONGEST_KEY = 8000  # bytes; Neo4j indexes up to 8,167, and the keys of sentences and phrases add a few
ANALYSIS = ("method", "top", "settings", "knowledge")
"""The properties of a document that tell how its topics were found."""

DOCUMENT = Node(
    "Document",
    "A saved text, row or paper. Its key is `saved:`, any collection as `[NAME]`, and then the file's "
    "absolute path, the value of `--id-column`, or for another row `PATH, id 7` or `PATH, row 2`.",
    {
        "lang": Property("STRING", "`ja` or `en`"),
        "text": Property("STRING", "The whole text; null after `--save-topics`"),
        "id": Property("STRING", "The row's id, or the file's absolute path"),
        "collection": Property("STRING", "The name given with `--collection`; null for the default one"),
        "file": Property("STRING", "The absolute path of the table that it is a row of"),
        "sheet": Property("STRING", "Its sheet, if that table is a workbook"),
        "digest": Property("STRING", "Of its text, to tell whether another one is the same"),
        "kept": Property("STRING[]", "The columns of `--keep`, each as `column=value`"),
        "date": Property("STRING", "The kept column that holds a date, as `2026-04-01`"),
        "method": Property("STRING", "`default` or `paper`"),
        "top": Property("INT64", "The `--top` that cut its topics; 0 for none"),
        "settings": Property("STRING", "The `--set` that it was analysed with, as JSON"),
        "knowledge": Property("STRING", "The version of the knowledge that it was analysed with"),
        "title": Property("STRING", "A paper's title"),
        "doi": Property("STRING", "A paper's DOI"),
        "tables": Property("INT64", "How many tables a paper has; null for any other document"),
        "fingerprint": Property("STRING", "A digest of a paper's letters, to notice copies"),
    },
    (PREFIX,),
)
SENTENCE = Node(
    "Sentence",
    "One sentence. Its key is the document's, `#` and its position.",
    {
        "position": Property("INT64", "Its place in the document, from 0"),
        "text": Property("STRING", "The sentence as written"),
        "begin": Property("INT64", "Where it starts in the document, in code points"),
        "finish": Property("INT64", "Where it ends"),
        "section": Property("STRING", "The title of its section in a paper"),
        "page": Property("INT64", "Its page in a PDF, from 1"),
        "syntax": Property("STRING", "A paper's words with their parts of speech and dependencies"),
    },
    (PREFIX,),
)

HAS_SENTENCE = Edge(DOCUMENT, "HAS_SENTENCE", SENTENCE, "A sentence of the document.")
ABOUT = Edge(
    DOCUMENT,
    "ABOUT",
    TERM,
    "A keyword or implied topic.",
    {
        "score": Property("DOUBLE", "Its score in the analysis"),
        "implied": Property("BOOLEAN", "True if the document never names the term"),
    },
)
MENTIONS = Edge(
    SENTENCE,
    "MENTIONS",
    TERM,
    "One occurrence of a term.",
    {
        "begin": Property("INT64", "Where it starts in the document, in code points"),
        "finish": Property("INT64", "Where it ends"),
        "sense": Property("STRING", "The name of the chosen sense; null for a term with one meaning"),
    },
)
ACTIVATES = Edge(
    SENTENCE,
    "ACTIVATES",
    TERM,
    "A term that is important after this sentence.",
    {
        "importance": Property("DOUBLE", "From 0 to 1"),
        "implied": Property("BOOLEAN", "True if the document has not named the term so far"),
    },
)

NODES = (DOCUMENT, SENTENCE)
EDGES = (HAS_SENTENCE, ABOUT, MENTIONS, ACTIVATES)


def document_key(identity: str, collection: str | None = None) -> str:
    key = f"{PREFIX}[{collection}]{identity}" if collection else PREFIX + identity
    encoded = key.encode(errors="backslashreplace")  # a file's name may be in another encoding
    if len(encoded) > LONGEST_KEY:
        return f"{encoded.decode()[:500]}…{hashlib.sha256(encoded).hexdigest()}"
    return encoded.decode()


def checked_collection(name: str | None) -> str | None:
    """As it is stored, which for the default collection is null."""
    if name is None or name.strip() == DEFAULT_COLLECTION:
        return None
    is_visible = name.replace("\u3000", " ").isprintable()
    if not (0 < len(name.strip()) <= LONGEST_COLLECTION and is_visible) or "]" in name:
        raise UsageError(
            f"A collection's name is 1 to {LONGEST_COLLECTION} visible characters without ], "
            f"not {name[:60]!r}."
        )
    return name.strip()


def collection_name(stored: str | None) -> str:
    return stored or DEFAULT_COLLECTION


def sentence_key(document: str, position: int) -> str:
    """The key of a sentence of the document with the key `document`."""
    return f"{document}#{position}"
