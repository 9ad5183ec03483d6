"""Loading, and all that can be done with a model."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _drawing, _surface, raw
from ._calls import Call, Error, IngotWarning, encode, warn
from ._files import Source
from ._library import MissingLibrary, api
from ._options import NO_LIMIT, HostOptions, LoadOptions, ProcessOptions, SaveOptions, fill, member, unsigned
from ._saving import Export
from ._views import Handle, array, matrices, text, texts
from .enums import GlEnvironment, GlPass, MaterialFeature, Severity, TextureRole, Topology
from .records import ModelFields, ReportEntry

if TYPE_CHECKING:
    import trimesh

Clip = int | str | None
Pixels = NDArray[np.uint8] | NDArray[np.uint16]


def load(
    source: str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO, **options: Unpack[LoadOptions]
) -> Model:
    """Loads glTF, GLB, VRM, an ingot artifact or CNJ, from a path, an fsspec URL, bytes or a file. Raises `Error`.

    The options are the fields of the C `ingot_load_options`. `limits` is a dict, and `space` a dict, an engine such as
    "unity", or axes such as "z,-x,y". Bytes or an open file may refer to others only if there is a `base_folder`.
    """
    if isinstance(source, (str, os.PathLike)):
        call = Call(os.fspath(source))
        file = Source(call.file, options.get("storage_options"))
        return load_file(call, file, file.load_options(call, options))
    call, data = Call(), np.frombuffer(source.read() if hasattr(source, "read") else source, np.uint8)
    struct = fill(call, raw.ingot_load_options(), options)
    address = api.ingot_load_memory(data.ctypes.data, data.size, struct, call.error)
    return Model._take(call, address, data if struct.map_files else None)


def load_file(call: Call, file: Source, options: raw.ingot_load_options) -> Model:
    return Model._take(call, api.ingot_load_file(encode(file.path), options, call.error))


def _unpickle(artifact: bytes, limits: Any) -> Model:
    return load(artifact, map_files=True, limits=limits | {"input_bytes": NO_LIMIT})


def _pixels(handle: Handle, pixels: Any) -> Pixels:
    level = raw.ingot_pixel_level.from_address(pixels.levels)
    shape = (level.height, level.width, 4)
    if pixels.bit_depth == 16:
        return array(handle, level.data, shape, np.uint16)
    return array(handle, level.data, shape, np.uint8)


class Model(ModelFields):
    """A loaded model, with the fields of the C `ingot_model`. It never changes, and any thread may use it.

    Its arrays are read-only views, which keep it alive. Matrices are 4 x 4 for column vectors, so that the translation
    is `matrix[:3, 3]`. An index that refers to nothing is `ingot.NONE`.

    A method that takes `clip`, a name or an index, poses the model at `time`: seconds on the clip's own time line, by
    default its start. Without a clip the model is at rest, with its skins and default morph weights applied.
    """

    __slots__ = ("__weakref__",)

    @classmethod
    def _take(cls, call: Call, address: int | None, borrowed: object = None) -> Model:
        handle = call.take(address, raw.ingot_model, "ingot_free", borrowed)
        return cls(handle.raw, handle)

    @property
    def hash(self) -> int:
        """The same for the same input and options, on every machine."""
        return int(api.ingot_model_hash(self._raw))

    def world_mesh(
        self,
        clip: Clip = None,
        time: float | None = None,
        *,
        normals: bool = False,
        uvs: bool = False,
        colors: bool = False,
        **host: Unpack[HostOptions],
    ) -> _surface.WorldMesh:
        """All that the scene shows, as vertices and faces in world space."""
        call = Call()
        options = fill(call, raw.ingot_world_mesh_options(normals=normals, uvs=uvs, colors=colors), host)
        _surface.set_pose(call, options, self, clip, time)
        address = api.ingot_world_mesh_create(self._raw, options, call.error)
        return _surface.world_mesh(call.take(address, raw.ingot_world_mesh, "ingot_world_mesh_free"))

    def world_matrices(self, clip: Clip = None, time: float | None = None) -> NDArray[np.float32]:
        """Every node's place in the world, joints among them: node_count x 4 x 4."""
        pose = _surface.pose(self, clip, time)
        return matrices(pose, pose.raw.world, (self.node_count,))

    def sample_points(
        self,
        count: int,
        seed: int = 0,
        *,
        clip: Clip = None,
        time: float | None = None,
        textures: bool = True,
        **host: Unpack[HostOptions],
    ) -> _surface.SurfacePoints:
        """Points spread uniformly over the surface, with normals and colours.

        A seed gives the same points on every machine, and a larger count only adds to them. Without `textures`, no
        image is decoded, which is much faster.
        """
        call = Call()
        options = fill(call, raw.ingot_surface_options(skip_textures=not textures), host)
        _surface.set_pose(call, options, self, clip, time)
        count, seed = unsigned("count", count), unsigned("seed", seed, 64)
        address = api.ingot_sample_surface(self._raw, count, seed, options, call.error)
        handle = call.take(address, raw.ingot_surface_points, "ingot_surface_points_free")
        for warning in texts(handle.raw.warnings, handle.raw.warning_count):
            warn(f"taken as white: {warning}")
        return _surface.surface_points(handle)

    def _decode_options(self, call: Call, bit_depth: int, host: Mapping[str, Any]) -> Any:
        options = raw.ingot_decode_options(bit_depth=unsigned("bit_depth", bit_depth))
        options.memory_limit = self.limits.memory if self.limits else 0
        return fill(call, options, host)

    def decode_image(self, image: int | str, *, bit_depth: Literal[8, 16] = 8, **host: Unpack[HostOptions]) -> Pixels:
        """One of `images`, by index or name, as height x width x 4 RGBA from the top row down."""
        call = Call()
        options = self._decode_options(call, bit_depth, host)
        address = api.ingot_decode_image(self.images[image]._raw, options, call.error)
        if not address and not call.error.location:
            call.error.location = b"/images/%d" % self.images.find(image)
        handle = call.take(address, raw.ingot_pixels, "ingot_pixels_free")
        return _pixels(handle, handle.raw)

    def decode_images(self, *, bit_depth: Literal[8, 16] = 8, **host: Unpack[HostOptions]) -> list[Pixels | None]:
        """Each of `images`, decoded in parallel. None for one that no material uses, or that fails with a warning."""
        call = Call()
        address = api.ingot_decode_images(self._raw, self._decode_options(call, bit_depth, host), call.error)
        handle = call.take(address, raw.ingot_pixel_set, "ingot_pixel_set_free")
        images = (raw.ingot_pixels * self.image_count).from_address(handle.raw.images or 0)
        for index, image in enumerate(images):
            if image.failure:
                warn(f"/images/{index}: {text(image.message)}")
        return [_pixels(handle, image) if image.level_count else None for image in images]

    def texture(self, material: int | str, role: TextureRole | str = "base_color") -> Pixels | None:
        """The decoded image that a material has in a role such as "normal", or None if it has none."""
        wanted = member(TextureRole, role)
        slot = next((slot for slot in self.materials[material].slots if slot.role == wanted), None)
        return self.decode_image(slot.image) if slot and slot.image != raw.INGOT_NONE else None

    def process(
        self, *, clip_libraries: Iterable[Model] = (), retarget: bool = False, **options: Unpack[ProcessOptions]
    ) -> Model:
        """A new model, after the steps that the fields of the C `ingot_process_options` name, such as `optimize=True`.

        The clips of `clip_libraries` are appended, bound by name; `retarget` adapts them to this skeleton.
        """
        call = Call()
        struct = fill(call, raw.ingot_process_options(), options)
        models = list(clip_libraries)  # Nothing else may be keeping them alive.
        libraries = [raw.ingot_clip_library(call.keep(each._raw), retarget=retarget) for each in models]
        if libraries:
            struct.clip_libraries = call.keep((raw.ingot_clip_library * len(libraries))(*libraries))
            struct.clip_library_count = len(libraries)
        return self._take(call, api.ingot_process(self._raw, struct, call.error), self._owner.borrowed)

    def save(
        self, path: str | os.PathLike[str], clip: Clip = None, time: float | None = None, **options: Unpack[SaveOptions]
    ) -> list[ReportEntry]:
        """Writes the format that the extension of a path or an fsspec URL names, replacing what is there.

        A clip is for OBJ only, as is `mtl_name`, which has its materials and their images written beside it.
        Returns what the format changed or lost. The warnings among that are also given as `IngotWarning`.
        """
        target = Source(os.fspath(path), options.pop("storage_options", None))
        export = Export(self, clip, time, options)
        export.save(target)
        for message in export.warnings():
            warn(message)
        return export.report

    def to_bytes(
        self,
        format: Literal["glb", "ingot", "obj"] = "glb",
        clip: Clip = None,
        time: float | None = None,
        **options: Unpack[SaveOptions],
    ) -> bytes:
        """What `save` would write, for the formats that are one file."""
        export = Export(self, clip, time, options)
        data = export.to_bytes(format)
        for message in export.warnings():
            warn(message)
        return data

    def render(
        self,
        size: int | tuple[int, int] = 512,
        pass_: GlPass | str = "shaded",
        *,
        clip: Clip = None,
        time: float | None = None,
        camera: int | str | None = None,
        eye: Sequence[float] | None = None,
        target: Sequence[float] | None = None,
        fov: float = 35,
        variant: int | str | None = None,
        environment: GlEnvironment | str | os.PathLike[str] = "studio",
        exposure: float = 0,
        background: Sequence[float] = (0, 0, 0, 0),
        samples: int = 4,
        plain: bool = False,
    ) -> _drawing.Picture:
        """Draws a picture, or the pass "color", "normal", "uv" or "depth". It needs OpenGL 4.5, but no display.

        `size` is one side, or the width and the height. It looks through one of the model's cameras; or from `eye` to
        `target` with a vertical `fov` in degrees; or by default so that the subject fills the picture. `background` is
        sRGB and alpha from 0 to 1, `exposure` is in stops, and `samples=1` turns anti-aliasing off. `plain` frames the
        whole scene's box, and leaves out shadows and ambient occlusion. `environment` is "studio", "white", "none" or
        the path of an equirectangular .hdr file.
        """
        width, height = (unsigned("size", side) for side in np.broadcast_to(size, 2))
        _drawing.check_settings(width, height, background, exposure)
        light, panorama = _drawing.read_environment(environment)
        view = raw.ingot_gl_view(environment=light, exposure=exposure)
        setattr(view, "pass", member(GlPass, pass_))
        has_gloss = any(material.features & MaterialFeature.SPECULAR_GLOSSINESS for material in self.materials)
        model = self.process(convert_gloss=True) if has_gloss else self
        chosen = None if variant is None else model.variants.find(variant)
        pose = _surface.pose(model, clip, time)
        framing = _drawing.frame_subject(pose, fov, width / height, plain)
        view.space = framing.camera.space
        look = raw.ingot_gl_look() if plain else api.ingot_gl_look_from_framing(framing, width, height)
        skeleton = not plain and api.ingot_gl_is_bare_skeleton(model._raw)
        samples = unsigned("samples", samples)
        frame = _drawing.Frame(pose, view, width, height, samples, background, chosen, look, skeleton, panorama)
        if camera is None:
            _drawing.aim(frame, framing, eye, target, plain)
        elif eye is None and target is None:
            _drawing.look_through_camera(frame, model, model.cameras.find(camera))
        else:
            raise ValueError("a camera leaves no room for an eye or a target")
        picture, left_out = _drawing.draw(model, frame)
        for part in left_out:
            warn(f"not drawn: {part}")
        return picture

    def to_trimesh(self, clip: Clip = None, time: float | None = None) -> trimesh.Scene:
        """A trimesh scene with a node for each primitive of each instance. Its textures need Pillow."""
        from ._trimesh import SceneBuilder

        builder = SceneBuilder(self, _surface.pose(self, clip, time))
        scene = builder.build()
        for part in builder.left_out:
            warn(f"left out of the trimesh scene: {part}")
        return scene

    def __reduce__(self) -> tuple[Any, ...]:
        limits = raw.ingot_limits.from_address(self._raw.limits)
        return _unpickle, (self.to_bytes("ingot"), {field[0]: getattr(limits, field[0]) for field in limits._fields_})

    def _repr_png_(self) -> bytes | None:
        """A notebook's thumbnail. Where nothing can be drawn, it shows the text of the repr instead."""
        try:
            with warnings.catch_warnings(action="ignore", category=IngotWarning):
                return self.render(256).to_png()
        except (Error, MissingLibrary):
            return None

    def __repr__(self) -> str:
        triangles = sum(each.index_count // 3 for each in self.primitives if each.topology == Topology.TRIANGLES)
        counts = {
            "node": self.node_count,
            "primitive": self.primitive_count,
            "triangle": triangles,
            "material": self.material_count,
            "image": self.image_count,
            "skin": self.skin_count,
            "clip": self.clip_count,
            "warning": sum(entry.severity == Severity.WARNING for entry in self.report),
        }
        shown = [f"{count:,} {name}{'s' * (count != 1)}" for name, count in counts.items() if count]
        return f"<ingot.Model: {', '.join(shown) or 'empty'}>"
