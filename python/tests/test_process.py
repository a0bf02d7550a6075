"""Ctrl-C, exit, fork, limits and the loader, each in a process of its own."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import freesig

PRELUDE = """
import numpy as np
import freesig, warnings
warnings.simplefilter("ignore", freesig.Notice)
x = [[0, 0], ["0.6", "0.8"], [1, 0], [0, 1]]
y = [[0, 0], [1, "0.3"], ["0.2", 1], [1, 1]]
def walks(paths, steps):
    return freesig.fractional_brownian(paths, steps, 3)
"""
ENVIRONMENT = {
    **os.environ,
    "PYTHONPATH": str(Path(freesig.__file__).parents[1]),
    "OPENBLAS_NUM_THREADS": "1",
}
# Far more than any of these needs, and far less than the endless jobs would take.
DEADLINE = 30


def run_python(code: str, folder: Path | None = None) -> str:
    done = subprocess.run(
        [sys.executable, "-c", PRELUDE + code],
        env=ENVIRONMENT,
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=DEADLINE,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    "job",
    [
        "freesig.kernel(x, y, digits=1000, threads=threads)",
        "freesig.kernel(x, y, kind='sig', digits=10000, threads=threads)",
        "freesig.series(x, y, kind='sig', level=550, threads=threads)",
        "freesig.gram(long, kind='sig', threads=threads)",
        "sum(map(len, freesig.combinatorics.dyck_words(40)))",
    ],
)
def test_ctrl_c_stops_an_endless_job(job: str, threads: int) -> None:
    code = f"""
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
threads, long = {threads}, walks(4, 200_000)
try:
    print(flush=True)
    {job}
except KeyboardInterrupt:
    print(round(freesig.kernel(x[:2], threads=threads).value, 6))
"""
    with subprocess.Popen(
        [sys.executable, "-c", PRELUDE + code], env=ENVIRONMENT, stdout=subprocess.PIPE, text=True
    ) as child:
        try:
            child.stdout.readline()
            time.sleep(0.3)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=DEADLINE)[0] == "0.576725\n"
        finally:
            child.kill()


@pytest.mark.parametrize(
    "call",
    ["freesig.moment([1] * 1000)", "freesig.moment_coefficients([1, 2, 1] * 20, 'real-ginibre')"],
)
def test_signal_handlers_run_during_a_moment(call: str) -> None:
    """The handler raises on its third run, and a call that never looked would allow it only one."""
    code = f"""
import signal, sys
runs = []
def handle(*_):
    runs.append(1)
    if len(runs) == 3:
        sys.exit(0)
    signal.setitimer(signal.ITIMER_REAL, 0.01)
signal.signal(signal.SIGALRM, handle)
signal.setitimer(signal.ITIMER_REAL, 0.02)
{call}
print("finished")
"""
    assert run_python(code) == ""


@pytest.mark.parametrize(
    "job",
    [
        "freesig.kernel(x, y, digits=1000, threads=2)",
        "freesig.kernel(x, y, digits=1000, threads=2, progress=lambda _: time.sleep(0.2))",
        "freesig.kernel(x, y)",
        "freesig.moment([1] * 200)",
        "freesig.testing.check(lambda x, y: time.sleep(0.01) or 1, 'sig')",
    ],
)
def test_python_exits_cleanly_while_a_daemon_thread_computes(job: str) -> None:
    code = f"""
import sys, threading, time, types
def work():
    while True:
        {job}
class SlowExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.3)
sys.modules["slow_exit"] = types.ModuleType("slow_exit")
sys.modules["slow_exit"].delay = SlowExit()
threading.Thread(target=work, daemon=True).start()
time.sleep(0.4)
"""
    assert run_python(code) == ""


def test_forked_workers_compute_after_their_parent_has() -> None:
    code = """
import multiprocessing, warnings
warnings.simplefilter("ignore", DeprecationWarning)
def total(_):
    return freesig.gram(walks(40, 30), kind="sig", threads=2).sum()
expected = total(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(total, range(4)) == 4 * [expected])
"""
    assert run_python(code) == "True\n"


def test_no_library_is_loaded_from_the_current_folder(tmp_path: Path) -> None:
    for name in ("libgmp.so.10", "libmpfr.so.6", "libstdc++.so.6"):
        (tmp_path / name).write_text("not a library")
    assert run_python("print(freesig.moment('aaaa'))", tmp_path) == "2\n"
    program = Path(freesig.__file__).parent / "bin" / "freesig"
    assert freesig.__version__ in subprocess.check_output(
        [program, "--version"], cwd=tmp_path, text=True
    )
