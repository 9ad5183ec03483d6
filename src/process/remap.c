// Walks the field table to reach every index in a model. Dropping objects closes the gaps in their lists first, and
// then renumbers what is left in one such walk.
#include "process/remap.h"

#include <stdio.h>
#include <stdlib.h>

#include "model/derive.h"
#include "model/schema/channel_table.h"

void ingot__model_lists_start(model_lists *lists, const model_builder *builder) {
    *lists = (model_lists){.work = builder->work, .model = builder->model};
    ingot__find_lists(lists->fields);
    for (const field *member = ingot__model_type.fields; member < ingot__model_type.end; member++) {
        if (member->kind == FIELD_LIST) lists->by_count[member->count_offset / sizeof(uint32_t)] = member->list;
    }
}

typedef struct field_walk {
    const model_lists *lists;
    field_visitor visit;
    void *context;
} field_walk;

static bool visit_record(const field_walk *walk, list_id id, void *record, const void *owner);

static bool visit_list(const field_walk *walk, const visited_field *at) {
    const field *member = at->member;
    uint8_t *items = WRITABLE(uint8_t, field_pointer(at->record, member));
    size_t size = member->child->size, count = field_count(at->record, member);
    bool is_owned = at->list == LIST_MODEL || member->list == LIST_PRIMITIVES || member->list == LIST_CHANNELS;
    for (size_t i = 0; i < count; i++) {
        if (is_owned) {
            if (!visit_record(walk, member->list, items + i * size, at->record)) return false;
            continue;
        }
        alignas(MEMORY_ALIGNMENT) uint8_t trial[128];
        assert(size <= sizeof trial);
        if (!visit_record(walk, member->list, memcpy(trial, items + i * size, size), at->record)) return false;
        if (memcmp(trial, items + i * size, size) == 0) continue;
        items = ingot__arena_copy(&walk->lists->work->result, items, count, size);
        if (!items) return false;
        memcpy(items + i * size, trial, size);
        store_pointer((uint8_t *)at->record + member->offset, items);
        is_owned = true;
    }
    return true;
}

// The recursion is as deep as the table of fields, whatever the input.
static bool visit_record(const field_walk *walk, list_id id, void *record, const void *owner) {
    const record_type *type = walk->lists->fields[id]->child;
    visited_field at = {record, type->fields, id, {walk->lists->model, owner}};
    for (; at.member < type->end; at.member++) {
        if (!walk->visit(walk->context, &at)) return false;
        if (at.member->kind == FIELD_LIST && !visit_list(walk, &at)) return false;
    }
    return job_pace(walk->lists->work, 50);
}

bool ingot__visit_fields(const model_lists *lists, list_id id, uint32_t index, field_visitor visit, void *context) {
    return visit_record(&(field_walk){lists, visit, context}, id, object_in(lists, id, index), lists->model);
}

typedef struct index_walk {
    const model_lists *lists;
    index_mapper map;
    void *context;
} index_walk;

// The list that a field's values are indices into, or LIST_MODEL.
static list_id list_indexed_by(const model_lists *lists, const visited_field *at) {
    static const list_id owners[] = {[OWNER_NODE] = LIST_NODES,
                                     [OWNER_MATERIAL] = LIST_MATERIALS,
                                     [OWNER_SLOT] = LIST_MATERIALS,
                                     [OWNER_CAMERA] = LIST_CAMERAS,
                                     [OWNER_LIGHT] = LIST_LIGHTS};
    const field *member = at->member;
    if (at->list == LIST_CHANNELS && member->offset == offsetof(ingot_channel, object))
        return owners[ingot__properties[((const ingot_channel *)at->record)->property].owner];
    if (at->list == LIST_NODES && member->offset == offsetof(ingot_node, source_index)) return LIST_MODEL;
    if (member->kind != FIELD_INDEX && member->kind != FIELD_ARRAY) return LIST_MODEL;
    return lists->by_count[member->count_offset / sizeof(uint32_t)];
}

static bool map_index_array(const index_walk *walk, const visited_field *at, list_id id) {
    const uint32_t *old = field_pointer(at->record, at->member);
    uint64_t count = at->member->describe(at->record, at->context).value_count;
    uint32_t *copy = NULL;
    for (size_t i = 0; i < count; i++) {
        uint32_t index = walk->map(walk->context, id, old[i]);
        if (index == old[i]) continue;
        if (!copy) copy = NEW_COPY(&walk->lists->work->result, uint32_t, old, count);
        if (!copy) return false;
        copy[i] = index;
    }
    if (copy) store_pointer((uint8_t *)at->record + at->member->offset, copy);
    return job_pace(walk->lists->work, 5 * count);
}

static bool map_index_field(void *context, const visited_field *at) {
    const index_walk *walk = context;
    list_id id = list_indexed_by(walk->lists, at);
    if (id == LIST_MODEL) return true;
    if (at->member->kind == FIELD_ARRAY) return map_index_array(walk, at, id);
    uint32_t index = load_u32(field_at(at->record, at->member));
    if (index != INGOT_NONE) index = walk->map(walk->context, id, index);
    memcpy((uint8_t *)at->record + at->member->offset, &index, sizeof index);
    return true;
}

bool ingot__map_indices(const model_lists *lists, list_id id, uint32_t index, index_mapper map, void *context) {
    return ingot__visit_fields(lists, id, index, map_index_field, &(index_walk){lists, map, context});
}

annotated_object ingot__annotated_object(const model_lists *lists, const char *pointer) {
    static const struct {
        const char *prefix;
        list_id list;
    } places[] = {{"/nodes/", LIST_NODES},         {"/meshes/", LIST_MESHES},
                  {"/materials/", LIST_MATERIALS}, {"/textures/", LIST_TEXTURES},
                  {"/samplers/", LIST_SAMPLERS},   {"/images/", LIST_IMAGES},
                  {"/skins/", LIST_SKINS},         {"/animations/", LIST_CLIPS},
                  {"/cameras/", LIST_CAMERAS},     {"/extensions/KHR_lights_punctual/lights/", LIST_LIGHTS}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        size_t length = strlen(places[i].prefix);
        if (strncmp(pointer, places[i].prefix, length) != 0) continue;
        char *rest;
        unsigned long long index = strtoull(pointer + length, &rest, 10);
        if (rest > pointer + length && index < object_total(lists, places[i].list))
            return (annotated_object){places[i].list, (uint32_t)index, places[i].prefix, rest};
    }
    return (annotated_object){LIST_MODEL, 0, "", pointer};
}

typedef struct object_numbers {
    uint32_t *new_index[LIST_COUNT];  // NULL for a list that stays as it is.
    uint32_t *new_source_index;       // Likewise, for nodes in the order of the file.
} object_numbers;

static uint32_t new_index_of(void *context, list_id id, uint32_t index) {
    const uint32_t *new_index = ((const object_numbers *)context)->new_index[id];
    return new_index ? new_index[index] : index;
}

// Besides their indices, nodes have their places in the file and the ends of their subtrees.
static bool renumber_kept_nodes(const model_lists *lists, object_numbers *numbers, const bool *is_kept) {
    ingot_model *model = lists->model;
    ingot_node *nodes = WRITABLE(ingot_node, model->nodes);
    uint32_t count = model->node_count, *kept_before = NEW(&lists->work->scratch, uint32_t, (uint64_t)count + 1);
    uint32_t *from_source = NEW(&lists->work->result, uint32_t, count);
    numbers->new_source_index = NEW(&lists->work->scratch, uint32_t, count);
    if (!kept_before || !from_source || !numbers->new_source_index) return false;
    kept_before[0] = 0;
    for (uint32_t i = 0; i < count; i++) kept_before[i + 1] = kept_before[i] + is_kept[i];
    for (uint32_t source = 0, next = 0; source < count; source++) {
        uint32_t i = model->node_from_source[source];
        numbers->new_source_index[source] = is_kept[i] ? next : INGOT_NONE;
        if (!is_kept[i]) continue;
        nodes[i].source_index = next;
        nodes[i].subtree_end = kept_before[nodes[i].subtree_end];
        from_source[next++] = kept_before[i];
    }
    model->node_from_source = from_source;
    return true;
}

static bool move_annotations(const model_lists *lists, object_numbers *numbers) {
    ingot_model *model = lists->model;
    ingot_annotation *annotations = WRITABLE(ingot_annotation, model->annotations);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < model->annotation_count; i++) {
        annotated_object within = ingot__annotated_object(lists, annotations[i].pointer);
        uint32_t index = within.list == LIST_NODES && numbers->new_source_index
                             ? numbers->new_source_index[within.index]
                             : new_index_of(numbers, within.list, within.index);
        if (index == INGOT_NONE) continue;
        if (index != within.index) {
            size_t capacity = strlen(annotations[i].pointer) + 1;  // An index can only shrink.
            char *pointer = NEW(&lists->work->result, char, capacity);
            if (!pointer) return false;
            (void)snprintf(pointer, capacity, "%s%u%s", within.prefix, (unsigned)index, within.rest);
            annotations[i].pointer = pointer;
        }
        annotations[kept++] = annotations[i];
    }
    model->annotation_count = kept;
    return true;
}

static void close_list_gaps(const model_lists *lists, list_id id, const uint32_t *new_index) {
    uint32_t kept = 0;
    for (uint32_t i = 0, count = object_total(lists, id); i < count; i++) {
        if (new_index[i] != INGOT_NONE)
            memmove(object_in(lists, id, kept++), object_in(lists, id, i), lists->fields[id]->child->size);
    }
    memcpy((uint8_t *)lists->model + lists->fields[id]->count_offset, &kept, sizeof kept);
}

static void close_primitive_gaps(ingot_model *model) {
    model->primitive_count = 0;
    for (const ingot_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (uint32_t i = 0; i < mesh->primitive_count; i++)
            WRITABLE(ingot_primitive, model->primitives)[model->primitive_count++] = mesh->primitives[i];
    }
    ingot__link_primitives(model);
}

bool ingot__keep_objects(const model_lists *lists, bool *const is_kept[LIST_COUNT]) {
    object_numbers numbers = {0};
    bool drops_any = false;
    for (list_id id = LIST_MODEL; id < LIST_COUNT; id++) {
        uint32_t count = is_kept[id] ? object_total(lists, id) : 0;
        if (count == 0 || !memchr(is_kept[id], false, count)) continue;
        uint32_t *new_index = numbers.new_index[id] = NEW(&lists->work->scratch, uint32_t, count);
        if (!new_index) return false;
        for (uint32_t i = 0, next = 0; i < count; i++) new_index[i] = is_kept[id][i] ? next++ : INGOT_NONE;
        drops_any = true;
    }
    if (!drops_any) return true;
    if (numbers.new_index[LIST_NODES] && !renumber_kept_nodes(lists, &numbers, is_kept[LIST_NODES])) return false;
    if (!move_annotations(lists, &numbers)) return false;
    for (list_id id = LIST_MODEL; id < LIST_COUNT; id++) {
        if (numbers.new_index[id]) close_list_gaps(lists, id, numbers.new_index[id]);
    }
    if (numbers.new_index[LIST_MESHES]) close_primitive_gaps(lists->model);
    if (numbers.new_index[LIST_NODES] || numbers.new_index[LIST_MESHES])
        lists->model->instance_count = lists->model->group_count = 0;
    return ingot__map_indices(lists, LIST_MODEL, 0, new_index_of, &numbers);
}
