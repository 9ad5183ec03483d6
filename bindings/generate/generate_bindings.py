"""generate_bindings.py [--check]: rewrites api.json and all that is generated from it, or fails if any is stale."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import csharp_layer
import python_layer
from api_description import as_text, describe
from header_reader import NotUnderstood, read_headers

ROOT = Path(__file__).resolve().parents[2]
# Each takes the content of api.json, and gives the text of its files by their paths from the root.
GENERATORS: list[Callable[[dict[str, Any]], dict[str, str]]] = [
    lambda api: {"bindings/api.json": as_text(api) + "\n"},
    csharp_layer.files,
    python_layer.files,
]


def main(arguments: list[str]) -> str | None:
    if arguments not in ([], ["--check"]):
        return __doc__
    try:
        api = describe(read_headers(ROOT / "include"))
        files = {path: text for generate in GENERATORS for path, text in generate(api).items()}
    except NotUnderstood as fault:
        return str(fault)
    stale = [path for path, text in files.items() if not (ROOT / path).exists() or (ROOT / path).read_text() != text]
    if arguments and stale:
        return f"These are older than the headers, so run ./dev bindings: {', '.join(stale)}"
    for path in stale:
        (ROOT / path).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / path).write_text(files[path])
        print("wrote", path)
    return None


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
