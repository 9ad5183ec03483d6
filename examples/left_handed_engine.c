// A whole engine integration: a left-handed, Y-up engine with a 24-byte vertex takes a level that was exported from
// Blender, with the colliders that its artist marked.
//
// Try it: left_handed_engine level.glb
#include <stdio.h>
#include <stdlib.h>

#include <ingot/ingot.h>
#include <ingot/pack.h>

typedef struct vertex {
    float position[3];
    int16_t normal[2];
    uint32_t tangent;
    uint16_t uv[2];
} vertex;

static const ingot_vertex_element elements[] = {
    {.semantic = INGOT_SEMANTIC_POSITION, .offset = offsetof(vertex, position)},
    {.semantic = INGOT_SEMANTIC_NORMAL, .format = INGOT_FORMAT_OCTAHEDRAL16, .offset = offsetof(vertex, normal)},
    {.semantic = INGOT_SEMANTIC_TANGENT, .format = INGOT_FORMAT_SNORM_10_10_10_2, .offset = offsetof(vertex, tangent)},
    {.semantic = INGOT_SEMANTIC_TEXCOORD, .format = INGOT_FORMAT_HALF, .offset = offsetof(vertex, uv)},
};
static const ingot_vertex_layout layout = {elements, sizeof elements / sizeof *elements, sizeof(vertex)};

// An engine would map a GPU buffer where this calls malloc.
static bool upload(const ingot_primitive *primitive, size_t *total_size, ingot_error *error) {
    ingot_index_format format = ingot_index_format_for(primitive->vertex_count);
    size_t vertex_bytes = primitive->vertex_count * sizeof(vertex);
    size_t index_bytes = (size_t)primitive->index_count * format;
    void *vertices = malloc(vertex_bytes), *indices = malloc(index_bytes);
    bool packed =
        ingot_pack_vertices(vertices, vertex_bytes, primitive, &layout, error) &&
        ingot_pack_indices(indices, index_bytes, primitive->indices, primitive->index_count, format, 0, error);
    *total_size += vertex_bytes + index_bytes;
    free(vertices);
    free(indices);
    return packed;
}

static void add_body(const ingot_model *model, const ingot_collider *collider) {
    const ingot_node *node = &model->nodes[collider->node];
    const float *position = &node->world.m[12];
    ingot_vec3 half = collider->half_extents;
    // Adding zero turns -0 into 0.
    printf("%-10s at %g, %g, %g: ", node->name, position[0] + 0.0, position[1] + 0.0, position[2] + 0.0);
    switch (collider->type) {
    case INGOT_SHAPE_BOX: printf("box of %.2f x %.2f x %.2f", 2.0 * half.x, 2.0 * half.y, 2.0 * half.z); break;
    case INGOT_SHAPE_SPHERE: printf("sphere of radius %.2f", collider->radius); break;
    case INGOT_SHAPE_CAPSULE: printf("capsule of radius %.2f along %c", collider->radius, "xyz"[collider->axis]); break;
    case INGOT_SHAPE_CYLINDER:
        printf("cylinder of radius %.2f along %c", collider->radius, "xyz"[collider->axis]);
        break;
    case INGOT_SHAPE_MESH: printf("the triangles of mesh %u", collider->mesh); break;
    case INGOT_SHAPE_CONVEX: printf("the hull of mesh %u", collider->mesh); break;
    case INGOT_SHAPE_NONE: printf("no body"); break;
    }
    printf("%s%s\n", collider->trigger ? ", a trigger" : "", collider->navmesh ? ", walkable" : "");
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: left_handed_engine LEVEL\n", stderr);
        return 2;
    }
    ingot_load_options options = {.tangents = INGOT_TANGENTS_ALWAYS};
    ingot_space_parse_engine(&options.space, "unity");
    ingot_error error;
    const ingot_model *model = ingot_load_file(argv[1], &options, &error);

    bool ready = model != NULL;
    size_t total_size = 0;
    for (uint32_t i = 0; ready && i < model->primitive_count; i++) {
        ready = upload(&model->primitives[i], &total_size, &error);
    }
    if (!ready) {
        fprintf(stderr, "%s%s: %s\n", argv[1], error.location, error.message);
        ingot_free(model);
        return 1;
    }
    printf("%u primitives in %lu bytes, for %u instances\n", model->primitive_count, (unsigned long)total_size,
           model->instance_count);
    for (uint32_t i = 0; i < model->collider_count; i++) {
        if (model->nodes[model->colliders[i].node].in_scene) add_body(model, &model->colliders[i]);
    }
    ingot_free(model);
    return 0;
}
