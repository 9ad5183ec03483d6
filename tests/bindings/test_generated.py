"""The generated files are current, and their generator follows new declarations or says why it cannot."""

import tempfile
import unittest
from pathlib import Path
from typing import Any

from api_description import describe
from generate_bindings import main
from header_reader import NotUnderstood, read_headers

START = "#include <stddef.h>\n#include <stdint.h>\n#define INGOT_API\n#define INGOT_ABI_VERSION 1\n"


def describe_header(text: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "ingot").mkdir()
        Path(folder, "ingot/new.h").write_text(START + text)
        return describe(read_headers(Path(folder)))


def struct(*members: str, name: str = "ingot_new") -> str:
    return "\n".join([f"typedef struct {name} {{", *members, f"}} {name};", ""])


class Generated(unittest.TestCase):
    def test_files_are_current(self) -> None:
        self.assertIsNone(main(["--check"]))

    def test_a_new_struct_needs_no_help(self) -> None:
        members = ["// Above.", "const float *vertices,", "*boxes;  // Beside.", "uint32_t vertex_count, box_count;"]
        api = describe_header(struct(*members, "uint16_t pair[2];"))
        vertices, boxes, _, _, pair = api["structs"][0]["fields"]
        self.assertEqual((vertices["length"], boxes["length"]), (["vertex_count"], ["box_count"]))
        self.assertEqual(boxes["comment"], "Above.\nBeside.")
        self.assertEqual((pair["offset"], pair["size"], pair["elements"]), (24, 4, 2))

    def test_what_is_not_understood_is_named(self) -> None:
        for text, words in [
            (struct("const float *areas;"), "how many elements ingot_new.areas"),
            (struct("uint32_t bits : 3;"), "new.h:6: 'uint32_t bits : 3'"),
            (struct("union {", "float a;", "} b;"), "new.h:6"),
            (struct("long wide;"), "ingot_new.wide: 'long'"),
            (struct("const float *times;", name="ingot_channel"), "'key_count', in the length of ingot_channel.times"),
            ("INGOT_API void ingot_log(const char *format, ...);", "new.h:5: '...'"),
            ("#define INGOT_TWICE(x) (2 * (x))", "new.h:5"),
            ("typedef enum ingot_new {\nINGOT_UNNUMBERED\n} ingot_new;", "new.h:6"),
        ]:
            with self.subTest(words), self.assertRaises(NotUnderstood) as caught:
                describe_header(text)
            self.assertIn(words, str(caught.exception))


if __name__ == "__main__":
    unittest.main()
