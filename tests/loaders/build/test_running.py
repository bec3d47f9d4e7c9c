import errno
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import fsspec
import pytest
from build_samples import files_of, random_sources
from distributed import Client, LocalCluster

import kanrengo
from kanrengo.errors import KanrengoError
from kanrengo.loaders.build import budget, sources, weighing, workers
from kanrengo.service import building


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(sources, "PIECE_CHARACTERS", 5_000)
    monkeypatch.setattr(weighing, "FEWEST_PAIRS", 100)
    monkeypatch.setattr(building, "SMALL_BUILD_BYTES", 0)


@pytest.fixture(scope="module")
def given(tmp_path_factory):
    sources = random_sources(tmp_path_factory.mktemp("sources"))
    return {"lang": "ja", "method": "paper", "weight": {"text.jsonl": 0.3}, **sources}


@pytest.fixture(scope="module")
def expected(given, tmp_path_factory):
    return files_of(kanrengo.build(out=tmp_path_factory.mktemp("whole") / "pack", jobs=1, **given).pack)


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_pack_is_the_same_however_the_work_is_shared(given, expected, small_pieces, tmp_path, jobs):
    kanrengo.build(out=tmp_path / "pack [1]", jobs=jobs, memory="4GB", **given)
    assert files_of(tmp_path / "pack [1]") == expected
    assert [path.name for path in tmp_path.iterdir()] == ["pack [1]"]


def test_what_is_learnt_is_the_same_with_two_jobs(given, small_pieces, tmp_path):
    for jobs in (1, 2):
        kanrengo.build(out=tmp_path / str(jobs), jobs=jobs, **given | {"method": "default"})
    assert files_of(tmp_path / "1") == files_of(tmp_path / "2")


def test_a_cluster_gives_the_same_pack_though_a_worker_is_killed(given, expected, small_pieces, tmp_path):
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(**options) as cluster, Client(cluster) as client, ThreadPoolExecutor() as pool:
        victim = min(client.run(os.getpid).values())
        build = pool.submit(
            kanrengo.build, out=tmp_path / "pack", scheduler=cluster.scheduler_address, **given
        )
        while not build.done() and len(list(tmp_path.glob("pack.work/read-*/*/done.json"))) < 3:
            time.sleep(0.005)
        os.kill(victim, signal.SIGKILL)
        assert not build.done()
        assert files_of(build.result().pack) == expected


@pytest.mark.parametrize("finished", [4, 25, 40])
def test_a_full_disk_loses_no_finished_piece(given, expected, small_pieces, tmp_path, monkeypatch, finished):
    finish, done = workers._finish, []
    is_full = True

    def finish_while_there_is_room(task):
        if is_full and len(done) == finished:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        done.append(task.folder)
        return finish(task)

    monkeypatch.setattr(workers, "_finish", finish_while_there_is_room)
    with pytest.raises(KanrengoError, match=r"disk is full.*resumes"):
        kanrengo.build(out=tmp_path / "pack", jobs=1, **given)
    assert not (tmp_path / "pack").exists()
    is_full = False
    kanrengo.build(out=tmp_path / "pack", jobs=1, **given)
    assert len(set(done)) == len(done) > finished
    assert files_of(tmp_path / "pack") == expected


def test_kept_work_is_not_used_for_a_source_that_changed(tmp_path):
    (tmp_path / "work").mkdir()
    (tmp_path / "work/mine.txt").write_text("mine")
    for number, text in enumerate(["犬と猫。", "犬と猫と鳥。"]):
        (tmp_path / "a.txt").write_text(text, "utf-8")
        result = kanrengo.build(
            lang="ja", out=tmp_path / f"{number}", text=tmp_path / "a.txt", work=tmp_path / "work"
        )
        assert result.terms == number + 2
    assert (tmp_path / "work/mine.txt").exists()


def test_sources_work_and_pack_may_be_on_another_file_system(given, expected, small_pieces):
    memory = fsspec.filesystem("memory")
    memory.pipe_file("/remote/text.jsonl", given["text"].read_bytes())
    kanrengo.build(out="memory://remote/pack", jobs=2, **given | {"text": "memory://remote/text.jsonl"})
    assert {name: memory.cat_file(f"/remote/pack/{name}") for name in expected} == expected
    assert not memory.find("/remote/pack.work")
    memory.rm("/remote", recursive=True)


@pytest.mark.parametrize(("memory", "processes"), [("500MB", 1), ("2gb", 2), ("4 GiB", 4), ("1T", 8)])
def test_memory_limits_the_processes(memory, processes):
    assert budget.budget_of(memory, 8).processes == processes
