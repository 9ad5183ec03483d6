// The state of one import, and its stages. import.c runs them, and each kind of object has a file of its own.
#ifndef INGOT_IMPORT_IMPORTER_H
#define INGOT_IMPORT_IMPORTER_H

#include "gltf/storage/uri.h"
#include "import/streams/early_scan.h"
#include "import/streams/streams.h"

typedef struct importer {
    model_builder *builder;
    job *work;
    report_builder *report;
    ingot_model *model;
    document *doc;
    container *container;
    input *file;
    fetcher files;
    early_scan scan;
    stream_set streams;
    uint64_t channel_count;

    struct primitive_plan *plans;  // One for each primitive in the file.
    uint32_t plan_count;
    uint64_t primitives_cost;
    const uint32_t *sequential_indices;  // 0, 1, 2 and so on, shared as the indices of primitives that have none.
    uint32_t sequence_length, longest_unindexed;
    bool has_influences;
    const struct mesh_levels *mesh_levels;  // For each mesh; NULL unless MSFT_lod gives some.
} importer;

bool ingot__import_images(importer *import);
bool ingot__import_materials(importer *import);
bool ingot__check_basisu_images(importer *import);
bool ingot__import_cameras(importer *import);
bool ingot__import_lights(importer *import);

// Planning names the streams that a later step will ask for.
bool ingot__plan_lods(importer *import);
bool ingot__plan_meshes(importer *import);
bool ingot__plan_skins(importer *import);
bool ingot__plan_clips(importer *import);
bool ingot__plan_instancing(importer *import);

// Each of these needs those before it.
bool ingot__import_meshes(importer *import);
bool ingot__import_lods(importer *import);
bool ingot__import_nodes(importer *import);
bool ingot__import_scenes(importer *import);
bool ingot__import_instancing(importer *import);
bool ingot__import_skins(importer *import);
bool ingot__import_physics(importer *import);
bool ingot__import_clips(importer *import);
bool ingot__keep_accessors(importer *import);

static inline bool keeps_accessors(const importer *import) {
    return import->builder->options->keep_accessors || import->builder->options->claimed_extension_count > 0;
}

// Exactly `count` morph weights: the file's, cut or padded, or else `fallback`, or zeros if that is NULL too.
const float *ingot__fit_morph_weights(report_builder *report, const float_list *given, uint32_t count,
                                      const float *fallback, place where);

// An attribute's name, which the model may keep.
const char *ingot__attribute_name(const doc_attribute *attribute);

// The report for a value that lies `excess` outside its range. A thousandth is rounding, and cannot be seen.
static inline report_code range_report(float excess) {
    return excess <= 1e-3F ? REPORT_VALUE_ROUNDED : REPORT_VALUE_OUT_OF_RANGE;
}

static inline bool has_origin(const ingot_space *space) {
    return space->origin[0] != 0 || space->origin[1] != 0 || space->origin[2] != 0;
}

#endif
