// From a pose's local state to world matrices, palettes and placements.
#include "pose/curve.h"
#include "pose/state.h"

static bool same_transform(const ingot_transform *a, const ingot_transform *b) {
    return a->translation.x == b->translation.x && a->translation.y == b->translation.y &&
           a->translation.z == b->translation.z && all_lanes(quat_lanes(a->rotation) == quat_lanes(b->rotation)) &&
           a->scale.x == b->scale.x && a->scale.y == b->scale.y && a->scale.z == b->scale.z;
}

ALWAYS_INLINE void update_nodes(pose_state *state) {
    const ingot_pose *pose = &state->pose;
    const ingot_transform *transforms = pose->transforms;
    const node_link *links = state->links;
    const bool *visible = pose->visible;
    ingot_mat4 *world = state->world;
    bool *shown = state->shown;
    for (size_t i = 0, count = pose->model->node_count; i < count; i++) {
        uint32_t parent = links[i].parent;
        const ingot_mat4 *above = parent == INGOT_NONE ? &pose->root : &world[parent];
        if (UNLIKELY(links[i].has_own_matrix) && same_transform(&transforms[i], &state->rest_transforms[i])) {
            affine_multiply(&world[i], above, &pose->model->nodes[i].local);
        } else {
            ingot_mat4 local;
            matrix_compose(&local, &transforms[i]);
            affine_multiply(&world[i], above, &local);
        }
        shown[i] = visible[i] && (parent == INGOT_NONE || shown[parent]);
    }
}

ALWAYS_INLINE void update_palettes(pose_state *state) {
    const ingot_model *model = state->pose.model;
    const ingot_mat4 *world = state->world;
    ingot_mat4 *matrix = state->joint_matrices;
    for (uint32_t s = 0; s < model->skin_count; s++) {
        ingot_skin skin = model->skins[s];
        for (size_t j = 0; j < skin.joint_count; j++) {
            affine_multiply(matrix++, &world[skin.joints[j]], &skin.inverse_binds[j]);
        }
    }
}

#ifdef HAVE_X86_KERNELS
TARGET_AVX2 static void update_avx2(pose_state *state) {
    update_nodes(state);
    update_palettes(state);
}
#endif

void ingot_pose_update(ingot_pose *pose, const ingot_mat4 *root) {
    pose->root = root ? *root : IDENTITY_MATRIX;
#ifdef HAVE_X86_KERNELS
    if (has_avx2()) {
        update_avx2(state_of(pose));
        return;
    }
#endif
    update_nodes(state_of(pose));
    update_palettes(state_of(pose));
}

// The joints alone place a skinned primitive, so they decide its winding: by a majority, as for ingot_instance.
static bool most_joints_mirror(const ingot_primitive *primitive, const ingot_mat4 *palette) {
    uint32_t count = primitive->joint_map_count ? primitive->joint_map_count : primitive->skin_joint_count;
    uint32_t mirroring = 0;
    for (uint32_t i = 0; i < count; i++) {
        mirroring += matrix_determinant(&palette[primitive->joint_map_count ? primitive->joint_map[i] : i]) < 0;
    }
    return 2 * mirroring > count;
}

ingot_placement ingot_pose_placement(const ingot_pose *pose, uint32_t instance, const ingot_primitive *primitive) {
    const ingot_model *model = pose->model;
    const ingot_instance *placed = &model->instances[instance];
    ingot_placement placement = {.world = pose->root, .weights = model->meshes[placed->mesh].weights, .visible = true};
    if (placed->node != INGOT_NONE) {
        placement.world = pose->world[placed->node];
        placement.weights = pose->weights[placed->node];
        placement.visible = pose->shown[placed->node];
    }
    if (placed->instancing != INGOT_NONE) {
        affine_multiply(&placement.world, &placement.world,
                        &model->instancings[placed->instancing].matrices[placed->copy]);
    }
    placement.mirrored = matrix_determinant(&placement.world) < 0;
    if (placed->skin != INGOT_NONE && primitive->influence_set_count > 0) {
        placement.world = IDENTITY_MATRIX;
        placement.palette = pose->palettes[placed->skin];
        placement.mirrored = most_joints_mirror(primitive, placement.palette);
    }
    return placement;
}

void ingot_gather_palette(ingot_mat4 *small_palette, const ingot_primitive *primitive, const ingot_mat4 *palette) {
    for (uint32_t i = 0; i < primitive->joint_map_count; i++) small_palette[i] = palette[primitive->joint_map[i]];
}
