// Compares two skeletons at rest: finds the hips, the ratio of their heights, and for each bone the turn that makes it
// point as its match does.
#include "pose/library/rest_poses.h"

#include "pose/rotation.h"

static ingot_vec3 rest_position(const ingot_model *model, uint32_t node) {
    return matrix_column(&model->nodes[node].world, 3);
}

static ingot_vec3 rest_offset(const ingot_model *model, uint32_t from, uint32_t to) {
    return vec3_subtract(rest_position(model, to), rest_position(model, from));
}

// `word` is in lower-case letters.
static bool name_mentions(const char *name, const char *word) {
    for (; *name; name++) {
        size_t i = 0;
        while (word[i] && (name[i] | 0x20) == word[i]) i++;
        if (!word[i]) return true;
    }
    return false;
}

// A node of the library that has a match. Of those named as hips, or else of those that slide, it is the one with the
// most below it; but a root bone, which lies at the origin, gives way to any other.
static uint32_t guess_hips(const clip_binding *binding) {
    uint32_t hips = INGOT_NONE;
    uint64_t best = 0;
    for (uint32_t i = 0; i < binding->library->node_count; i++) {
        const ingot_node *node = &binding->library->nodes[i];
        uint32_t size = node->subtree_end - i;
        bool is_named = size > 1 && (name_mentions(node->name, "hips") || name_mentions(node->name, "pelvis"));
        if (binding->node_from_library[i] == INGOT_NONE || !(is_named || binding->slides[i])) continue;
        bool is_raised = size > 1 && vec3_length(rest_position(binding->library, i)) > 0;
        uint64_t rank = (uint64_t)(2 * is_named + is_raised) << 32 | size;
        if (rank > best) hips = i;
        best = MAX(best, rank);
    }
    return hips;
}

// The hips' height over the lowest node of their tree, such as a toe. A flat rig is measured by its extent instead.
static float compare_statures(const clip_binding *binding, uint32_t hips) {
    const ingot_model *library = binding->library;
    ingot_vec3 up = up_axis_of(library);
    uint32_t top = hips;
    while (library->nodes[top].parent != INGOT_NONE) top = library->nodes[top].parent;
    double height = 0, own_height = 0, extent = 0, own_extent = 0;
    for (uint32_t i = top; i < library->nodes[top].subtree_end; i++) {
        if (binding->node_from_library[i] == INGOT_NONE) continue;
        ingot_vec3 offset = rest_offset(library, i, hips);
        ingot_vec3 own = rest_offset(binding->model, binding->node_from_library[i], binding->node_from_library[hips]);
        height = fmax(height, (double)vec3_dot(offset, up));
        own_height = fmax(own_height, (double)vec3_dot(own, up));
        extent = fmax(extent, vec3_length(offset));
        own_extent = fmax(own_extent, vec3_length(own));
    }
    if (height > 0.01 * extent && own_height > 0.01 * own_extent) return (float)fmin(own_height / height, 1e30);
    return extent > 0 && own_extent > 0 ? (float)fmin(own_extent / extent, 1e30) : 1;
}

static bool place_hips(rest_poses *rests, const clip_binding *binding) {
    const char *name = binding->options->hips;
    uint32_t hips = name ? ingot__find_bone(binding->library, name) : guess_hips(binding);
    if (name && (hips == INGOT_NONE || binding->node_from_library[hips] == INGOT_NONE)) {
        return FAIL(binding->work, INGOT_ERROR_ARGUMENT, WHOLE_FILE,
                    "the hips \"%s\" must be a node of the clip library that has a match in the model", name);
    }
    if (hips == INGOT_NONE) return true;
    rests->stature = compare_statures(binding, hips);
    for (uint32_t i = binding->node_from_library[hips]; i != INGOT_NONE; i = binding->model->nodes[i].parent) {
        rests->bones[i].carries = true;
    }
    const ingot_node *node = &binding->library->nodes[hips];
    NOTE(binding->report, REPORT_CLIPS_RETARGETED, AT("/nodes/#", node->source_index), .worst = rests->stature,
         .detail = node->name);
    return true;
}

// The way from a bone to a joint below it, in the model and in the library, as unit vectors.
typedef struct limb_directions {
    ingot_vec3 own, wanted;
} limb_directions;

// The shortest turn from one unit vector to another. Opposite ones turn about `spare`, which is across them.
static ingot_quat shortest_turn(ingot_vec3 from, ingot_vec3 to, ingot_vec3 spare) {
    ingot_vec3 half = vec3_add(from, to);
    if (vec3_length(half) < 1e-3) return (ingot_quat){spare.x, spare.y, spare.z, 0};
    ingot_vec3 axis = vec3_cross(from, half);
    return ingot__quat_normalize((ingot_quat){axis.x, axis.y, axis.z, vec3_dot(from, half)});
}

static ingot_vec3 any_across(ingot_vec3 unit) {
    ingot_vec3 other = {fabsf(unit.x) < 0.5F, fabsf(unit.x) >= 0.5F, 0};
    return vec3_normalize(vec3_reject(other, unit), other);
}

// One limb gives a bone's swing, and a second its twist. Where no turn suits all limbs, as for a wider chest, the two
// differ in build rather than in pose, and the bone only follows its parent.
static ingot_quat align_limbs(ingot_quat inherited, const limb_directions *limbs, size_t count) {
    const double parallel = 0.1, agreement = 0.01;  // Radians, roughly.
    if (count == 0) return inherited;
    ingot_vec3 axis = limbs[0].wanted;
    ingot_quat swing = shortest_turn(rotation_apply(inherited, limbs[0].own), axis, any_across(axis));
    ingot_quat turn = rotation_product(swing, inherited);
    for (size_t i = 1; i < count; i++) {
        ingot_vec3 own = vec3_reject(rotation_apply(turn, limbs[i].own), axis);
        ingot_vec3 wanted = vec3_reject(limbs[i].wanted, axis);
        if (vec3_length(own) < parallel || vec3_length(wanted) < parallel) continue;
        turn = rotation_product(shortest_turn(vec3_normalize(own, axis), vec3_normalize(wanted, axis), axis), turn);
        break;
    }
    for (size_t i = 1; i < count; i++) {
        if (vec3_length(vec3_subtract(rotation_apply(turn, limbs[i].own), limbs[i].wanted)) > agreement)
            return inherited;
    }
    return ingot__quat_normalize(turn);
}

// In a model with skins, only joints say where a bone points: a hat does not.
static const bool *find_limb_ends(job *work, const ingot_model *model) {
    bool *is_end = NEW(&work->scratch, bool, model->node_count);
    if (!is_end) return NULL;
    memset(is_end, model->skin_count == 0, model->node_count);
    for (uint32_t s = 0; s < model->skin_count; s++) {
        for (uint32_t j = 0; j < model->skins[s].joint_count; j++) is_end[model->skins[s].joints[j]] = true;
    }
    return is_end;
}

static bool find_limbs(list *limbs, const clip_binding *binding, const bool *is_end, uint32_t bone) {
    const ingot_model *model = binding->model, *library = binding->library;
    uint32_t source = binding->node_from_model[bone];
    double shortest = 1e-5 * (double)model->space.unit_scale;
    for (uint32_t i = bone + 1; i < model->nodes[bone].subtree_end;) {
        uint32_t end = i, match = binding->node_from_model[end];
        i = match == INGOT_NONE ? i + 1 : model->nodes[i].subtree_end;
        if (!is_end[end] || match <= source || match >= library->nodes[source].subtree_end) continue;
        ingot_vec3 own = rest_offset(model, bone, end), wanted = rest_offset(library, source, match);
        if (vec3_length(own) < shortest || vec3_length(wanted) < shortest) continue;
        limb_directions *added = APPEND(&binding->work->scratch, limbs, limb_directions);
        if (!added) return false;
        *added = (limb_directions){vec3_normalize(own, own), vec3_normalize(wanted, wanted)};
    }
    return true;
}

static bool align_bones(rest_poses *rests, const clip_binding *binding) {
    const ingot_model *model = binding->model;
    const bool *is_end = find_limb_ends(binding->work, model);
    if (!is_end) return false;
    list limbs = {0};
    for (uint32_t i = 0; i < model->node_count; i++) {
        rest_bone *bone = &rests->bones[i];
        if (bone->above != INGOT_NONE) bone->alignment = rests->bones[bone->above].alignment;
        // What carries the body stands upright in both, wherever the next joint lies.
        if (binding->node_from_model[i] == INGOT_NONE || bone->carries) continue;
        limbs.count = 0;
        if (!find_limbs(&limbs, binding, is_end, i) || !job_pace(binding->work, 300)) return false;
        bone->alignment = align_limbs(bone->alignment, limbs.items, limbs.count);
    }
    return true;
}

bool ingot__compare_rest_poses(rest_poses *rests, const clip_binding *binding) {
    const ingot_model *model = binding->model, *library = binding->library;
    *rests = (rest_poses){.bones = NEW(&binding->work->scratch, rest_bone, model->node_count), .stature = 1};
    rests->library_world = NEW(&binding->work->scratch, ingot_quat, library->node_count);
    if (!rests->bones || !rests->library_world) return false;
    for (uint32_t i = 0; i < library->node_count; i++) {
        const ingot_node *node = &library->nodes[i];
        ingot_quat above = node->parent == INGOT_NONE ? IDENTITY_ROTATION : rests->library_world[node->parent];
        rests->library_world[i] = ingot__quat_normalize(rotation_product(above, node->transform.rotation));
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        uint32_t parent = model->nodes[i].parent;
        rest_bone *bone = &rests->bones[i];
        *bone = (rest_bone){model->nodes[i].transform.rotation, IDENTITY_ROTATION, INGOT_NONE, false};
        if (parent == INGOT_NONE) continue;
        bone->world = ingot__quat_normalize(rotation_product(rests->bones[parent].world, bone->world));
        bone->above = binding->node_from_model[parent] == INGOT_NONE ? rests->bones[parent].above : parent;
    }
    return place_hips(rests, binding) && align_bones(rests, binding);
}
