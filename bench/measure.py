"""Runs contenders in turn over the protocol of docs/benchmarks.md."""

import math
import os
import re
import statistics
import subprocess
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

CHECKSUM_PARTS = "worlds corners vertices morphs keys binds tangents pixels".split()
CHECKSUM_TOLERANCE = 1e-4
TURN_MS, MOST_RUNS_IN_TURN = 10, 50
SECONDS_FOR_CONTENDER, FEWEST_TURNS = 5, 2


@dataclass(frozen=True)
class Contender:
    name: str
    command: tuple[str, ...]
    is_peer: bool = False
    own_file: Path | None = None  # Loaded in place of the file that the others load.


@dataclass
class Result:
    contender: Contender
    times: list[float] = field(default_factory=list)  # Milliseconds. Empty if the file was refused.
    peak_bytes: float = math.nan
    checksum: list[float] = field(default_factory=list)

    @property
    def least(self) -> float:
        return min(self.times)

    @property
    def median(self) -> float:
        return statistics.median(self.times)

    def differences(self, other: "Result") -> list[str]:
        """The parts of the checksum that show that the two did not do the same job."""
        parts = zip(CHECKSUM_PARTS, self.checksum, other.checksum)
        return [name for name, a, b in parts if not math.isclose(a, b, rel_tol=CHECKSUM_TOLERANCE)]


class Process:
    """A running contender."""

    def __init__(self, contender: Contender) -> None:
        self.own_file = contender.own_file
        self.child = subprocess.Popen(contender.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        self.child.kill()
        self.child.communicate()

    def ask(self, request: str, path: Path) -> list[float]:
        """The numbers of the answer; none if the contender refused or died."""
        assert self.child.stdin and self.child.stdout
        with suppress(BrokenPipeError):
            self.child.stdin.write(os.fsencode(f"{request} {(self.own_file or path).absolute()}\n"))
        words = self.child.stdout.readline().split()
        return [float(word) for word in words[1:]] if words[:1] == [b"ok"] else []

    def peak_bytes(self) -> float:
        status = Path(f"/proc/{self.child.pid}/status")
        found = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
        return int(found[1]) * 1024 if found else math.nan


def interleaved(contenders: Sequence[Contender], path: Path, turns: int) -> list[Result]:
    """Each contender keeps one process, and they take turns, so that a busy spell of the machine hits them all."""
    results = [Result(contender) for contender in contenders]
    with ExitStack() as stack:
        running = []
        for result in results:
            process = stack.enter_context(Process(result.contender))
            result.times = process.ask("time 1", path)
            result.peak_bytes = process.peak_bytes()
            if result.times:
                running.append((result, process))
        spent = {result.contender: 0.0 for result in results}
        for turn in range(turns):
            for result, process in running:
                if turn >= FEWEST_TURNS and spent[result.contender] > SECONDS_FOR_CONTENDER:
                    continue
                runs = min(MOST_RUNS_IN_TURN, math.ceil(TURN_MS / result.least))
                start = time.monotonic()
                result.times += process.ask(f"time {runs}", path)
                spent[result.contender] += time.monotonic() - start
        for result, process in running:
            result.checksum = process.ask("sum", path)
    return results


def first_loads(contenders: Sequence[Contender], path: Path, turns: int) -> list[Result]:
    """Each time is that of the first load in a fresh process."""
    results = [Result(contender) for contender in contenders]
    for _ in range(turns):
        for result in results:
            with Process(result.contender) as process:
                result.times += process.ask("time 1", path)
                result.peak_bytes = process.peak_bytes()
    return results


def best_peer(results: Sequence[Result]) -> Result | None:
    peers = [result for result in results if result.contender.is_peer and result.times]
    return min(peers, key=lambda peer: peer.least) if peers else None
