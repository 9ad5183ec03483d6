"""list_models.py SAMPLE FOLDER [CORPUS]: prints the paths of the models whose hashes must be the same everywhere.

Among them are copies of the sample, written in FOLDER, one with a long path and one with names that are not ASCII.
"""

import json
import shutil
import struct
import sys
from pathlib import Path
from urllib.parse import quote


def split_copy(sample: bytes, folder: Path) -> Path:
    (length,) = struct.unpack_from("<I", sample, 12)
    document = json.loads(sample[20 : 20 + length])
    document["buffers"][0]["uri"] = quote("données 😀.bin")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "données 😀.bin").write_bytes(sample[28 + length :])
    (folder / "ロボット.gltf").write_text(json.dumps(document))
    return folder / "ロボット.gltf"


def main() -> None:
    sample, folder, *corpora = (Path(argument).resolve() for argument in sys.argv[1:])
    # This copy needs no other file, as Wine cannot give the real path of a folder that is longer than MAX_PATH.
    far = folder.joinpath(*["a-long-name-" * 8] * 3)
    far.mkdir(parents=True, exist_ok=True)
    paths = [sample, Path(shutil.copy(sample, far)), split_copy(sample.read_bytes(), folder / "модели")]
    root = Path(__file__).resolve().parents[2]
    for place in (root / "tests", root / "examples", *corpora):
        paths += sorted(path for path in place.rglob("*") if path.suffix in (".gltf", ".glb", ".ingot", ".cnj"))
    print(*paths, sep="\n")


if __name__ == "__main__":
    main()
