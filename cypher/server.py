"""The graph in a Neo4j server."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import neo4j

from kanrengo.cypher import server_state
from kanrengo.cypher.server_connection import Connection
from kanrengo.cypher.server_query import run_query
from kanrengo.cypher.server_reader import ServerReader
from kanrengo.cypher.server_state import State, read_state
from kanrengo.cypher.server_writer import BatchWriter, TransactionWriter
from kanrengo.cypher.store import Dialect, Reader, Writer
from kanrengo.errors import DatabaseError


class ServerStore:
    dialect: Dialect = "neo4j"

    def __init__(
        self, url: str, username: str | None = None, password: str | None = None, database: str | None = None
    ) -> None:
        self.connection = Connection(url, username, password, database)
        self.location = self.connection.url
        self._is_indexed = self._reads_as_it_is = False
        self._whole_at: str | None = None

    def token(self) -> str:
        return self._state().token

    @contextmanager
    def reading(self) -> Iterator[Reader]:
        """Each answer names the last transaction, so the mark is looked for only after a write."""
        is_checked = False

        def check(bookmark: str | None = None) -> None:
            nonlocal is_checked
            if not bookmark or bookmark != self._whole_at:
                self._state().require_whole(self.location)
            is_checked = True

        if not self._whole_at:
            check()
        yield ServerReader(self.connection, check)
        if not is_checked:
            check()

    def writing(self, *, large: str | None = None) -> AbstractContextManager[Writer]:
        return self._in_batches(large) if large else self._in_one_transaction()

    def cypher(self, text: str, params: dict[str, Any], *, write: bool) -> list[dict[str, Any]]:
        # With `write`, the user can still mend a graph whose load cannot be completed.
        if not write:
            self._state().require_whole(self.location)
        return run_query(self.connection, text, params, write=write)

    def close(self) -> None:
        self.connection.close()

    def _state(self) -> State:
        state = read_state(self.connection)
        if state.format == 1 and not self._reads_as_it_is:
            if server_state.users_properties(self.connection):  # a reader would take them for ours
                server_state.set_up(self.connection, state)
                state = read_state(self.connection)
            self._reads_as_it_is = True
        self._whole_at = None if state.unfinished else state.bookmark
        return state

    @contextmanager
    def _in_one_transaction(self) -> Iterator[Writer]:
        with self._locked() as (session, transaction, before):
            before.require_whole(self.location)
            writer = TransactionWriter(self.connection, transaction)
            yield writer
            (epoch,) = transaction.run(server_state.NEW_EPOCH).single(strict=True)
            transaction.commit()
            after = State(epoch, server_state.bookmark(session), [], before.started)
        if server_state.is_next(before.bookmark, after.bookmark):
            writer.change = (before.token, after.token)

    @contextmanager
    def _in_batches(self, command: str) -> Iterator[BatchWriter]:
        with self._locked() as (_session, _transaction, before):
            writer = self._batch_writer(before.unfinished, command)
            try:
                yield writer
                writer.finish()
            except DatabaseError as error:
                if not writer.has_written:
                    raise
                raise DatabaseError(
                    f"{error} The load is unfinished. To complete it, run: {command}"
                ) from None
        self.connection.rows(server_state.NEW_EPOCH)

    def _batch_writer(self, unfinished: list[str], command: str) -> BatchWriter:
        return BatchWriter(self.connection, unfinished, command)

    @contextmanager
    def _locked(self) -> Iterator[tuple[neo4j.Session, neo4j.Transaction, State]]:
        """A transaction that our other writers wait for. The server ends it if this process dies."""
        state = read_state(self.connection)
        if state.epoch is None or not self._is_indexed:
            server_state.set_up(self.connection, state)
            self._is_indexed = True
        with self.connection.session() as session:
            transaction = session.begin_transaction(timeout=0)
            try:
                transaction.run(server_state.LOCK).consume()
                yield session, transaction, read_state(self.connection)
            finally:
                # A server that has gone has undone the transaction already.
                with suppress(DatabaseError), self.connection.explained():
                    transaction.close()
