// Imports nodes. They are checked to form trees, and renumbered in depth-first order, so that a parent comes before its
// children and a subtree is a range. Each gets its transform both as a matrix and as translation, rotation and scale.
#include "base/vector.h"
#include "import/importer.h"
#include "ingot/extras.h"

// One node's place in its tree, by the file's indices.
typedef struct tree_link {
    const index_list *children;
    uint32_t parent;
    uint32_t subtree_end;  // In the new order. While the walk is below the node, the children visited so far.
} tree_link;

typedef struct forest {
    importer *import;
    tree_link *links;
    uint32_t *from_source, *to_source;
} forest;

static bool find_parents(const forest *trees) {
    importer *import = trees->import;
    const document *doc = import->doc;
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        if (i + 32 < doc->nodes.count) PREFETCH(&doc->nodes.at[i + 32]->children);
        trees->links[i] = (tree_link){doc->nodes.at[i]->children, INGOT_NONE, 0};
    }
    for (uint32_t i = 0; i < doc->nodes.count; i++) {
        const index_list *children = trees->links[i].children;
        for (uint32_t k = 0; children && k < children->count; k++) {
            uint32_t child = children->values[k], earlier = trees->links[child].parent;
            if (earlier == i) NOTE(import->report, REPORT_DUPLICATE_ENTRY, AT("/nodes/#/children/#", i, k));
            if (earlier != INGOT_NONE && earlier != i) {
                return FAIL(import->work, INGOT_ERROR_INVALID, AT("/nodes/#/children/#", i, k),
                            "node %u has two parents, nodes %u and %u, which makes a cycle or a shared subtree; give "
                            "each parent a node of its own",
                            (unsigned)child, (unsigned)earlier, (unsigned)i);
            }
            trees->links[child].parent = i;
        }
    }
    return true;
}

// Numbers a tree from `*next` on. It climbs back by the parents, so it needs no stack. Returns its depth.
static uint32_t number_tree(const forest *trees, uint32_t root, uint32_t *next) {
    assert(trees->links[root].parent == INGOT_NONE);
    uint32_t depth = 1, deepest = 1;
    trees->to_source[*next] = root;
    trees->from_source[root] = (*next)++;
    for (uint32_t node = root; node != INGOT_NONE;) {
        tree_link *link = &trees->links[node];
        if (!link->children || link->subtree_end == link->children->count) {
            link->subtree_end = *next;
            node = link->parent;
            depth--;
            continue;
        }
        uint32_t child = link->children->values[link->subtree_end++];
        if (trees->from_source[child] != INGOT_NONE || trees->links[child].parent != node) continue;
        trees->to_source[*next] = node = child;
        trees->from_source[child] = (*next)++;
        depth++;
        deepest = MAX(deepest, depth);
    }
    return deepest;
}

// A node that was not numbered is in a cycle or below one. Climbing as many steps as there are nodes ends in the cycle.
static bool refuse_cycle(const forest *trees) {
    uint32_t node = 0;
    while (trees->from_source[node] != INGOT_NONE) node++;
    for (uint32_t i = 0; i < trees->import->doc->nodes.count; i++) node = trees->links[node].parent;
    return FAIL(trees->import->work, INGOT_ERROR_INVALID, AT("/nodes/#", node),
                "the nodes form a cycle: node %u is an ancestor of its own parent, node %u", (unsigned)node,
                (unsigned)trees->links[node].parent);
}

static bool number_nodes(const forest *trees) {
    importer *import = trees->import;
    uint32_t count = import->doc->nodes.count, next = 0;
    memset(trees->from_source, 0xff, count * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        if (trees->links[i].parent != INGOT_NONE) continue;
        uint32_t depth = number_tree(trees, i, &next);
        if (!CHECK_LIMIT(import->work, &import->builder->limits, node_depth, depth, AT("/nodes/#", i))) return false;
    }
    return next == count || refuse_cycle(trees);
}

// Some exporters leave a scene's roots under a helper node that is in no scene. Such a root is cut loose, as players
// that start from the scene would see it.
static bool detach_listed_children(const forest *trees) {
    importer *import = trees->import;
    const document *doc = import->doc;
    bool *is_listed = NEW_ZEROED(&import->work->scratch, bool, doc->nodes.count);
    if (!is_listed) return false;
    for (uint32_t s = 0; s < doc->scenes.count; s++) {
        const index_list *roots = doc->scenes.at[s]->nodes;
        for (uint32_t i = 0; roots && i < roots->count; i++) is_listed[roots->values[i]] = true;
    }
    bool has_changed = false;
    for (uint32_t i = 0; i < doc->nodes.count;) {
        uint32_t node = trees->to_source[i];
        tree_link *link = &trees->links[node];
        i = is_listed[node] ? link->subtree_end : i + 1;
        if (!is_listed[node] || link->parent == INGOT_NONE) continue;
        NOTE(import->report, REPORT_ROOT_DETACHED, AT("/nodes/#", node));
        link->parent = INGOT_NONE;
        has_changed = true;
    }
    for (uint32_t i = 0; has_changed && i < doc->nodes.count; i++) trees->links[i].subtree_end = 0;
    return !has_changed || number_nodes(trees);
}

static void take_matrix(report_builder *report, ingot_node *node, const doc_node *source) {
    place where = AT("/nodes/#/matrix", node->source_index);
    if (source->present & (NODE_HAS_TRANSLATION | NODE_HAS_ROTATION | NODE_HAS_SCALE))
        NOTE(report, REPORT_MATRIX_AND_PARTS, where);
    node->local = *source->matrix;
    float *m = node->local.m;
    float deviation = MAX(MAX(fabsf(m[3]), fabsf(m[7])), MAX(fabsf(m[11]), fabsf(m[15] - 1)));
    if (deviation > 1e-4F) NOTE(report, REPORT_MATRIX_NOT_AFFINE, where, .worst = deviation);
    m[3] = m[7] = m[11] = 0;
    m[15] = 1;
    node->sheared = !ingot__matrix_decompose(&node->transform, &node->local);
    if (node->sheared) NOTE(report, REPORT_MATRIX_SHEARED, where);
}

static void take_parts(report_builder *report, ingot_node *node, const doc_node *source) {
    node->transform = source->transform;
    float squared = quat_dot(source->transform.rotation, source->transform.rotation);
    if (!(fabsf(squared - 1) <= 1e-6F)) {
        float deviation = fabsf(sqrtf(squared) - 1);
        if (deviation > UNIT_LENGTH_ROUNDING)
            NOTE(report, REPORT_ROTATION_NORMALIZED, AT("/nodes/#/rotation", node->source_index), .worst = deviation);
        node->transform.rotation = ingot__quat_normalize(source->transform.rotation);
    }
    matrix_compose(&node->local, &node->transform);
}

// Reads the translation again as doubles, since Earth-centred coordinates lose half a metre as floats.
static void move_root_to_origin(const importer *import, ingot_node *node, const doc_node *source) {
    const char *end = import->doc->text_end;
    ingot_json numbers =
        ingot_json_member((ingot_json){INGOT_JSON_OBJECT, source->text, (size_t)(end - source->text), end},
                          source->matrix ? "matrix" : "translation");
    float *translation = node->local.m + 12;
    for (size_t i = 0; i < 3; i++) {
        double exact = 0;
        if (!ingot_json_read_double(ingot_json_element(numbers, source->matrix ? 12 + i : i), &exact) ||
            fabs(exact - (double)translation[i]) > 1e-6 * fabs(exact)) {
            exact = translation[i];
        }
        translation[i] = (float)(exact - import->model->space.origin[i]);
    }
    node->transform.translation = matrix_column(&node->local, 3);
}

static bool import_node_range(report_builder *report, void *context, size_t begin, size_t end) {
    const forest *trees = context;
    const importer *import = trees->import;
    const ingot_model *model = import->model;
    for (size_t i = begin; i < end; i++) {
        // The document's nodes are in the file's order, so these reads jump about in memory.
        if (i + 8 < end) {
            const doc_node *ahead = import->doc->nodes.at[trees->to_source[i + 8]];
            PREFETCH(ahead);
            PREFETCH(&ahead->transform);
            PREFETCH(&ahead->visible);
        }
        uint32_t index = trees->to_source[i], parent = trees->links[index].parent;
        const doc_node *source = import->doc->nodes.at[index];
        ingot_node *node = WRITABLE(ingot_node, model->nodes) + i;
        node->name = source->name;
        node->extras = source->extras;
        node->extensions = source->extensions;
        node->weights = NULL;
        node->parent = parent == INGOT_NONE ? INGOT_NONE : trees->from_source[parent];
        node->subtree_end = trees->links[index].subtree_end;
        node->source_index = index;
        node->mesh = source->mesh;
        node->skin = source->mesh == INGOT_NONE ? INGOT_NONE : source->skin;
        node->camera = source->camera;
        node->light = source->light;
        node->sheared = node->in_scene = node->collision_only = false;
        node->visible = source->visible;
        if (node->skin != source->skin) NOTE(report, REPORT_PROPERTY_MISPLACED, AT("/nodes/#/skin", index));
        if (source->matrix) {
            take_matrix(report, node, source);
        } else {
            take_parts(report, node, source);
        }
        if (parent == INGOT_NONE && has_origin(&model->space)) move_root_to_origin(import, node, source);

        const ingot_mesh *mesh = source->mesh == INGOT_NONE ? NULL : &model->meshes[source->mesh];
        if (!source->weights && (!mesh || mesh->target_count == 0)) continue;
        node->weights = ingot__fit_morph_weights(report, source->weights, mesh ? mesh->target_count : 0,
                                                 mesh ? mesh->weights : NULL, AT("/nodes/#/weights", index));
        if (!node->weights) return false;
    }
    return true;
}

bool ingot__import_nodes(importer *import) {
    job *work = import->work;
    ingot_model *model = import->model;
    uint32_t count = import->doc->nodes.count;
    forest trees = {import, NEW(&work->scratch, tree_link, count), NEW(&work->result, uint32_t, count),
                    NEW(&work->scratch, uint32_t, count)};
    if (!trees.links || !trees.from_source || !trees.to_source) return false;
    if (!find_parents(&trees) || !number_nodes(&trees) || !detach_listed_children(&trees)) return false;
    model->node_from_source = trees.from_source;
    model->node_count = count;
    return ingot__for_ranges(import->report, count, 40 * (uint64_t)count, import_node_range, &trees);
}
