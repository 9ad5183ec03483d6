"""Whatever happens to an export of many files or to the disk, no reader finds a mix of two exports."""

import base64
import errno
import json
import os
import signal
import struct
import subprocess
import unittest

from fault_testing import FaultTest


class ManyFiles(FaultTest):
    def export(self, node_count: int, scale: str) -> tuple[str, ...]:
        source = self.write_model(f"{node_count}.gltf", nodes=[{"mesh": 0}] * node_count,
                                  scenes=[{"nodes": list(range(node_count))}])
        return "export", source, "-o", "out/a.cnj", "--unit-scale", scale

    def write_rig(self) -> str:
        """A triangle on a joint that a clip moves, and one without a skin."""
        model = json.loads((self.folder / self.write_model()).read_text())
        data = bytes(12) + struct.pack("<4f", 1, 0, 0, 0) * 3
        model["buffers"].append({"byteLength": 60, "uri": "data:;base64," + base64.b64encode(data).decode()})
        model["bufferViews"] += [{"buffer": 1, "byteLength": 12}, {"buffer": 1, "byteOffset": 12, "byteLength": 48}]
        model["accessors"] += [{"bufferView": view, "componentType": component, "count": count, "type": kind}
                               for view, component, count, kind in
                               [(1, 5121, 3, "VEC4"), (2, 5126, 3, "VEC4"), (2, 5126, 1, "SCALAR"),
                                (2, 5126, 1, "VEC3")]]
        model["meshes"].append({"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]})
        clip = {"samplers": [{"input": 3, "output": 4}],
                "channels": [{"sampler": 0, "target": {"node": 2, "path": "translation"}}]}
        return self.write_model(**model | {
            "nodes": [{"mesh": 0}, {"mesh": 1, "skin": 0}, {}], "scenes": [{"nodes": [0, 1, 2]}],
            "skins": [{"name": "rig", "joints": [2]}], "animations": [clip]})

    def test_a_model_that_gains_files(self) -> None:
        self.check_all_or_nothing(self.export(1, "1"), self.export(2, "2"), "a.cnj")

    def test_several_models_and_a_clip(self) -> None:
        export = ("export", self.write_rig(), "-o", "out/a.cnj")
        self.check_all_or_nothing(export, (*export, "--unit-scale", "2"), "a_static.cnj", "a_rig.cnj")

    def test_a_file_system_without_links(self) -> None:
        self.ingot(*self.export(2, "2"))
        new = self.files()
        self.ingot(*self.export(2, "1"))
        self.assertEqual(self.attempt(self.export(2, "2"), FAULT_CALL="link", FAULT_ERRNO=errno.EPERM)[0], 0)
        self.assertEqual(self.files(), new)

    def test_two_exports_at_once(self) -> None:
        """One is stopped at each step in turn while the other runs, or waits for it."""
        exports, sets = [self.export(2, "1"), self.export(2, "2")], []
        for export in exports:
            self.ingot(*export)
            sets.append(self.files())
        for step in range(1, 1000):
            first = self.start((*exports[0], "--threads", "1"), FAULT="stop", FAULT_STEP=step)
            if os.waitid(os.P_PID, first.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT).si_code != os.CLD_STOPPED:
                first.communicate()
                break
            second = self.start(exports[1])
            try:
                second.wait(0.1)
            except subprocess.TimeoutExpired:
                pass
            first.send_signal(signal.SIGCONT)
            for process in first, second:
                complaint = process.communicate(timeout=120)[1]
                self.assertEqual(process.returncode, 0, complaint)
            self.assertIn(self.files(), sets)
        self.assertGreater(step, 20)


if __name__ == "__main__":
    unittest.main()
