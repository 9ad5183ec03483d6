// Turns a parsed document into a model, by running the stages in IMPORT_STAGES. Between them it hands the memory of the
// JSON text on to the model, because touching fresh memory costs more than parsing does.
#include "import/import.h"

#include "gltf/storage/storage.h"
#include "import/importer.h"

static bool import_metadata(importer *import) {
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

// Unless it holds data URIs, the JSON text is not needed once it is parsed. If the buffers are about as large, they are
// read into its memory, which costs no page faults.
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

// Gives every buffer, view and accessor its bytes. Meshopt compresses views, and Draco replaces accessors.
static bool resolve_storage(importer *import) {
    document *doc = import->doc;
    if (!recycle_text_for_buffers(import, &import->container->json)) return false;
    if (!ingot__early_scan_start(import->work, &import->scan, doc)) return false;
    if (!ingot__load_buffers(&import->files, doc, import->container, import->file)) return false;
    if (!ingot__resolve_views(import->report, doc) || !ingot__decode_meshopt(import->builder, doc)) return false;
    return ingot__resolve_accessors(import->report, doc) && ingot__decode_draco(import->builder, doc);
}

// Once the images are fetched, nothing needs the JSON text. The model takes its memory, if it will need about as much.
static bool recycle_text_for_model(importer *import) {
    const json_text *json = &import->container->json;
    job *work = import->work;
    uint64_t coming = import->streams.allocated_size + import->plan_count * (uint64_t)sizeof(ingot_primitive) +
                      import->doc->nodes.count * (uint64_t)(sizeof(ingot_node) + sizeof(ingot_instance)) +
                      import->channel_count * sizeof(ingot_channel);
    if (json->kept_end > 0 || (json->block && coming >= json->size / 2)) {
        ingot__block_recycle(&work->scratch, json->block, json->kept_end, &work->result);
    }
    // The largest array comes first, while it still fits there.
    import->model->nodes = NEW(&work->result, ingot_node, import->doc->nodes.count);
    return import->model->nodes != NULL;
}

static bool start_streams(importer *import) {
    return ingot__streams_start(&import->streams, import->builder, import->doc, &import->scan);
}

static bool decode_streams(importer *import) {
    return ingot__streams_decode_shared(&import->streams);
}

// In order. A stage with a name is announced to the caller's progress callback, which may cancel.
static const struct {
    bool (*run)(importer *import);
    const char *name;
} IMPORT_STAGES[] = {
    {resolve_storage, "buffers"},
    // What needs no accessor. Materials refer to images, and decide which primitives need tangents.
    {import_metadata, "materials"},
    {ingot__import_images, NULL},
    {ingot__import_materials, NULL},
    {ingot__check_basisu_images, NULL},
    {ingot__import_cameras, NULL},
    {ingot__import_lights, NULL},
    // Every use of an accessor is planned, so that the limits are checked before any is decoded.
    {start_streams, "accessors"},
    {ingot__plan_lods, NULL},
    {ingot__plan_meshes, NULL},
    {ingot__plan_skins, NULL},
    {ingot__plan_clips, NULL},
    {ingot__plan_instancing, NULL},
    {recycle_text_for_model, NULL},
    {decode_streams, NULL},
    {ingot__import_meshes, "meshes"},
    {ingot__import_lods, NULL},
    // Nodes are renumbered in depth-first order, so whatever refers to them comes later.
    {ingot__import_nodes, "nodes"},
    {ingot__import_scenes, NULL},
    {ingot__import_instancing, NULL},
    {ingot__import_skins, NULL},
    {ingot__import_physics, NULL},
    {ingot__import_clips, "clips"},
    {ingot__keep_accessors, NULL},
};

bool ingot__import_document(model_builder *builder, document *doc, container *opened, input *file) {
    job *work = builder->work;
    importer import = {
        builder,
        work,
        &builder->report,
        builder->model,
        doc,
        opened,
        file,
        .files = {file->from, &builder->report, &opened->json, ingot__read_and_scan, .read_context = &import.scan}};
    // An origin is subtracted from the digits in the text, so the text's memory must not be recycled.
    if (has_origin(&builder->model->space)) opened->json.block = NULL;
    bool succeeded = true;
    for (size_t i = 0; succeeded && i < COUNT_OF(IMPORT_STAGES); i++) {
        const char *name = IMPORT_STAGES[i].name;
        succeeded = (name ? ingot__job_stage(work, name) : job_pace(work, 10 * opened->json.size)) &&
                    IMPORT_STAGES[i].run(&import);
    }
    if (succeeded) ingot__note_absent_buffers(import.report, doc);
    ingot__job_drop_staging(work);
    return succeeded;
}
