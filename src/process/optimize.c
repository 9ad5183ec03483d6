// The steps `optimize` and `lod_count`. Each primitive is welded, its triangles are ordered for the vertex cache and
// its vertices for fetching, and meshoptimizer simplifies it for each level. Without `optimize` only the levels are
// kept.
//
// No vertex is ever changed or invented: attributes, influences and morph deltas are only gathered into a new order.
#include "process/optimize.h"

#if INGOT_HAVE_MESHOPT

#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

#include "base/bad_alloc.h"
#include "base/checked.h"
#include "base/table.h"
#include "geometry/strips.h"
#include "model/derive.h"
#include "process/morph_work.h"
#include "process/steps.h"

enum {
    // About what meshoptimizer allocates by itself.
    LIBRARY_BYTES_PER_VERTEX = 100,
    LIBRARY_BYTES_PER_INDEX = 28,
    FEW_TRIANGLES = 64  // A coarser level would save next to nothing.
};

// As a part of the primitive's size.
#define FIRST_LEVEL_ERROR 0.01F

typedef struct optimize_goals {
    bool reorders;
    uint32_t lod_count;
    bool for_size;
} optimize_goals;

// A primitive's triangles while they are worked on.
typedef struct draft {
    ingot_primitive geometry;
    const uint32_t *originals;  // The primitive's vertex for each of the draft's; NULL where they are the same.
    uint32_t *indices;
    ingot_lod lods[INGOT_MAX_LODS];
    uint32_t lod_count;
} draft;

// Puts the draft's vertices in the order of their first use, and drops the rest.
static bool order_vertices(job *work, draft *mesh) {
    uint32_t index_count = mesh->geometry.index_count, vertex_count = mesh->geometry.vertex_count;
    renumbering map = {.sources = NEW(&work->scratch, uint32_t, MIN(index_count, vertex_count))};
    if (!map.sources || !ingot__renumber_vertices(work, &map, mesh->indices, index_count, vertex_count)) return false;
    if (!ingot__primitive_gather_vertices(work, &mesh->geometry, map.sources, map.count)) return false;
    for (uint32_t i = 0; mesh->originals && i < map.count; i++) map.sources[i] = mesh->originals[map.sources[i]];
    mesh->originals = map.sources;
    return true;
}

typedef struct simplifier {
    const ingot_primitive *geometry;
    triangle_list triangles;
    unsigned options;
    kept_seams seams;
    closed_mesh closed;
} simplifier;

// Gives the indices in the job's workspace; NULL on failure. A kind of seam is given up, for this level and all later
// ones, if with it the target cannot be reached within an error that doubles from level to level.
static uint32_t *simplify_level(job *work, simplifier *state, uint32_t level, size_t target, size_t *count) {
    const closed_mesh *closed = &state->closed;
    uint32_t index_count = state->triangles.index_count;
    for (;;) {
        bool is_last_try = state->seams == SEAMS_OF_NONE || index_count <= 3 * FEW_TRIANGLES;
        // Even the last try is bounded, since what borders hold in place would else be paid for by all other parts.
        float error = ldexpf(FIRST_LEVEL_ERROR, (int)level + (int)(is_last_try ? SEAMS_OF_NONE : state->seams));
        uint32_t *room = ingot__job_workspace(work, (uint64_t)index_count * sizeof *room);
        if (!room) return NULL;
        *count = meshopt_simplify(room, closed->indices, index_count, &closed->positions->x, closed->point_count,
                                  sizeof(ingot_vec3), target, MIN(error, 1), state->options, NULL);
        if (!job_pace(work, 200 * (uint64_t)index_count)) return NULL;
        if (is_last_try || *count <= target + target / 8)
            return ingot__reopen_seams(work, room, *count, closed, state->geometry) ? room : NULL;
        state->seams++;
        if (!ingot__close_seams(work, &state->closed, state->geometry, state->triangles, state->seams)) return NULL;
    }
}

// Each level is made from the full mesh, so that errors do not pile up.
static bool make_lods(job *work, draft *mesh, uint32_t wanted, bool keeps_border) {
    const ingot_primitive *geometry = &mesh->geometry;
    triangle_list full = {mesh->indices, geometry->index_count};
    ingot_lod finer = {.index_count = full.index_count};
    uint32_t free_count = 0;
    if (mesh->lod_count >= wanted) return true;
    if (!ingot__set_hubs_aside(work, &full, &free_count, geometry->positions, geometry->vertex_count)) return false;
    uint32_t fixed_count = full.index_count - free_count;
    simplifier state = {geometry, {full.indices, free_count}, .seams = SEAMS_OF_ALL};
    if (keeps_border || fixed_count) state.options = meshopt_SimplifyLockBorder;
    if (!ingot__close_seams(work, &state.closed, geometry, state.triangles, state.seams)) return false;
    while (mesh->lod_count < wanted && free_count > 0) {
        size_t count = 0, target = (finer.index_count - fixed_count) / 6 * 3;
        const uint32_t *simplified = simplify_level(work, &state, mesh->lod_count, target, &count);
        if (!simplified) return false;
        count += fixed_count;
        if (count == 0 || count >= finer.index_count - finer.index_count / 10) break;
        uint32_t *indices = NEW(&work->result, uint32_t, count);
        if (!indices) return false;
        memcpy(indices, simplified, (count - fixed_count) * sizeof *indices);
        memcpy(indices + count - fixed_count, full.indices + free_count, fixed_count * sizeof *indices);
        if (!ingot__order_triangles(work, indices, (uint32_t)count, geometry->vertex_count)) return false;
        float error;
        triangle_list simple = {indices, (uint32_t)count};
        if (!ingot__measure_deviation(work, &error, full, simple, geometry->positions, geometry->vertex_count)) {
            return false;
        }
        finer = mesh->lods[mesh->lod_count++] = (ingot_lod){indices, simple.index_count, MAX(error, finer.error)};
    }
    return true;
}

// The levels that a primitive already has follow the draft's own indices, so that every renumbering reaches them too.
static bool start_draft(job *work, draft *mesh, const ingot_primitive *primitive, bool keeps_lods) {
    *mesh = (draft){.geometry = *primitive, .lod_count = keeps_lods ? primitive->lod_count : 0};
    uint64_t total = primitive->index_count;
    for (uint32_t i = 0; i < mesh->lod_count; i++) total += primitive->lods[i].index_count;
    if (mesh->lod_count > INGOT_MAX_LODS || total > UINT32_MAX) {
        return FAIL(work, INGOT_ERROR_UNSUPPORTED, AT_POINTER("/meshes"),
                    "a primitive's levels of detail are too many or too large to keep; make new ones with --lods");
    }
    mesh->geometry.index_count = (uint32_t)total;
    mesh->indices = NEW(&work->result, uint32_t, total);
    if (!mesh->indices) return false;
    memcpy(mesh->indices, primitive->indices, primitive->index_count * sizeof *mesh->indices);
    uint32_t *next = mesh->indices + primitive->index_count;
    for (uint32_t i = 0; i < mesh->lod_count; i++) {
        const ingot_lod *level = &primitive->lods[i];
        memcpy(next, level->indices, level->index_count * sizeof *next);
        mesh->lods[i] = (ingot_lod){next, level->index_count, level->error};
        next += level->index_count;
    }
    return true;
}

static void take_optimized_geometry(ingot_primitive *primitive, const ingot_primitive *from) {
    ingot_primitive own = *primitive;
    *primitive = *from;
    primitive->extras = own.extras;
    primitive->extensions = own.extensions;
    primitive->source_mode = own.source_mode;
    primitive->source_index = own.source_index;
    primitive->material = own.material;
    primitive->variant_mappings = own.variant_mappings;
    primitive->variant_mapping_count = own.variant_mapping_count;
}

static bool optimize_primitive(job *work, ingot_primitive *primitive, optimize_goals goals, bool keeps_border) {
    bool has_triangles = primitive->topology == INGOT_TOPOLOGY_TRIANGLES;
    if (!has_triangles && !goals.reorders) return true;
    uint32_t count = primitive->index_count;
    draft mesh;
    if (!ingot__spend_on_deltas(work, primitive) || !start_draft(work, &mesh, primitive, goals.lod_count == 0))
        return false;
    // The primitive may use a few vertices of an array that thousands share.
    if (primitive->vertex_count > count && !order_vertices(work, &mesh)) return false;
    uint64_t foreign =
        (uint64_t)mesh.geometry.vertex_count * LIBRARY_BYTES_PER_VERTEX + (uint64_t)count * LIBRARY_BYTES_PER_INDEX;
    if (!ingot__arena_expect(&work->scratch, foreign)) return false;

    bool stays_unwelded = primitive->generated & INGOT_GENERATED_FLAT_NORMALS && primitive->target_count;
    if (!stays_unwelded && !ingot__weld_indices(work, mesh.indices, &mesh.geometry)) return false;
    bool (*order)(job *, uint32_t *, uint32_t, uint32_t) =
        goals.for_size ? ingot__order_as_strips : ingot__order_triangles;
    if (has_triangles && !order(work, mesh.indices, count, mesh.geometry.vertex_count)) return false;
    // The simplifier needs this too: it takes an unused copy of a vertex for a seam.
    if (!order_vertices(work, &mesh)) return false;
    mesh.geometry.index_count = count;
    if (has_triangles && !make_lods(work, &mesh, goals.lod_count, keeps_border)) return false;
    if (goals.reorders) {
        *primitive = mesh.geometry;
        primitive->indices = mesh.indices;
    }
    for (uint32_t i = 0; !goals.reorders && i < mesh.lod_count; i++) {
        uint32_t *indices = WRITABLE(uint32_t, mesh.lods[i].indices);
        for (size_t k = 0; k < mesh.lods[i].index_count; k++) indices[k] = mesh.originals[indices[k]];
    }
    primitive->lods = NEW_COPY(&work->result, ingot_lod, mesh.lods, mesh.lod_count);
    primitive->lod_count = mesh.lod_count;
    return primitive->lods != NULL;
}

typedef struct assignment {
    uint32_t twin;      // The first primitive with the same geometry, which alone is worked on.
    bool keeps_border;  // Its mesh has other primitives, from which it must not part.
} assignment;

typedef struct optimization {
    optimize_goals goals;
    ingot_primitive *primitives;
    assignment *assignments;
    uint32_t count, task_size;
} optimization;

// Primitives that differ only in material are common.
static bool find_twin(job *work, table *seen, const ingot_primitive *primitive, assignment *task) {
    uint64_t head[] = {(uintptr_t)primitive->indices,
                       primitive->index_count,
                       primitive->vertex_count,
                       primitive->topology,
                       (uintptr_t)primitive->joint_map,
                       primitive->joint_map_count,
                       primitive->generated,
                       task->keeps_border,
                       primitive->lod_count,
                       primitive->target_count ? (uintptr_t)primitive->targets : 0,
                       primitive->target_count};
    size_t size = sizeof head + 2 * sizeof *head * ((size_t)primitive->attribute_count + primitive->lod_count);
    uint64_t *key = ingot__job_workspace(work, size);
    if (!key) return false;
    uint64_t *rest = key + COUNT_OF(head);
    memcpy(key, head, sizeof head);
    for (const ingot_attribute *each = primitive->attributes; each < primitive->attributes + primitive->attribute_count;
         each++) {
        *rest++ = (uintptr_t)each->data;
        *rest++ = each->semantic == INGOT_SEMANTIC_CUSTOM ? (uintptr_t)each->name : 8ULL * each->set + each->semantic;
    }
    for (uint32_t i = 0; i < primitive->lod_count; i++) {
        *rest++ = (uintptr_t)primitive->lods[i].indices;
        *rest++ = (uint64_t)primitive->lods[i].index_count << 32 | load_u32(&primitive->lods[i].error);
    }
    uint32_t *first = ingot__table_entry(&work->scratch, seen, key, size);
    if (!first) return false;
    if (*first == INGOT_NONE) *first = task->twin;
    task->twin = *first;
    return true;
}

static bool optimize_one(job *work, void *context, size_t index) {
    const optimization *plan = context;
    return optimize_primitive(work, &plan->primitives[index], plan->goals, plan->assignments[index].keeps_border);
}

static bool optimize_some(job *work, void *context, size_t index) {
    const optimization *plan = context;
    for (size_t i = index * plan->task_size; i < MIN((index + 1) * plan->task_size, plan->count); i++) {
        if (plan->assignments[i].twin == i && !ingot__catch_bad_alloc(work, optimize_one, context, i)) return false;
    }
    return true;
}

// A small part of a model may stop early, as long as some other part has all the levels.
static void note_missing_lods(model_builder *builder, uint32_t wanted) {
    const ingot_model *model = builder->model;
    uint32_t most = 0;
    for (uint32_t i = 0; i < model->primitive_count; i++) most = MAX(most, model->primitives[i].lod_count);
    if (most < wanted) {
        ingot__note_that(
            &builder->report, FINDING(REPORT_LODS_INCOMPLETE, AT_POINTER("/meshes")),
            "Only %u of %u levels of detail could be made: borders or loose parts stop the simplifier, or too "
            "few triangles are left.",
            most, wanted);
        return;
    }
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        for (uint32_t i = 0; i < model->meshes[m].primitive_count; i++) {
            const ingot_primitive *each = &model->meshes[m].primitives[i];
            uint32_t coarsest = each->lod_count ? each->lods[each->lod_count - 1].index_count : each->index_count;
            if (each->topology == INGOT_TOPOLOGY_TRIANGLES && each->lod_count < wanted && coarsest > 3 * FEW_TRIANGLES)
                NOTE(&builder->report, REPORT_LODS_INCOMPLETE, AT("/meshes/#/primitives/#", m, each->source_index));
        }
    }
}

bool ingot__optimize_meshes(model_builder *builder, bool reorders, bool for_size, uint32_t lod_count) {
    job *work = builder->work;
    const ingot_model *model = builder->model;
    uint32_t count = model->primitive_count;
    if (!reorders && !lod_count) return true;
    optimization plan = {{reorders, lod_count, for_size},
                         WRITABLE(ingot_primitive, model->primitives),
                         NEW(&work->scratch, assignment, count),
                         count,
                         count / 256 + 1};
    if (!plan.assignments || !ingot__job_stage(work, "optimize")) return false;

    table seen = {0};
    for (uint32_t m = 0, next = 0; m < model->mesh_count; m++) {
        for (uint32_t end = next + model->meshes[m].primitive_count; next < end; next++) {
            plan.assignments[next] = (assignment){next, model->meshes[m].primitive_count > 1};
            if (!find_twin(work, &seen, &plan.primitives[next], &plan.assignments[next])) return false;
        }
    }
    if (!ingot__parallel(work, (count + plan.task_size - 1) / plan.task_size, optimize_some, &plan)) return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t twin = plan.assignments[i].twin;
        if (twin != i) take_optimized_geometry(&plan.primitives[i], &plan.primitives[twin]);
    }
    note_missing_lods(builder, lod_count);
    return true;
}

#endif
