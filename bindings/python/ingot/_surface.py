"""Posing, and what a posed model shows: one mesh, or points on it."""

import ctypes
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import raw
from ._calls import Call
from ._library import api
from ._views import Handle, array
from .enums import Playback
from .records import ModelFields

_PART = np.dtype(raw.ingot_world_part)


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class WorldMesh:
    """All that a scene shows, as one mesh in world space. The arrays are read-only."""

    vertices: NDArray[np.float32]
    """n x 3. A few may be unused."""
    faces: NDArray[np.uint32]
    """m x 3, counter-clockwise from the front, also where an instance is mirrored."""
    lines: NDArray[np.uint32]
    """k x 2."""
    points: NDArray[np.uint32]
    """The vertices that the file draws as points."""
    normals: NDArray[np.float32] | None
    """n x 3, if asked for."""
    uvs: NDArray[np.float32] | None
    """n x 2, if asked for: TEXCOORD_0, or zero."""
    colors: NDArray[np.float32] | None
    """n x 4, if asked for: COLOR_0, or white. Linear."""
    parts: NDArray[np.void]
    """A record for each primitive of each instance: `instance`, `primitive`, `topology`, and its ranges."""

    def __repr__(self) -> str:
        counts = {"vertices": self.vertices, "faces": self.faces, "lines": self.lines, "points": self.points}
        return f"<WorldMesh: {', '.join(f'{len(rows):,} {name}' for name, rows in counts.items())}>"


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class SurfacePoints:
    """Points spread uniformly over a scene's triangles. The arrays are read-only."""

    positions: NDArray[np.float32]
    """n x 3, in world space."""
    normals: NDArray[np.float32]
    """n x 3, of length 1."""
    colors: NDArray[np.float32]
    """n x 4, linear: the base colour's factor, texture and vertex colour together."""
    instances: NDArray[np.uint32]
    """Which of the model's instances each lies on."""
    primitives: NDArray[np.uint32]
    """And which of its primitives."""
    area: float
    """Of all the triangles."""

    @property
    def srgb(self) -> NDArray[np.uint8]:
        """The colours as an image or a PLY file holds them: n x 4 bytes of sRGB and alpha."""
        values = self.colors.clip(0, 1)
        rgb = values[:, :3]
        values[:, :3] = np.where(rgb <= 0.0031308, 12.92 * rgb, 1.055 * rgb ** (1 / 2.4) - 0.055)
        return np.asarray((values * 255).round(), np.uint8)

    def __repr__(self) -> str:
        return f"<SurfacePoints: {len(self.positions):,} points on an area of {self.area:.6g}>"


def pose(model: ModelFields, clip: int | str | None, time: float | None) -> Handle:
    """A pose at a time in a clip, by default its start; or at rest."""
    if time is not None and clip is None:
        raise ValueError("a time needs a clip")
    if time is not None and not math.isfinite(time):
        raise ValueError(f"the time is {time}")
    call = Call()
    handle = call.take(api.ingot_pose_create(model._raw, None, call.error), raw.ingot_pose, "ingot_pose_free", model)
    if clip is not None:
        chosen = model.clips[clip]
        api.ingot_pose_sample(handle.raw, chosen._raw, chosen.start if time is None else time, Playback.CLAMP)
        api.ingot_pose_update(handle.raw, None)
    return handle


def set_pose(call: Call, options: Any, model: ModelFields, clip: int | str | None, time: float | None) -> None:
    """Sets the `pose` of an option struct, unless the model is to be at rest."""
    if clip is not None or time is not None:
        posed = pose(model, clip, time)
        call.kept.append(posed)
        options.pose = ctypes.addressof(posed.raw)


def world_mesh(handle: Handle) -> WorldMesh:
    mesh = handle.raw
    count = mesh.vertex_count
    return WorldMesh(
        array(handle, mesh.positions, (count, 3), np.float32),
        array(handle, mesh.triangle_indices, (mesh.triangle_index_count // 3, 3), np.uint32),
        array(handle, mesh.line_indices, (mesh.line_index_count // 2, 2), np.uint32),
        array(handle, mesh.point_indices, (mesh.point_index_count,), np.uint32),
        array(handle, mesh.normals, (count, 3), np.float32) if mesh.normals else None,
        array(handle, mesh.uvs, (count, 2), np.float32) if mesh.uvs else None,
        array(handle, mesh.colors, (count, 4), np.float32) if mesh.colors else None,
        array(handle, mesh.parts, (mesh.part_count * _PART.itemsize,), np.uint8).view(_PART),
    )


def surface_points(handle: Handle) -> SurfacePoints:
    points = handle.raw
    count = points.point_count
    return SurfacePoints(
        array(handle, points.positions, (count, 3), np.float32),
        array(handle, points.normals, (count, 3), np.float32),
        array(handle, points.colors, (count, 4), np.float32),
        array(handle, points.instances, (count,), np.uint32),
        array(handle, points.primitives, (count,), np.uint32),
        points.area,
    )
