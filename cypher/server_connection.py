"""The Bolt driver: sessions, retries, and its errors in our words."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from kanrengo.cypher.store import NEEDS_WRITE
from kanrengo.errors import DatabaseError, KanrengoError, QueryError, UsageError

T = TypeVar("T")

SCHEMES = ("bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc")
RETRY_SECONDS = (0.1, 0.3, 1, 3, 10)
CONNECT_SECONDS = 10
FETCH_ROWS = 10_000

# The driver logs each fault that it also raises.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class TransactionTooLargeError(DatabaseError):
    """A transaction that needs more memory than the server allows one."""


class Connection:
    def __init__(self, url: str, username: str | None, password: str | None, database: str | None) -> None:
        self.url = _checked(url)
        self._username = username or "neo4j"
        self._has_password = bool(password)
        self._database = database or None
        self.password_fix = "Set NEO4J_USERNAME and NEO4J_PASSWORD."
        self.tells_its_start = True
        self._driver = neo4j.GraphDatabase.driver(
            self.url,
            auth=(self._username, password) if password else None,
            connection_timeout=CONNECT_SECONDS,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )

    @contextmanager
    def session(self, *, read_only: bool = False) -> Iterator[neo4j.Session]:
        """Our own reads are not `read_only`, so that a cluster answers them from its newest member."""
        mode = neo4j.READ_ACCESS if read_only else neo4j.WRITE_ACCESS
        with (
            self.explained(),
            self._driver.session(
                database=self._database, default_access_mode=mode, fetch_size=FETCH_ROWS
            ) as session,
        ):
            yield session

    def retrying(self, work: Callable[[neo4j.Session], T], *, read_only: bool = False) -> T:
        """Do work that is safe to repeat, again after a deadlock, a new leader or a stale connection."""
        attempt = 0
        while True:
            with self.session(read_only=read_only) as session:
                try:
                    return work(session)
                except (exceptions.Neo4jError, exceptions.DriverError) as error:
                    tries = 1 if isinstance(error, exceptions.ServiceUnavailable) else len(RETRY_SECONDS)
                    if attempt >= tries or not error.is_retryable() or _is_out_of_memory(error):
                        raise
            time.sleep(RETRY_SECONDS[attempt])
            attempt += 1

    def rows(self, text: str, params: dict[str, Any] | None = None) -> list[dict[str, Any]]:
        return self.retrying(lambda session: as_rows(session.run(text, params)))

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except exceptions.Neo4jError as error:
            raise self._refusal(error) from None
        except exceptions.DriverError as error:
            raise self._unreachable(error) from None

    def _refusal(self, error: exceptions.Neo4jError) -> KanrengoError:
        code = error.code or ""
        if isinstance(error, exceptions.AuthError) or code.endswith("AuthenticationRateLimit"):
            fault = (
                f"refused the password of '{self._username}'" if self._has_password else "needs a password"
            )
            return DatabaseError(f"Neo4j at {self.url} {fault}. {self.password_fix}")
        if code.endswith("DatabaseNotFound"):
            return DatabaseError(
                f"Neo4j at {self.url} has no database '{self._database}'. "
                "Set NEO4J_DATABASE to one that it has, or unset it for the default."
            )
        if _is_out_of_memory(error):
            return TransactionTooLargeError(
                f"Neo4j at {self.url} has too little memory for this transaction, and undid it. "
                f"Do less at a time, or raise the limit: {error.message}"
            )
        if isinstance(error, exceptions.DatabaseUnavailable) or ".Terminated" in code:
            return DatabaseError(f"Neo4j at {self.url} stopped the work: {error.message} Run it again.")
        if code.endswith("Statement.AccessMode"):
            return QueryError(NEEDS_WRITE)
        if code.startswith(
            ("Neo.ClientError.Statement", "Neo.ClientError.Procedure", "Neo.ClientError.Schema")
        ):
            return QueryError(f"Neo4j refused the query: {error.message}")
        return DatabaseError(f"Neo4j at {self.url} reports: {error.message}")

    def _unreachable(self, error: exceptions.DriverError) -> KanrengoError:
        causes = " ".join(str(cause) for cause in _causes(error))
        if isinstance(error, exceptions.ConfigurationError):
            fix = f"kanrengo needs Neo4j 5.26 or later ({error})."
        elif "looks like HTTP" in causes:
            fix = "That is an HTTP port. Give the Bolt port, usually 7687."
        elif "CERTIFICATE_VERIFY_FAILED" in causes:
            fix = "Its certificate is not trusted. Trust it, or use bolt+ssc:// if it is self-signed."
        elif "encrypted connection" in causes:
            fix = "It does not answer with TLS. Turn TLS on there, or use bolt://."
        else:
            fix = (
                "Check the address, whether it needs TLS (bolt+s://), and that the server is running; "
                "`kanrengo neo4j up` starts a local one."
            )
        return DatabaseError(f"Cannot reach Neo4j at {self.url}. {fix}")


def as_rows(result: neo4j.Result) -> list[dict[str, Any]]:
    columns = result.keys()
    return [dict(zip(columns, record, strict=True)) for record in result]


def _checked(url: str) -> str:
    if "@" in url:
        raise UsageError(
            "Leave the user and password out of the address: set NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    try:
        parts = urlsplit(url)
        sound = parts.scheme in SCHEMES and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    # The address is not repeated, since a mistyped one may hold a password.
    if not sound or parts.path.strip("/") or (parts.query and parts.scheme.startswith("bolt")):
        raise UsageError(
            f"A Neo4j address is SCHEME://HOST:PORT, with one of the schemes {', '.join(SCHEMES)}. "
            "NEO4J_DATABASE names the database."
        )
    return parts._replace(path="", fragment="").geturl()


def _is_out_of_memory(error: Exception) -> bool:
    code = getattr(error, "code", None) or ""
    return "OutOfMemory" in code or "MemoryLimit" in code


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    if error:
        yield error
        yield from _causes(error.__cause__)
        for member in getattr(error, "exceptions", ()):
            yield from _causes(member)
