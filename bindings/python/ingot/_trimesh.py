"""A posed model as a trimesh scene. Only Model.to_trimesh imports this, since it needs trimesh."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import trimesh
from numpy.typing import NDArray

from . import raw
from ._calls import Error
from ._library import api
from ._views import Handle, copy_matrix
from .enums import Semantic, TextureRole, Topology
from .records import Material, Primitive, TextureSlot

if TYPE_CHECKING:
    from .model import Model

_TEXTURES = {
    TextureRole.BASE_COLOR: "baseColorTexture",
    TextureRole.METALLIC_ROUGHNESS: "metallicRoughnessTexture",
    TextureRole.NORMAL: "normalTexture",
    TextureRole.OCCLUSION: "occlusionTexture",
    TextureRole.EMISSIVE: "emissiveTexture",
}


def _main_slot(material: Material) -> TextureSlot | None:
    """trimesh has one set of UVs for all textures. It is that of the first, which is the base colour's if any."""
    return next((slot for slot in material.slots if slot.role in _TEXTURES), None)


def _sampling(slot: TextureSlot) -> tuple[float, ...]:
    return (slot.uv_set, slot.rotation, *slot.offset, *slot.scale)


class SceneBuilder:
    """Instances share their geometry, unless a skin or morph targets give one its own. `left_out` says what is lost."""

    def __init__(self, model: Model, pose: Handle) -> None:
        self.model, self.pose = model, pose
        self.scene = trimesh.Scene()
        self.left_out: list[str] = []
        self._images: dict[int, Any] = {}
        self._materials: dict[int, Any] = {}
        self._shared: dict[Primitive, str] = {}

    def build(self) -> trimesh.Scene:
        for index, instance in enumerate(self.model.instances):
            mesh = self.model.meshes[instance.mesh]
            node_name = self.model.nodes[instance.node].name if instance.node != raw.INGOT_NONE else ""
            for number, primitive in enumerate(mesh.primitives):
                placement = api.ingot_pose_placement(self.pose.raw, index, primitive._raw)
                if placement.visible:
                    name = f"{node_name or mesh.name or 'instance'}.{index}.{number}"
                    self._place(name, primitive, placement)
        return self.scene

    def _place(self, name: str, primitive: Primitive, placement: raw.ingot_placement) -> None:
        is_reversed = self.model.space.reverse_winding
        if placement.palette or primitive.target_count:
            positions = np.empty((primitive.vertex_count, 3), np.float32)
            normals = np.zeros_like(positions)
            api.ingot_deform(raw.ingot_vertices(positions.ctypes.data, normals.ctypes.data), primitive._raw, placement)
            geometry = self._geometry(primitive, positions, normals, placement.mirrored != is_reversed)
            self.scene.add_geometry(geometry, node_name=name, geom_name=name)
            return
        if primitive not in self._shared:
            self._shared[primitive] = name
            self.scene.geometry[name] = self._geometry(primitive, primitive.positions, primitive.normals, is_reversed)
        self.scene.graph.update(name, matrix=copy_matrix(placement.world), geometry=self._shared[primitive])

    def _geometry(
        self, primitive: Primitive, positions: NDArray[np.float32], normals: NDArray[np.float32] | None, flips: bool
    ) -> Any:
        used: Any = slice(None)
        indices: NDArray[Any] = primitive.indices
        if primitive.vertex_count > primitive.index_count:
            used, indices = np.unique(indices, return_inverse=True)
        elements = indices.reshape(-1, primitive.topology)
        vertices = positions[used].astype(np.float64)
        colors = None if primitive.colors is None else (primitive.colors[used].clip(0, 1) * 255).round().astype("u1")
        if primitive.topology == Topology.POINTS:
            return trimesh.PointCloud(vertices[indices], None if colors is None else colors[indices])
        if primitive.topology == Topology.LINES:
            lines: list[Any] = [trimesh.path.entities.Line(line) for line in elements]
            return trimesh.path.Path3D(lines, vertices, process=False)
        assert normals is not None
        visual: Any = trimesh.visual.TextureVisuals(self._uvs(primitive, used), self._material(primitive.material))
        if colors is not None:
            visual.vertex_attributes["color"] = colors  # Where trimesh's own loader puts them.
        faces = elements[:, (0, 2, 1)] if flips else elements
        return trimesh.Trimesh(vertices, faces, vertex_normals=normals[used], visual=visual, process=False)

    def _uvs(self, primitive: Primitive, used: Any) -> NDArray[np.float64] | None:
        slot = _main_slot(self.model.materials[primitive.material])
        wanted = (Semantic.TEXCOORD, slot.uv_set if slot else 0)
        attribute = next((each for each in primitive.attributes if (each.semantic, each.set) == wanted), None)
        if attribute is None:
            return None
        uvs: NDArray[np.float64] = attribute.data[used].astype(np.float64)
        if slot:
            cosine, sine = math.cos(slot.rotation), math.sin(slot.rotation)
            uvs = (uvs * slot.scale) @ np.array([[cosine, -sine], [sine, cosine]]) + slot.offset
        if not self.model.space.uv_origin_bottom_left:
            uvs[:, 1] = 1 - uvs[:, 1]
        return uvs

    def _material(self, index: int) -> Any:
        if index not in self._materials:
            material = self.model.materials[index]
            slots = [slot for slot in material.slots if slot.role in _TEXTURES and slot.image != raw.INGOT_NONE]
            if len({_sampling(slot) for slot in slots}) > 1:
                self.left_out.append(f"/materials/{index}: all its textures get the UVs of the first")
            self._materials[index] = trimesh.visual.material.PBRMaterial(
                name=material.name or None,
                baseColorFactor=material.base_color.astype(np.float64),
                metallicFactor=material.metallic,
                roughnessFactor=material.roughness,
                emissiveFactor=material.emissive.astype(np.float64),
                alphaMode=material.alpha_mode.name,
                alphaCutoff=material.alpha_cutoff,
                doubleSided=material.double_sided,
                **{_TEXTURES[slot.role]: self._image(slot.image) for slot in slots},
            )
        return self._materials[index]

    def _image(self, index: int) -> Any:
        if index not in self._images:
            try:
                from PIL import Image

                self._images[index] = Image.fromarray(self.model.decode_image(index))
            except (Error, ImportError) as fault:
                self._images[index] = None
                self.left_out.append(f"/images/{index}: {getattr(fault, 'message', fault)}")
        return self._images[index]
