"""What a database records about itself, and the version of our format."""

from kanrengo.cypher.schema.model import Node, Property
from kanrengo.errors import DatabaseError

FORMAT = 2
FORMAT_KEY = "kanrengo:format"

META = Node(
    "Meta",
    "A record of the database's own: `kanrengo:format`, or `kanrengo:knowledge:ja` for a language's origin.",
    {"value": Property("STRING", "JSON")},
    ("kanrengo:",),
)

NODES = (META,)


def knowledge_key(lang: str) -> str:
    return f"kanrengo:knowledge:{lang}"


def check_format(value: object, what: str) -> None:
    """Refuse a database or pack whose format this release does not know."""
    if not str(value).isdecimal() or int(str(value)) > FORMAT:
        raise DatabaseError(
            f"{what} has format {value}, and this kanrengo reads formats up to {FORMAT}. Upgrade kanrengo."
        )
