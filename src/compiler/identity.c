#include "compiler/identity.h"

#include <inttypes.h>
#include <stdio.h>

#if INGOT_HAVE_MESHOPT
#include <meshoptimizer.h>
#else
#define MESHOPTIMIZER_VERSION 0
#endif

#include "base/limits.h"
#include "base/path.h"
#include "compiler/material_stem.h"
#include "compiler/sha256.h"

enum {
    // Raise it when a change makes the same input compile differently, so that old artifacts become stale.
    PROCESSING_VERSION = 1
};

static void add_bytes(ledger *book, list *bytes, const void *data, size_t size) {
    if (book->failed || !ingot__list_reserve(&book->work->scratch, bytes, bytes->count + size, 1)) {
        book->failed = true;
        return;
    }
    memcpy((uint8_t *)bytes->items + bytes->count, data, size);
    bytes->count += size;
}

static void add_text(ledger *book, list *bytes, const char *text) {
    add_bytes(book, bytes, text, strlen(text) + 1);
}

// The way from `folder` to `path`, terminated. Both are as ingot__path_join leaves them.
static void add_relative_path(ledger *book, list *bytes, const char *folder, const char *path) {
    while (*folder) {
        size_t length = strcspn(folder, "/");
        if (strncmp(folder, path, length) != 0 || (path[length] && path[length] != '/')) break;
        folder += length + (folder[length] == '/');
        path += length + (path[length] == '/');
    }
    while (*folder) {
        add_bytes(book, bytes, "../", 3);
        folder += strcspn(folder, "/");
        folder += *folder == '/';
    }
    add_text(book, bytes, path);
}

// Spelled as the paths are that an observer sees.
static const char *real_folder(const origin *base, const char *folder) {
    char real[PATH_CAPACITY];
    bool is_real = !base->options.files.open && ingot__os_real_path(real, *folder ? folder : ".") == OS_OK;
    return ingot__path_join(&base->book->work->scratch, is_real ? real : folder, "");
}

// The same before and after the folder has been made.
static const char *future_folder(job *work, const char *folder) {
    const char *path = ingot__path_join(&work->scratch, folder, "");
    char real[PATH_CAPACITY];
    if (ingot__os_real_path(real, folder) == OS_OK) return ingot__path_join(&work->scratch, real, "");
    const char *above = path;
    while (above && ingot__os_real_path(real, *above ? above : ".") != OS_OK) {
        const char *next = ingot__path_folder(&work->scratch, above);
        if (next) next = ingot__path_join(&work->scratch, next, "");
        if (next && strlen(next) >= strlen(above)) return path;
        above = next;
    }
    return above ? ingot__path_join(&work->scratch, real, path + strlen(above)) : NULL;
}

// The source's name, and a digest of the way to it from the materials' folder: no other model has that, and it stays
// when the model is edited or the project moves.
static bool make_model_tag(ledger *book) {
    job *work = book->work;
    const origin *base = &book->origins[ORIGIN_MODEL];
    const char *slash = strrchr(book->source, '/'), *name = slash ? slash + 1 : book->source, *dot = strrchr(name, '.');
    const char *materials = future_folder(work, book->options.materials), *folder = real_folder(base, base->folder);
    const char *source = folder ? ingot__path_join(&work->scratch, folder, name) : NULL;
    char *tag = NEW(&work->scratch, char, NAME_CAPACITY);
    if (!materials || !source || !tag) return false;
    list way = {0};
    uint8_t digest[DIGEST_SIZE];
    add_relative_path(book, &way, base->options.files.open ? "" : materials, source);
    if (book->failed || !ingot__sha256(work, digest, way.items, way.count) ||
        !ingot__material_stem(work, tag, name, dot ? (size_t)(dot - name) : strlen(name))) {
        return false;
    }
    size_t length = strlen(tag);
    (void)snprintf(tag + length, NAME_CAPACITY - length, "~%016" PRIx64, load_u64(digest));
    book->model_tag = tag;
    return true;
}

const char *ingot__ledger_file_name(ledger *book, origin_kind kind, const char *name) {
    if (kind != ORIGIN_MATERIALS || *name != '~' || !book->options.materials) return name;
    if (!book->model_tag && !make_model_tag(book)) return NULL;
    size_t size = strlen(book->model_tag) + strlen(name) + 1;
    char *file_name = NEW(&book->work->scratch, char, size);
    if (file_name) (void)snprintf(file_name, size, "%s%s", book->model_tag, name);
    return file_name;
}

static void drop_model_tag(ledger *book, size_t start) {
    char *name = (char *)book->names.items + start;
    size_t length = strlen(book->model_tag);
    if (strncmp(name, book->model_tag, length) != 0 || name[length] != '~') return;
    book->names.count -= length;
    memmove(name, name + length, book->names.count - start);
}

// Returns whether the file is new to the ledger.
static bool enter_name(origin *base, const char *path) {
    ledger *book = base->book;
    if (!base->real_folder) base->real_folder = real_folder(base, base->folder);
    if (!base->real_folder) book->failed = true;
    size_t start = book->names.count;
    add_bytes(book, &book->names, &(char){(char)('0' + (base - book->origins))}, 1);
    if (!book->failed) add_relative_path(book, &book->names, base->real_folder, path);
    if (book->failed) return false;
    if (base == &book->origins[ORIGIN_MATERIALS] && book->model_tag) drop_model_tag(book, start + 1);

    const char *name = (const char *)book->names.items + start;
    uint32_t *entry = ingot__table_entry(&book->work->scratch, &book->known, name, book->names.count - start);
    if (!entry) book->failed = true;
    if (!entry || *entry != INGOT_NONE) {
        book->names.count = start;
        return false;
    }
    *entry = 0;
    add_text(book, &book->contents, name);
    return true;
}

static void enter_file(void *user, const char *path, const void *data, size_t size) {
    origin *base = user;
    ledger *book = base->book;
    // The first is the source itself, whose name plays no part.
    if (book->contents.count && !enter_name(base, path)) return;
    uint8_t digest[DIGEST_SIZE] = {0};
    if (data && !ingot__sha256(book->work, digest, data, size)) book->failed = true;
    add_bytes(book, &book->contents, digest, sizeof digest);
    book->input_size += size;
    if (book->given.observer.seen) book->given.observer.seen(book->given.observer.user, path, data, size);
}

bool ingot__ledger_start(ledger *book, job_root *root, const char *source, const ingot_compile_options *options,
                         ingot_error *error) {
    *book = (ledger){.source = source, .options = options ? *options : (ingot_compile_options){0}};
    if (book->options.load) book->given = *book->options.load;
    book->work = ingot__job_start(root, &book->given.host, error);
    if (!source) return FAIL(book->work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the path is NULL");

    const char *folders[ORIGIN_COUNT] = {ingot__path_folder(&book->work->scratch, source), book->options.materials,
                                         book->options.shared_materials};
    for (size_t kind = 0; kind < ORIGIN_COUNT; kind++) {
        origin *base = &book->origins[kind];
        *base = (origin){.book = book, .folder = folders[kind], .options.limits.memory = book->given.limits.memory};
        if (kind == ORIGIN_MODEL) base->options = book->given;
        base->options.observer = (ingot_file_observer){enter_file, base};
        base->from = (sources){.options = &base->options, .folder = base->folder};
    }
    return folders[ORIGIN_MODEL] != NULL;
}

lookup ingot__ledger_open(ledger *book, input *file, origin_kind kind, const char *name) {
    lookup outcome = ingot__input_open_related(book->work, file, &book->origins[kind].from, name, WHOLE_FILE);
    ingot__input_close(file);
    return outcome;
}

bool ingot__sources_digest(ledger *book, uint8_t digest[DIGEST_SIZE]) {
    return !book->failed && ingot__sha256(book->work, digest, book->contents.items, book->contents.count);
}

static void add_build(ledger *book, list *bytes) {
    uint32_t versions[] = {FORMAT_VERSION, PROCESSING_VERSION, MESHOPTIMIZER_VERSION};
    add_bytes(book, bytes, versions, sizeof versions);
    add_text(book, bytes, INGOT_VERSION);
    const ingot_extension_info *extension;
    for (uint32_t i = 0; (extension = ingot_extension_at(i)); i++) {
        if (extension->claimed) add_text(book, bytes, extension->name);
    }
    add_text(book, bytes, "");
}

// All that can change the artifact or refuse it, whichever machine compiles it.
static void add_options(ledger *book, list *bytes) {
    const ingot_load_options *load = &book->given;
    const ingot_compile_options *own = &book->options;
    const ingot_space *space = &load->space;
    // clang-format off
    uint64_t numbers[] = {
        load->self_contained, load->strict, load->scene_is_set, load->scene_is_set ? load->scene : 0,
        space->x, space->y, space->z, space->uv_origin_bottom_left, load->tangents, load->smooth_normals,
        load->crease_angle_is_set, load->max_influences, load->max_joints_per_draw, load->skip_images,
        load->keep_accessors, load->claimed_extension_count,
        own->output_bytes, own->optimize, own->lod_count, own->materials != NULL, own->shared_materials != NULL,
        own->deny_warnings};
    // clang-format on
    double reals[] = {space->unit_scale, space->origin[0], space->origin[1], space->origin[2],
                      load->crease_angle_is_set ? load->crease_angle : 0};
    ingot_limits limits = ingot__limits_with_defaults(&load->limits);
    limits.memory = 0;
    add_bytes(book, bytes, numbers, sizeof numbers);
    add_bytes(book, bytes, reals, sizeof reals);
    add_bytes(book, bytes, &limits, sizeof limits);
    for (uint32_t i = 0; load->claimed_extensions && i < load->claimed_extension_count; i++) {
        add_text(book, bytes, load->claimed_extensions[i] ? load->claimed_extensions[i] : "");
    }
}

bool ingot__settings_digest(ledger *book, uint8_t digest[DIGEST_SIZE]) {
    const origin *base = &book->origins[ORIGIN_MODEL];
    const char *folder = real_folder(base, base->folder);
    const char *root = folder && book->given.root ? real_folder(base, book->given.root) : folder;
    if (!root) return false;
    list bytes = {0};
    add_build(book, &bytes);
    add_options(book, &bytes);
    add_relative_path(book, &bytes, folder, root);
    return !book->failed && ingot__sha256(book->work, digest, bytes.items, bytes.count);
}

bool ingot__finish_identity(job *work, artifact_header *header, const uint8_t *bytes) {
    const uint8_t *parts = (const uint8_t *)header + offsetof(artifact_header, sources);
    return ingot__sha256(work, header->output, bytes + sizeof *header, (size_t)header->file_size - sizeof *header) &&
           ingot__sha256(work, header->digest, parts, 3 * DIGEST_SIZE);
}
