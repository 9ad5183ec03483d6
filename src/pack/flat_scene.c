// Grows, clears and frees the arrays of a flat scene. A table of their offsets lets one function serve them all.
#include "pack/flat_scene.h"

#include <stdlib.h>
#include <string.h>

static_assert(sizeof(ingot_flat_vertex) == 64 && sizeof(ingot_flat_shape) == 64 && sizeof(ingot_flat_instance) == 192 &&
                  sizeof(ingot_flat_texture) == 64 && sizeof(ingot_flat_material) == 192 &&
                  sizeof(ingot_flat_layers) == 48,
              "shaders rely on these sizes");
static_assert(COUNT_OF(((ingot_flat_scene *)0)->capacities) == FLAT_ARRAY_COUNT - 1, "each array needs a capacity");

typedef struct array_info {
    const char *name;
    size_t pointer_offset, count_offset, element_size;
} array_info;

#define FLAT_ARRAY(field, count)                                                      \
    {                                                                                 \
#field, offsetof(ingot_flat_scene, field), offsetof(ingot_flat_scene, count), \
            sizeof *((ingot_flat_scene *)0)->field                                    \
    }

static const array_info arrays[FLAT_ARRAY_COUNT] = {
    [FLAT_POSITIONS] = FLAT_ARRAY(positions, vertex_count),   [FLAT_VERTICES] = FLAT_ARRAY(vertices, vertex_count),
    [FLAT_INDICES] = FLAT_ARRAY(indices, index_count),        [FLAT_SHAPES] = FLAT_ARRAY(shapes, shape_count),
    [FLAT_INSTANCES] = FLAT_ARRAY(instances, instance_count), [FLAT_MATERIALS] = FLAT_ARRAY(materials, material_count),
    [FLAT_TEXTURES] = FLAT_ARRAY(textures, texture_count),    [FLAT_IMAGES] = FLAT_ARRAY(images, image_count),
    [FLAT_LAYERS] = FLAT_ARRAY(layers, material_count),
};

static uint32_t *count_of(ingot_flat_scene *scene, size_t array) {
    return (uint32_t *)((uint8_t *)scene + arrays[array].count_offset);
}

static uint32_t *capacity_of(ingot_flat_scene *scene, size_t array) {
    return array == FLAT_LAYERS ? &scene->layer_capacity : &scene->capacities[array];
}

// Moves an array's elements to `memory`, if there is any, and frees the old.
static void move_array(ingot_flat_scene *scene, size_t array, void *memory, uint32_t capacity) {
    uint8_t *field = (uint8_t *)scene + arrays[array].pointer_offset;
    size_t element_size = arrays[array].element_size;
    void *old = NULL;
    memcpy((void *)&old, field, sizeof old);
    if (old && memory) memcpy(memory, old, *count_of(scene, array) * element_size);
    if (!scene->allocator.release) {
        free(old);
    } else if (old) {
        scene->allocator.release(scene->allocator.user, old, *capacity_of(scene, array) * element_size);
    }
    memcpy(field, (const void *)&memory, sizeof memory);
    *capacity_of(scene, array) = capacity;
}

bool ingot__flat_reserve(job *work, ingot_flat_scene *scene, flat_array array, uint32_t extra) {
    uint64_t needed = (uint64_t)*count_of(scene, array) + extra;
    if (!ingot__arena_charge(&work->scratch, (uint64_t)extra * arrays[array].element_size)) return false;
    if (needed <= *capacity_of(scene, array)) return true;
    uint64_t most = MIN(INGOT_NONE - 1, SIZE_MAX / arrays[array].element_size);
    if (needed > most) {
        return FAIL(work, INGOT_ERROR_LIMIT, WHOLE_FILE, "a flat scene cannot hold %llu %s; use several scenes",
                    (unsigned long long)needed, arrays[array].name);
    }
    uint64_t capacity = MIN(most, MAX(needed, (uint64_t)*capacity_of(scene, array) * 2));
    size_t size = (size_t)capacity * arrays[array].element_size;
    void *memory = scene->allocator.allocate ? scene->allocator.allocate(scene->allocator.user, size) : malloc(size);
    if (!memory) {
        return FAIL(work, INGOT_ERROR_MEMORY, WHOLE_FILE, "there is no memory for %llu bytes of a flat scene's %s",
                    (unsigned long long)size, arrays[array].name);
    }
    move_array(scene, array, memory, (uint32_t)capacity);
    return true;
}

void ingot_flat_clear(ingot_flat_scene *scene) {
    for (size_t array = 0; array < FLAT_ARRAY_COUNT; array++) *count_of(scene, array) = 0;
    scene->part_count = 0;
    scene->bounds = (ingot_box){0};
}

void ingot_flat_free(ingot_flat_scene *scene) {
    ingot_flat_clear(scene);
    for (size_t array = 0; array < FLAT_ARRAY_COUNT; array++) move_array(scene, array, NULL, 0);
}
