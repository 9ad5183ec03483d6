// Orders a Model's bones. XNB has no skeleton beside them, so a vertex's blend indices are indices of the Model's
// bones, and the joints that move vertices must be among the first 72. XNA needs each parent before its children.
#include "base/vector.h"
#include "formats/xna/xnb/model.h"
#include "process/influences.h"

static void xnb_mark_primitive(const cnj_converter *converter, bool *marks, const ingot_skin *skin,
                               const ingot_primitive *primitive) {
    for (size_t i = 0; i < primitive->index_count; i++) {
        influence kept[4];
        ingot__keep_heaviest(kept, 4, primitive, primitive->indices[i], SOURCE_ORDER);
        for (size_t k = 0; k < 4; k++) {
            if (kept[k].weight == 0) continue;
            uint32_t joint = primitive->joint_map ? primitive->joint_map[kept[k].joint] : kept[k].joint;
            marks[converter->nodes[skin->joints[joint]].bone] = true;
        }
    }
}

// For each bone, whether it is a joint that moves a vertex of these placements. NULL on failure.
static bool *xnb_mark_joints(cnj_converter *converter, const cnj_placement *placements, uint32_t count) {
    job *work = converter->work;
    bool *marks = NEW_ZEROED(&work->scratch, bool, converter->bones.count);
    table seen = {0};
    for (uint32_t i = 0; marks && i < count; i++) {
        const ingot_instance *instance = placements[i].instance;
        if (instance->skin == INGOT_NONE) continue;
        uint32_t key[] = {instance->skin, instance->mesh};
        uint32_t *first_use = ingot__table_entry(&work->scratch, &seen, key, sizeof key);
        if (!first_use) return NULL;
        if (*first_use != INGOT_NONE) continue;
        *first_use = i;
        const ingot_mesh *mesh = &converter->model->meshes[instance->mesh];
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            const ingot_primitive *primitive = &mesh->primitives[p];
            if (primitive->topology != INGOT_TOPOLOGY_TRIANGLES || !xnb_is_skinned(instance, primitive)) continue;
            xnb_mark_primitive(converter, marks, &converter->model->skins[instance->skin], primitive);
            if (!job_pace(work, 30 * (uint64_t)primitive->index_count)) return NULL;
        }
    }
    return marks;
}

static uint32_t xnb_count_marks(const bool *marks, size_t count) {
    uint32_t marked = 0;
    for (size_t i = 0; i < count; i++) marked += marks[i];
    return marked;
}

static bool xnb_add_outside_joints(cnj_converter *converter, const ingot_skin *skin) {
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        const ingot_node *node = &converter->model->nodes[skin->joints[i]];
        uint32_t *bone = &converter->nodes[skin->joints[i]].bone;
        if (*bone != INGOT_NONE) continue;
        *bone = (uint32_t)converter->bones.count;
        const char *name = *node->name ? node->name : ingot__cnj_format(converter, "Node%u", *bone);
        if (!ingot__cnj_add_bone(converter, name, &node->world, 0)) return false;
    }
    return true;
}

bool ingot__xnb_plan_bones(cnj_converter *converter) {
    const ingot_model *model = converter->model;
    for (uint32_t i = 0; i < model->group_count; i++) {
        uint32_t skin = model->groups[i].skin;
        if (skin != INGOT_NONE && !xnb_add_outside_joints(converter, &model->skins[skin])) return false;
    }
    const bool *marks = xnb_mark_joints(converter, converter->placements, converter->placement_count);
    converter->is_one_group = marks && xnb_count_marks(marks, converter->bones.count) <= XNB_MAX_BONES;
    return marks != NULL;
}

// The bones that come first: the joints and all above them, or just the joints if those are too many. NULL on failure.
static const bool *xnb_choose_first_bones(cnj_group *group) {
    cnj_converter *converter = group->converter;
    const cnj_bone *bones = converter->bones.items;
    size_t count = converter->bones.count;
    const bool *joints = xnb_mark_joints(converter, group->placements, group->placement_count);
    bool *chains = joints ? NEW_COPY(&converter->work->scratch, bool, joints, count) : NULL;
    if (!chains) return NULL;
    for (size_t i = count - 1; i > 0; i--) chains[bones[i].parent] |= chains[i];
    if (xnb_count_marks(chains, count) <= XNB_MAX_BONES) return chains;
    if (xnb_count_marks(joints, count) > XNB_MAX_BONES) {
        (void)FAIL(converter->work, INGOT_ERROR_UNSUPPORTED, AT("/skins/#", group->skin),
                   "XNB's SkinnedEffect holds %d joints, but %u of %s move vertices; simplify the rig, or split the "
                   "mesh among skins",
                   XNB_MAX_BONES, xnb_count_marks(joints, count), group->owner);
        return NULL;
    }
    CNJ_NOTE(
        group, SKIN_HIERARCHY, 1,
        .message =
            "The first 72 bones have no room for the nodes above or between the joints, which no longer move them.");
    return joints;
}

bool ingot__xnb_add_bones(xnb_model *model) {
    cnj_converter *converter = model->group->converter;
    const cnj_bone *sources = converter->bones.items;
    uint32_t count = model->bone_count = (uint32_t)converter->bones.count;
    const bool *is_first = xnb_choose_first_bones(model->group);
    uint32_t *places = model->bone_places = is_first ? NEW(&converter->work->scratch, uint32_t, count) : NULL;
    model->bones = places ? NEW(&converter->work->scratch, xnb_bone, count) : NULL;
    if (!model->bones) return false;
    uint32_t next_first = 0, next_other = xnb_count_marks(is_first, count);
    for (uint32_t i = 0; i < count; i++) {
        places[i] = is_first[i] ? next_first++ : next_other++;
        ingot_mat4 local = *sources[i].local;
        uint32_t parent = sources[i].parent;
        // A joint cannot have a parent that comes after it, so it takes on that one's transform.
        for (; is_first[i] && parent != INGOT_NONE && !is_first[parent]; parent = sources[parent].parent)
            affine_multiply(&local, sources[parent].local, &local);
        model->bones[places[i]] = (xnb_bone){ingot__cnj_safe_name(model->group, sources[i].name),
                                             local,
                                             parent == INGOT_NONE ? parent : places[parent],
                                             INGOT_NONE,
                                             INGOT_NONE,
                                             0};
        if (!job_pace(converter->work, 200)) return false;
    }
    for (uint32_t i = count; i-- > 0;) {
        if (model->bones[i].parent == INGOT_NONE) continue;
        xnb_bone *parent = &model->bones[model->bones[i].parent];
        model->bones[i].next_sibling = parent->first_child;
        parent->first_child = i;
        parent->child_count++;
    }
    return true;
}
