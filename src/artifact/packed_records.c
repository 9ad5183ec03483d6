// A packed section has the size and the number of its records, and then runs of them that threads can share, each after
// its size.
#include "artifact/packed_records.h"

#include "codec/columns.h"

enum {
    RECORDS_IN_A_RUN = 4096,  // Part of the format.
    PACKED_RECORDS_WORTH_THREADS = THRESHOLD(1 << 20, 0)
};

typedef struct record_run {
    column_reader in;
    const uint8_t *end;
    uint8_t *records;
    uint32_t count, record_size;
} record_run;

static bool append_head_words(job *work, list *bytes, const uint32_t *words, size_t count) {
    if (!ingot__list_reserve(&work->scratch, bytes, bytes->count + count * sizeof *words, 1)) return false;
    memcpy((uint8_t *)bytes->items + bytes->count, words, count * sizeof *words);
    bytes->count += count * sizeof *words;
    return true;
}

bool ingot__pack_records(job *work, list *bytes, const void *records, uint32_t count, uint32_t record_size) {
    if (!append_head_words(work, bytes, (uint32_t[]){record_size, count}, 2)) return false;
    for (uint64_t first = 0; first < count; first += RECORDS_IN_A_RUN) {
        size_t length = (size_t)MIN(count - first, (uint64_t)RECORDS_IN_A_RUN);
        uint8_t *start = ingot__job_workspace(work, column_bound(length) * (record_size / 4 + 1));
        if (!start) return false;
        const uint8_t *rows = (const uint8_t *)records + first * record_size;
        uint32_t size = (uint32_t)(ingot__encode_rows(start, rows, length, record_size) - start);
        if (!append_head_words(work, bytes, &size, 1) ||
            !ingot__list_reserve(&work->scratch, bytes, bytes->count + size, 1))
            return false;
        memcpy((uint8_t *)bytes->items + bytes->count, start, size);
        bytes->count += size;
        if (!job_pace(work, length * record_size)) return false;
    }
    return true;
}

static bool refuse_packed_records(job *work) {
    return ingot__refuse_malformed(work, "a compressed section cannot be decoded");
}

static bool unpack_record_run(job *work, void *context, size_t index) {
    record_run run = ((const record_run *)context)[index];
    if (!ingot__decode_rows(&run.in, run.records, run.count, run.record_size) || run.in.next != run.end)
        return refuse_packed_records(work);
    return job_pace(work, (uint64_t)run.count * run.record_size);
}

// Turns a packed section into one of records that the runs will fill.
static bool plan_record_runs(job *work, list *runs, section *part, const artifact *file) {
    column_reader in = {part->bytes, part->bytes + part->size, work->vectors};
    uint32_t head[2];
    if (!take_bytes(&in, head, sizeof head)) return refuse_packed_records(work);
    uint32_t record_size = head[0], count = head[1];
    // Each column takes at least a byte in each block.
    if (record_size < 4 || ((uint64_t)count + COLUMN_BLOCK - 1) / COLUMN_BLOCK * (record_size / 4) > part->size)
        return refuse_packed_records(work);
    uint8_t *records = arena_allocate(&work->scratch, count, record_size);
    if (!records) return false;
    for (uint64_t first = 0; first < count; first += RECORDS_IN_A_RUN) {
        uint32_t size, length = (uint32_t)MIN(count - first, (uint64_t)RECORDS_IN_A_RUN);
        if (!take_bytes(&in, &size, sizeof size) || size > (size_t)(in.end - in.next))
            return refuse_packed_records(work);
        record_run *run = APPEND(&work->scratch, runs, record_run);
        if (!run) return false;
        *run = (record_run){in, in.next + size, records + first * record_size, length, record_size};
        run->in.end = file->bytes + file->header.file_size;
        in.next += size;
    }
    part->entry = (section_entry){part->entry.id - PACKED_SECTIONS, record_size, count, part->entry.offset, 0};
    part->bytes = records;
    part->size = (size_t)count * record_size;
    return true;
}

bool ingot__unpack_records(job *work, artifact *file) {
    list runs = {0};
    uint64_t size = 0;
    file->block_count = 0;
    for (section *part = file->sections; part < file->sections + file->header.section_count; part++) {
        uint32_t id = part->entry.id - PACKED_SECTIONS;
        if (id < LIST_COUNT || id == SECTION_PIECES) {
            if (ingot__artifact_section(file, id)->entry.offset)
                return ingot__refuse_malformed(work, "a section is there twice");
            if (!plan_record_runs(work, &runs, part, file)) return false;
            size += part->size;
        }
        bool has_records = part->entry.id < LIST_COUNT;
        part->block_count = has_records ? (part->size + CHECKSUM_BLOCK_SIZE - 1) / CHECKSUM_BLOCK_SIZE : 0;
        file->block_count += part->block_count;
    }
    return parallel_if(size > PACKED_RECORDS_WORTH_THREADS, work, runs.count, unpack_record_run, runs.items);
}
