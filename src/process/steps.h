// The steps that change a model. Each works in place on a builder, whose model is a fresh import or the copy that
// ingot_process starts from, so none may assume that it runs first or only once. Each does nothing unless its
// arguments ask for something, and leaves world matrices and instances for ingot__derive_scene.
#ifndef INGOT_PROCESS_STEPS_H
#define INGOT_PROCESS_STEPS_H

#include "ingot/process.h"
#include "process/material_names.h"
#include "process/shading.h"

// What the compiler adds to the options, since its identity must know from which folder each material file came.
typedef struct material_sources {
    ingot_file_observer own, shared;
    model_name model;  // In place of one made from `source_path`; may be all NULL.
} material_sources;

const ingot_model *ingot__process_with(const ingot_model *source, const ingot_process_options *options,
                                       const material_sources *given, ingot_error *error);

// Fails on options that make no sense, or that need a library which this build lacks.
bool ingot__check_process_options(job *work, const ingot_process_options *options);

typedef struct quantization_bits {
    uint32_t position, uv, normal;
} quantization_bits;

typedef struct key_goals {
    bool rounds, thins;
    double error;  // Zero means the default.
} key_goals;

// The steps, in the order in which they run.

bool ingot__apply_material_files(model_builder *builder, const ingot_process_options *options,
                                 const material_sources *given);
bool ingot__add_clips(model_builder *builder, const ingot_clip_library *libraries, uint32_t count);
bool ingot__prune(model_builder *builder, bool keeps_attributes);
bool ingot__add_tangents(model_builder *builder);
// The report counts shared vertices once. With `compares_values` equal arrays are shared too, as an artifact makes
// them, so that a model and its artifact give one report.
bool ingot__cap_influences(model_builder *builder, uint32_t limit, bool compares_values);
// Gives every primitive with influences a joint map of at most `limit` joints, splitting those that use more.
bool ingot__split_by_joints(model_builder *builder, uint32_t limit);
// For these two, the model's data is in the space `from`, and becomes that of model->space. An import needs only the
// second, since it subtracts the origin from the file's digits.
bool ingot__move_origin(model_builder *builder, const ingot_space *from);
bool ingot__convert_space(model_builder *builder, const ingot_space *from);
bool ingot__quantize_vertices(model_builder *builder, quantization_bits bits);
bool ingot__drop_clips(model_builder *builder);
bool ingot__simplify_keys(model_builder *builder, key_goals goals);
bool ingot__optimize_meshes(model_builder *builder, bool reorders, bool for_size, uint32_t lod_count);
bool ingot__pick_lod(model_builder *builder, uint32_t level);
bool ingot__convert_gloss_textures(model_builder *builder);
bool ingot__cook_textures(model_builder *builder, uint32_t size_limit, ingot_texture_encoding encoding);
// Unlike the others it always runs, to give the builder what it did not copy: meshlets like those of `source`.
bool ingot__make_meshlets(model_builder *builder, const ingot_model *source, const ingot_process_options *options);
// Adds to a fresh import the colliders that its nodes' extras ask for. It needs the world matrices.
bool ingot__fit_colliders(model_builder *builder);

bool ingot__check_clip_libraries(job *work, const ingot_clip_library *libraries, uint32_t count);
bool ingot__check_meshlet_options(job *work, const ingot_process_options *options);
// Fails on an encoding that is unknown, or whose library this build lacks.
bool ingot__check_texture_options(job *work, const ingot_process_options *options);

// Fills in the defaults of a space that a caller gave, and fails if it makes no sense.
bool ingot__complete_space(job *work, ingot_space *space);

// Takes a primitive's levels of detail away, with a warning, for a step after which they would not fit its vertices.
static inline void drop_lods(report_builder *report, ingot_primitive *primitive, place where) {
    if (primitive->lod_count > 0) NOTE(report, REPORT_LODS_DROPPED, where, .count = primitive->lod_count);
    primitive->lods = NULL;
    primitive->lod_count = 0;
}

#endif
