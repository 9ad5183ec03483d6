// Finds equal objects for the step `prune`. Once equal arrays are one, an object is spelled out field by field, with
// its arrays as addresses, and looked up by that spelling. Images come first, since that can make textures equal, and
// so on up to meshes.
#include "model/array_set.h"
#include "process/prune.h"

typedef struct merger {
    const pruner *state;
    array_set arrays[3];  // Of values of 1, 2 and 4 bytes, which are aligned differently.
    list_id merged;
    list spelling;       // Of bytes.
    uint32_t *equal_to;  // For each object of that list.
} merger;

static bool share_array(void *context, const visited_field *at) {
    merger *merge = context;
    const void *data = at->member->kind == FIELD_ARRAY ? field_pointer(at->record, at->member) : NULL;
    if (!data) return true;
    array_spec spec = at->member->describe(at->record, at->context);
    if (spec.value_count == 0) return true;
    array_set *set = &merge->arrays[component_bytes(spec.type) / 2];
    data = ingot__intern_array(merge->state->lists.work, set, data, (size_t)array_bytes(spec), false);
    if (data) store_pointer((uint8_t *)at->record + at->member->offset, data);
    return data != NULL;
}

static bool spell_bytes(merger *merge, const void *bytes, size_t size) {
    job *work = merge->state->lists.work;
    list *to = &merge->spelling;
    if (to->count + size > to->capacity && !ingot__list_reserve(&work->scratch, to, 2 * (to->count + size), 1))
        return false;
    memcpy((uint8_t *)to->items + to->count, bytes, size);
    to->count += size;
    return job_pace(work, size);
}

// Programs find meshes and materials by name, so theirs must survive. An image is its bytes, wherever they came from.
static bool is_only_a_label(const visited_field *at) {
    if (at->list == LIST_IMAGES && !((const ingot_image *)at->record)->data) return false;
    bool is_labelled = at->list == LIST_IMAGES || at->list == LIST_SAMPLERS || at->list == LIST_TEXTURES;
    return is_labelled && (strcmp(at->member->name, "name") == 0 || strcmp(at->member->name, "uri") == 0);
}

static bool spell_field(void *context, const visited_field *at) {
    merger *merge = context;
    const field *member = at->member;
    const uint8_t *value = field_at(at->record, member);
    switch (member->kind) {
    case FIELD_TEXT: {
        const char *text = is_only_a_label(at) ? "" : field_pointer(at->record, member);
        return spell_bytes(merge, text, strlen(text) + 1);
    }
    case FIELD_ARRAY: {
        bool is_empty = ingot__holds_default(at->record, member, at->context);
        return spell_bytes(merge, &(uintptr_t){is_empty ? 0 : (uintptr_t)field_pointer(at->record, member)},
                           sizeof(uintptr_t));
    }
    case FIELD_LIST: return spell_bytes(merge, &(uint32_t){field_count(at->record, member)}, sizeof(uint32_t));
    case FIELD_GROUP: return true;  // Bounds, which follow from the rest.
    case FIELD_FLAG: return spell_bytes(merge, value, sizeof(bool));
    case FIELD_SIZE: return spell_bytes(merge, value, sizeof(size_t));
    case FIELD_TOTAL:
    case FIELD_DOUBLES: return spell_bytes(merge, value, sizeof(double) * MAX(member->lanes, 1U));
    default: return spell_bytes(merge, value, sizeof(float) * MAX(member->lanes, 1U));
    }
}

static uint32_t mark_as_unique(void *context, list_id id, uint32_t index) {
    merger *merge = context;
    if (id == merge->merged) merge->equal_to[index] = index;
    return index;
}

// Those that a clip animates, those with annotations and the defaults differ in more than their fields.
static bool mark_unique_objects(merger *merge) {
    const model_lists *lists = &merge->state->lists;
    const ingot_model *model = lists->model;
    for (uint32_t i = 0; i < model->annotation_count; i++) {
        annotated_object within = ingot__annotated_object(lists, model->annotations[i].pointer);
        mark_as_unique(merge, within.list, within.index);
    }
    if (model->default_material != INGOT_NONE) mark_as_unique(merge, LIST_MATERIALS, model->default_material);
    if (model->default_sampler != INGOT_NONE) mark_as_unique(merge, LIST_SAMPLERS, model->default_sampler);
    for (uint32_t i = 0; merge->merged == LIST_MATERIALS && i < model->clip_count; i++) {
        if (!ingot__map_indices(lists, LIST_CLIPS, i, mark_as_unique, merge)) return false;
    }
    return true;
}

static uint32_t first_equal_object(void *context, list_id id, uint32_t index) {
    const merger *merge = context;
    return id == merge->merged ? merge->equal_to[index] : index;
}

static bool merge_list(merger *merge, list_id id) {
    const model_lists *lists = &merge->state->lists;
    uint32_t count = object_total(lists, id), repeats = 0, spared = 0;
    if (count < 2) return true;
    merge->merged = id;
    merge->equal_to = NEW(&lists->work->scratch, uint32_t, count);
    if (!merge->equal_to) return false;
    memset(merge->equal_to, 0xff, count * sizeof *merge->equal_to);
    if (!mark_unique_objects(merge)) return false;
    table seen = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!ingot__visit_fields(lists, id, i, share_array, merge)) return false;
        if (merge->equal_to[i] == i) continue;
        merge->spelling.count = 0;
        if (!ingot__visit_fields(lists, id, i, spell_field, merge)) return false;
        uint32_t *first =
            ingot__table_entry(&lists->work->scratch, &seen, merge->spelling.items, merge->spelling.count);
        if (!first) return false;
        bool is_pinned = *first < merge->state->pinned[id];
        if (*first == INGOT_NONE || is_pinned) *first = i;
        merge->equal_to[i] = *first;
        spared += is_pinned;
        repeats += *first != i;
    }
    ingot__note_pinned(merge->state, id, spared);
    return repeats == 0 || ingot__map_indices(lists, LIST_MODEL, 0, first_equal_object, merge);
}

bool ingot__merge_equal_objects(const pruner *state) {
    static const list_id order[] = {LIST_IMAGES, LIST_SAMPLERS, LIST_TEXTURES, LIST_MATERIALS, LIST_MESHES};
    merger merge = {.state = state};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (!merge_list(&merge, order[i])) return false;
    }
    return true;
}
