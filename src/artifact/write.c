// Writes an artifact in memory. The model is walked twice along the field table: once to count the records and gather
// the distinct strings and arrays, which fixes the layout, and once to store the records. For format 2 the arrays are
// compressed between the two walks, and the records after them.
#include "artifact/write.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

#include "artifact/packed_records.h"
#include "artifact/pieces.h"

typedef struct artifact_writer {
    job *work;
    const ingot_model *model;
    blob_set strings, data;
    const field *lists[LIST_COUNT];
    size_t record_sizes[LIST_COUNT];
    uint64_t counts[LIST_COUNT];    // Of the records met so far.
    uint8_t *sections[LIST_COUNT];  // NULL on the first walk.
    list_id outermost;              // The list of the model's that the walk is in.
} artifact_writer;

static bool find_offset(job *work, blob_set *kept, blob wanted, uint64_t *offset) {
    const blob *found = ingot__find_blob(work, kept, wanted);
    if (found) *offset = found->offset;
    return found != NULL;
}

static bool store_list(artifact_writer *out, list_id id, const uint8_t *records, uint32_t count, const void *owner);

// What is stored for a field that is not copied as it is.
static bool find_reference(artifact_writer *out, const field *member, const void *record, const void *owner,
                           uint64_t *value) {
    if (member->kind == FIELD_SIZE) {
        *value = field_size_value(record, member);
        return true;
    }
    const void *pointer = field_pointer(record, member);
    if (member->kind == FIELD_TEXT) {
        assert(pointer);
        return !*(const char *)pointer || find_offset(out->work, &out->strings, (blob){.data = pointer}, value);
    }
    if (member->kind == FIELD_LIST) {
        *value = (uint64_t)field_count(record, member) << 32 | out->counts[member->list];
        if (record == out->model) out->outermost = (list_id)member->list;
        return store_list(out, (list_id)member->list, pointer, field_count(record, member), record);
    }
    *value = NO_ARRAY;
    if (!pointer) return true;
    array_spec spec = member->describe(record, (record_context){out->model, owner});
    blob array = {pointer, (size_t)array_bytes(spec), .spec = spec, .is_encoded = member->traits & ENCODED,
                  .owner = record == out->model ? LIST_MODEL : out->outermost};
    return !array.size || find_offset(out->work, &out->data, array, value);
}

// Adding zero turns -0 into +0. Which of them a minimum gives can depend on the processor, and the file must not.
static void store_floats(uint8_t *to, const uint8_t *from, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float value = load_float(from + 4 * i) + 0.0F;
        memcpy(to + 4 * i, &value, sizeof value);
    }
}

static bool store_record(artifact_writer *out, const record_type *type, const void *record, const void *owner,
                         uint8_t *to) {
    for (const field *member = type->fields; member < type->end; member++) {
        size_t size = ingot__stored_field_size(member);
        const uint8_t *from = field_at(record, member);
        uint64_t reference = 0;
        switch (member->kind) {
        case FIELD_GROUP:
            if (!store_record(out, member->child, from, record, to)) return false;
            break;
        case FIELD_FLOATS:
            if (to) store_floats(to, from, member->lanes);
            break;
        case FIELD_SIZE:
        case FIELD_TEXT:
        case FIELD_ARRAY:
        case FIELD_LIST:
            if (!find_reference(out, member, record, owner, &reference)) return false;
            if (to) memcpy(to, &reference, size);
            break;
        default:
            if (to) memcpy(to, from, size);
        }
        if (to) to += size;
    }
    return true;
}

static bool store_list(artifact_writer *out, list_id id, const uint8_t *records, uint32_t count, const void *owner) {
    const record_type *type = out->lists[id]->child;
    for (size_t i = 0; i < count; i++) {
        uint8_t *to = out->sections[id] ? out->sections[id] + out->counts[id] * out->record_sizes[id] : NULL;
        out->counts[id]++;
        if (!store_record(out, type, records + i * type->size, owner, to)) return false;
    }
    return true;
}

typedef struct planned_section {
    section_entry entry;
    const void *bytes;  // NULL for blobs, and for records that the second walk stores in place.
} planned_section;

typedef struct artifact_layout {
    artifact_header header;
    planned_section sections[LIST_COUNT + BYTE_SECTION_COUNT];
} artifact_layout;

static void add_section(artifact_layout *layout, uint32_t id, size_t record_size, uint64_t count, const void *bytes) {
    if (!count) return;
    assert(layout->header.section_count < COUNT_OF(layout->sections));
    layout->sections[layout->header.section_count++] =
        (planned_section){{id, (uint32_t)record_size, count, 0, 0}, bytes};
}

// They stay as they are unless packing makes their section shorter.
static bool add_packed_section(job *work, artifact_layout *layout, uint32_t id, size_t record_size, uint64_t count,
                               const void *records) {
    list bytes = {0};
    if (count > 1 && record_size >= 4 &&
        !ingot__pack_records(work, &bytes, records, (uint32_t)count, (uint32_t)record_size))
        return false;
    if (bytes.count && round_up_to(bytes.count, SECTION_ALIGNMENT) < count * record_size) {
        add_section(layout, PACKED_SECTIONS + id, 1, bytes.count, bytes.items);
    } else {
        add_section(layout, id, record_size, count, records);
    }
    return true;
}

static bool walk_model(artifact_writer *out) {
    memset(out->counts, 0, sizeof out->counts);
    if (!store_list(out, LIST_MODEL, (const uint8_t *)out->model, 1, NULL)) return false;
    bool fits = out->strings.size <= UINT32_MAX;
    for (uint32_t id = 0; id < LIST_COUNT; id++) fits = fits && out->counts[id] < INGOT_NONE;
    return fits ||
           FAIL(out->work, INGOT_ERROR_LIMIT, WHOLE_FILE,
                "an artifact holds less than 4 GiB of text, and fewer than 2^32 records of a kind; split the model");
}

static bool add_compressed_sections(artifact_writer *out, const artifact_request *request, artifact_layout *layout) {
    job *work = out->work;
    packed_arrays packed = {0};
    if (!ingot__pack_arrays(work, &packed, &out->data, out->model, request->recorded_options)) return false;
    for (uint32_t id = 0; id < LIST_COUNT; id++) {
        out->sections[id] = arena_allocate(&work->scratch, out->counts[id], out->record_sizes[id]);
        if (!out->sections[id]) return false;
    }
    if (!walk_model(out)) return false;
    for (uint32_t id = 0; id < LIST_COUNT; id++) {
        if (!add_packed_section(work, layout, id, out->record_sizes[id], out->counts[id], out->sections[id]))
            return false;
    }
    add_section(layout, SECTION_PIECE_BYTES, 1, packed.bytes.count, packed.bytes.items);
    return add_packed_section(work, layout, SECTION_PIECES, sizeof(piece_entry), packed.entries.count,
                              packed.entries.items);
}

static int compare_section_ids(const void *left, const void *right) {
    const planned_section *a = left, *b = right;
    return (a->entry.id > b->entry.id) - (a->entry.id < b->entry.id);
}

static bool lay_out_sections(artifact_writer *out, const artifact_request *request, artifact_layout *layout) {
    if (request->compress && !add_compressed_sections(out, request, layout)) return false;
    for (uint32_t id = 0; !request->compress && id < LIST_COUNT; id++)
        add_section(layout, id, out->record_sizes[id], out->counts[id], NULL);
    const char *options = request->recorded_options;
    add_section(layout, SECTION_STRINGS, 1, out->strings.size, NULL);
    add_section(layout, SECTION_DATA, 1, out->data.size, NULL);
    add_section(layout, SECTION_DEPENDENCIES, 1, request->dependencies_size, request->dependencies);
    add_section(layout, SECTION_OPTIONS, 1, options ? strlen(options) + 1 : 0, options);
    qsort(layout->sections, layout->header.section_count, sizeof *layout->sections, compare_section_ids);

    uint64_t size = front_size(layout->header.section_count);
    for (uint32_t i = 0; i < layout->header.section_count; i++) {
        section_entry *entry = &layout->sections[i].entry;
        entry->offset = size;
        size += round_up_to(entry->count * entry->record_size, SECTION_ALIGNMENT);
    }
    layout->header.file_size = size;
    if (!request->size_limit || size <= request->size_limit) return true;
    return FAIL(out->work, INGOT_ERROR_LIMIT, WHOLE_FILE,
                "over the limit on output_bytes: found %" PRIu64 " and the limit is %" PRIu64
                "; raise it with --max-output-bytes",
                size, request->size_limit);
}

static void store_blobs(uint8_t *to, const blob_set *kept) {
    for (size_t i = 0; i < kept->blobs.count; i++) {
        const blob *each = blob_at(kept, i);
        if (each->offset < UNPACKED_ARRAYS) memcpy(to + each->offset, each->data, each->size);
    }
}

static ingot_artifact_sizes measure_artifact_parts(const blob_set *arrays, uint64_t file_size) {
    ingot_artifact_sizes sizes = {.file_bytes = file_size};
    for (size_t i = 0; i < arrays->blobs.count; i++) {
        const blob *each = blob_at(arrays, i);
        if (each->owner == LIST_CLIPS) {
            sizes.key_bytes += each->stored_size;
        } else if (each->owner == LIST_IMAGES) {
            sizes.image_bytes += each->stored_size;
        } else if (each->owner != LIST_MODEL && each->owner != LIST_SCENES) {
            sizes.geometry_bytes += each->stored_size;
        }
    }
    return sizes;
}

bool ingot__seal_artifact(job *work, uint8_t *bytes) {
    artifact file = {.bytes = bytes};
    memcpy(&file.header, bytes, sizeof file.header);
    if (!ingot__artifact_find_sections(work, &file) || !ingot__checksum_all_blocks(work, &file)) return false;
    for (uint32_t i = 0; i < file.header.section_count; i++) {
        section_entry *entry = &file.sections[i].entry;
        entry->checksum = ingot__section_checksum(&file, &file.sections[i]);
        memcpy(bytes + sizeof file.header + i * sizeof *entry, entry, sizeof *entry);
    }
    file.header.checksum = ingot__header_checksum(bytes, file.header.section_count);
    memcpy(bytes, &file.header, sizeof file.header);
    return true;
}

uint8_t *ingot__write_artifact(job *work, const artifact_request *request, size_t *size) {
    // The empty string is the zero byte at offset 0.
    artifact_writer out = {.work = work,
                           .model =
                               request->compress ? ingot__omit_derived_fields(work, request->model) : request->model,
                           .strings = {BLOBS_OF_TEXT, .size = 1},
                           .data.kind = request->compress ? BLOBS_OF_NUMBERS : BLOBS_OF_BYTES};
    ingot__find_lists(out.lists);
    for (size_t id = 0; id < LIST_COUNT; id++) out.record_sizes[id] = ingot__stored_record_size(out.lists[id]->child);
    artifact_layout layout = {.header.version = request->compress ? COMPRESSED_FORMAT : PLAIN_FORMAT};
    memcpy(layout.header.magic, ARTIFACT_MAGIC, MAGIC_SIZE);
    if (!out.model || !walk_model(&out) || !lay_out_sections(&out, request, &layout)) return NULL;

    uint8_t *bytes = NEW_ZEROED(&work->scratch, uint8_t, layout.header.file_size);
    if (!bytes) return NULL;
    *size = (size_t)layout.header.file_size;
    if (request->sizes) *request->sizes = measure_artifact_parts(&out.data, *size);
    memcpy(bytes, &layout.header, sizeof layout.header);
    for (uint32_t i = 0; i < layout.header.section_count; i++) {
        const section_entry *entry = &layout.sections[i].entry;
        uint8_t *to = bytes + entry->offset;
        memcpy(bytes + sizeof layout.header + i * sizeof *entry, entry, sizeof *entry);
        if (layout.sections[i].bytes) memcpy(to, layout.sections[i].bytes, (size_t)entry->count * entry->record_size);
        if (entry->id < LIST_COUNT) out.sections[entry->id] = to;
        if (entry->id == SECTION_STRINGS) store_blobs(to, &out.strings);
        if (entry->id == SECTION_DATA) store_blobs(to, &out.data);
    }
    return (request->compress || walk_model(&out)) && ingot__seal_artifact(work, bytes) ? bytes : NULL;
}
