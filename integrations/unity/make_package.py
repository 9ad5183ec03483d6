#!/usr/bin/env python3
"""make_package.py FOLDER [ARCHIVE...]: makes the package for Unity's Package Manager in FOLDER, and prints its path.

Each ARCHIVE is the linux or the windows one of ./dev package, whose native library and licences the package carries.
"""

import hashlib
import io
import json
import re
import sys
import tarfile
import zipfile
from pathlib import Path, PurePosixPath

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
LINUX_LIBRARY = "Plugins/x86_64/libingot.so"
WINDOWS_LIBRARY = "Plugins/x86_64/ingot.dll"

# The editor is a platform of its own.
PLUGIN_SETTINGS = """PluginImporter:
  serializedVersion: 2
  isPreloaded: 0
  isOverridable: 1
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {{}}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: x86_64
        DefaultValueInitialized: true
        OS: {system}
  - first:
      Standalone: {player}
    second:
      enabled: 1
      settings:
        CPU: x86_64
"""
SETTINGS = {
    LINUX_LIBRARY: PLUGIN_SETTINGS.format(system="Linux", player="Linux64"),
    WINDOWS_LIBRARY: PLUGIN_SETTINGS.format(system="Windows", player="Win64"),
}


def read_tree(folder: Path, pattern: str, prefix: str = "") -> dict[str, bytes]:
    files = (each for each in folder.rglob(pattern) if each.is_file())
    return {prefix + each.relative_to(folder).as_posix(): each.read_bytes() for each in files}


def read_archive(path: Path) -> dict[str, bytes]:
    """Its files and what its links lead to, by their paths below its top folder."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as zipped:
            return {name.split("/", 1)[1]: zipped.read(name) for name in zipped.namelist() if not name.endswith("/")}
    with tarfile.open(path) as tar:
        return {each.name.split("/", 1)[1]: file.read() for each in tar if (file := tar.extractfile(each))}


def carried_files(archive: Path) -> dict[str, bytes]:
    held = read_archive(archive)
    if "bin/ingot.dll" in held:
        system, files = "windows", {WINDOWS_LIBRARY: held["bin/ingot.dll"]}
    else:
        system, files = "linux", {LINUX_LIBRARY: held["lib/libingot.so"]}
    for name, data in held.items():
        if name.startswith("licenses/"):
            files[f"Licenses~/{system}/{name.removeprefix('licenses/')}"] = data
    return files


def meta_files(package: str, files: list[str]) -> dict[str, bytes]:
    """Unity cannot write these into an installed package, and ignores a file that has none.

    Projects refer to the importer by its GUID. That comes from the path, so Editor/IngotImporter.cs must never move.
    """
    seen = [name for name in files if "~/" not in name]
    folders = {str(folder) for name in seen for folder in PurePosixPath(name).parents} - {"."}
    metas = {}
    for name in [*seen, *folders]:
        guid = hashlib.sha256(f"{package}/{name}".encode()).hexdigest()[:32]
        settings = "folderAsset: yes\n" if name in folders else SETTINGS.get(name, "")
        metas[f"{name}.meta"] = f"fileFormatVersion: 2\nguid: {guid}\n{settings}".encode()
    return metas


def write_package(folder: Path, archives: list[Path]) -> Path:
    files = read_tree(HERE / "Package", "*") | read_tree(ROOT / "bindings/csharp/Ingot", "*.cs", "Binding/")
    manifest = json.loads(files["package.json"])
    manifest["version"] = re.findall(r'INGOT_VERSION "(.*)"', (ROOT / "include/ingot/base.h").read_text())[0]
    files["package.json"] = (json.dumps(manifest, indent=2) + "\n").encode()
    files["LICENSE.md"] = (ROOT / "LICENSE").read_bytes()
    files["Documentation~/index.md"] = (ROOT / "docs/unity.md").read_bytes()
    for name in [name for name in files if name.endswith(".asmdef")]:
        files[str(PurePosixPath(name).with_name("csc.rsp"))] = b"-nullable:enable\n"
    for archive in archives:
        files |= carried_files(archive)
    files |= meta_files(manifest["name"], list(files))

    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{manifest['name']}-{manifest['version']}.tgz"
    with tarfile.open(path, "w:gz") as tar:
        for name, data in sorted(files.items()):
            entry = tarfile.TarInfo(f"package/{name}")
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
    return path


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print(write_package(Path(sys.argv[1]), [Path(each) for each in sys.argv[2:]]))
