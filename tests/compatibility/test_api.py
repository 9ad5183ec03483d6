"""Holds the public headers to those of each release, and the frozen programs to the whole of release 1.

To append a field to a struct, only INGOT_ABI_VERSION must be one above the last release's: nothing here changes.
"""

import copy
import re
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path

from api import Api, Field, promises, read_listing
from header_reader import read_headers

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parent.parent / "include"
HEADERS = read_headers(INCLUDE)
RELEASES = [read_listing(HERE / f"release_{number + 1}/api.txt") for number in range(len(list(HERE.glob("release_*"))))]
STRUCT = re.compile(r"(typedef struct (\w+) \{).*?(?=^\})", re.DOTALL | re.MULTILINE)
# Structs that may grow although they sit within others. The fields after them then move by as much.
GROWS_IN_PLACE = {"ingot_limits"}
# What the headers call private, so that no program may use it.
PRIVATE = re.compile(r"ingot_writer\..*|ingot_output\.(handle|flags|failure|path)|ingot_flat_scene\.capacities")


def changes_to_struct(struct: str, old: Api, new: Api) -> Iterator[str]:
    members = new.fields.get(struct, [])
    shift = 0
    for index, was in enumerate(old.fields[struct]):
        expected = Field(was.name, was.offset + shift, was.type)
        if members[index : index + 1] != [expected]:
            yield f"{struct}: expected {expected}, found {members[index : index + 1]}. Add fields only at the end."
            return
        if was.type in GROWS_IN_PLACE:
            shift += new.sizes[was.type] - old.sizes[was.type]
    if new.abi <= old.abi and (len(members) > len(old.fields[struct]) or new.sizes[struct] != old.sizes[struct]):
        yield f"{struct} has grown, so INGOT_ABI_VERSION must be above {old.abi}"


def breaks(old: Api, new: Api) -> Iterator[str]:
    for name, kind in old.functions.items():
        if new.functions.get(name) != kind:
            yield f"{name} was {kind}, and is {new.functions.get(name)}"
    for name, value in old.constants.items():
        if new.constants.get(name) != value:
            yield f"{name} was {value}, and is {new.constants.get(name)}"
    for struct in old.fields:
        yield from changes_to_struct(struct, old, new)


class Headers(unittest.TestCase):
    def test_keep_every_release(self) -> None:
        today = promises(HEADERS)
        for release in RELEASES:
            self.assertEqual("\n".join(breaks(release, today)), "")
        self.assertIn(today.abi - RELEASES[-1].abi, (0, 1), "all growth since the last release shares one number")


class Rules(unittest.TestCase):
    """The comparison itself, on altered copies of release 1."""

    def setUp(self) -> None:
        self.api = copy.deepcopy(RELEASES[0])

    def assert_breaks(self, words: str) -> None:
        self.assertIn(words, "\n".join(breaks(RELEASES[0], self.api)))

    def test_growth_needs_a_new_number_even_within_padding(self) -> None:
        self.api.fields["ingot_space"].append(Field("is_new", 41, "bool"))
        self.assert_breaks("ingot_space has grown")
        self.api.abi += 1
        self.assertEqual(list(breaks(RELEASES[0], self.api)), [])

    def test_no_number_excuses_a_moved_field(self) -> None:
        self.api.abi += 1
        self.api.fields["ingot_vec2"][1] = Field("y", 8, "float")
        self.assert_breaks("ingot_vec2: expected")

    def test_types_and_values_hold(self) -> None:
        self.api.fields["ingot_vec2"][1] = Field("y", 4, "uint32_t")
        self.api.constants["INGOT_OK"] = 1
        del self.api.functions["ingot_free"]
        for words in ("ingot_vec2: expected", "INGOT_OK was 0", "ingot_free was"):
            self.assert_breaks(words)


def deprecate_fields(struct: "re.Match[str]") -> str:
    mark = '{} __attribute__((deprecated("uses {}.{}")));'
    members = next(each.fields for each in HEADERS.structs if each.name == struct[2])
    return struct[1] + "\n".join(mark.format(member.declaration, struct[2], member.name) for member in members)


class FrozenPrograms(unittest.TestCase):
    sources = sorted(HERE.glob("programs/*.c"))

    def test_use_every_function_and_constant(self) -> None:
        code = "".join(re.sub(r'"(?:\\.|[^"\\])*"|//.*', "", path.read_text()) for path in self.sources)
        names = RELEASES[0].functions.keys() | RELEASES[0].constants.keys()
        self.assertEqual(names - set(re.findall(r"\w+", code)), set())

    @unittest.skipUnless(shutil.which("clang"), "needs clang")
    def test_use_every_field(self) -> None:
        """Many structs share a field's name. With every field deprecated, clang tells whose each use is."""
        with tempfile.TemporaryDirectory() as folder:
            for header in Path(shutil.copytree(INCLUDE / "ingot", Path(folder, "ingot"))).glob("*.h"):
                header.write_text(STRUCT.sub(deprecate_fields, header.read_text()))
            macros = ['-DDATA=""', "-DHAVE_JPEG=1", "-DHAVE_WEBP=1", "-DHAVE_MESHOPT=1"]
            command = ["clang", "-fsyntax-only", "-fno-caret-diagnostics", "-I", folder, *macros]
            warnings = subprocess.run([*command, *self.sources], check=True, capture_output=True, text=True).stderr
        names = {f"{struct}.{member.name}" for struct, members in RELEASES[0].fields.items() for member in members}
        unused = names - set(re.findall(r"uses (\w+\.\w+)", warnings))
        self.assertEqual({name for name in unused if not PRIVATE.fullmatch(name)}, set())


if __name__ == "__main__":
    unittest.main()
