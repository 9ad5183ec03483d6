// Chooses the variant of the mesh shaders for a material, a primitive and a pass, as a set of #define lines, and binds
// the material's factors and textures.
#include "gl/material.h"

#include <stdio.h>

#include "gl/factors.h"
#include "gl/programs.h"

#define MAP(role) \
    { INGOT_ROLE_##role, #role }

static const struct {
    ingot_texture_role role;
    const char *name;
} maps[MAP_COUNT] = {
    MAP(BASE_COLOR),
    MAP(NORMAL),
    MAP(CLEARCOAT_NORMAL),
    MAP(METALLIC_ROUGHNESS),
    MAP(OCCLUSION),
    MAP(EMISSIVE),
    MAP(CLEARCOAT),
    MAP(CLEARCOAT_ROUGHNESS),
    MAP(SHEEN_COLOR),
    MAP(SHEEN_ROUGHNESS),
    MAP(SPECULAR),
    MAP(SPECULAR_COLOR),
    MAP(TRANSMISSION),
    MAP(THICKNESS),
    MAP(ANISOTROPY),
    MAP(IRIDESCENCE),
    MAP(IRIDESCENCE_THICKNESS),
    MAP(DIFFUSE_TRANSMISSION),
    MAP(DIFFUSE_TRANSMISSION_COLOR),
};

enum {
    BASE_COLOR_BIT = 0x1,
    NORMAL_BIT = 0x2,
    CLEARCOAT_NORMAL_BIT = 0x4
};

// In the order of shader_flag.
static const char *const flag_names[] = {"MORPHED",      "SKINNED",
                                         "FACE_NORMALS", "NO_NORMALS",
                                         "TANGENTS",     "UNLIT",
                                         "ALPHA_MASK",   "ALPHA_BLEND",
                                         "CLEARCOAT",    "SHEEN",
                                         "LIGHTS",       "PASS_NORMAL",
                                         "PASS_UV",      "PASS_DEPTH",
                                         "SOLID_ONLY",   "OCCLUDED",
                                         "TRANSMISSION", "VOLUME",
                                         "DISPERSION",   "ANISOTROPY",
                                         "IRIDESCENCE",  "DIFFUSE_TRANSMISSION"};

typedef struct map_transform {
    ingot_vec3 u;
    uint32_t set;
    ingot_vec3 v;
    float padding;
} map_transform;

typedef struct material_block {
    material_factors given;
    uint32_t maps_without_z, padding[3];
    map_transform transforms[MAP_COUNT];  // Of the maps in use, in order.
} material_block;

ingot_texture_role ingot__gl_map_role(uint32_t map) {
    return maps[map].role;
}

// uv_count if the set is not among them.
static uint32_t find_uv_set(const shading *chosen, uint32_t set) {
    uint32_t index = 0;
    while (index < chosen->uv_count && chosen->uv_sets[index] != set) index++;
    return index;
}

static void choose_maps(shading *chosen, const ingot_gl_model *model, const ingot_material *material, uint32_t wanted) {
    for (uint32_t map = 0; map < MAP_COUNT; map++) {
        const ingot_texture_slot *slot = wanted >> map & 1 ? ingot_material_slot(material, maps[map].role) : NULL;
        if (!ingot__gl_slot_texture(model, slot)) continue;
        uint32_t index = find_uv_set(chosen, slot->uv_set);
        if (index == MAX_UV_SETS) continue;
        if (index == chosen->uv_count) chosen->uv_sets[chosen->uv_count++] = slot->uv_set;
        chosen->maps |= 1U << map;
    }
    if (chosen->uv_count == 0) chosen->uv_count = 1;
}

static uint32_t layer_flags(const ingot_material *material) {
    uint32_t flags = 0;
    if (material->clearcoat > 0) flags |= SHADER_CLEARCOAT;
    if (vec3_length(material->sheen_color) > 0) flags |= SHADER_SHEEN;
    if (material->anisotropy_strength > 0) flags |= SHADER_ANISOTROPY;
    if (material->iridescence > 0) flags |= SHADER_IRIDESCENCE;
    if (material->transmission > 0) flags |= SHADER_TRANSMISSION;
    if (material->diffuse_transmission > 0) flags |= SHADER_DIFFUSE_TRANSMISSION;
    if (material->thickness > 0 && (flags & (SHADER_TRANSMISSION | SHADER_DIFFUSE_TRANSMISSION)))
        flags |= SHADER_VOLUME;
    if (material->thickness > 0 && material->transmission > 0 && material->dispersion > 0) flags |= SHADER_DISPERSION;
    return flags;
}

shading ingot__gl_material_shading(const ingot_gl_model *model, const ingot_material *material, ingot_gl_pass pass,
                                   bool has_lights) {
    shading chosen = {.flags = material->alpha_mode == INGOT_ALPHA_MASK ? SHADER_ALPHA_MASK : 0};
    uint32_t wanted = BASE_COLOR_BIT;
    if (pass == INGOT_GL_PASS_NORMAL) {
        chosen.flags |= SHADER_PASS_NORMAL;
        wanted |= NORMAL_BIT;
    } else if (pass == INGOT_GL_PASS_UV) {
        chosen.flags |= SHADER_PASS_UV;
        chosen.uv_count = 1;
    } else if (pass == INGOT_GL_PASS_DEPTH) {
        chosen.flags |= SHADER_PASS_DEPTH;
        if (material->alpha_mode != INGOT_ALPHA_MASK) wanted = 0;
    } else if (pass == INGOT_GL_PASS_COLOR || (material->features & INGOT_FEATURE_UNLIT)) {
        chosen.flags |= SHADER_UNLIT;
    } else {
        chosen.flags |= layer_flags(material);
        if (has_lights) chosen.flags |= SHADER_LIGHTS;
        chosen.is_blended = material->transmission > 0;
        wanted = UINT32_MAX;
    }
    // A blend of two normals, coordinates or depths would mean nothing.
    if (material->alpha_mode == INGOT_ALPHA_BLEND && pass <= INGOT_GL_PASS_COLOR) {
        chosen.flags |= SHADER_ALPHA_BLEND;
        chosen.is_blended = true;
    }
    choose_maps(&chosen, model, material, wanted);
    return chosen;
}

shading ingot__gl_solid_shading(const ingot_gl_model *model, const ingot_material *material) {
    if (material->alpha_mode != INGOT_ALPHA_BLEND)
        return ingot__gl_material_shading(model, material, INGOT_GL_PASS_DEPTH, false);
    shading chosen = {.flags = SHADER_PASS_DEPTH | SHADER_SOLID_ONLY};
    choose_maps(&chosen, model, material, BASE_COLOR_BIT);
    return chosen;
}

uint32_t ingot__gl_primitive_flags(const shading *of_material, const ingot_primitive *primitive, uint32_t deformed) {
    uint32_t flags = of_material->flags | deformed;
    if (flags & (SHADER_UNLIT | SHADER_PASS_UV | SHADER_PASS_DEPTH)) return flags;
    if (!primitive->normals) return (flags & ~(uint32_t)SHADER_TRANSMISSION) | SHADER_NO_NORMALS;
    if (deformed && (primitive->generated & INGOT_GENERATED_FLAT_NORMALS)) flags |= SHADER_FACE_NORMALS;
    bool has_direction = (of_material->maps & (NORMAL_BIT | CLEARCOAT_NORMAL_BIT)) || (flags & SHADER_ANISOTROPY);
    if (primitive->tangents && has_direction) flags |= SHADER_TANGENTS;
    return flags;
}

bool ingot__gl_use_shading(ingot_gl *gl, const shading *chosen) {
    char defines[DEFINES_SIZE];
    size_t size = (size_t)snprintf(defines, sizeof defines, "#define UV_COUNT %u\n", chosen->uv_count);
    for (uint32_t i = 0; i < COUNT_OF(flag_names); i++) {
        if (!(chosen->flags >> i & 1)) continue;
        size += (size_t)snprintf(defines + size, sizeof defines - size, "#define %s\n", flag_names[i]);
    }
    uint32_t used = 0;
    for (uint32_t i = 0; i < MAP_COUNT; i++) {
        if (!(chosen->maps >> i & 1)) continue;
        size += (size_t)snprintf(defines + size, sizeof defines - size, "#define %s_MAP %u\n", maps[i].name, used++);
    }
    snprintf(defines + size, sizeof defines - size, "#define MAPS_IN_USE %u\n", MAX(used, 1));
    return ingot__gl_fits(gl, GL_MAX_TEXTURE_IMAGE_UNITS, UNIT_FIRST_FREE + used, "texture units for one material") &&
           ingot__gl_use_program(gl, PROGRAM_MESH, defines);
}

static map_transform transform_of(const ingot_texture_slot *slot, const shading *chosen) {
    float sine = sinf(slot->rotation), cosine = cosf(slot->rotation);
    return (map_transform){.u = {cosine * slot->scale.x, sine * slot->scale.y, slot->offset.x},
                           .v = {-sine * slot->scale.x, cosine * slot->scale.y, slot->offset.y},
                           .set = find_uv_set(chosen, slot->uv_set)};
}

static material_factors factors_of(const ingot_material *material) {
    return (material_factors){
        .base_color = material->base_color,
        .emission = vec3_scale(material->emissive, material->emissive_strength),
        .alpha_cutoff = material->alpha_cutoff,
        .specular_color = material->specular_color,
        .specular = material->specular,
        .sheen_color = material->sheen_color,
        .sheen_roughness = material->sheen_roughness,
        .metallic = material->metallic,
        .roughness = material->roughness,
        .normal_scale = material->normal_scale,
        .occlusion_strength = material->occlusion_strength,
        .coat = material->clearcoat,
        .coat_roughness = material->clearcoat_roughness,
        .coat_normal_scale = material->clearcoat_normal_scale,
        .ior = material->ior,
        .attenuation_color = material->attenuation_color,
        .attenuation_distance = material->attenuation_distance,
        .diffuse_transmission_color = material->diffuse_transmission_color,
        .diffuse_transmission = material->diffuse_transmission,
        .iridescence = material->iridescence,
        .film_ior = material->iridescence_ior,
        .thinnest_film = material->iridescence_thickness_min,
        .film_thickness = material->iridescence_thickness_max,
        .transmission = material->transmission,
        .thickness = material->thickness,
        .dispersion = material->dispersion,
        .anisotropy = material->anisotropy_strength,
        .anisotropy_direction = {cosf(material->anisotropy_rotation), sinf(material->anisotropy_rotation)},
    };
}

void ingot__gl_bind_material(const ingot_gl_model *model, const ingot_material *material, const shading *chosen) {
    ingot_gl *gl = model->gl;
    material_block uniforms = {.given = factors_of(material)};
    for (uint32_t map = 0, used = 0; map < MAP_COUNT; map++) {
        if (!(chosen->maps >> map & 1)) continue;
        const ingot_texture_slot *slot = ingot_material_slot(material, maps[map].role);
        uniforms.transforms[used] = transform_of(slot, chosen);
        if (model->source->space.uv_origin_bottom_left) {
            // The images were uploaded from their top row.
            ingot_vec3 *v = &uniforms.transforms[used].v;
            *v = vec3_subtract((ingot_vec3){0, 0, 1}, *v);
        }
        if (ingot__gl_slot_lacks_z(model, slot)) uniforms.maps_without_z |= 1U << used;
        gl->BindTextureUnit(UNIT_FIRST_FREE + used, ingot__gl_slot_texture(model, slot));
        gl->BindSampler(UNIT_FIRST_FREE + used, model->samplers[slot->sampler]);
        used++;
    }
    ingot__gl_stream(gl, STREAM_MATERIAL, GL_UNIFORM_BUFFER, 1, &uniforms, sizeof uniforms);
}

uint32_t ingot__gl_attribute_location(const shading *chosen, ingot_semantic semantic, uint32_t set) {
    switch (semantic) {
    case INGOT_SEMANTIC_POSITION: return LOCATION_POSITION;
    case INGOT_SEMANTIC_NORMAL: return LOCATION_NORMAL;
    case INGOT_SEMANTIC_TANGENT: return LOCATION_TANGENT;
    case INGOT_SEMANTIC_COLOR: return set == 0 ? LOCATION_COLOR : INGOT_NONE;
    case INGOT_SEMANTIC_TEXCOORD:
        return find_uv_set(chosen, set) < chosen->uv_count ? LOCATION_UVS + find_uv_set(chosen, set) : INGOT_NONE;
    default: return INGOT_NONE;
    }
}
