"""Measures a folder of real files, job by job, and sums each job up by the geometric mean of the files' ratios."""

import json
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from measure import Contender, best_peer, interleaved

# Each row of the table, with the job that it times. A file is in one of the geometry rows, by its compression.
DRACO, MESHOPT, PLAIN, READY = "Geometry, Draco", "Geometry, meshopt", "Geometry, plain", "Ready to draw"
JOB_OF_ROW = {DRACO: "import", MESHOPT: "import", PLAIN: "import", READY: "ready"}
FLAGS_OF_JOB = {"import": ("--skip-images", "--no-tangents"), "ready": ("--images",)}
HEADINGS = "Job", "Files", "Default", "One thread", "Lowest", "Quartile 1", "Median", "Quartile 3", "Under 0.5"


@dataclass(frozen=True)
class Timing:
    """The minimum milliseconds of one job on one file."""

    row: str
    path: Path
    ours: float
    one_thread: float
    peer: float
    peer_name: str
    differences: Sequence[str]


def rows_of(path: Path) -> list[str]:
    """A file without textures is ready to draw once its geometry is, so it has no place in that row."""
    data = path.read_bytes()
    try:
        document = json.loads(data[20:20 + int.from_bytes(data[12:16], "little")] if data[:4] == b"glTF" else data)
        used = " ".join(document.get("extensionsUsed", []))
    except (ValueError, AttributeError, TypeError):
        return []
    geometry = DRACO if "_draco_" in used else MESHOPT if "_meshopt_" in used else PLAIN
    return [geometry, READY] if document.get("textures") else [geometry]


def measure(path: Path, row: str, ingot: str, peers: Sequence[Contender], turns: int) -> Timing | None:
    """None unless both ingot and a peer do the job."""
    command = (ingot, *FLAGS_OF_JOB[JOB_OF_ROW[row]])
    ours = [Contender("ingot", command), Contender("ingot, 1 thread", (*command, "--one-thread"))]
    results = interleaved([*ours, *peers], path, turns) if peers else []
    peer = best_peer(results)
    if not peer or not results[0].times:
        return None
    default, alone = results[:2]
    return Timing(row, path, default.least, alone.least, peer.least, peer.contender.name, peer.differences(default))


def by_row(timings: Sequence[Timing]) -> dict[str, list[Timing]]:
    rows = {row: [timing for timing in timings if timing.row == row] for row in JOB_OF_ROW}
    return {row: members for row, members in rows.items() if members}


def mean_speeds(timings: Sequence[Timing]) -> tuple[float, float]:
    """By default, and on one thread."""
    default = statistics.geometric_mean(timing.peer / timing.ours for timing in timings)
    return default, statistics.geometric_mean(timing.peer / timing.one_thread for timing in timings)


def summaries(rows: Mapping[str, Sequence[Timing]]) -> Iterable[list[str]]:
    """The cells under HEADINGS. The spread is that of the default."""
    for row, timings in rows.items():
        speeds = [timing.peer / timing.ours for timing in timings]
        quartiles = statistics.quantiles(speeds, method="inclusive") if len(speeds) > 1 else speeds * 3
        figures = (f"{speed:.2f}x" for speed in [*mean_speeds(timings), min(speeds), *quartiles])
        yield [row, str(len(timings)), *figures, str(sum(speed < 0.5 for speed in speeds))]


def listing(timings: Sequence[Timing]) -> str:
    lines = ["job\tfile\tingot_ms\tone_thread_ms\tpeer_ms\tpeer\tchecksum_differs_in"]
    for t in timings:
        lines.append(f"{t.row}\t{t.path}\t{t.ours}\t{t.one_thread}\t{t.peer}\t{t.peer_name}\t{' '.join(t.differences)}")
    return "\n".join(lines) + "\n"
