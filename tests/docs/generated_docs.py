"""Fails if the parts of the docs that come from the code are out of date; with --write, renews them."""

import argparse
import difflib
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["../README", "report-codes", "limits", "extensions", "command-line"]
BEGIN, END = "<!-- Made from the library's table by ./dev docs. -->\n", "<!-- End of the table. -->\n"
EXAMPLE_BEGIN, EXAMPLE_END = "<!-- Copied from examples/draw_calls.c by ./dev docs. -->\n", "<!-- End of the example."


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def with_part(text: str, begin: str, part: str, end: str) -> str:
    return f"{text[:text.index(begin)]}{begin}\n{part}\n{text[text.index(end):]}"


def expected_text(page: Path, build: Path) -> str:
    if page.stem == "command-line":
        return output(build / "ingot", "help", "--as", "markdown")
    text = page.read_text(encoding="utf-8")
    if page.stem == "README":
        source = (ROOT / "examples/draw_calls.c").read_text(encoding="utf-8")
        return with_part(text, EXAMPLE_BEGIN, f"```c\n{source[source.index('#include'):]}```\n", EXAMPLE_END)
    return with_part(text, BEGIN, output(build / "tests/docs/print_table", page.stem), END)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("pages", nargs="*", default=PAGES)
    parser.add_argument("--write", action="store_true")
    args = parser.parse_args()
    changes: list[str] = []
    for page in (ROOT / "docs" / f"{name}.md" for name in args.pages):
        expected = expected_text(page, args.build)
        if args.write:
            page.write_text(expected, encoding="utf-8")
        lines = page.read_text(encoding="utf-8").splitlines(), expected.splitlines()
        changes += difflib.unified_diff(*lines, str(page), "the code", lineterm="", n=0)
    if changes:
        sys.exit("\n".join([*changes, "Run ./dev docs to bring the docs up to date."]))


if __name__ == "__main__":
    main()
