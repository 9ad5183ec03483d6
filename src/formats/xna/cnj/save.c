// Writes a conversion's files into a folder, as one set whose entry files are the Models.
#include <stdio.h>
#include <string.h>

#include "base/checked.h"
#include "base/input.h"
#include "base/output_set.h"
#include "formats/xna/cnj/read.h"
#include "ingot/cnj.h"
#include "ingot/extras.h"

enum {
    MANY_FILES = 64,
    SAVING_THREADS = 16
};

static bool make_path(job *work, char path[PATH_CAPACITY], const char *folder, const char *name) {
    size_t length = strlen(folder);
    const char *separator = length == 0 || folder[length - 1] == '/' ? "" : "/";
    return snprintf(path, PATH_CAPACITY, "%s%s%s", folder, separator, name) < (int)PATH_CAPACITY ||
           FAIL(work, INGOT_ERROR_FILE, WHOLE_FILE, "the path of \"%s\" is too long", name);
}

// The clip "walk" of "hero" and the Model "hero_walk" have one file name.
static bool check_replaced_type(job *work, const ingot_cnj_file *file, const char *folder) {
    const char *extension = strrchr(file->name, '.');
    if (file->kind != INGOT_CNJ_MODEL && file->kind != INGOT_CNJ_CLIP) return true;
    if (!extension || strcmp(extension, ".cnj") != 0) return true;
    char path[PATH_CAPACITY];
    os_file old;
    if (!make_path(work, path, folder, file->name)) return false;
    if (ingot__os_open(&old, path) != OS_OK) return true;
    size_t size = (size_t)old.size;
    char *text = ingot__job_workspace(work, saturating_add(old.size, TEXT_PADDING));
    bool is_read = text && ingot__os_read(&old, 0, text, size);
    ingot__os_close(&old);
    if (!text) return false;
    if (!is_read) return FAIL(work, INGOT_ERROR_FILE, WHOLE_FILE, "\"%s\" exists and cannot be read", file->name);
    memset(text + size, 0, TEXT_PADDING);
    const char *own = file->kind == INGOT_CNJ_MODEL ? "Model" : "AnimationClip";
    ingot_json type = ingot__cnj_peek(text, size, "type");
    return !ingot__is_cnj(text, size) || type.type != INGOT_JSON_STRING || ingot_json_string_equals(type, own) ||
           FAIL(work, INGOT_ERROR_FILE, WHOLE_FILE,
                "\"%s\" is a descriptor of type %.*s, and would be replaced by one of type \"%s\"; export under "
                "another name, or delete it",
                file->name, (int)MIN(type.size, 100), type.text, own);
}

static bool save(job *work, const ingot_cnj *cnj, const char *folder) {
    if (!cnj || !folder) return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "saving needs a conversion and a folder");
    output_file *files = NEW(&work->scratch, output_file, cnj->file_count);
    if (!files) return false;
    for (uint32_t i = 0; i < cnj->file_count; i++) {
        const ingot_cnj_file *file = &cnj->files[i];
        if (!check_replaced_type(work, file, folder)) return false;
        files[i] = (output_file){file->name, file->data, file->size, .is_entry = file->kind == INGOT_CNJ_MODEL};
    }
    return ingot__publish_files(work, folder, files, cnj->file_count);
}

bool ingot_cnj_save(const ingot_cnj *cnj, const char *folder, const ingot_host *host, ingot_error *error) {
    ingot_host services = host ? *host : (ingot_host){0};
    // Saving a file is mostly waiting for the disk to sync it, so more threads than processors help.
    if (services.thread_count == 0 && cnj && cnj->file_count > MANY_FILES) services.thread_count = SAVING_THREADS;
    job_root root;
    job *work = ingot__job_start(&root, &services, error);
    bool saved = save(work, cnj, folder);
    ingot__job_finish(work);
    return saved;
}
