// Writes an artifact in memory. The model is walked twice along the field table: once to count the records and gather
// the distinct strings and arrays, which fixes the layout, and once to store the records.
#include "artifact/write.h"

#include <assert.h>
#include <inttypes.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/table.h"

enum {
    LONG_ARRAY = 64,  // From this size on, an array is aligned for vector instructions and uploads.
    LONG_ARRAY_ALIGNMENT = 16
};

typedef struct blob {
    const void *data;
    size_t size;
    uint64_t offset;
} blob;

// The distinct strings, or the distinct arrays.
typedef struct blob_set {
    list blobs;
    table by_address, by_content;
    uint64_t size;
    bool holds_text;
} blob_set;

typedef struct artifact_writer {
    job *work;
    const ingot_model *model;
    blob_set strings, data;
    const field *lists[LIST_COUNT];
    size_t record_sizes[LIST_COUNT];
    uint64_t counts[LIST_COUNT];    // Of the records met so far.
    uint8_t *sections[LIST_COUNT];  // NULL on the first walk.
} artifact_writer;

static uint64_t round_up_to(uint64_t size, uint64_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

// The number of the blob with these bytes; INGOT_NONE on failure.
static uint32_t find_by_content(job *work, blob_set *kept, const void *data, size_t size) {
    XXH128_hash_t hash = XXH3_128bits(data, size);
    uint32_t *entry = ingot__table_entry(&work->scratch, &kept->by_content, &hash, sizeof hash);
    if (!entry) return INGOT_NONE;
    const blob *known = *entry == INGOT_NONE ? NULL : (const blob *)kept->blobs.items + *entry;
    if (known && known->size == size && memcmp(known->data, data, size) == 0) return *entry;

    blob *added = APPEND(&work->scratch, &kept->blobs, blob);
    if (!added) return INGOT_NONE;
    uint64_t alignment = size >= LONG_ARRAY ? LONG_ARRAY_ALIGNMENT : ARRAY_ALIGNMENT;
    *added = (blob){data, size, kept->holds_text ? kept->size : round_up_to(kept->size, alignment)};
    kept->size = added->offset + size;
    return *entry = (uint32_t)(kept->blobs.count - 1);
}

// Finds where a string or an array goes in its section. For a string `size` is 0: it is measured only if it is new.
static bool find_offset(job *work, blob_set *kept, const void *data, size_t size, uint64_t *offset) {
    uint64_t address[] = {(uintptr_t)data, size};
    uint32_t *entry = ingot__table_entry(&work->scratch, &kept->by_address, address, sizeof address);
    if (!entry) return false;
    if (*entry == INGOT_NONE) *entry = find_by_content(work, kept, data, kept->holds_text ? strlen(data) + 1 : size);
    if (*entry == INGOT_NONE) return false;
    *offset = ((const blob *)kept->blobs.items)[*entry].offset;
    return true;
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
        return !*(const char *)pointer || find_offset(out->work, &out->strings, pointer, 0, value);
    }
    if (member->kind == FIELD_LIST) {
        *value = (uint64_t)field_count(record, member) << 32 | out->counts[member->list];
        return store_list(out, (list_id)member->list, pointer, field_count(record, member), record);
    }
    size_t size = pointer ? (size_t)array_bytes(member->describe(record, (record_context){out->model, owner})) : 0;
    *value = NO_ARRAY;
    return !size || find_offset(out->work, &out->data, pointer, size, value);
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

typedef struct artifact_layout {
    artifact_header header;
    section_entry entries[LIST_COUNT + BYTE_SECTION_COUNT];
} artifact_layout;

static void add_section(artifact_layout *layout, uint32_t id, size_t record_size, uint64_t count) {
    if (!count) return;
    assert(layout->header.section_count < COUNT_OF(layout->entries));
    layout->entries[layout->header.section_count++] = (section_entry){id, (uint32_t)record_size, count, 0, 0};
}

static bool lay_out_sections(const artifact_writer *out, const artifact_request *request, artifact_layout *layout) {
    bool fits = out->strings.size <= UINT32_MAX;
    for (uint32_t id = 0; id < LIST_COUNT; id++) {
        add_section(layout, id, out->record_sizes[id], out->counts[id]);
        fits = fits && out->counts[id] < INGOT_NONE;
    }
    if (!fits) {
        return FAIL(
            out->work, INGOT_ERROR_LIMIT, WHOLE_FILE,
            "an artifact holds less than 4 GiB of text, and fewer than 2^32 records of a kind; split the model");
    }
    add_section(layout, SECTION_STRINGS, 1, out->strings.size);
    add_section(layout, SECTION_DATA, 1, out->data.size);
    add_section(layout, SECTION_DEPENDENCIES, 1, request->dependencies_size);
    add_section(layout, SECTION_OPTIONS, 1, request->recorded_options ? strlen(request->recorded_options) + 1 : 0);

    uint64_t size = front_size(layout->header.section_count);
    for (section_entry *entry = layout->entries; entry < layout->entries + layout->header.section_count; entry++) {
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
    const blob *blobs = kept->blobs.items;
    for (size_t i = 0; i < kept->blobs.count; i++) memcpy(to + blobs[i].offset, blobs[i].data, blobs[i].size);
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
    artifact_writer out = {.work = work, .model = request->model, .strings = {.size = 1, .holds_text = true}};
    ingot__find_lists(out.lists);
    for (size_t id = 0; id < LIST_COUNT; id++) out.record_sizes[id] = ingot__stored_record_size(out.lists[id]->child);
    artifact_layout layout = {.header.version = FORMAT_VERSION};
    memcpy(layout.header.magic, ARTIFACT_MAGIC, MAGIC_SIZE);
    const uint8_t *root = (const uint8_t *)request->model;
    if (!store_list(&out, LIST_MODEL, root, 1, NULL) || !lay_out_sections(&out, request, &layout)) return NULL;

    uint8_t *bytes = NEW_ZEROED(&work->scratch, uint8_t, layout.header.file_size);
    if (!bytes) return NULL;
    *size = (size_t)layout.header.file_size;
    memcpy(bytes, &layout, sizeof layout.header + layout.header.section_count * sizeof *layout.entries);
    for (const section_entry *entry = layout.entries; entry < layout.entries + layout.header.section_count; entry++) {
        uint8_t *to = bytes + entry->offset;
        if (entry->id < LIST_COUNT) out.sections[entry->id] = to;
        if (entry->id == SECTION_STRINGS) store_blobs(to, &out.strings);
        if (entry->id == SECTION_DATA) store_blobs(to, &out.data);
        if (entry->id == SECTION_DEPENDENCIES) memcpy(to, request->dependencies, request->dependencies_size);
        if (entry->id == SECTION_OPTIONS) memcpy(to, request->recorded_options, (size_t)entry->count);
    }
    memset(out.counts, 0, sizeof out.counts);
    return store_list(&out, LIST_MODEL, root, 1, NULL) && ingot__seal_artifact(work, bytes) ? bytes : NULL;
}
