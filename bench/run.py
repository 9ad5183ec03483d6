#!/usr/bin/env python3
"""Measures ingot against other loaders, and prints Markdown tables. docs/benchmarks.md has the method."""

import argparse
import ctypes
import os
import platform
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import chart
import make_workloads
import real_files
from measure import Contender, Result, best_peer, first_loads, interleaved
from shapes import SHAPES, shape_files

ROOT = Path(__file__).resolve().parent.parent
WORKLOADS = "city.glb city.gltf crowd.glb scan.glb embedded.gltf tangents.glb textured.glb".split()
JOBS = ("import", "tangents", "images", "ready")
JOB_OF_WORKLOAD = {"tangents.glb": "tangents", "textured.glb": "images"}
PACKAGED_PEERS = ("tinygltf", "assimp")
PR_SET_THP_DISABLE = 41
MIB = 1 << 20
MOST_COPIES, BYTES_OF_COPIES = 1000, 1024 * MIB

Method = Callable[[Sequence[Contender], Path, int], list[Result]]


class Table:
    """Prints each row as soon as it is measured."""

    def __init__(self, title: str, *headings: str) -> None:
        self.widths = [24] + [max(len(heading), 8) for heading in headings[1:]]
        print(f"\n### {title}\n")
        self.row(*headings)
        self.row("-" * self.widths[0], *("-" * (width - 1) + ":" for width in self.widths[1:]))

    def row(self, name: str, *cells: str) -> None:
        padded = [name.ljust(self.widths[0])] + [cell.rjust(width) for cell, width in zip(cells, self.widths[1:])]
        print(f"| {' | '.join(padded)} |", flush=True)


def milliseconds(value: float) -> str:
    return f"{value:.3f}" if value < 1 else f"{value:.2f}" if value < 100 else f"{value:.0f}"


def input_bytes(path: Path) -> int:
    beside = path.with_suffix(".bin")
    return path.stat().st_size + (beside.stat().st_size if path.suffix == ".gltf" and beside.exists() else 0)


def describe_machine() -> str:
    facts = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", facts.read_text()) if facts.exists() else None
    return f"{found[1] if found else platform.machine()}, {os.cpu_count()} processors, {platform.system()}"


def read_peers(path: Path | None) -> list[tuple[str, Contender]]:
    peers = []
    for line in path.read_text().splitlines() if path else []:
        if words := shlex.split(line, comments=True):
            if len(words) < 3 or words[0] not in JOBS:
                sys.exit(f"{path}: expected JOB NAME COMMAND, with a JOB of {', '.join(JOBS)}: {line}")
            peers.append((words[0], Contender(words[1], tuple(words[2:]), is_peer=True)))
    return peers


class Bench:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.peers = read_peers(args.peers)
        self.faults: list[str] = []
        self.workload_results: dict[str, list[Result]] = {}
        self.real_rows: dict[str, list[real_files.Timing]] = {}

    def program(self, name: str) -> str:
        return str(self.args.build / "bench" / f"bench_{name}")

    def is_chosen(self, name: str) -> bool:
        return re.search(self.args.only, name) is not None

    def workload(self, name: str, scale: int = 1) -> Path:
        folder: Path = self.args.workloads / (f"scale-{scale}" if scale > 1 else "")
        if not (folder / name).exists():
            print(f"Writing {folder / name}", file=sys.stderr)
            command = [make_workloads.__file__, str(folder), Path(name).stem, "--scale", str(scale)]
            subprocess.run([sys.executable, *command], check=True)
        return folder / name

    def files(self) -> Iterator[tuple[Path, str]]:
        """The chosen workloads and named files, each with its job."""
        for name in filter(self.is_chosen, WORKLOADS):
            yield self.workload(name), JOB_OF_WORKLOAD.get(name, "import")
        yield from ((path, "import") for path in self.args.paths if not path.is_dir() and self.is_chosen(path.name))

    def ingots(self, job: str = "import") -> list[Contender]:
        command = (self.program("ingot"), *(["--images"] if job == "images" else []))
        ways = {"ingot": (), "ingot, 1 thread": ("--one-thread",), "ingot, map_files": ("--map",)}
        return [Contender(name, command + flags) for name, flags in ways.items()]

    def contenders(self, job: str, with_packaged: bool = False) -> list[Contender]:
        """The slow, packaged peers take part where they are asked for, or where there are no others."""
        peers = [peer for peer_job, peer in self.peers if peer_job == job]
        if job == "import" and (with_packaged or not peers):
            programs = {name: self.program(name) for name in PACKAGED_PEERS}
            peers += [Contender(name, (path,), True) for name, path in programs.items() if Path(path).exists()]
        others = [*peers, Contender("floor: read once", (self.program("read"),))]
        return self.ingots(job) + [other for other in others if not re.search(self.args.without, other.name)]

    def print_results(self, path: Path, job: str, results: list[Result]) -> None:
        title = f"{path.name} ({input_bytes(path) / MIB:.1f} MiB, job: {job})"
        table = Table(title, "Loader", "Min ms", "Median ms", "Speed", "Peak MiB", "Checksum")
        ours, peer = results[0], best_peer(results)
        for result in results:
            if not result.times:
                table.row(result.contender.name, "refused", "", "", "", "")
                continue
            differences = result.differences(ours)
            if differences and path.parent == self.args.workloads:
                self.faults.append(f"{result.contender.name} and ingot disagree on {path.name}")
            verdict = f"differs in {', '.join(differences)}" if differences else "same" if result.checksum else ""
            speed = f"{peer.least / result.least:.2f}x" if peer else ""
            times = milliseconds(result.least), milliseconds(result.median)
            table.row(result.contender.name, *times, speed, f"{result.peak_bytes / MIB:.1f}", verdict)
        if not ours.times:
            self.faults.append(f"ingot refused {path}")

    def compare(self, method: Method, with_packaged: bool = False) -> dict[str, list[Result]]:
        measured, speeds = {}, []
        for path, job in self.files():
            results = measured[path.name] = method(self.contenders(job, with_packaged), path, self.args.runs)
            self.print_results(path, job, results)
            if job == "import" and results[0].times and (peer := best_peer(results)):
                speeds.append(peer.least / results[0].least)
        if len(speeds) > 1:
            print(f"\nGeometric mean over {len(speeds)} import jobs: {statistics.geometric_mean(speeds):.2f}x")
        return measured

    def imports(self) -> None:
        """Import. Speed is relative to the fastest peer"""
        self.workload_results = self.compare(interleaved, with_packaged=True)

    def draw_chart(self) -> None:
        real = {f"{row} ({len(files)} files)": real_files.mean_speeds(files) for row, files in self.real_rows.items()}
        synthetic = {}
        for name, results in self.workload_results.items():
            if name in WORKLOADS and name not in JOB_OF_WORKLOAD and results[0].times and (peer := best_peer(results)):
                synthetic[name] = peer.least / results[0].least, peer.least / results[1].least
        if real or synthetic:
            sections = {"Real files: geometric means": real, "Synthetic workloads: the whole import": synthetic}
            self.args.chart.write_text(chart.draw(sections, describe_machine()), encoding="utf-8")
            print(f"Chart: {self.args.chart}", file=sys.stderr)

    def first(self) -> None:
        """The first load in a fresh process"""
        self.compare(first_loads)

    def small_pages(self) -> None:
        """With transparent huge pages off"""
        prctl = getattr(ctypes.CDLL(None), "prctl", None)
        if not prctl or prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0) != 0:  # Children inherit it.
            sys.exit("This system cannot turn huge pages off for a process.")
        self.compare(interleaved)
        prctl(PR_SET_THP_DISABLE, 0, 0, 0, 0)

    def folder(self) -> None:
        """Real files. Speed is the geometric mean of each file's ratio to its fastest peer"""
        found = (path for folder in filter(Path.is_dir, self.args.paths) for path in sorted(folder.rglob("*")))
        paths = [path for path in found if path.suffix in (".gltf", ".glb") and self.is_chosen(str(path))]
        timings = []
        for path in paths:
            for row in real_files.rows_of(path):
                peers = [other for other in self.contenders(real_files.JOB_OF_ROW[row]) if other.is_peer]
                if timing := real_files.measure(path, row, self.program("ingot"), peers, self.args.runs):
                    timings.append(timing)
        if not timings:
            self.faults.append("The folders have no file that both ingot and a peer load.")
            return
        loaded = len({timing.path for timing in timings})
        table = Table(f"{loaded} of {len(paths)} files that both ingot and a peer load", *real_files.HEADINGS)
        self.real_rows = real_files.by_row(timings)
        for cells in real_files.summaries(self.real_rows):
            table.row(*cells)
        listing = self.args.build / "bench" / "folder.tsv"
        listing.write_text(real_files.listing(timings), encoding="utf-8")
        print(f"Each file: {listing}", file=sys.stderr)

    def compile(self, path: Path, folder: str) -> Path:
        compiled = Path(folder, "model.ingot")
        command = [self.args.build / "ingot", "compile", path, "-o", compiled, "--force"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return compiled

    def resident(self) -> None:
        """Memory for each of many open copies of a model, over the size of its artifact"""
        table = Table("Each copy", "File", "Copies", "Artifact KiB", "Resident", "Address space")
        with tempfile.TemporaryDirectory(dir=self.args.build) as folder:
            for path in (path for path in self.args.paths if not path.is_dir() and self.is_chosen(path.name)):
                size = input_bytes(self.compile(path, folder))
                copies = str(max(1, min(MOST_COPIES, BYTES_OF_COPIES // size)))
                used = subprocess.check_output([self.program("resident"), copies, path]).split()
                table.row(path.name, copies, f"{size / 1024:.0f}", *(f"{int(each) / size:.2f}x" for each in used))

    def artifact(self) -> None:
        """Artifacts. Speed is that of the mapped one, relative to the fastest peer's import of the source"""
        table = Table("Minimum times", "Source", "Artifact MiB", "Peer ms", "Copied ms", "Mapped ms", "Speed")
        copied, _, mapped = self.ingots()
        speeds = []
        with tempfile.TemporaryDirectory(dir=self.args.build) as folder:
            for path in (path for path, job in self.files() if job == "import"):
                compiled = self.compile(path, folder)
                openers = [replace(contender, own_file=compiled) for contender in (copied, mapped)]
                peers = [contender for contender in self.contenders("import") if contender.is_peer]
                results = interleaved(openers + peers, path, self.args.runs)
                peer = best_peer(results)
                if not peer:
                    continue
                speeds.append(peer.least / results[1].least)
                times = (milliseconds(result.least) for result in (peer, *results[:2]))
                table.row(path.name, f"{input_bytes(compiled) / MIB:.1f}", *times, f"{speeds[-1]:.1f}x")
        if len(speeds) > 1:
            print(f"\nGeometric mean: {statistics.geometric_mean(speeds):.1f}x")

    def print_growth(self, cases: Iterator[tuple[str, str, list[Path]]]) -> None:
        headings = "Small ms", "Large ms", "Large peak MiB", "Time a byte", "Memory a byte"
        table = Table("Ten times the size, relative to the small one", "Workload", *headings)
        for name, job, paths in cases:
            small, large = (interleaved(self.ingots(job)[:1], path, self.args.runs)[0] for path in paths)
            if not small.times or not large.times:
                self.faults.append(f"ingot refused {name}")
                continue
            size = input_bytes(paths[1]) / input_bytes(paths[0])
            growth = (f"{r / size:.2f}x" for r in (large.least / small.least, large.peak_bytes / small.peak_bytes))
            peak = f"{large.peak_bytes / MIB:.0f}"
            table.row(name, milliseconds(small.least), milliseconds(large.least), peak, *growth)

    def growth(self) -> None:
        """Growth with size"""
        jobs = {name: JOB_OF_WORKLOAD.get(name, "import") for name in filter(self.is_chosen, WORKLOADS)}
        self.print_growth((name, job, [self.workload(name), self.workload(name, 10)]) for name, job in jobs.items())

    def shapes(self) -> None:
        """Growth on awkward shapes"""
        folder = self.args.workloads / "shapes"
        self.print_growth((name, "import", shape_files(folder, name)) for name in filter(self.is_chosen, SHAPES))

    def pose(self) -> None:
        """Posing and skinning"""
        paths = [path for path in self.args.paths if not path.is_dir()]
        print(flush=True)
        subprocess.run([self.program("pose"), self.workload("crowd.glb"), *paths], check=True)

    def pack(self) -> None:
        """Packing for the GPU"""
        workloads = [self.workload(name) for name in ("city.glb", "crowd.glb", "scan.glb") if self.is_chosen(name)]
        paths = [path for path in self.args.paths if not path.is_dir()]
        print(flush=True)
        subprocess.run([self.program("pack"), *workloads, *paths], check=True)


PARTS = {
    "import": Bench.imports,
    "first": Bench.first,
    "small-pages": Bench.small_pages,
    "folder": Bench.folder,
    "resident": Bench.resident,
    "artifact": Bench.artifact,
    "growth": Bench.growth,
    "shapes": Bench.shapes,
    "pose": Bench.pose,
    "pack": Bench.pack,
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("paths", metavar="PATH", nargs="*", type=Path, help="further files, or folders for the part 'folder'")
    add("--parts", help=f"some of {','.join(PARTS)}, or all (default: import and pose, and folder if one is named)")
    add("--only", metavar="REGEX", default="", help="measure only the files and shapes whose names match")
    add("--without", metavar="REGEX", default="^$", help="leave out the peers whose names match")
    add("--runs", metavar="N", type=int, default=10, help="turns for each contender (default: 10)")
    add("--peers", metavar="FILE", type=Path, help="external peers, a line for each: JOB NAME COMMAND...")
    add("--build", metavar="DIR", type=Path, default=ROOT / "build", help="the build to measure")
    add("--workloads", metavar="DIR", type=Path, default=ROOT / "build/workloads", help="where workloads are kept")
    add("--chart", metavar="FILE", type=Path, help="where the SVG chart goes (default: bench/chart.svg in the build)")
    args = parser.parse_intermixed_args()
    usual = "import,pose" + (",folder" if any(path.is_dir() for path in args.paths) else "")
    args.parts = list(PARTS) if args.parts == "all" else (args.parts or usual).split(",")
    args.chart = args.chart or args.build / "bench/chart.svg"
    if args.runs < 1 or not set(args.parts) <= set(PARTS):
        parser.error(f"N must be at least 1, and the parts some of {','.join(PARTS)}")
    for path in [*args.paths, args.peers, args.build / "bench/bench_ingot"]:
        if path and not path.exists():
            parser.error(f"{path} does not exist")
    return args


def main() -> None:
    bench = Bench(parse_arguments())
    print(describe_machine())
    for part in bench.args.parts:
        print(f"\n## {PARTS[part].__doc__}")
        PARTS[part](bench)
    bench.draw_chart()
    sys.exit("\n".join(bench.faults) or None)


if __name__ == "__main__":
    main()
