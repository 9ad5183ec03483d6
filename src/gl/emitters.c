// Weighs each triangle by its area, its emissive factor and the part of its emissive texture that it covers. The
// weights steer samples and no more: light that they miss is still found by the paths that meet it.
#include "gl/emitters.h"

#include "gl/distribution.h"

enum {
    MOST_SAMPLES_ON_A_SIDE = 16
};

// Of a material. The level is NULL if it has no emissive texture.
typedef struct emission {
    ingot_vec3 factor;
    const ingot_flat_texture *texture;
    const ingot_pixel_level *level;
} emission;

// A shape's distribution, made for the first of its instances that is emissive.
typedef struct shape_table {
    uint32_t start;  // 0 before that.
    uint32_t material;
    double power;
} shape_table;

static emission emission_of(uint32_t index, const staged_scene *staged, const ingot_flat_scene *scene,
                            const atlas *images) {
    const ingot_flat_material *material = &scene->materials[index];
    emission found = {0};
    if (material->features & INGOT_FEATURE_UNLIT) return found;
    found.factor = material->emissive;
    if (material->emissive_texture == INGOT_NONE) return found;
    found.texture = &staged->textures[material->emissive_texture];
    found.level = images->levels[found.texture->image];
    return found;
}

static size_t texel_along(float u, uint32_t mode, uint32_t size) {
    if (mode == INGOT_WRAP_REPEAT) u -= floorf(u);
    if (mode == INGOT_WRAP_MIRRORED_REPEAT) u = 1 - fabsf(u - 2 * floorf(u / 2) - 1);
    return u > 0 ? (size_t)fminf(u * (float)size, (float)size - 1) : 0;
}

// Squaring is close enough to decoding sRGB.
static float brightness_at(const emission *source, ingot_vec3 uv) {
    const ingot_pixel_level *level = source->level;
    size_t x = texel_along(uv.x, source->texture->wrap_s, level->width);
    size_t y = texel_along(uv.y, source->texture->wrap_t, level->height);
    const uint8_t *texel = (const uint8_t *)level->data + 4 * (y * level->width + x);
    float red = (float)texel[0] / 255, green = (float)texel[1] / 255, blue = (float)texel[2] / 255;
    return fmaxf(source->factor.x * red * red, fmaxf(source->factor.y * green * green, source->factor.z * blue * blue));
}

static double mean_brightness(const emission *source, const ingot_flat_scene *scene, const uint32_t *corners) {
    if (!source->level) return fmaxf(source->factor.x, fmaxf(source->factor.y, source->factor.z));
    ingot_vec3 uvs[3];
    for (size_t i = 0; i < 3; i++) {
        ingot_vec2 uv = scene->vertices[corners[i]].uvs[source->texture->uv_set != 0];
        ingot_vec3 point = {uv.x, uv.y, 1};
        uvs[i] = (ingot_vec3){vec3_dot(source->texture->u_transform, point),
                              vec3_dot(source->texture->v_transform, point), 0};
    }
    ingot_vec3 first = vec3_subtract(uvs[1], uvs[0]), second = vec3_subtract(uvs[2], uvs[0]);
    double texels = vec3_length(vec3_cross(first, second)) * source->level->width * source->level->height;
    uint32_t side = (uint32_t)fmin(2 + sqrt(texels) / 2, MOST_SAMPLES_ON_A_SIDE);
    double sum = 0;
    for (uint32_t i = 0; i < side * side; i++) {
        // A grid over the parallelogram, folded onto the triangle.
        uint32_t row = i / side, column = i % side;
        float a = ((float)column + 0.25F) / (float)side, b = ((float)row + 0.25F) / (float)side;
        bool is_outside = a + b > 1;
        ingot_vec3 offset =
            vec3_add(vec3_scale(first, is_outside ? 1 - a : a), vec3_scale(second, is_outside ? 1 - b : b));
        sum += brightness_at(source, vec3_add(uvs[0], offset));
    }
    return sum / (side * side);
}

static ingot_vec3 area_vector(const ingot_flat_scene *scene, const uint32_t *corners) {
    ingot_vec3 p[3];
    for (size_t i = 0; i < 3; i++) {
        ingot_vec4 position = scene->positions[corners[i]];
        p[i] = (ingot_vec3){position.x, position.y, position.z};
    }
    return vec3_scale(vec3_cross(vec3_subtract(p[1], p[0]), vec3_subtract(p[2], p[0])), 0.5F);
}

static float as_weight(double power) {
    return power > 0 ? (float)fmin(power, 1e30) : 0;
}

// How much a matrix enlarges a triangle that faces this way.
static double area_scale(const ingot_mat4 *world, ingot_vec3 normal) {
    ingot_vec3 x = matrix_column(world, 0), y = matrix_column(world, 1), z = matrix_column(world, 2);
    return vec3_length(
        vec3_add(vec3_add(vec3_scale(vec3_cross(y, z), normal.x), vec3_scale(vec3_cross(z, x), normal.y)),
                 vec3_scale(vec3_cross(x, y), normal.z)));
}

static double mean_area_scale(const ingot_mat4 *world) {
    return (area_scale(world, (ingot_vec3){1, 0, 0}) + area_scale(world, (ingot_vec3){0, 1, 0}) +
            area_scale(world, (ingot_vec3){0, 0, 1})) /
           3;
}

// Its power is that of this instance over its mean_area_scale, which is exact for others of the same proportions.
static bool weigh_shape(job *work, list *values, shape_table *made, const traced_instance *instance,
                        const emission *source, const staged_scene *staged, const ingot_flat_scene *scene) {
    size_t end = values->count + instance->triangle_count + 1;
    if (!ingot__list_reserve(&work->scratch, values, end, sizeof(float))) return false;
    float *weights = (float *)values->items + values->count;
    for (uint32_t i = 0; i < instance->triangle_count; i++) {
        const uint32_t *corners = staged->triangles[instance->first_triangle + i].corners;
        double area = area_scale(&instance->world, area_vector(scene, corners));
        weights[i] = as_weight(area * mean_brightness(source, scene, corners));
    }
    double power = accumulate_weights(weights, instance->triangle_count) / mean_area_scale(&instance->world);
    *made = (shape_table){(uint32_t)values->count, instance->material, power};
    values->count = end;
    return true;
}

bool ingot__gl_find_emitters(job *work, emitters *found, const staged_scene *staged, const ingot_flat_scene *scene,
                             const atlas *images) {
    shape_table *shapes = NEW_ZEROED(&work->scratch, shape_table, scene->shape_count);
    list *values = &found->table;
    if (!shapes || !ingot__list_reserve(&work->scratch, values, (size_t)staged->instance_count + 1, sizeof(float)))
        return false;
    values->count = (size_t)staged->instance_count + 1;
    for (uint32_t i = 0; i < staged->instance_count; i++) {
        traced_instance *instance = &staged->instances[i];
        shape_table *shape = &shapes[instance->shape];
        emission source = emission_of(instance->material, staged, scene, images);
        float weight = 0;
        if (vec3_length(source.factor) > 0) {
            bool is_weighed = shape->start && shape->material == instance->material;
            if (!is_weighed && !weigh_shape(work, values, shape, instance, &source, staged, scene)) return false;
            weight = as_weight(shape->power * mean_area_scale(&instance->world));
        }
        instance->emitter_table = weight > 0 ? shape->start : INGOT_NONE;
        ((float *)values->items)[i] = weight;
    }
    found->power = as_weight(accumulate_weights(values->items, staged->instance_count));
    return true;
}
