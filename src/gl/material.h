// From a material and a primitive to a variant of the mesh shaders and its inputs.
#ifndef INGOT_GL_MATERIAL_H
#define INGOT_GL_MATERIAL_H

#include "gl/upload.h"

// The texture roles that are drawn. Those that a material has take texture units in this order.
enum {
    MAP_COUNT = 19
};

ingot_texture_role ingot__gl_map_role(uint32_t map);

// Each is a #define of the shaders, without its prefix.
typedef enum shader_flag {
    SHADER_MORPHED = 1 << 0,
    SHADER_SKINNED = 1 << 1,
    SHADER_FACE_NORMALS = 1 << 2,
    SHADER_NO_NORMALS = 1 << 3,
    SHADER_TANGENTS = 1 << 4,
    SHADER_UNLIT = 1 << 5,
    SHADER_ALPHA_MASK = 1 << 6,
    SHADER_ALPHA_BLEND = 1 << 7,
    SHADER_CLEARCOAT = 1 << 8,
    SHADER_SHEEN = 1 << 9,
    SHADER_LIGHTS = 1 << 10,
    SHADER_PASS_NORMAL = 1 << 11,
    SHADER_PASS_UV = 1 << 12,
    SHADER_PASS_DEPTH = 1 << 13,
    SHADER_SOLID_ONLY = 1 << 14,  // Leaves out what a blended surface lets through.
    SHADER_OCCLUDED = 1 << 15,
    SHADER_TRANSMISSION = 1 << 16,
    SHADER_VOLUME = 1 << 17,
    SHADER_DISPERSION = 1 << 18,
    SHADER_ANISOTROPY = 1 << 19,
    SHADER_IRIDESCENCE = 1 << 20,
    SHADER_DIFFUSE_TRANSMISSION = 1 << 21
} shader_flag;

typedef struct shading {
    uint32_t flags;
    uint32_t maps;                  // A bit for each map in use.
    uint32_t uv_count;              // At least 1.
    uint32_t uv_sets[MAX_UV_SETS];  // The TEXCOORD set behind each of the shader's.
    bool is_blended;                // Or is glass: either is drawn after what lies behind it.
} shading;

// All that depends on the material and the pass alone.
shading ingot__gl_material_shading(const ingot_gl_model *model, const ingot_material *material, ingot_gl_pass pass,
                                   bool has_lights);
// For the depth that shadows and ambient occlusion go by.
shading ingot__gl_solid_shading(const ingot_gl_model *model, const ingot_material *material);
// The flags for a primitive. `deformed` holds SHADER_MORPHED and SHADER_SKINNED where they apply.
uint32_t ingot__gl_primitive_flags(const shading *of_material, const ingot_primitive *primitive, uint32_t deformed);

// False after failing the call.
bool ingot__gl_use_shading(ingot_gl *gl, const shading *chosen);
void ingot__gl_bind_material(const ingot_gl_model *model, const ingot_material *material, const shading *chosen);

// The input of mesh.vert that an attribute feeds, or INGOT_NONE.
uint32_t ingot__gl_attribute_location(const shading *chosen, ingot_semantic semantic, uint32_t set);

#endif
