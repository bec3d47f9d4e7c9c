"""The schema in three parts: knowledge, what belongs to a document, and the rest."""

from kanrengo.cypher.schema import EDGES, NODES, knowledge
from kanrengo.cypher.schema.documents import DOCUMENT
from kanrengo.cypher.schema.meta import META
from kanrengo.cypher.schema.model import Edge, Node, Property


def _owning(owner: Node) -> list[Edge]:
    own = [edge for edge in EDGES if edge.source is owner and edge.type.startswith("HAS_")]
    return own + [inner for edge in own for inner in _owning(edge.target)]


OWNING = tuple(_owning(DOCUMENT))
"""From a document to its sentences, and on to their phrases. Owners come first."""
DOCUMENT_NODES = (DOCUMENT, *(edge.target for edge in OWNING))
DOCUMENT_EDGES = (*OWNING, *(edge for edge in EDGES if edge.source in DOCUMENT_NODES and edge not in OWNING))
SHARED_NODES = tuple(node for node in NODES if node not in (*knowledge.NODES, *DOCUMENT_NODES, META))
"""Tags, term data, networks and corrections."""
SHARED_EDGES = tuple(edge for edge in EDGES if edge.source in SHARED_NODES)
PACK_NODES = (*knowledge.NODES, *DOCUMENT_NODES, *SHARED_NODES)
PACK_KINDS: tuple[Node | Edge, ...] = (*PACK_NODES, *knowledge.EDGES, *SHARED_EDGES, *DOCUMENT_EDGES)
"""In the order in which they are loaded."""
OWN = Node("Own", "In a pack only: what the user added to the graph.", {"value": Property("STRING", "JSON")})
