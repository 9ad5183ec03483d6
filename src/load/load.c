// The two ways in. Tells the format from the content, calls its reader, and finishes the model.
#include "artifact/read.h"
#include "formats/xna/cnj/read.h"
#include "gltf/parse/parse.h"
#include "import/import.h"
#include "load/options.h"
#include "model/derive.h"
#include "process/steps.h"

enum {
    START_SIZE = THRESHOLD(8 << 10, 100)  // It holds the JSON and the chunk headers of most small GLB files.
};

static bool read_json_format(model_builder *builder, input *file, const uint8_t *head) {
    job *work = builder->work;
    container opened;
    if (!ingot__open_container(builder, &opened, file, head) || !ingot__job_stage(work, "parse")) return false;
    document doc;
    if (ingot__parse_document(builder, &doc, opened.json.text, opened.json.size))
        return ingot__import_document(builder, &doc, &opened, file);

    // CNJ is JSON too, and never passes for glTF.
    bool may_be_other = work->error->code >= INGOT_ERROR_TRUNCATED && work->error->code <= INGOT_ERROR_VERSION;
    if (opened.is_glb || !may_be_other || !ingot__is_cnj(opened.json.text, opened.json.size)) return false;
    ingot__error_clear(work->error);
    builder->report = (report_builder){.work = work};
    return ingot__read_cnj(builder, file->from, opened.json.text, opened.json.size);
}

// Runs the steps that the options name in place, and derives the rest of the model.
static bool complete_model(model_builder *builder) {
    const ingot_load_options *options = builder->options;
    if (!ingot__job_stage(builder->work, "scene")) return false;
    if (!ingot__cap_influences(builder, options->max_influences, false)) return false;
    if (!ingot__split_by_joints(builder, options->max_joints_per_draw)) return false;
    if (!ingot__convert_space(builder, &GLTF_SPACE)) return false;
    if (!ingot__derive_world_matrices(builder) || !ingot__fit_colliders(builder)) return false;
    ingot__derive_colliders(builder->model);
    if (!ingot__derive_scene(builder)) return false;
    return ingot__report_publish(&builder->report, &builder->model->report, options->strict);
}

static bool read_model(model_builder *builder, input *file) {
    uint8_t head[HEAD_SIZE] = {0};
    size_t head_size = (size_t)MIN(file->size, sizeof head);
    if (!ingot__input_read(builder->work, file, 0, head, head_size)) return false;
    if (ingot__is_artifact(head, head_size))
        return ingot__read_artifact(builder, file) && ingot__check_artifact_options(builder);
    return read_json_format(builder, file, head) && complete_model(builder);
}

// From the file at `path`, or without one from memory.
static const ingot_model *load(const char *path, const void *data, size_t size, const ingot_load_options *options,
                               ingot_error *error) {
    job_root root;
    job *work = ingot__job_start(&root, options ? &options->host : NULL, error);
    model_builder builder;
    sources from;
    input file = {0};
    uint8_t start[START_SIZE];
    bool succeeded = ingot__builder_start(&builder, work, options) && ingot__apply_options(&builder) &&
                     ingot__job_stage(work, "read") &&
                     (path ? ingot__input_open(work, &file, &from, builder.options, path)
                           : ingot__input_from_memory(work, &file, &from, builder.options, data, size)) &&
                     ingot__input_read_start(work, &file, start, sizeof start) && read_model(&builder, &file);
    ingot__input_close(&file);
    // An allocation that was only an attempt may have failed on the way.
    if (succeeded) ingot__error_clear(error);
    const ingot_model *model = succeeded ? ingot__builder_finish(&builder) : NULL;
    ingot__job_finish(work);
    return model;
}

const ingot_model *ingot_load_file(const char *path, const ingot_load_options *options, ingot_error *error) {
    if (path) return load(path, NULL, 0, options, error);
    ingot__error_set(error, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the path is NULL");
    return NULL;
}

const ingot_model *ingot_load_memory(const void *data, size_t size, const ingot_load_options *options,
                                     ingot_error *error) {
    if (data || size == 0) return load(NULL, data, size, options, error);
    ingot__error_set(error, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the data is NULL");
    return NULL;
}
