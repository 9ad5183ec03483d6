"""write_image_models.py BUILD FOLDER: writes models that need each codec that a package carries, with that build."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[1] / "image/fixtures"


def main() -> None:
    build, folder = map(Path, sys.argv[1:])
    folder.mkdir(parents=True, exist_ok=True)
    for kind in "png", "jpeg", "webp":
        subprocess.run([build / "ingot", "compile", build / "sample.glb", "-o", folder / f"{kind}.ingot", "--force",
                        "--textures", kind], check=True)
    # Basis Universal, some of it under Zstandard.
    names = [Path(shutil.copy(path, folder)).name for path in sorted(FIXTURES.glob("*.ktx2"))]
    document = {"asset": {"version": "2.0"}, "images": [{"uri": name} for name in names]}
    (folder / "ktx2.gltf").write_text(json.dumps(document))


if __name__ == "__main__":
    main()
