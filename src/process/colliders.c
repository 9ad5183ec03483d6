// Fits the shapes that nodes ask for in their extras. Each is centred on the box of what it covers, and holds all of
// it.
#include "base/table.h"
#include "base/vector.h"
#include "model/validate/geometry_limits.h"
#include "process/collider_extras.h"
#include "process/steps.h"

// A mesh that a collider covers.
typedef struct collider_piece {
    ingot_mat4 matrix;  // Into the collider's node's space.
    const ingot_mesh *mesh;
    bool as_box;  // Its box stands in for its vertices.
} collider_piece;

// All three shapes around the same points.
typedef struct fit {
    ingot_box box;
    ingot_vec3 center;
    uint32_t axis;
    double squared_distance, squared_capsule_radius, half_height;
    bool overflowed, done;
    bool is_loose;  // A box stood in for some of the points.
} fit;

typedef struct fitter {
    model_builder *builder;
    fit *mesh_fits;
    table mesh_by_geometry;
    ingot_mat4 *relative;  // For each node: into the space of the collider that covers it.
    const ingot_instancing **instancings;
    bool *has_shape;
    list pieces, colliders;
    bool hides_pieces;  // The request at hand is collision-only.
    // Corners that may still be visited. Once thousands of colliders share large arrays, boxes stand in for those.
    uint64_t budget;
} fitter;

typedef void (*point_visitor)(fit *shapes, ingot_vec3 point);

static inline bool visit_points(job *work, fit *shapes, const collider_piece *pieces, size_t count,
                                point_visitor visit) {
    for (const collider_piece *each = pieces; each < pieces + count; each++) {
        const ingot_mesh *mesh = each->mesh;
        for (uint32_t corner = 0; each->as_box && corner < 8; corner++) {
            ingot_vec3 low = mesh->bounds.min, high = mesh->bounds.max;
            ingot_vec3 point = {corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y, corner & 4 ? high.z : low.z};
            visit(shapes, transform_point(&each->matrix, point));
        }
        for (uint32_t p = 0; !each->as_box && p < mesh->primitive_count; p++) {
            const ingot_primitive *primitive = &mesh->primitives[p];
            for (uint32_t i = 0; i < primitive->index_count; i++) {
                visit(shapes, transform_point(&each->matrix, primitive->positions[primitive->indices[i]]));
                if (i % 1024 == 0 && !job_pace(work, 5 * MIN(primitive->index_count - i, 1024U))) return false;
            }
        }
        if (!job_pace(work, 50)) return false;
        shapes->is_loose |= each->as_box;
    }
    return true;
}

static void grow_box(fit *shapes, ingot_vec3 point) {
    shapes->overflowed |= !vec3_is_finite(point);
    shapes->box = box_with_point(shapes->box, point);
}

// Returns the squared distance from the capsule's axis.
static double split_offset(double *along, const fit *shapes, ingot_vec3 point) {
    ingot_vec3 center = shapes->center;
    double offset[3] = {(double)point.x - center.x, (double)point.y - center.y, (double)point.z - center.z};
    *along = fabs(offset[shapes->axis]);
    offset[shapes->axis] = 0;
    return offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2];
}

static void grow_radii(fit *shapes, ingot_vec3 point) {
    double along = 0, squared_across = split_offset(&along, shapes, point);
    shapes->squared_capsule_radius = MAX(shapes->squared_capsule_radius, squared_across);
    shapes->squared_distance = MAX(shapes->squared_distance, squared_across + along * along);
}

static void grow_height(fit *shapes, ingot_vec3 point) {
    double along = 0, squared_across = split_offset(&along, shapes, point);
    double needed = along - sqrt(shapes->squared_capsule_radius - squared_across);
    shapes->half_height = MAX(shapes->half_height, needed);
}

static ingot_vec3 half_extents(ingot_box box) {
    return vec3_subtract(vec3_scale(box.max, 0.5F), vec3_scale(box.min, 0.5F));
}

static bool fit_pieces(const fitter *state, fit *fitted) {
    job *work = state->builder->work;
    const collider_piece *pieces = state->pieces.items;
    size_t count = state->pieces.count;
    fit shapes = {.box = EMPTY_BOX, .done = true};
    if (count > 0 && !visit_points(work, &shapes, pieces, count, grow_box)) return false;
    if (!shapes.overflowed && !box_is_empty(shapes.box)) {
        shapes.center = box_center(shapes.box);
        ingot_vec3 half = half_extents(shapes.box);
        shapes.axis = half.x > half.y && half.x >= half.z ? 0 : 1 + (uint32_t)(half.z > half.y);
        if (!visit_points(work, &shapes, pieces, count, grow_radii)) return false;
        if (!visit_points(work, &shapes, pieces, count, grow_height)) return false;
        shapes.overflowed = sqrt(shapes.squared_distance) > FLT_MAX;
    }
    *fitted = shapes;
    return true;
}

static bool add_piece(fitter *state, const ingot_mesh *mesh, ingot_mat4 matrix) {
    if (mesh->primitive_count == 0) return true;
    uint64_t cost = 0;
    for (uint32_t i = 0; i < mesh->primitive_count && cost <= state->budget; i++) {
        cost += mesh->primitives[i].index_count;
    }
    collider_piece *added = APPEND(&state->builder->work->scratch, &state->pieces, collider_piece);
    if (!added) return false;
    *added = (collider_piece){matrix, mesh, .as_box = cost > state->budget};
    state->budget -= MIN(cost, state->budget);
    return true;
}

// A skinned mesh is taken in its bind pose, where its first joint puts it.
static bool add_node(fitter *state, uint32_t index, uint32_t collider_node) {
    const ingot_model *model = state->builder->model;
    const ingot_node *node = &model->nodes[index];
    const ingot_mesh *mesh = &model->meshes[node->mesh];
    if (node->skin != INGOT_NONE && model->skins[node->skin].joint_count > 0) {
        const ingot_skin *skin = &model->skins[node->skin];
        ingot_mat4 into_node;
        ingot_matrix_invert_affine(&into_node, &model->nodes[collider_node].world);
        ingot_mat4 into_world = ingot_matrix_multiply(&model->nodes[skin->joints[0]].world, &skin->inverse_binds[0]);
        return add_piece(state, mesh, ingot_matrix_multiply(&into_node, &into_world));
    }
    const ingot_instancing *copies = state->instancings[index];
    if (!copies) return add_piece(state, mesh, state->relative[index]);
    for (uint32_t i = 0; i < copies->count; i++) {
        if (!add_piece(state, mesh, ingot_matrix_multiply(&state->relative[index], &copies->matrices[i]))) return false;
    }
    return true;
}

// The meshes below a node, but for the subtrees that have a shape of their own. So no node is visited twice.
static bool add_descendants(fitter *state, uint32_t top) {
    ingot_node *nodes = WRITABLE(ingot_node, state->builder->model->nodes);
    for (uint32_t i = top + 1; i < nodes[top].subtree_end;) {
        if (state->has_shape[i]) {
            i = nodes[i].subtree_end;
            continue;
        }
        affine_multiply(&state->relative[i], &state->relative[nodes[i].parent], &nodes[i].local);
        if (nodes[i].mesh != INGOT_NONE) {
            if (!add_node(state, i, top)) return false;
            nodes[i].collision_only = state->hides_pieces;
        }
        i++;
    }
    return true;
}

// Meshes with the same arrays, which differ in their materials, are fitted once.
static bool fit_mesh(fitter *state, fit *shapes, uint32_t index) {
    job *work = state->builder->work;
    const ingot_mesh *mesh = &state->builder->model->meshes[index];
    uint64_t size = 3 * sizeof(uint64_t) * (uint64_t)mesh->primitive_count;
    uint64_t *key = ingot__job_workspace(work, size);
    if (!key) return false;
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        key[3 * i] = (uintptr_t)mesh->primitives[i].positions;
        key[3 * i + 1] = (uintptr_t)mesh->primitives[i].indices;
        key[3 * i + 2] = mesh->primitives[i].index_count;
    }
    uint32_t *twin = ingot__table_entry(&work->scratch, &state->mesh_by_geometry, key, (size_t)size);
    if (!twin) return false;
    if (*twin == INGOT_NONE) {
        *twin = index;
        return add_piece(state, mesh, IDENTITY_MATRIX) && fit_pieces(state, shapes);
    }
    *shapes = state->mesh_fits[*twin];
    return true;
}

static bool fit_node(fitter *state, fit *shapes, uint32_t index) {
    const ingot_model *model = state->builder->model;
    const ingot_node *node = &model->nodes[index];
    state->pieces.count = 0;
    if (node->mesh != INGOT_NONE && node->skin == INGOT_NONE) {
        fit *shared = &state->mesh_fits[node->mesh];
        if (!shared->done && !fit_mesh(state, shared, node->mesh)) return false;
        *shapes = *shared;
        return true;
    }
    state->relative[index] = IDENTITY_MATRIX;
    if (!(node->mesh == INGOT_NONE ? add_descendants(state, index) : add_node(state, index, index))) return false;
    return fit_pieces(state, shapes);
}

static bool add_collider(fitter *state, ingot_collider collider) {
    ingot_collider *added = APPEND(&state->builder->work->scratch, &state->colliders, ingot_collider);
    if (added) *added = collider;
    return added != NULL;
}

// The navmesh mark outlives the shape.
static bool drop_shape(fitter *state, ingot_collider collider, const char *reason) {
    ingot__note_collider_fault(&state->builder->report, &state->builder->model->nodes[collider.node], "collider",
                               reason);
    return !collider.navmesh ||
           add_collider(state, (ingot_collider){.node = collider.node, .navmesh = true, .mesh = INGOT_NONE});
}

#define NOTHING_TO_FIT "but there is no geometry at or below the node to fit it to."
#define TOO_LARGE "but the shape would leave the range of a float."

static bool add_own_mesh(fitter *state, ingot_collider collider) {
    const ingot_model *model = state->builder->model;
    collider.mesh = model->nodes[collider.node].mesh;
    collider.mesh_matrix = IDENTITY_MATRIX;
    if (collider.mesh == INGOT_NONE || model->meshes[collider.mesh].primitive_count == 0)
        return drop_shape(state, collider, "but the node has no geometry of its own.");
    return add_collider(state, collider);
}

// A hull for each mesh below the node, which is how an artist builds a concave body.
static bool add_hulls(fitter *state, ingot_collider collider) {
    uint64_t budget = state->budget;
    state->pieces.count = 0;
    state->relative[collider.node] = IDENTITY_MATRIX;
    if (!add_descendants(state, collider.node)) return false;
    state->budget = budget;  // No vertex is visited.
    if (state->pieces.count == 0) return drop_shape(state, collider, NOTHING_TO_FIT);
    const collider_piece *pieces = state->pieces.items;
    for (size_t i = 0; i < state->pieces.count; i++) {
        if (!matrix_is_finite(&pieces[i].matrix)) return drop_shape(state, collider, TOO_LARGE);
    }
    for (size_t i = 0; i < state->pieces.count; i++) {
        collider.mesh = (uint32_t)(pieces[i].mesh - state->builder->model->meshes);
        collider.mesh_matrix = pieces[i].matrix;
        if (!add_collider(state, collider)) return false;
    }
    return true;
}

static bool add_given_shape(fitter *state, ingot_collider collider, float size) {
    size *= state->builder->model->space.unit_scale;
    if (!is_finite(size)) return drop_shape(state, collider, TOO_LARGE);
    if (collider.type == INGOT_SHAPE_BOX) collider.half_extents = (ingot_vec3){size, size, size};
    if (collider.type == INGOT_SHAPE_SPHERE) collider.radius = size;
    return add_collider(state, collider);
}

static bool add_fitted_shape(fitter *state, ingot_collider collider) {
    const ingot_model *model = state->builder->model;
    fit shapes;
    if (!fit_node(state, &shapes, collider.node)) return false;
    if (shapes.overflowed) return drop_shape(state, collider, TOO_LARGE);
    if (box_is_empty(shapes.box)) return drop_shape(state, collider, NOTHING_TO_FIT);
    if (shapes.is_loose) {
        NOTE(&state->builder->report, REPORT_COLLIDER_LOOSE, AT("/nodes/#", model->nodes[collider.node].source_index));
    }
    collider.center = shapes.center;
    if (collider.type == INGOT_SHAPE_BOX) collider.half_extents = half_extents(shapes.box);
    if (collider.type == INGOT_SHAPE_SPHERE) collider.radius = (float)sqrt(shapes.squared_distance);
    if (collider.type == INGOT_SHAPE_CAPSULE) {
        collider.radius = (float)sqrt(shapes.squared_capsule_radius);
        collider.half_height = (float)shapes.half_height;
        collider.axis = shapes.axis;
    }
    return add_collider(state, collider);
}

static bool answer_request(fitter *state, const collider_request *request) {
    ingot_collider collider = request->collider;
    ingot_node *node = WRITABLE(ingot_node, state->builder->model->nodes) + collider.node;
    state->hides_pieces = request->collision_only;
    node->collision_only |= request->collision_only && node->mesh != INGOT_NONE;
    if (request->size > 0) return add_given_shape(state, collider, request->size);
    switch (collider.type) {
    case INGOT_SHAPE_NONE: return add_collider(state, collider);
    case INGOT_SHAPE_MESH: return add_own_mesh(state, collider);
    case INGOT_SHAPE_CONVEX:
        return node->mesh == INGOT_NONE ? add_hulls(state, collider) : add_own_mesh(state, collider);
    default: return add_fitted_shape(state, collider);
    }
}

// Enough to visit every mesh once, unless many share their vertices and their indices too.
static bool set_budget(fitter *state) {
    const uint64_t corners_for_each_vertex = 8;
    const ingot_model *model = state->builder->model;
    uint64_t vertices = 0, indices = 0;
    if (!ingot__count_distinct_geometry(state->builder->work, model, &vertices, &indices)) return false;
    state->budget = (1 << 24) + indices + corners_for_each_vertex * vertices;
    return true;
}

static bool start_fitter(fitter *state, model_builder *builder, const collider_request *requests, size_t count) {
    const ingot_model *model = builder->model;
    arena *scratch = &builder->work->scratch;
    *state = (fitter){.builder = builder};
    state->mesh_fits = NEW_ZEROED(scratch, fit, model->mesh_count);
    state->relative = NEW(scratch, ingot_mat4, model->node_count);
    state->instancings = NEW_ZEROED(scratch, const ingot_instancing *, model->node_count);
    state->has_shape = NEW_ZEROED(scratch, bool, model->node_count);
    if (!state->mesh_fits || !state->relative || !state->instancings || !state->has_shape) return false;
    for (uint32_t i = 0; i < model->instancing_count; i++) {
        state->instancings[model->instancings[i].node] = &model->instancings[i];
    }
    for (size_t i = 0; i < count; i++)
        state->has_shape[requests[i].collider.node] = requests[i].collider.type != INGOT_SHAPE_NONE;
    return set_budget(state);
}

bool ingot__fit_colliders(model_builder *builder) {
    list found = {0};
    if (!ingot__read_collider_requests(builder, &found)) return false;
    if (found.count == 0) return true;
    const collider_request *requests = found.items;
    ingot_model *model = builder->model;
    fitter state;
    if (!start_fitter(&state, builder, requests, found.count)) return false;
    // The colliders of the physics extensions are there already. Both lists ascend by node, and are merged.
    for (size_t next = 0, known = 0; next < found.count || known < model->collider_count;) {
        bool is_request_next = known == model->collider_count ||
                               (next < found.count && requests[next].collider.node <= model->colliders[known].node);
        if (!(is_request_next ? answer_request(&state, &requests[next++])
                              : add_collider(&state, model->colliders[known++])))
            return false;
    }
    if (state.colliders.count == 0) return true;
    if (state.colliders.count >= INGOT_NONE)
        return FAIL(builder->work, INGOT_ERROR_LIMIT, WHOLE_FILE, "more colliders than 32 bits can count");
    model->colliders = NEW_COPY(&builder->work->result, ingot_collider, state.colliders.items, state.colliders.count);
    model->collider_count = (uint32_t)state.colliders.count;
    return model->colliders != NULL;
}
