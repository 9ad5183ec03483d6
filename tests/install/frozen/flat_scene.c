// Loads two files into one flat scene, the second beside the first, and casts rays at it to draw it from above.
//
// Try it: flat_scene level.glb sample.glb
#include <math.h>
#include <stdio.h>

#include <ingot/flat.h>
#include <ingot/ingot.h>

enum {
    COLUMNS = 72,
    ROWS = 18
};

// The scene copies what it needs, so the model can go at once.
static bool append_file(ingot_flat_scene *scene, const char *path) {
    ingot_error error;
    ingot_flat_part part;
    const ingot_model *model = ingot_load_file(path, NULL, &error);
    ingot_mat4 root = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    if (model && scene->instance_count > 0) root.m[12] = scene->bounds.max.x - model->bounds.min.x;
    bool added = model && ingot_flat_append(scene, model, &(ingot_flat_options){.root = &root}, &part, &error);
    ingot_free(model);
    if (!added) {
        fprintf(stderr, "%s%s: %s\n", path, error.location, error.message);
        return false;
    }
    printf("%s: %u instances of %u shapes\n", path, part.instance_count, part.shape_count);
    return true;
}

static ingot_vec3 world_corner(const ingot_flat_scene *scene, const ingot_flat_instance *instance, uint32_t corner) {
    ingot_vec4 p = scene->positions[scene->indices[corner]];
    const float *m = instance->world.m;
    return (ingot_vec3){m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12], m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                        m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14]};
}

static float side_of_edge(ingot_vec3 a, ingot_vec3 b, float x, float z) {
    return (a.x - x) * (b.z - z) - (a.z - z) * (b.x - x);
}

// The height at which a ray straight down first meets an instance; minus infinity if it misses.
static float height_at(const ingot_flat_scene *scene, const ingot_flat_instance *instance, float x, float z) {
    float height = -INFINITY;
    ingot_vec3 low = instance->bounds_min, high = instance->bounds_max;
    if (x < low.x || x > high.x || z < low.z || z > high.z) return height;
    const ingot_flat_shape *shape = &scene->shapes[instance->shape];
    for (uint32_t i = shape->first_index; i < shape->first_index + shape->index_count; i += 3) {
        ingot_vec3 a = world_corner(scene, instance, i), b = world_corner(scene, instance, i + 1);
        ingot_vec3 c = world_corner(scene, instance, i + 2);
        float u = side_of_edge(b, c, x, z), v = side_of_edge(c, a, x, z), w = side_of_edge(a, b, x, z), sum = u + v + w;
        if (sum == 0 || u / sum < 0 || v / sum < 0 || w / sum < 0) continue;
        float hit = (u * a.y + v * b.y + w * c.y) / sum;
        if (hit > height) height = hit;
    }
    return height;
}

// A letter for the material that is on top.
static int letter_at(const ingot_flat_scene *scene, float x, float z) {
    float highest = -INFINITY;
    int letter = ' ';
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        float height = height_at(scene, &scene->instances[i], x, z);
        if (height <= highest) continue;
        highest = height;
        letter = 'a' + (int)(scene->instances[i].material % 26);
    }
    return letter;
}

static void draw(const ingot_flat_scene *scene) {
    ingot_vec3 low = scene->bounds.min, high = scene->bounds.max;
    printf("%u vertices, %u triangles, %u materials\n", scene->vertex_count, scene->index_count / 3,
           scene->material_count);
    for (int row = 0; row < ROWS; row++) {
        float z = low.z + (high.z - low.z) * ((float)row + 0.5F) / ROWS;
        for (int column = 0; column < COLUMNS; column++) {
            putchar(letter_at(scene, low.x + (high.x - low.x) * ((float)column + 0.5F) / COLUMNS, z));
        }
        putchar('\n');
    }
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: flat_scene FIRST SECOND\n", stderr);
        return 2;
    }
    ingot_flat_scene scene = {0};
    bool loaded = append_file(&scene, argv[1]) && append_file(&scene, argv[2]);
    if (loaded) draw(&scene);
    ingot_flat_free(&scene);
    return loaded ? 0 : 1;
}
