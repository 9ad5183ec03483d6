// A primitive's list of attributes, and what is measured from its data.
#include <stdio.h>
#include <stdlib.h>

#include "base/vector.h"
#include "model/derive.h"

size_t ingot__component_size(ingot_component_type type) {
    return type <= INGOT_UINT8 ? 1 : type <= INGOT_UINT16 ? 2 : 4;
}

ingot_attribute ingot__standard_attribute(job *work, ingot_semantic semantic, uint32_t set, const void *data) {
    static const struct {
        const char *first_name;
        uint32_t component_count;
    } standards[] = {{"POSITION", 3}, {"NORMAL", 3},   {"TANGENT", 4},  {"TEXCOORD_0", 2},
                     {"COLOR_0", 4},  {"JOINTS_0", 4}, {"WEIGHTS_0", 4}};
    const char *name = standards[semantic].first_name;
    if (set > 0) {
        char numbered[24];
        int length = snprintf(numbered, sizeof numbered, "%.*s%u", (int)strlen(name) - 1, name, (unsigned)set);
        name = ingot__arena_string(&work->result, numbered, (size_t)length);
    }
    ingot_component_type type = semantic == INGOT_SEMANTIC_JOINTS ? INGOT_UINT16 : INGOT_FLOAT;
    return (ingot_attribute){name, data, semantic, set, type, standards[semantic].component_count, false};
}

static int compare_attributes(const void *left, const void *right) {
    const ingot_attribute *a = left, *b = right;
    if (a->semantic != b->semantic) return a->semantic < b->semantic ? -1 : 1;
    if (a->set != b->set) return a->set < b->set ? -1 : 1;
    return strcmp(a->name, b->name);
}

static void sort_attributes(ingot_attribute *attributes, uint32_t count) {
    if (count > 16) {
        qsort(attributes, count, sizeof *attributes, compare_attributes);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        for (uint32_t k = i; k > 0 && compare_attributes(&attributes[k - 1], &attributes[k]) > 0; k--) {
            ingot_attribute moved = attributes[k];
            attributes[k] = attributes[k - 1];
            attributes[k - 1] = moved;
        }
    }
}

bool ingot__primitive_set_attributes(job *work, ingot_primitive *primitive, ingot_attribute *attributes,
                                     uint32_t count) {
    sort_attributes(attributes, count);
    const void *first_set[INGOT_SEMANTIC_CUSTOM + 1] = {0};
    uint32_t first_joints = 0, set_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (attributes[i].set == 0) first_set[attributes[i].semantic] = attributes[i].data;
        if (attributes[i].semantic == INGOT_SEMANTIC_JOINTS && set_count++ == 0) first_joints = i;
    }
    primitive->attributes = attributes;
    primitive->attribute_count = count;
    primitive->positions = first_set[INGOT_SEMANTIC_POSITION];
    primitive->normals = first_set[INGOT_SEMANTIC_NORMAL];
    primitive->tangents = first_set[INGOT_SEMANTIC_TANGENT];
    primitive->uvs = first_set[INGOT_SEMANTIC_TEXCOORD];
    primitive->colors = first_set[INGOT_SEMANTIC_COLOR];
    primitive->influence_sets = NULL;
    primitive->influence_set_count = set_count;
    if (set_count == 0) return true;

    ingot_influence_set *sets = NEW(&work->result, ingot_influence_set, set_count);
    for (uint32_t i = 0; sets && i < set_count; i++) {
        sets[i] =
            (ingot_influence_set){attributes[first_joints + i].data, attributes[first_joints + set_count + i].data};
    }
    primitive->influence_sets = sets;
    return sets != NULL;
}

bool ingot__primitive_put_attribute(job *work, ingot_primitive *primitive, ingot_attribute attribute) {
    if (!attribute.name) return false;
    ingot_attribute *attributes = NEW(&work->result, ingot_attribute, (uint64_t)primitive->attribute_count + 1);
    if (!attributes) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < primitive->attribute_count; i++) {
        if (strcmp(primitive->attributes[i].name, attribute.name) != 0) attributes[count++] = primitive->attributes[i];
    }
    attributes[count++] = attribute;
    return ingot__primitive_set_attributes(work, primitive, attributes, count);
}

static ingot_box measure_target(const ingot_morph_target *target) {
    const ingot_morph_delta *delta = ingot_target_delta(target, INGOT_SEMANTIC_POSITION, 0);
    ingot_box bounds = {{0, 0, 0}, {0, 0, 0}};
    for (uint32_t i = 0; delta && i < delta->count; i++)
        bounds = box_with_point(bounds, ((const ingot_vec3 *)delta->values)[i]);
    return bounds;
}

static uint32_t count_skin_joints(const ingot_primitive *primitive) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < primitive->joint_map_count; i++) count = MAX(count, primitive->joint_map[i] + 1);
    for (uint32_t set = 0; primitive->joint_map_count == 0 && set < primitive->influence_set_count; set++) {
        const uint16_t *joints = primitive->influence_sets[set].joints;
        for (size_t i = 0; i < 4 * (size_t)primitive->vertex_count; i++) count = MAX(count, joints[i] + 1U);
    }
    return count;
}

void ingot__primitive_measure(ingot_primitive *primitive) {
    ingot_box bounds = EMPTY_BOX;
    for (uint32_t i = 0; i < primitive->index_count; i++)
        bounds = box_with_point(bounds, primitive->positions[primitive->indices[i]]);
    primitive->bounds = bounds;
    primitive->skin_joint_count = count_skin_joints(primitive);
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        WRITABLE(ingot_morph_target, primitive->targets)[i].bounds = measure_target(&primitive->targets[i]);
    }
}

// The weight of a vertex that is on joints that mirror, less the rest.
static double mirroring_weight(const ingot_primitive *primitive, const ingot_mat4 *palette, size_t vertex) {
    double sum = 0;
    for (size_t slot = 0; slot < 4 * (size_t)primitive->influence_set_count; slot++) {
        const ingot_influence_set *set = &primitive->influence_sets[slot / 4];
        double weight = ((const float *)&set->weights[vertex])[slot % 4];
        if (weight == 0) continue;
        uint32_t joint = set->joints[4 * vertex + slot % 4];
        if (primitive->joint_map_count) joint = primitive->joint_map[joint];
        sum += matrix_mirrors(&palette[joint]) ? weight : -weight;
    }
    return sum;
}

bool ingot__skinning_mirrors(const ingot_primitive *primitive, const ingot_mat4 *palette) {
    const uint32_t most_samples = 5;
    uint32_t corners = primitive->topology, elements = primitive->index_count / corners;
    uint32_t samples = MIN(most_samples, elements);
    double vote = 0;
    // Whole elements, so that reversing the winding changes nothing.
    for (uint64_t i = 0; i < samples; i++) {
        const uint32_t *element = primitive->indices + (2 * i + 1) * elements / samples / 2 * corners;
        for (uint32_t k = 0; k < corners; k++) vote += mirroring_weight(primitive, palette, element[k]);
    }
    return vote > 0;
}

void ingot__mesh_measure(ingot_mesh *mesh) {
    mesh->bounds = EMPTY_BOX;
    for (uint32_t i = 0; i < mesh->primitive_count; i++)
        mesh->bounds = box_union(mesh->bounds, mesh->primitives[i].bounds);
    mesh->sphere = (ingot_sphere){box_center(mesh->bounds), 0};
    double furthest = 0;  // Squared.
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const ingot_primitive *primitive = &mesh->primitives[i];
        for (uint32_t k = 0; k < primitive->index_count; k++) {
            ingot_vec3 offset = vec3_subtract(primitive->positions[primitive->indices[k]], mesh->sphere.center);
            furthest = MAX(furthest, vec3_length_squared(offset));
        }
    }
    mesh->sphere.radius = ingot__safe_radius(sqrt(furthest));
}

void ingot__link_primitives(ingot_model *model) {
    ingot_mesh *meshes = WRITABLE(ingot_mesh, model->meshes);
    for (uint32_t m = 0, first = 0; m < model->mesh_count; first += meshes[m++].primitive_count) {
        meshes[m].primitives = model->primitives + first;
    }
}

float ingot__safe_radius(double radius) {
    return (float)MIN(radius * (1 + 1e-6), (double)FLT_MAX);
}
