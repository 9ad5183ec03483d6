#include "unpacked.h"

#include <stdlib.h>
#include <string.h>

static void *or_exit(void *memory) {
    if (!memory) exit(EXIT_FAILURE);
    return memory;
}

unpacked *unpacked_create(size_t node_count, size_t accessor_count) {
    unpacked *result = or_exit(malloc(sizeof *result));
    *result = (unpacked){.worlds = or_exit(calloc(node_count + 1, 16 * sizeof(float))),
                         .arrays = or_exit(calloc(accessor_count + 1, sizeof(unpacked_array))),
                         .uses = or_exit(malloc((accessor_count + 1) * sizeof(unpacked_use))),
                         .node_count = node_count,
                         .array_count = accessor_count,
                         .use_capacity = accessor_count + 1};
    return result;
}

void *unpacked_allocate(unpacked *result, size_t array, size_t count, size_t width) {
    result->arrays[array] = (unpacked_array){or_exit(malloc(count * width * sizeof(float) + 1)), count, width};
    return result->arrays[array].data;
}

void unpacked_add_use(unpacked *result, unpacked_role role, size_t array, size_t indices) {
    if (result->use_count == result->use_capacity) {
        result->use_capacity *= 2;
        result->uses = or_exit(realloc(result->uses, result->use_capacity * sizeof *result->uses));
    }
    result->uses[result->use_count++] = (unpacked_use){role, (uint32_t)array, (uint32_t)indices};
}

bool unpacked_indices_fit(const unpacked_array *indices, size_t vertex_count) {
    const uint32_t *values = indices->data;
    uint32_t limit = (uint32_t)vertex_count, outside = 0;
    for (size_t i = 0; i < indices->count; i++) outside |= values[i] >= limit;
    return !outside;
}

void unpacked_place(unpacked *result, size_t node, size_t parent, const float local[16]) {
    float world[16];
    if (parent != SIZE_MAX) {
        const float *above = result->worlds + 16 * parent;
        for (size_t column = 0; column < 16; column += 4)
            for (size_t row = 0; row < 4; row++)
                world[column + row] = above[row] * local[column] + above[4 + row] * local[column + 1] +
                                      above[8 + row] * local[column + 2] + above[12 + row] * local[column + 3];
    }
    memcpy(result->worlds + 16 * node, parent == SIZE_MAX ? local : world, sizeof world);
}

void unpacked_sum(checksum *total, const void *result) {
    const unpacked *model = result;
    double *const plain_sums[] = {
        [ROLE_MORPH] = &total->morphs, [ROLE_KEYS] = &total->keys, [ROLE_BINDS] = &total->binds};
    total->worlds = sum_floats(model->worlds, 16 * model->node_count);
    for (const unpacked_use *use = model->uses; use < model->uses + model->use_count; use++) {
        const unpacked_array *array = &model->arrays[use->array];
        if (plain_sums[use->role]) {
            *plain_sums[use->role] += sum_floats(array->data, array->count * array->width);
            continue;
        }
        const unpacked_array *indices = use->indices == UNINDEXED ? NULL : &model->arrays[use->indices];
        size_t corners = indices ? indices->count : array->count;
        if (use->role == ROLE_POSITION) total->corners += (double)corners;
        total->vertices += sum_corners(array->data, array->width, indices ? indices->data : NULL, corners);
    }
}

void unpacked_release(void *result) {
    unpacked *model = result;
    for (size_t i = 0; i < model->array_count; i++) free(model->arrays[i].data);
    free(model->uses);
    free(model->arrays);
    free(model->worlds);
    free(model);
}
