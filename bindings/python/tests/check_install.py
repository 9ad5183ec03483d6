"""check_install.py WHAT: has pip install a wheel, a folder or a git URL into a fresh virtual environment outside the
checkout, and uses the package and the program there. Only NumPy comes from this interpreter, so nothing is downloaded.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

import numpy

ROOT = Path(__file__).resolve().parents[3]
USE = """
import pathlib, subprocess, sys, ingot
assert pathlib.Path(ingot.__file__).is_relative_to(sys.prefix), ingot.__file__
model = ingot.load("draco.glb")
assert "KHR_draco_mesh_compression" in model.extensions_used
assert model.sample_points(1).area > 0
assert ingot.api.ingot_compile_file and ingot.api.ingot_gl_draw
program = ingot._library.program()
assert program.samefile(pathlib.Path(sys.prefix, "bin/ingot"))
assert f"{model.hash:016x}" in subprocess.check_output([program, "check", "--json", "draco.glb"], text=True)
mapped = [line.split()[-1] for line in open("/proc/self/maps") if "libingot" in line]
assert mapped and all(path.startswith(sys.prefix) for path in mapped), mapped
print(f"ingot {ingot.__version__} is installed, and loads Draco: {model}")
"""


def main(what):
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "INGOT_NATIVE_DIR")}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        venv.create(folder / "venv", symlinks=True)
        python, (packages,) = folder / "venv/bin/python", folder.glob("venv/lib/python*/site-packages")
        for part in Path(numpy.__file__).parents[1].glob("numpy*"):
            (packages / part.name).symlink_to(part)
        pip = [sys.executable, "-m", "pip", "--python", python, "install", "--no-index", "--no-cache-dir", "--quiet"]
        subprocess.run([*pip, what], env=environment, check=True)
        shutil.copy(ROOT / "tests/compatibility/models/draco.glb", folder)
        subprocess.run([python, "-c", USE], env=environment, cwd=folder, check=True)


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
