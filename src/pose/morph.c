// Adds weighted morph deltas, dense or sparse, to a copy of a primitive's attributes. Generated flat normals have no
// deltas, and are worked out again from the morphed positions.
#include "pose/morph.h"

#include "base/vector.h"

static const ingot_morph_delta *delta_for(const ingot_morph_target *target, const ingot_attribute *attribute) {
    if (attribute->semantic != INGOT_SEMANTIC_CUSTOM) {
        return ingot_target_delta(target, attribute->semantic, attribute->set);
    }
    for (uint32_t i = 0; i < target->delta_count; i++) {
        if (strcmp(target->deltas[i].name, attribute->name) == 0) return &target->deltas[i];
    }
    return NULL;
}

static void add_scaled(float *values, const float *deltas, size_t count, float weight) {
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        float4_store(values + i, float4_add_scaled(float4_load(values + i), float4_load(deltas + i), weight));
    for (; i < count; i++) values[i] += weight * deltas[i];
}

static void add_delta(float *values, size_t stride, const ingot_morph_delta *delta, float weight) {
    size_t width = delta->component_count;
    if (!delta->vertices && width == stride) {
        add_scaled(values, delta->values, delta->count * width, weight);
        return;
    }
    for (size_t i = 0; i < delta->count; i++) {
        float *vertex = values + stride * (delta->vertices ? delta->vertices[i] : i);
        for (size_t c = 0; c < width; c++) vertex[c] += weight * delta->values[i * width + c];
    }
}

static void copy_attribute(float *values, const ingot_primitive *primitive, const ingot_attribute *attribute) {
    memcpy(values, attribute->data, sizeof(float) * primitive->vertex_count * attribute->component_count);
}

// False, with nothing written, if no target moves the attribute.
static bool morph(float *values, const ingot_primitive *primitive, const ingot_attribute *attribute,
                  const float *weights) {
    bool moved = false;
    for (uint32_t i = 0; weights && i < primitive->target_count; i++) {
        const ingot_morph_delta *delta = weights[i] != 0 ? delta_for(&primitive->targets[i], attribute) : NULL;
        if (!delta) continue;
        if (!moved) copy_attribute(values, primitive, attribute);
        moved = true;
        add_delta(values, attribute->component_count, delta, weights[i]);
    }
    return moved;
}

void ingot_morph_attribute(float *values, const ingot_primitive *primitive, const ingot_attribute *attribute,
                           const float *weights) {
    if (!morph(values, primitive, attribute, weights)) copy_attribute(values, primitive, attribute);
}

// A face's normal is not linear in the weights, so deltas could only come close. A collapsed face keeps its own.
static void rebuild_flat_normals(ingot_vec3 *normals, const ingot_primitive *primitive, bool reverse_winding) {
    const ingot_vec3 *positions = primitive->positions;
    memcpy(normals, primitive->normals, primitive->vertex_count * sizeof *normals);
    for (const uint32_t *face = primitive->indices; face < primitive->indices + primitive->index_count; face += 3) {
        ingot_vec3 first = vec3_subtract(positions[face[1]], positions[face[0]]);
        ingot_vec3 second = vec3_subtract(positions[face[2]], positions[face[0]]);
        ingot_vec3 front = reverse_winding ? vec3_cross(second, first) : vec3_cross(first, second);
        ingot_vec3 normal = vec3_normalize(front, primitive->normals[face[0]]);
        normals[face[0]] = normals[face[1]] = normals[face[2]] = normal;
    }
}

static void lay_tangents_on_faces(ingot_vec4 *tangents, const ingot_primitive *primitive) {
    for (uint32_t i = 0; i < primitive->vertex_count; i++) {
        ingot_vec4 old = primitive->tangents[i];
        ingot_vec3 tangent = {old.x, old.y, old.z}, normal = primitive->normals[i];
        tangent = vec3_normalize(vec3_reject(tangent, normal), tangent);
        tangents[i] = (ingot_vec4){tangent.x, tangent.y, tangent.z, old.w};
    }
}

static bool morph_standard(void *room, const ingot_primitive *primitive, ingot_semantic semantic, const void *data,
                           const float *weights) {
    ingot_attribute attribute = {
        .data = data, .semantic = semantic, .component_count = semantic == INGOT_SEMANTIC_TANGENT ? 4 : 3};
    return room && data && morph(room, primitive, &attribute, weights);
}

void ingot__morph_vertices(const ingot_vertices *room, ingot_primitive *primitive, const ingot_placement *placement) {
    const float *weights = placement->weights;
    bool moved = morph_standard(room->positions, primitive, INGOT_SEMANTIC_POSITION, primitive->positions, weights);
    if (moved) primitive->positions = room->positions;
    if (morph_standard(room->tangents, primitive, INGOT_SEMANTIC_TANGENT, primitive->tangents, weights)) {
        primitive->tangents = room->tangents;
    }
    if (moved && room->normals && (primitive->generated & INGOT_GENERATED_FLAT_NORMALS)) {
        rebuild_flat_normals(room->normals, primitive, placement->reverse_winding);
        primitive->normals = room->normals;
        if (!room->tangents || !primitive->tangents) return;
        lay_tangents_on_faces(room->tangents, primitive);
        primitive->tangents = room->tangents;
    } else if (morph_standard(room->normals, primitive, INGOT_SEMANTIC_NORMAL, primitive->normals, weights)) {
        primitive->normals = room->normals;
    }
}

uint64_t ingot__morphing_work(const ingot_primitive *primitive, const float *weights) {
    // Adding a delta is about this much cheaper than shading a corner.
    const uint32_t deltas_for_one = 32;
    uint64_t total = 0;
    for (uint32_t t = 0; weights && t < primitive->target_count; t++) {
        const ingot_morph_target *target = &primitive->targets[t];
        for (uint32_t d = 0; weights[t] != 0 && d < target->delta_count; d++) {
            total += 1 + target->deltas[d].count / deltas_for_one;
        }
    }
    return total;
}

// The delta of one vertex, or NULL. A sparse delta's vertices ascend, so this is a binary search.
static const float *position_delta(const ingot_morph_delta *delta, uint32_t vertex) {
    if (!delta->vertices) return delta->values + (size_t)vertex * 3;
    size_t first = 0;
    for (size_t count = delta->count; count > 1; count -= count / 2) {
        if (delta->vertices[first + count / 2] <= vertex) first += count / 2;
    }
    return delta->count > 0 && delta->vertices[first] == vertex ? delta->values + first * 3 : NULL;
}

void ingot__morph_chosen_positions(ingot_vec3 *positions, const ingot_primitive *primitive, const float *weights,
                                   const uint32_t *vertices, size_t count) {
    for (size_t i = 0; i < count; i++) positions[i] = primitive->positions[vertices[i]];
    for (uint32_t t = 0; weights && t < primitive->target_count; t++) {
        if (weights[t] == 0) continue;
        const ingot_morph_delta *delta = ingot_target_delta(&primitive->targets[t], INGOT_SEMANTIC_POSITION, 0);
        for (size_t i = 0; delta && i < count; i++) {
            const float *move = position_delta(delta, vertices[i]);
            if (!move) continue;
            positions[i] = vec3_add(positions[i], vec3_scale((ingot_vec3){move[0], move[1], move[2]}, weights[t]));
        }
    }
}
