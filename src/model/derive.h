// The parts of a model that follow from the rest. Every reader of a format ends with these.
#ifndef INGOT_MODEL_DERIVE_H
#define INGOT_MODEL_DERIVE_H

#include "model/builder.h"

// Puts a primitive's attributes in order, and sets its short cuts and influence sets from them. `attributes` becomes
// the primitive's. JOINTS and WEIGHTS must come in pairs.
bool ingot__primitive_set_attributes(job *work, ingot_primitive *primitive, ingot_attribute *attributes,
                                     uint32_t count);

// The same with one more attribute, which replaces any of its name.
bool ingot__primitive_put_attribute(job *work, ingot_primitive *primitive, ingot_attribute attribute);

// An attribute of the standard format and name for its semantic, which is not CUSTOM. The name is NULL on failure.
ingot_attribute ingot__standard_attribute(job *work, ingot_semantic semantic, uint32_t set, const void *data);

size_t ingot__component_size(ingot_component_type type);

// Gives a primitive new vertices, each a copy of the old vertex sources[i], in every attribute and morph delta. Sparse
// deltas stay sparse. The time taken does not depend on the old vertex count. The indices are the caller's to replace.
bool ingot__primitive_gather_vertices(job *work, ingot_primitive *primitive, const uint32_t *sources, uint32_t count);

// Drops the vertices that its indices do not use, keeping the order of the rest, in time that depends only on the
// index count.
bool ingot__primitive_compact(job *work, ingot_primitive *primitive);

// The primitive's own indices for level 0, and else those of lods[level - 1].
static inline ingot_lod primitive_level(const ingot_primitive *primitive, uint32_t level) {
    return level ? primitive->lods[level - 1] : (ingot_lod){primitive->indices, primitive->index_count, 0};
}

// Sets the bounds of a primitive and its morph targets, and its skin_joint_count, from the data.
void ingot__primitive_measure(ingot_primitive *primitive);

// The winding of a primitive with influences: whether most of the weight of a few of its elements is on joints that
// mirror. `palette` is the whole skin's.
bool ingot__skinning_mirrors(const ingot_primitive *primitive, const ingot_mat4 *palette);

// Sets a mesh's box from its primitives' boxes, and its sphere from their vertices.
void ingot__mesh_measure(ingot_mesh *mesh);

// A measured radius, widened by what rounding may have taken from it.
float ingot__safe_radius(double radius);

// Points each mesh at its range of the model's primitives, by the meshes' counts.
void ingot__link_primitives(ingot_model *model);

// Sets the world matrices from the local ones. Fails if a float overflows.
bool ingot__derive_world_matrices(model_builder *builder);

// From those, model->scene, the meshes, skins, instancings and colliders: sets in_scene, the instances, the groups and
// the model's bounds. Fails on the limits on instances, or if a float overflows.
bool ingot__derive_scene(model_builder *builder);

// Sets each collider's `shape` from its type, and gives a mesh collider that names no mesh its node's.
void ingot__derive_colliders(ingot_model *model);

// A material with every default and no textures.
ingot_material ingot__default_material(void);

// The nearest value that a component of a material's parameter may have.
float ingot__clamp_parameter(const ingot_material_parameter_info *parameter, float value);

// The specular colour that metallic-roughness gives everything but metal.
#define DIELECTRIC_SPECULAR 0.04F

// The metalness, and the base colour, that reflect as a diffuse and a specular colour do. All are linear.
float ingot__solve_metallic(ingot_vec3 *base_color, ingot_vec3 diffuse, ingot_vec3 specular);

// Sets base_color, metallic and roughness from the specular-glossiness factors and slots.
void ingot__convert_specular_glossiness(ingot_material *material);

#endif
