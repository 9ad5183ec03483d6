"""Pictures, through ingot_gl.

One thread of the package's own holds the OpenGL context and draws everything. So shaders are compiled once, any thread
may ask for a picture, and a context of the caller's stays current.
"""

import ctypes
import functools
import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import raw
from ._calls import Call
from ._library import api
from ._options import member
from ._saving import collect
from ._views import Handle, copy_matrix, text
from .enums import DepthRange, GlEnvironment, GlPass, Projection
from .records import ModelFields

_LARGEST_SIDE = 32768


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class Picture:
    """A drawn picture and its camera. `numpy.asarray` gives its pixels, and a notebook shows it."""

    pixels: NDArray[np.uint8]
    """height x width x 4: RGBA with straight alpha, from the top row down."""
    view: NDArray[np.float32]
    """4 x 4, from world space to the camera's: X to the right, Y up, looking along -Z."""
    projection: NDArray[np.float32]
    """4 x 4, from there to OpenGL's clip space."""
    depths: NDArray[np.float32] | None
    """For the depth pass, height x width: the distance along -Z, in the model's units; infinite where nothing is."""

    def project(self, points: NDArray[np.floating[Any]]) -> NDArray[np.float64]:
        """Where n x 3 points in world space land, as n x 2 pixels from the top left corner: x, then y."""
        matrix = self.projection.astype(np.float64) @ self.view
        clip = points @ matrix[:, :3].T + matrix[:, 3]
        height, width = self.pixels.shape[:2]
        return np.asarray((clip[..., :2] / clip[..., 3:] * (1, -1) + 1) * (width / 2, height / 2))

    def to_png(self) -> bytes:
        """The pixels as a PNG file."""
        call, pixels = Call(), np.ascontiguousarray(self.pixels, np.uint8)
        height, width = pixels.reshape(*pixels.shape[:2], 4).shape[:2]
        return collect(call, lambda sink: api.ingot_encode_png(pixels.ctypes, width, height, None, sink, call.error))

    _repr_png_ = to_png

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.pixels, dtype) if copy else np.asarray(self.pixels, dtype)

    def __repr__(self) -> str:
        return f"<Picture: {self.pixels.shape[1]} x {self.pixels.shape[0]}>"


@dataclass(frozen=True)
class Frame:
    """All that decides a picture but the model."""

    pose: Handle
    view: raw.ingot_gl_view
    width: int
    height: int
    samples: int
    background: Sequence[float]
    variant: int | None
    look: raw.ingot_gl_look
    shows_skeleton: bool
    panorama: bytes | None  # The contents of a Radiance file.


def check_settings(width: int, height: int, background: Sequence[float], exposure: float) -> None:
    if not 0 < width <= _LARGEST_SIDE or not 0 < height <= _LARGEST_SIDE:
        raise ValueError(f"size takes sides from 1 to {_LARGEST_SIDE}")
    if len(background) != 4 or not all(0 <= part <= 1 for part in background):
        raise ValueError("background takes four numbers from 0 to 1")
    if not abs(exposure) <= 64:
        raise ValueError("exposure takes stops from -64 to 64")


def read_environment(environment: GlEnvironment | str | os.PathLike[str]) -> tuple[int, bytes | None]:
    """One of the built-in ones, or a panorama with its file's contents."""
    if isinstance(environment, os.PathLike) or isinstance(environment, str) and environment.lower().endswith(".hdr"):
        return GlEnvironment.PANORAMA, Path(environment).read_bytes()
    chosen = member(GlEnvironment, environment)
    if chosen == GlEnvironment.PANORAMA:
        raise ValueError("for a panorama, give the path of its .hdr file")
    return chosen, None


def frame_subject(pose: Handle, fov: float, aspect_ratio: float, plain: bool) -> raw.ingot_gl_framing:
    if not 0 < fov < 180:
        raise ValueError("fov takes degrees between 0 and 180")
    call, framing = Call(), raw.ingot_gl_framing()
    options = raw.ingot_gl_framing_options(yfov=math.radians(fov), aspect_ratio=aspect_ratio, plain=plain)
    poses = (ctypes.c_void_p * 1)(call.keep(pose.raw))
    call.check(api.ingot_gl_frame_subject(framing, poses, 1, options, call.error))
    return framing


def aim(
    frame: Frame,
    framing: raw.ingot_gl_framing,
    eye: Sequence[float] | None,
    target: Sequence[float] | None,
    plain: bool,
) -> None:
    camera, aspect_ratio = framing.camera, frame.width / frame.height
    if eye is not None:
        api.ingot_gl_camera_frame(camera, framing.subject, aspect_ratio)
    for name, point in (("eye", eye), ("target", target)):
        if point is not None:
            if len(point) != 3 or not all(map(math.isfinite, point)):
                raise ValueError(f"{name} takes three finite numbers")
            setattr(camera, name, raw.ingot_vec3(*point))
    if bytes(camera.eye) == bytes(camera.target):
        raise ValueError("the eye and the target are the same point")
    if plain or target is not None:
        api.ingot_gl_view_from_camera(frame.view, camera, framing.scene, aspect_ratio)
    else:
        api.ingot_gl_view_from_framing(frame.view, framing, aspect_ratio)


def look_through_camera(frame: Frame, model: ModelFields, index: int) -> None:
    """From the first node that holds it, in the scene if possible. It takes the picture's shape."""
    holders = [(not node.in_scene, place) for place, node in enumerate(model.nodes) if node.camera == index]
    if not holders:
        raise ValueError(f"no node holds camera {index}")
    cameras = (raw.ingot_camera * model.camera_count).from_address(frame.pose.raw.cameras)
    camera = raw.ingot_camera.from_buffer_copy(cameras[index])
    camera.aspect_ratio = frame.width / frame.height
    if camera.projection == Projection.ORTHOGRAPHIC:
        camera.xmag = math.copysign(camera.ymag * camera.aspect_ratio, camera.xmag)
    frame.view.view = api.ingot_pose_view_matrix(frame.pose.raw, min(holders)[1])
    frame.view.projection = api.ingot_camera_projection(camera, camera.aspect_ratio, DepthRange.MINUS_ONE_TO_ONE)


@functools.cache
def _drawing_thread(process: int) -> ThreadPoolExecutor:
    """A forked process has none of its parent's threads, so each has its own."""
    return ThreadPoolExecutor(1, "ingot_gl")


@functools.cache
def _context(process: int) -> int:
    call = Call()
    gl = api.ingot_gl_create_headless(None, call.error)
    call.check(gl)
    return int(gl)


@functools.lru_cache(maxsize=1)
def _load_panorama(gl: int, data: bytes) -> None:
    """A context keeps its last panorama, so a run of pictures under one prepares it once."""
    call = Call()
    call.check(api.ingot_gl_load_panorama(gl, data, len(data), call.error))


def _draw(model: ModelFields, frame: Frame, pixels: NDArray[np.uint8], depths: NDArray[np.float32] | None) -> list[str]:
    call, gl = Call(), _context(os.getpid())
    if frame.panorama is not None:
        _load_panorama(gl, frame.panorama)
    with ExitStack() as cleanup:
        decoding = raw.ingot_decode_options(memory_limit=model.limits.memory if model.limits else 0)
        uploaded = api.ingot_gl_upload(gl, model._raw, decoding, call.error)
        cleanup.callback(api.ingot_gl_model_free, uploaded)
        call.check(uploaded)
        samples = frame.samples if depths is None else 1
        target = api.ingot_gl_target_create(gl, frame.width, frame.height, samples, call.error)
        cleanup.callback(api.ingot_gl_target_free, target)
        call.check(target)
        api.ingot_gl_target_begin(target, raw.ingot_vec4(*frame.background))
        item = raw.ingot_gl_item(uploaded, call.keep(frame.pose.raw), frame.variant is not None, frame.variant or 0)
        call.check(api.ingot_gl_draw_with_look(gl, item, 1, frame.view, frame.look, call.error))
        if frame.shows_skeleton:
            call.check(api.ingot_gl_draw_skeleton(gl, frame.pose.raw, frame.view, call.error))
        call.check(api.ingot_gl_target_read(target, pixels.ctypes, call.error))
        if depths is not None:
            call.check(api.ingot_gl_target_read_depth(target, depths.ctypes, call.error))
        failures = [(image, api.ingot_gl_image_failure(uploaded, image)) for image in range(model.image_count)]
        return [f"/images/{image}: {text(failure)}" for image, failure in failures if failure]


def _is_drawn(extension: str) -> bool:
    row = api.ingot_find_extension(extension.encode())
    return bool(row and raw.ingot_extension_info.from_address(row).drawn)


def _distances(depths: NDArray[np.float32], projection: NDArray[np.float32]) -> NDArray[np.float32]:
    """Undoes the projection of a depth buffer, in which 1 is nothing."""
    drawn, distances = depths < 1, np.full_like(depths, np.inf)
    z, (scale, shift) = 2 * depths[drawn].astype(np.float64) - 1, projection[2, 2:]
    distances[drawn] = shift / (z + scale) if projection[3, 2] else (shift - z) / scale
    return distances


def draw(model: ModelFields, frame: Frame) -> tuple[Picture, list[str]]:
    """The picture, and what it leaves out."""
    pixels = np.empty((frame.height, frame.width, 4), np.uint8)
    depths = np.empty(pixels.shape[:2], np.float32) if getattr(frame.view, "pass") == GlPass.DEPTH else None
    left_out = _drawing_thread(os.getpid()).submit(_draw, model, frame, pixels, depths).result()
    left_out += [extension for extension in model.extensions_used if not _is_drawn(extension)]
    view, projection = copy_matrix(frame.view.view), copy_matrix(frame.view.projection)
    return Picture(pixels, view, projection, None if depths is None else _distances(depths, projection)), left_out
