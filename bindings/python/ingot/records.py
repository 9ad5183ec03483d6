"""Read-only views of a model's structs, under their C names. Made by ./dev bindings: do not edit."""

from __future__ import annotations

import builtins
from ctypes import addressof
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _views, enums, raw
from ._views import Records, View


class ModelFields(View):
    """ingot_model. Everything but the nodes keeps the index that it has in the file."""

    __slots__ = ()

    @property
    def asset(self) -> Asset:
        return Asset(self._raw.asset, self)

    @property
    def extras(self) -> Any:
        """The document's own."""
        return _views.parse_json(self._raw.extras)

    @property
    def extensions(self) -> Any:
        """The document's own."""
        return _views.parse_json(self._raw.extensions)

    @property
    def report(self) -> list[ReportEntry]:
        return list(Report(self._raw.report, self).entries)

    @property
    def space(self) -> Space:
        """What it was converted to, with the defaults filled in."""
        return Space(self._raw.space, self)

    @property
    def bounds(self) -> Box:
        """Of the visible instances."""
        return Box(self._raw.bounds, self)

    @property
    def scene(self) -> int:
        """The chosen scene. Where the file has no scenes, there is a made-up one with all root nodes."""
        return int(self._raw.scene)

    @property
    def default_material(self) -> int:
        """Each follows the file's own where something needs it; else INGOT_NONE."""
        return int(self._raw.default_material)

    @property
    def default_sampler(self) -> int:
        """Each follows the file's own where something needs it; else INGOT_NONE."""
        return int(self._raw.default_sampler)

    @property
    def nodes(self) -> Records[Node]:
        return Records(Node, raw.ingot_node, self._raw.nodes, self._raw.node_count, self)

    @property
    def node_from_source(self) -> NDArray[np.uint32]:
        """From the file's node indices to the model's; node_count of them."""
        return _views.array(self, self._raw.node_from_source, (self._raw.node_count,), np.uint32)

    @property
    def scenes(self) -> Records[Scene]:
        return Records(Scene, raw.ingot_scene, self._raw.scenes, self._raw.scene_count, self)

    @property
    def instances(self) -> Records[Instance]:
        return Records(Instance, raw.ingot_instance, self._raw.instances, self._raw.instance_count, self)

    @property
    def instancings(self) -> Records[Instancing]:
        """By ascending node."""
        return Records(Instancing, raw.ingot_instancing, self._raw.instancings, self._raw.instancing_count, self)

    @property
    def groups(self) -> Records[Group]:
        return Records(Group, raw.ingot_group, self._raw.groups, self._raw.group_count, self)

    @property
    def meshes(self) -> Records[Mesh]:
        return Records(Mesh, raw.ingot_mesh, self._raw.meshes, self._raw.mesh_count, self)

    @property
    def primitives(self) -> Records[Primitive]:
        """Of all meshes, in order."""
        return Records(Primitive, raw.ingot_primitive, self._raw.primitives, self._raw.primitive_count, self)

    @property
    def materials(self) -> Records[Material]:
        return Records(Material, raw.ingot_material, self._raw.materials, self._raw.material_count, self)

    @property
    def variants(self) -> Records[Variant]:
        return Records(Variant, raw.ingot_variant, self._raw.variants, self._raw.variant_count, self)

    @property
    def textures(self) -> Records[Texture]:
        return Records(Texture, raw.ingot_texture, self._raw.textures, self._raw.texture_count, self)

    @property
    def samplers(self) -> Records[Sampler]:
        return Records(Sampler, raw.ingot_sampler, self._raw.samplers, self._raw.sampler_count, self)

    @property
    def images(self) -> Records[Image]:
        return Records(Image, raw.ingot_image, self._raw.images, self._raw.image_count, self)

    @property
    def skins(self) -> Records[Skin]:
        return Records(Skin, raw.ingot_skin, self._raw.skins, self._raw.skin_count, self)

    @property
    def clips(self) -> Records[Clip]:
        return Records(Clip, raw.ingot_clip, self._raw.clips, self._raw.clip_count, self)

    @property
    def cameras(self) -> Records[Camera]:
        return Records(Camera, raw.ingot_camera, self._raw.cameras, self._raw.camera_count, self)

    @property
    def lights(self) -> Records[Light]:
        return Records(Light, raw.ingot_light, self._raw.lights, self._raw.light_count, self)

    @property
    def colliders(self) -> Records[Collider]:
        """By ascending node. A node may have several."""
        return Records(Collider, raw.ingot_collider, self._raw.colliders, self._raw.collider_count, self)

    @property
    def annotations(self) -> Records[Annotation]:
        return Records(Annotation, raw.ingot_annotation, self._raw.annotations, self._raw.annotation_count, self)

    @property
    def extensions_used(self) -> list[str]:
        return _views.texts(self._raw.extensions_used, self._raw.extension_used_count)

    @property
    def buffer_views(self) -> Records[BufferView]:
        """These two only with `keep_accessors` or `claimed_extensions`."""
        return Records(BufferView, raw.ingot_buffer_view, self._raw.buffer_views, self._raw.buffer_view_count, self)

    @property
    def accessors(self) -> Records[Accessor]:
        return Records(Accessor, raw.ingot_accessor, self._raw.accessors, self._raw.accessor_count, self)

    @property
    def node_count(self) -> int:
        return int(self._raw.node_count)

    @property
    def scene_count(self) -> int:
        return int(self._raw.scene_count)

    @property
    def instance_count(self) -> int:
        return int(self._raw.instance_count)

    @property
    def instancing_count(self) -> int:
        return int(self._raw.instancing_count)

    @property
    def group_count(self) -> int:
        return int(self._raw.group_count)

    @property
    def mesh_count(self) -> int:
        return int(self._raw.mesh_count)

    @property
    def primitive_count(self) -> int:
        return int(self._raw.primitive_count)

    @property
    def material_count(self) -> int:
        return int(self._raw.material_count)

    @property
    def variant_count(self) -> int:
        return int(self._raw.variant_count)

    @property
    def texture_count(self) -> int:
        return int(self._raw.texture_count)

    @property
    def sampler_count(self) -> int:
        return int(self._raw.sampler_count)

    @property
    def image_count(self) -> int:
        return int(self._raw.image_count)

    @property
    def skin_count(self) -> int:
        return int(self._raw.skin_count)

    @property
    def clip_count(self) -> int:
        return int(self._raw.clip_count)

    @property
    def camera_count(self) -> int:
        return int(self._raw.camera_count)

    @property
    def light_count(self) -> int:
        return int(self._raw.light_count)

    @property
    def collider_count(self) -> int:
        return int(self._raw.collider_count)

    @property
    def annotation_count(self) -> int:
        return int(self._raw.annotation_count)

    @property
    def extension_used_count(self) -> int:
        return int(self._raw.extension_used_count)

    @property
    def buffer_view_count(self) -> int:
        return int(self._raw.buffer_view_count)

    @property
    def accessor_count(self) -> int:
        return int(self._raw.accessor_count)

    @property
    def identity(self) -> Identity | None:
        """NULL unless the model came from an artifact."""
        return Identity(raw.ingot_identity.from_address(self._raw.identity), self) if self._raw.identity else None

    @property
    def limits(self) -> Limits | None:
        """Those that it was made under, none of them zero. Its poses, flat scenes and exports keep to them too."""
        return Limits(raw.ingot_limits.from_address(self._raw.limits), self) if self._raw.limits else None

    @property
    def meshlet_sets(self) -> Records[MeshletSet]:
        """By primitive and then by level. ingot_process makes them."""
        return Records(MeshletSet, raw.ingot_meshlet_set, self._raw.meshlet_sets, self._raw.meshlet_set_count, self)

    @property
    def meshlet_set_count(self) -> int:
        return int(self._raw.meshlet_set_count)


class Asset(View):
    """ingot_asset."""

    __slots__ = ()

    @property
    def version(self) -> str:
        return _views.text(self._raw.version)

    @property
    def generator(self) -> str:
        return _views.text(self._raw.generator)

    @property
    def copyright(self) -> str:
        return _views.text(self._raw.copyright)

    @property
    def extras(self) -> Any:
        return _views.parse_json(self._raw.extras)

    @property
    def extensions(self) -> Any:
        return _views.parse_json(self._raw.extensions)


class Report(View):
    """ingot_report."""

    __slots__ = ()

    @property
    def entries(self) -> Records[ReportEntry]:
        """Warnings first."""
        return Records(ReportEntry, raw.ingot_report_entry, self._raw.entries, self._raw.entry_count, self)

    @property
    def entry_count(self) -> int:
        return int(self._raw.entry_count)

    @property
    def warning_count(self) -> int:
        """Of entries."""
        return int(self._raw.warning_count)


class Space(View):
    """ingot_space. The engine's conventions. All zero means glTF's: right-handed, +Y up, metres, UV origin at the top
    left."""

    __slots__ = ()

    @property
    def x(self) -> enums.Axis:
        """The glTF axis that each new axis comes from."""
        return enums.Axis(self._raw.x)

    @property
    def y(self) -> enums.Axis:
        """The glTF axis that each new axis comes from."""
        return enums.Axis(self._raw.y)

    @property
    def z(self) -> enums.Axis:
        """The glTF axis that each new axis comes from."""
        return enums.Axis(self._raw.z)

    @property
    def unit_scale(self) -> float:
        """Every length is multiplied by it."""
        return float(self._raw.unit_scale)

    @property
    def origin(self) -> NDArray[np.float64]:
        """In the file's axes and units: subtracted from root translations before they are rounded."""
        return _views.array(self, addressof(self._raw.origin), (3,), np.float64)

    @property
    def uv_origin_bottom_left(self) -> bool:
        return bool(self._raw.uv_origin_bottom_left)

    @property
    def reverse_winding(self) -> bool:
        """cross(b - a, c - a) points out of a triangle's back, as in Unreal and Godot, and not out of its front.
        Whatever these headers call clockwise or counter-clockwise in a model is then the opposite."""
        return bool(self._raw.reverse_winding)


class Box(View):
    """ingot_box. Axis-aligned. A box around nothing has min.x > max.x."""

    __slots__ = ()

    @property
    def min(self) -> NDArray[np.float32]:
        return _views.array(self, addressof(self._raw.min), (3,), np.float32)

    @property
    def max(self) -> NDArray[np.float32]:
        return _views.array(self, addressof(self._raw.max), (3,), np.float32)


class Node(View):
    """ingot_node. Nodes are in depth-first order, so a parent comes before its children and a subtree is a range: for
    (uint32_t child = i + 1; child < nodes[i].subtree_end; child = nodes[child].subtree_end)"""

    __slots__ = ()

    @property
    def name(self) -> str:
        return _views.text(self._raw.name)

    @property
    def extras(self) -> Any:
        return _views.parse_json(self._raw.extras)

    @property
    def extensions(self) -> Any:
        return _views.parse_json(self._raw.extensions)

    @property
    def weights(self) -> NDArray[np.float32]:
        """One for each morph target of its mesh: the node's own, else the mesh's."""
        return _views.array(self, self._raw.weights, (_views.node_weight_count(self),), np.float32)

    @property
    def local(self) -> NDArray[np.float32]:
        """Exact."""
        return _views.matrices(self, addressof(self._raw.local), ())

    @property
    def world(self) -> NDArray[np.float32]:
        return _views.matrices(self, addressof(self._raw.world), ())

    @property
    def transform(self) -> Transform:
        """`local` in parts, which animation replaces."""
        return Transform(self._raw.transform, self)

    @property
    def parent(self) -> int:
        return int(self._raw.parent)

    @property
    def subtree_end(self) -> int:
        return int(self._raw.subtree_end)

    @property
    def source_index(self) -> int:
        """In the file's nodes."""
        return int(self._raw.source_index)

    @property
    def mesh(self) -> int:
        return int(self._raw.mesh)

    @property
    def skin(self) -> int:
        return int(self._raw.skin)

    @property
    def camera(self) -> int:
        return int(self._raw.camera)

    @property
    def light(self) -> int:
        return int(self._raw.light)

    @property
    def sheared(self) -> bool:
        """`local` has no exact parts: `transform` only approximates it."""
        return bool(self._raw.sheared)

    @property
    def visible(self) -> bool:
        """Its own KHR_node_visibility flag. A hidden node hides its subtree."""
        return bool(self._raw.visible)

    @property
    def in_scene(self) -> bool:
        """Part of the chosen scene."""
        return bool(self._raw.in_scene)

    @property
    def collision_only(self) -> bool:
        """Its mesh is only there for a collider, and has no instance. This says nothing of its children."""
        return bool(self._raw.collision_only)


class Scene(View):
    """ingot_scene."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return _views.text(self._raw.name)

    @property
    def extras(self) -> Any:
        return _views.parse_json(self._raw.extras)

    @property
    def extensions(self) -> Any:
        return _views.parse_json(self._raw.extensions)

    @property
    def roots(self) -> NDArray[np.uint32]:
        return _views.array(self, self._raw.roots, (self._raw.root_count,), np.uint32)

    @property
    def root_count(self) -> int:
        return int(self._raw.root_count)


class Instance(View):
    """ingot_instance. One placement of a mesh in the chosen scene, at rest."""

    __slots__ = ()

    @property
    def world(self) -> NDArray[np.float32]:
        """The identity if it is skinned: the joints alone place it."""
        return _views.matrices(self, addressof(self._raw.world), ())

    @property
    def bounds(self) -> Box:
        """In world space; conservative where it is skinned or morphed."""
        return Box(self._raw.bounds, self)

    @property
    def node(self) -> int:
        """INGOT_NONE if the scene places no mesh, and all of them stand at the origin."""
        return int(self._raw.node)

    @property
    def mesh(self) -> int:
        return int(self._raw.mesh)

    @property
    def skin(self) -> int:
        """A primitive of the mesh that has no influences follows the node instead."""
        return int(self._raw.skin)

    @property
    def instancing(self) -> int:
        """Into the model's instancings and their arrays, or INGOT_NONE."""
        return int(self._raw.instancing)

    @property
    def copy(self) -> int:
        """Into the model's instancings and their arrays, or INGOT_NONE."""
        return int(self._raw.copy)

    @property
    def mirrored(self) -> bool:
        """Its triangles appear clockwise: swap the front face. Under a skin, this is so for its largest skinned
        primitive; ingot_pose_placement tells for each."""
        return bool(self._raw.mirrored)

    @property
    def visible(self) -> bool:
        """Neither its node nor any ancestor is hidden."""
        return bool(self._raw.visible)


class Instancing(View):
    """ingot_instancing. EXT_mesh_gpu_instancing: the copies of one node's mesh."""

    __slots__ = ()

    @property
    def matrices(self) -> NDArray[np.float32]:
        """One for each copy, relative to the node."""
        return _views.matrices(self, self._raw.matrices, (self._raw.count,))

    @property
    def attributes(self) -> Records[Attribute]:
        """The custom ones, with an element for each copy."""
        return Records(Attribute, raw.ingot_attribute, self._raw.attributes, self._raw.attribute_count, self)

    @property
    def node(self) -> int:
        return int(self._raw.node)

    @property
    def count(self) -> int:
        return int(self._raw.count)

    @property
    def attribute_count(self) -> int:
        return int(self._raw.attribute_count)


class Group(View):
    """ingot_group. A range of instances with one skin. The group without a skin comes first. None is empty."""

    __slots__ = ()

    @property
    def skin(self) -> int:
        return int(self._raw.skin)

    @property
    def first_instance(self) -> int:
        return int(self._raw.first_instance)

    @property
    def instance_count(self) -> int:
        return int(self._raw.instance_count)


class Mesh(View):
    """ingot_mesh."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return _views.text(self._raw.name)

    @property
    def extras(self) -> Any:
        return _views.parse_json(self._raw.extras)

    @property
    def extensions(self) -> Any:
        return _views.parse_json(self._raw.extensions)

    @property
    def primitives(self) -> Records[Primitive]:
        """A range of the model's primitives; it may be empty."""
        return Records(Primitive, raw.ingot_primitive, self._raw.primitives, self._raw.primitive_count, self)

    @property
    def target_names(self) -> list[str]:
        """One for each morph target; empty where the file gives none."""
        return _views.texts(self._raw.target_names, self._raw.target_count)

    @property
    def weights(self) -> NDArray[np.float32]:
        """The default weight of each morph target."""
        return _views.array(self, self._raw.weights, (self._raw.target_count,), np.float32)

    @property
    def primitive_count(self) -> int:
        return int(self._raw.primitive_count)

    @property
    def target_count(self) -> int:
        return int(self._raw.target_count)

    @property
    def bounds(self) -> Box:
        """Unmorphed, as is the sphere."""
        return Box(self._raw.bounds, self)

    @property
    def sphere(self) -> Sphere:
        return Sphere(self._raw.sphere, self)


class Primitive(View):
    """ingot_primitive. One draw call: an indexed list that is never empty."""

    __slots__ = ()

    @property
    def extras(self) -> Any:
        return _views.parse_json(self._raw.extras)

    @property
    def extensions(self) -> Any:
        return _views.parse_json(self._raw.extensions)

    @property
    def indices(self) -> NDArray[np.uint32]:
        return _views.array(self, self._raw.indices, (self._raw.index_count,), np.uint32)

    @property
    def index_count(self) -> int:
        return int(self._raw.index_count)

    @property
    def vertex_count(self) -> int:
        return int(self._raw.vertex_count)

    @property
    def topology(self) -> enums.Topology:
        return enums.Topology(self._raw.topology)

    @property
    def source_mode(self) -> enums.Mode:
        return enums.Mode(self._raw.source_mode)

    @property
    def source_index(self) -> int:
        """Among its mesh's primitives in the file."""
        return int(self._raw.source_index)

    @property
    def material(self) -> int:
        """Never INGOT_NONE."""
        return int(self._raw.material)

    @property
    def positions(self) -> NDArray[np.float32]:
        """Short cuts into `attributes`; NULL where absent. There are always positions, and triangles have normals."""
        return _views.array(self, self._raw.positions, (self._raw.vertex_count, 3), np.float32)

    @property
    def normals(self) -> NDArray[np.float32] | None:
        return _views.array(
            self, self._raw.normals, (self._raw.vertex_count, 3), np.float32
        ) if self._raw.normals else None

    @property
    def tangents(self) -> NDArray[np.float32] | None:
        return _views.array(
            self, self._raw.tangents, (self._raw.vertex_count, 4), np.float32
        ) if self._raw.tangents else None

    @property
    def uvs(self) -> NDArray[np.float32] | None:
        """TEXCOORD_0"""
        return _views.array(self, self._raw.uvs, (self._raw.vertex_count, 2), np.float32) if self._raw.uvs else None

    @property
    def colors(self) -> NDArray[np.float32] | None:
        """COLOR_0"""
        return _views.array(
            self, self._raw.colors, (self._raw.vertex_count, 4), np.float32
        ) if self._raw.colors else None

    @property
    def influence_sets(self) -> Records[InfluenceSet]:
        return Records(
            InfluenceSet, raw.ingot_influence_set, self._raw.influence_sets, self._raw.influence_set_count, self
        )

    @property
    def attributes(self) -> Records[Attribute]:
        """All of them, by semantic and then by set or name."""
        return Records(Attribute, raw.ingot_attribute, self._raw.attributes, self._raw.attribute_count, self)

    @property
    def targets(self) -> Records[MorphTarget]:
        """As many as the mesh has."""
        return Records(MorphTarget, raw.ingot_morph_target, self._raw.targets, self._raw.target_count, self)

    @property
    def variant_mappings(self) -> Records[VariantMapping]:
        """By ascending variant."""
        return Records(
            VariantMapping, raw.ingot_variant_mapping, self._raw.variant_mappings, self._raw.variant_mapping_count, self
        )

    @property
    def lods(self) -> Records[Lod]:
        """Ever coarser. ingot_process makes them."""
        return Records(Lod, raw.ingot_lod, self._raw.lods, self._raw.lod_count, self)

    @property
    def joint_map(self) -> NDArray[np.uint32]:
        """Only under `max_joints_per_draw`: joint values are then places in this list, whose entries are places in the
        skin's joints. Without it, joint values are places in the skin's joints themselves."""
        return _views.array(self, self._raw.joint_map, (self._raw.joint_map_count,), np.uint32)

    @property
    def source_vertices(self) -> NDArray[np.uint32] | None:
        """Only where the model keeps its accessors, else NULL: the element of the file's attributes that each vertex
        came from. Generating normals or tangents, splitting and optimising all number the vertices anew."""
        return _views.array(
            self, self._raw.source_vertices, (self._raw.vertex_count,), np.uint32
        ) if self._raw.source_vertices else None

    @property
    def influence_set_count(self) -> int:
        return int(self._raw.influence_set_count)

    @property
    def attribute_count(self) -> int:
        return int(self._raw.attribute_count)

    @property
    def target_count(self) -> int:
        return int(self._raw.target_count)

    @property
    def variant_mapping_count(self) -> int:
        return int(self._raw.variant_mapping_count)

    @property
    def lod_count(self) -> int:
        return int(self._raw.lod_count)

    @property
    def joint_map_count(self) -> int:
        return int(self._raw.joint_map_count)

    @property
    def skin_joint_count(self) -> int:
        """A skin needs this many joints to move this primitive; 0 if it has no influences."""
        return int(self._raw.skin_joint_count)

    @property
    def generated(self) -> int:
        return int(self._raw.generated)

    @property
    def bounds(self) -> Box:
        """Around the vertices that it uses, unmorphed."""
        return Box(self._raw.bounds, self)


class Material(View):
    """ingot_material. Every factor holds its default where the file has none. Colours are linear."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return _views.text(self._raw.name)

    @property
    def extras(self) -> Any:
        return _views.parse_json(self._raw.extras)

    @property
    def extensions(self) -> Any:
        return _views.parse_json(self._raw.extensions)

    @property
    def slots(self) -> Records[TextureSlot]:
        """Only those that the material has, by ascending role."""
        return Records(TextureSlot, raw.ingot_texture_slot, self._raw.slots, self._raw.slot_count, self)

    @property
    def slot_count(self) -> int:
        return int(self._raw.slot_count)

    @property
    def features(self) -> int:
        return int(self._raw.features)

    @property
    def alpha_mode(self) -> enums.AlphaMode:
        return enums.AlphaMode(self._raw.alpha_mode)

    @property
    def double_sided(self) -> bool:
        return bool(self._raw.double_sided)

    @property
    def base_color(self) -> NDArray[np.float32]:
        return _views.array(self, addressof(self._raw.base_color), (4,), np.float32)

    @property
    def metallic(self) -> float:
        return float(self._raw.metallic)

    @property
    def roughness(self) -> float:
        return float(self._raw.roughness)

    @property
    def normal_scale(self) -> float:
        return float(self._raw.normal_scale)

    @property
    def occlusion_strength(self) -> float:
        return float(self._raw.occlusion_strength)

    @property
    def emissive(self) -> NDArray[np.float32]:
        return _views.array(self, addressof(self._raw.emissive), (3,), np.float32)

    @property
    def emissive_strength(self) -> float:
        return float(self._raw.emissive_strength)

    @property
    def alpha_cutoff(self) -> float:
        return float(self._raw.alpha_cutoff)

    @property
    def anisotropy_strength(self) -> float:
        return float(self._raw.anisotropy_strength)

    @property
    def anisotropy_rotation(self) -> float:
        return float(self._raw.anisotropy_rotation)

    @property
    def clearcoat(self) -> float:
        return float(self._raw.clearcoat)

    @property
    def clearcoat_roughness(self) -> float:
        return float(self._raw.clearcoat_roughness)

    @property
    def clearcoat_normal_scale(self) -> float:
        return float(self._raw.clearcoat_normal_scale)

    @property
    def diffuse_transmission(self) -> float:
        return float(self._raw.diffuse_transmission)

    @property
    def diffuse_transmission_color(self) -> NDArray[np.float32]:
        return _views.array(self, addressof(self._raw.diffuse_transmission_color), (3,), np.float32)

    @property
    def dispersion(self) -> float:
        return float(self._raw.dispersion)

    @property
    def ior(self) -> float:
        return float(self._raw.ior)

    @property
    def iridescence(self) -> float:
        return float(self._raw.iridescence)

    @property
    def iridescence_ior(self) -> float:
        return float(self._raw.iridescence_ior)

    @property
    def iridescence_thickness_min(self) -> float:
        """Nanometres."""
        return float(self._raw.iridescence_thickness_min)

    @property
    def iridescence_thickness_max(self) -> float:
        """Nanometres."""
        return float(self._raw.iridescence_thickness_max)

    @property
    def sheen_color(self) -> NDArray[np.float32]:
        return _views.array(self, addressof(self._raw.sheen_color), (3,), np.float32)

    @property
    def sheen_roughness(self) -> float:
        return float(self._raw.sheen_roughness)

    @property
    def specular(self) -> float:
        return float(self._raw.specular)

    @property
    def specular_color(self) -> NDArray[np.float32]:
        return _views.array(self, addressof(self._raw.specular_color), (3,), np.float32)

    @property
    def transmission(self) -> float:
        return float(self._raw.transmission)

    @property
    def thickness(self) -> float:
        """In the mesh's space."""
        return float(self._raw.thickness)

    @property
    def attenuation_distance(self) -> float:
        """In world space. Zero means no attenuation."""
        return float(self._raw.attenuation_distance)

    @property
    def attenuation_color(self) -> NDArray[np.float32]:
        return _views.array(self, addressof(self._raw.attenuation_color), (3,), np.float32)

    @property
    def gloss_diffuse(self) -> NDArray[np.float32]:
        """KHR_materials_pbrSpecularGlossiness as authored. Its conversion is in base_color, metallic and roughness."""
        return _views.array(self, addressof(self._raw.gloss_diffuse), (4,), np.float32)

    @property
    def gloss_specular(self) -> NDArray[np.float32]:
        return _views.array(self, addressof(self._raw.gloss_specular), (3,), np.float32)

    @property
    def glossiness(self) -> float:
        return float(self._raw.glossiness)


class Variant(View):
    """ingot_variant. KHR_materials_variants"""

    __slots__ = ()

    @property
    def name(self) -> str:
        return _views.text(self._raw.name)

    @property
    def extras(self) -> Any:
        return _views.parse_json(self._raw.extras)

    @property
    def extensions(self) -> Any:
        return _views.parse_json(self._raw.extensions)


class Texture(View):
    """ingot_texture."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return _views.text(self._raw.name)

    @property
    def extras(self) -> Any:
        return _views.parse_json(self._raw.extras)

    @property
    def extensions(self) -> Any:
        return _views.parse_json(self._raw.extensions)

    @property
    def sampler(self) -> int:
        """Never INGOT_NONE: a texture without one refers to the model's default sampler."""
        return int(self._raw.sampler)

    @property
    def image(self) -> int:
        """The image to use: the AVIF or WebP one if this build decodes it, else the PNG or JPEG, else whichever there
        is."""
        return int(self._raw.image)

    @property
    def fallback_image(self) -> int:
        """The core `source`. This and those below may be INGOT_NONE, as may `image`."""
        return int(self._raw.fallback_image)

    @property
    def webp_image(self) -> int:
        """EXT_texture_webp"""
        return int(self._raw.webp_image)

    @property
    def ktx2_image(self) -> int:
        """KHR_texture_basisu. ingot_slot_textures prefers it."""
        return int(self._raw.ktx2_image)

    @property
    def avif_image(self) -> int:
        """EXT_texture_avif"""
        return int(self._raw.avif_image)


class Sampler(View):
    """ingot_sampler."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return _views.text(self._raw.name)

    @property
    def extras(self) -> Any:
        return _views.parse_json(self._raw.extras)

    @property
    def extensions(self) -> Any:
        return _views.parse_json(self._raw.extensions)

    @property
    def mag_filter(self) -> enums.Filter:
        return enums.Filter(self._raw.mag_filter)

    @property
    def min_filter(self) -> enums.Filter:
        return enums.Filter(self._raw.min_filter)

    @property
    def wrap_s(self) -> enums.Wrap:
        return enums.Wrap(self._raw.wrap_s)

    @property
    def wrap_t(self) -> enums.Wrap:
        return enums.Wrap(self._raw.wrap_t)


class Image(View):
    """ingot_image."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return _views.text(self._raw.name)

    @property
    def extras(self) -> Any:
        return _views.parse_json(self._raw.extras)

    @property
    def extensions(self) -> Any:
        return _views.parse_json(self._raw.extensions)

    @property
    def uri(self) -> str:
        """As the file wrote it; empty for an embedded image."""
        return _views.text(self._raw.uri)

    @property
    def data(self) -> NDArray[np.uint8] | None:
        """The encoded bytes; NULL where there are none."""
        return _views.array(self, self._raw.data, (self._raw.size,), np.uint8) if self._raw.data else None

    @property
    def size(self) -> int:
        return int(self._raw.size)

    @property
    def status(self) -> enums.ImageStatus:
        return enums.ImageStatus(self._raw.status)

    @property
    def format(self) -> enums.ImageFormat:
        return enums.ImageFormat(self._raw.format)

    @property
    def width(self) -> int:
        return int(self._raw.width)

    @property
    def height(self) -> int:
        return int(self._raw.height)

    @property
    def bit_depth(self) -> int:
        """For each channel: 8, or 16 for a deep PNG or an AVIF of 10 or 12 bits."""
        return int(self._raw.bit_depth)

    @property
    def has_alpha(self) -> bool:
        return bool(self._raw.has_alpha)


class Skin(View):
    """ingot_skin. A skinned vertex's world position is the sum of weight * nodes[joints[j]].world * inverse_binds[j] *
    vertex."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return _views.text(self._raw.name)

    @property
    def extras(self) -> Any:
        return _views.parse_json(self._raw.extras)

    @property
    def extensions(self) -> Any:
        return _views.parse_json(self._raw.extensions)

    @property
    def joints(self) -> NDArray[np.uint32]:
        """Nodes."""
        return _views.array(self, self._raw.joints, (self._raw.joint_count,), np.uint32)

    @property
    def inverse_binds(self) -> NDArray[np.float32]:
        return _views.matrices(self, self._raw.inverse_binds, (self._raw.joint_count,))

    @property
    def joint_count(self) -> int:
        return int(self._raw.joint_count)

    @property
    def skeleton(self) -> int:
        """The node that the file names as their root, if any. Posing does not need it."""
        return int(self._raw.skeleton)


class Clip(View):
    """ingot_clip."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return _views.text(self._raw.name)

    @property
    def extras(self) -> Any:
        return _views.parse_json(self._raw.extras)

    @property
    def extensions(self) -> Any:
        return _views.parse_json(self._raw.extensions)

    @property
    def channels(self) -> Records[Channel]:
        """No two have the same target."""
        return Records(Channel, raw.ingot_channel, self._raw.channels, self._raw.channel_count, self)

    @property
    def channel_count(self) -> int:
        return int(self._raw.channel_count)

    @property
    def start(self) -> float:
        """The first and the last key's time, as authored."""
        return float(self._raw.start)

    @property
    def end(self) -> float:
        """The first and the last key's time, as authored."""
        return float(self._raw.end)


class Camera(View):
    """ingot_camera."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return _views.text(self._raw.name)

    @property
    def extras(self) -> Any:
        return _views.parse_json(self._raw.extras)

    @property
    def extensions(self) -> Any:
        return _views.parse_json(self._raw.extensions)

    @property
    def projection(self) -> enums.Projection:
        return enums.Projection(self._raw.projection)

    @property
    def yfov(self) -> float:
        """Perspective. Radians."""
        return float(self._raw.yfov)

    @property
    def aspect_ratio(self) -> float:
        """Perspective. Zero means the viewport's."""
        return float(self._raw.aspect_ratio)

    @property
    def xmag(self) -> float:
        """Orthographic: half the width and half the height."""
        return float(self._raw.xmag)

    @property
    def ymag(self) -> float:
        """Orthographic: half the width and half the height."""
        return float(self._raw.ymag)

    @property
    def znear(self) -> float:
        """A zfar of zero means no far plane."""
        return float(self._raw.znear)

    @property
    def zfar(self) -> float:
        """A zfar of zero means no far plane."""
        return float(self._raw.zfar)

    @property
    def forward(self) -> NDArray[np.float32]:
        """In its node's space: -Z and +Y, unless the axes were converted."""
        return _views.array(self, addressof(self._raw.forward), (3,), np.float32)

    @property
    def up(self) -> NDArray[np.float32]:
        """In its node's space: -Z and +Y, unless the axes were converted."""
        return _views.array(self, addressof(self._raw.up), (3,), np.float32)


class Light(View):
    """ingot_light."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return _views.text(self._raw.name)

    @property
    def extras(self) -> Any:
        return _views.parse_json(self._raw.extras)

    @property
    def extensions(self) -> Any:
        return _views.parse_json(self._raw.extensions)

    @property
    def type(self) -> enums.LightType:
        return enums.LightType(self._raw.type)

    @property
    def color(self) -> NDArray[np.float32]:
        """Linear."""
        return _views.array(self, addressof(self._raw.color), (3,), np.float32)

    @property
    def intensity(self) -> float:
        """Lux if directional, else candela."""
        return float(self._raw.intensity)

    @property
    def range(self) -> float:
        """Model units. Zero means no cut-off."""
        return float(self._raw.range)

    @property
    def inner_cone_angle(self) -> float:
        """Radians, measured from the axis."""
        return float(self._raw.inner_cone_angle)

    @property
    def outer_cone_angle(self) -> float:
        """Radians, measured from the axis."""
        return float(self._raw.outer_cone_angle)

    @property
    def forward(self) -> NDArray[np.float32]:
        """As for a camera. The light travels along `forward`."""
        return _views.array(self, addressof(self._raw.forward), (3,), np.float32)

    @property
    def up(self) -> NDArray[np.float32]:
        """As for a camera. The light travels along `forward`."""
        return _views.array(self, addressof(self._raw.up), (3,), np.float32)


class Collider(View):
    """ingot_collider. A shape in its node's space: from the OMI or KHR physics extensions, or fitted as the node's
    extras ask."""

    __slots__ = ()

    @property
    def node(self) -> int:
        return int(self._raw.node)

    @property
    def shape(self) -> enums.ColliderShape:
        """Follows from `type`, which tells more."""
        return enums.ColliderShape(self._raw.shape)

    @property
    def center(self) -> NDArray[np.float32]:
        return _views.array(self, addressof(self._raw.center), (3,), np.float32)

    @property
    def half_extents(self) -> NDArray[np.float32]:
        """Box."""
        return _views.array(self, addressof(self._raw.half_extents), (3,), np.float32)

    @property
    def radius(self) -> float:
        """Sphere, capsule and cylinder; of the wider end, if those differ."""
        return float(self._raw.radius)

    @property
    def half_height(self) -> float:
        """Capsule and cylinder: from the centre to the centre of either cap."""
        return float(self._raw.half_height)

    @property
    def axis(self) -> int:
        """Capsule and cylinder: 0, 1 or 2 for x, y or z."""
        return int(self._raw.axis)

    @property
    def navmesh(self) -> bool:
        return bool(self._raw.navmesh)

    @property
    def trigger(self) -> bool:
        """It reports overlaps, and stops nothing."""
        return bool(self._raw.trigger)

    @property
    def type(self) -> enums.ShapeType:
        return enums.ShapeType(self._raw.type)

    @property
    def taper(self) -> float:
        """Capsule and cylinder: the radius at the axis's positive end, less that at the other. Mostly 0."""
        return float(self._raw.taper)

    @property
    def mesh(self) -> int:
        """Mesh and convex; else INGOT_NONE. It need not be the node's own, nor be on any node."""
        return int(self._raw.mesh)

    @property
    def mesh_matrix(self) -> NDArray[np.float32]:
        """With a mesh: from there into the node's space. The identity, unless the mesh comes from a group of nodes."""
        return _views.matrices(self, addressof(self._raw.mesh_matrix), ())


class Annotation(View):
    """ingot_annotation. The extras and extensions of an object that has no such fields in the model, such as an
    accessor or a channel."""

    __slots__ = ()

    @property
    def pointer(self) -> str:
        """To that object in the file."""
        return _views.text(self._raw.pointer)

    @property
    def extras(self) -> Any:
        return _views.parse_json(self._raw.extras)

    @property
    def extensions(self) -> Any:
        return _views.parse_json(self._raw.extensions)


class BufferView(View):
    """ingot_buffer_view. A buffer view of the file, decompressed."""

    __slots__ = ()

    @property
    def data(self) -> NDArray[np.uint8]:
        return _views.array(self, self._raw.data, (self._raw.size,), np.uint8)

    @property
    def size(self) -> int:
        return int(self._raw.size)

    @property
    def stride(self) -> int:
        """0 where the file gives none."""
        return int(self._raw.stride)


class Accessor(View):
    """ingot_accessor. An accessor of the file as a tight array of its own component type: no stride, no padding, sparse
    values applied. Neither it nor a buffer view is repaired or converted."""

    __slots__ = ()

    @property
    def data(self) -> NDArray[Any]:
        return _views.array(
            self, self._raw.data, (self._raw.count, self._raw.component_count), _views.component_dtype(self)
        )

    @property
    def count(self) -> int:
        return int(self._raw.count)

    @property
    def component_count(self) -> int:
        return int(self._raw.component_count)

    @property
    def component_type(self) -> enums.ComponentType:
        return enums.ComponentType(self._raw.component_type)

    @property
    def normalized(self) -> bool:
        return bool(self._raw.normalized)


class Identity(View):
    """ingot_identity. What an artifact was made from, as SHA-256 digests. It is no part of the model's hash."""

    __slots__ = ()

    @property
    def digest(self) -> NDArray[np.uint8]:
        """Of all that follows."""
        return _views.array(self, addressof(self._raw.digest), (32,), np.uint8)

    @property
    def sources(self) -> NDArray[np.uint8]:
        """The source file and every file that it refers to."""
        return _views.array(self, addressof(self._raw.sources), (32,), np.uint8)

    @property
    def settings(self) -> NDArray[np.uint8]:
        """The processing version and the options."""
        return _views.array(self, addressof(self._raw.settings), (32,), np.uint8)

    @property
    def output(self) -> NDArray[np.uint8]:
        return _views.array(self, addressof(self._raw.output), (32,), np.uint8)

    @property
    def format_version(self) -> int:
        return int(self._raw.format_version)


class Limits(View):
    """ingot_limits. Zero means the default, which docs/limits.md gives; UINT64_MAX means no limit. Each is checked
    before the work that it bounds."""

    __slots__ = ()

    @property
    def memory(self) -> int:
        """Bytes allocated at once. Default: 1 GiB and 16 times the input's size."""
        return int(self._raw.memory)

    @property
    def input_bytes(self) -> int:
        """Of all files read."""
        return int(self._raw.input_bytes)

    @property
    def json_bytes(self) -> int:
        return int(self._raw.json_bytes)

    @property
    def json_depth(self) -> int:
        return int(self._raw.json_depth)

    @property
    def accessors(self) -> int:
        return int(self._raw.accessors)

    @property
    def buffer_views(self) -> int:
        return int(self._raw.buffer_views)

    @property
    def decoded_values(self) -> int:
        """Components of all accessors in use, compressed ones too."""
        return int(self._raw.decoded_values)

    @property
    def vertices(self) -> int:
        """After normals and tangents have split them. Shared ones count once, as do indices."""
        return int(self._raw.vertices)

    @property
    def indices(self) -> int:
        return int(self._raw.indices)

    @property
    def primitives(self) -> int:
        return int(self._raw.primitives)

    @property
    def nodes(self) -> int:
        return int(self._raw.nodes)

    @property
    def node_depth(self) -> int:
        return int(self._raw.node_depth)

    @property
    def materials(self) -> int:
        return int(self._raw.materials)

    @property
    def scenes(self) -> int:
        return int(self._raw.scenes)

    @property
    def primitive_instances(self) -> int:
        """Primitives, counted once for each instance of their mesh."""
        return int(self._raw.primitive_instances)

    @property
    def instanced_triangles(self) -> int:
        """Likewise."""
        return int(self._raw.instanced_triangles)

    @property
    def image_pixels(self) -> int:
        """Of one image. A larger one is marked and reported, and the model still loads."""
        return int(self._raw.image_pixels)

    @property
    def total_image_pixels(self) -> int:
        """Of all images. One that would exceed it is marked and reported likewise."""
        return int(self._raw.total_image_pixels)

    @property
    def morph_work(self) -> int:
        """Deltas and corners visited for morph targets. Default: 16M, and 16 for each input byte."""
        return int(self._raw.morph_work)


class MeshletSet(View):
    """ingot_meshlet_set. The triangles of a primitive, or of one of its levels of detail, as meshlets. Corner k of a
    meshlet is the vertex vertices[meshlet.first_vertex + indices[meshlet.first_index + k]]"""

    __slots__ = ()

    @property
    def meshlets(self) -> Records[Meshlet]:
        """Each one's ranges start where those of the one before end."""
        return Records(Meshlet, raw.ingot_meshlet, self._raw.meshlets, self._raw.meshlet_count, self)

    @property
    def bounds(self) -> Records[MeshletBounds]:
        """One for each meshlet."""
        return Records(MeshletBounds, raw.ingot_meshlet_bounds, self._raw.bounds, self._raw.meshlet_count, self)

    @property
    def vertices(self) -> NDArray[np.uint32]:
        """Into the primitive's vertices."""
        return _views.array(self, self._raw.vertices, (self._raw.vertex_count,), np.uint32)

    @property
    def indices(self) -> NDArray[np.uint8]:
        """Three for each triangle."""
        return _views.array(self, self._raw.indices, (self._raw.index_count,), np.uint8)

    @property
    def meshlet_count(self) -> int:
        return int(self._raw.meshlet_count)

    @property
    def vertex_count(self) -> int:
        return int(self._raw.vertex_count)

    @property
    def index_count(self) -> int:
        return int(self._raw.index_count)

    @property
    def primitive(self) -> int:
        """Into the model's primitives."""
        return int(self._raw.primitive)

    @property
    def level(self) -> int:
        """0 is the primitive itself, and 1 its first level of detail."""
        return int(self._raw.level)

    @property
    def max_vertices(self) -> int:
        """Of any one meshlet, as they were asked for."""
        return int(self._raw.max_vertices)

    @property
    def max_triangles(self) -> int:
        """Of any one meshlet, as they were asked for."""
        return int(self._raw.max_triangles)


class ReportEntry(View):
    """ingot_report_entry. One finding, with its repeats merged into it."""

    __slots__ = ()

    @property
    def code(self) -> str:
        """Stable, such as "normals-generated"."""
        return _views.text(self._raw.code)

    @property
    def severity(self) -> enums.Severity:
        return enums.Severity(self._raw.severity)

    @property
    def kind(self) -> enums.ReportKind:
        return enums.ReportKind(self._raw.kind)

    @property
    def subject(self) -> str:
        """A JSON pointer to the first place where it was found."""
        return _views.text(self._raw.subject)

    @property
    def message(self) -> str:
        """About that place. For people: the wording may change."""
        return _views.text(self._raw.message)

    @property
    def count(self) -> int:
        """Vertices, keys or objects affected, in all places together."""
        return int(self._raw.count)

    @property
    def worst(self) -> float:
        """The largest deviation, where the code has one; else 0."""
        return float(self._raw.worst)

    @property
    def subject_count(self) -> int:
        """At most 32."""
        return int(self._raw.subject_count)

    @property
    def subjects(self) -> list[str]:
        """The first places, `subject` among them."""
        return _views.texts(self._raw.subjects, self._raw.subject_count)

    @property
    def details(self) -> list[str]:
        """Names of the attributes, files or extensions concerned."""
        return _views.texts(self._raw.details, self._raw.detail_count)

    @property
    def detail_count(self) -> int:
        return int(self._raw.detail_count)


class Transform(View):
    """ingot_transform. Scales, then rotates, then translates."""

    __slots__ = ()

    @property
    def translation(self) -> NDArray[np.float32]:
        return _views.array(self, addressof(self._raw.translation), (3,), np.float32)

    @property
    def rotation(self) -> NDArray[np.float32]:
        return _views.array(self, addressof(self._raw.rotation), (4,), np.float32)

    @property
    def scale(self) -> NDArray[np.float32]:
        return _views.array(self, addressof(self._raw.scale), (3,), np.float32)


class Attribute(View):
    """ingot_attribute. A tight array with an element for each vertex. Primitives that share data in the file share
    `data` here."""

    __slots__ = ()

    @property
    def name(self) -> str:
        """As in glTF: "POSITION", "TEXCOORD_1", "_TEMPERATURE"."""
        return _views.text(self._raw.name)

    @property
    def data(self) -> NDArray[Any]:
        return _views.array(
            self, self._raw.data, (_views.owner_vertex_count(self), self._raw.component_count),
            _views.component_dtype(self)
        )

    @property
    def semantic(self) -> enums.Semantic:
        return enums.Semantic(self._raw.semantic)

    @property
    def set(self) -> int:
        """The 1 of "TEXCOORD_1"."""
        return int(self._raw.set)

    @property
    def component_type(self) -> enums.ComponentType:
        return enums.ComponentType(self._raw.component_type)

    @property
    def component_count(self) -> int:
        return int(self._raw.component_count)

    @property
    def normalized(self) -> bool:
        """Integers that stand for 0..1 or -1..1. False while every attribute is as described above."""
        return bool(self._raw.normalized)


class Sphere(View):
    """ingot_sphere."""

    __slots__ = ()

    @property
    def center(self) -> NDArray[np.float32]:
        return _views.array(self, addressof(self._raw.center), (3,), np.float32)

    @property
    def radius(self) -> float:
        return float(self._raw.radius)


class InfluenceSet(View):
    """ingot_influence_set. Four influences for each vertex: the attributes JOINTS_n and WEIGHTS_n."""

    __slots__ = ()

    @property
    def joints(self) -> NDArray[np.uint16]:
        return _views.array(self, self._raw.joints, (_views.owner_vertex_count(self), 4), np.uint16)

    @property
    def weights(self) -> NDArray[np.float32]:
        return _views.array(self, self._raw.weights, (_views.owner_vertex_count(self), 4), np.float32)


class MorphTarget(View):
    """ingot_morph_target."""

    __slots__ = ()

    @property
    def deltas(self) -> Records[MorphDelta]:
        """An attribute that has none is not moved."""
        return Records(MorphDelta, raw.ingot_morph_delta, self._raw.deltas, self._raw.delta_count, self)

    @property
    def delta_count(self) -> int:
        return int(self._raw.delta_count)

    @property
    def bounds(self) -> Box:
        """Around the position deltas and zero, and any that the file has for vertices left out."""
        return Box(self._raw.bounds, self)


class VariantMapping(View):
    """ingot_variant_mapping. KHR_materials_variants: the material to use while a variant is active."""

    __slots__ = ()

    @property
    def variant(self) -> int:
        return int(self._raw.variant)

    @property
    def material(self) -> int:
        return int(self._raw.material)


class Lod(View):
    """ingot_lod. A simpler index list over the same vertices."""

    __slots__ = ()

    @property
    def indices(self) -> NDArray[np.uint32]:
        return _views.array(self, self._raw.indices, (self._raw.index_count,), np.uint32)

    @property
    def index_count(self) -> int:
        return int(self._raw.index_count)

    @property
    def error(self) -> float:
        """How far it strays from the full mesh, in the mesh's units."""
        return float(self._raw.error)


class TextureSlot(View):
    """ingot_texture_slot. One use of a texture by a material. It samples at u' = offset.x + cos(rotation) * scale.x * u
    + sin(rotation) * scale.y * v v' = offset.y - sin(rotation) * scale.x * u + cos(rotation) * scale.y * v"""

    __slots__ = ()

    @property
    def role(self) -> enums.TextureRole:
        return enums.TextureRole(self._raw.role)

    @property
    def color_space(self) -> enums.ColorSpace:
        return enums.ColorSpace(self._raw.color_space)

    @property
    def status(self) -> enums.ImageStatus:
        """Its image's; INGOT_IMAGE_MISSING if it has none."""
        return enums.ImageStatus(self._raw.status)

    @property
    def texture(self) -> int:
        return int(self._raw.texture)

    @property
    def image(self) -> int:
        """The texture's."""
        return int(self._raw.image)

    @property
    def sampler(self) -> int:
        """The texture's."""
        return int(self._raw.sampler)

    @property
    def uv_set(self) -> int:
        """Every primitive that can have this material has this set."""
        return int(self._raw.uv_set)

    @property
    def offset(self) -> NDArray[np.float32]:
        return _views.array(self, addressof(self._raw.offset), (2,), np.float32)

    @property
    def scale(self) -> NDArray[np.float32]:
        return _views.array(self, addressof(self._raw.scale), (2,), np.float32)

    @property
    def rotation(self) -> float:
        """Radians."""
        return float(self._raw.rotation)


class Channel(View):
    """ingot_channel."""

    __slots__ = ()

    @builtins.property
    def times(self) -> NDArray[np.float32]:
        """Seconds, never decreasing. Where two are equal the later key wins."""
        return _views.array(self, self._raw.times, (self._raw.key_count,), np.float32)

    @builtins.property
    def values(self) -> NDArray[np.float32]:
        """component_count floats for each key; three times as many for a cubic spline."""
        return _views.array(self, self._raw.values, (*_views.channel_values_shape(self),), np.float32)

    @builtins.property
    def key_count(self) -> int:
        """At least 1; at least 2 for a cubic spline."""
        return int(self._raw.key_count)

    @builtins.property
    def component_count(self) -> int:
        return int(self._raw.component_count)

    @builtins.property
    def interpolation(self) -> enums.Interpolation:
        return enums.Interpolation(self._raw.interpolation)

    @builtins.property
    def property(self) -> enums.Property:
        return enums.Property(self._raw.property)

    @builtins.property
    def object(self) -> int:
        """`element` is 0 where the property has none."""
        return int(self._raw.object)

    @builtins.property
    def element(self) -> int:
        """`element` is 0 where the property has none."""
        return int(self._raw.element)

    @builtins.property
    def source_index(self) -> int:
        """Among its clip's channels in the file."""
        return int(self._raw.source_index)


class Meshlet(View):
    """ingot_meshlet. A small cluster of triangles, by its ranges in two arrays."""

    __slots__ = ()

    @property
    def first_vertex(self) -> int:
        return int(self._raw.first_vertex)

    @property
    def first_index(self) -> int:
        return int(self._raw.first_index)

    @property
    def vertex_count(self) -> int:
        return int(self._raw.vertex_count)

    @property
    def triangle_count(self) -> int:
        return int(self._raw.triangle_count)


class MeshletBounds(View):
    """ingot_meshlet_bounds. For culling a meshlet, in the mesh's space and unmorphed. With v = center - eye, all its
    triangles face away if dot(v, cone_axis) > cone_cutoff * length(v) + radius"""

    __slots__ = ()

    @property
    def center(self) -> NDArray[np.float32]:
        return _views.array(self, addressof(self._raw.center), (3,), np.float32)

    @property
    def radius(self) -> float:
        return float(self._raw.radius)

    @property
    def cone_axis(self) -> NDArray[np.float32]:
        return _views.array(self, addressof(self._raw.cone_axis), (3,), np.float32)

    @property
    def cone_cutoff(self) -> float:
        """1 where they face too many ways."""
        return float(self._raw.cone_cutoff)


class MorphDelta(View):
    """ingot_morph_delta. What one morph target adds to one attribute."""

    __slots__ = ()

    @property
    def name(self) -> str:
        """The attribute's, as are `semantic` and `set`."""
        return _views.text(self._raw.name)

    @property
    def vertices(self) -> NDArray[np.uint32] | None:
        """The vertex of each entry, ascending. NULL: there is an entry for every vertex."""
        return _views.array(self, self._raw.vertices, (self._raw.count,), np.uint32) if self._raw.vertices else None

    @property
    def values(self) -> NDArray[np.float32]:
        """component_count floats for each entry."""
        return _views.array(self, self._raw.values, (self._raw.count, self._raw.component_count), np.float32)

    @property
    def semantic(self) -> enums.Semantic:
        return enums.Semantic(self._raw.semantic)

    @property
    def set(self) -> int:
        return int(self._raw.set)

    @property
    def component_count(self) -> int:
        """The attribute's, except that a tangent's delta has 3."""
        return int(self._raw.component_count)

    @property
    def count(self) -> int:
        """Entries; never 0."""
        return int(self._raw.count)
