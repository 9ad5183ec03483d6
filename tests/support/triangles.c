#include "support/triangles.h"

#include <math.h>

uint32_t random_below(uint64_t *seed, uint32_t count) {
    return (uint32_t)(random_next(seed) >> 20) % count;
}

static uint64_t edge_digest(uint32_t from, uint32_t to, uint32_t opposite) {
    uint64_t value = ((uint64_t)from << 32 | to) * 0x9e3779b97f4a7c15ULL;
    value = (value ^ value >> 29 ^ opposite) * 0xbf58476d1ce4e5b9ULL;
    return value ^ value >> 32;
}

uint64_t triangle_digest(uint32_t a, uint32_t b, uint32_t c) {
    return edge_digest(a, b, c) + edge_digest(b, c, a) + edge_digest(c, a, b);
}

uint64_t digest_of_triangles(const uint32_t *indices, uint32_t index_count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < index_count; i += 3) sum += triangle_digest(indices[i], indices[i + 1], indices[i + 2]);
    return sum;
}

uint32_t *grid_triangles(uint32_t *index_count, uint32_t side, uint32_t step) {
    uint32_t *indices = malloc(6 * sizeof *indices * side * side), count = 0;
    assert_non_null(indices);
    for (uint32_t y = 0; y + step < side; y += step) {
        for (uint32_t x = 0; x + step < side; x += step, count += 6) {
            uint32_t a = y * side + x, b = a + step, c = b + step * side, d = a + step * side;
            memcpy(indices + count, (uint32_t[]){a, b, c, a, c, d}, 6 * sizeof *indices);
        }
    }
    *index_count = count;
    return indices;
}

const ingot_model *load_tube(uint32_t side, float size, const ingot_load_options *options) {
    size_t count = (size_t)side * side;
    ingot_vec3 *positions = malloc(2 * count * sizeof *positions), *normals = positions + count;
    ingot_vec2 *uvs = malloc(count * sizeof *uvs);
    uint64_t seed = side;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / side;
        uvs[i] = (ingot_vec2){6 * (float)(i % side) / (float)side, 2 * (float)row / (float)side - 1};
        normals[i] = (ingot_vec3){cosf(uvs[i].x), sinf(uvs[i].x), 0};
        float radius = size * (1 - random_between(&seed, 0, 0.5F) / (float)side);
        positions[i] = (ingot_vec3){normals[i].x * radius, normals[i].y * radius, uvs[i].y * size};
    }
    uint32_t index_count, *indices = grid_triangles(&index_count, side, 1);
    test_document doc = {0};
    add_accessor(&doc, "VEC3", INGOT_FLOAT, positions, count * sizeof *positions, "");
    add_accessor(&doc, "VEC3", INGOT_FLOAT, normals, count * sizeof *normals, "");
    add_accessor(&doc, "VEC2", INGOT_FLOAT, uvs, count * sizeof *uvs, "");
    add_accessor(&doc, "SCALAR", INGOT_UINT32, indices, index_count * sizeof *indices, "");
    free(positions);
    free(uvs);
    free(indices);
    return load_document(
        &doc,
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2},'indices':3}]}],"
        "'nodes':[{'mesh':0},{'mesh':0,'scale':[1,-1,1]}],'scenes':[{'nodes':[0,1]}]",
        options);
}
