// Which file belongs to a material. The name is the model's, and so a stranger's: it is only ever made harmless, or
// looked up within its folder.
#include "compiler/materials.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/output_platform.h"
#include "base/path.h"
#include "compiler/material_stem.h"
#include "ingot/output.h"
#include "model/report/report_builder.h"

typedef struct material_files {
    dependency_log *inputs;
    float unit_scale;
    table uses;  // How many materials have had each stem, in lower case.
} material_files;

// An unnamed material's is only the end of the name: see ingot__ledger_file_name.
static bool name_own_file(material_files *files, char file_name[NAME_CAPACITY], const char *name, uint32_t index) {
    job *work = files->inputs->work;
    if (!*name) {
        (void)snprintf(file_name, NAME_CAPACITY, "~material%" PRIu32 ".json", index);
        return true;
    }
    if (!ingot__material_stem(work, file_name, name, strlen(name))) return false;
    size_t length = strlen(file_name);
    char lower[NAME_CAPACITY];
    for (size_t i = 0; i < length; i++) {
        lower[i] = (char)(file_name[i] >= 'A' && file_name[i] <= 'Z' ? file_name[i] | 32 : file_name[i]);
    }
    uint32_t *uses = ingot__table_entry(&work->scratch, &files->uses, lower, length);
    if (!uses) return false;
    *uses = *uses == INGOT_NONE ? 1 : *uses + 1;
    if (*uses > 1) length += (size_t)snprintf(file_name + length, NAME_CAPACITY - length, "~%" PRIu32, *uses);
    memcpy(file_name + length, ".json", sizeof ".json");
    return true;
}

static bool write_if_absent(const material_files *files, const ingot_material *material, const char *file_name) {
    job *work = files->inputs->work;
    const char *path = ingot__path_join(&work->scratch, files->inputs->options.materials, file_name);
    if (!path) return false;
    write_status status = ingot__os_probe(path);
    if (status == WRITE_EXISTS || status == WRITE_NOT_REGULAR) return true;
    ingot_output output;
    ingot_error error;
    if (ingot_output_open(&output, path, INGOT_OUTPUT_MAKE_FOLDERS, &error) &&
        ingot_output_close(
            &output, ingot__write_material(material, files->unit_scale, ingot_output_sink(&output), &error), &error)) {
        return true;
    }
    // Another compiler may have been first.
    if (ingot__os_probe(path) == WRITE_EXISTS) return true;
    *work->error = error;
    return false;
}

static bool read_file(const material_files *files, ingot_material *material, origin_kind kind, const char *file_name,
                      place where) {
    job *work = files->inputs->work;
    const char *folder = files->inputs->origins[kind].folder;
    input file;
    lookup outcome = ingot__dependency_open(files->inputs, &file, kind, file_name);
    if (outcome == LOOKUP_FAILED) return false;
    if (outcome == LOOKUP_OUTSIDE_ROOT) {
        return FAIL(work, INGOT_ERROR_PATH, where, "the material file \"%.200s\" leads outside \"%.300s\"", file_name,
                    folder);
    }
    if (outcome != LOOKUP_FOUND && outcome != LOOKUP_FOUND_IN_OTHER_CASE) {
        return FAIL(work, INGOT_ERROR_FILE, where, "the material file \"%.300s/%.200s\" %s", folder, file_name,
                    ingot__lookup_cause(outcome));
    }
    const char *text = ingot__input_text(work, &file, 0, file.size);
    ingot_error fault;
    return text && (ingot__read_material(material, files->unit_scale, text, (size_t)file.size, &fault) ||
                    FAIL(work, fault.code, where, "in \"%.200s/%.200s\", line %" PRIu32 ": %.300s", folder, file_name,
                         fault.line, fault.message));
}

static bool apply_shared(const material_files *files, ingot_material *material, place where) {
    job *work = files->inputs->work;
    if (!files->inputs->options.shared_materials) {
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
    return read_file(files, material, ORIGIN_SHARED_MATERIALS, file_name, where);
}

static bool apply_own(material_files *files, ingot_material *material, uint32_t index, place where) {
    char name[NAME_CAPACITY];
    if (!name_own_file(files, name, material->name, index)) return false;
    const char *file_name = ingot__dependency_file_name(files->inputs, ORIGIN_MATERIALS, name);
    return file_name && write_if_absent(files, material, file_name) &&
           read_file(files, material, ORIGIN_MATERIALS, file_name, where);
}

// A source that is an artifact may have the entry already.
static bool add_to_report(report_builder *found, ingot_report *report) {
    ingot_report added;
    if (!ingot__report_publish(found, &added, false)) return false;
    if (added.entry_count == 0 || ingot_report_find(report, added.entries->code)) return true;
    ingot_report_entry *entries = NEW(&found->work->result, ingot_report_entry, report->entry_count + 1ULL);
    if (!entries) return false;
    for (uint32_t i = 0; i < report->entry_count; i++) entries[i] = report->entries[i];
    entries[report->entry_count++] = *added.entries;
    report->entries = entries;
    return true;
}

bool ingot__apply_material_files(dependency_log *inputs, ingot_model *model) {
    if (!inputs->options.materials && !inputs->options.shared_materials) return true;
    ingot_material *materials =
        NEW_COPY(&inputs->work->result, ingot_material, model->materials, model->material_count);
    if (!materials || !ingot__job_stage(inputs->work, "materials")) return false;
    const ingot_material *authored = model->materials;
    model->materials = materials;
    report_builder found = {.work = inputs->work};
    material_files files = {inputs, model->space.unit_scale, {0}};
    for (uint32_t i = 0; i < model->material_count; i++) {
        place where = AT("/materials/#", i);
        if (materials[i].name[0] == '/') {
            if (!apply_shared(&files, &materials[i], where)) return false;
        } else if (inputs->options.materials && i != model->default_material) {
            if (!apply_own(&files, &materials[i], i, where)) return false;
        }
        if (ingot__material_values_differ(&materials[i], &authored[i])) {
            NOTE(&found, REPORT_MATERIAL_OVERRIDDEN, where, .detail = *materials[i].name ? materials[i].name : NULL);
        }
    }
    return add_to_report(&found, &model->report);
}
