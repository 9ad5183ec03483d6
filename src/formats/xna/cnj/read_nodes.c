// Bones and the skeleton sidecar become nodes. The skeleton does not say which bone a joint is, so joints are new
// nodes.
#include <stdio.h>

#include "base/vector.h"
#include "formats/xna/cnj/reader.h"

uint32_t ingot__cnj_add_node(cnj_reader *reader, const char *name, uint32_t parent, const ingot_mat4 *local) {
    uint32_t index = (uint32_t)reader->nodes.count;
    assert(index == 0 ? parent == INGOT_NONE : parent < index);
    if (!CHECK_LIMIT(reader->work, &reader->builder->limits, nodes, (uint64_t)index + 1, WHOLE_FILE)) return INGOT_NONE;
    ingot_node *node = APPEND(&reader->work->scratch, &reader->nodes, ingot_node);
    if (!node) return INGOT_NONE;
    *node = (ingot_node){name, "", "", .local = local ? *local : IDENTITY_MATRIX, .parent = parent, .visible = true};
    node->source_index = index;
    node->mesh = node->skin = node->camera = node->light = INGOT_NONE;
    node->sheared = !ingot__matrix_decompose(&node->transform, &node->local);
    return index;
}

uint32_t ingot__cnj_add_numbered_node(cnj_reader *reader, const char *kind, uint32_t number, uint32_t parent,
                                      const ingot_mat4 *local) {
    char text[32];
    (void)snprintf(text, sizeof text, "%s%u", kind, number);
    const char *name = ingot__arena_string(&reader->work->result, text, strlen(text));
    return name ? ingot__cnj_add_node(reader, name, parent, local) : INGOT_NONE;
}

// Whether it is affine, apart from the rounding that an inversion leaves, and has a scale that a float can hold.
static bool make_affine(ingot_mat4 *matrix) {
    float *m = matrix->m, error = fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]) + fabsf(m[15] - 1);
    m[3] = m[7] = m[11] = 0;
    m[15] = 1;
    for (size_t column = 0; column < 3; column++) {
        if (vec3_length(matrix_column(matrix, column)) > FLT_MAX) return false;
    }
    return error < 1e-4F;
}

static bool is_identity(const ingot_mat4 *matrix) {
    for (size_t i = 0; i < 16; i++) {
        if (matrix->m[i] != IDENTITY_MATRIX.m[i]) return false;
    }
    return true;
}

static bool read_bone(cnj_reader *reader, const cnj_field *bone) {
    const char *name = "";
    int64_t parent = -1;
    ingot_mat4 local = IDENTITY_MATRIX;
    if (!ingot__cnj_require(bone, "parent") || !ingot__cnj_require(bone, "transform") ||
        !ingot__cnj_string(bone, "name", &name) || !ingot__cnj_integer(bone, "parent", INT64_MIN, INT64_MAX, &parent) ||
        !ingot__cnj_numbers(bone, "transform", local.m, 16)) {
        return false;
    }
    if (bone->index == 0 ? parent != -1 : parent < 0 || parent >= (int64_t)bone->index) {
        cnj_field field = ingot__cnj_member(bone, "parent");
        return CNJ_INVALID(&field, "the parent is %lld, but %s", (long long)parent,
                           bone->index ? "must be an earlier bone" : "bone 0 must be the root, with parent -1");
    }
    if (!make_affine(&local) || (bone->index == 0 && !is_identity(&local))) {
        cnj_field field = ingot__cnj_member(bone, "transform");
        return CNJ_INVALID(&field, "the transform must be %s", bone->index ? "affine" : "the identity for bone 0");
    }
    return ingot__cnj_add_node(reader, name, (uint32_t)parent, &local) != INGOT_NONE;
}

bool ingot__cnj_read_bones(cnj_reader *reader, const cnj_field *root) {
    cnj_field bones;
    if (!ingot__cnj_array(root, "bones", &bones)) return false;
    for (cnj_elements each = cnj_iterate(&bones); ingot__cnj_next(&each);) {
        if (!read_bone(reader, &each.field)) return false;
    }
    if (reader->nodes.count == 0 && ingot__cnj_add_node(reader, "Root", INGOT_NONE, NULL) == INGOT_NONE) return false;
    reader->bone_count = (uint32_t)reader->nodes.count;
    return true;
}

static bool take_matrices(cnj_sidecar *sidecar, uint32_t count, const char *what, const ingot_mat4 **result) {
    ingot_mat4 *matrices = (ingot_mat4 *)ingot__cnj_take_floats(sidecar, 16 * (uint64_t)count, what);
    if (!matrices) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!make_affine(&matrices[i])) return CNJ_BAD_SIDECAR(sidecar, "number %u of %s is not affine", i, what);
    }
    *result = matrices;
    return true;
}

bool ingot__cnj_read_skeleton(cnj_reader *reader, const cnj_field *root) {
    cnj_field field = ingot__cnj_member(root, "skeleton");
    if (!cnj_present(&field) || ingot_json_string_equals(field.json, "")) return true;
    cnj_sidecar sidecar;
    int64_t value = 0;
    if (!ingot__cnj_open_sidecar(&sidecar, field) ||
        !ingot__cnj_take_integer(&sidecar, 0, CNJ_MAX_COUNT, "the joint count", &value)) {
        return false;
    }
    uint32_t count = (uint32_t)value, *parents = NEW(&reader->work->scratch, uint32_t, count);
    if (!parents) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!ingot__cnj_take_integer(&sidecar, INT32_MIN, INT32_MAX, "the joints' parents", &value)) return false;
        if (value < -1 || value >= i) {
            return CNJ_BAD_SIDECAR(&sidecar, "the parent of joint %u is %lld, but must be -1 or an earlier joint", i,
                                   (long long)value);
        }
        parents[i] = (uint32_t)value;
    }
    cnj_skeleton *skeleton = &reader->skeleton;
    *skeleton = (cnj_skeleton){.parents = parents, .joint_count = count};
    reader->has_skeleton = true;
    return take_matrices(&sidecar, count, "the bind matrices", &skeleton->binds) &&
           take_matrices(&sidecar, count, "the inverse bind matrices", &skeleton->inverse_binds) &&
           (sidecar.left == 0 || take_matrices(&sidecar, count, "the prefix matrices", &skeleton->prefixes)) &&
           ingot__cnj_take_end(&sidecar);
}

static bool add_cnj_joints(cnj_reader *reader, uint32_t *joints, uint32_t bone) {
    const cnj_skeleton *skeleton = &reader->skeleton;
    for (uint32_t i = 0; i < skeleton->joint_count; i++) {
        uint32_t parent = bone;
        if (skeleton->parents[i] != INGOT_NONE) {
            parent = joints[skeleton->parents[i]];
        } else if (skeleton->prefixes && !is_identity(&skeleton->prefixes[i])) {
            parent = ingot__cnj_add_numbered_node(reader, "Prefix", i, bone, &skeleton->prefixes[i]);
            if (parent == INGOT_NONE) return false;
        }
        joints[i] = ingot__cnj_add_numbered_node(reader, "Joint", i, parent, &skeleton->binds[i]);
        if (joints[i] == INGOT_NONE) return false;
    }
    return true;
}

uint32_t ingot__cnj_skin_on(cnj_reader *reader, uint32_t bone) {
    job *work = reader->work;
    uint32_t *known = ingot__table_entry(&work->scratch, &reader->skin_by_bone, &bone, sizeof bone);
    if (!known) return INGOT_NONE;
    if (*known != INGOT_NONE) return *known;
    *known = (uint32_t)reader->skins.count;
    uint32_t count = reader->skeleton.joint_count, *joints = NEW(&work->result, uint32_t, count);
    // A change of space converts each skin's matrices in place, so skins do not share them.
    const ingot_mat4 *inverse_binds = NEW_COPY(&work->result, ingot_mat4, reader->skeleton.inverse_binds, count);
    ingot_skin *skin = APPEND(&work->result, &reader->skins, ingot_skin);
    if (!joints || !inverse_binds || !skin || !add_cnj_joints(reader, joints, bone)) return INGOT_NONE;
    *skin = (ingot_skin){"", "", "", joints, inverse_binds, count, INGOT_NONE};
    return *known;
}

static void renumber_references(ingot_model *model) {
    for (uint32_t s = 0; s < model->skin_count; s++) {
        uint32_t *joints = WRITABLE(uint32_t, model->skins[s].joints);
        for (uint32_t i = 0; i < model->skins[s].joint_count; i++) joints[i] = model->node_from_source[joints[i]];
    }
    for (uint32_t c = 0; c < model->clip_count; c++) {
        ingot_channel *channels = WRITABLE(ingot_channel, model->clips[c].channels);
        for (uint32_t i = 0; i < model->clips[c].channel_count; i++) {
            channels[i].object = model->node_from_source[channels[i].object];
        }
    }
}

static ingot_vec3 relative_to(ingot_vec3 point, const double origin[3]) {
    return (ingot_vec3){(float)(point.x - origin[0]), (float)(point.y - origin[1]), (float)(point.z - origin[2])};
}

// The root is the one node that the caller's origin moves, at rest and in every clip.
static void subtract_origin(ingot_model *model) {
    ingot_node *root = WRITABLE(ingot_node, model->nodes);
    root->transform.translation = relative_to(root->transform.translation, model->space.origin);
    matrix_compose(&root->local, &root->transform);
    for (uint32_t c = 0; c < model->clip_count; c++) {
        for (uint32_t i = 0; i < model->clips[c].channel_count; i++) {
            const ingot_channel *channel = &model->clips[c].channels[i];
            if (channel->object != 0 || channel->property != INGOT_PROPERTY_NODE_TRANSLATION) continue;
            ingot_vec3 *keys = WRITABLE(ingot_vec3, (const ingot_vec3 *)channel->values);
            for (uint32_t k = 0; k < channel->key_count; k++) keys[k] = relative_to(keys[k], model->space.origin);
        }
    }
}

bool ingot__cnj_order_nodes(cnj_reader *reader) {
    typedef struct {
        uint32_t size, depth, next_child;
    } subtree;
    job *work = reader->work;
    uint32_t count = (uint32_t)reader->nodes.count, *places = NEW_ZEROED(&work->result, uint32_t, count);
    subtree *trees = NEW_ZEROED(&work->scratch, subtree, count);
    ingot_node *nodes = NEW(&work->result, ingot_node, count);
    ingot_scene *scene = NEW(&work->result, ingot_scene, 1);
    uint32_t *root = NEW_ZEROED(&work->result, uint32_t, 1);
    if (!places || !trees || !nodes || !scene || !root) return false;
    // A parent always has an earlier place than its children, and all nodes descend from the first.
    for (uint32_t i = count - 1; i > 0; i--) trees[cnj_node(reader, i)->parent].size += ++trees[i].size;
    trees[0].size++;
    for (uint32_t i = 0; i < count; i++) {
        ingot_node node = *cnj_node(reader, i);
        if (i > 0) {
            subtree *parent = &trees[node.parent];
            places[i] = parent->next_child;
            parent->next_child += trees[i].size;
            trees[i].depth = parent->depth + 1;
            node.parent = places[node.parent];
        }
        if (!CHECK_LIMIT(work, &reader->builder->limits, node_depth, trees[i].depth + 1, WHOLE_FILE)) return false;
        trees[i].next_child = places[i] + 1;
        node.subtree_end = places[i] + trees[i].size;
        nodes[places[i]] = node;
    }
    *scene = (ingot_scene){"", "", "", root, 1};
    ingot_model *model = reader->model;
    model->nodes = nodes;
    model->node_from_source = places;
    model->node_count = count;
    model->scenes = scene;
    model->scene_count = 1;
    model->scene = 0;
    renumber_references(model);
    subtract_origin(model);
    return true;
}
