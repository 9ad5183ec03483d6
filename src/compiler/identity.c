// An observer enters each file that a compilation opens in the log: its place within its folder, and its digest. The
// settings are digested apart, so that a check can tell which of the two has changed.
#include "compiler/identity.h"

#include <stdio.h>

#if INGOT_HAVE_MESHOPT
#include <meshoptimizer.h>
#else
#define MESHOPTIMIZER_VERSION 0
#endif

#include "base/limits.h"
#include "base/path.h"
#include "base/real_path.h"
#include "compiler/digest.h"
#include "pose/library/binding.h"
#include "process/material_names.h"

enum {
    // Raise it when a change makes the same input compile differently, so that old artifacts become stale.
    PROCESSING_VERSION = 5
};

static void append_logged_bytes(dependency_log *inputs, list *bytes, const void *data, size_t size) {
    if (inputs->failed || !ingot__list_reserve(&inputs->work->scratch, bytes, bytes->count + size, 1)) {
        inputs->failed = true;
        return;
    }
    memcpy((uint8_t *)bytes->items + bytes->count, data, size);
    bytes->count += size;
}

static void add_text(dependency_log *inputs, list *bytes, const char *text) {
    append_logged_bytes(inputs, bytes, text, strlen(text) + 1);
}

static void add_relative_path(dependency_log *inputs, list *bytes, const char *folder, const char *path) {
    const char *way = ingot__relative_path(&inputs->work->scratch, folder, path);
    inputs->failed |= !way;
    if (way) add_text(inputs, bytes, way);
}

// Spelled as the paths are that an observer sees.
static const char *real_folder(const origin *base, const char *folder) {
    arena *scratch = &base->inputs->work->scratch;
    return base->options.files.open ? ingot__path_join(scratch, folder, "") : ingot__real_folder(scratch, folder);
}

// No other file's name starts with one of these.
static bool follows_model_tag(char c) {
    return c == '~' || c == '/';
}

const char *ingot__dependency_file_name(dependency_log *inputs, origin_kind kind, const char *name) {
    if (kind != ORIGIN_MATERIALS || !follows_model_tag(*name) || !inputs->model.tag) return name;
    size_t size = strlen(inputs->model.tag) + strlen(name) + 1;
    char *file_name = NEW(&inputs->work->scratch, char, size);
    if (file_name) (void)snprintf(file_name, size, "%s%s", inputs->model.tag, name);
    return file_name;
}

static void drop_model_tag(dependency_log *inputs, size_t start) {
    char *name = (char *)inputs->names.items + start;
    size_t length = strlen(inputs->model.tag);
    if (strncmp(name, inputs->model.tag, length) != 0 || !follows_model_tag(name[length])) return;
    inputs->names.count -= length;
    memmove(name, name + length, inputs->names.count - start);
}

// Returns whether the file is new to the log.
static bool enter_name(origin *base, const char *path) {
    dependency_log *inputs = base->inputs;
    if (!base->real_folder) base->real_folder = real_folder(base, base->folder);
    if (!base->real_folder) inputs->failed = true;
    size_t start = inputs->names.count;
    append_logged_bytes(inputs, &inputs->names, &(char){(char)('0' + (base - inputs->origins))}, 1);
    if (!inputs->failed) add_relative_path(inputs, &inputs->names, base->real_folder, path);
    if (inputs->failed) return false;
    if (base == &inputs->origins[ORIGIN_MATERIALS] && inputs->model.tag) drop_model_tag(inputs, start + 1);

    const char *name = (const char *)inputs->names.items + start;
    uint32_t *entry = ingot__table_entry(&inputs->work->scratch, &inputs->known, name, inputs->names.count - start);
    if (!entry) inputs->failed = true;
    if (!entry || *entry != INGOT_NONE) {
        inputs->names.count = start;
        return false;
    }
    *entry = 0;
    add_text(inputs, &inputs->contents, name);
    return true;
}

// A load holds one copy of a file however many names lead to it, and that outlives the log's use.
static bool digest_file(origin *base, uint8_t digest[DIGEST_SIZE], const void *data, size_t size) {
    dependency_log *inputs = base->inputs;
    if (base != &inputs->origins[ORIGIN_MODEL]) return ingot__digest(inputs->work, digest, data, size);
    uint64_t key[] = {(uintptr_t)data, size};
    bool is_new = false;
    uint8_t *known = ingot__keyed_item(&inputs->work->scratch, &inputs->digests, DIGEST_SIZE, key, sizeof key, &is_new);
    if (!known || (is_new && !ingot__digest(inputs->work, known, data, size))) return false;
    memcpy(digest, known, DIGEST_SIZE);
    return true;
}

static void enter_file(void *user, const char *path, const void *data, size_t size) {
    origin *base = user;
    dependency_log *inputs = base->inputs;
    // The first is the source itself, whose name plays no part.
    if (inputs->contents.count && !enter_name(base, path)) return;
    uint8_t digest[DIGEST_SIZE] = {0};
    if (data && !digest_file(base, digest, data, size)) inputs->failed = true;
    append_logged_bytes(inputs, &inputs->contents, digest, sizeof digest);
    if (inputs->given.observer.seen) inputs->given.observer.seen(inputs->given.observer.user, path, data, size);
}

// The compiler's own fields for the steps win over those in `process`.
static ingot_process_options gather_steps(const ingot_compile_options *options, const ingot_load_options *load) {
    ingot_process_options steps = options->process ? *options->process : (ingot_process_options){0};
    steps.host = load->host;
    steps.limits = load->limits;
    steps.write_materials = true;
    steps.optimize |= options->optimize;
    if (options->lod_count) steps.lod_count = options->lod_count;
    if (options->materials) steps.materials = options->materials;
    if (options->shared_materials) steps.shared_materials = options->shared_materials;
    return steps;
}

bool ingot__dependency_log_start(dependency_log *inputs, job_root *root, const char *source,
                                 const ingot_compile_options *options, ingot_error *error) {
    *inputs = (dependency_log){.source = source, .options = options ? *options : (ingot_compile_options){0}};
    if (inputs->options.load) inputs->given = *inputs->options.load;
    inputs->steps = gather_steps(&inputs->options, &inputs->given);
    inputs->work = ingot__job_start(root, &inputs->given.host, error);
    if (!source) return FAIL(inputs->work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the path is NULL");

    const char *folders[ORIGIN_COUNT] = {ingot__path_folder(&inputs->work->scratch, source), inputs->steps.materials,
                                         inputs->steps.shared_materials};
    for (size_t kind = 0; kind < ORIGIN_COUNT; kind++) {
        origin *base = &inputs->origins[kind];
        *base =
            (origin){.inputs = inputs, .folder = folders[kind], .options.limits.memory = inputs->given.limits.memory};
        if (kind == ORIGIN_MODEL) base->options = inputs->given;
        base->options.observer = (ingot_file_observer){enter_file, base};
        base->from = (sources){.options = &base->options, .folder = base->folder};
    }
    if (inputs->steps.materials) {
        const char *materials = inputs->given.files.open ? NULL : inputs->steps.materials;
        if (!ingot__name_model(&inputs->work->scratch, &inputs->model, source, materials)) return false;
    }
    return folders[ORIGIN_MODEL] != NULL;
}

lookup ingot__dependency_open(dependency_log *inputs, input *file, origin_kind kind, const char *name) {
    lookup outcome = ingot__input_open_related(inputs->work, file, &inputs->origins[kind].from, name, WHOLE_FILE);
    ingot__input_close(file);
    return outcome;
}

bool ingot__sources_digest(dependency_log *inputs, uint8_t digest[DIGEST_SIZE]) {
    return !inputs->failed && ingot__digest(inputs->work, digest, inputs->contents.items, inputs->contents.count);
}

static void add_build(dependency_log *inputs, list *bytes) {
    uint32_t versions[] = {inputs->options.compress ? COMPRESSED_FORMAT : PLAIN_FORMAT, PROCESSING_VERSION,
                           MESHOPTIMIZER_VERSION};
    append_logged_bytes(inputs, bytes, versions, sizeof versions);
    add_text(inputs, bytes, INGOT_VERSION);
    const ingot_extension_info *extension;
    for (uint32_t i = 0; (extension = ingot_extension_at(i)); i++) {
        if (extension->claimed) add_text(inputs, bytes, extension->name);
    }
    add_text(inputs, bytes, "");
}

static void add_space(dependency_log *inputs, list *bytes, const ingot_space *space) {
    double values[] = {
        space->x,         space->y,         space->z,         space->uv_origin_bottom_left, space->unit_scale,
        space->origin[0], space->origin[1], space->origin[2], space->reverse_winding};
    append_logged_bytes(inputs, bytes, values, sizeof values);
}

// A library is a model already, so its hash stands for its files. Of its path only the name counts.
static void add_clip_library(dependency_log *inputs, list *bytes, const ingot_clip_library *library) {
    size_t name_length;
    const char *name = ingot__library_name(library, &name_length);
    uint32_t pair_count = library->pairs ? library->pair_count : 0;
    uint64_t numbers[] = {library->model ? ingot_model_hash(library->model) : 0, library->retarget, pair_count,
                          name_length};
    append_logged_bytes(inputs, bytes, numbers, sizeof numbers);
    append_logged_bytes(inputs, bytes, name, name_length);
    add_text(inputs, bytes, library->hips ? library->hips : "");
    for (uint32_t i = 0; i < pair_count; i++) {
        add_text(inputs, bytes, library->pairs[i].library ? library->pairs[i].library : "");
        add_text(inputs, bytes, library->pairs[i].model ? library->pairs[i].model : "");
    }
}

// All that can change the artifact or refuse it, whichever machine compiles it.
static void add_options(dependency_log *inputs, list *bytes) {
    const ingot_load_options *load = &inputs->given;
    const ingot_process_options *steps = &inputs->steps;
    // clang-format off
    uint64_t numbers[] = {
        load->self_contained, load->strict, load->scene_is_set, load->scene_is_set ? load->scene : 0,
        load->tangents, load->smooth_normals,
        load->crease_angle_is_set, load->max_influences, load->max_joints_per_draw, load->skip_images,
        load->keep_accessors, load->claimed_extension_count,
        inputs->options.output_bytes, inputs->options.deny_warnings,
        steps->materials_per_model,
        steps->materials != NULL, steps->shared_materials != NULL, steps->tangents, steps->max_influences,
        steps->max_joints_per_draw, steps->space != NULL, steps->optimize, steps->lod_count,
        steps->prune, steps->quantize, steps->position_bits, steps->uv_bits, steps->normal_bits, steps->reduce_keys,
        steps->meshlets, steps->meshlet_vertices, steps->meshlet_triangles,
        steps->drop_clips, steps->lod, steps->convert_gloss, steps->texture_size, steps->textures};
    // clang-format on
    double reals[] = {load->crease_angle_is_set ? load->crease_angle : 0, steps->key_error};
    ingot_limits limits = ingot__limits_or(&load->limits, NULL);
    limits.memory = 0;
    append_logged_bytes(inputs, bytes, numbers, sizeof numbers);
    append_logged_bytes(inputs, bytes, reals, sizeof reals);
    add_space(inputs, bytes, &load->space);
    if (steps->space) add_space(inputs, bytes, steps->space);
    append_logged_bytes(inputs, bytes, &limits, sizeof limits);
    for (uint32_t i = 0; load->claimed_extensions && i < load->claimed_extension_count; i++) {
        add_text(inputs, bytes, load->claimed_extensions[i] ? load->claimed_extensions[i] : "");
    }
}

bool ingot__settings_digest(dependency_log *inputs, uint8_t digest[DIGEST_SIZE]) {
    const origin *base = &inputs->origins[ORIGIN_MODEL];
    const char *folder = real_folder(base, base->folder);
    const char *root = folder && inputs->given.root ? real_folder(base, inputs->given.root) : folder;
    if (!root) return false;
    list bytes = {0};
    add_build(inputs, &bytes);
    add_options(inputs, &bytes);
    for (uint32_t i = 0; inputs->steps.clip_libraries && i < inputs->steps.clip_library_count; i++) {
        add_clip_library(inputs, &bytes, &inputs->steps.clip_libraries[i]);
    }
    add_relative_path(inputs, &bytes, folder, root);
    return !inputs->failed && ingot__digest(inputs->work, digest, bytes.items, bytes.count);
}

bool ingot__finish_identity(job *work, artifact_header *header, const uint8_t *bytes) {
    const uint8_t *parts = (const uint8_t *)header + offsetof(artifact_header, sources);
    return ingot__digest(work, header->output, bytes + sizeof *header, (size_t)header->file_size - sizeof *header) &&
           ingot__digest(work, header->digest, parts, 3 * DIGEST_SIZE);
}
