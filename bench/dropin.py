#!/usr/bin/env python3
"""Times the import of each workload, and of any further files, with the drop-in and with CMake's Release build.

Both come from the same compiler, and the drop-in gets no flag but -O2. Fails if it is more than a tenth slower.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import make_workloads
from measure import Contender, interleaved
from run import JOB_OF_WORKLOAD, ROOT, WORKLOADS

DROPIN = ROOT / "build" / "dropin"
TURNS, MOST_RATIO = 15, 1.1


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def build(compiler: str) -> list[Contender]:
    folder = ROOT / f"build-dropin-{compiler}"
    options = [f"-DCMAKE_C_COMPILER={compiler}", "-DINGOT_BUILD_BENCH=ON", "--log-level=WARNING"]
    run("cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", *options)
    run("cmake", "--build", folder, "--target", "bench_ingot")
    dropin = folder / "ingot.o"
    if not dropin.exists() or dropin.stat().st_mtime < max(path.stat().st_mtime for path in DROPIN.glob("ingot.[ch]")):
        run(compiler, "-O2", "-c", DROPIN / "ingot.c", "-o", dropin)
    (contender,) = folder.rglob("bench_ingot.dir/with_ingot.c.o")
    support = folder / "bench/libbench_support.a"
    run(compiler, contender, support, dropin, "-lm", "-pthread", "-o", folder / "with_dropin")
    return [Contender(name, (str(folder / name), "--one-thread")) for name in ("bench/bench_ingot", "with_dropin")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", metavar="FILE", type=Path, nargs="*")
    parser.add_argument("--compilers", default="gcc,clang", help="default: %(default)s")
    parser.add_argument("--workloads", metavar="DIR", type=Path, default=ROOT / "build/workloads")
    arguments = parser.parse_args()
    # Decoding images is the work of other libraries.
    files = [arguments.workloads / name for name in WORKLOADS if JOB_OF_WORKLOAD.get(name) != "images"]
    for path in files:
        if not path.exists():
            run(make_workloads.__file__, arguments.workloads, path.stem)
    run(sys.executable, ROOT / "scripts/amalgamate.py")
    builds = {compiler: build(compiler) for compiler in arguments.compilers.split(",")}

    print("| Compiler | File | CMake, ms | Drop-in, ms | Ratio |\n|---|---|--:|--:|--:|")
    worst = 0.0
    for compiler, contenders in builds.items():
        for path in [*files, *arguments.files]:
            cmake, dropin = interleaved(contenders, path, TURNS)
            if not cmake.times or not dropin.times or dropin.differences(cmake):
                sys.exit(f"{path}: the two builds do not both load it alike")
            ratio = dropin.least / cmake.least
            worst = max(worst, ratio)
            print(f"| {compiler} | {path.name} | {cmake.least:.2f} | {dropin.least:.2f} | {ratio:.2f} |", flush=True)
    if worst > MOST_RATIO:
        sys.exit(f"The drop-in takes up to {worst:.2f} times as long.")


if __name__ == "__main__":
    main()
