// Opens an artifact. Arrays and strings are used where they lie, and each stored record is expanded into its struct by
// a list of copy steps made from the field table. Fields that an older file lacks get their defaults, and those that a
// newer one adds are skipped. The model is then verified like any other.
//
// The file passes through the cache once: a block is expanded or checked right after its checksum is worked out, and
// the checksums are compared at the end. So nothing here relies on them, which anyone could forge anyway.
//
// A compressed artifact has its checksums compared first, and is then unpacked into what a plain one holds.
#include "artifact/read.h"

#include <assert.h>

#include "artifact/packed_records.h"
#include "artifact/pieces.h"
#include "base/table.h"
#include "base/text.h"
#include "ingot/extras.h"
#include "model/derive.h"
#include "model/validate/model_limits.h"

enum {
    MOST_COPY_STEPS = 256,  // Depends on the field table alone, never on the file.
    RECORD_BYTES_WORTH_THREADS = THRESHOLD(1 << 19, 0)
};

// Brings one reference from a stored record to its struct, or as FIELD_NUMBER a run of plain fields.
typedef struct copy_step {
    field_kind kind;
    uint16_t from, to;
    uint16_t size;      // Of a run.
    uint16_t count_to;  // For a list, as is `list`.
    uint8_t list;
    bool holds_json;
} copy_step;

// All records of one list_id.
typedef struct record_list {
    const section *stored;
    const record_type *type;
    const field *first_absent;  // The stored records end before this field, or it is type->end.
    uint8_t *records;
} record_list;

typedef struct artifact_reader {
    artifact file;
    const section *strings, *data;
    array_region region;
    record_list lists[LIST_COUNT];
    bool vectors, is_compressed;
} artifact_reader;

typedef struct copy_plan {
    copy_step steps[MOST_COPY_STEPS];
    size_t count;
    size_t stored_size;
} copy_plan;

static void add_copy_steps(copy_plan *plan, const field *member, const field *end, size_t base) {
    for (; member < end; member++) {
        if (member->kind == FIELD_GROUP) {
            add_copy_steps(plan, member->child->fields, member->child->end, base + member->offset);
            continue;
        }
        bool is_plain = member->kind < FIELD_TEXT && member->kind != FIELD_SIZE;
        copy_step next = {is_plain ? FIELD_NUMBER : member->kind,
                          (uint16_t)plan->stored_size,
                          (uint16_t)(base + member->offset),
                          (uint16_t)ingot__stored_field_size(member),
                          (uint16_t)(base + member->count_offset),
                          member->list,
                          member->traits & HOLDS_JSON};
        plan->stored_size += next.size;
        copy_step *last = plan->count ? &plan->steps[plan->count - 1] : NULL;
        if (is_plain && last && last->kind == FIELD_NUMBER && last->to + last->size == next.to) {
            last->size += next.size;
        } else {
            assert(plan->count < MOST_COPY_STEPS);
            plan->steps[plan->count++] = next;
        }
    }
}

// Each list starts where that of the record before ends, so the lists form a tree and a walk over it is linear.
static bool expand_list(const artifact_reader *from, const copy_step *step, const section *own, size_t index,
                        uint8_t *record) {
    const uint8_t *stored = own->bytes + index * own->entry.record_size + step->from;
    const uint8_t *before = index ? stored - own->entry.record_size : NULL;
    const record_list *children = &from->lists[step->list];
    uint32_t first = load_u32(stored), count = load_u32(stored + 4);
    if (first != (before ? (uint64_t)load_u32(before) + load_u32(before + 4) : 0)) return false;
    if (!span_fits(first, count, children->stored->entry.count)) return false;
    store_pointer(record + step->to, count ? children->records + first * children->type->size : NULL);
    memcpy(record + step->count_to, &count, sizeof count);
    return true;
}

// Returns NULL, or what is wrong with the stored record.
static const char *expand_record(const artifact_reader *from, const copy_plan *plan, const record_list *own,
                                 size_t index) {
    const uint8_t *stored = own->stored->bytes + index * own->stored->entry.record_size;
    uint8_t *record = own->records + index * own->type->size;
    for (const copy_step *step = plan->steps, *end = step + plan->count; step < end; step++) {
        const uint8_t *at = stored + step->from;
        if (step->kind == FIELD_TEXT) {
            uint32_t offset = load_u32(at);
            if (offset >= from->strings->entry.count || (offset && from->strings->bytes[offset - 1])) {
                return "a reference leads to the start of no string";
            }
            store_pointer(record + step->to, from->strings->bytes + offset);
        } else if (step->kind == FIELD_NUMBER) {
            memcpy(record + step->to, at, step->size);
        } else if (step->kind == FIELD_ARRAY) {
            uint64_t offset = load_u64(at);
            const uint8_t *array = array_at_offset(&from->region, offset);
            if (!array && offset != NO_ARRAY) return "an array does not start within its section";
            store_pointer(record + step->to, array);
        } else if (step->kind == FIELD_SIZE) {
            size_t size = (size_t)MIN(load_u64(at), SIZE_MAX);
            memcpy(record + step->to, &size, sizeof size);
        } else if (!expand_list(from, step, own->stored, index, record)) {
            return "a list does not follow the one before it";
        }
    }
    for (const field *member = own->first_absent; member < own->type->end; member++) ingot__set_default(record, member);
    return NULL;
}

// Writers copy such texts into their own JSON. One that many of the records share is read once.
static bool check_json_texts(job *work, const record_list *own, const copy_step *step, size_t first, size_t end) {
    table checked = {0};
    for (size_t i = first; i < end; i++) {
        const char *text;
        memcpy((void *)&text, own->records + i * own->type->size + step->to, sizeof text);
        if (LIKELY(!*text)) continue;
        uint32_t *seen = ingot__table_entry(&work->scratch, &checked, (void *)&text, sizeof text);
        if (!seen) return false;
        if (*seen != INGOT_NONE) continue;
        *seen = 0;
        ingot_json value = ingot_extras_find(text, "");
        if (value.type == INGOT_JSON_ABSENT) return ingot__refuse_malformed(work, "extras or extensions are not JSON");
        if (!job_pace(work, 20 + 2 * (uint64_t)(value.limit - text))) return false;
    }
    return true;
}

// The first record that starts in a block, or after it.
static size_t first_record_from(const section *part, size_t number) {
    uint64_t size = part->entry.record_size;
    return (size_t)MIN(((uint64_t)number * CHECKSUM_BLOCK_SIZE + size - 1) / size, part->entry.count);
}

// `index` counts the blocks of all sections but the data.
static bool read_section_block(job *work, void *context, size_t index) {
    const artifact_reader *from = context;
    const section *part = from->file.sections;
    for (; part == from->data || index >= part->block_count; part++)
        index -= part == from->data ? 0 : part->block_count;
    if (!from->is_compressed) ingot__checksum_block(&from->file, part, index, work->vectors);
    if (part->entry.id >= LIST_COUNT || !part->entry.count) return true;

    const record_list *own = &from->lists[part->entry.id];
    copy_plan plan;
    plan.count = plan.stored_size = 0;
    add_copy_steps(&plan, own->type->fields, own->first_absent, 0);
    assert(plan.stored_size <= part->entry.record_size);
    size_t first = first_record_from(part, index), end = first_record_from(part, index + 1);
    for (size_t i = first; i < end; i++) {
        const char *fault = expand_record(from, &plan, own, i);
        if (UNLIKELY(fault)) return ingot__refuse_malformed(work, fault);
    }
    for (const copy_step *step = plan.steps; step < plan.steps + plan.count; step++) {
        if (step->holds_json && !check_json_texts(work, own, step, first, end)) return false;
    }
    return true;
}

static bool read_section_blocks(job *work, artifact_reader *from) {
    size_t count = from->file.block_count - from->data->block_count;
    uint64_t size = 0;
    for (const section *part = from->file.sections; part < from->file.sections + from->file.header.section_count;
         part++)
        size += part == from->data || !part->block_count ? 0 : part->size;
    return parallel_if(size > RECORD_BYTES_WORTH_THREADS, work, count, read_section_block, from);
}

// The first field that stored records of this size lack. NULL if they are empty or end within a field.
static const field *first_absent_field(const record_type *type, size_t record_size) {
    const field *member = type->fields;
    size_t size = 0;
    while (member < type->end && size < record_size) size += ingot__stored_field_size(member++);
    return size && size <= record_size ? member : NULL;
}

static bool make_room_for_lists(model_builder *builder, artifact_reader *from) {
    job *work = builder->work;
    const field *fields[LIST_COUNT];
    ingot__find_lists(fields);
    uint64_t sizes[LIST_COUNT], total = 0;
    for (uint32_t id = 0; id < LIST_COUNT; id++) {
        record_list *each = &from->lists[id];
        *each =
            (record_list){ingot__artifact_section(&from->file, id), fields[id]->child, NULL, (uint8_t *)builder->model};
        const section_entry *entry = &each->stored->entry;
        if (entry->count) each->first_absent = first_absent_field(each->type, entry->record_size);
        if (entry->count >= INGOT_NONE || (id == LIST_MODEL && entry->count != 1) ||
            (entry->count && !each->first_absent)) {
            return ingot__refuse_malformed(work, "a section's records are of the wrong size or number");
        }
        sizes[id] = (entry->count * each->type->size + MEMORY_ALIGNMENT - 1) / MEMORY_ALIGNMENT * MEMORY_ALIGNMENT;
        total += id == LIST_MODEL ? 0 : sizes[id];
    }
    uint8_t *memory = NEW(&work->result, uint8_t, total);
    for (uint32_t id = LIST_MODEL + 1; memory && id < LIST_COUNT; id++) {
        from->lists[id].records = memory;
        memory += sizes[id];
    }
    return memory != NULL;
}

static bool is_terminated(const section *part) {
    return part->entry.record_size == 1 && part->entry.count > 0 && part->bytes[part->entry.count - 1] == '\0';
}

static bool find_texts(model_builder *builder, artifact_reader *from) {
    from->strings = ingot__artifact_section(&from->file, SECTION_STRINGS);
    if (!is_terminated(from->strings) ||
        !ingot__utf8_is_valid((const char *)from->strings->bytes, (size_t)from->strings->entry.count)) {
        return ingot__refuse_malformed(builder->work, "its strings are not terminated UTF-8");
    }
    const section *options = ingot__artifact_section(&from->file, SECTION_OPTIONS);
    builder->recorded_options = options->entry.count ? (const char *)options->bytes : NULL;
    return !options->entry.count || is_terminated(options) ||
           ingot__refuse_malformed(builder->work, "its options do not end");
}

static void checksum_data_block(void *context, size_t number) {
    const artifact_reader *from = context;
    ingot__checksum_block(&from->file, from->data, number, from->vectors);
}

static bool unpack_artifact(model_builder *builder, artifact_reader *from) {
    job *work = builder->work;
    from->region.visit = NULL;
    return ingot__job_stage(work, "decode") && ingot__unpack_records(work, &from->file) &&
           ingot__unpack_arrays(work, &from->region, &from->file, &builder->limits);
}

static bool read_stored_model(model_builder *builder, artifact_reader *from) {
    job *work = builder->work;
    from->data = ingot__artifact_section(&from->file, SECTION_DATA);
    from->region = (array_region){from->data->bytes, from->data->size, checksum_data_block, .context = from};
    if (!find_texts(builder, from)) return false;
    if (from->is_compressed && !unpack_artifact(builder, from)) return false;
    if (!make_room_for_lists(builder, from)) return false;
    if (!read_section_blocks(work, from)) return false;

    const record_list *primitives = &from->lists[LIST_PRIMITIVES];
    builder->model->primitive_count = (uint32_t)primitives->stored->entry.count;
    builder->model->primitives = builder->model->primitive_count ? (const void *)primitives->records : NULL;
    if (from->is_compressed) ingot__restore_derived_fields(builder->model, &from->region);
    return ingot__job_stage(work, "verify") && ingot__check_invariants_in(work, builder->model, &from->region);
}

static bool read_intact_model(model_builder *builder, artifact_reader *from) {
    job *work = builder->work;
    const artifact *file = &from->file;
    if (from->is_compressed)
        return ingot__checksum_all_blocks(work, file) && ingot__compare_checksums(work, file) &&
               read_stored_model(builder, from);
    if (read_stored_model(builder, from)) return ingot__compare_checksums(work, file);
    // Damage is the likelier cause, and the more useful one to name.
    if (work->error->code == INGOT_ERROR_INVALID && ingot__checksum_all_blocks(work, file))
        (void)ingot__compare_checksums(work, file);
    return false;
}

static bool set_identity(model_builder *builder, const artifact_header *header) {
    ingot_identity *identity = NEW(&builder->work->result, ingot_identity, 1);
    if (!identity) return false;
    *identity = ingot__identity_of(header);
    builder->model->identity = identity;
    return true;
}

bool ingot__is_artifact(const uint8_t *head, size_t size) {
    return size >= 2 && memcmp(head, ARTIFACT_MAGIC, MIN(size, MAGIC_SIZE)) == 0;
}

bool ingot__read_artifact(model_builder *builder, input *file) {
    job *work = builder->work;
    if (!ingot__job_stage(work, "open")) return false;
    const uint8_t *bytes = ingot__input_keep(work, file, 0, file->size);
    if (bytes && !is_aligned(bytes, ARRAY_ALIGNMENT)) bytes = NEW_COPY(&work->result, uint8_t, bytes, file->size);
    artifact_reader from = {.vectors = work->vectors};
    if (!bytes || !ingot__artifact_open(work, &from.file, bytes, (size_t)file->size)) return false;

    from.is_compressed = from.file.header.version == COMPRESSED_FORMAT;
    if (!read_intact_model(builder, &from)) return false;
    ingot__derive_colliders(builder->model);
    if (!set_identity(builder, &from.file.header)) return false;
    if (!ingot__check_model_limits(work, builder->model, &builder->limits)) return false;
    return !builder->options->strict || ingot__report_is_strictly_valid(work, &builder->model->report);
}
