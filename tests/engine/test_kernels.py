import os
import subprocess
import sys

SCRIPT = """
import numpy as np
from kanrengo import progress
from kanrengo.engine import kernels

progress.show()
kernels.expect()
print(kernels.taken(np.array([5, 6, 7], np.int32), np.array([1, 0], np.int32), 1).tolist())
"""


def run_with_cache(folder):
    environment = os.environ | {"XDG_CACHE_HOME": str(folder), "HOME": str(folder)}
    done = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, capture_output=True, text=True)
    assert done.stdout == "[7, 6]\n", done.stderr
    return done.stderr


def test_a_kernel_runs_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert "is not writable" in run_with_cache(tmp_path / "file")


def test_a_kernel_is_compiled_once_and_again_if_damaged(tmp_path):
    assert "first use only" in run_with_cache(tmp_path)
    for kind, damage in (("nbi", lambda b: b[:20]), ("nbc", lambda b: b[:900] + bytes(200) + b[1100:])):
        (path,) = tmp_path.rglob(f"*.{kind}")
        path.write_bytes(damage(path.read_bytes()))
        assert "Compiling" in run_with_cache(tmp_path)
    assert run_with_cache(tmp_path) == ""
