#!/usr/bin/env python3
"""check_package.py PACKAGE.tgz: checks its .meta files, and compiles each of its assemblies as its .asmdef says.

The test double stands in for Unity. So this finds an assembly that reaches beyond its references, such as planning
that uses a Unity type, or run-time code that uses the editor. The tests have every optional package of Unity's
defined. Here come the other branches: none of them, an older HDRP, and another importer.
"""

import json
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
RUN = HERE.parent.parent / "bindings/csharp/run"
ASSEMBLIES = ["Binding", "Planning", "Runtime", "Editor"]


def check_metas(package: Path) -> None:
    seen = [each for each in package.rglob("*") if "~" not in str(each.relative_to(package))]
    metas = {each for each in seen if each.suffix == ".meta"}
    if unpaired := metas ^ {each.with_name(f"{each.name}.meta") for each in seen if each not in metas}:
        sys.exit(f"These .meta files are missing or have no asset: {sorted(unpaired)}")
    guids = {guid for each in metas for guid in re.findall(r"^guid: ([0-9a-f]{32})$", each.read_text(), re.MULTILINE)}
    if len(guids) != len(metas):
        sys.exit("Each .meta file needs a GUID of its own.")


class Compiler:
    def __init__(self, out: Path) -> None:
        listed = subprocess.run([RUN, "sdk", "--list-sdks"], check=True, capture_output=True, text=True).stdout
        version, folder = re.findall(r"^(\S+) \[(.*)\]$", listed, re.MULTILINE)[0]
        self.csc = Path(folder, version, "Roslyn/bincore/csc.dll")
        self.standard = next(Path(folder).parent.glob("packs/NETStandard.Library.Ref/*/ref/*/netstandard.dll"))
        self.out = out

    def compile(self, name: str, folder: Path, references: list[str], *options: str) -> None:
        arguments = [f"-out:{self.out / name}.dll"]
        arguments += [f"-reference:{each}" for each in [self.standard, *(f"{self.out / to}.dll" for to in references)]]
        arguments += [*options, *map(str, folder.rglob("*.cs"))]
        fixed = ["-nologo", "-noconfig", "-target:library", "-langversion:9", "-warnaserror"]
        if subprocess.run([RUN, "sdk", self.csc, *fixed, *arguments]).returncode:
            sys.exit(f"{name} does not compile.")


def compile_assemblies(package: Path, compiler: Compiler) -> None:
    # Only the double's public declarations are needed, which is much quicker.
    compiler.compile("UnityEngine", HERE / "Tests/Double/Engine", [], "-unsafe", "-refonly")
    compiler.compile("UnityEditor", HERE / "Tests/Double/Editor", ["UnityEngine"], "-refonly")
    for folder in (package / each for each in ASSEMBLIES):
        definition = json.loads(next(folder.glob("*.asmdef")).read_text())
        # Unity passes over a reference to a package that is not installed.
        references = [each for each in definition.get("references", []) if not each.startswith("Unity.")]
        references += [] if definition.get("noEngineReferences") else ["UnityEngine"]
        references += ["UnityEditor"] if definition.get("includePlatforms") == ["Editor"] else []
        unsafe = "-unsafe+" if definition.get("allowUnsafeCode") else "-unsafe-"
        options = [unsafe, f"@{folder / 'csc.rsp'}", "-define:INGOT_OTHER_IMPORTER"]
        compiler.compile(definition["name"], folder, references, *options)
        if folder.name == "Runtime":
            compiler.compile(definition["name"], folder, references, *options, "-define:INGOT_HDRP")


def main(archive: str) -> None:
    with tempfile.TemporaryDirectory() as work, tarfile.open(archive) as tar:
        tar.extractall(work)
        check_metas(Path(work, "package"))
        compile_assemblies(Path(work, "package"), Compiler(Path(work)))
    print("The Unity package has its .meta files, and its assemblies compile against the test double.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
