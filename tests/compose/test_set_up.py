"""What comes before a server runs: ports, passwords, Java, Maven and the Compose file."""

import os
import shutil
import socket
import subprocess

import pytest
import yaml

from kanrengo.compose import docker, instance, jars, launcher
from kanrengo.errors import SetupError, UsageError


def prepare(folder, **given):
    return instance.prepare(folder, **{"bolt_port": 0, "http_port": 0, "password": None} | given)


def program(folder, name, script):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)
    return str(folder)


def test_the_password_is_made_once_and_private(tmp_path):
    first = prepare(tmp_path / "a")
    password = first.password()
    assert first.password_file.stat().st_mode & 0o077 == 0
    assert prepare(tmp_path / "a", password="another one").password() == password
    assert prepare(tmp_path / "b").password() != password
    with pytest.raises(UsageError, match="8 or more"):
        prepare(tmp_path / "c", password="short")


def test_a_port_in_use_is_refused_if_asked_for_and_else_left(tmp_path, caplog):
    first = prepare(tmp_path)
    with socket.create_server(("127.0.0.1", first.bolt_port)):
        with pytest.raises(SetupError, match=f"Port {first.bolt_port} is in use.*--bolt-port"):
            prepare(tmp_path, bolt_port=first.bolt_port)
        second = prepare(tmp_path, bolt_port=None, http_port=None)
    assert second.bolt_port != first.bolt_port and second.http_port == first.http_port
    assert f"Port {first.bolt_port} is in use" in caplog.text


def test_missing_or_old_java_is_named(tmp_path, monkeypatch, run):
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    done = run("neo4j", "up")
    assert done.returncode == 1 and "Install Java 17" in done.stderr
    program(tmp_path, "java", """echo 'openjdk version "1.8.0_402"' >&2""")
    assert "is Java 8" in run("neo4j", "up").stderr


def test_a_failed_fetch_gives_mavens_reason_and_leaves_no_jars(tmp_path, monkeypatch):
    monkeypatch.setattr(jars, "shared_cache", lambda: tmp_path / "cache")
    monkeypatch.setenv("PATH", program(tmp_path / "bin", "mvn", "echo '[ERROR] Checksum failed'; exit 1"))
    for _ in range(2):
        with pytest.raises(SetupError, match=r"Checksum failed.*settings\.xml"):
            jars.jars()


def test_a_neo4j_of_the_users_own_in_the_home_is_left_alone(tmp_path, monkeypatch, run):
    monkeypatch.setenv("KANRENGO_HOME", str(tmp_path))
    (settings := tmp_path / "neo4j" / "conf" / "neo4j.conf").parent.mkdir(parents=True)
    settings.write_text("server.memory.heap.max_size=8g")
    assert "not kanrengo's" in run("neo4j", "up").stderr
    assert settings.read_text() == "server.memory.heap.max_size=8g"


def test_nothing_runs_at_first(run):
    assert '"running":false' in run("neo4j", "status", "--format", "json").stdout
    assert "was not running" in run("neo4j", "down").stderr
    for command in (("info", "--db", "neo4j"), ("neo4j", "browse")):
        done = run(*command)
        assert done.returncode == 1 and "kanrengo neo4j up" in done.stderr


def test_without_docker_the_choice_is_not_remembered(tmp_path, monkeypatch, run):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    ports = ("--bolt-port", 0, "--http-port", 0)
    assert "no docker" in run("neo4j", "up", "--docker", *ports).stderr
    assert "needs Java" in run("neo4j", "up", *ports).stderr


def test_compose_accepts_the_file_only_with_a_password(tmp_path, lacking):
    choices = [words for words in (["docker", "compose"], ["docker-compose"]) if shutil.which(words[0])]
    working = [
        words for words in choices if not subprocess.run([*words, "version"], capture_output=True).returncode
    ]
    if not working:
        lacking("This needs Docker Compose, but no engine: apt install docker-compose")
    command, server = [*working[0], "--file", docker.FILE, "config"], prepare(tmp_path, docker=True)
    assert "NEO4J_PASSWORD" in subprocess.run(command, capture_output=True, text=True).stderr

    printed = subprocess.check_output(command, env=os.environ | docker.environment(server))
    service = yaml.safe_load(printed)["services"]["neo4j"]
    assert service["environment"]["NEO4J_AUTH"] == f"neo4j/{server.password()}"
    policy = service["environment"]["NEO4J_dbms_security_http__static__content__security__policy__header"]
    assert f"policy_header={policy}\n" in launcher.SETTINGS.read_text()
    assert service["healthcheck"]["test"] and "/data" in str(service["volumes"])
    for port, number in zip(service["ports"], (server.bolt_port, server.http_port), strict=True):
        assert "127.0.0.1" in str(port) and str(number) in str(port)
