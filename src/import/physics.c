// Imports the colliders and triggers of OMI_physics_body and KHR_physics_rigid_bodies. All of their JSON stays in the
// model too, since bodies, joints and materials have no other form there.
#include "base/vector.h"
#include "gltf/extensions.h"
#include "gltf/physics_shapes.h"
#include "import/importer.h"

// A shape of the document's list, as a collider that lacks only its node.
typedef struct listed_shape {
    ingot_collider collider;
    const char *bad_key;
    ingot_json type;
} listed_shape;

typedef struct physics_import {
    importer *import;
    list shapes[PHYSICS_FAMILY_COUNT];  // Of listed_shape.
    list colliders;
    ingot_mat4 *relative;  // For each node: into the space of the node that gives a collider its geometry.
    bool *has_copies;      // For each node.
    uint64_t visits;       // Of nodes that give geometry. Many colliders may name one large tree.

    // The collider or trigger at hand.
    ingot_collider collider;
    place where;
} physics_import;

// INGOT_NONE unless it is a whole number below `count`.
static uint32_t read_physics_index(ingot_json json, size_t count) {
    int64_t index = -1;
    return ingot_json_read_integer(json, &index) && index >= 0 && (uint64_t)index < count ? (uint32_t)index
                                                                                          : INGOT_NONE;
}

static uint32_t read_mesh_with_geometry(const ingot_model *model, ingot_json json) {
    uint32_t mesh = read_physics_index(json, model->mesh_count);
    return mesh != INGOT_NONE && model->meshes[mesh].primitive_count > 0 ? mesh : INGOT_NONE;
}

static listed_shape list_shape(const ingot_model *model, ingot_json json, physics_family family) {
    physics_shape shape = ingot__read_physics_shape(json, family);
    listed_shape listed = {{.type = shape.type, .mesh = INGOT_NONE}, shape.bad_key, ingot_json_member(json, "type")};
    ingot_collider *collider = &listed.collider;
    collider->radius = MAX(shape.radius_bottom, shape.radius_top);
    if (shape.type == INGOT_SHAPE_BOX) {
        collider->half_extents = vec3_scale((ingot_vec3){shape.size[0], shape.size[1], shape.size[2]}, 0.5F);
    } else if (shape.type == INGOT_SHAPE_CAPSULE || shape.type == INGOT_SHAPE_CYLINDER) {
        float cap = shape.type == INGOT_SHAPE_CAPSULE && shape.has_one_radius ? collider->radius : 0;
        collider->half_height = MAX(0.5F * shape.height - cap, 0.0F);
        collider->taper = shape.radius_top - shape.radius_bottom;
        collider->axis = 1;
    } else if (shape.type == INGOT_SHAPE_MESH || shape.type == INGOT_SHAPE_CONVEX) {
        collider->mesh = read_mesh_with_geometry(model, ingot_json_member(shape.measures, "mesh"));
        collider->mesh_matrix = IDENTITY_MATRIX;
        if (collider->mesh == INGOT_NONE) listed.bad_key = "mesh";
    }
    return listed;
}

static bool list_shapes(physics_import *state, physics_family family) {
    const importer *import = state->import;
    ingot_json root = ingot_extras_find(import->model->extensions, "");
    ingot_json shapes = ingot_json_member(ingot_json_member(root, ingot__physics_names[family].shapes), "shapes");
    for (ingot_json_iterator each = ingot_json_iterate(shapes); ingot_json_next(&each);) {
        listed_shape *added = APPEND(&import->work->scratch, &state->shapes[family], listed_shape);
        if (!added || !job_pace(import->work, 20 * each.value.size)) return false;
        *added = list_shape(import->model, each.value, family);
    }
    return true;
}

static bool add_physics_collider(physics_import *state, ingot_collider collider) {
    ingot_collider *added = APPEND(&state->import->work->scratch, &state->colliders, ingot_collider);
    if (!added) return false;
    *added = collider;
    added->node = state->collider.node;
    added->trigger = state->collider.trigger;
    return true;
}

// Returns true, since the import goes on.
static bool note_bad_reference(const physics_import *state, const char *key, ingot_json value, const char *fault) {
    ingot__note_that(state->import->report, FINDING(REPORT_COLLIDER_INVALID, state->where),
                     "A collider was left out: its \"%s\" is %.*s, %s.", key, (int)MIN(value.size, 40), value.text,
                     fault);
    return true;
}

static bool add_listed_shape(physics_import *state, physics_family family, ingot_json reference) {
    uint32_t index = read_physics_index(reference, state->shapes[family].count);
    if (index == INGOT_NONE) return note_bad_reference(state, "shape", reference, "and the file has no such shape");
    const listed_shape *shape = (const listed_shape *)state->shapes[family].items + index;
    const char *extension = ingot__physics_names[family].shapes;
    if (shape->type.type != INGOT_JSON_STRING || shape->bad_key) {
        ingot__note_that(state->import->report, FINDING(REPORT_COLLIDER_INVALID, state->where),
                         "A collider was left out: shape %u of %s has no valid \"%s\".", (unsigned)index, extension,
                         shape->bad_key ? shape->bad_key : "type");
        return true;
    }
    if (shape->collider.type != INGOT_SHAPE_NONE) return add_physics_collider(state, shape->collider);
    ingot__note_that(state->import->report, FINDING(REPORT_COLLIDER_UNKNOWN, state->where),
                     "Shape %u of %s has the type %.*s, which stays JSON.", (unsigned)index, extension,
                     (int)MIN(shape->type.size, 40), shape->type.text);
    return true;
}

static bool is_placed_as_it_is(const physics_import *state, uint32_t index) {
    const ingot_model *model = state->import->model;
    const ingot_node *node = &model->nodes[index];
    bool is_morphed = false;
    for (uint32_t i = 0; !is_morphed && i < model->meshes[node->mesh].target_count; i++)
        is_morphed = node->weights[i] != 0;
    return !is_morphed && node->skin == INGOT_NONE && !state->has_copies[index];
}

// A collider for each mesh at or below a node. That node's own transform does not count: it stands where the collider's
// node does, and is often that very node.
static bool add_meshes_below(physics_import *state, ingot_json reference) {
    const importer *import = state->import;
    const ingot_model *model = import->model;
    uint32_t source = read_physics_index(reference, model->node_count);
    if (source == INGOT_NONE) return note_bad_reference(state, "node", reference, "and the file has no such node");
    uint32_t top = model->node_from_source[source], end = model->nodes[top].subtree_end;
    state->visits += end - top;
    if (!CHECK_LIMIT(import->work, &import->builder->limits, primitive_instances, state->visits, state->where))
        return false;
    size_t first = state->colliders.count;
    bool is_exact = true;
    state->relative[top] = IDENTITY_MATRIX;
    for (uint32_t i = top; i < end; i++) {
        const ingot_node *node = &model->nodes[i];
        if (!job_pace(import->work, 20)) return false;
        if (i > top) affine_multiply(&state->relative[i], &state->relative[node->parent], &node->local);
        if (node->mesh == INGOT_NONE || model->meshes[node->mesh].primitive_count == 0) continue;
        if (!matrix_is_finite(&state->relative[i])) {
            state->colliders.count = first;
            return note_bad_reference(state, "node", reference, "below which a matrix leaves the range of a float");
        }
        if (!ingot__spend_morph_work(import->work, model->meshes[node->mesh].target_count)) return false;
        is_exact = is_exact && is_placed_as_it_is(state, i);
        state->collider.mesh = node->mesh;
        state->collider.mesh_matrix = state->relative[i];
        if (!add_physics_collider(state, state->collider)) return false;
    }
    size_t count = state->colliders.count - first;
    if (count == 0)
        return note_bad_reference(state, "node", reference, "and there is no geometry at or below that node");
    if (!is_exact || (count > 1 && state->collider.type == INGOT_SHAPE_CONVEX))
        NOTE(import->report, REPORT_COLLIDER_APPROXIMATED, state->where);
    return true;
}

// KHR_physics_rigid_bodies names a shape, a node or, in its later drafts, a mesh.
static bool add_geometry(physics_import *state, ingot_json geometry) {
    ingot_json shape = ingot_json_member(geometry, "shape"), node = ingot_json_member(geometry, "node");
    ingot_json mesh = ingot_json_member(geometry, "mesh"), hull = ingot_json_member(geometry, "convexHull");
    if (shape.type != INGOT_JSON_ABSENT) return add_listed_shape(state, PHYSICS_KHR, shape);
    bool is_convex = false;
    if (hull.type != INGOT_JSON_ABSENT && !ingot_json_read_bool(hull, &is_convex))
        return note_bad_reference(state, "convexHull", hull, "but must be true or false");
    state->collider.type = is_convex ? INGOT_SHAPE_CONVEX : INGOT_SHAPE_MESH;
    if (node.type != INGOT_JSON_ABSENT) return add_meshes_below(state, node);
    if (mesh.type == INGOT_JSON_ABSENT) {
        ingot__note_that(state->import->report, FINDING(REPORT_COLLIDER_UNKNOWN, state->where),
                         "A collider has no \"geometry\" with a \"shape\", a \"node\" or a \"mesh\", and stays JSON.");
        return true;
    }
    state->collider.mesh = read_mesh_with_geometry(state->import->model, mesh);
    state->collider.mesh_matrix = IDENTITY_MATRIX;
    if (state->collider.mesh == INGOT_NONE)
        return note_bad_reference(state, "mesh", mesh, "which is no mesh with geometry");
    return add_physics_collider(state, state->collider);
}

// `part` is a body's "collider" or "trigger". One that only groups those of other nodes has no shape.
static bool add_body_part(physics_import *state, physics_family family, ingot_json part) {
    if (part.type == INGOT_JSON_ABSENT) return true;
    if (part.type != INGOT_JSON_OBJECT)
        return note_bad_reference(state, state->collider.trigger ? "trigger" : "collider", part,
                                  "but must be an object");
    if (family == PHYSICS_KHR) {
        ingot_json geometry = ingot_json_member(part, "geometry");
        bool is_group = geometry.type == INGOT_JSON_ABSENT && ingot_json_member(part, "nodes").type == INGOT_JSON_ARRAY;
        return is_group || add_geometry(state, geometry);
    }
    ingot_json shape = ingot_json_member(part, "shape");
    int64_t index = 0;
    bool is_group = shape.type == INGOT_JSON_ABSENT || (ingot_json_read_integer(shape, &index) && index == -1);
    return is_group || add_listed_shape(state, family, shape);
}

static bool add_node_colliders(physics_import *state, uint32_t index) {
    const ingot_node *node = &state->import->model->nodes[index];
    ingot_json extensions = ingot_extras_find(node->extensions, "");
    for (physics_family family = 0; family < PHYSICS_FAMILY_COUNT; family++) {
        const physics_names *names = &ingot__physics_names[family];
        ingot_json body = ingot_json_member(extensions, names->bodies);
        state->where = AT_KEY(names->bodies, "/nodes/#/extensions", node->source_index);
        for (size_t is_trigger = 0; is_trigger < 2; is_trigger++) {
            state->collider = (ingot_collider){.node = index, .trigger = is_trigger};
            if (!add_body_part(state, family, ingot_json_member(body, is_trigger ? "trigger" : "collider")))
                return false;
        }
        if (ingot_json_member(extensions, names->shapes).type == INGOT_JSON_ABSENT) continue;
        ingot__note_that(
            state->import->report,
            FINDING(REPORT_COLLIDER_UNKNOWN, AT_KEY(names->shapes, "/nodes/#/extensions", node->source_index)),
            "A shape stays JSON unless a collider or a trigger of %s names it.", names->bodies);
    }
    return job_pace(state->import->work, 20 * extensions.size);
}

bool ingot__import_physics(importer *import) {
    const document *doc = import->doc;
    if (!has_extension(doc, ID_OMI_physics_body) && !has_extension(doc, ID_OMI_physics_shape) &&
        !has_extension(doc, ID_KHR_physics_rigid_bodies))
        return true;
    ingot_model *model = import->model;
    physics_import state = {.import = import,
                            .relative = NEW(&import->work->scratch, ingot_mat4, model->node_count),
                            .has_copies = NEW_ZEROED(&import->work->scratch, bool, model->node_count)};
    if (!state.relative || !state.has_copies) return false;
    for (uint32_t i = 0; i < model->instancing_count; i++) state.has_copies[model->instancings[i].node] = true;
    if (!list_shapes(&state, PHYSICS_OMI) || !list_shapes(&state, PHYSICS_KHR)) return false;
    for (uint32_t i = 0; i < model->node_count; i++) {
        if (*model->nodes[i].extensions && !add_node_colliders(&state, i)) return false;
    }
    if (state.colliders.count == 0) return true;
    if (state.colliders.count >= INGOT_NONE)
        return FAIL(import->work, INGOT_ERROR_LIMIT, WHOLE_FILE, "more colliders than 32 bits can count");
    model->colliders = NEW_COPY(&import->work->result, ingot_collider, state.colliders.items, state.colliders.count);
    model->collider_count = (uint32_t)state.colliders.count;
    return model->colliders != NULL;
}
