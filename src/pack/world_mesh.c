// Joins a posed model into one mesh in world space. A first pass lists the parts and gives each its place in the
// arrays, so that those are allocated once, and a second deforms each part straight into its place.
#include "pack/world_mesh.h"

#include "base/limits.h"
#include "base/vector.h"
#include "model/derive.h"
#include "pose/morph.h"

typedef struct mesh_joiner {
    job *work;
    const ingot_pose *pose;
    const ingot_primitive **sources;  // For each of the model's primitives, without most unused vertices; or NULL yet.
    bool base_color_uvs;
    list parts;
    uint64_t vertex_count;
    uint64_t index_counts[INGOT_TOPOLOGY_TRIANGLES + 1];  // By topology, as are `indices`.
    uint32_t *indices[INGOT_TOPOLOGY_TRIANGLES + 1];
    ingot_vec3 *positions, *normals;
    ingot_vec2 *uvs;
    ingot_vec4 *colors;
} mesh_joiner;

// Thousands of primitives may each use a little of one vast vertex array.
static const ingot_primitive *find_part_source(mesh_joiner *joiner, uint32_t index) {
    const ingot_primitive *primitive = &joiner->pose->model->primitives[index];
    if (joiner->sources[index]) return joiner->sources[index];
    if (primitive->vertex_count > primitive->index_count) {
        ingot_primitive *copy = NEW_COPY(&joiner->work->scratch, ingot_primitive, primitive, 1);
        if (!copy || !ingot__primitive_compact(joiner->work, copy)) return NULL;
        primitive = copy;
    }
    joiner->sources[index] = primitive;
    return primitive;
}

static bool list_world_part(mesh_joiner *joiner, uint32_t instance, uint32_t primitive) {
    const ingot_primitive *source = find_part_source(joiner, primitive);
    ingot_world_part *part = source ? APPEND(&joiner->work->scratch, &joiner->parts, ingot_world_part) : NULL;
    if (!part) return false;
    uint64_t *index_count = &joiner->index_counts[source->topology];
    *part = (ingot_world_part){.instance = instance,
                               .primitive = primitive,
                               .topology = source->topology,
                               .first_vertex = (uint32_t)joiner->vertex_count,
                               .vertex_count = source->vertex_count,
                               .first_index = (uint32_t)*index_count,
                               .index_count = source->index_count};
    joiner->vertex_count += source->vertex_count;
    *index_count += source->index_count;
    if (MAX(joiner->vertex_count, *index_count) < INGOT_NONE) return job_pace(joiner->work, 50);
    return FAIL(joiner->work, INGOT_ERROR_LIMIT, WHOLE_FILE,
                "the scene's instances have too many vertices or indices for one mesh with 32-bit indices");
}

static bool list_world_parts(mesh_joiner *joiner) {
    const ingot_model *model = joiner->pose->model;
    joiner->sources = NEW_ZEROED(&joiner->work->scratch, const ingot_primitive *, model->primitive_count);
    if (!joiner->sources) return false;
    for (uint32_t i = 0; i < model->instance_count; i++) {
        const ingot_mesh *mesh = &model->meshes[model->instances[i].mesh];
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            const ingot_primitive *primitive = &mesh->primitives[p];
            if (!ingot_pose_placement(joiner->pose, i, primitive).visible) break;
            if (!list_world_part(joiner, i, (uint32_t)(primitive - model->primitives))) return false;
        }
    }
    return true;
}

static bool allocate_world_arrays(mesh_joiner *joiner, arena *memory, const ingot_world_mesh_options *options) {
    uint64_t count = joiner->vertex_count;
    joiner->positions = NEW(memory, ingot_vec3, count);
    if (!joiner->positions) return false;
    for (size_t topology = INGOT_TOPOLOGY_POINTS; topology <= INGOT_TOPOLOGY_TRIANGLES; topology++) {
        joiner->indices[topology] = NEW(memory, uint32_t, joiner->index_counts[topology]);
        if (!joiner->indices[topology]) return false;
    }
    if (options->normals) joiner->normals = NEW_ZEROED(memory, ingot_vec3, count);
    if (options->uvs) joiner->uvs = NEW_ZEROED(memory, ingot_vec2, count);
    if (options->colors) joiner->colors = NEW(memory, ingot_vec4, count);
    return (joiner->normals || !options->normals) && (joiner->uvs || !options->uvs) &&
           (joiner->colors || !options->colors);
}

static void write_part_indices(uint32_t *indices, const ingot_primitive *source, uint32_t base, bool is_clockwise) {
    const uint32_t *from = source->indices;
    size_t count = source->index_count;
    if (!is_clockwise || source->topology != INGOT_TOPOLOGY_TRIANGLES) {
        for (size_t i = 0; i < count; i++) indices[i] = base + from[i];
        return;
    }
    for (size_t i = 0; i < count; i += 3) {
        indices[i] = base + from[i];
        indices[i + 1] = base + from[i + 2];
        indices[i + 2] = base + from[i + 1];
    }
}

static void write_part_attributes(const mesh_joiner *joiner, const ingot_world_part *part, const float *weights) {
    const ingot_primitive *source = joiner->sources[part->primitive];
    if (joiner->uvs) {
        const ingot_material *material = &joiner->pose->materials[source->material];
        const ingot_texture_slot *slot =
            joiner->base_color_uvs ? ingot_material_slot(material, INGOT_ROLE_BASE_COLOR) : NULL;
        const ingot_attribute *uvs =
            ingot_primitive_attribute(source, INGOT_SEMANTIC_TEXCOORD, slot ? slot->uv_set : 0);
        if (uvs) ingot_morph_attribute((float *)(joiner->uvs + part->first_vertex), source, uvs, weights);
    }
    if (!joiner->colors) return;
    ingot_vec4 *colors = joiner->colors + part->first_vertex;
    const ingot_attribute *attribute = ingot_primitive_attribute(source, INGOT_SEMANTIC_COLOR, 0);
    if (attribute) {
        ingot_morph_attribute((float *)colors, source, attribute, weights);
    } else {
        for (uint32_t i = 0; i < part->vertex_count; i++) colors[i] = (ingot_vec4){1, 1, 1, 1};
    }
}

static bool write_world_part(const mesh_joiner *joiner, const ingot_world_part *part) {
    job *work = joiner->work;
    const ingot_primitive *source = joiner->sources[part->primitive];
    ingot_placement placement = ingot_pose_placement(joiner->pose, part->instance, source);
    uint64_t morph_work = ingot__morphing_work(source, placement.weights);
    if (!ingot__spend_morph_work(work, morph_work) || !job_pace(work, 5 * (morph_work + part->index_count))) {
        return false;
    }
    ingot_vertices deformed = {.positions = joiner->positions + part->first_vertex,
                               .normals = joiner->normals ? joiner->normals + part->first_vertex : NULL};
    ingot_deform(&deformed, source, &placement);
    write_part_attributes(joiner, part, placement.weights);
    write_part_indices(joiner->indices[part->topology] + part->first_index, source, part->first_vertex,
                       placement.mirrored != placement.reverse_winding);
    bool finite = true;
    for (uint32_t i = 0; i < part->vertex_count; i++) finite &= vec3_is_finite(deformed.positions[i]);
    if (finite) return true;
    return FAIL(work, INGOT_ERROR_INVALID, AT("/meshes/#", joiner->pose->model->instances[part->instance].mesh),
                "in this pose a vertex leaves the range of a float; check the keys of the clip");
}

static bool join_pose(mesh_joiner joiner, ingot_world_mesh *mesh, arena *memory,
                      const ingot_world_mesh_options *options) {
    if (!list_world_parts(&joiner) || !allocate_world_arrays(&joiner, memory, options)) return false;
    const ingot_world_part *parts = NEW_COPY(memory, ingot_world_part, joiner.parts.items, joiner.parts.count);
    if (!parts) return false;
    for (size_t i = 0; i < joiner.parts.count; i++) {
        if (!write_world_part(&joiner, &parts[i])) return false;
    }
    *mesh = (ingot_world_mesh){.positions = joiner.positions,
                               .normals = joiner.normals,
                               .uvs = joiner.uvs,
                               .colors = joiner.colors,
                               .triangle_indices = joiner.indices[INGOT_TOPOLOGY_TRIANGLES],
                               .line_indices = joiner.indices[INGOT_TOPOLOGY_LINES],
                               .point_indices = joiner.indices[INGOT_TOPOLOGY_POINTS],
                               .parts = parts,
                               .vertex_count = (uint32_t)joiner.vertex_count,
                               .triangle_index_count = (uint32_t)joiner.index_counts[INGOT_TOPOLOGY_TRIANGLES],
                               .line_index_count = (uint32_t)joiner.index_counts[INGOT_TOPOLOGY_LINES],
                               .point_index_count = (uint32_t)joiner.index_counts[INGOT_TOPOLOGY_POINTS],
                               .part_count = (uint32_t)joiner.parts.count};
    return true;
}

bool ingot__world_mesh_make(job *work, ingot_world_mesh *mesh, arena *memory, const ingot_model *model,
                            const ingot_world_mesh_options *options, bool base_color_uvs) {
    if (!model) return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the model is NULL");
    if (options->pose && options->pose->model != model) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the pose is of another model");
    }
    ingot__job_limit(work, model->limits);
    if (!ingot__job_stage(work, "pose")) return false;
    mesh_joiner joiner = {.work = work, .pose = options->pose, .base_color_uvs = base_color_uvs};
    if (options->pose) return join_pose(joiner, mesh, memory, options);
    ingot_pose *at_rest = ingot_pose_create(model, &work->root->host.allocator, work->error);
    if (!at_rest) return false;
    at_rest->portable = work->root->host.portable;
    joiner.pose = at_rest;
    bool joined = join_pose(joiner, mesh, memory, options);
    ingot_pose_free(at_rest);
    return joined;
}

const ingot_world_mesh *ingot_world_mesh_create(const ingot_model *model, const ingot_world_mesh_options *options,
                                                ingot_error *error) {
    ingot_world_mesh_options chosen = options ? *options : (ingot_world_mesh_options){0};
    job_root root;
    job *work = ingot__job_start(&root, &chosen.host, error);
    ingot_world_mesh mesh;
    bool made = ingot__world_mesh_make(work, &mesh, &work->result, model, &chosen, false);
    const ingot_world_mesh *result = made ? ingot__job_return(work, &mesh, sizeof mesh) : NULL;
    ingot__job_finish(work);
    return result;
}

void ingot_world_mesh_free(const ingot_world_mesh *mesh) {
    ingot__result_free(mesh);
}
