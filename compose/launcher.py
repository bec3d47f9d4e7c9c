"""Starting and stopping Neo4j as a Java process of its own."""

import http.client
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import BaseFileLock, FileLock

from kanrengo import progress
from kanrengo.compose.browser.page import add_guide, commands_on_connect
from kanrengo.compose.instance import HOST, Instance, write_whole
from kanrengo.compose.jars import jars, java
from kanrengo.errors import SetupError
from kanrengo.files.access import make_private_folder

SETTINGS = Path(__file__).with_name("neo4j.conf")
_HEADING = SETTINGS.read_text(encoding="utf-8").splitlines()[0]
JAVA_OPTIONS = (
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")),
    "-Dfile.encoding=UTF-8",
    "-XX:+UseParallelGC",
    "-XX:+ExitOnOutOfMemoryError",
)
MOST_HEAP_MB = 2048
MOST_PAGE_CACHE_MB = 3072
START_SECONDS = 600
STOP_SECONDS = 300


def control(folder: Path) -> BaseFileLock:
    """Held while a server is started or stopped."""
    settings = folder / "conf" / SETTINGS.name
    if settings.exists() and not settings.read_bytes().startswith(_HEADING.encode()):
        raise SetupError(
            f"{folder} holds a Neo4j that is not kanrengo's. Set KANRENGO_HOME to another folder."
        )
    make_private_folder(folder)
    return FileLock(folder / "control.lock")


def process(instance: Instance) -> psutil.Process | None:
    """The running server. Its command line is checked, since the system gives old ids to new processes."""
    with suppress(FileNotFoundError, ValueError, psutil.Error):
        found = psutil.Process(int((instance.folder / "pid").read_text()))
        if _home_option(instance) in found.cmdline():
            return found
    return None


def is_running(instance: Instance) -> bool:
    return process(instance) is not None


def start(instance: Instance) -> None:
    """Start the server unless it runs, and wait until it answers."""
    with progress.task("Starting Neo4j"):
        started = None if is_running(instance) else _spawn(instance)
        deadline = time.monotonic() + START_SECONDS
        while not _answers(instance):
            has_ended = started.poll() is not None if started else not is_running(instance)
            if has_ended or time.monotonic() > deadline:
                stop(instance)
                log = instance.folder / "console.log"
                reason = _reason(log.read_text(encoding="utf-8", errors="replace"))
                raise SetupError(f"Neo4j did not start: {reason} Its log is {log}.")
            time.sleep(0.1)


def stop(instance: Instance) -> None:
    if server := process(instance):
        server.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        # Not `wait`: where nothing reaps orphans, an ended server stays listed.
        while _is_alive(server):
            if time.monotonic() > deadline:
                raise SetupError(f"Neo4j (process {server.pid}) is still stopping. Try again in a while.")
            time.sleep(0.05)
    (instance.folder / "pid").unlink(missing_ok=True)


def admin(instance: Instance, arguments: Sequence[str], *, cwd: Path | None = None) -> None:
    """Run neo4j-admin. The arguments go through a file, which keeps a password off the process list."""
    with tempfile.TemporaryDirectory(dir=instance.folder) as scratch:
        listed = Path(scratch, "arguments")
        quoted = (argument.replace("\\", "\\\\").replace('"', '\\"') for argument in arguments)
        write_whole(listed, "".join(f'"{argument}"\n' for argument in quoted))
        done = subprocess.run(
            [*_java_command(instance), "org.neo4j.cli.AdminTool", f"@{listed}"],
            cwd=cwd or scratch,
            env=_environment(instance),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    if done.returncode:
        reason = _reason(done.stdout + done.stderr).replace(instance.password(), "***")
        raise SetupError(f"neo4j-admin {arguments[0]} {arguments[1]} failed: {reason}")


def _spawn(instance: Instance) -> subprocess.Popen[bytes]:
    folder = instance.folder
    command = _java_command(instance)
    _configure(instance)
    if not (folder / "data" / "dbms" / "auth.ini").exists():
        # A second @ keeps the first from being read as a file's name.
        password = re.sub("^@", "@@", instance.password())
        admin(instance, ["dbms", "set-initial-password", "--", password])
    entry = [
        "org.neo4j.server.CommunityEntryPoint",
        _home_option(instance),
        f"--config-dir={folder / 'conf'}",
    ]
    with (folder / "console.log").open("wb") as log:
        server = subprocess.Popen(
            [*command, *entry, "--console-mode"],
            cwd=folder,
            env=_environment(instance),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # the same on Windows
        )
    write_whole(folder / "pid", str(server.pid))
    return server


def _configure(instance: Instance) -> None:
    settings = _read_settings(SETTINGS)
    settings["server.memory.pagecache.size"] = f"{_share_of_memory(MOST_PAGE_CACHE_MB)}m"
    settings["browser.post_connect_cmd"] = commands_on_connect(instance)
    settings |= _user_settings(instance)
    for kind, port in (("bolt", instance.bolt_port), ("http", instance.http_port)):
        for address in ("listen_address", "advertised_address"):
            settings[f"server.{kind}.{address}"] = f"{HOST}:{port}"
    for name in ("conf", "import", "plugins", "web"):
        (instance.folder / name).mkdir(exist_ok=True)
    add_guide(next(jars().glob("neo4j-browser-*.jar")), instance.folder / "web" / "neo4j-browser.zip")
    lines = [_HEADING, *(f"{key}={value}" for key, value in settings.items())]
    write_whole(instance.folder / "conf" / "neo4j.conf", "\n".join(lines) + "\n")


def _user_settings(instance: Instance) -> dict[str, str]:
    path = instance.folder / "conf" / "user.conf"
    return _read_settings(path) if path.exists() else {}


def _read_settings(path: Path) -> dict[str, str]:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    return dict(re.findall(r"(?m)^[ \t]*([\w.]+)[ \t]*=[ \t]*(.*?)[ \t]*$", text))


def _java_command(instance: Instance) -> list[str]:
    """Neo4j's own scripts, which we do without, are what turns these two settings into Java options."""
    settings = _user_settings(instance)
    heap = settings.get("server.memory.heap.max_size", f"{_share_of_memory(MOST_HEAP_MB)}m")
    options = [*JAVA_OPTIONS, f"-Xmx{heap}", *settings.get("server.jvm.additional", "").split()]
    classes = [jars() / "*", instance.folder / "plugins" / "*"]
    return [java(), *options, "-cp", os.pathsep.join(map(str, classes))]


def _share_of_memory(most_mb: int) -> int:
    return min(most_mb, int(psutil.virtual_memory().total) // 4 // 2**20)


def _environment(instance: Instance) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    return kept | {"NEO4J_HOME": str(instance.folder)}


def _home_option(instance: Instance) -> str:
    return f"--home-dir={instance.folder.resolve()}"


def _is_alive(server: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return bool(server.status() != psutil.STATUS_ZOMBIE or server.num_threads() > 1)
    return False


def _answers(instance: Instance) -> bool:
    """HTTP is the last part of the server to start."""
    connection = http.client.HTTPConnection(HOST, instance.http_port, timeout=5)
    try:
        connection.request("GET", "/")
        return connection.getresponse().status == http.HTTPStatus.OK
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()


def _reason(log: str) -> str:
    """The deepest cause in a Java log, else its first error, else its last line."""
    causes = re.findall(r"(?m)^Caused by: [\w.$]+: (.+)", log)[-1:]
    errors = re.findall(r"(?m)(?:ERROR|Error:|Exception:) +(.+)", log)[:1]
    lines: list[str] = causes or errors or log.strip().splitlines()[-1:] or ["it gave no reason"]
    return lines[0].strip().rstrip(".") + "."
