"""Holds posed geometry to the corpus's summaries, which do not depend on the order of vertices or triangles."""

import json

import numpy as np

import ingot
from support import CORPUS, Case, needs_corpus


def summarize(mesh):
    """Its arrays have a row for each axis, which NumPy sums far faster than a row for each triangle."""
    faces = mesh.faces.T.astype(np.intp)

    def corners(values):
        return [values.T.take(corner, axis=1) for corner in faces]

    origin = mesh.vertices[faces[0, 0]].astype(np.float64) if faces.size else np.zeros(3)
    a, b, c = corners(mesh.vertices - origin)
    u, v = b - a, c - a
    oriented = np.array([u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)]) / 2
    areas = np.sqrt((oriented**2).sum(0))
    area, middles = areas.sum(), (a + b + c) / 3
    summary = {"points": len(mesh.points), "lines": len(mesh.lines), "area": area}
    if area == 0:
        return summary
    mean = middles @ areas / area
    second = (9 * middles**2 + a**2 + b**2 + c**2) @ areas / 12 / area
    return summary | {
        "centroid": mean + origin,
        "spread": np.sqrt(np.maximum(0, second - mean**2)),
        "volume": (np.vdot(oriented, middles) - oriented.sum(1) @ mean) / 3,
        "front": oriented.sum(1) / area,
        "facing": np.vdot(sum(corners(mesh.normals)), oriented) / 3 / area,
        "uv": sum(corners(mesh.uvs)) @ areas / 3 / area,
    }


def tolerances(expected):
    size = np.linalg.norm(expected.get("spread", 0))
    place = 1e-3 * size + 1e-6 * np.linalg.norm(expected.get("centroid", 0))
    area, uv = expected.get("area", 0), 2e-3 * max(1, np.linalg.norm(expected.get("uv", 0)))
    exact = {"points": 0, "lines": 0, "area": 2e-3 * area, "centroid": place, "spread": place}
    return exact | {"volume": 1e-3 * area * size, "front": 5e-3, "facing": 1e-2, "uv": uv}


@needs_corpus
class RealFiles(Case):
    def test_posed_geometry(self):
        folder = CORPUS / "real"
        cases = [json.loads(line) for line in (folder / "expected.jsonl").read_text().splitlines()]
        self.assertGreater(len(cases), 200)
        for case in cases:
            with self.subTest(case["file"]):
                path = folder / case["file"]
                if "refused" in case:
                    self.assertRaisesRegex(ingot.Error, "(?i)" + case["refused"], self.load, path)
                    continue
                model = self.load(path)
                for pose in case["poses"]:
                    found = summarize(model.world_mesh(pose.get("clip"), pose.get("time"), normals=True, uvs=True))
                    allowed = tolerances(pose["shape"])
                    for name, value in pose["shape"].items():
                        np.testing.assert_allclose(found[name], value, rtol=0, atol=allowed[name], err_msg=name)

    @staticmethod
    def load(path):
        try:
            return ingot.load(path)
        except ingot.Error as error:
            error.file = ""  # The file's own name must not satisfy a pattern.
            raise
