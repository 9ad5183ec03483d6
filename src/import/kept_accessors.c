// Keeps the file's own views and accessors in the model, under their indices in the file, for callers that handle an
// extension themselves. Each accessor becomes a tight array of its own component type.
#include "gltf/storage/storage.h"
#include "import/importer.h"

static bool keep_views(importer *import) {
    const document *doc = import->doc;
    ingot_buffer_view *views = NEW(&import->work->result, ingot_buffer_view, doc->views.count);
    if (!views) return false;
    for (uint32_t i = 0; i < doc->views.count; i++) {
        const doc_view *view = doc->views.at[i];
        if (!view->data && doc->buffers.at[view->buffer]->read_error) return ingot__refuse_view(import->work, doc, i);
        views[i] = (ingot_buffer_view){view->data, view->data ? (size_t)view->length : 0, view->stride};
    }
    import->model->buffer_views = views;
    import->model->buffer_view_count = doc->views.count;
    return true;
}

bool ingot__keep_accessors(importer *import) {
    if (!keeps_accessors(import)) return true;
    job *work = import->work;
    document *doc = import->doc;
    // What Draco decoded takes the place of the accessor that it stands for.
    for (uint32_t i = doc->file_accessor_count; i < doc->accessors.count; i++) {
        uint32_t original = accessor_in_file(doc, i);
        if (original != INGOT_NONE && doc->accessors.at[i]->data) doc->accessors.at[original] = doc->accessors.at[i];
    }
    uint64_t values = 0;
    for (uint32_t i = 0; i < doc->file_accessor_count; i++)
        values += (uint64_t)doc->accessors.at[i]->count * doc->accessors.at[i]->width;
    if (!CHECK_LIMIT(work, &import->builder->limits, decoded_values, values, AT_POINTER("/accessors"))) return false;

    ingot_accessor *accessors = NEW(&work->result, ingot_accessor, doc->file_accessor_count);
    if (!accessors) return false;
    for (uint32_t i = 0; i < doc->file_accessor_count; i++) {
        const doc_accessor *source = doc->accessors.at[i];
        accessors[i] = (ingot_accessor){.component_count = 1, .component_type = INGOT_UINT8};
        if (source->width == 0) continue;
        if (source->lacks_data) return ingot__refuse_accessor(work, doc, source);
        accessors[i] = (ingot_accessor){source->data, source->count, source->width,
                                        (ingot_component_type)source->component_type, source->normalized};
        if (accessor_is_tight(source)) continue;
        void *gathered = arena_allocate(&work->result, source->count, element_size(source));
        if (!gathered) return false;
        ingot__accessor_gather(gathered, source);
        accessors[i].data = gathered;
    }
    import->model->accessors = accessors;
    import->model->accessor_count = doc->file_accessor_count;
    return keep_views(import);
}
