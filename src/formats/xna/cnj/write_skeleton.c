// Writes the skeleton sidecar. CNJ gives each root joint one fixed matrix, its prefix, for all that is above it. So an
// ancestor that can move must join the palette: one that is animated, and any below a joint or an animated node.
#include "base/vector.h"
#include "formats/xna/cnj/converter.h"

// The skin's joints in its own order, then the nodes above them that can move.
typedef struct members {
    uint32_t nodes[CNJ_MAX_JOINTS];
    uint32_t count;
} members;

static uint32_t find_member(const members *set, uint32_t node) {
    for (uint32_t i = 0; i < set->count; i++) {
        if (set->nodes[i] == node) return i;
    }
    return INGOT_NONE;
}

// False if they do not all fit.
static bool add_moving_ancestors(const cnj_converter *converter, members *set) {
    const ingot_node *nodes = converter->model->nodes;
    for (uint32_t j = 0, joint_count = set->count; j < joint_count; j++) {
        uint32_t top = set->nodes[j];
        for (uint32_t node = nodes[top].parent; node != INGOT_NONE; node = nodes[node].parent) {
            if (converter->nodes[node].is_animated || converter->nodes[node].joint != INGOT_NONE) top = node;
        }
        for (uint32_t node = set->nodes[j]; node != top;) {
            node = nodes[node].parent;
            if (find_member(set, node) != INGOT_NONE) continue;
            if (set->count == CNJ_MAX_JOINTS) return false;
            set->nodes[set->count++] = node;
        }
    }
    return true;
}

// Breadth first. Writes the member and the parent's place for each place of the palette.
static void order_palette(const ingot_node *nodes, const members *set, uint32_t *order, int32_t *parents) {
    uint32_t count = 0;
    for (int32_t slot = -1; slot < (int32_t)count; slot++) {
        uint32_t parent = slot < 0 ? INGOT_NONE : order[slot];
        for (uint32_t i = 0; i < set->count; i++) {
            if (find_member(set, nodes[set->nodes[i]].parent) != parent) continue;
            parents[count] = slot;
            order[count++] = i;
        }
    }
}

static bool choose_members(cnj_group *group, members *set) {
    cnj_converter *converter = group->converter;
    const ingot_skin *skin = &converter->model->skins[group->skin];
    if (skin->joint_count > CNJ_MAX_JOINTS) {
        return FAIL(converter->work, INGOT_ERROR_UNSUPPORTED, AT("/skins/#", group->skin),
                    "%s holds %d joints in a skin, but %s has %u; simplify the rig, or split the mesh among skins",
                    converter->target->name, CNJ_MAX_JOINTS, group->owner, skin->joint_count);
    }
    for (set->count = 0; set->count < skin->joint_count; set->count++) {
        set->nodes[set->count] = skin->joints[set->count];
        converter->nodes[skin->joints[set->count]].joint = set->count;
    }
    if (!add_moving_ancestors(converter, set)) {
        set->count = skin->joint_count;
        CNJ_NOTE(group, SKIN_HIERARCHY, 1, .subject = skin->name);
    }
    return true;
}

bool ingot__cnj_add_skeleton(cnj_group *group) {
    cnj_converter *converter = group->converter;
    const ingot_node *nodes = converter->model->nodes;
    const ingot_skin *skin = &converter->model->skins[group->skin];
    members set;
    uint32_t order[CNJ_MAX_JOINTS] = {0};
    int32_t parents[CNJ_MAX_JOINTS] = {0};
    if (!choose_members(group, &set)) return false;
    order_palette(nodes, &set, order, parents);

    size_t count = set.count, header_size = sizeof(int32_t) * (1 + count), block_size = count * sizeof(ingot_mat4);
    uint8_t *bytes = NEW(converter->sidecar_memory, uint8_t, header_size + 3 * block_size);
    if (!bytes) return false;
    memcpy(bytes, &set.count, sizeof(int32_t));
    memcpy(bytes + sizeof(int32_t), parents, count * sizeof(int32_t));
    for (uint32_t slot = set.count; slot-- > 0;) {
        uint32_t member = order[slot], node = set.nodes[member], above = nodes[node].parent;
        bool is_joint = member < skin->joint_count;
        // The mesh's own node plays no part, as in glTF.
        ingot_mat4 blocks[3] = {nodes[node].local, is_joint ? skin->inverse_binds[member] : IDENTITY_MATRIX,
                                parents[slot] < 0 && above != INGOT_NONE ? nodes[above].world : IDENTITY_MATRIX};
        for (size_t b = 0; b < COUNT_OF(blocks); b++) {
            memcpy(bytes + header_size + b * block_size + slot * sizeof(ingot_mat4), &blocks[b], sizeof(ingot_mat4));
        }
        group->palette[slot] = node;
        group->place_of_joint[member] = (uint8_t)slot;
        converter->nodes[node].joint = slot;
    }
    group->palette_size = set.count;
    group->counts[CNJ_SKINS] = 1;
    group->skeleton_file = ingot__cnj_format(converter, "%s.skeleton.bin", group->name);
    group->skeleton = (cnj_bytes){bytes, header_size + 3 * block_size};
    return ingot__cnj_add_file(group, group->skeleton_file, INGOT_CNJ_SIDECAR, group->skeleton);
}
