#include "import/import.h"

#include "gltf/storage/storage.h"
#include "import/importer.h"

static bool import_labels(importer *import) {
    const document *doc = import->doc;
    ingot_model *model = import->model;
    model->asset = doc->asset;
    model->extras = doc->extras;
    model->extensions = doc->extensions;
    model->extensions_used = doc->extensions_used.at;
    model->extension_used_count = doc->extensions_used.count;
    model->annotation_count = (uint32_t)doc->annotations.count;
    model->annotations =
        NEW_COPY(&import->work->result, ingot_annotation, doc->annotations.items, doc->annotations.count);
    ingot_variant *variants = NEW(&import->work->result, ingot_variant, doc->variants.count);
    if (!model->annotations || !variants) return false;
    for (uint32_t i = 0; i < doc->variants.count; i++) variants[i] = *doc->variants.at[i];
    model->variants = variants;
    model->variant_count = doc->variants.count;
    return true;
}

// Copies a URI out of the JSON text, with its closing quote.
static bool move_uri(job *work, text_span *uri) {
    if (!uri->text) return true;
    char *copy = NEW_ZEROED(&work->scratch, char, (uint64_t)uri->length + TEXT_PADDING);
    if (copy) uri->text = memcpy(copy, uri->text, uri->length + 1);
    return copy != NULL;
}

// Without data URIs the JSON text has served already, and buffers that are about to be read can take its memory.
static bool recycle_text_for_buffers(importer *import, json_text *json) {
    document *doc = import->doc;
    if (!json->block || import->builder->options->map_files) return true;
    uint64_t coming = doc->nodes.count * (uint64_t)sizeof(ingot_node), uri_bytes = 0;
    for (uint32_t i = 0; i < doc->buffers.count; i++) {
        if (doc->buffers.at[i]->length < json->size) coming += doc->buffers.at[i]->length;
        uri_bytes += doc->buffers.at[i]->uri.length;
    }
    for (uint32_t i = 0; i < doc->images.count; i++) uri_bytes += doc->images.at[i]->uri.length;
    if (coming < json->size / 2 || uri_bytes > json->size / 16) return true;
    for (uint32_t i = 0; i < doc->buffers.count; i++) {
        if (!move_uri(import->work, &doc->buffers.at[i]->uri)) return false;
    }
    for (uint32_t i = 0; i < doc->images.count; i++) {
        if (!move_uri(import->work, &doc->images.at[i]->uri)) return false;
    }
    ingot__block_recycle(&import->work->scratch, json->block, 0, &import->work->result);
    json->block = NULL;
    return true;
}

static bool resolve_storage(importer *import, container *opened, input *file) {
    document *doc = import->doc;
    return recycle_text_for_buffers(import, &opened->json) &&
           ingot__early_scan_start(import->work, &import->scan, doc) &&
           ingot__load_buffers(&import->files, doc, opened, file) && ingot__resolve_views(import->report, doc) &&
           ingot__decode_meshopt(import->builder, doc) && ingot__resolve_accessors(import->report, doc) &&
           ingot__decode_draco(import->builder, doc);
}

// The JSON text has served. Where the model is about to need as much memory, it takes the text's.
static void recycle_text(importer *import, json_text *json) {
    job *work = import->work;
    uint64_t coming = import->streams.allocated_size + import->plan_count * (uint64_t)sizeof(ingot_primitive) +
                      import->doc->nodes.count * (uint64_t)(sizeof(ingot_node) + sizeof(ingot_instance)) +
                      import->channel_count * sizeof(ingot_channel);
    if (json->kept_end > 0 || (json->block && coming >= json->size / 2)) {
        ingot__block_recycle(&work->scratch, json->block, json->kept_end, &work->result);
    }
}

static bool decode_streams(importer *import, json_text *json) {
    if (!ingot__streams_start(&import->streams, import->builder, import->doc, &import->scan) ||
        !ingot__plan_meshes(import) || !ingot__plan_skins(import) || !ingot__plan_clips(import) ||
        !ingot__plan_instancing(import)) {
        return false;
    }
    recycle_text(import, json);
    // The largest array comes first, while it still fits there.
    import->model->nodes = NEW(&import->work->result, ingot_node, import->doc->nodes.count);
    return import->model->nodes && ingot__streams_decode_shared(&import->streams);
}

bool ingot__import_document(model_builder *builder, document *doc, container *opened, input *file) {
    job *work = builder->work;
    importer state = {.builder = builder,
                      .work = work,
                      .report = &builder->report,
                      .model = builder->model,
                      .doc = doc,
                      .files = {.from = file->from,
                                .report = &builder->report,
                                .json = &opened->json,
                                .read_buffer = ingot__read_and_scan,
                                .read_context = &state.scan}};
    importer *import = &state;
    // An origin is subtracted from the digits in the text, which must then stay as it is.
    if (has_origin(&builder->model->space)) opened->json.block = NULL;
    bool succeeded = ingot__job_stage(work, "buffers") && resolve_storage(import, opened, file) &&
                     ingot__job_stage(work, "materials") && import_labels(import) && ingot__import_images(import) &&
                     ingot__import_materials(import) && ingot__import_cameras(import) && ingot__import_lights(import) &&
                     ingot__job_stage(work, "accessors") && decode_streams(import, &opened->json) &&
                     ingot__job_stage(work, "meshes") && ingot__import_meshes(import) &&
                     ingot__job_stage(work, "nodes") && ingot__import_nodes(import) && ingot__import_scenes(import) &&
                     ingot__import_instancing(import) && ingot__import_skins(import) &&
                     ingot__job_stage(work, "clips") && ingot__import_clips(import) && ingot__keep_accessors(import);
    if (succeeded) ingot__note_absent_buffers(import->report, doc);
    ingot__job_drop_staging(work);
    return succeeded;
}
