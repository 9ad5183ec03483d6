// The invariant checker. It walks the field table over the model, in four stages:
//
// 1. The model's own fields.
// 2. Its lists, cut into tasks for threads. A batch of records is checked one field at a time, so that following the
//    table costs little, and then each record is held to its relation (relations.c).
// 3. The long arrays that stage 2 set aside, each only once (array_rules.c).
// 4. What needs sound arrays: the scenes' roots, and meshlets, whose arrays refer to each other (meshlet_rules.c).
//
// The recursion is as deep as the table, whatever the input.
#include "model/validate/invariants.h"

#include "base/text.h"
#include "base/vector.h"
#include "model/validate/meshlet_rules.h"
#include "model/validate/relations.h"

enum {
    RECORDS_IN_A_BATCH = THRESHOLD(64, 2),
    WEIGHT_WORTH_PRECHECKS = THRESHOLD(1 << 15, 0),
    TASK_WEIGHT = THRESHOLD(1 << 18, 256)
};

// Some neighbouring records of one list.
typedef struct record_batch {
    const uint8_t *records;  // The list's first, or a group within it.
    size_t stride;
    uint32_t begin, end;
    const void *owner;
    const char *name;  // NULL for the model itself.
    const record_path *up;
} record_batch;

static const uint8_t *record_at(const record_batch *some, uint32_t index) {
    return some->records + index * some->stride;
}

static COLD bool refuse_record(const validator *check, const record_batch *some, uint32_t index, const char *member,
                               const char *fault) {
    record_path where = {some->up, some->name, index};
    return ingot__refuse_model(check->work, some->name ? &where : NULL, member, fault);
}

// For a field that is a number, a flag or a text. Returns NULL, or what is wrong with it. `kind` is the field's.
ALWAYS_INLINE const char *value_fault(const ingot_model *model, const void *record, const field *member,
                                      field_kind kind) {
    const void *at = field_at(record, member);
    if (kind == FIELD_FLAG) return *(const uint8_t *)at > 1 ? "a flag is not 0 or 1" : NULL;
    if (kind == FIELD_ENUM) {
        return ingot__find_enum_name(member->enum_names, load_u32(at)) ? NULL : "a value is none of its enumeration";
    }
    if (kind == FIELD_INDEX) {
        bool is_absent = load_u32(at) == INGOT_NONE && member->traits & MAY_BE_ABSENT;
        return is_absent || load_u32(at) < field_count(model, member) ? NULL : "an index is out of range";
    }
    if (kind == FIELD_TEXT) {
        const char *text = field_pointer(record, member);
        return text && (!*text || ingot__utf8_is_valid(text, strlen(text))) ? NULL : "a string is NULL or not UTF-8";
    }
    for (size_t lane = 0; lane < member->lanes; lane++) {
        bool is_sound =
            kind == FIELD_FLOATS ? is_finite(((const float *)at)[lane]) : fabs(((const double *)at)[lane]) <= DBL_MAX;
        if (!is_sound) return "a number is not finite";
    }
    return NULL;
}

// Called with a constant `kind`, so that each kind gets a loop of its own.
ALWAYS_INLINE bool check_plain_values(const validator *check, const record_batch *some, const field *member,
                                      field_kind kind) {
    for (uint32_t i = some->begin; i < some->end; i++) {
        const char *fault = value_fault(check->model, record_at(some, i), member, kind);
        if (UNLIKELY(fault)) return refuse_record(check, some, i, member->name, fault);
    }
    return true;
}

static bool validate_arrays(const validator *check, const record_batch *some, const field *member) {
    record_path where = {some->up, some->name, 0};
    array_check array = {.member = member->name, .where = some->name ? &where : NULL};
    for (where.index = some->begin; where.index < some->end; where.index++) {
        const uint8_t *record = record_at(some, where.index);
        array_spec spec = member->describe(record, (record_context){check->model, some->owner});
        const void *data = field_pointer(record, member);
        // Neighbours often share an array, as channels do their times.
        if (data == array.data && spec.value_count == array.spec.value_count && spec.type == array.spec.type &&
            spec.rule == array.spec.rule && spec.limit == array.spec.limit) {
            continue;
        }
        array.data = data;
        array.spec = spec;
        if (!array.spec.value_count || (!array.data && member->traits & MAY_BE_ABSENT)) continue;
        if (!array.data) return refuse_record(check, some, where.index, member->name, "an array is missing");
        if (check->region && !region_holds(check->region, array.data, array_bytes(array.spec))) {
            return refuse_record(check, some, where.index, member->name, "an array runs past the end of the data");
        }
        if (!ingot__check_array(check->work, check->pending, &array)) return false;
    }
    return true;
}

static bool validate_list(const validator *check, const field *list_field, record_batch all);

static record_batch whole_list(const void *owner, const field *member, const record_path *up) {
    return (record_batch){
        field_pointer(owner, member), member->child->size, 0, field_count(owner, member), owner, member->name, up};
}

static bool validate_lists(const validator *check, const record_batch *some, const field *member) {
    for (record_path where = {some->up, some->name, some->begin}; where.index < some->end; where.index++) {
        const uint8_t *record = record_at(some, where.index);
        if (!field_count(record, member)) continue;
        if (!field_pointer(record, member))
            return refuse_record(check, some, where.index, member->name, "a list is missing");
        // The model's own lists are cut into tasks.
        if (some->name && !validate_list(check, member, whole_list(record, member, &where))) return false;
    }
    return true;
}

static bool validate_fields(const validator *check, const record_type *type, const record_batch *some);

static bool validate_field(const validator *check, const field *member, const record_batch *some) {
    switch (member->kind) {
    case FIELD_NUMBER:
    case FIELD_TOTAL:
    case FIELD_SIZE: return true;
    case FIELD_FLAG: return check_plain_values(check, some, member, FIELD_FLAG);
    case FIELD_ENUM: return check_plain_values(check, some, member, FIELD_ENUM);
    case FIELD_INDEX: return check_plain_values(check, some, member, FIELD_INDEX);
    case FIELD_FLOATS: return check_plain_values(check, some, member, FIELD_FLOATS);
    case FIELD_DOUBLES: return check_plain_values(check, some, member, FIELD_DOUBLES);
    case FIELD_TEXT: return check->region || check_plain_values(check, some, member, FIELD_TEXT);
    case FIELD_ARRAY: return member->traits & ALIAS || validate_arrays(check, some, member);
    case FIELD_LIST: return validate_lists(check, some, member);
    case FIELD_GROUP: break;
    }
    record_batch groups = *some;
    groups.records += member->offset;
    return validate_fields(check, member->child, &groups);
}

static bool validate_fields(const validator *check, const record_type *type, const record_batch *some) {
    for (const field *member = type->fields; member < type->end; member++) {
        if (!validate_field(check, member, some)) return false;
    }
    return true;
}

static bool check_batch(const validator *check, const field *list_field, const record_batch *some) {
    const range_precheck *precheck = check->prechecks ? &check->prechecks[list_field->list] : NULL;
    if (!precheck || !precheck->ranges ||
        !ingot__precheck_passes(precheck, record_at(some, some->begin), some->end - some->begin)) {
        return validate_fields(check, list_field->child, some);
    }
    for (size_t i = 0; i < precheck->other_count; i++) {
        if (!validate_field(check, precheck->others[i], some)) return false;
    }
    return true;
}

static bool validate_list(const validator *check, const field *list_field, record_batch all) {
    relation rule = ingot__relations[list_field->list];
    for (record_batch some = all; some.begin < all.end; some.begin = some.end) {
        some.end = some.begin + MIN(all.end - some.begin, RECORDS_IN_A_BATCH);
        if (!check_batch(check, list_field, &some)) return false;
        checked_record at = {check, NULL, all.owner, {all.up, all.name, some.begin}};
        for (; rule && at.where.index < some.end; at.where.index++) {
            at.record = record_at(&all, at.where.index);
            const char *fault = rule(&at);
            if (fault) return *fault && refuse_record(check, &some, at.where.index, NULL, fault);
        }
    }
    return true;
}

// A part of one of the model's own lists.
typedef struct list_task {
    const field *member;
    record_batch records;
} list_task;

typedef struct validation_plan {
    validator check;
    list tasks;
    uint64_t weight;
    list *pending;  // One for each task, and one for the model itself.
} validation_plan;

// Estimates the work of checking a list, from its bytes and those of the lists in its records.
static uint64_t list_weight(const record_type *type, const record_batch *all) {
    uint64_t weight = (uint64_t)all->end * type->size;
    for (const field *member = type->fields; member < type->end; member++) {
        for (uint32_t i = 0; member->kind == FIELD_LIST && i < all->end; i++) {
            weight += 4ULL * field_count(record_at(all, i), member) * member->child->size;
        }
    }
    return weight;
}

static bool add_list_tasks(job *work, validation_plan *plan, const record_type *type, const void *owner) {
    for (const field *member = type->fields; member < type->end; member++) {
        if (member->kind == FIELD_GROUP && !add_list_tasks(work, plan, member->child, field_at(owner, member)))
            return false;
        if (member->kind != FIELD_LIST) continue;
        record_batch all = whole_list(owner, member, NULL);
        uint64_t weight = list_weight(member->child, &all), parts = MIN(weight / TASK_WEIGHT + 1, all.end);
        plan->weight += weight;
        for (uint64_t part = 0; part < parts; part++) {
            list_task *added = APPEND(&work->scratch, &plan->tasks, list_task);
            if (!added) return false;
            *added = (list_task){member, all};
            added->records.begin = (uint32_t)(all.end * part / parts);
            added->records.end = (uint32_t)(all.end * (part + 1) / parts);
        }
    }
    return true;
}

static bool run_list_task(job *work, void *context, size_t index) {
    const validation_plan *plan = context;
    const list_task *chosen = (const list_task *)plan->tasks.items + index;
    validator check = plan->check;
    check.work = work;
    check.pending = &plan->pending[index];
    return validate_list(&check, chosen->member, chosen->records);
}

static bool run_list_tasks(job *work, validation_plan *plan) {
    if (plan->weight > WEIGHT_WORTH_PRECHECKS) {
        plan->check.prechecks = ingot__make_prechecks(work, plan->check.model, plan->check.region != NULL);
        if (!plan->check.prechecks) return false;
    }
    return parallel_if(plan->weight > TASK_WEIGHT, work, plan->tasks.count, run_list_task, plan);
}

static uint32_t *count_mesh_joints(job *work, const ingot_model *model) {
    uint32_t *counts = NEW_ZEROED(&work->scratch, uint32_t, model->skin_count ? model->mesh_count : 0);
    for (uint32_t m = 0; counts && model->skin_count && m < model->mesh_count; m++) {
        const ingot_mesh *mesh = &model->meshes[m];
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            counts[m] = MAX(counts[m], mesh->primitives[p].skin_joint_count);
        }
    }
    return counts;
}

// So a walk from a scene's roots meets no node twice.
static bool check_scene_roots(job *work, const ingot_model *model) {
    uint32_t *last_scene_of = ingot__job_workspace(work, (uint64_t)model->node_count * sizeof *last_scene_of);
    if (!last_scene_of) return false;
    memset(last_scene_of, 0xff, model->node_count * sizeof *last_scene_of);
    for (record_path where = {NULL, "scenes", 0}; where.index < model->scene_count; where.index++) {
        const ingot_scene *scene = &model->scenes[where.index];
        for (uint32_t i = 0; i < scene->root_count; i++) {
            uint32_t root = scene->roots[i];
            if (model->nodes[root].parent != INGOT_NONE || last_scene_of[root] == where.index)
                return ingot__refuse_model(work, &where, "roots", "a root has a parent, or is listed twice");
            last_scene_of[root] = where.index;
        }
        if (!job_pace(work, 3 * (uint64_t)scene->root_count)) return false;
    }
    return true;
}

bool ingot__check_invariants_in(job *work, const ingot_model *model, const array_region *region) {
    list own_pending = {0};
    validation_plan plan = {.check = {work, model, region, NULL, &own_pending, NULL}};
    field root = {.child = &ingot__model_type, .list = LIST_MODEL};
    if (!validate_list(&plan.check, &root, (record_batch){.records = (const uint8_t *)model, .end = 1})) return false;

    // The model's own lists and arrays are now known to be there.
    plan.check.mesh_joint_counts = count_mesh_joints(work, model);
    if (!plan.check.mesh_joint_counts || !add_list_tasks(work, &plan, &ingot__model_type, model)) return false;
    plan.pending = NEW_ZEROED(&work->scratch, list, plan.tasks.count + 1);
    if (!plan.pending) return false;
    plan.pending[plan.tasks.count] = own_pending;
    return run_list_tasks(work, &plan) &&
           ingot__check_pending_arrays(work, plan.pending, plan.tasks.count + 1, region) &&
           check_scene_roots(work, model) && ingot__check_meshlets(work, model, region);
}

bool ingot__check_invariants(job *work, const ingot_model *model) {
    return ingot__check_invariants_in(work, model, NULL);
}
