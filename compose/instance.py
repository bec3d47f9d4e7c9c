"""A home's own Neo4j as it lies on disk: its ports, its password and how it is run."""

from __future__ import annotations

import json
import logging
import os
import secrets
import socket
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path

from kanrengo.errors import SetupError, UsageError
from kanrengo.files.access import make_private_folder, write_private

HOST = "127.0.0.1"
USERNAME = "neo4j"
USUAL_PORTS = {"bolt": 7687, "http": 7474}
SHORTEST_PASSWORD = 8


@dataclass(frozen=True)
class Instance:
    folder: Path
    bolt_port: int
    http_port: int
    docker: bool = False

    @property
    def bolt(self) -> str:
        return f"bolt://{HOST}:{self.bolt_port}"

    @property
    def http(self) -> str:
        return f"http://{HOST}:{self.http_port}"

    @property
    def password_file(self) -> Path:
        return self.folder / "password"

    @property
    def scratch(self) -> Path:
        return self.folder / "scratch"

    def password(self) -> str:
        try:
            return self.password_file.read_text(encoding="utf-8-sig").rstrip("\r\n")
        except FileNotFoundError:
            raise SetupError(
                f"{self.password_file} is gone. Put the server's password there again."
            ) from None

    def save(self) -> None:
        fields = asdict(self)
        del fields["folder"]
        write_whole(self.folder / "server.json", json.dumps(fields))

    def forget(self) -> None:
        (self.folder / "server.json").unlink()

    @staticmethod
    def find(folder: Path) -> Instance | None:
        path = folder / "server.json"
        return Instance(folder, **json.loads(path.read_bytes())) if path.exists() else None


def prepare(
    folder: Path, *, bolt_port: int | None, http_port: int | None, password: str | None, docker: bool = False
) -> Instance:
    """The instance to start. A port of 0 is any free one, and None the last or usual one if that is free."""
    last = Instance.find(folder)
    preferred = {"bolt": last.bolt_port, "http": last.http_port} if last else USUAL_PORTS
    with ExitStack() as held:
        bolt, http = (
            _claim(held, kind, asked, preferred[kind])
            for kind, asked in (("bolt", bolt_port), ("http", http_port))
        )
    instance = Instance(folder, bolt, http, docker)
    make_private_folder(folder)
    is_first = not last and not (folder / "data").exists()
    if is_first and (password or not instance.password_file.exists()):
        if password and (len(password) < SHORTEST_PASSWORD or not password.isprintable()):
            raise UsageError(
                f"NEO4J_PASSWORD needs {SHORTEST_PASSWORD} or more printable characters. "
                "Choose another, or unset it to have one made."
            )
        write_whole(instance.password_file, password or secrets.token_hex(16))
    instance.save()
    return instance


def write_whole(path: Path, text: str) -> None:
    """Write a whole file or none, for this user's eyes only."""
    partial = path.with_suffix(".partial")
    write_private(partial, text.encode())
    partial.replace(path)


def _claim(held: ExitStack, kind: str, asked: int | None, preferred: int) -> int:
    try:
        listener = socket.create_server((HOST, preferred if asked is None else asked))
    except OSError as error:
        if asked is not None:
            raise SetupError(
                f"Port {asked} is in use or not allowed ({os.strerror(error.errno or 0)}). "
                f"Stop the program that has it, or choose another with --{kind}-port."
            ) from None
        port = _claim(held, kind, 0, preferred)
        logging.getLogger("kanrengo").warning(
            "Port %d is in use, so %s takes port %d. Choose one with --%s-port.", preferred, kind, port, kind
        )
        return port
    return int(held.enter_context(listener).getsockname()[1])
