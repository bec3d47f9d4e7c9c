"""The same server under Docker Compose."""

import hashlib
import os
import shutil
import subprocess
from contextlib import closing, suppress
from pathlib import Path

from kanrengo import progress
from kanrengo.compose.browser.page import commands_on_connect
from kanrengo.compose.instance import USERNAME, Instance
from kanrengo.errors import DatabaseError, SetupError

FILE = Path(__file__).with_name("compose.yaml")


def is_running(instance: Instance) -> bool:
    try:
        return bool(compose(instance, "ps", "--quiet", "--status", "running").strip())
    except SetupError:
        return False


def start(instance: Instance) -> None:
    with progress.task("Starting Neo4j in Docker"):
        compose(instance, "up", "--detach", "--wait")
        take_own_password(instance)


def first_password(instance: Instance) -> str:
    """The image's start script stops at a slash, and reads a leading - or @ as an option."""
    password = instance.password()
    is_plain = password.isascii() and password.isalnum()
    return password if is_plain else hashlib.sha256(password.encode()).hexdigest()


def take_own_password(instance: Instance) -> None:
    """Change the server's password from the first one to the user's, unless that has been done."""
    from kanrengo.cypher.server_connection import Connection

    own, first = instance.password(), first_password(instance)
    with suppress(DatabaseError), closing(Connection(instance.bolt, USERNAME, own, "system")) as connection:
        connection.rows("SHOW CURRENT USER")
        return
    # Where this fails too, the next call says that the password is wrong.
    with suppress(DatabaseError), closing(Connection(instance.bolt, USERNAME, first, "system")) as connection:
        connection.rows("ALTER CURRENT USER SET PASSWORD FROM $first TO $own", {"first": first, "own": own})


def stop(instance: Instance) -> None:
    """The volume, and so the data, stays."""
    compose(instance, "down")


def compose(instance: Instance, *arguments: str) -> str:
    """Each home is a project of its own. The password goes by the environment, not the command line."""
    fix = "Install and start Docker with its Compose plug-in, or run `kanrengo neo4j up --no-docker`."
    if not shutil.which("docker"):
        raise SetupError(f"There is no docker on the PATH. {fix}")
    project = "kanrengo-" + hashlib.sha256(os.fsencode(instance.folder.resolve())).hexdigest()[:8]
    done = subprocess.run(
        ["docker", "compose", "--file", str(FILE), "--project-name", project, *arguments],
        env=os.environ | environment(instance),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        reason = " ".join(done.stderr.replace(first_password(instance), "***").split())[-300:]
        raise SetupError(f"`docker compose {arguments[0]}` failed: {reason}. {fix}")
    return done.stdout


def environment(instance: Instance) -> dict[str, str]:
    return {
        "NEO4J_PASSWORD": first_password(instance),
        "KANRENGO_BOLT_PORT": str(instance.bolt_port),
        "KANRENGO_HTTP_PORT": str(instance.http_port),
        "KANRENGO_BROWSER_COMMANDS": commands_on_connect(instance),
    }
