// Imports skins with their inverse bind matrices, and then checks each against the meshes that it moves, so that no
// vertex names a joint that its skin lacks.
#include "base/vector.h"
#include "import/importer.h"
#include "import/streams/weights.h"

typedef struct node_marks {
    uint32_t root;
    uint32_t last_skin;  // The last skin that listed it, plus one.
    bool is_chosen_root;
} node_marks;

bool ingot__plan_skins(importer *import) {
    for (uint32_t i = 0; i < import->doc->skins.count; i++) {
        uint32_t accessor = import->doc->skins.at[i]->inverse_binds;
        if (accessor != INGOT_NONE && !ingot__streams_plan(&import->streams, accessor, USE_INVERSE_BINDS)) return false;
    }
    return true;
}

static bool import_inverse_binds(importer *import, ingot_skin *skin, uint32_t index) {
    uint32_t accessor = import->doc->skins.at[index]->inverse_binds;
    if (accessor == INGOT_NONE) {
        ingot_mat4 *identities = NEW(&import->work->result, ingot_mat4, skin->joint_count);
        for (uint32_t i = 0; identities && i < skin->joint_count; i++) identities[i] = IDENTITY_MATRIX;
        skin->inverse_binds = identities;
        return identities != NULL;
    }
    stream matrices;
    if (!ingot__stream_get(import->report, &import->streams, &matrices, accessor, USE_INVERSE_BINDS)) return false;
    skin->inverse_binds = matrices.data;
    return matrices.count >= skin->joint_count ||
           FAIL(import->work, INGOT_ERROR_INVALID, AT("/skins/#/inverseBindMatrices", index),
                "the skin has %u joints, but /accessors/%u holds %u matrices of type MAT4", (unsigned)skin->joint_count,
                (unsigned)accessor, (unsigned)matrices.count);
}

static bool import_skin(importer *import, ingot_skin *skin, uint32_t index, node_marks *marks) {
    const doc_skin *source = import->doc->skins.at[index];
    const ingot_model *model = import->model;
    uint32_t count = source->joints ? source->joints->count : 0;
    uint32_t *joints = NEW(&import->work->result, uint32_t, count);
    if (!joints) return false;
    uint32_t skeleton = source->skeleton == INGOT_NONE ? INGOT_NONE : model->node_from_source[source->skeleton];
    *skin = (ingot_skin){source->name, source->extras, source->extensions, joints, NULL, count, skeleton};
    bool has_one_root = true, is_under_skeleton = true;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t joint = joints[i] = model->node_from_source[source->joints->values[i]];
        if (marks[joint].last_skin == index + 1)
            NOTE(import->report, REPORT_JOINT_REPEATED, AT("/skins/#/joints/#", index, i));
        marks[joint].last_skin = index + 1;
        has_one_root &= marks[joint].root == marks[joints[0]].root;
        is_under_skeleton &=
            skeleton == INGOT_NONE || (joint >= skeleton && joint < model->nodes[skeleton].subtree_end);
    }
    if (!has_one_root) NOTE(import->report, REPORT_SKIN_HIERARCHY, AT("/skins/#/joints", index));
    if (!is_under_skeleton) NOTE(import->report, REPORT_SKIN_HIERARCHY, AT("/skins/#/skeleton", index));
    return import_inverse_binds(import, skin, index);
}

static node_marks *mark_roots(importer *import) {
    const ingot_model *model = import->model;
    node_marks *marks = NEW(&import->work->scratch, node_marks, model->node_count);
    for (uint32_t i = 0; marks && i < model->node_count; i++) {
        marks[i] = (node_marks){.root = model->nodes[i].parent == INGOT_NONE ? i : marks[model->nodes[i].parent].root};
    }
    const ingot_scene *scene = &model->scenes[model->scene];
    for (uint32_t i = 0; marks && i < scene->root_count; i++) marks[scene->roots[i]].is_chosen_root = true;
    return marks;
}

typedef struct mesh_needs {
    uint32_t skinned_count;  // Of its primitives.
    uint32_t fewest_joints;  // Of the skins that move it.
} mesh_needs;

// Reports a node whose skin and mesh do not go together, and drops a skin that has nothing to move.
static void match_node(importer *import, uint32_t index, mesh_needs *needs, const node_marks *marks) {
    const ingot_model *model = import->model;
    ingot_node *node = WRITABLE(ingot_node, model->nodes) + index;
    place where = AT("/nodes/#", node->source_index);
    if (node->skin == INGOT_NONE) {
        if (needs->skinned_count > 0) NOTE(import->report, REPORT_INFLUENCES_WITHOUT_SKIN, where);
        return;
    }
    const ingot_skin *skin = &model->skins[node->skin];
    if (needs->skinned_count < model->meshes[node->mesh].primitive_count)
        NOTE(import->report, REPORT_SKIN_WITHOUT_INFLUENCES, where);
    if (skin->joint_count > 0 && marks[marks[index].root].is_chosen_root &&
        !marks[marks[skin->joints[0]].root].is_chosen_root) {
        NOTE(import->report, REPORT_SKIN_HIERARCHY, where);
    }
    needs->fewest_joints = MIN(needs->fewest_joints, skin->joint_count);
    if (needs->skinned_count == 0) node->skin = INGOT_NONE;
}

// Makes every joint index of a mesh valid in the smallest skin that moves it.
static bool match_meshes(importer *import, const node_marks *marks) {
    const ingot_model *model = import->model;
    mesh_needs *needs = NEW(&import->work->scratch, mesh_needs, model->mesh_count);
    if (!needs) return false;
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        needs[m] = (mesh_needs){0, UINT32_MAX};
        for (uint32_t p = 0; p < model->meshes[m].primitive_count; p++)
            needs[m].skinned_count += model->meshes[m].primitives[p].influence_set_count > 0;
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (model->nodes[i].mesh != INGOT_NONE) match_node(import, i, &needs[model->nodes[i].mesh], marks);
    }
    table known = {0};
    list fitted = {0};
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        for (uint32_t p = 0; p < model->meshes[m].primitive_count; p++) {
            ingot_primitive *primitive = WRITABLE(ingot_primitive, model->meshes[m].primitives) + p;
            if (primitive->skin_joint_count <= needs[m].fewest_joints) continue;
            place where = AT("/meshes/#/primitives/#", m, primitive->source_index);
            if (!ingot__fit_joints(import->report, &known, &fitted, primitive, needs[m].fewest_joints, where))
                return false;
        }
    }
    return true;
}

bool ingot__import_skins(importer *import) {
    uint32_t count = import->doc->skins.count;
    if (count == 0 && !import->has_influences) return true;
    ingot_skin *skins = NEW(&import->work->result, ingot_skin, count);
    node_marks *marks = skins ? mark_roots(import) : NULL;
    if (!marks) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (!import_skin(import, &skins[i], i, marks)) return false;
    }
    import->model->skins = skins;
    import->model->skin_count = count;
    return match_meshes(import, marks);
}
