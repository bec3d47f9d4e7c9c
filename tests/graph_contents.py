"""All that a database holds, for comparing two of them."""

from kanrengo.cypher.parts import PACK_NODES
from kanrengo.cypher.schema import EDGES


def contents(kb):
    with kb._db.reading() as reader:
        tables = {node.table: list(reader.nodes(node)) for node in PACK_NODES}
        tables |= {edge.table: list(reader.edges(edge)) for edge in EDGES}
    rows = {name: [row for piece in pieces for row in piece.to_pylist()] for name, pieces in tables.items()}
    return {name: sorted(found, key=repr) for name, found in rows.items() if found}


def column(kb, query):
    return [next(iter(row.values())) for row in kb.cypher(query)]


def weights(kb, word):
    return {each.term: each.weight for each in kb.related(word, top=0)}


def add_own_node(kb, label, key):
    """A note of the user's that points at one of our nodes."""
    if kb._db.store.dialect == "ladybug":
        tables = "CREATE NODE TABLE IF NOT EXISTS Note(name STRING PRIMARY KEY)"
        kb.cypher(f"{tables}; CREATE REL TABLE ON_{label}(FROM Note TO {label})", write=True)
    create = f"MATCH (n:{label} {{key: $key}}) CREATE (:Note {{name: $key}})-[:ON_{label}]->(n)"
    kb.cypher(create, {"key": key}, write=True)


def before_next_write(kb, monkeypatch, other_work):
    """Let another writer in between what `kb` reads and the lock that it takes."""
    store = kb._db.store

    def writing(**options):
        monkeypatch.setattr(store, "writing", real)
        other_work()
        return real(**options)

    real = store.writing
    monkeypatch.setattr(store, "writing", writing)
