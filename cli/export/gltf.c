// Exports one model as glTF, or each model of a folder. A model is loaded, processed, converted and published.
#include "export/gltf.h"

#include <string.h>

#include "base/text.h"
#include "export/sizes.h"
#include "frame.h"
#include "ingot/gltf.h"
#include "publish.h"
#include "warnings.h"

typedef struct gltf_export {
    const char *source;
    char *output;
    bool is_refused, has_warnings;
    uint64_t source_bytes, output_bytes;
} gltf_export;

static bool keeps_generated(const cli_call *call) {
    return cli_flag(call, "--keep-generated") || call->load.tangents == INGOT_TANGENTS_ALWAYS;
}

static bool compresses(const cli_call *call) {
    return cli_flag(call, "--compress") || cli_flag(call, "--ship");
}

// Without the processing steps.
static const ingot_model *load_for_gltf(cli_inputs *inputs, const cli_call *call, const char *source) {
    cli_call plain = {.command = call->command, .load = call->load};
    // Tangents would be made only to be left out. An artifact has them already, and refuses the option.
    if (!keeps_generated(call) && call->process.lod_count == 0 && !cli_has_extension(source, ".ingot"))
        plain.load.tangents = INGOT_TANGENTS_NEVER;
    const ingot_model *model = cli_load_noting(inputs, &plain, source);
    if (!model || model->identity || model->buffer_view_count > 0 ||
        !ingot_report_find(&model->report, "extension-unsupported"))
        return model;
    // An extension that is passed through may refer to the file's own views and accessors.
    plain.load.keep_accessors = true;
    const ingot_model *fuller = ingot_load_file(source, &plain.load, NULL);
    if (fuller) ingot_free(model);
    return fuller ? fuller : model;
}

typedef struct gltf_part {
    const ingot_gltf *gltf;
    uint32_t file;
} gltf_part;

static bool write_gltf_part(void *context, ingot_sink sink, ingot_error *error) {
    const gltf_part *part = context;
    return ingot_gltf_write(part->gltf, part->file, sink, error);
}

static int publish_gltf(gltf_export *item, const cli_inputs *inputs, const ingot_gltf *gltf, const char *folder) {
    gltf_part *parts = cli_allocate(gltf->file_count, sizeof *parts);
    output_file *files = cli_allocate(gltf->file_count, sizeof *files);
    for (uint32_t i = 0; i < gltf->file_count; i++) {
        parts[i] = (gltf_part){gltf, i};
        files[i] = (output_file){gltf->files[i].name, .write = write_gltf_part, .context = &parts[i],
                                 .is_entry = i + 1 == gltf->file_count};
        item->output_bytes += gltf->files[i].size;
    }
    int status = cli_publish(inputs, item->source, folder, files, gltf->file_count);
    free(files);
    free(parts);
    return status;
}

static int export_model(const cli_call *call, gltf_export *item, bool prints_sizes) {
    cli_inputs inputs = {0};
    ingot_error error;
    const ingot_model *model = load_for_gltf(&inputs, call, item->source);
    bool is_loaded = model != NULL;
    part_sizes loaded = model && prints_sizes ? sizes_in_memory(model) : (part_sizes){0};
    item->source_bytes = inputs.bytes;

    ingot_load_options load = call->load;
    if (!load.host.progress.update) load.host.progress = cli_progress_hook();
    model = cli_process(call, model, &load, item->source, &error);
    ingot_gltf_options options = {load.host, cli_limit(call, "--max-output-bytes"), keeps_generated(call),
                                  compresses(call)};
    char *folder = cli_folder_of(item->output);
    const ingot_gltf *gltf = model ? ingot_gltf_convert(model, item->output + strlen(folder), &options, &error) : NULL;
    if (is_loaded && !gltf) cli_print_error(item->source, &error);

    int status = gltf ? publish_gltf(item, &inputs, gltf, folder) : CLI_FAILED;
    cli_progress_clear();
    if (gltf && status == CLI_DONE) {
        cli_print_warnings(item->source, &model->report);
        cli_print_warnings(item->source, &gltf->report);
        item->has_warnings = model->report.warning_count > 0 || gltf->report.warning_count > 0;
        size_table table = {loaded,
                            {gltf->geometry_bytes, gltf->key_bytes, gltf->image_bytes},
                            item->source_bytes,
                            .output_bytes = item->output_bytes};
        list_step_errors(&table, &model->report);
        if (prints_sizes) print_sizes(&table, "json");
    }
    free(folder);
    ingot_gltf_free(gltf);
    ingot_free(model);
    cli_free_inputs(&inputs);
    return status;
}

int export_gltf_file(const cli_call *call, const char *source, const char *path) {
    gltf_export item = {source, .output = cli_format("%s", path)};
    int status = export_model(call, &item, compresses(call));
    free(item.output);
    return status;
}

static int lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : (unsigned char)c;
}

static int compare_gltf_outputs(const void *left, const void *right) {
    const gltf_export *a = left, *b = right;
    size_t i = 0;
    while (a->output[i] && lower_case(a->output[i]) == lower_case(b->output[i])) i++;
    int order = lower_case(a->output[i]) - lower_case(b->output[i]);
    return order ? order : strcmp(a->source, b->source);
}

// No output may be another's, even in another letter case, or one of the sources.
static void refuse_clashing_outputs(gltf_export *items, size_t count) {
    qsort(items, count, sizeof *items, compare_gltf_outputs);
    cli_inputs sources = {0};
    for (size_t i = 0; i < count; i++) cli_note_model_file(&sources, items[i].source);
    for (size_t i = 0; i < count; i++) {
        size_t other = i > 0 && ingot__equal_ignoring_case(items[i - 1].output, items[i].output) ? i - 1 : i + 1;
        bool clashes = other < count && ingot__equal_ignoring_case(items[other].output, items[i].output);
        if (clashes)
            cli_fail("%s and %s would both become %s; rename one", items[i].source, items[other].source,
                     items[i].output);
        items[i].is_refused = clashes || !cli_spares_inputs(&sources, items[i].output);
    }
    cli_free_inputs(&sources);
}

typedef struct folder_progress {
    size_t done, count;
} folder_progress;

static bool show_folder_progress(void *user, const char *stage, float fraction) {
    (void)stage, (void)fraction;
    const folder_progress *progress = user;
    cli_progress("export", (double)progress->done / (double)progress->count);
    return !cli_is_interrupted();
}

// Returns whether all were written.
static bool export_models(const cli_call *call, gltf_export *items, size_t count) {
    folder_progress progress = {0, count};
    cli_call shown = *call;
    shown.load.host.progress = (ingot_progress){show_folder_progress, &progress};
    size_t failed = 0, warned = 0;
    uint64_t before = 0, after = 0;
    for (gltf_export *item = items; item < items + count; item++, progress.done++) {
        bool is_written = !item->is_refused && export_model(&shown, item, false) == CLI_DONE;
        failed += !is_written;
        warned += item->has_warnings;
        before += is_written ? item->source_bytes : 0;
        after += is_written ? item->output_bytes : 0;
    }
    cli_style style = warned ? CLI_YELLOW : CLI_GREEN;
    cli_line(stdout, failed ? CLI_RED : style, "%zu exported (%zu with warnings), %zu failed; %s became %s",
             count - failed, warned, failed, cli_size(before).text, cli_size(after).text);
    return failed == 0;
}

int export_gltf_folder(const cli_call *call, const char *source, const char *target, const char *extension) {
    cli_files files = {0};
    bool is_whole = cli_find_files(&files, source, CLI_SOURCES);
    if (files.count == 0) return is_whole ? cli_fail("%s has no .gltf, .glb or .vrm file.", source) : CLI_FAILED;
    gltf_export *items = cli_allocate(files.count, sizeof *items);
    for (size_t i = 0; i < files.count; i++) {
        items[i].source = files.items[i].path;
        items[i].output = cli_output_in(target, files.items[i].relative, extension);
    }
    refuse_clashing_outputs(items, files.count);
    is_whole &= export_models(call, items, files.count);
    for (size_t i = 0; i < files.count; i++) free(items[i].output);
    free(items);
    cli_free_files(&files);
    return is_whole ? CLI_DONE : CLI_FAILED;
}
