"""Runs an export with a fault at each call that changes the disk. A test of a format names two exports of it."""

import itertools
import shutil
import signal
import subprocess
import unittest
from typing import Iterator

from program import BUILD, ENVIRONMENT, INGOT, ProgramTest

LIBRARY = BUILD / "tests/cli/libfile_faults.so"
Files = dict[str, bytes]
Words = tuple[str, ...]


def with_faults(**settings: object) -> dict[str, str]:
    """See file_faults.c."""
    sanitizer = ENVIRONMENT["ASAN_OPTIONS"] + ":verify_asan_link_order=0"
    return ENVIRONMENT | {"LD_PRELOAD": str(LIBRARY), "ASAN_OPTIONS": sanitizer} | {
        name: str(value) for name, value in settings.items()}


@unittest.skipUnless(LIBRARY.exists(), "needs Linux")
class FaultTest(ProgramTest):
    """The exports write into the folder `out`."""

    def files(self) -> Files:
        out = self.folder / "out"
        return {str(path.relative_to(out)): path.read_bytes() for path in out.rglob("*") if path.is_file()}

    def restore(self, files: Files) -> None:
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        for name, data in files.items():
            (self.folder / "out" / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / "out" / name).write_bytes(data)

    def start(self, words: Words, **settings: object) -> "subprocess.Popen[str]":
        # A shell makes a job in the background ignore SIGINT.
        return subprocess.Popen([INGOT, *words], cwd=self.folder, env=with_faults(**settings), text=True,
                                stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))

    def attempt(self, words: Words, **settings: object) -> tuple[int, str]:
        process = self.start(words, **settings)
        complaint = process.communicate(timeout=120)[1]
        return process.returncode, complaint

    def at_each_step(self, fault: str, before: Files, words: Words) -> Iterator[tuple[int, str]]:
        for step in itertools.count(1):
            self.restore(before)
            status, complaint = self.attempt((*words, "--threads", "1"), FAULT=fault, FAULT_STEP=step)
            if "(fault)" not in complaint:
                self.assertEqual(status, 0, complaint)
                return
            yield status, complaint

    def check_all_or_nothing(self, first: Words, second: Words, *entry_names: str) -> None:
        """`second` is exported over `first`."""
        self.ingot(*first)
        old = self.files()
        self.ingot(*second)
        new = self.files()
        entries = set(entry_names)
        self.assertTrue(entries and all(old[name] != new[name] for name in entries))

        for fault in "fill", "fail":
            failures = 0
            for status, complaint in self.at_each_step(fault, old, second):
                self.assertEqual(self.files(), new if status == 0 else old, complaint)
                self.assertEqual(status, "the disk is full" in complaint, complaint)
                failures += status
            self.assertGreater(failures, 2 * sum(old.get(name) != new[name] for name in new))

        outcomes = []
        for status, _ in self.at_each_step("interrupt", old, second):
            self.assertEqual(status, -signal.SIGINT)
            outcomes.append([old, new].index(self.files()))
        self.assertEqual(set(outcomes), {0, 1})

        for status, _ in self.at_each_step("kill", old, second):
            self.assertEqual(status, -signal.SIGKILL)
            left = {name: data for name, data in self.files().items() if not name.startswith(".ingot-")}
            self.assertLessEqual(old.keys() - entries, left.keys())
            if entries & left.keys():
                whole = [{name: data for name, data in files.items() if name in left or name not in entries}
                         for files in (old, new)]
                self.assertIn(left, whole)
            self.assertEqual(self.attempt(second)[0], 0)
            self.assertEqual(self.files(), new)
