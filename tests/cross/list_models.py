"""list_models.py SAMPLE FOLDER [CORPUS]: prints the paths of the models whose hashes must be the same everywhere.

Among them are copies of the sample, written in FOLDER, with a separate buffer and paths that are long and not ASCII.
"""

import json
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
    paths = [sample]
    for name in ("модели", "/".join(["a-long-name-" * 8] * 3)):
        paths.append(split_copy(sample.read_bytes(), folder / name))
    root = Path(__file__).resolve().parents[2]
    for place in (root / "tests", root / "examples", *corpora):
        paths += sorted(path for path in place.rglob("*") if path.suffix in (".gltf", ".glb", ".ingot", ".cnj"))
    print(*paths, sep="\n")


if __name__ == "__main__":
    main()
