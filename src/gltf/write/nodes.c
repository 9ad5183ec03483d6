// Exports nodes, skins and scenes. Nodes get back the indices that they had in the source.
//
// Where the model has what a valid file cannot, a node is added after them that has the same effect: a parent for a
// shear, a root for joints without one, a child for a repeated joint or for the rigid primitives of a skinned mesh.
#include "base/vector.h"
#include "gltf/write/exporter.h"
#include "gltf/write/transforms.h"
#include "ingot/extras.h"

// The Khronos validator refuses a matrix that is 5e-5 from what its parts compose to.
#define MATRIX_TOLERANCE 2e-5F

enum {
    MOVED_PARTS =
        1 << INGOT_PROPERTY_NODE_TRANSLATION | 1 << INGOT_PROPERTY_NODE_ROTATION | 1 << INGOT_PROPERTY_NODE_SCALE
};

typedef struct node_edge {
    uint32_t parent, child;
} node_edge;

// By the model's index.
typedef struct node_standing {
    uint32_t outermost;  // The file's node that its parent holds: itself, or the one that has its shear.
    uint32_t root;
    uint32_t joined_to;              // For a root: another that a skin ties it to, or itself.
    uint32_t top;                    // For the root that stands for those: the file's node above them all.
    uint32_t last_skin, last_scene;  // The last that listed it, plus one.
} node_standing;

typedef struct node_export {
    exporter *out;
    node_standing *nodes;
    list edges;  // In the order in which each parent lists its children.
} node_export;

static doc_node *add_plain_node(exporter *out) {
    return (doc_node *)ADD_OBJECT(out, &out->objects[IN_NODES], planned_node,
                                  .node = {.transform = IDENTITY_TRANSFORM,
                                           .mesh = INGOT_NONE,
                                           .skin = INGOT_NONE,
                                           .camera = INGOT_NONE,
                                           .light = INGOT_NONE,
                                           .visible = true});
}

static bool add_edge(node_export *state, uint32_t parent, uint32_t child) {
    node_edge *edge = APPEND(&state->out->work->scratch, &state->edges, node_edge);
    if (edge) *edge = (node_edge){parent, child};
    return edge != NULL;
}

// Returns the new node's index, or INGOT_NONE on failure. `parent` may be INGOT_NONE.
static uint32_t add_helper(node_export *state, uint32_t parent, place where, const char *purpose) {
    uint32_t index = object_count(state->out, IN_NODES);
    if (!add_plain_node(state->out) || (parent != INGOT_NONE && !add_edge(state, parent, index))) return INGOT_NONE;
    ingot__note_that(state->out->report, FINDING(REPORT_NODE_ADDED, where), "A node was added %s.", purpose);
    return index;
}

static bool export_transform(node_export *state, doc_node *node, uint32_t index) {
    exporter *out = state->out;
    const ingot_node *source = &out->model->nodes[index];
    place where = AT("/nodes/#", source->source_index);
    node->transform = source->transform;
    float error = ingot__recomposition_error(&source->local, &source->transform);
    if (error == 0) return true;
    bool is_animated = out->holders[index].animated & MOVED_PARTS;
    if (!is_animated && error <= MATRIX_TOLERANCE && matrix_determinant(&source->local) != 0) {
        node->transform = IDENTITY_TRANSFORM;
        node->matrix = &source->local;
    }
    if (!source->sheared) return true;
    if (is_animated) {
        ingot__note_that(out->report, FINDING(REPORT_CHANGED_FOR_GLTF, where, .worst = error),
                         "An animated node lost the shear that it has at rest.");
        return true;
    }
    uint32_t outer = state->nodes[index].outermost = add_helper(state, INGOT_NONE, where, "to hold a shear");
    if (outer == INGOT_NONE) return false;
    node->matrix = NULL;
    node->transform = IDENTITY_TRANSFORM;
    node->transform.rotation =
        ingot__split_shear(&((doc_node *)object_at(out, IN_NODES, outer))->transform, &source->local);
    return add_edge(state, outer, source->source_index);
}

static bool export_node(node_export *state, uint32_t index) {
    exporter *out = state->out;
    const ingot_node *source = &out->model->nodes[index];
    doc_node *node = object_at(out, IN_NODES, source->source_index);
    node->name = source->name;
    node->extras = source->extras;
    node->extensions = ingot__pass_extensions(out, source->extensions, AT("/nodes/#", source->source_index), NULL);
    node->camera = source->camera;
    node->light = source->light;
    node->visible = source->visible;
    node->has_visibility = out->holders[index].animated >> INGOT_PROPERTY_NODE_VISIBLE & 1;
    uint32_t root = source->parent == INGOT_NONE ? index : state->nodes[source->parent].root;
    state->nodes[index] = (node_standing){source->source_index, root, index, .top = INGOT_NONE};
    return export_transform(state, node, index) &&
           (source->parent == INGOT_NONE ||
            add_edge(state, out->model->nodes[source->parent].source_index, state->nodes[index].outermost));
}

static doc_attributes *export_instancing(exporter *out, const ingot_instancing *copies) {
    static const char *const names[] = {"ROTATION", "SCALE", "TRANSLATION"};
    size_t count = copies->count;
    doc_attributes *attributes = NEW_ZEROED(&out->work->scratch, doc_attributes, 1);
    doc_attribute *at = NEW(&out->work->scratch, doc_attribute, copies->attribute_count + COUNT_OF(names));
    float *floats = NEW(&out->work->result, float, 10 * (uint64_t)count);
    if (!attributes || !at || !floats) return NULL;
    float *const parts[] = {floats, floats + 4 * count, floats + 7 * count};
    bool is_needed[] = {false, false, true};
    for (size_t i = 0; i < count; i++) {
        ingot_transform each = ingot__stable_parts(&copies->matrices[i]);
        is_needed[0] |= each.rotation.x != 0 || each.rotation.y != 0 || each.rotation.z != 0;
        is_needed[1] |= each.scale.x != 1 || each.scale.y != 1 || each.scale.z != 1;
        // Adding zero leaves no negative zero, whose sign a round trip would change.
        const float values[] = {each.rotation.x, each.rotation.y, each.rotation.z, each.rotation.w};
        for (size_t k = 0; k < 4; k++) parts[0][4 * i + k] = values[k] + 0.0F;
        ((ingot_vec3 *)parts[1])[i] = vec3_add(each.scale, (ingot_vec3){0, 0, 0});
        ((ingot_vec3 *)parts[2])[i] = each.translation;
        if (!job_pace(out->work, 500)) return NULL;
    }
    attributes->at = at;
    for (size_t k = 0; k < COUNT_OF(names); k++) {
        if (!is_needed[k]) continue;
        at[attributes->count++] = (doc_attribute){
            names[k], .accessor = add_float_accessor(out, ROLE_INSTANCE_DATA, parts[k], copies->count, k == 0 ? 4 : 3)};
    }
    for (uint32_t i = 0; i < copies->attribute_count; i++) {
        const ingot_attribute *each = &copies->attributes[i];
        ingot_accessor values = {each->data, copies->count, each->component_count, each->component_type, false};
        at[attributes->count++] =
            (doc_attribute){each->name, .accessor = ingot__add_accessor_of(out, ROLE_INSTANCE_DATA, values)};
    }
    return attributes;
}

static const float_list *own_weights(exporter *out, uint32_t index) {
    const ingot_node *node = &out->model->nodes[index];
    const ingot_mesh *mesh = &out->model->meshes[node->mesh];
    bool is_needed = out->holders[index].animated >> INGOT_PROPERTY_NODE_WEIGHT & 1;
    for (uint32_t i = 0; i < mesh->target_count; i++) is_needed |= node->weights[i] != mesh->weights[i];
    return is_needed ? ingot__float_list(out, node->weights, mesh->target_count) : NULL;
}

// Under MSFT_lod another node stands in for this one and all below it, so the mesh needs a node that does nothing else.
static bool needs_node_for_levels(const exporter *out, uint32_t index, uint32_t mesh) {
    const ingot_node *node = &out->model->nodes[index];
    if (((const planned_mesh *)object_at(out, IN_MESHES, mesh))->level_count == 0) return false;
    return node->subtree_end > index + 1 || node->camera != INGOT_NONE || node->light != INGOT_NONE ||
           strstr(node->extensions, "\"MSFT_lod\"") || out->meshes[node->mesh].rigid_mesh != INGOT_NONE ||
           (out->holders[index].animated & (MOVED_PARTS | 1U << INGOT_PROPERTY_NODE_VISIBLE));
}

// What a node's extras ask for is fitted to its own mesh, so that stays where it is, at the price of its levels.
static bool keep_mesh_for_collider(exporter *out, const ingot_node *node) {
    bool is_fitted = ingot_extras_find(node->extras, "/collider").type == INGOT_JSON_STRING ||
                     ingot_extras_find(node->extras, "/navmesh").type != INGOT_JSON_ABSENT;
    if (!is_fitted) return false;
    ((planned_node *)object_at(out, IN_NODES, node->source_index))->omits_levels = true;
    ingot__note_that(out->report, FINDING(REPORT_LODS_DROPPED, AT("/nodes/#", node->source_index)),
                     "Levels of detail would need the mesh on another node, but this node's collider needs it here.");
    return true;
}

static bool place_mesh(node_export *state, uint32_t index, const ingot_instancing *copies) {
    exporter *out = state->out;
    const ingot_node *source = &out->model->nodes[index];
    uint32_t *holders = out->holders[index].nodes;
    holders[0] = holders[1] = INGOT_NONE;
    if (source->mesh == INGOT_NONE || out->meshes[source->mesh].mesh == INGOT_NONE || (copies && copies->count == 0))
        return true;
    const uint32_t meshes[] = {out->meshes[source->mesh].mesh, out->meshes[source->mesh].rigid_mesh};
    doc_attributes *instancing = copies ? export_instancing(out, copies) : NULL;
    if (copies && !instancing) return false;
    for (size_t i = 0; i < COUNT_OF(meshes) && meshes[i] != INGOT_NONE; i++) {
        holders[i] = source->source_index;
        if (i > 0 || (needs_node_for_levels(out, index, meshes[i]) && !keep_mesh_for_collider(out, source))) {
            holders[i] =
                add_helper(state, source->source_index, AT("/nodes/#", source->source_index),
                           i > 0 ? "for the primitives that no joint moves" : "for a mesh with levels of detail");
        }
        if (holders[i] == INGOT_NONE) return false;
        doc_node *node = object_at(out, IN_NODES, holders[i]);
        // The part that moved to a child must not be drawn either.
        if (source->collision_only) node->extras = source->extras;
        node->mesh = meshes[i];
        node->skin = i == 0 && source->skin != INGOT_NONE ? out->skins[source->skin] : INGOT_NONE;
        node->weights = own_weights(out, index);
        node->instancing = instancing;
    }
    return true;
}

static uint32_t joined_root(const node_export *state, uint32_t node) {
    node_standing *nodes = state->nodes;
    uint32_t root = nodes[node].root;
    while (nodes[root].joined_to != root) root = nodes[root].joined_to = nodes[nodes[root].joined_to].joined_to;
    return root;
}

static bool export_skin(node_export *state, uint32_t index) {
    exporter *out = state->out;
    const ingot_node *nodes = out->model->nodes;
    const ingot_skin *source = &out->model->skins[index];
    index_list *joints = ingot__index_list(out, source->joint_count);
    if (!joints) return false;
    uint32_t skeleton = source->skeleton;
    for (uint32_t i = 0; i < source->joint_count; i++) {
        uint32_t joint = source->joints[i];
        joints->values[i] = nodes[joint].source_index;
        if (state->nodes[joint].last_skin == index + 1)
            joints->values[i] = add_helper(state, joints->values[i], AT("/skins/#", index), "for a repeated joint");
        if (joints->values[i] == INGOT_NONE) return false;
        state->nodes[joint].last_skin = index + 1;
        uint32_t first_root = joined_root(state, source->joints[0]);
        state->nodes[joined_root(state, joint)].joined_to = first_root;
        if (skeleton != INGOT_NONE && (joint < skeleton || joint >= nodes[skeleton].subtree_end)) skeleton = INGOT_NONE;
    }
    uint32_t inverse_binds =
        add_float_accessor(out, ROLE_INVERSE_BINDS, source->inverse_binds, source->joint_count, 16);
    const char *extensions = ingot__pass_extensions(out, source->extensions, AT("/skins/#", index), NULL);
    return ADD_OBJECT(out, &out->objects[IN_SKINS], doc_skin, source->name, source->extras, extensions, joints,
                      inverse_binds, skeleton == INGOT_NONE ? INGOT_NONE : nodes[skeleton].source_index) != NULL;
}

// The trees that skins tie together get one root.
static bool join_roots(node_export *state) {
    const ingot_model *model = state->out->model;
    for (uint32_t i = 0; i < model->node_count; i = model->nodes[i].subtree_end) {
        uint32_t root = joined_root(state, i);
        if (root != i && state->nodes[root].top == INGOT_NONE) {
            place where = AT("/nodes/#", model->nodes[root].source_index);
            state->nodes[root].top = add_helper(state, INGOT_NONE, where, "as the common root of a skin's joints");
            if (state->nodes[root].top == INGOT_NONE) return false;
        }
    }
    for (uint32_t i = 0; i < model->node_count; i = model->nodes[i].subtree_end) {
        uint32_t top = state->nodes[joined_root(state, i)].top;
        if (top != INGOT_NONE && !add_edge(state, top, state->nodes[i].outermost)) return false;
    }
    return true;
}

static bool list_in_scene(node_export *state, list *roots, uint32_t node, uint32_t scene) {
    node_standing *root = &state->nodes[joined_root(state, node)];
    if (root->last_scene == scene + 1) return true;
    root->last_scene = scene + 1;
    uint32_t *added = APPEND(&state->out->work->scratch, roots, uint32_t);
    if (added) *added = root->top == INGOT_NONE ? root->outermost : root->top;
    return added != NULL;
}

// A scene must hold the joints of its skins. Their tree is added unless it would show something.
static bool list_joints_in_scene(node_export *state, list *roots, uint32_t root, uint32_t scene) {
    const ingot_model *model = state->out->model;
    for (uint32_t i = root; i < model->nodes[root].subtree_end; i++) {
        uint32_t skin = model->nodes[i].skin;
        if (skin == INGOT_NONE || model->skins[skin].joint_count == 0) continue;
        uint32_t tree = joined_root(state, model->skins[skin].joints[0]), node = tree;
        if (state->nodes[tree].last_scene == scene + 1) continue;
        while (node < model->nodes[tree].subtree_end && model->nodes[node].mesh == INGOT_NONE) node++;
        if (node < model->nodes[tree].subtree_end) {
            ingot__note_that(state->out->report, FINDING(REPORT_STAYS_INVALID, AT("/scenes/#", scene)),
                             "A skin's joints stay outside the scene, since there are meshes among them.");
        } else if (!list_in_scene(state, roots, tree, scene)) {
            return false;
        }
        if (!job_pace(state->out->work, node - tree)) return false;
    }
    return job_pace(state->out->work, model->nodes[root].subtree_end - root);
}

static bool export_scene(node_export *state, uint32_t index) {
    exporter *out = state->out;
    const ingot_scene *source = &out->model->scenes[index];
    list roots = {0};
    for (uint32_t i = 0; i < source->root_count; i++) {
        if (!list_in_scene(state, &roots, source->roots[i], index)) return false;
    }
    for (uint32_t i = 0; out->model->skin_count > 0 && i < source->root_count; i++) {
        if (!list_joints_in_scene(state, &roots, source->roots[i], index)) return false;
    }
    index_list *nodes = ingot__index_list(out, (uint32_t)roots.count);
    if (nodes && roots.items) memcpy(nodes->values, roots.items, roots.count * sizeof(uint32_t));
    const char *extensions = ingot__pass_extensions(out, source->extensions, AT("/scenes/#", index), NULL);
    return ADD_OBJECT(out, &out->objects[IN_SCENES], doc_scene, source->name, source->extras, extensions, nodes) !=
           NULL;
}

static bool link_children(const node_export *state) {
    exporter *out = state->out;
    const node_edge *edges = state->edges.items;
    uint32_t *counts = NEW_ZEROED(&out->work->scratch, uint32_t, object_count(out, IN_NODES));
    if (!counts) return false;
    for (size_t i = 0; i < state->edges.count; i++) counts[edges[i].parent]++;
    for (size_t i = 0; i < state->edges.count; i++) {
        doc_node *parent = object_at(out, IN_NODES, edges[i].parent);
        uint32_t *left = &counts[edges[i].parent];
        if (!parent->children && !(parent->children = ingot__index_list(out, *left))) return false;
        WRITABLE(index_list, parent->children)->values[parent->children->count - (*left)--] = edges[i].child;
    }
    return true;
}

bool ingot__export_nodes(exporter *out) {
    const ingot_model *model = out->model;
    node_export state = {out, .nodes = NEW(&out->work->scratch, node_standing, model->node_count)};
    if (!state.nodes) return false;
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (!add_plain_node(out)) return false;
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (!export_node(&state, i)) return false;
    }
    for (uint32_t i = 0, next = 0; i < model->node_count; i++) {
        bool has_copies = next < model->instancing_count && model->instancings[next].node == i;
        if (!place_mesh(&state, i, has_copies ? &model->instancings[next++] : NULL)) return false;
    }
    for (uint32_t i = 0; i < model->skin_count; i++) {
        if (out->skins[i] != INGOT_NONE && !export_skin(&state, i)) return false;
    }
    if (!join_roots(&state)) return false;
    for (uint32_t i = 0; i < model->scene_count; i++) {
        if (!export_scene(&state, i)) return false;
    }
    return link_children(&state);
}
