"""The writers. The files of one export are published together or not at all, by the C library."""

import io
import posixpath
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from . import raw
from ._calls import Call, encode
from ._files import Source
from ._library import api
from ._options import fill
from ._surface import set_pose
from ._views import Handle
from .enums import OutputFlag, Severity
from .records import ModelFields, Report, ReportEntry

# Writes to a sink, and returns whether that succeeded.
Writer = Callable[[raw.ingot_sink], object]


def publish(call: Call, path: str | Path, write: Writer) -> None:
    output = raw.ingot_output()
    call.check(api.ingot_output_open(output, encode(path), OutputFlag.REPLACE | OutputFlag.MAKE_FOLDERS, call.error))
    is_complete = False
    try:
        is_complete = bool(write(api.ingot_output_sink(output))) and not call.exception
    finally:
        is_published = api.ingot_output_close(output, is_complete, call.error)
    call.check(is_published)


def collect(call: Call, write: Writer) -> bytes:
    stream = io.BytesIO()
    call.check(write(call.sink(stream.write)))
    return stream.getvalue()


class Export:
    """One model on its way into one format. `report` then has what the format changed or lost."""

    def __init__(self, model: ModelFields, clip: int | str | None, time: float | None, options: Mapping[str, Any]):
        self.model, self.clip, self.time, self.options = model, clip, time, options
        self.call = Call()
        self.report: list[ReportEntry] = []

    def to_bytes(self, extension: str) -> bytes:
        if extension not in ("glb", "ingot", "obj"):
            raise ValueError(f"the format is {extension!r}; those that are one file are 'glb', 'ingot' and 'obj'")
        if extension != "glb":
            return collect(self.call, self._writer(extension))
        gltf = self._convert_to_gltf("model.glb")
        return collect(self.call, lambda sink: api.ingot_gltf_write(gltf.raw, 0, sink, self.call.error))

    def save(self, target: Source) -> None:
        if not target.system:
            return self._save_locally(Path(target.path))
        folder, name = posixpath.split(target.path)
        with tempfile.TemporaryDirectory(prefix="ingot-") as scratch:
            self._save_locally(Path(scratch, name))
            target.system.makedirs(folder, exist_ok=True)
            # The file that names the others goes last.
            for file in sorted(Path(scratch).iterdir(), key=lambda file: file.name == name):
                target.system.put_file(str(file), posixpath.join(folder, file.name))

    def _save_locally(self, path: Path) -> None:
        extension, call = path.suffix.lower().removeprefix("."), self.call
        if extension == "ingot":
            publish(call, path, self._writer(extension))
        elif extension == "obj":
            self._save_obj(path)
        elif extension in ("glb", "gltf"):
            gltf = self._convert_to_gltf(path.name)
            call.check(api.ingot_gltf_save(gltf.raw, encode(path.parent), None, call.error))
        elif extension in ("cnj", "xnb", "cnb"):
            files = self._convert_to_xna(path.stem, extension)
            call.check(api.ingot_cnj_save(files.raw, encode(path.parent), None, call.error))
        else:
            raise ValueError(f"{path} must end in .glb, .gltf, .ingot, .obj, .cnj, .xnb or .cnb")

    def warnings(self) -> list[str]:
        entries = [entry for entry in self.report if entry.severity == Severity.WARNING]
        return [": ".join(part for part in (entry.code, entry.subject, entry.message) if part) for entry in entries]

    def _fill(self, struct: Any) -> Any:
        if hasattr(struct, "pose"):
            set_pose(self.call, struct, self.model, self.clip, self.time)
        elif self.clip is not None or self.time is not None:
            raise ValueError("only OBJ holds one frame of a clip")
        return fill(self.call, struct, self.options)

    def _writer(self, extension: str) -> Writer:
        write = api.ingot_export_obj if extension == "obj" else api.ingot_write_artifact
        options = self._fill(raw.ingot_obj_options() if extension == "obj" else raw.ingot_artifact_options())
        return lambda sink: write(self.model._raw, options, sink, self.call.error)

    def _save_obj(self, path: Path) -> None:
        options, mtl = self._fill(raw.ingot_obj_options()), None
        if options.mtl_name:
            address = api.ingot_mtl_convert(self.model._raw, options, self.call.error)
            mtl = self.call.take(address, raw.ingot_mtl, "ingot_mtl_free", self.model)
            self.report += Report(mtl.raw.report, mtl).entries
        materials = mtl.raw if mtl else None
        self.call.check(api.ingot_obj_save(self.model._raw, options, materials, encode(path), self.call.error))

    def _convert_to_gltf(self, name: str) -> Handle:
        options = self._fill(raw.ingot_gltf_options())
        address = api.ingot_gltf_convert(self.model._raw, encode(name), options, self.call.error)
        gltf = self.call.take(address, raw.ingot_gltf, "ingot_gltf_free", self.model)
        self.report += Report(gltf.raw.report, gltf).entries
        return gltf

    def _convert_to_xna(self, name: str, extension: str) -> Handle:
        options = self._fill(raw.ingot_xnb_options() if extension == "xnb" else raw.ingot_cnj_options())
        convert = getattr(api, f"ingot_{extension}_convert")
        address = convert(self.model._raw, encode(name), options, self.call.error)
        files = self.call.take(address, raw.ingot_cnj, "ingot_cnj_free")
        for file in (raw.ingot_cnj_file * files.raw.file_count).from_address(files.raw.files):
            self.report += Report(file.report, files).entries
        return files
