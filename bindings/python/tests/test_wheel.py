"""Packs the build into a wheel, and installs that."""

import subprocess
import sys
import sysconfig

from support import BUILD, ROOT, Case


class Wheel(Case):
    def test_installs_and_loads_draco(self):
        tree, quiet = self.folder / "tree", {"check": True, "stdout": subprocess.PIPE, "text": True}
        subprocess.run(["cmake", "--install", BUILD, "--strip", "--prefix", tree], **quiet)
        backend = ROOT / "bindings/python/backend/ingot_backend.py"
        platform = sysconfig.get_platform().replace("-", "_")
        wheel = subprocess.run([sys.executable, backend, tree, platform, self.folder], **quiet).stdout.strip()
        subprocess.run([sys.executable, ROOT / "bindings/python/tests/check_install.py", wheel], **quiet)
