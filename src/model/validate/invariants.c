// Records are checked a batch at a time and a field at a time, so that the table of fields costs little to follow.
// The recursion is as deep as that table, whatever the input.
#include "model/validate/invariants.h"

#include "base/text.h"
#include "base/vector.h"
#include "model/validate/relations.h"

enum {
    BATCH_SIZE = THRESHOLD(64, 2),
    WEIGHT_WORTH_SCREENS = THRESHOLD(1 << 15, 0),
    TASK_WEIGHT = THRESHOLD(1 << 18, 256)
};

// Some neighbouring records of one list.
typedef struct batch {
    const uint8_t *records;  // The list's first, or a group within it.
    size_t stride;
    uint32_t begin, end;
    const void *owner;
    const char *name;  // NULL for the model itself.
    const record_path *up;
} batch;

static const uint8_t *record_at(const batch *some, uint32_t index) {
    return some->records + index * some->stride;
}

static COLD bool refuse(const inspection *check, const batch *some, uint32_t index, const char *member,
                        const char *fault) {
    record_path where = {some->up, some->name, index};
    return ingot__refuse_model(check->work, some->name ? &where : NULL, member, fault);
}

static bool check_floats(const inspection *check, const batch *some, const field *member) {
    for (uint32_t i = some->begin; i < some->end; i++) {
        const float *values = (const void *)field_at(record_at(some, i), member);
        for (size_t lane = 0; lane < member->lanes; lane++) {
            if (!is_finite(values[lane])) return refuse(check, some, i, member->name, "a number is not finite");
        }
    }
    return true;
}

static bool check_indices(const inspection *check, const batch *some, const field *member) {
    // One more than INGOT_NONE is 0.
    uint32_t shift = member->traits & MAY_BE_ABSENT ? 1 : 0;
    uint64_t limit = (uint64_t)field_count(check->model, member) + shift;
    for (uint32_t i = some->begin; i < some->end; i++) {
        uint32_t shifted = load_u32(field_at(record_at(some, i), member)) + shift;
        if (shifted >= limit) return refuse(check, some, i, member->name, "an index is out of range");
    }
    return true;
}

static bool check_enums(const inspection *check, const batch *some, const field *member) {
    for (uint32_t i = some->begin; i < some->end; i++) {
        if (!ingot__find_enum_name(member->enum_names, load_u32(field_at(record_at(some, i), member)))) {
            return refuse(check, some, i, member->name, "a value is none of its enumeration");
        }
    }
    return true;
}

static bool check_flags(const inspection *check, const batch *some, const field *member) {
    for (uint32_t i = some->begin; i < some->end; i++) {
        if (*field_at(record_at(some, i), member) > 1)
            return refuse(check, some, i, member->name, "a flag is not 0 or 1");
    }
    return true;
}

static bool check_doubles(const inspection *check, const batch *some, const field *member) {
    for (uint32_t i = some->begin; i < some->end; i++) {
        const double *values = (const void *)field_at(record_at(some, i), member);
        for (size_t lane = 0; lane < member->lanes; lane++) {
            if (!(fabs(values[lane]) <= DBL_MAX)) return refuse(check, some, i, member->name, "a number is not finite");
        }
    }
    return true;
}

static bool check_texts(const inspection *check, const batch *some, const field *member) {
    for (uint32_t i = some->begin; i < some->end; i++) {
        const char *text = field_pointer(record_at(some, i), member);
        if (!text || (*text && !ingot__utf8_is_valid(text, strlen(text)))) {
            return refuse(check, some, i, member->name, "a string is NULL or not UTF-8");
        }
    }
    return true;
}

static bool check_arrays(const inspection *check, const batch *some, const field *member) {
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
        if (!array.data) return refuse(check, some, where.index, member->name, "an array is missing");
        const array_region *region = check->region;
        if (region &&
            !span_fits((uintptr_t)array.data - (uintptr_t)region->bytes, array_bytes(array.spec), region->size)) {
            return refuse(check, some, where.index, member->name, "an array runs past the end of the data");
        }
        if (!ingot__check_array(check->work, check->pending, &array)) return false;
    }
    return true;
}

static bool check_list(const inspection *check, const field *list_field, batch all);

static batch whole_list(const void *owner, const field *member, const record_path *up) {
    return (batch){
        field_pointer(owner, member), member->child->size, 0, field_count(owner, member), owner, member->name, up};
}

static bool check_lists(const inspection *check, const batch *some, const field *member) {
    for (record_path where = {some->up, some->name, some->begin}; where.index < some->end; where.index++) {
        const uint8_t *record = record_at(some, where.index);
        if (!field_count(record, member)) continue;
        if (!field_pointer(record, member)) return refuse(check, some, where.index, member->name, "a list is missing");
        // The model's own lists are cut into tasks.
        if (some->name && !check_list(check, member, whole_list(record, member, &where))) return false;
    }
    return true;
}

static bool check_fields(const inspection *check, const record_type *type, const batch *some);

static bool check_field(const inspection *check, const field *member, const batch *some) {
    switch (member->kind) {
    case FIELD_NUMBER:
    case FIELD_TOTAL:
    case FIELD_SIZE: return true;
    case FIELD_FLAG: return check_flags(check, some, member);
    case FIELD_ENUM: return check_enums(check, some, member);
    case FIELD_INDEX: return check_indices(check, some, member);
    case FIELD_FLOATS: return check_floats(check, some, member);
    case FIELD_DOUBLES: return check_doubles(check, some, member);
    case FIELD_TEXT: return check->region || check_texts(check, some, member);
    case FIELD_ARRAY: return member->traits & ALIAS || check_arrays(check, some, member);
    case FIELD_LIST: return check_lists(check, some, member);
    case FIELD_GROUP: break;
    }
    batch groups = *some;
    groups.records += member->offset;
    return check_fields(check, member->child, &groups);
}

static bool check_fields(const inspection *check, const record_type *type, const batch *some) {
    for (const field *member = type->fields; member < type->end; member++) {
        if (!check_field(check, member, some)) return false;
    }
    return true;
}

static bool check_batch(const inspection *check, const field *list_field, const batch *some) {
    const screen *quick = check->screens ? &check->screens[list_field->list] : NULL;
    if (!quick || !quick->ranges ||
        !ingot__screen_passes(quick, record_at(some, some->begin), some->end - some->begin)) {
        return check_fields(check, list_field->child, some);
    }
    for (size_t i = 0; i < quick->other_count; i++) {
        if (!check_field(check, quick->others[i], some)) return false;
    }
    return true;
}

static bool check_list(const inspection *check, const field *list_field, batch all) {
    relation rule = ingot__relation_of((list_id)list_field->list);
    for (batch some = all; some.begin < all.end; some.begin = some.end) {
        some.end = some.begin + MIN(all.end - some.begin, BATCH_SIZE);
        if (!check_batch(check, list_field, &some)) return false;
        for (record_path where = {all.up, all.name, some.begin}; rule && where.index < some.end; where.index++) {
            const char *fault = rule(check, all.records, &where, all.owner);
            if (fault) return *fault && refuse(check, &some, where.index, NULL, fault);
        }
    }
    return true;
}

// A part of one of the model's own lists.
typedef struct task {
    const field *member;
    batch records;
} task;

typedef struct agenda {
    inspection check;
    list tasks;
    uint64_t weight;
    list *pending;  // One for each task, and one for the model itself.
} agenda;

// The bytes of a list and of the lists in its records, which stand for the work of checking them.
static uint64_t weigh(const record_type *type, const batch *all) {
    uint64_t weight = (uint64_t)all->end * type->size;
    for (const field *member = type->fields; member < type->end; member++) {
        for (uint32_t i = 0; member->kind == FIELD_LIST && i < all->end; i++) {
            weight += 4ULL * field_count(record_at(all, i), member) * member->child->size;
        }
    }
    return weight;
}

static bool add_tasks(job *work, agenda *plan, const record_type *type, const void *owner) {
    for (const field *member = type->fields; member < type->end; member++) {
        if (member->kind == FIELD_GROUP && !add_tasks(work, plan, member->child, field_at(owner, member))) return false;
        if (member->kind != FIELD_LIST) continue;
        batch all = whole_list(owner, member, NULL);
        uint64_t weight = weigh(member->child, &all), parts = MIN(weight / TASK_WEIGHT + 1, all.end);
        plan->weight += weight;
        for (uint64_t part = 0; part < parts; part++) {
            task *added = APPEND(&work->scratch, &plan->tasks, task);
            if (!added) return false;
            *added = (task){member, all};
            added->records.begin = (uint32_t)(all.end * part / parts);
            added->records.end = (uint32_t)(all.end * (part + 1) / parts);
        }
    }
    return true;
}

static bool run_task(job *work, void *context, size_t index) {
    const agenda *plan = context;
    const task *chosen = (const task *)plan->tasks.items + index;
    inspection check = plan->check;
    check.work = work;
    check.pending = &plan->pending[index];
    return check_list(&check, chosen->member, chosen->records);
}

static bool run_tasks(job *work, agenda *plan) {
    if (plan->weight > WEIGHT_WORTH_SCREENS) {
        plan->check.screens = ingot__make_screens(work, plan->check.model, plan->check.region != NULL);
        if (!plan->check.screens) return false;
    }
    if (plan->weight > TASK_WEIGHT) return ingot__parallel(work, plan->tasks.count, run_task, plan);
    for (size_t i = 0; i < plan->tasks.count; i++) {
        if (!run_task(work, plan, i)) return false;
    }
    return true;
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

bool ingot__check_invariants_in(job *work, const ingot_model *model, const array_region *region) {
    list own_pending = {0};
    agenda plan = {.check = {work, model, region, NULL, &own_pending, NULL}};
    field root = {.child = &ingot__model_type, .list = LIST_MODEL};
    if (!check_list(&plan.check, &root, (batch){.records = (const uint8_t *)model, .end = 1})) return false;

    plan.check.mesh_joint_counts = count_mesh_joints(work, model);
    if (!plan.check.mesh_joint_counts || !add_tasks(work, &plan, &ingot__model_type, model)) return false;
    plan.pending = NEW_ZEROED(&work->scratch, list, plan.tasks.count + 1);
    if (!plan.pending) return false;
    plan.pending[plan.tasks.count] = own_pending;
    return run_tasks(work, &plan) && ingot__check_pending_arrays(work, plan.pending, plan.tasks.count + 1, region);
}

bool ingot__check_invariants(job *work, const ingot_model *model) {
    return ingot__check_invariants_in(work, model, NULL);
}
