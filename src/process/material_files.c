// The step `materials`: finds the file of each material, writes it if it is absent, and applies its values. A name is
// the model's, and so a stranger's: it is only ever made harmless, or looked up within its folder.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/input.h"
#include "base/output_platform.h"
#include "base/path.h"
#include "ingot/output.h"
#include "process/material_json.h"
#include "process/material_names.h"
#include "process/steps.h"

typedef struct material_folder {
    ingot_load_options options;
    sources from;
} material_folder;

typedef struct material_files {
    model_builder *builder;
    const ingot_process_options *options;
    material_folder own, shared;
    model_name model;  // All NULL if the model's path is not known.
    table uses;        // How many materials have had each stem, in lower case.
} material_files;

static bool name_own_file(material_files *files, char file_name[NAME_CAPACITY], const char *name, uint32_t index) {
    if (!*name) {
        (void)snprintf(file_name, NAME_CAPACITY, "%s~material%" PRIu32 ".json", files->model.tag, index);
        return true;
    }
    ingot__material_stem(file_name, name, strlen(name));
    size_t length = strlen(file_name);
    char lower[NAME_CAPACITY];
    for (size_t i = 0; i < length; i++) {
        lower[i] = (char)(file_name[i] >= 'A' && file_name[i] <= 'Z' ? file_name[i] | 32 : file_name[i]);
    }
    uint32_t *uses = ingot__table_entry(&files->builder->work->scratch, &files->uses, lower, length);
    if (!uses) return false;
    *uses = *uses == INGOT_NONE ? 1 : *uses + 1;
    if (*uses > 1) length += (size_t)snprintf(file_name + length, NAME_CAPACITY - length, "~%" PRIu32, *uses);
    memcpy(file_name + length, ".json", sizeof ".json");
    return true;
}

static bool may_be_shared(const material_files *files, const ingot_material *material) {
    return files->model.way && *material->name && !files->options->materials_per_model;
}

static bool write_if_absent(const material_files *files, const ingot_material *material, const char *file_name) {
    job *work = files->builder->work;
    const char *path = ingot__path_join(&work->scratch, files->options->materials, file_name);
    if (!path) return false;
    write_status status = ingot__os_probe(path);
    if (status == WRITE_EXISTS || status == WRITE_NOT_REGULAR) return true;
    ingot_output output;
    ingot_error error;
    if (ingot_output_open(&output, path, INGOT_OUTPUT_MAKE_FOLDERS, &error)) {
        float unit_scale = files->builder->model->space.unit_scale;
        const char *model = may_be_shared(files, material) ? files->model.way : NULL;
        bool written = ingot__write_material(material, unit_scale, model, ingot_output_sink(&output), &error);
        if (ingot_output_close(&output, written, &error)) return true;
    }
    // Another compiler may have been first.
    if (ingot__os_probe(path) == WRITE_EXISTS) return true;
    *work->error = error;
    return false;
}

// Artists often leave names such as "Material.001", and then unrelated materials meet in one file.
static bool note_shared_name(material_files *files, const ingot_material *authored, const char *text, size_t size,
                             place where) {
    ingot_json source = ingot__other_material_source(authored, files->builder->model->space.unit_scale, text, size);
    if (source.type != INGOT_JSON_STRING || ingot_json_string_equals(source, files->model.way)) return true;
    char *other = NEW(&files->builder->work->scratch, char, source.size);
    if (!other || !ingot_json_read_string(source, other, source.size)) return false;
    ingot__note_that(&files->builder->report, FINDING(REPORT_MATERIAL_NAME_SHARED, where, .detail = other),
                     "\"%.100s\" took the values of a different material of that name, in %.300s. Rename one, or give "
                     "each model its own files with --materials-per-model.",
                     authored->name, other);
    return true;
}

static bool apply_file(material_files *files, ingot_material *material, material_folder *in, const char *file_name,
                       place where) {
    job *work = files->builder->work;
    const char *folder = in->from.folder;
    input file;
    lookup outcome = ingot__input_open_related(work, &file, &in->from, file_name, where);
    if (outcome == LOOKUP_FAILED) return false;
    if (outcome == LOOKUP_MISSING && in == &files->own && !files->options->write_materials) {
        NOTE(&files->builder->report, REPORT_MATERIAL_FILE_MISSING, where, .detail = file_name);
        return true;
    }
    if (outcome == LOOKUP_OUTSIDE_ROOT) {
        return FAIL(work, INGOT_ERROR_PATH, where, "the material file \"%.200s\" leads outside \"%.300s\"", file_name,
                    folder);
    }
    if (outcome != LOOKUP_FOUND && outcome != LOOKUP_FOUND_IN_OTHER_CASE) {
        return FAIL(work, INGOT_ERROR_FILE, where, "the material file \"%.300s/%.200s\" %s", folder, file_name,
                    ingot__lookup_cause(outcome));
    }
    const char *text = ingot__input_text(work, &file, 0, file.size);
    ingot__input_close(&file);
    if (!text) return false;
    ingot_error fault;
    ingot_material authored = *material;
    if (!ingot__read_material(material, files->builder->model->space.unit_scale, text, (size_t)file.size, &fault)) {
        return FAIL(work, fault.code, where, "in \"%.200s/%.200s\", line %" PRIu32 ": %.300s", folder, file_name,
                    fault.line, fault.message);
    }
    return in != &files->own || !may_be_shared(files, material) ||
           !ingot__material_values_differ(material, &authored) ||
           note_shared_name(files, &authored, text, (size_t)file.size, where);
}

static bool apply_shared(material_files *files, ingot_material *material, place where) {
    job *work = files->builder->work;
    if (!files->options->shared_materials) {
        return FAIL(work, INGOT_ERROR_FILE, where,
                    "\"%.200s\" names a shared material; give their folder with --shared-materials", material->name);
    }
    char file_name[PATH_CAPACITY];
    int length = snprintf(file_name, sizeof file_name, "%s.json", material->name + 1);
    if (length < 0 || (size_t)length >= sizeof file_name || strstr(material->name, "/../") || strchr(file_name, '\\')) {
        return FAIL(work, INGOT_ERROR_PATH, where,
                    "the name \"%.200s\" is too long, or could lead outside the folder of shared materials",
                    material->name);
    }
    return apply_file(files, material, &files->shared, file_name, where);
}

static bool apply_own(material_files *files, ingot_material *material, uint32_t index, place where) {
    if (!*material->name && !files->model.tag) {
        ingot__note_that(&files->builder->report, FINDING(REPORT_MATERIAL_FILE_MISSING, where),
                         "A material has no name, and without source_path no file either.");
        return true;
    }
    char file_name[2 * NAME_CAPACITY];
    bool has_folder = files->options->materials_per_model && *material->name;
    int start = has_folder ? snprintf(file_name, NAME_CAPACITY, "%s/", files->model.tag) : 0;
    if (!name_own_file(files, file_name + start, material->name, index)) return false;
    if (files->options->write_materials && !write_if_absent(files, material, file_name)) return false;
    return apply_file(files, material, &files->own, file_name, where);
}

static void open_folder(material_folder *folder, const char *path, ingot_file_observer observer,
                        const ingot_limits *limits) {
    folder->options = (ingot_load_options){.observer = observer,
                                           .limits = {.memory = limits->memory, .morph_work = limits->morph_work}};
    folder->from = (sources){.options = &folder->options, .folder = path};
}

bool ingot__apply_material_files(model_builder *builder, const ingot_process_options *options,
                                 const material_sources *given) {
    if (!options->materials && !options->shared_materials) return true;
    if (!ingot__job_stage(builder->work, "materials")) return false;
    material_files files = {builder, options, .model = given->model};
    open_folder(&files.own, options->materials, given->own, &builder->limits);
    open_folder(&files.shared, options->shared_materials, given->shared, &builder->limits);
    if (!files.model.tag && options->materials && options->source_path &&
        !ingot__name_model(&builder->work->scratch, &files.model, options->source_path, options->materials)) {
        return false;
    }
    if (options->materials && options->materials_per_model && !files.model.tag)
        return FAIL(builder->work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "materials_per_model needs source_path");
    const ingot_model *model = builder->model;
    for (uint32_t i = 0; i < model->material_count; i++) {
        ingot_material *material = WRITABLE(ingot_material, model->materials) + i, authored = *material;
        place where = AT("/materials/#", i);
        if (material->name[0] == '/') {
            if (!apply_shared(&files, material, where)) return false;
        } else if (options->materials && i != model->default_material) {
            if (!apply_own(&files, material, i, where)) return false;
        }
        if (ingot__material_values_differ(material, &authored)) {
            NOTE(&builder->report, REPORT_MATERIAL_OVERRIDDEN, where,
                 .detail = *material->name ? material->name : NULL);
        }
    }
    return true;
}
