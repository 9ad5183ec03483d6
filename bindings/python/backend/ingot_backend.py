"""ingot_backend.py TREE PLATFORM FOLDER: packs the Python package and an installed TREE of ingot into a wheel.

It is also pip's build backend (PEP 517), and then makes that tree with CMake. The package has no extension module, so a
wheel is only its files and CMake's in a zip, serves every Python 3, and needs nothing downloaded to build.
"""

import base64
import hashlib
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
VERSION = re.findall(r'#define INGOT_VERSION "(.*)"', (ROOT / "include/ingot/base.h").read_text("utf-8"))[0]
NAME = f"{PROJECT['name']}-{VERSION}"
# The shared libraries, by the one name of each that the others link to.
LIBRARY = re.compile(r"libingot\w*\.(so\.\d+|\d+\.dylib)|(lib)?(?P<dll>ingot\w*\.dll)")
SOURCES = ["CMakeLists.txt", "LICENSE", "pyproject.toml", PROJECT["readme"], "cli", "cmake", "include", "src"]
SOURCES += ["bindings/python/backend", "bindings/python/ingot"]


def files_under(path: Path) -> list[Path]:
    return [file for file in [path, *sorted(path.rglob("*"))] if file.is_file() and "__pycache__" not in file.parts]


def metadata() -> bytes:
    lines = ["Metadata-Version: 2.2", f"Name: {PROJECT['name']}", f"Version: {VERSION}"]
    lines += [f"Summary: {PROJECT['description']}", f"Requires-Python: {PROJECT['requires-python']}"]
    lines += [f"Requires-Dist: {dependency}" for dependency in PROJECT["dependencies"]]
    for extra, dependencies in PROJECT["optional-dependencies"].items():
        lines += [f"Provides-Extra: {extra}", *(f'Requires-Dist: {each}; extra == "{extra}"' for each in dependencies)]
    lines += ["Description-Content-Type: text/markdown", "", (ROOT / PROJECT["readme"]).read_text("utf-8")]
    return "\n".join(lines).encode()


def wheel_contents(tree: Path, tag: str) -> Iterator[tuple[str, bytes]]:
    package = ROOT / "bindings/python"
    for file in files_under(package / "ingot"):
        yield file.relative_to(package).as_posix(), file.read_bytes()
    for file in sorted([*tree.glob("lib/*"), *tree.glob("bin/*")]):
        if library := LIBRARY.fullmatch(file.name):
            yield f"ingot/lib/{library['dll'] or file.name}", file.read_bytes()
        elif file.name in ("ingot", "ingot.exe"):
            yield f"{NAME}.data/scripts/{file.name}", file.read_bytes()
    yield f"{NAME}.dist-info/licenses/LICENSE", (ROOT / "LICENSE").read_bytes()
    for file in files_under(tree / "licenses"):
        yield f"{NAME}.dist-info/{file.relative_to(tree).as_posix()}", file.read_bytes()
    yield f"{NAME}.dist-info/METADATA", metadata()
    description = f"Wheel-Version: 1.0\nGenerator: ingot\nRoot-Is-Purelib: false\nTag: {tag}\n"
    yield f"{NAME}.dist-info/WHEEL", description.encode()


def write_wheel(tree: Path, platform: str, folder: Path) -> str:
    """The same files give the same bytes."""
    tag = f"py3-none-{platform}"
    contents = dict(wheel_contents(tree, tag))
    record = [
        f"{name},sha256={base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip('=')},{len(data)}\n"
        for name, data in contents.items()
    ]
    contents[f"{NAME}.dist-info/RECORD"] = "".join([*record, f"{NAME}.dist-info/RECORD,,\n"]).encode()
    with zipfile.ZipFile(folder / f"{NAME}-{tag}.whl", "w") as wheel:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if "/scripts/" in name else 0o100644) << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return f"{NAME}-{tag}.whl"


def get_requires_for_build_wheel(config_settings: object = None) -> list[str]:
    return [] if shutil.which("cmake") else ["cmake>=3.21"]


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    """CMake gets the environment's CMAKE_ARGS, and reads its own variables there, such as CMAKE_BUILD_TYPE."""
    kind = os.environ.get("CMAKE_BUILD_TYPE", "Release")
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count() or 1))
    options = [f"-DCMAKE_BUILD_TYPE={kind}", "-DCMAKE_INSTALL_LIBDIR=lib"]
    options += shlex.split(os.environ.get("CMAKE_ARGS", ""))
    with tempfile.TemporaryDirectory(prefix="ingot-") as scratch:
        build, tree = Path(scratch, "build"), Path(scratch, "tree")
        subprocess.run(["cmake", "-S", ROOT, "-B", build, *options], check=True)
        subprocess.run(["cmake", "--build", build, "--config", kind, "--parallel", jobs], check=True)
        subprocess.run(["cmake", "--install", build, "--config", kind, "--strip", "--prefix", tree], check=True)
        return write_wheel(tree, re.sub(r"[-.]", "_", sysconfig.get_platform()), Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    with tarfile.open(Path(sdist_directory, f"{NAME}.tar.gz"), "w:gz") as archive:
        for file in (file for source in SOURCES for file in files_under(ROOT / source)):
            archive.add(file, f"{NAME}/{file.relative_to(ROOT).as_posix()}")
        entry = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        entry.size = len(metadata())
        archive.addfile(entry, io.BytesIO(metadata()))
    return f"{NAME}.tar.gz"


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    print(Path(sys.argv[3], write_wheel(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))))
