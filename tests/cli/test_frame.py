"""What all commands share: usage, options, errors, help and the terminal."""

import os
import pty
import re
import subprocess
import unittest
from contextlib import suppress

from program import ENVIRONMENT, INGOT, IS_WINDOWS, SAMPLE, TRIANGLE, ProgramTest

HOSTILE = "a\x1b[2J\x07\x9b\u202e\nb"


class Usage(ProgramTest):
    def test_wrong_usage_exits_2_and_says_why(self) -> None:
        cases = {
            "": "Commands",
            "inof m.gltf": "Did you mean 'info'",
            "m.gltf": "ingot info m.gltf",
            "info": "operand is missing",
            "info a b": "'b' is one operand too many",
            "info m --stict": "Did you mean --strict",
            "info m --nonsense": "info has no option --nonsense",
            "extensions --strict": "no option --strict",
            "info m --json=1": "takes no value",
            "info m --scene": "needs a value",
            "info m --scene -1": "whole number",
            "info m --scene 4294967295": "whole number",
            "info m --threads 2x": "whole number",
            "info m --axes x,x,y": "once each",
            "info m --engine source": "unity, unreal, blender or godot",
            "info m --unit-scale 0": "above 0",
            "info m --unit-scale nan": "takes a number",
            "info m --unit-scale 1e39": "takes a number",
            "info m --origin 1,2": "3 numbers",
            "info m --crease-angle 181": "0 to 180",
            "info m --tangents need": "needed|never|always",
            "info m --max-nodes 0": "above 0",
            "info m --max-nodes 1KB": "such as",
            "info m --max-memory 17179869184G": "such as",
            "bench m --runs 0": "from 1",
            "help nothing": "no command",
        }
        for line, complaint in cases.items():
            with self.subTest(line):
                done = self.ingot(*line.split(), status=2)
                self.assertIn(complaint, done.stderr)
                self.assertEqual(done.stdout, "")

    def test_every_command_has_help(self) -> None:
        commands = re.findall(r"^  ([a-z]+)  +[A-Z]", self.ingot("--help").stdout, re.MULTILINE)
        self.assertLessEqual({"bench", "check", "dump", "export", "extensions", "info"}, set(commands))
        for command in commands:
            text = self.ingot(command, "--help").stdout
            self.assertIn(f"Usage\n  ingot {command} ", text)
            self.assertEqual(text, self.ingot("help", command).stdout)
        self.assertIn("--max-primitive-instances N", self.ingot("help", "limits").stdout)

    def test_operands_after_two_dashes(self) -> None:
        self.assertEqual(self.info("--", self.write_model("--odd.gltf"))["file"], "--odd.gltf")

    def test_bash_completion(self) -> None:
        script = self.ingot("help", "--as", "bash").stdout
        cases = {"che": "check", "info --uni": "--unit-scale", "info --tangents ne": "needed never", "info mod": ""}
        for line, expected in cases.items():
            trial = f'COMP_WORDS=(ingot {line}); COMP_CWORD={len(line.split())}; _ingot; echo "${{COMPREPLY[*]}}"'
            self.assertEqual(subprocess.check_output(["bash", "-c", script + trial], text=True).strip(), expected)


class ImportOptions(ProgramTest):
    def test_space(self) -> None:
        model = self.write_model()
        bounds = self.info(model, "--axes=z,-x,y", "--unit-scale", "10")["bounds"]
        self.assertEqual(bounds, {"min": [0, -10, 0], "max": [0, 0, 20]})
        self.assertEqual(self.info(model, "--origin", "1,2,-3")["bounds"], {"min": [-1, -2, 3], "max": [0, 0, 3]})

    def test_other_options_override_an_engine(self) -> None:
        model = self.write_model()
        self.assertEqual(self.info(model, "--engine", "unreal")["bounds"]["max"], [100, 0, 200])
        self.assertEqual(self.info(model, "--unit-scale", "1", "--engine", "unreal")["bounds"]["max"], [1, 0, 2])
        for engine, parts in (
            (["unity"], ["--axes", "unity", "--uv-origin", "bottom-left"]),
            (["unity", "--uv-origin", "top-left"], ["--axes", "unity"]),
        ):
            self.assertEqual(self.info(model, "--engine", *engine)["hash"], self.info(model, *parts)["hash"])

    def test_scene(self) -> None:
        nodes = [{"mesh": 0}, {"mesh": 0, "translation": [5, 0, 0]}]
        model = self.write_model(scene=1, scenes=[{"nodes": [0]}, {"nodes": [1]}], nodes=nodes)
        self.assertEqual(self.info(model)["bounds"]["min"][0], 5)
        self.assertEqual(self.info(model, "--scene", "0")["bounds"]["min"][0], 0)
        self.assertIn("scene", self.ingot("info", model, "--scene", "2", status=1).stderr)

    def test_root_and_self_contained(self) -> None:
        (self.folder / "shared.bin").write_bytes(TRIANGLE)
        model = self.write_model("inner/model.gltf", buffers=[{"byteLength": 36, "uri": "../shared.bin"}])
        self.assertRegex(self.ingot("info", model, status=1).stderr, r"^inner/model.gltf: /buffers/0\S*: .*--root")
        self.assertEqual(self.info(model, "--root", ".")["counts"]["triangles"], 1)
        self.ingot("info", model, "--root", ".", "--self-contained", status=1)

    def test_limits_are_raised_by_the_flag_that_the_error_names(self) -> None:
        self.assertIn("--max-node-depth", self.ingot("info", SAMPLE, "--max-node-depth", "2", status=1).stderr)
        self.assertIn("--max-input-bytes", self.ingot("info", SAMPLE, "--max-input-bytes", "100K", status=1).stderr)
        self.ingot("info", SAMPLE, "--max-input-bytes", "2M", "--max-node-depth", "none")

    def test_claim(self) -> None:
        names = ["ACME_one", "ACME_two"]
        model = self.write_model(extensionsUsed=names, extensionsRequired=names)
        self.assertIn("ACME_two", self.ingot("info", model, "--claim", "ACME_one", status=1).stderr)
        self.ingot("info", model, "--claim", "ACME_one", "--claim", "ACME_two")

    def test_only_some_options_change_the_hash(self) -> None:
        usual = self.info(SAMPLE)["hash"]
        for line in ("--threads 1", "--threads 3", "--map", "--portable", "--strict"):
            self.assertEqual(self.info(SAMPLE, *line.split())["hash"], usual, line)
        changing = ["--tangents never", "--tangents always", "--uv-origin bottom-left", "--max-influences 1"]
        changing += ["--max-joints-per-draw 4", "--skip-images", "--keep-accessors"]
        hashes = {usual, *(self.info(SAMPLE, *line.split())["hash"] for line in changing)}
        self.assertEqual(len(hashes), len(changing) + 1)
        model = self.write_model()
        self.assertNotEqual(self.info(model, "--crease-angle", "30")["hash"], self.info(model)["hash"])


class Output(ProgramTest):
    def on_terminal(self, *arguments: str, **environment: str) -> str:
        ours, theirs = pty.openpty()
        variables = ENVIRONMENT | {"TERM": "xterm", "NO_COLOR": ""} | environment
        text = b""
        with subprocess.Popen([INGOT, *arguments], cwd=self.folder, env=variables, stdout=theirs, stderr=theirs):
            os.close(theirs)
            with suppress(OSError):
                while chunk := os.read(ours, 65536):
                    text += chunk
        os.close(ours)
        # Wine's console passes escape sequences on as text, among its own for the cursor.
        return re.sub(r"\x1b\[(\?25[hl]|K|\d*C)", "", text.decode()) if IS_WINDOWS else text.decode()

    def test_colour_only_on_a_terminal(self) -> None:
        model = self.write_model()
        self.assertIn("\x1b[32mok", self.on_terminal("check", model))
        self.assertNotIn("\x1b", self.on_terminal("check", model, NO_COLOR="1").replace("\x1b[K", ""))
        self.assertEqual(self.ingot("check", model).stdout, "ok       model.gltf\n")

    @unittest.skipIf(IS_WINDOWS, "no file can have such a name")
    def test_names_cannot_drive_the_terminal(self) -> None:
        named = {"nodes": [{"mesh": 0, "name": HOSTILE}], "materials": [{"name": HOSTILE}], "extensionsUsed": [HOSTILE]}
        self.write_model(f"{HOSTILE}.gltf", **named)
        self.write_model("refused.gltf", extensionsUsed=[HOSTILE], extensionsRequired=[HOSTILE])
        (self.folder / os.fsdecode(b"\xff\xc2.glb")).write_text("")
        runs = [self.ingot("info", f"{HOSTILE}.gltf"), self.ingot("check", ".", status=1)]
        runs += [self.ingot("info", "refused.gltf", status=1), self.ingot("info", f"--{HOSTILE}", status=2)]
        for done in runs:
            self.assertNotRegex(done.stdout + done.stderr, "[\x1b\x07\x9b\u202e]|\nb")
        self.assertIn(r"a\u001b[2J\u0007\u009b\u202e\u000ab", runs[0].stdout)
        self.assertIn(r"\xff\xc2.glb", runs[1].stdout)
        self.assertEqual(self.info(f"{HOSTILE}.gltf")["extensions"], [HOSTILE])

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_failed_write_fails_the_command(self) -> None:
        for words in ["info"], ["dump"], ["check", str(SAMPLE)]:
            with open("/dev/full", "wb") as full:
                done = subprocess.run([INGOT, *words, SAMPLE], env=ENVIRONMENT, stdout=full, stderr=subprocess.PIPE)
            self.assertEqual(done.returncode, 1)
            cause = b"" if IS_WINDOWS else b"No space left on device"
            self.assertIn(b"cannot write to standard output: " + cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
