"""Runs the examples of docs/python.md, in order, as one session in a folder that has the sample model."""

import contextlib
import doctest
import re
import shutil

import dask

import cluster
from support import ROOT, SAMPLE, Case


class Examples(Case):
    def test_run_and_print_what_the_page_says(self):
        page = ROOT / "docs/python.md"
        self.assertNotIn("```python", page.read_text(), "an example must be a pycon block, so that it is run")
        (self.folder / "art").mkdir()
        for name in ("robot.glb", "art/robot.glb"):
            shutil.copy(SAMPLE, self.folder / name)
        (self.folder / "art/broken.glb").write_bytes(SAMPLE.read_bytes()[:5000])
        cluster.with_workers(1)
        session = doctest.DocTestParser().get_doctest(re.sub("```.*", "", page.read_text()), {}, "", str(page), 0)
        with contextlib.chdir(self.folder), dask.config.set(scheduler_address=cluster.ADDRESS):
            failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session)
        self.assertEqual(failed, 0)
        self.assertGreater(attempted, 30)
