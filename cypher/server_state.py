"""Our bookkeeping in a Neo4j: the change token, the writers' lock, the unfinished mark and the indexes."""

import base64
from dataclasses import dataclass

import neo4j

from kanrengo.cypher import server_statements as statements
from kanrengo.cypher.schema import KINDS
from kanrengo.cypher.schema.meta import FORMAT, FORMAT_KEY, META, check_format
from kanrengo.cypher.schema.model import Edge, Node
from kanrengo.cypher.server_connection import Connection
from kanrengo.cypher.server_statements import STATE, UNFINISHED
from kanrengo.cypher.upgrading import announce_renaming, later_properties, table_name
from kanrengo.errors import DatabaseError, QueryError

INDEX_SECONDS = 3600
_WITHHELD = ("ProcedureNotFound", "ProcedureCallFailed", "Security.Forbidden")
_CONSTRAINTS_OF_FORMAT_1 = ["kanrengo_Term_key", "kanrengo_Sense_key"]

_FORMAT = f"(f:{statements.labels(META)} {{key: '{FORMAT_KEY}'}})"
READ = f"""
RETURN head(COLLECT {{ MATCH (s:{STATE}) RETURN s.epoch }}) AS epoch,
       head(COLLECT {{ MATCH {_FORMAT} RETURN f.value }}) AS format,
       COLLECT {{ MATCH (u:{UNFINISHED}) RETURN u.name ORDER BY u.name }} AS unfinished
"""
READ_WITH_START = f"""{READ}, head(COLLECT {{
  CALL dbms.queryJmx('java.lang:type=Runtime') YIELD attributes RETURN attributes.StartTime.value
}}) AS started
"""
CREATE = f"""
MERGE (s:{STATE} {{key: 'state'}}) ON CREATE SET s.name = 'kanrengo', s.epoch = randomUUID()
MERGE {_FORMAT}
WITH f WHERE coalesce(toInteger(f.value), 0) < {FORMAT}
SET f.name = 'format', f.value = '{FORMAT}'
"""
LOCK = f"MATCH (s:{STATE}) SET s.writes = coalesce(s.writes, 0) + 1"
NEW_EPOCH = f"MATCH (s:{STATE}) SET s.epoch = randomUUID() RETURN s.epoch"
MARK_UNFINISHED = f"MERGE (:{UNFINISHED} {{name: $command}})"
KEEP_UNFINISHED = f"MATCH (u:{UNFINISHED}) WHERE NOT u.name IN $commands DETACH DELETE u"
ANY_NODE = f"""
MATCH (n) WHERE NOT (n:{STATE} OR n:{UNFINISHED} OR (n:{statements.labels(META)} AND n.key = $format))
RETURN 1 LIMIT 1
"""
ANY_INDEX = "SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP' AND NOT name STARTS WITH 'kanrengo_'"


@dataclass(frozen=True)
class State:
    epoch: str | None
    bookmark: str
    """Neo4j's name for its last committed transaction, whichever client made it."""
    unfinished: list[str]
    started: int | None = None
    """When the server did, if it tells."""
    format: int = FORMAT

    @property
    def token(self) -> str:
        """After a restored backup, transaction numbers come again.

        Restoring restarts the server, and where it need not, each of our writes draws a new epoch.
        """
        return f"{self.epoch}/{self.started}/{self.bookmark}"

    def require_whole(self, url: str) -> None:
        if self.unfinished:
            raise DatabaseError(
                f"A load into {url} is unfinished: it is still running, or it was stopped. "
                f"To complete it, run: {' && '.join(self.unfinished)}"
            )


def read_state(connection: Connection) -> State:
    def read(session: neo4j.Session) -> State:
        query = READ_WITH_START if connection.tells_its_start else READ
        epoch, version, unfinished, *started = session.run(query).single(strict=True)
        check_format(version or FORMAT, f"The database {connection.url}")
        return State(epoch, bookmark(session), unfinished, next(iter(started), None), int(version or FORMAT))

    def read_what_is_allowed(session: neo4j.Session) -> State:
        try:
            return read(session)
        except neo4j.exceptions.ClientError as error:
            if not connection.tells_its_start or not (error.code or "").endswith(_WITHHELD):
                raise
        connection.tells_its_start = False
        return read(session)

    return connection.retrying(read_what_is_allowed)


def bookmark(session: neo4j.Session) -> str:
    return " ".join(sorted(session.last_bookmarks().raw_values))


def is_next(earlier: str, later: str) -> bool:
    """Whether two bookmarks name one transaction and the next. A form that we cannot read gives False.

    A bookmark is `FB:` and, in base 64, a structure that ends with a transaction's number and an empty list.
    """
    try:
        first, second = (
            base64.b64decode(mark.removeprefix("FB:"), validate=True) for mark in (earlier, later)
        )
    except ValueError:
        return False
    return len(first) == len(second) and int.from_bytes(second) - int.from_bytes(first) == 1 << 8


def is_empty(connection: Connection) -> bool:
    """Whether the graph holds nothing but our bookkeeping: no node, index or constraint of anyone's."""
    return not connection.rows(ANY_NODE, {"format": FORMAT_KEY}) and not connection.rows(ANY_INDEX)


def users_properties(connection: Connection) -> list[tuple[Node | Edge, str]]:
    """Of a graph of format 1, those whose names we have since taken."""
    used = {row["propertyKey"] for row in connection.rows("CALL db.propertyKeys()")}
    later = [(kind, name) for kind in KINDS for name in later_properties(kind) if name in used]
    return [each for each in later if connection.rows(f"{statements.having(*each)} RETURN 1 LIMIT 1")]


def set_up(connection: Connection, state: State | None = None) -> None:
    """`state` is that of a graph which may be of an earlier format."""
    for kind, name in users_properties(connection) if state and state.format == 1 else ():
        renaming = f"SET x.`own_{name}` = x.`{name}` REMOVE x.`{name}`"
        connection.rows(f"{statements.having(kind, name)} CALL (x) {{ {renaming} }} IN TRANSACTIONS")
        announce_renaming(table_name(kind), name)
    for row in connection.rows("SHOW CONSTRAINTS YIELD name"):
        if row["name"] in _CONSTRAINTS_OF_FORMAT_1:
            connection.rows(f"DROP CONSTRAINT {row['name']} IF EXISTS")
    _create_indexes(connection)
    connection.rows(CREATE)


def _create_indexes(connection: Connection) -> None:
    shown = connection.rows("SHOW RANGE INDEXES YIELD labelsOrTypes, properties, entityType, state")
    online = {
        (*row["labelsOrTypes"], *row["properties"])
        for row in shown
        if row["entityType"] == "NODE" and row["state"] == "ONLINE"
    }
    missing = [index for index in statements.indexes() if index[:2] not in online]
    if not missing:
        return

    def create(session: neo4j.Session) -> None:
        with session.begin_transaction() as transaction:
            for _label, _name, statement in missing:
                transaction.run(statement).consume()

    try:
        connection.retrying(create)
    except QueryError as error:
        raise DatabaseError(f"Cannot index the graph at {connection.url}. {error}") from None
    connection.rows("CALL db.awaitIndexes($seconds)", {"seconds": INDEX_SECONDS})
