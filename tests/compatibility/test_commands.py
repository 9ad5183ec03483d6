"""Holds the program to the flags, JSON fields and report codes of release 1. More of each may be added.

release_1/commands.txt has a line for each fact. `test_commands.py --print` lists those of the build in INGOT_BUILD.
"""

import json
import re
import shutil
import sys
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from program import ProgramTest

HERE = Path(__file__).resolve().parent
DOCS = HERE.parent.parent / "docs"
TYPES = {dict: "object", list: "array", str: "string", bool: "bool", int: "number", float: "number", type(None): "null"}
# Between them, these fill every list and take every way to succeed or fail. Each has its exit status.
JSON_RUNS = [
    ("info --json scene.gltf", 0),
    ("check --json .", 1),
    ("compile --json hill.gltf -o out/hill.ingot --smooth-normals --lods 2", 0),
    ("compile --json . -o all", 1),
    ("compile --json . -o all", 1),  # Now up to date.
    ("info --json out/hill.ingot", 0),
    ("dump scene.gltf --keep-accessors --max-joints-per-draw 12", 0),
    ("dump out/hill.ingot", 0),
    ("bench --json --runs 1 hill.gltf", 0),
    ("extensions --json", 0),
]


def json_values(text: str) -> Iterator[Any]:
    end = 0
    while text := text[end:].lstrip():
        value, end = json.JSONDecoder().raw_decode(text)
        yield value


def json_fields(value: Any, path: str = "") -> Iterator[str]:
    yield f"{path or '.'} {TYPES[type(value)]}"
    if isinstance(value, dict):
        for key, member in value.items():
            yield from json_fields(member, f"{path}.{key}")
    elif isinstance(value, list):
        for element in value:
            yield from json_fields(element, f"{path}[]")


def report_codes() -> Iterator[str]:
    """Other tests hold these pages to the library's tables."""
    for page in ("report-codes", "cnj"):
        rows = re.findall(r"^\| `([a-z0-9-]+)` \| [a-z-]+ \|", (DOCS / f"{page}.md").read_text(), re.MULTILINE)
        yield from (f"code {page} {code}" for code in rows)


class Commands(ProgramTest):
    def flags(self) -> Iterator[str]:
        """From the help, which is made from the tables that the parser reads. A choice of words is a fact for each."""
        for topic in [*re.findall(r"^  ([a-z]+)  +[A-Z]", self.ingot("--help").stdout, re.MULTILINE), "limits"]:
            yield f"help {topic}"
            rows = re.findall(r"^  (?:(-\w), )?(--[\w-]+)(?: (\S+))?", self.ingot("help", topic).stdout, re.MULTILINE)
            for short, long, value in rows:
                yield from (f"flag {topic} {name}{' VALUE' if value else ''}" for name in (short, long) if name)
                words = value.split("|")
                if words[0].islower():
                    yield from (f"choice {topic} {long} {word}" for word in words)

    def fields(self) -> Iterator[str]:
        shutil.copytree(HERE / "programs/data", self.folder, dirs_exist_ok=True)
        (self.folder / "broken.gltf").write_text('{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}]}')
        for command, status in JSON_RUNS:
            for value in json_values(self.ingot(*command.split(), status=status).stdout):
                yield from (f"json {command.split()[0]} {fact}" for fact in json_fields(value))

    def facts(self) -> set[str]:
        return {*self.flags(), *self.fields(), *report_codes()}

    def test_nothing_is_gone_or_of_another_type(self) -> None:
        frozen, today = set((HERE / "release_1/commands.txt").read_text().splitlines()), self.facts()
        self.assertEqual(sorted(frozen - today), [], "these are gone")
        old_fields = {fact.rpartition(" ")[0] for fact in frozen if fact.startswith("json ")}
        retyped = [fact for fact in today - frozen if fact.rpartition(" ")[0] in old_fields]
        self.assertEqual(retyped, [], "these had other types")


if __name__ == "__main__" and sys.argv[1:] == ["--print"]:
    commands = Commands()
    commands.setUp()
    print(*sorted(commands.facts()), sep="\n")
    commands.doCleanups()
elif __name__ == "__main__":
    unittest.main()
