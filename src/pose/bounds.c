// Finds exact boxes around posed geometry, by deforming every vertex in use, a batch at a time on the stack.
#include "pose/morph.h"
#include "pose/skin.h"

enum {
    BATCH_CAPACITY = THRESHOLD(256, 4),
    RECENT_CAPACITY = THRESHOLD(2048, 8)  // A power of two.
};

static ingot_box box_with_vertices(ingot_box box, const ingot_primitive *primitive, const ingot_placement *placement,
                                   const uint32_t *vertices, size_t count) {
    ingot_vec3 positions[BATCH_CAPACITY];
    ingot__morph_chosen_positions(positions, primitive, placement->weights, vertices, count);
    for (size_t i = 0; i < count; i++) {
        ingot_mat4 matrix = placement->world;
        if (placement->palette) matrix = ingot__vertex_matrix(primitive, placement->palette, vertices[i]);
        box = box_with_point(box, transform_point(&matrix, positions[i]));
    }
    return box;
}

// Goes by the indices, since primitives may share far more vertices than each uses. A small table of the vertices seen
// lately spares most repeats.
static ingot_box box_with_primitive(ingot_box box, const ingot_primitive *primitive, const ingot_placement *placement) {
    uint32_t recent[RECENT_CAPACITY], batch[BATCH_CAPACITY];
    memset(recent, 0xff, MIN(primitive->vertex_count, (size_t)RECENT_CAPACITY) * sizeof(uint32_t));
    size_t count = 0;
    for (uint32_t i = 0; i < primitive->index_count; i++) {
        uint32_t vertex = primitive->indices[i];
        if (recent[vertex % RECENT_CAPACITY] == vertex) continue;
        recent[vertex % RECENT_CAPACITY] = vertex;
        batch[count++] = vertex;
        if (count < BATCH_CAPACITY) continue;
        box = box_with_vertices(box, primitive, placement, batch, count);
        count = 0;
    }
    return count ? box_with_vertices(box, primitive, placement, batch, count) : box;
}

ingot_box ingot_pose_instance_bounds(const ingot_pose *pose, uint32_t instance) {
    assert(instance < pose->model->instance_count);
    const ingot_mesh *mesh = &pose->model->meshes[pose->model->instances[instance].mesh];
    ingot_box box = EMPTY_BOX;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        ingot_placement placement = ingot_pose_placement(pose, instance, &mesh->primitives[i]);
        box = box_with_primitive(box, &mesh->primitives[i], &placement);
    }
    return box;
}

ingot_box ingot_pose_bounds(const ingot_pose *pose) {
    ingot_box box = EMPTY_BOX;
    for (uint32_t i = 0; i < pose->model->instance_count; i++) {
        uint32_t node = pose->model->instances[i].node;
        if (node == INGOT_NONE || pose->shown[node]) box = box_union(box, ingot_pose_instance_bounds(pose, i));
    }
    return box;
}
