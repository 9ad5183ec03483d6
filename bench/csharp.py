"""csharp.py [WORKLOAD...]: times a load from C#, on .NET and on Mono, against one from C."""

import os
import subprocess
import sys
from pathlib import Path

from measure import Contender, interleaved
from run import JOB_OF_WORKLOAD, ROOT, WORKLOADS, Table, describe_machine, milliseconds

TURNS = 30


def main(names: list[str]) -> None:
    build = ROOT / os.environ.get("INGOT_BUILD", "build")
    folder = ROOT / "build/workloads"
    if not all((folder / name).exists() for name in names):
        subprocess.run([sys.executable, ROOT / "bench/make_workloads.py", folder], check=True)
    print(describe_machine())
    table = Table("Least milliseconds, and the ratio to C", "Workload", "C", ".NET", "ratio", "Mono", "ratio")
    for name in names:
        options = ("--images",) if JOB_OF_WORKLOAD.get(name) == "images" else ()
        contenders = [Contender("C", (str(build / "bench/bench_ingot"), *options))]
        for runtime in ("dotnet", "mono"):
            contenders.append(Contender(runtime, (str(ROOT / "bindings/csharp/run"), runtime, "Ingot.Bench", *options)))
        results = interleaved(contenders, Path(folder, name), TURNS)
        if refusing := [result.contender.name for result in results if not result.times]:
            sys.exit(f"{name} was refused by {', '.join(refusing)}")
        c, *managed = (result.least for result in results)
        cells = [cell for least in managed for cell in (milliseconds(least), f"{least / c:.2f}")]
        table.row(name, milliseconds(c), *cells)


if __name__ == "__main__":
    main(sys.argv[1:] or WORKLOADS)
