"""A real scheduler and worker processes on 127.0.0.1, started once for all tests."""

import atexit
import functools
import os
import subprocess
import sys
import tempfile

from distributed import Client

from support import require_only_loopback

ADDRESS = "tcp://127.0.0.1:8786"
SCRATCH = tempfile.TemporaryDirectory()
# A task then stays with its worker, so that the tests know how many a fatal one kills.
ENVIRONMENT = os.environ | {"DASK_DISTRIBUTED__SCHEDULER__WORK_STEALING": "False"}


def start(module, *arguments):
    require_only_loopback()
    binding = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command = [sys.executable, "-m", f"distributed.cli.{module}", *binding, *arguments]
    process = subprocess.Popen(command, env=ENVIRONMENT, cwd=SCRATCH.name, stderr=subprocess.DEVNULL)
    atexit.register(lambda: (process.kill(), process.wait()))
    return process


def start_worker():
    return start("dask_worker", ADDRESS, "--no-nanny", "--nthreads", "1", "--local-directory", SCRATCH.name)


@functools.cache
def connect():
    start("dask_scheduler", "--port", ADDRESS.rpartition(":")[2])
    client = Client(ADDRESS, timeout=120)
    atexit.register(client.close)
    return client


def with_workers(count):
    """The client, once at least that many workers are there."""
    client = connect()
    for _ in range(count - len(client.nthreads())):
        start_worker()
    client.wait_for_workers(count, timeout=120)
    return client
