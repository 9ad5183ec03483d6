"""Installs the build in INGOT_BUILD, and uses it from outside the checkout as its users would."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = Path(os.environ["INGOT_BUILD"])
STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror"]


def run(*command: str | Path, **environment: str) -> str:
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    if done.returncode:
        raise AssertionError(f"{shlex.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def symbols(*arguments: str | Path) -> set[str]:
    """The functions and data that a library defines for others."""
    lines = [line.split() for line in run("nm", "--defined-only", "--extern-only", *arguments).splitlines()]
    return {words[2] for words in lines if len(words) == 3}


class Outside(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        shutil.copytree(HERE / "consumer", cls.folder / "consumer")
        shutil.copy(HERE / "frozen/draw_calls.c", cls.folder / "consumer")

    def build_consumer(self, *options: str) -> Path:
        build = self.folder / self.id()
        run("cmake", "-S", self.folder / "consumer", "-B", build, *options)
        run("cmake", "--build", build, "-j", str(os.cpu_count()))
        return build

    def assert_lists_the_sample(self, program: Path, **environment: str) -> None:
        lines = run(program, BUILD / "sample.glb", **environment).splitlines()
        self.assertEqual(len(lines), 7)
        self.assertRegex(lines[-1], r"^Robot: \d+ indices of \d+ vertices, material Glow, at \(0, 0, 0\), skinned$")


class Installed(Outside):
    prefix: Path
    lib: Path

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        run("cmake", "--install", BUILD, "--prefix", cls.folder / "first")
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved")
        cls.lib = next(cls.prefix.rglob("libingot.a")).parent

    def flags(self, *arguments: str) -> list[str]:
        return shlex.split(run("pkg-config", "--cflags", *arguments, PKG_CONFIG_PATH=str(self.lib / "pkgconfig")))

    def test_cmake_package(self) -> None:
        build = self.build_consumer(f"-DCMAKE_PREFIX_PATH={self.prefix}")
        (abi,) = re.findall(r"#define INGOT_ABI_VERSION (\d+)", (ROOT / "include/ingot/base.h").read_text())
        for name, is_shared in (("with_static", False), ("with_plugin", False), ("with_shared", True)):
            self.assert_lists_the_sample(build / name)
            self.assertEqual(f"[libingot.so.{abi}]" in run("readelf", "-d", build / name), is_shared)

    def test_pkg_config(self) -> None:
        source, program = self.folder / "consumer/draw_calls.c", self.folder / "program"
        run("cc", source, "-o", program, *self.flags("--libs", "ingot"))
        self.assert_lists_the_sample(program, LD_LIBRARY_PATH=str(self.lib))
        static = ["-l:libingot.a" if flag == "-lingot" else flag for flag in self.flags("--libs", "--static", "ingot")]
        run("cc", source, "-o", program, *static)
        self.assert_lists_the_sample(program)

    def test_frozen_examples_still_build(self) -> None:
        packages = [path.stem for path in (self.lib / "pkgconfig").iterdir()]
        for source in sorted((HERE / "frozen").glob("*.c")):
            if "ingot_gl" in packages or not source.name.startswith("gl_"):
                flags = self.flags("--libs", *packages)
                run("cc", "-std=c11", *STRICT, source, "-o", self.folder / source.stem, *flags, "-lm")

    def test_headers_stand_alone_in_c99_and_cpp(self) -> None:
        headers = sorted((self.prefix / "include/ingot").iterdir())
        self.assertEqual([path.name for path in headers], sorted(os.listdir(ROOT / "include/ingot")))
        run("cc", "-std=c99", *STRICT, "-fsyntax-only", "-x", "c", *headers)
        run("c++", "-std=c++11", *STRICT, "-fsyntax-only", "-x", "c++", *headers)

    def test_shared_libraries_export_just_the_declared_functions(self) -> None:
        declared = set()
        for header in (self.prefix / "include/ingot").iterdir():
            if header.stem not in ("gl", "compile") or any(self.lib.glob(f"libingot_{header.stem}*.so")):
                declared |= set(re.findall(r"^INGOT_API [^(]*?(\w+)\(", header.read_text(), re.MULTILINE))
        exported = [name for library in self.lib.glob("*.so") for name in symbols("-D", library)]
        self.assertCountEqual(exported, declared)
        self.assertEqual([name for name in exported if not re.match("ingot_[a-z]", name)], [])

    def test_static_libraries_define_only_prefixed_names(self) -> None:
        defined = symbols(*self.lib.glob("*.a"))
        self.assertIn("ingot_load_file", defined)
        # The compiler makes the DW.ref names for a catch clause. They are weak, and no program can spell them.
        self.assertEqual([name for name in defined if not name.startswith(("ingot_", "DW.ref."))], [])

    def test_the_core_needs_no_libdraco_and_cpp_only_to_catch_what_meshoptimizer_throws(self) -> None:
        needs = run("nm", "--undefined-only", "--print-file-name", self.lib / "libingot.a").splitlines()
        needs_cpp = {line.split(":")[-2] for line in needs if re.search(r"\b(_Z|__cxa_|__gxx_)", line)}
        self.assertEqual(needs_cpp - {"bad_alloc.cpp.o"}, set())
        self.assertNotIn("draco", (self.lib / "pkgconfig/ingot.pc").read_text())

    def test_program_manual_and_completion(self) -> None:
        self.assertRegex(run(self.prefix / "bin/ingot", "check", BUILD / "sample.glb"), "^ok ")
        self.assertIn(r"\-\-unit\-scale", (self.prefix / "share/man/man1/ingot.1").read_text())
        for path in ("bash-completion/completions/ingot.bash", "fish/vendor_completions.d/ingot.fish"):
            self.assertIn("unit-scale", (self.prefix / "share" / path).read_text())

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps") and shutil.which("file"), "needs dpkg-dev and file")
    def test_debian_package(self) -> None:
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder / "deb")
        (package,) = (self.folder / "deb").glob("ingot_*.deb")
        self.assertIn("libc6", run("dpkg-deb", "--field", package, "Depends"))
        run("dpkg-deb", "--extract", package, self.folder / "root")
        self.assertRegex(run(self.folder / "root/usr/bin/ingot", "--version"), r"^ingot \d")


class Fetched(Outside):
    fetching: str

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        repository = cls.folder / "ingot"
        shutil.copytree(ROOT, repository, ignore=shutil.ignore_patterns(".*", "build", "build-*", "node_modules"))
        for command in ("init -b main", "add .", "-c user.name=test -c user.email= commit --no-gpg-sign -m Copy"):
            run("git", "-C", repository, *command.split())
        cls.fetching = f"-DREPOSITORY={repository.as_uri()}"

    def test_builds_only_the_library(self) -> None:
        build = self.build_consumer(self.fetching, "-DCMAKE_C_FLAGS=-ffast-math")
        self.assert_lists_the_sample(build / "with_static")
        self.assert_lists_the_sample(build / "with_plugin")
        made = [p for p in (build / "_deps/ingot-build").rglob("*") if p.is_file() and "CMakeFiles" not in p.parts]
        self.assertEqual([p.name for p in made if p.suffix == ".a" or os.access(p, os.X_OK)], ["libingot.a"])

    def test_needs_no_system_package(self) -> None:
        """With the system's headers hidden, xxHash is fetched, and meshoptimizer is the project's own target."""
        cache = dict(re.findall(r"^(\w+):\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE))
        if not Path(cache.get("INGOT_MESHOPTIMIZER_LIBRARY", "")).is_file():
            self.skipTest("needs meshoptimizer")
        headers = {name: Path(cache[f"INGOT_{name.upper()}_INCLUDE_DIR"]) for name in ("xxhash", "meshoptimizer")}
        for name, folder in headers.items():
            (self.folder / name).mkdir()
            shutil.copy(folder / f"{name}.h", self.folder / name)
        build = self.build_consumer(
            self.fetching,
            "-DCMAKE_IGNORE_PATH=" + ";".join(map(str, headers.values())),
            f"-DFETCHCONTENT_SOURCE_DIR_XXHASH={self.folder / 'xxhash'}",
            f"-DOWN_HEADERS={self.folder / 'meshoptimizer'}",
            f"-DOWN_LIBRARY={cache['INGOT_MESHOPTIMIZER_LIBRARY']}",
        )
        included = "".join(path.read_text() for path in build.rglob("*.o.d"))
        for name in headers:
            self.assertIn(f"{self.folder / name / name}.h", included)
        self.assertIn("indices", run(build / "with_plugin", ROOT / "tests/compatibility/models/meshopt/meshopt.gltf"))


if __name__ == "__main__":
    unittest.main()
