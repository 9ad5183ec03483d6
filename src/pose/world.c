// Derives world matrices, palettes and placements from a pose's local state. Parents come before their children, so one
// pass does the hierarchy. It goes in batches: local matrices are composed four at a time, then each is multiplied by
// its parent's world matrix.
#include "model/derive.h"
#include "pose/curve.h"
#include "pose/state.h"

enum {
    WORLD_BATCH_SIZE = THRESHOLD(64, 8)  // Nodes. A multiple of 4.
};

static bool same_transform(const ingot_transform *a, const ingot_transform *b) {
    return a->translation.x == b->translation.x && a->translation.y == b->translation.y &&
           a->translation.z == b->translation.z &&
           mask4_all(float4_equal(quat_lanes(a->rotation), quat_lanes(b->rotation))) && a->scale.x == b->scale.x &&
           a->scale.y == b->scale.y && a->scale.z == b->scale.z;
}

// The upper 3x3 of four local matrices: element i of node n is elements[i][n].
typedef struct four_bases {
    float elements[9][4];
} four_bases;

// The same operations as matrix_compose, a node in each lane.
ALWAYS_INLINE void compose_four(four_bases *bases, const ingot_transform *transforms) {
    float4 rotations[4], tails[4];  // A tail is the last four floats of a transform, which end with its scale.
    UNROLLED for (size_t i = 0; i < 4; i++) {
        memcpy(&rotations[i], &transforms[i].rotation, sizeof(float4));
        memcpy(&tails[i], (const uint8_t *)&transforms[i + 1] - sizeof(float4), sizeof(float4));
    }
    float4x4 q = float4_transpose(rotations), tail = float4_transpose(tails);
    float4 one = float4_all(1), scales[3] = {tail.y, tail.z, tail.w};
    float4 x2 = float4_add(q.x, q.x), y2 = float4_add(q.y, q.y), z2 = float4_add(q.z, q.z);
    float4 xx = float4_multiply(q.x, x2), xy = float4_multiply(q.x, y2), xz = float4_multiply(q.x, z2);
    float4 yy = float4_multiply(q.y, y2), yz = float4_multiply(q.y, z2), zz = float4_multiply(q.z, z2);
    float4 wx = float4_multiply(q.w, x2), wy = float4_multiply(q.w, y2), wz = float4_multiply(q.w, z2);
    float4 axes[3][3] = {{float4_subtract(one, float4_add(yy, zz)), float4_add(xy, wz), float4_subtract(xz, wy)},
                         {float4_subtract(xy, wz), float4_subtract(one, float4_add(xx, zz)), float4_add(yz, wx)},
                         {float4_add(xz, wy), float4_subtract(yz, wx), float4_subtract(one, float4_add(xx, yy))}};
    UNROLLED for (size_t i = 0; i < 9; i++)
        float4_store(bases->elements[i], float4_multiply(axes[i / 3][i % 3], scales[i / 3]));
}

// affine_multiply, for a local matrix that is in one lane of `bases`.
ALWAYS_INLINE void place_below(ingot_mat4 *world, const ingot_mat4 *above, const four_bases *bases, size_t lane,
                               const ingot_vec3 *translation) {
    float4x4 parent = matrix_load(above);
    UNROLLED for (size_t i = 0; i < 3; i++) {
        const float(*axis)[4] = &bases->elements[3 * i];
        float4_store(world->m + 4 * i, matrix_turn(parent, axis[0][lane], axis[1][lane], axis[2][lane]));
    }
    float4_store(world->m + 12,
                 float4_add(matrix_turn(parent, translation->x, translation->y, translation->z), parent.w));
}

// `count` is rounded up to a multiple of four. The pose has spare nodes for that.
ALWAYS_INLINE void update_batch(pose_state *state, size_t first, size_t count) {
    const ingot_pose *pose = &state->pose;
    const ingot_transform *transforms = pose->transforms;
    const node_link *links = state->links;
    ingot_mat4 *world = state->world;
    four_bases bases[WORLD_BATCH_SIZE / 4];
    for (size_t n = 0; n < count; n += 4) compose_four(&bases[n / 4], &transforms[first + n]);
    for (size_t n = 0; n < count; n += 4) {
        UNROLLED for (size_t lane = 0; lane < 4; lane++) {
            size_t i = first + n + lane;
            const ingot_mat4 *above = links[i].parent == INGOT_NONE ? &pose->root : &world[links[i].parent];
            if (UNLIKELY(links[i].has_own_matrix) && same_transform(&transforms[i], &state->rest_transforms[i])) {
                affine_multiply(&world[i], above, &pose->model->nodes[i].local);
            } else {
                place_below(&world[i], above, &bases[n / 4], lane, &transforms[i].translation);
            }
        }
    }
}

static void update_visibility(pose_state *state) {
    const ingot_model *model = state->pose.model;
    const bool *visible = state->pose.visible, *end = visible + model->node_count;
    memset(state->shown, true, model->node_count);
    for (const bool *next = visible; (next = memchr(next, false, (size_t)(end - next))) != NULL;) {
        size_t hidden = (size_t)(next - visible), subtree_end = model->nodes[hidden].subtree_end;
        memset(state->shown + hidden, false, subtree_end - hidden);
        next = visible + subtree_end;
    }
}

// The world matrices, then the palettes.
ALWAYS_INLINE void update_matrices(pose_state *state) {
    const ingot_model *model = state->pose.model;
    for (size_t first = 0, count = model->node_count; first < count; first += WORLD_BATCH_SIZE) {
        update_batch(state, first, MIN(count - first, (size_t)WORLD_BATCH_SIZE));
    }
    const ingot_mat4 *world = state->world;
    ingot_mat4 *matrix = state->joint_matrices;
    for (uint32_t s = 0; s < model->skin_count; s++) {
        ingot_skin skin = model->skins[s];
        for (size_t j = 0; j < skin.joint_count; j++) {
            affine_multiply(matrix++, &world[skin.joints[j]], &skin.inverse_binds[j]);
        }
    }
}

// The same code compiled for AVX2, which gives the same bits sooner.
TARGET_AVX2 static void update_avx2(pose_state *state) {
    update_matrices(state);
}

void ingot_pose_update(ingot_pose *pose, const ingot_mat4 *root) {
    pose->root = root ? *root : IDENTITY_MATRIX;
    update_visibility(state_of(pose));
    if (ingot__use_vectors(pose->portable)) {
        update_avx2(state_of(pose));
    } else {
        update_matrices(state_of(pose));
    }
}

ingot_placement ingot_pose_placement(const ingot_pose *pose, uint32_t instance, const ingot_primitive *primitive) {
    const ingot_model *model = pose->model;
    assert(instance < model->instance_count);
    const ingot_instance *placed = &model->instances[instance];
    ingot_placement placement = {.world = pose->root,
                                 .weights = model->meshes[placed->mesh].weights,
                                 .visible = true,
                                 .portable = pose->portable,
                                 .reverse_winding = model->space.reverse_winding};
    if (placed->node != INGOT_NONE) {
        placement.world = pose->world[placed->node];
        placement.weights = pose->weights[placed->node];
        placement.visible = pose->shown[placed->node];
    }
    if (placed->instancing != INGOT_NONE) {
        affine_multiply(&placement.world, &placement.world,
                        &model->instancings[placed->instancing].matrices[placed->copy]);
    }
    placement.mirrored = matrix_mirrors(&placement.world);
    if (placed->skin != INGOT_NONE && primitive->influence_set_count > 0) {
        placement.world = IDENTITY_MATRIX;
        placement.palette = pose->palettes[placed->skin];
        placement.mirrored = ingot__skinning_mirrors(primitive, placement.palette);
    }
    return placement;
}

void ingot_gather_palette(ingot_mat4 *small_palette, const ingot_primitive *primitive, const ingot_mat4 *palette) {
    for (uint32_t i = 0; i < primitive->joint_map_count; i++) small_palette[i] = palette[primitive->joint_map[i]];
}
