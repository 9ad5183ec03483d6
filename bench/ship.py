#!/usr/bin/env python3
"""Compares `ingot export --ship` with another tool on the models below some folders: the sizes, and the times of the
whole processes.

    ./dev bench ship 'gltfpack -cc -kn -km -ke -i {source} -o {output}' models/
"""

import argparse
import json
import math
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from run import ROOT

INGOT = str(ROOT / "build/ingot")
SECONDS_FOR_FILE = 5


@dataclass
class Outcome:
    seconds: float = math.inf  # The least of all turns.
    size: int = 0


def find_models(folders: Sequence[Path], least_bytes: int) -> list[Path]:
    audit = subprocess.run([INGOT, "audit", "--json", *folders], stdout=subprocess.PIPE, check=False)
    rows = [json.loads(line) for line in audit.stdout.splitlines()]
    return [Path(row["file"]) for row in rows if row["ok"] and row["file_bytes"] > least_bytes]


def run_once(command: Sequence[str], source: Path, output: Path, outcome: Outcome) -> bool:
    """Each run writes a new file, and starts with nothing left to be written to the disk."""
    words = [word.format(source=source, output=output) for word in command]
    silence = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawnp(words[0], words, os.environ, file_actions=silence), 0)
    outcome.seconds = min(outcome.seconds, time.perf_counter() - start)
    if status != 0 or not output.exists():
        return False
    outcome.size = output.stat().st_size
    output.unlink()
    os.sync()
    return True


def compare(commands: Sequence[Sequence[str]], source: Path, output: Path, turns: int) -> list[Outcome] | None:
    """None unless all the commands convert the model."""
    outcomes = [Outcome() for _ in commands]
    deadline = time.monotonic() + SECONDS_FOR_FILE
    for _ in range(turns):
        if not all(run_once(command, source, output, outcome) for command, outcome in zip(commands, outcomes)):
            return None
        if time.monotonic() > deadline:
            break
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peer", metavar="COMMAND", help="the other tool, with {source} and {output} for its files")
    parser.add_argument("folders", metavar="DIR", type=Path, nargs="+")
    parser.add_argument("--options", default="", help="further options for ingot, as in --options='--textures webp'")
    parser.add_argument("--into", metavar="DIR", type=Path, default=ROOT / "build", help="where both tools write")
    parser.add_argument("--least-bytes", type=int, default=100_000, help="of a model with all its files")
    parser.add_argument("--turns", type=int, default=10)
    arguments = parser.parse_args()
    ours = [INGOT, "export", "{source}", "-o", "{output}", "--ship", *shlex.split(arguments.options)]

    sizes, speeds = [], []
    print("| Model | Bytes | The peer's | Size | ms | The peer's | Speed |\n|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory(dir=arguments.into) as folder:
        for source in find_models(arguments.folders, arguments.least_bytes):
            outcomes = compare([ours, shlex.split(arguments.peer)], source, Path(folder) / "out.glb", arguments.turns)
            if not outcomes:
                print(f"{source}: left out, since one of the two refuses it", file=sys.stderr)
                continue
            own, peer = outcomes
            sizes.append(own.size / peer.size)
            speeds.append(peer.seconds / own.seconds)
            print(f"| {source.name} | {own.size} | {peer.size} | {sizes[-1]:.2f}x "
                  f"| {1000 * own.seconds:.2f} | {1000 * peer.seconds:.2f} | {speeds[-1]:.2f}x |", flush=True)
    if not sizes:
        sys.exit("No model was converted by both.")
    print(f"| Geometric mean of {len(sizes)} | | | {statistics.geometric_mean(sizes):.3f}x "
          f"| | | {statistics.geometric_mean(speeds):.2f}x |")


if __name__ == "__main__":
    main()
