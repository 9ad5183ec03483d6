// Opens and reads the files of a load, and counts their sizes against the limits. A small, mapped or observed file is
// brought into memory whole; of any other, only the spans that are asked for are read, large ones on several threads.
#include "base/input.h"

#include <inttypes.h>

#include "base/checked.h"
#include "base/limits.h"
#include "base/path.h"

enum {
    // Whole huge pages, so that no two threads fault in the same one.
    READ_PIECE = THRESHOLD(HUGE_PAGE_SIZE, 256),
    // A smaller file is read with one call, however many parts of it are asked for.
    SMALL_FILE = THRESHOLD(8 << 10, 0)
};

static bool count_input(job *work, sources *from, uint64_t size) {
    const ingot_limits *limits = &from->options->limits;
    from->total_size = saturating_add(from->total_size, size);
    uint64_t most = limits->input_bytes ? limits->input_bytes : DEFAULT_INPUT_LIMIT;
    if (from->total_size > most)
        return ingot__refuse_over_limit(work, "input_bytes", most, from->total_size, WHOLE_FILE);
    uint64_t allowance = saturating_multiply(from->total_size, DEFAULT_MEMORY_PER_INPUT_BYTE);
    work->root->heap.limit = limits->memory ? limits->memory : saturating_add(DEFAULT_MEMORY_LIMIT, allowance);
    allowance = saturating_multiply(from->total_size, DEFAULT_MORPH_WORK_PER_INPUT_BYTE);
    work->root->morph_work.limit =
        limits->morph_work ? limits->morph_work : saturating_add(DEFAULT_MORPH_WORK_LIMIT, allowance);
    return true;
}

typedef struct known_file {
    const uint8_t *bytes;  // All of it, once something has kept them.
    uint64_t size;
} known_file;

// Finds the file among those opened before, or else counts it. Its path stands in where it has no identity.
static bool recognize_file(job *work, input *file) {
    sources *from = file->from;
    bool has_identity = !from->options->files.open && file->file.identity.number != 0, is_new = false;
    const void *key = has_identity ? (const void *)&file->file.identity : file->path;
    size_t key_size = has_identity ? sizeof file->file.identity : strlen(file->path);
    known_file *known = KEYED_ITEM(&work->scratch, &from->files, known_file, key, key_size, &is_new);
    if (!known) return false;
    file->number = (size_t)(known - (known_file *)from->files.list.items) + 1;
    if (is_new || known->size != file->size) {
        *known = (known_file){NULL, file->size};
        return count_input(work, from, file->size);
    }
    file->bytes = known->bytes;
    return true;
}

void ingot__input_remember(const input *file, const uint8_t *bytes) {
    known_file *files = file->from->files.list.items;
    if (file->number > 0 && files[file->number - 1].size == file->size) files[file->number - 1].bytes = bytes;
}

// Brings the whole file into memory where that is asked for or cheaper.
static bool make_resident(job *work, input *file) {
    const ingot_load_options *options = file->from->options;
    if (!file->bytes && options->map_files && !options->files.open && file->size > SMALL_FILE) {
        file->bytes = ingot__os_map(&file->file);
        if (file->bytes && !ingot__arena_adopt_mapping(&work->result, file->bytes, (size_t)file->size)) return false;
    }
    if (!file->bytes && (options->observer.seen || file->size <= SMALL_FILE)) {
        file->bytes = ingot__input_keep(work, file, 0, file->size);
        if (!file->bytes) return false;
    }
    file->bytes_outlive_job = file->bytes != NULL;
    ingot__input_remember(file, file->bytes);
    if (options->observer.seen)
        options->observer.seen(options->observer.user, file->path, file->bytes, (size_t)file->size);
    return true;
}

lookup ingot__input_open_path(job *work, input *file, const char *path) {
    const ingot_file_access *access = &file->from->options->files;
    if (access->open) {
        file->handle = access->open(access->user, path, &file->size);
        if (!file->handle) return LOOKUP_MISSING;
    } else {
        os_status status = ingot__os_open(&file->file, path);
        if (status == OS_NOT_FOUND) return LOOKUP_MISSING;
        if (status != OS_OK) return status == OS_NOT_REGULAR ? LOOKUP_NOT_REGULAR : LOOKUP_UNREADABLE;
    }
    return ingot__input_adopt(work, file);
}

lookup ingot__input_adopt(job *work, input *file) {
    if (!file->from->options->files.open) file->size = file->file.size;
    file->is_open = true;
    if (recognize_file(work, file) && make_resident(work, file)) return LOOKUP_FOUND;
    ingot__input_close(file);
    return LOOKUP_FAILED;
}

bool ingot__input_open(job *work, input *file, sources *from, const ingot_load_options *options, const char *path) {
    *from = (sources){.options = options, .folder = ingot__path_folder(&work->scratch, path)};
    *file = (input){.from = from, .path = path};
    if (!from->folder) return false;
    lookup outcome = ingot__input_open_path(work, file, path);
    if (outcome == LOOKUP_FOUND || outcome == LOOKUP_FAILED) return outcome == LOOKUP_FOUND;
    return FAIL(work, outcome == LOOKUP_NOT_REGULAR ? INGOT_ERROR_PATH : INGOT_ERROR_FILE, WHOLE_FILE, "the file %s",
                ingot__lookup_cause(outcome));
}

bool ingot__input_from_memory(job *work, input *file, sources *from, const ingot_load_options *options,
                              const void *data, size_t size) {
    const char *no_folder = options->files.open ? "" : NULL;
    *from = (sources){.options = options, .folder = options->base_folder ? options->base_folder : no_folder};
    *file = (input){.from = from, .path = "", .size = size, .bytes_outlive_job = options->map_files};
    file->bytes = data ? data : (const void *)"";
    return count_input(work, from, size);
}

typedef struct transfer {
    const input *file;
    uint64_t offset;
    uint8_t *destination;
    size_t size;
    size_t lead;  // How far `destination` lies past the start of a piece.
} transfer;

static bool refuse_read(job *work, const input *file) {
    return FAIL(work, INGOT_ERROR_FILE, WHOLE_FILE,
                "reading \"%s\" failed before the end of its %" PRIu64 " bytes; it may have changed meanwhile",
                file->path, file->size);
}

static bool read_span(job *work, const input *file, uint64_t offset, uint8_t *destination, size_t size) {
    const uint8_t *bytes = file->bytes ? file->bytes : offset + size <= file->start_size ? file->start : NULL;
    if (!bytes) return ingot__os_read(&file->file, offset, destination, size) || refuse_read(work, file);
    memcpy(destination, bytes + offset, size);
    return true;
}

static bool read_piece(job *work, void *context, size_t index) {
    const transfer *whole = context;
    size_t begin = MAX(index * READ_PIECE, whole->lead) - whole->lead;
    size_t end = MIN((index + 1) * READ_PIECE - whole->lead, whole->size);
    return read_span(work, whole->file, whole->offset + begin, whole->destination + begin, end - begin);
}

bool ingot__input_read(job *work, input *file, uint64_t offset, void *destination, size_t size) {
    const ingot_file_access *access = &file->from->options->files;
    assert(span_fits(offset, size, file->size));
    if (size == 0) return true;
    if (!file->bytes && access->open) {
        return access->read(access->user, file->handle, offset, destination, size) || refuse_read(work, file);
    }
    if (size <= READ_PIECE) return read_span(work, file, offset, destination, size);
    transfer whole = {file, offset, destination, size, (uintptr_t)destination % READ_PIECE};
    return ingot__parallel(work, (whole.lead + size + READ_PIECE - 1) / READ_PIECE, read_piece, &whole);
}

bool ingot__input_read_start(job *work, input *file, uint8_t *start, size_t capacity) {
    if (file->bytes || file->from->options->files.open) return true;
    size_t size = (size_t)MIN(file->size, (uint64_t)capacity);
    if (!ingot__input_read(work, file, 0, start, size)) return false;
    file->start = start;
    file->start_size = size;
    return true;
}

const uint8_t *ingot__input_keep(job *work, input *file, uint64_t offset, uint64_t size) {
    assert(span_fits(offset, size, file->size));
    if (file->bytes_outlive_job) return file->bytes + offset;
    uint8_t *bytes = NEW(&work->result, uint8_t, size);
    if (!bytes || !ingot__input_read(work, file, offset, bytes, (size_t)size)) return NULL;
    if (size == file->size) ingot__input_remember(file, bytes);
    return bytes;
}

char *ingot__input_text(job *work, input *file, uint64_t offset, uint64_t size) {
    char *text = NEW(&work->scratch, char, saturating_add(size, TEXT_PADDING));
    if (!text || !ingot__input_read(work, file, offset, text, (size_t)size)) return NULL;
    memset(text + size, 0, TEXT_PADDING);
    return text;
}

void ingot__input_close(input *file) {
    if (!file->is_open) return;
    const ingot_file_access *access = &file->from->options->files;
    if (access->open) {
        access->close(access->user, file->handle);
    } else {
        ingot__os_close(&file->file);
    }
    file->is_open = false;
}
