"""The program opens optional libraries only when it calls them, and carries its own part of the C++ runtime."""

import subprocess
import unittest

from program import BUILD, ENVIRONMENT, INGOT, SAMPLE, ProgramTest

FAILING_NEW = BUILD / "tests/cli/libfailing_new.so"


@unittest.skipUnless(FAILING_NEW.exists(), "needs Linux and meshoptimizer, and no sanitizer")
class Libraries(ProgramTest):
    def run_with(self, variables, *words):
        return subprocess.run([INGOT, *words], cwd=self.folder, env=ENVIRONMENT | variables, capture_output=True,
                              text=True)

    def test_shipping_opens_no_optional_library(self):
        names = "astcenc|avif|crypto|deflate|jpeg|meshoptimizer|spng|utf8proc|webp|zstd"
        shipped = self.run_with({"LD_DEBUG": "files"}, "export", SAMPLE, "-o", "small.glb", "--ship")
        self.assertEqual(shipped.returncode, 0)
        self.assertNotRegex(shipped.stderr, rf"file=lib({names})\.so")
        self.assertIn("file=libmeshoptimizer.so", self.run_with({"LD_DEBUG": "files"}, "check", "small.glb").stderr)

    def test_an_exception_from_a_library_is_an_error(self):
        done = self.run_with({"LD_PRELOAD": str(FAILING_NEW)}, "info", SAMPLE, "--lods", "1")
        self.assertEqual(done.returncode, 1)
        self.assertIn("out of memory within meshoptimizer", done.stderr)


if __name__ == "__main__":
    unittest.main()
