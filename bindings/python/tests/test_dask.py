"""ingot.dask on a real cluster. Functions are defined within the tests, so that they travel by value."""

import json
import os
import shutil
import signal
import zipfile

import cluster
import ingot
from support import CORPUS, MODELS, SAMPLE, Case, run_program, triangle


class OnCluster(Case):
    def setUp(self):
        super().setUp()
        self.client = cluster.with_workers(2)
        self.art = self.folder / "art"
        (self.art / "parts").mkdir(parents=True)
        text, data = triangle("t.bin")
        (self.art / "parts/t.gltf").write_bytes(text)
        (self.art / "parts/t.bin").write_bytes(data)
        (self.art / "cut.glb").write_bytes(SAMPLE.read_bytes()[:5000])
        shutil.copy(SAMPLE, self.art)
        self.paths = [self.art / "sample.glb", self.art / "cut.glb", self.art / "parts/t.gltf"]

    def zipped(self):
        with zipfile.ZipFile(self.folder / "art.zip", "w") as archive:
            for file in self.art.rglob("*.*"):
                archive.write(file, file.relative_to(self.art))
        return [f"zip://{path.relative_to(self.art)}::{self.folder}/art.zip" for path in self.paths]

    def check(self, rows, **expected):
        for name, values in expected.items():
            found = [row["error"] and row["error"]["code"] if name == "codes" else row[name] for row in rows]
            self.assertEqual(found, values, rows)

    def test_every_row_comes_although_a_worker_is_killed(self):
        models = [*CORPUS.glob("real/**/*.gl*"), *MODELS.glob("**/*.gl*")]
        paths = sorted([*models, *self.paths, self.art / "absent.glb"], key=lambda path: path.name)
        expected = []
        for path in paths:
            try:
                expected.append(ingot.load(path).hash)
            except ingot.Error as error:
                expected.append(error.code.name.lower())
        fatal = next(value for value in expected[len(paths) // 2 :] if isinstance(value, int))
        marker, workers = self.folder / "killed", len(self.client.nthreads())

        def work(model):
            if model.hash == fatal and not marker.exists():
                marker.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return model.hash

        rows = ingot.dask.map(work, paths, client=self.client)
        self.assertEqual([row["file"] for row in rows], [str(path) for path in paths])
        self.assertEqual([row["result"] if row["ok"] else row["error"]["code"] for row in rows], expected)
        self.assertLessEqual({"file", "truncated"}, set(expected))
        self.assertEqual(len(self.client.nthreads()), workers - 1)

    def test_a_file_that_kills_every_worker_fails_alone(self):
        def work(model):
            if model.clip_count:
                os.kill(os.getpid(), signal.SIGKILL)
            return model.node_count

        def allow_failures(count, dask_scheduler=None):
            dask_scheduler.allowed_failures = count

        # Dask then gives up on a task at its first death: one for the file's batch, and one for the file.
        cluster.with_workers(3).run_on_scheduler(allow_failures, 0)
        self.addCleanup(self.client.run_on_scheduler, allow_failures, 3)
        rows = ingot.dask.map(work, self.paths[:1] + self.paths[2:] * 63)
        self.check(rows, codes=["worker"] + [None] * 63, result=[None] + [1] * 63)

    def test_limits_and_exceptions_are_rows(self):
        rows = ingot.dask.map(lambda model: model.clips[0].name, self.paths, limits={"vertices": 100})
        self.check(rows, codes=["limit", "truncated", "exception"], ok=[False] * 3)
        self.assertIn("IndexError", rows[2]["error"]["traceback"])
        self.check(ingot.dask.map(lambda model: model.nodes, self.paths[:1]), codes=["exception"])
        self.assertEqual(ingot.dask.map(lambda model: model, [SAMPLE])[0]["result"].hash, ingot.load(SAMPLE).hash)
        self.assertRaises(TypeError, ingot.dask.map, len, self.paths, limit=3)
        self.assertRaises(TypeError, ingot.dask.map, len, "art/*.glb")
        self.assertEqual(ingot.dask.map(len, []), [])

    def test_a_second_run_skips_what_is_done(self):
        calls = self.folder / "calls"

        def work(model):
            with calls.open("a") as log:
                log.write("x")
            return float(model.bounds.max[0])

        def run(paths=self.paths, **options):
            return ingot.dask.map(work, paths, journal=self.folder / "journal.db", **options)

        results = [row["result"] for row in run()]
        self.check(run(), skipped=[True, False, True], result=results, codes=[None, "truncated", None])
        self.assertEqual(calls.read_text(), "xx")
        os.utime(self.art / "parts/t.bin", (1e9, 1e9))
        self.check(run(), skipped=[True, False, False])
        self.check(run(space={"unit_scale": 2}), result=[2 * results[0], None, 2])
        self.check(run(key="new"), skipped=[False] * 3)
        urls = self.zipped()
        self.check(run(urls), skipped=[False] * 3, result=results)
        self.check(run(urls), skipped=[True, False, True], result=results)

    def test_audit(self):
        expected = json.loads(run_program("audit", self.paths[0], "--json"))
        rows = ingot.dask.audit(self.paths, journal=self.folder / "journal.db")
        self.assertEqual(rows[0], {"error": None, "skipped": False} | expected)
        self.check(rows, ok=[True, False, True], codes=[None, "truncated", None])
        self.check(ingot.dask.audit(self.paths, journal=self.folder / "journal.db"), skipped=[True, False, True])
        remote = ingot.dask.audit(self.zipped(), budget={"triangles": 10}, limits={"nodes": ingot.NO_LIMIT})
        self.check(remote, verdict=["over-budget", "refused", "ok"])
        self.assertEqual(remote[2]["file_bytes"], rows[2]["file_bytes"])
        self.check(ingot.dask.audit(self.paths[2:], budget="upload"), verdict=["over-budget"])
        with self.assertRaisesRegex(ValueError, '"triangle" is no budget'):
            ingot.dask.audit(self.paths, budget={"triangle": 10})

    def test_compile(self):
        def run(paths=self.paths, **options):
            return ingot.dask.compile(paths, self.folder / "out", process={"optimize": True}, **options)

        outputs = [f"{self.folder}/out/sample.ingot", None, f"{self.folder}/out/parts/t.ingot"]
        self.check(run(), output=outputs, skipped=[False] * 3, codes=[None, "truncated", None])
        run_program("compile", self.paths[0], "-o", self.folder / "a.ingot", "--optimize")
        self.assertEqual((self.folder / "a.ingot").read_bytes(), (self.folder / "out/sample.ingot").read_bytes())
        self.check(run(), skipped=[True, False, True])
        self.check(run(self.zipped()), output=outputs, skipped=[True, False, True])
        (self.art / "parts/t.bin").write_bytes(triangle()[1][:36] + bytes(24))
        (self.folder / "out/sample.ingot").write_text("someone's own notes")
        self.check(run(), skipped=[False] * 3, codes=["file", "truncated", None])
        self.check(run([self.art / "a.glb", self.art / "A.gltf"]), codes=["file", "file"], output=[None, None])
        self.assertRaisesRegex(ValueError, "not under", run, base=self.art / "parts")

    def test_compile_to_a_url(self):
        output = f"dir://out::file://{self.folder}"
        for skipped in (False, True):
            self.check(ingot.dask.compile(self.paths[2:], output, base=self.art), ok=[True], skipped=[skipped])
        self.assertEqual(ingot.load(self.folder / "out/parts/t.ingot").hash, ingot.load(self.paths[2]).hash)
