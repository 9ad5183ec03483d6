// Memory is read once: each block of records is expanded, and each block of data checked, while its checksum has it
// in the cache. So nothing here trusts the checksums, which a stranger could work out anyway.
#include "artifact/read.h"

#include "artifact/format.h"
#include "base/text.h"
#include "model/validate/model_limits.h"

enum {
    MOST_STEPS = 48,
    BYTES_WORTH_THREADS = THRESHOLD(1 << 19, 0)
};

// One move from a stored record to its struct: a reference, or a run of plain fields.
typedef struct step {
    field_kind kind;
    uint16_t from, to;
    uint16_t size;      // Of a run.
    uint16_t count_to;  // For a list, as is `list`.
    uint8_t list;
} step;

typedef struct record_list {
    const section *stored;
    const record_type *type;
    uint8_t *records;
} record_list;

typedef struct reader {
    artifact file;
    const section *strings, *data;
    record_list lists[LIST_COUNT];
    bool vectors;
} reader;

typedef struct recipe {
    step steps[MOST_STEPS];
    size_t count;
    size_t stored_size;
} recipe;

static void add_steps(recipe *plan, const record_type *type, size_t base) {
    for (const field *member = type->fields; member < type->end; member++) {
        if (member->kind == FIELD_GROUP) {
            add_steps(plan, member->child, base + member->offset);
            continue;
        }
        bool is_plain = member->kind != FIELD_TEXT && member->kind != FIELD_ARRAY && member->kind != FIELD_LIST &&
                        member->kind != FIELD_SIZE;
        step next = {is_plain ? FIELD_NUMBER : member->kind,  (uint16_t)plan->stored_size,
                     (uint16_t)(base + member->offset),       (uint16_t)ingot__stored_field_size(member),
                     (uint16_t)(base + member->count_offset), member->list};
        plan->stored_size += next.size;
        step *last = plan->count ? &plan->steps[plan->count - 1] : NULL;
        if (is_plain && last && last->kind == FIELD_NUMBER && last->to + last->size == next.to) {
            last->size += next.size;
        } else {
            plan->steps[plan->count++] = next;
        }
    }
}

static void store_pointer(uint8_t *to, const void *pointer) {
    memcpy(to, (const void *)&pointer, sizeof pointer);
}

// Each list starts where that of the record before ends, so the lists form a tree and a walk over it is linear.
static bool expand_list(const reader *from, const step *move, const section *own, size_t index, uint8_t *record) {
    const uint8_t *stored = own->bytes + index * own->entry.record_size + move->from;
    const uint8_t *before = index ? stored - own->entry.record_size : NULL;
    const record_list *children = &from->lists[move->list];
    uint32_t first = load_u32(stored), count = load_u32(stored + 4);
    if (first != (before ? (uint64_t)load_u32(before) + load_u32(before + 4) : 0)) return false;
    if (!span_fits(first, count, children->stored->entry.count)) return false;
    store_pointer(record + move->to, count ? children->records + first * children->type->size : NULL);
    memcpy(record + move->count_to, &count, sizeof count);
    return true;
}

// Returns NULL, or the fault.
static const char *expand_record(const reader *from, const recipe *plan, const record_list *own, size_t index) {
    const uint8_t *stored = own->stored->bytes + index * own->stored->entry.record_size;
    uint8_t *record = own->records + index * own->type->size;
    for (const step *move = plan->steps, *end = move + plan->count; move < end; move++) {
        const uint8_t *at = stored + move->from;
        if (move->kind == FIELD_TEXT) {
            uint32_t offset = load_u32(at);
            if (offset >= from->strings->entry.count || (offset && from->strings->bytes[offset - 1])) {
                return "a reference leads to the start of no string";
            }
            store_pointer(record + move->to, from->strings->bytes + offset);
        } else if (move->kind == FIELD_NUMBER) {
            memcpy(record + move->to, at, move->size);
        } else if (move->kind == FIELD_ARRAY) {
            uint64_t offset = load_u64(at);
            if (offset != NO_ARRAY && (offset >= from->data->size || offset % ARRAY_ALIGNMENT)) {
                return "an array does not start within its section";
            }
            store_pointer(record + move->to, offset == NO_ARRAY ? NULL : from->data->bytes + offset);
        } else if (move->kind == FIELD_SIZE) {
            size_t size = (size_t)MIN(load_u64(at), SIZE_MAX);
            memcpy(record + move->to, &size, sizeof size);
        } else if (!expand_list(from, move, own->stored, index, record)) {
            return "a list does not follow the one before it";
        }
    }
    return NULL;
}

// The first record that starts in a block, or after it.
static size_t first_record_from(const section *part, size_t number) {
    uint64_t size = part->entry.record_size;
    return (size_t)MIN(((uint64_t)number * CHECKSUM_BLOCK_SIZE + size - 1) / size, part->entry.count);
}

// Numbers the blocks of all sections but the data.
static bool read_block(job *work, void *context, size_t index) {
    const reader *from = context;
    const section *part = from->file.sections;
    for (; part == from->data || index >= part->block_count; part++)
        index -= part == from->data ? 0 : part->block_count;
    ingot__checksum_block(&from->file, part, index, work->vectors);
    if (part->entry.id >= LIST_COUNT || !part->entry.count) return true;

    const record_list *own = &from->lists[part->entry.id];
    recipe plan;
    plan.count = plan.stored_size = 0;
    add_steps(&plan, own->type, 0);
    for (size_t i = first_record_from(part, index), end = first_record_from(part, index + 1); i < end; i++) {
        const char *fault = expand_record(from, &plan, own, i);
        if (UNLIKELY(fault)) return ingot__refuse_malformed(work, fault);
    }
    return true;
}

static bool read_blocks(job *work, reader *from) {
    size_t count = from->file.block_count - from->data->block_count;
    if (from->file.header.file_size - from->data->size > BYTES_WORTH_THREADS) {
        return ingot__parallel(work, count, read_block, from);
    }
    for (size_t i = 0; i < count; i++) {
        if (!read_block(work, from, i)) return false;
    }
    return true;
}

static bool make_room_for_lists(model_builder *builder, reader *from) {
    job *work = builder->work;
    const field *fields[LIST_COUNT];
    ingot__find_lists(fields);
    uint64_t sizes[LIST_COUNT], total = 0;
    for (uint32_t id = 0; id < LIST_COUNT; id++) {
        record_list *each = &from->lists[id];
        *each = (record_list){ingot__artifact_section(&from->file, id), fields[id]->child, (uint8_t *)builder->model};
        const section_entry *entry = &each->stored->entry;
        if (entry->count >= INGOT_NONE || (id == LIST_MODEL && entry->count != 1) ||
            (entry->count && entry->record_size < ingot__stored_record_size(each->type))) {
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

static bool check_strings(job *work, const section *strings) {
    size_t size = (size_t)strings->entry.count;
    bool sound = strings->entry.record_size == 1 && size > 0 && strings->bytes[size - 1] == '\0' &&
                 ingot__utf8_is_valid((const char *)strings->bytes, size);
    return sound || ingot__refuse_malformed(work, "its strings are not terminated UTF-8");
}

static void checksum_data_block(void *context, size_t number) {
    const reader *from = context;
    ingot__checksum_block(&from->file, from->data, number, from->vectors);
}

static bool read_model(model_builder *builder, reader *from) {
    job *work = builder->work;
    from->strings = ingot__artifact_section(&from->file, SECTION_STRINGS);
    from->data = ingot__artifact_section(&from->file, SECTION_DATA);
    if (!check_strings(work, from->strings) || !make_room_for_lists(builder, from) || !read_blocks(work, from)) {
        return false;
    }
    const record_list *primitives = &from->lists[LIST_PRIMITIVES];
    builder->model->primitive_count = (uint32_t)primitives->stored->entry.count;
    builder->model->primitives = builder->model->primitive_count ? (const void *)primitives->records : NULL;
    array_region region = {from->data->bytes, from->data->size, checksum_data_block, from};
    return ingot__job_stage(work, "verify") && ingot__check_invariants_in(work, builder->model, &region);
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
    reader from = {.vectors = work->vectors};
    if (!bytes || !ingot__artifact_open(work, &from.file, bytes, (size_t)file->size)) return false;

    if (!read_model(builder, &from)) {
        // Damage is the likelier cause, and the more useful one to name.
        if (work->error->code == INGOT_ERROR_INVALID && ingot__checksum_all_blocks(work, &from.file)) {
            (void)ingot__compare_checksums(work, &from.file);
        }
        return false;
    }
    const ingot_model *model = builder->model;
    return ingot__compare_checksums(work, &from.file) && set_identity(builder, &from.file.header) &&
           ingot__check_model_limits(work, model, &builder->limits) &&
           (!builder->options->strict || ingot__report_is_strictly_valid(work, &model->report));
}
