// Publishes an OBJ, its MTL file and their images as one set.
#include "ingot/obj.h"

#include "base/output_names.h"
#include "base/output_set.h"
#include "base/text.h"

typedef struct pending_obj {
    const ingot_model *model;
    ingot_obj_options options;
} pending_obj;

static bool write_pending_obj(void *context, ingot_sink sink, ingot_error *error) {
    const pending_obj *obj = context;
    return ingot_export_obj(obj->model, &obj->options, sink, error);
}

static bool publish_obj(job *work, pending_obj *obj, const ingot_mtl *mtl, const char *path) {
    if (!obj->model || !path) return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the model or the path is NULL");
    size_t count = mtl ? mtl->file_count : 0, folder_length = ingot__folder_length(path);
    output_file *files = NEW(&work->scratch, output_file, count + 1);
    char *folder = NEW_COPY(&work->scratch, char, path, folder_length + 1);
    if (!files || !folder) return false;
    folder[folder_length] = '\0';
    uint64_t *room = &obj->options.output_bytes;
    for (size_t i = 0; i < count; i++) {
        const ingot_mtl_file *file = &mtl->files[i];
        if (ingot__equal_ignoring_case(file->name, path + folder_length))
            return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the OBJ has the name of one of its materials' files");
        files[i] = (output_file){file->name, file->data, .size = file->size};
        // The OBJ gets what is left of the limit, but zero would lift it.
        if (*room) *room = *room > file->size ? *room - file->size : 1;
    }
    files[count] = (output_file){path + folder_length, .write = write_pending_obj, .context = obj, .is_entry = true};
    return ingot__publish_files(work, folder, files, count + 1);
}

bool ingot_obj_save(const ingot_model *model, const ingot_obj_options *options, const ingot_mtl *mtl, const char *path,
                    ingot_error *error) {
    pending_obj obj = {.model = model};
    if (options) obj.options = *options;
    // One thread, so that the OBJ's writer calls the progress function on the caller's.
    ingot_host host = obj.options.host;
    host.thread_count = 1;
    job_root root;
    job *work = ingot__job_start(&root, &host, error);
    bool is_saved = publish_obj(work, &obj, mtl, path);
    ingot__job_finish(work);
    return is_saved;
}
