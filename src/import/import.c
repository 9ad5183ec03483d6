#include "import/import.h"

#include "gltf/storage.h"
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

static bool resolve_storage(importer *import, const container *opened, input *file) {
    document *doc = import->doc;
    return ingot__load_buffers(&import->files, doc, opened, file) && ingot__resolve_views(import->found, doc) &&
           ingot__decode_meshopt(import->builder, doc) && ingot__resolve_accessors(import->found, doc) &&
           ingot__decode_draco(import->builder, doc);
}

static bool decode_streams(importer *import) {
    return ingot__streams_start(&import->streams, import->builder, import->doc) && ingot__plan_meshes(import) &&
           ingot__plan_skins(import) && ingot__plan_clips(import) && ingot__plan_instancing(import) &&
           ingot__streams_decode_shared(&import->streams);
}

bool ingot__import_document(model_builder *builder, document *doc, const container *opened, input *file) {
    job *work = builder->work;
    importer state = {.builder = builder,
                      .work = work,
                      .found = &builder->found,
                      .model = builder->model,
                      .doc = doc,
                      .files = {.from = file->from, .found = &builder->found}};
    importer *import = &state;
    bool succeeded = ingot__job_stage(work, "buffers") && resolve_storage(import, opened, file) &&
                     ingot__job_stage(work, "materials") && import_labels(import) && ingot__import_images(import) &&
                     ingot__import_materials(import) && ingot__import_cameras(import) && ingot__import_lights(import) &&
                     ingot__job_stage(work, "accessors") && decode_streams(import) &&
                     ingot__job_stage(work, "meshes") && ingot__import_meshes(import) &&
                     ingot__job_stage(work, "nodes") && ingot__import_nodes(import) && ingot__import_scenes(import) &&
                     ingot__import_instancing(import) && ingot__import_skins(import) &&
                     ingot__job_stage(work, "clips") && ingot__import_clips(import) && ingot__keep_accessors(import);
    if (succeeded) ingot__note_absent_buffers(import->found, doc);
    return succeeded;
}
