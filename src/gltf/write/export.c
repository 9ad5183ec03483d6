// The calls of ingot/gltf.h. ingot_gltf_convert runs the stages in EXPORT_STAGES, which leave each file as a list of
// pieces. Most of those point into the model, so the bytes are first touched when they are streamed.
#include "base/output_set.h"
#include "base/text.h"
#include "gltf/write/exporter.h"
#include "ingot/writer.h"
#include "process/steps.h"

// What lies behind an ingot_gltf. The converted model owns all of it, and keeps the caller's model alive.
typedef struct converted_gltf {
    ingot_gltf gltf;
    const planned_file *files;
    const ingot_model *model;
} converted_gltf;

// A unit scale and an origin stay applied.
static bool restore_axes(exporter *out) {
    ingot_space from = out->model->space;
    out->model->space = GLTF_SPACE;
    out->model->space.unit_scale = from.unit_scale;
    return ingot__convert_space(&out->builder, &from);
}

static bool is_kept_image(const ingot_image *image) {
    return image->data || *image->uri;
}

// glTF has no mesh without primitives, no skin without joints, and no image without data or a URI.
static bool number_objects(exporter *out) {
    const ingot_model *model = out->model;
    out->meshes = NEW(&out->work->scratch, mesh_mapping, model->mesh_count);
    out->skins = NEW(&out->work->scratch, uint32_t, model->skin_count);
    out->images = NEW(&out->work->scratch, uint32_t, model->image_count);
    if (!out->meshes || !out->skins || !out->images) return false;
    for (uint32_t i = 0, next = 0; i < model->mesh_count; i++) {
        out->meshes[i] = (mesh_mapping){model->meshes[i].primitive_count > 0 ? next++ : INGOT_NONE, INGOT_NONE};
        if (out->meshes[i].mesh != i) out->renumbered |= 1U << IN_MESHES;
        if (out->meshes[i].mesh == INGOT_NONE) NOTE(out->report, REPORT_EMPTY_OBJECT_DROPPED, AT("/meshes/#", i));
    }
    for (uint32_t i = 0, next = 0; i < model->skin_count; i++) {
        out->skins[i] = model->skins[i].joint_count > 0 ? next++ : INGOT_NONE;
        if (out->skins[i] != i) out->renumbered |= 1U << IN_SKINS;
        if (out->skins[i] == INGOT_NONE) NOTE(out->report, REPORT_EMPTY_OBJECT_DROPPED, AT("/skins/#", i));
    }
    for (uint32_t i = 0, next = 0; i < model->image_count; i++) {
        out->images[i] = is_kept_image(&model->images[i]) ? next++ : INGOT_NONE;
        if (out->images[i] != i) out->renumbered |= 1U << IN_IMAGES;
        if (out->images[i] == INGOT_NONE) NOTE(out->report, REPORT_EMPTY_OBJECT_DROPPED, AT("/images/#", i));
    }
    return true;
}

static bool export_metadata(exporter *out) {
    const ingot_model *model = out->model;
    out->doc.asset = model->asset;
    out->doc.asset.version = "2.0";
    out->doc.asset.generator = "ingot " INGOT_VERSION;
    out->doc.asset.extensions = ingot__pass_extensions(out, model->asset.extensions, AT_POINTER("/asset"), NULL);
    out->doc.extras = model->extras;
    out->doc.extensions = ingot__pass_extensions(out, model->extensions, WHOLE_FILE, NULL);
    out->doc.scene = model->scene;
    return true;
}

static bool add_glb_words(exporter *out, piece_list *file, const uint32_t *words, size_t count) {
    const uint32_t *copy = NEW_COPY(&out->work->result, uint32_t, words, count);
    if (copy) ingot__add_piece(out, file, copy, count * sizeof *words);
    return copy != NULL;
}

static bool frame_glb(exporter *out, piece_list *file) {
    const uint32_t magic = 0x46546c67, json_chunk = 0x4e4f534a, binary_chunk = 0x4e4942;
    const uint64_t header_size = 12, chunk_header_size = 8;
    // The binary data starts at a multiple of 8, which extensions with 64-bit numbers need.
    ingot__add_piece(out, &out->json, "       ", (size_t)((4 - out->json.size) % 8));
    ingot__pad_pieces(out, &out->binary, 4);
    uint64_t size = header_size + chunk_header_size + out->json.size;
    if (out->binary.size > 0) size += chunk_header_size + out->binary.size;
    if (size > UINT32_MAX)
        return FAIL(out->work, INGOT_ERROR_LIMIT, WHOLE_FILE, "a GLB cannot hold 4 GiB or more; write a .gltf");
    if (!add_glb_words(out, file, (uint32_t[]){magic, 2, (uint32_t)size, (uint32_t)out->json.size, json_chunk}, 5))
        return false;
    ingot__add_pieces(out, file, &out->json);
    if (out->binary.size == 0) return true;
    if (!add_glb_words(out, file, (uint32_t[]){(uint32_t)out->binary.size, binary_chunk}, 2)) return false;
    ingot__add_pieces(out, file, &out->binary);
    return true;
}

static bool add_main_file(exporter *out) {
    planned_file *file = APPEND(&out->work->result, &out->files, planned_file);
    if (!file) return false;
    *file = (planned_file){.name = out->name};
    if (!out->is_glb) file->content = out->json;
    return !out->is_glb || frame_glb(out, &file->content);
}

// In order. A stage with a name is announced to the caller's progress callback, which may cancel.
static const struct {
    bool (*run)(exporter *out);
    const char *name;
} EXPORT_STAGES[] = {
    // The model becomes one that a valid file can hold.
    {restore_axes, "space"},
    {ingot__scale_colliders, NULL},
    {ingot__conform_meshes, "weld"},
    {ingot__conform_clips, NULL},
    {number_objects, NULL},
    // It becomes a document. Clips come after all that they move, and mark what must be spelled out for them.
    {ingot__start_passing, "accessors"},
    {export_metadata, NULL},
    {ingot__export_materials, NULL},
    {ingot__export_cameras_and_lights, NULL},
    {ingot__export_meshes, NULL},
    {ingot__export_nodes, NULL},
    {ingot__export_lods, NULL},
    {ingot__export_clips, NULL},
    {ingot__export_annotations, NULL},
    {ingot__export_images, NULL},
    // The document becomes files.
    {ingot__lay_out_buffers, "buffers"},
    {ingot__emit_document, "json"},
    {add_main_file, NULL},
};

static bool start_export(exporter *out, const ingot_model *model, const char *name) {
    job *work = out->work;
    if (!model || !name || !*name || strpbrk(name, "/\\"))
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "a model and a file name without a folder are needed");
    if (!ingot__job_stage(work, "copy") || !ingot__builder_start_from(&out->builder, work, model, &(ingot_limits){0}))
        return false;
    out->report = &out->builder.report;
    out->model = out->builder.model;
    if (model->meshlet_set_count > 0)
        ingot__note_that(out->report, FINDING(REPORT_MESHLETS_DROPPED, AT_POINTER("/meshes"), model->meshlet_set_count),
                         "glTF cannot hold meshlets, so they were left out. An artifact can.");
    const char *dot = strrchr(name, '.');
    out->is_glb = !dot || !ingot__equal_ignoring_case(dot, ".gltf");
    out->name = ingot__arena_string(&work->result, name, strlen(name));
    out->stem = ingot__arena_string(&work->result, name, dot ? (size_t)(dot - name) : strlen(name));
    return out->name && out->stem;
}

static const ingot_gltf *finish_export(exporter *out) {
    job *work = out->work;
    converted_gltf *result = NEW(&work->result, converted_gltf, 1);
    ingot_gltf_file *files = NEW(&work->result, ingot_gltf_file, out->files.count);
    if (!result || !files) return NULL;
    *result = (converted_gltf){.gltf = {.files = files,
                                        .file_count = (uint32_t)out->files.count,
                                        .geometry_bytes = out->part_sizes[PART_GEOMETRY],
                                        .key_bytes = out->part_sizes[PART_KEYS],
                                        .image_bytes = out->part_sizes[PART_IMAGES]},
                               .files = out->files.items};
    uint64_t size = 0;
    for (size_t i = 0; i < out->files.count; i++) {
        files[i] = (ingot_gltf_file){result->files[i].name, result->files[i].content.size};
        size += files[i].size;
    }
    if (!ingot__check_output_size(work, size, out->options->output_bytes)) return NULL;
    if (!ingot__report_publish(out->report, &result->gltf.report, false)) return NULL;
    result->model = ingot__builder_finish(&out->builder);
    return &result->gltf;
}

const ingot_gltf *ingot_gltf_convert(const ingot_model *model, const char *name, const ingot_gltf_options *options,
                                     ingot_error *error) {
    static const ingot_gltf_options defaults = {0};
    if (!options) options = &defaults;
    job_root root;
    exporter out = {.work = ingot__job_start(&root, &options->host, error), .options = options};
    bool succeeded = start_export(&out, model, name);
    for (size_t i = 0; succeeded && i < COUNT_OF(EXPORT_STAGES); i++) {
        const char *stage = EXPORT_STAGES[i].name;
        succeeded = (!stage || ingot__job_stage(out.work, stage)) && EXPORT_STAGES[i].run(&out) && !out.failed;
    }
    const ingot_gltf *gltf = succeeded ? finish_export(&out) : NULL;
    ingot__job_finish(out.work);
    return gltf;
}

// The writer gathers the many small pieces, and passes the large ones straight on.
static bool stream_planned_file(void *context, ingot_sink sink, ingot_error *error) {
    const list *pieces = &((const planned_file *)context)->content.pieces;
    ingot_writer writer;
    ingot_writer_start(&writer, sink, 0);
    for (size_t i = 0; i < pieces->count; i++) {
        const file_piece *piece = (const file_piece *)pieces->items + i;
        ingot_write_bytes(&writer, piece->data, piece->size);
    }
    return ingot_writer_finish(&writer, error);
}

static planned_file *planned_file_of(const ingot_gltf *gltf, uint32_t file) {
    return WRITABLE(planned_file, ((const converted_gltf *)gltf)->files) + file;
}

bool ingot_gltf_write(const ingot_gltf *gltf, uint32_t file, ingot_sink sink, ingot_error *error) {
    if (!gltf || file >= gltf->file_count || !sink.write)
        return ingot__error_set(error, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "there is no such file, or no sink");
    return stream_planned_file(planned_file_of(gltf, file), sink, error);
}

static bool publish_gltf(job *work, const ingot_gltf *gltf, const char *folder) {
    if (!gltf || !folder) return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the result or the folder is NULL");
    output_file *files = NEW(&work->scratch, output_file, gltf->file_count);
    for (uint32_t i = 0; files && i < gltf->file_count; i++) {
        files[i] = (output_file){gltf->files[i].name, .write = stream_planned_file, .context = planned_file_of(gltf, i),
                                 .is_entry = i + 1 == gltf->file_count};
    }
    return files && ingot__publish_files(work, folder, files, gltf->file_count);
}

bool ingot_gltf_save(const ingot_gltf *gltf, const char *folder, const ingot_host *host, ingot_error *error) {
    job_root root;
    job *work = ingot__job_start(&root, host, error);
    bool is_saved = publish_gltf(work, gltf, folder);
    ingot__job_finish(work);
    return is_saved;
}

void ingot_gltf_free(const ingot_gltf *gltf) {
    if (gltf) ingot_free(((const converted_gltf *)gltf)->model);
}
