"""Neo4j's jars, fetched by Maven with the user's own settings, and the Java that runs them."""

import hashlib
import os
import re
import shutil
import subprocess
from pathlib import Path

from kanrengo import progress
from kanrengo.errors import SetupError
from kanrengo.files.checksums import fetched_folder
from kanrengo.home import shared_cache

POM = Path(__file__).with_name("pom.xml")
COPY_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"
OLDEST_JAVA = 17
HOW_TO_INSTALL = (
    "Install Java 17 or 21 and Maven (Debian, Ubuntu: apt install default-jre-headless maven; "
    "macOS: brew install openjdk@21 maven), or run `kanrengo neo4j up --docker`."
)


def java() -> str:
    """The Java of JAVA_HOME, else the one on the PATH, as Neo4j's own scripts choose."""
    chosen = os.environ.get("JAVA_HOME")
    program = shutil.which("java", path=Path(chosen, "bin") if chosen else None)
    if not program:
        place = f"in JAVA_HOME ({chosen})" if chosen else "on the PATH"
        raise SetupError(f"Neo4j needs Java, and there is none {place}. {HOW_TO_INSTALL}")
    said = subprocess.run([program, "-version"], capture_output=True, text=True, errors="replace").stderr
    version = re.search(r'version "(?:1\.)?(\d+)', said)
    if not version or int(version[1]) < OLDEST_JAVA:
        found = f"is Java {version[1]}" if version else "does not run"
        raise SetupError(f"Neo4j needs Java {OLDEST_JAVA} or later, and {program} {found}. {HOW_TO_INSTALL}")
    return program


def jars() -> Path:
    """The folder of the jars, which the first call fetches for every home."""
    name = f"neo4j-jars-{hashlib.sha256(POM.read_bytes()).hexdigest()[:12]}"
    return fetched_folder(shared_cache() / name, _fetch)


def _fetch(folder: Path) -> None:
    maven = shutil.which("mvn")
    if not maven:
        raise SetupError(f"Neo4j is fetched with Maven, and there is no mvn on the PATH. {HOW_TO_INSTALL}")
    # Maven writes beside its project, and the package may be read-only.
    shutil.copyfile(POM, folder / POM.name)
    options = ["--batch-mode", "--quiet", "--strict-checksums", "--update-snapshots"]
    command = [maven, *options, COPY_GOAL, "-DincludeScope=runtime", "-DoutputDirectory=."]
    with progress.task("Fetching Neo4j with Maven (130 MB, once)"):
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    if done.returncode:
        reason = re.search(r"\[ERROR\] (.+)", done.stdout)
        raise SetupError(
            f"Maven could not fetch Neo4j: {reason[1] if reason else done.stderr.strip()} "
            "Check the network, and the mirror or proxy in ~/.m2/settings.xml."
        )
