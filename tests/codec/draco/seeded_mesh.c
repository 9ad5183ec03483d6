// Every corner is a point of its own, and libdraco joins those that agree in all attributes. So a seam is wherever two
// faces take different values for one vertex.
#include "codec/draco/seeded_mesh.h"

#include <math.h>
#include <stdlib.h>

#include "codec/draco/attributes.h"

enum {
    ISLANDS = 3
};

uint32_t roll(uint64_t *seed, uint32_t bound) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*seed >> 32) * bound >> 32);
}

static void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory) abort();
    return memory;
}

static void fill_values(uint64_t *seed, libdraco_attribute *attribute) {
    static const double NOISES[] = {0, 0, 0.01, 1}, FREQUENCIES[] = {0, 0.003, 0.05, 0.7};
    double noise = NOISES[roll(seed, 4)], frequency = FREQUENCIES[roll(seed, 16) ? 1 + roll(seed, 3) : 0];
    bool is_blocky = roll(seed, 6) == 0;  // Gives equal neighbours, and normals along the axes.
    size_t size = draco_size_of((draco_data_type)attribute->data_type);
    double integer_scale = (double)(1U << roll(seed, (uint32_t)MIN(8 * size - 1, 20U)));
    attribute->values = zeroed(attribute->value_count, attribute->value_size);
    for (size_t i = 0; i < (size_t)attribute->value_count * attribute->component_count; i++) {
        size_t value = i / attribute->component_count, c = i % attribute->component_count;
        double number =
            0.5 * sin(frequency * (double)(value * (c + 1)) + (double)c) + noise * (roll(seed, 1000) / 1000.0 - 0.5);
        if (is_blocky) number = round(2 * number) / 2;
        bool is_signed = attribute->data_type == DRACO_INT8 || attribute->data_type == DRACO_INT16;
        int64_t integer = (int64_t)(integer_scale * (is_signed ? number : number + 1));
        float single = (float)number;
        if (attribute->data_type == DRACO_BOOL) integer = number > 0;
        memcpy(attribute->values + size * i, attribute->data_type == DRACO_FLOAT ? (void *)&single : (void *)&integer,
               size);
    }
}

static libdraco_attribute *add_values(uint64_t *seed, libdraco_mesh *mesh, libdraco_kind kind, int data_type,
                                      uint32_t component_count, uint32_t value_count) {
    libdraco_attribute *added = &mesh->attributes[mesh->attribute_count++];
    *added = (libdraco_attribute){.kind = kind,
                                  .data_type = data_type,
                                  .component_count = component_count,
                                  .value_size = component_count * draco_size_of((draco_data_type)data_type),
                                  .unique_id = mesh->attribute_count <= 5 ? mesh->attribute_count - 1
                                                                          : 100 * mesh->attribute_count,
                                  .is_normalized = roll(seed, 2),
                                  .value_count = value_count,
                                  .value_of = zeroed(mesh->point_count, sizeof(uint32_t)),
                                  .quantization_bits = 11,
                                  .predictor = LIBDRACO_CHOOSES};
    fill_values(seed, added);
    return added;
}

// Returns the vertex of each corner.
static uint32_t *seeded_faces(uint64_t *seed, uint32_t side, uint32_t *face_count) {
    static const uint32_t QUADS[2][6] = {{0, 1, 3, 0, 3, 2}, {0, 1, 2, 1, 3, 2}}, PERCENTS[] = {0, 0, 0, 2, 15, 50};
    uint32_t *vertices = zeroed(6 * (size_t)side * side, sizeof *vertices), *next = vertices;
    uint32_t columns = side - roll(seed, 2), rows = side - roll(seed, 2), diagonals = 1 + roll(seed, 2);
    uint32_t holes = PERCENTS[roll(seed, 6)], strays = roll(seed, 3) ? 0 : PERCENTS[roll(seed, 6)];
    for (uint32_t cell = 0; cell < rows * columns; cell++) {
        const uint32_t *quad = QUADS[roll(seed, diagonals)];
        for (size_t half = 0; half < 2; half++) {
            if (next > vertices && roll(seed, 100) < holes) continue;
            for (const uint32_t *at = quad + 3 * half; at < quad + 3 * half + 3; at++) {
                *next++ = (cell / columns + *at / 2) % side * side + (cell % columns + *at % 2) % side;
            }
            if (roll(seed, 100) < strays) next[-1] = roll(seed, side * side);
        }
    }
    *face_count = (uint32_t)(next - vertices) / 3;
    return vertices;
}

libdraco_mesh seeded_shape(uint64_t *seed, uint32_t side, bool has_faces) {
    libdraco_mesh mesh = {.point_count = side * side};
    uint32_t *vertices = has_faces ? seeded_faces(seed, side, &mesh.face_count) : NULL;
    if (has_faces) {
        mesh.point_count = 3 * mesh.face_count;
        mesh.indices = zeroed(mesh.point_count, sizeof *mesh.indices);
    }
    int data_type = roll(seed, 6) ? DRACO_FLOAT : DRACO_INT16 + (int)roll(seed, 2);
    libdraco_attribute *positions = add_values(seed, &mesh, LIBDRACO_POSITION, data_type, 3, side * side);
    for (uint32_t point = 0; point < mesh.point_count; point++) {
        positions->value_of[point] = has_faces ? vertices[point] : point;
        if (has_faces) mesh.indices[point] = point;
    }
    free(vertices);
    return mesh;
}

libdraco_attribute *add_seeded_attribute(uint64_t *seed, libdraco_mesh *mesh, libdraco_kind kind, int data_type,
                                         uint32_t component_count) {
    static const uint32_t ISLAND_LENGTHS[] = {1, 4, 37, 500, UINT32_MAX, UINT32_MAX};
    const libdraco_attribute *positions = &mesh->attributes[0];
    libdraco_attribute *added =
        add_values(seed, mesh, kind, data_type, component_count, ISLANDS * positions->value_count);
    uint32_t length = ISLAND_LENGTHS[roll(seed, 6)], island = 0;
    bool has_lone_corners = roll(seed, 4) == 0;
    for (uint32_t point = 0; point < mesh->point_count; point++) {
        if (point % 3 == 0 && point / 3 % length == 0) island = roll(seed, ISLANDS);
        uint32_t own = has_lone_corners && roll(seed, 20) == 0 ? (island + 1) % ISLANDS : island;
        added->value_of[point] = own * positions->value_count + positions->value_of[point];
    }
    return added;
}

static void choose_coding(uint64_t *seed, libdraco_attribute *attribute) {
    static const int PREDICTORS[] = {-2, DRACO_DIFFERENCE, DRACO_PARALLELOGRAM, DRACO_CHOSEN_PARALLELOGRAMS};
    // The encoder counts symbols in a table as long as the largest, so the widest are rare.
    attribute->quantization_bits = roll(seed, 12) ? 2 + (int)roll(seed, roll(seed, 200) ? 16 : 23) : 0;
    if (attribute->kind == LIBDRACO_NORMAL && attribute->data_type != DRACO_FLOAT) {
        attribute->predictor = DRACO_DIFFERENCE;  // The encoder's own choice can lose these.
        return;
    }
    if (roll(seed, 2)) return;
    attribute->predictor = PREDICTORS[roll(seed, 4)];
    if (attribute->kind == LIBDRACO_NORMAL)
        attribute->predictor = roll(seed, 2) ? DRACO_GEOMETRIC_NORMAL : DRACO_DIFFERENCE;
    if (attribute->kind == LIBDRACO_UV && roll(seed, 2)) attribute->predictor = DRACO_UV;
}

void add_seeded_attributes(uint64_t *seed, libdraco_mesh *mesh, uint32_t most) {
    static const int TYPES[] = {DRACO_INT8,   DRACO_UINT8, DRACO_INT16, DRACO_UINT16, DRACO_INT32,
                                DRACO_UINT32, DRACO_FLOAT, DRACO_FLOAT, DRACO_BOOL,   DRACO_UINT64};
    for (uint32_t left = roll(seed, most + 1); left > 0; left--) {
        libdraco_kind kind = (libdraco_kind)(LIBDRACO_NORMAL + roll(seed, 4));
        bool is_geometric = kind == LIBDRACO_NORMAL || kind == LIBDRACO_UV;
        int type = is_geometric && roll(seed, 8) ? DRACO_FLOAT : TYPES[roll(seed, COUNT_OF(TYPES))];
        uint32_t width = kind == LIBDRACO_NORMAL ? 3 : kind == LIBDRACO_UV ? 2 : 1 + roll(seed, 6);
        add_seeded_attribute(seed, mesh, kind, type, width);
    }
    for (uint32_t i = 0; i < mesh->attribute_count; i++) choose_coding(seed, &mesh->attributes[i]);
}

static int rarely(uint64_t *seed, uint32_t bound) {
    return roll(seed, 3) ? LIBDRACO_CHOOSES : (int)roll(seed, bound);
}

libdraco_settings seeded_settings(uint64_t *seed) {
    libdraco_settings settings;
    settings.speed = (int)roll(seed, 11);
    settings.method = rarely(seed, 2);
    settings.edgebreaker_coding = roll(seed, 2) ? DRACO_VALENCE_SYMBOLS : DRACO_STANDARD_SYMBOLS;
    settings.symbol_scheme = rarely(seed, 2);
    settings.symbol_level = rarely(seed, 11);
    settings.splits_on_seams = rarely(seed, 2);
    settings.compresses_indices = roll(seed, 2);
    settings.compresses_attributes = roll(seed, 8);
    settings.has_metadata = roll(seed, 8) == 0;
    return settings;
}
