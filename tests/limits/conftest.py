"""Caps on memory and CPU time, so that "quickly" does not depend on how busy the machine is."""

import multiprocessing
import resource

import psutil
import pytest

MORE_BYTES = 400 * 1024 * 1024  # the worker's whole budget
MORE_SECONDS = 10


def cap(pid, more_bytes=MORE_BYTES):
    """Let a process use only a little more than it has so far."""
    process = psutil.Process(pid)
    resource.prlimit(pid, resource.RLIMIT_DATA, (process.memory_info().data + more_bytes,) * 2)
    resource.prlimit(pid, resource.RLIMIT_CPU, (int(sum(process.cpu_times()[:2])) + MORE_SECONDS,) * 2)


@pytest.fixture(name="cap")
def cap_fixture():
    if not psutil.LINUX:
        pytest.skip("needs prlimit")
    return cap


@pytest.fixture
def capped(cap):
    """`@capped` runs a function at once, in a capped copy of this process."""

    def run(check):
        def child():
            cap(psutil.Process().pid)
            check()

        process = multiprocessing.get_context("fork").Process(target=child)
        process.start()
        process.join()
        assert process.exitcode == 0, "it failed or passed a cap: see its standard error"

    return run
