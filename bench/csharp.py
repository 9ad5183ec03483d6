"""csharp.py [WORKLOAD...]: times a load from C#, on .NET and on Mono, against one from C."""

import os
import statistics
import subprocess
import sys

from measure import Contender, interleaved
from run import JOB_OF_WORKLOAD, ROOT, WORKLOADS, Table, describe_machine, milliseconds

# Times differ from one process to the next, so each contender gets several.
PROCESSES, TURNS = 6, 10
TINY = "tests/compatibility/models/rich.glb"  # Shows the fixed cost of a call.


def main(names: list[str]) -> None:
    build = ROOT / os.environ.get("INGOT_BUILD", "build")
    folder = ROOT / "build/workloads"
    if not all((folder / name).exists() for name in WORKLOADS):
        subprocess.run([sys.executable, ROOT / "bench/make_workloads.py", folder], check=True)
    print(describe_machine())
    table = Table("Milliseconds, and the ratio to C", "Workload", "C", ".NET", "ratio", "Mono", "ratio")
    for name in names:
        options = ("--images",) if JOB_OF_WORKLOAD.get(name) == "images" else ()
        contenders = [Contender("C", (str(build / "bench/bench_ingot"), *options))]
        for runtime in ("dotnet", "mono"):
            contenders.append(Contender(runtime, (str(ROOT / "bindings/csharp/run"), runtime, "Ingot.Bench", *options)))
        path = ROOT / name if name == TINY else folder / name
        rounds = [interleaved(contenders, path, TURNS) for _ in range(PROCESSES)]
        if refusing := {result.contender.name for results in rounds for result in results if not result.times}:
            sys.exit(f"{name} was refused by {', '.join(refusing)}")
        c, *managed = (statistics.median(result.least for result in results) for results in zip(*rounds))
        cells = [cell for least in managed for cell in (milliseconds(least), f"{least / c:.2f}")]
        table.row(path.name, milliseconds(c), *cells)


if __name__ == "__main__":
    main(sys.argv[1:] or [*WORKLOADS, TINY])
