// Makes each primitive one that a valid file can hold. What a reader generates again is taken out, and the vertices
// that it split are welded. What the importer only tolerates, such as a joint named twice, is put right.
#include <math.h>

#include "gltf/write/exporter.h"
#include "model/derive.h"
#include "process/optimize.h"
#include "process/shading.h"

// The Khronos validator's tolerance on a vertex's sum of weights, for each weight that is not zero.
#define SUM_TOLERANCE_PER_WEIGHT 2e-7

typedef struct mesh_conformer {
    exporter *out;
    keyed_list geometries;  // Of ingot_primitive, by the arrays that it was made from.
    keyed_list arrays;      // Of pointers to repaired arrays, likewise.
    place where;
} mesh_conformer;

static ingot_attribute *own_attributes(job *work, ingot_primitive *primitive) {
    return NEW_COPY(&work->result, ingot_attribute, primitive->attributes, primitive->attribute_count);
}

// Vertices come out in the order of their first use. That does not depend on how they were split, so the file is the
// same after another round of reading and writing.
static bool weld_by_first_use(job *work, ingot_primitive *primitive) {
    uint32_t count = primitive->index_count, *indices = NEW_COPY(&work->result, uint32_t, primitive->indices, count);
    renumbering map = {.sources = NEW(&work->scratch, uint32_t, MIN(count, primitive->vertex_count))};
    if (!indices || !map.sources || !ingot__weld_indices(work, indices, primitive) ||
        !ingot__renumber_vertices(work, &map, indices, count, primitive->vertex_count))
        return false;
    primitive->indices = indices;
    return ingot__primitive_gather_vertices(work, primitive, map.sources, map.count);
}

static bool drop_deltas(job *work, ingot_primitive *primitive, uint32_t semantics) {
    ingot_morph_target *targets = NEW_ZEROED(&work->result, ingot_morph_target, primitive->target_count);
    for (uint32_t t = 0; targets && t < primitive->target_count; t++) {
        const ingot_morph_target *old = &primitive->targets[t];
        ingot_morph_delta *deltas = NEW(&work->result, ingot_morph_delta, old->delta_count);
        if (!deltas) return false;
        targets[t].deltas = deltas;
        for (uint32_t d = 0; d < old->delta_count; d++) {
            if (!(semantics >> old->deltas[d].semantic & 1)) deltas[targets[t].delta_count++] = old->deltas[d];
        }
    }
    primitive->targets = targets;
    return targets != NULL;
}

// `semantics` has a bit for each that is to go.
static bool drop_generated(job *work, ingot_primitive *primitive, uint32_t semantics) {
    ingot_attribute *attributes = own_attributes(work, primitive);
    if (!attributes) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        if (!(semantics >> attributes[i].semantic & 1)) attributes[count++] = attributes[i];
    }
    return ingot__primitive_set_attributes(work, primitive, attributes, count) &&
           drop_deltas(work, primitive, semantics) && weld_by_first_use(work, primitive);
}

// A reader derives tangents only for a core normal map, so anisotropy or a clear coat's map needs them in the file.
static bool needs_written_tangents(const ingot_model *model, const ingot_primitive *primitive) {
    for (uint32_t i = 0; i <= primitive->variant_mapping_count; i++) {
        const ingot_material *material =
            &model->materials[i == 0 ? primitive->material : primitive->variant_mappings[i - 1].material];
        bool has_direction = (material->features & INGOT_FEATURE_ANISOTROPY) ||
                             ingot_material_slot(material, INGOT_ROLE_CLEARCOAT_NORMAL);
        if (has_direction && !ingot_material_slot(material, INGOT_ROLE_NORMAL)) return true;
    }
    return false;
}

// Beside normals of 8 bits, they get no more.
static bool add_written_tangents(const mesh_conformer *state, ingot_primitive *primitive) {
    exporter *out = state->out;
    shading_request request = {.options = out->builder.options, .where = state->where, .wants_tangents = true};
    stored_array normals;
    if (!ingot__complete_shading(out->report, primitive, &request) ||
        !ingot__find_exact_form(out->work, &normals, (const float *)primitive->normals, primitive->vertex_count, 3,
                                out->options->compress ? FORM_OCTAHEDRAL : 0))
        return false;
    if (normals.type == INGOT_INT8)
        ingot__snap_directions((float *)WRITABLE(ingot_vec4, primitive->tangents), primitive->vertex_count, 4, 8,
                               out->work->vectors);
    return true;
}

// Smooth normals stay, since no reader would make them. So does all under levels of detail, which share the vertices.
static bool conform_shading(const mesh_conformer *state, ingot_primitive *primitive, bool needs_tangents) {
    exporter *out = state->out;
    if (primitive->lod_count > 0) return true;
    if (needs_tangents && !primitive->tangents && primitive->uvs && primitive->topology == INGOT_TOPOLOGY_TRIANGLES)
        return add_written_tangents(state, primitive);
    if (needs_tangents || out->options->keep_generated) return true;
    uint32_t semantics = primitive->generated & INGOT_GENERATED_TANGENTS ? 1U << INGOT_SEMANTIC_TANGENT : 0;
    if (primitive->generated & INGOT_GENERATED_FLAT_NORMALS)
        semantics = 1U << INGOT_SEMANTIC_NORMAL | 1U << INGOT_SEMANTIC_TANGENT;
    return semantics == 0 || drop_generated(out->work, primitive, semantics);
}

// One vertex's influences, over all its sets.
typedef struct vertex_influences {
    uint16_t *joints;
    float *weights;
    size_t count;
} vertex_influences;

// Returns whether anything changed.
static bool conform_vertex(vertex_influences vertex, const uint32_t *joint_map) {
    bool has_changed = false;
    size_t used = 0, heaviest = 0;
    float sum = 0;
    for (size_t k = 0; k < vertex.count; k++) {
        if (joint_map) vertex.joints[k] = vertex.weights[k] > 0 ? (uint16_t)joint_map[vertex.joints[k]] : 0;
        sum += vertex.weights[k];
        for (size_t earlier = 0; earlier < k && vertex.weights[k] > 0; earlier++) {
            if (vertex.joints[earlier] != vertex.joints[k] || vertex.weights[earlier] == 0) continue;
            vertex.weights[earlier] += vertex.weights[k];
            vertex.weights[k] = 0;
            vertex.joints[k] = 0;
            has_changed = true;
        }
        used += vertex.weights[k] > 0;
    }
    if (!has_changed && fabs((double)sum - 1) <= SUM_TOLERANCE_PER_WEIGHT * (double)used) return joint_map != NULL;
    double total = 0;
    for (size_t k = 0; k < vertex.count; k++) {
        vertex.weights[k] /= sum;
        total += (double)vertex.weights[k];
        if (vertex.weights[k] > vertex.weights[heaviest]) heaviest = k;
    }
    vertex.weights[heaviest] = (float)((double)vertex.weights[heaviest] + 1 - total);
    return true;
}

// Leaves `*repaired` NULL if the influences are sound. Else it is each set's weights, and then each set's joints.
static bool repair_influences(job *work, uint8_t **repaired, const ingot_primitive *primitive) {
    size_t sets = primitive->influence_set_count, count = primitive->vertex_count;
    vertex_influences vertex = {NEW(&work->scratch, uint16_t, 4 * sets), NEW(&work->scratch, float, 4 * sets),
                                4 * sets};
    if (!vertex.joints || !vertex.weights) return false;
    for (size_t v = 0; v < count; v++) {
        for (size_t s = 0; s < sets; s++) {
            memcpy(vertex.joints + 4 * s, primitive->influence_sets[s].joints + 4 * v, 8);
            memcpy(vertex.weights + 4 * s, primitive->influence_sets[s].weights + v, 16);
        }
        if (!job_pace(work, 20 * sets * sets)) return false;
        if (!conform_vertex(vertex, primitive->joint_map_count ? primitive->joint_map : NULL)) continue;
        bool is_first = !*repaired;
        if (is_first && !(*repaired = arena_allocate(&work->result, (uint64_t)sets * count, 24))) return false;
        for (size_t s = 0; s < sets; s++) {
            uint8_t *weights = *repaired + 16 * s * count, *joints = *repaired + (16 * sets + 8 * s) * count;
            if (is_first) memcpy(weights, primitive->influence_sets[s].weights, 16 * count);
            if (is_first) memcpy(joints, primitive->influence_sets[s].joints, 8 * count);
            memcpy(weights + 16 * v, vertex.weights + 4 * s, 16);
            memcpy(joints + 8 * v, vertex.joints + 4 * s, 8);
        }
    }
    return true;
}

// Where the repair of some arrays is kept, so that those which primitives share are looked at once.
static uint8_t **repair_of(mesh_conformer *state, const uintptr_t *key, size_t count, bool *is_new) {
    return KEYED_ITEM(&state->out->work->scratch, &state->arrays, uint8_t *, key, count * sizeof *key, is_new);
}

static bool conform_influences(mesh_conformer *state, ingot_primitive *primitive) {
    job *work = state->out->work;
    size_t sets = primitive->influence_set_count, count = primitive->vertex_count;
    uintptr_t *key = NEW(&work->scratch, uintptr_t, 2 * sets + 2);
    if (!key) return false;
    memcpy(key + 2, primitive->influence_sets, sets * sizeof(ingot_influence_set));
    key[0] = count;
    key[1] = primitive->joint_map_count ? (uintptr_t)primitive->joint_map : 0;
    bool is_new;
    uint8_t **repaired = repair_of(state, key, 2 * sets + 2, &is_new);
    if (!repaired || (is_new && !repair_influences(work, repaired, primitive))) return false;
    if (!*repaired) return true;
    ingot_attribute *attributes = own_attributes(work, primitive), *joints = attributes;
    if (!attributes) return false;
    while (joints->semantic != INGOT_SEMANTIC_JOINTS) joints++;
    for (size_t s = 0; s < sets; s++) {
        joints[s].data = *repaired + (16 * sets + 8 * s) * count;
        joints[sets + s].data = *repaired + 16 * s * count;
    }
    return ingot__primitive_set_attributes(work, primitive, attributes, primitive->attribute_count);
}

static bool clamp_colors(const mesh_conformer *state, uint8_t **repaired, const float *values, size_t count) {
    float worst = 0;
    for (size_t i = 0; i < count; i++) worst = MAX(worst, MAX(-values[i], values[i] - 1));
    if (worst == 0) return true;
    float *clamped = NEW(&state->out->work->result, float, count);
    for (size_t i = 0; clamped && i < count; i++) clamped[i] = MIN(MAX(values[i], 0), 1);
    ingot__note_that(state->out->report, FINDING(REPORT_CHANGED_FOR_GLTF, state->where, .worst = worst),
                     "Vertex colours were clamped to the range 0 to 1.");
    return (*repaired = (uint8_t *)clamped) != NULL;
}

// glTF has no attributes of 32-bit integers. They stay so only where a float would change one.
static bool convert_identifiers(const mesh_conformer *state, uint8_t **repaired, const uint32_t *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (values[i] <= 1U << 24) continue;
        ingot__note_that(state->out->report, FINDING(REPORT_STAYS_INVALID, state->where),
                         "An attribute stays 32-bit integers, since floats cannot hold its values.");
        return true;
    }
    float *floats = NEW(&state->out->work->result, float, count);
    for (size_t i = 0; floats && i < count; i++) floats[i] = (float)values[i];
    return (*repaired = (uint8_t *)floats) != NULL;
}

static bool conform_values(mesh_conformer *state, ingot_primitive *primitive, uint32_t index) {
    const ingot_attribute *attribute = &primitive->attributes[index];
    bool is_color = attribute->data == primitive->colors && attribute->semantic == INGOT_SEMANTIC_COLOR, is_new;
    if (!is_color && attribute->component_type != INGOT_UINT32) return true;
    size_t count = (size_t)primitive->vertex_count * attribute->component_count;
    uint8_t **repaired = repair_of(state, (uintptr_t[]){(uintptr_t)attribute->data, count, is_color}, 3, &is_new);
    if (!repaired) return false;
    if (is_new && !(is_color ? clamp_colors(state, repaired, attribute->data, count)
                             : convert_identifiers(state, repaired, attribute->data, count)))
        return false;
    if (!*repaired) return true;
    ingot_attribute changed = *attribute;
    changed.data = *repaired;
    changed.component_type = INGOT_FLOAT;
    return ingot__primitive_put_attribute(state->out->work, primitive, changed);
}

static bool conform_geometry(mesh_conformer *state, ingot_primitive *primitive, bool needs_tangents) {
    if (primitive->influence_set_count > 0 && !conform_influences(state, primitive)) return false;
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        if (!conform_values(state, primitive, i)) return false;
    }
    return conform_shading(state, primitive, needs_tangents);
}

static bool conform_primitive(mesh_conformer *state, ingot_primitive *primitive) {
    bool needs_tangents = needs_written_tangents(state->out->model, primitive), is_new;
    const uintptr_t key[] = {(uintptr_t)primitive->attributes, (uintptr_t)primitive->indices,
                             (uintptr_t)primitive->targets,    (uintptr_t)primitive->joint_map,
                             primitive->index_count,           (primitive->lod_count > 0 ? 2U : 0U) | needs_tangents};
    ingot_primitive *known =
        KEYED_ITEM(&state->out->work->scratch, &state->geometries, ingot_primitive, key, sizeof key, &is_new);
    if (!known) return false;
    if (is_new) *known = *primitive;
    if (is_new && !conform_geometry(state, known, needs_tangents)) return false;
    primitive->indices = known->indices;
    primitive->vertex_count = known->vertex_count;
    primitive->targets = known->targets;
    primitive->source_vertices = known->source_vertices;
    primitive->attributes = known->attributes;
    primitive->attribute_count = known->attribute_count;
    return true;
}

// From here on a primitive's short cuts, such as `positions`, are out of date.
bool ingot__conform_meshes(exporter *out) {
    mesh_conformer state = {.out = out};
    for (uint32_t m = 0; m < out->model->mesh_count; m++) {
        const ingot_mesh *mesh = &out->model->meshes[m];
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            state.where = AT("/meshes/#/primitives/#", m, mesh->primitives[p].source_index);
            if (!conform_primitive(&state, WRITABLE(ingot_primitive, mesh->primitives) + p)) return false;
        }
    }
    return true;
}
