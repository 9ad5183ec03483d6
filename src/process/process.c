// ingot_process: copies a model's records, runs the steps that the options name, and derives and checks the result.
#include "base/vector.h"
#include "model/derive.h"
#include "model/validate/invariants.h"
#include "model/validate/model_limits.h"
#include "process/recorded_options.h"
#include "process/stale_extensions.h"
#include "process/steps.h"

static quantization_bits bits_to_keep(const ingot_process_options *options) {
    return (quantization_bits){options->position_bits ? options->position_bits : 14,
                               options->uv_bits ? options->uv_bits : 12,
                               options->normal_bits ? options->normal_bits : 8};
}

bool ingot__check_process_options(job *work, const ingot_process_options *options) {
    if (!ingot__check_clip_libraries(work, options->clip_libraries, options->clip_library_count)) return false;
    if (options->lod_count > INGOT_MAX_LODS) {
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "lod_count is at most %d", INGOT_MAX_LODS);
    }
    quantization_bits bits = bits_to_keep(options);
    if (MIN(MIN(bits.position, bits.uv), bits.normal) < 4 || MAX(MAX(bits.position, bits.uv), bits.normal) > 16)
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "position_bits, uv_bits and normal_bits are from 4 to 16");
    if (!is_finite(options->key_error) || options->key_error < 0)
        return FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "key_error is a finite distance, and not negative");
    if (!ingot__check_meshlet_options(work, options) || !ingot__check_texture_options(work, options)) return false;
    return INGOT_HAVE_MESHOPT || !(options->optimize || options->lod_count) ||
           FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE,
                "optimising and levels of detail need meshoptimizer; build ingot with INGOT_WITH_MESHOPT");
}

// Whether a step will tell a triangle's front from the order of its corners. Such steps know only glTF's winding.
static bool reads_fronts(const ingot_process_options *options) {
    return options->tangents || options->lod_count;
}

static bool change_winding(model_builder *builder, bool reverse_winding) {
    ingot_space from = builder->model->space;
    builder->model->space.reverse_winding = reverse_winding;
    return ingot__convert_space(builder, &from);
}

// The winding is left for the end.
static bool change_space(model_builder *builder, const ingot_space *wanted) {
    ingot_space from = builder->model->space;
    builder->model->space = *wanted;
    builder->model->space.reverse_winding = from.reverse_winding;
    if (!ingot__complete_space(builder->work, &builder->model->space)) return false;
    return ingot__job_stage(builder->work, "space") && ingot__move_origin(builder, &from) &&
           ingot__convert_space(builder, &from);
}

static bool run_steps(model_builder *builder, const ingot_process_options *options, const material_sources *given) {
    bool reverse_winding = (options->space ? options->space : &builder->model->space)->reverse_winding;
    if (reads_fronts(options) && !change_winding(builder, false)) return false;
    if (!ingot__apply_material_files(builder, options, given)) return false;
    if (!ingot__add_clips(builder, options->clip_libraries, options->clip_library_count)) return false;
    if (options->prune && !ingot__prune(builder, options->tangents)) return false;
    if (options->tangents && !ingot__add_tangents(builder)) return false;
    if (!ingot__cap_influences(builder, options->max_influences, true)) return false;
    if (!ingot__split_by_joints(builder, options->max_joints_per_draw)) return false;
    if (options->space && !change_space(builder, options->space)) return false;
    if (options->quantize && !ingot__quantize_vertices(builder, bits_to_keep(options))) return false;
    // After the steps that look at clips, so that their nodes and vertices are those of the model with them.
    if (options->drop_clips && !ingot__drop_clips(builder)) return false;
    if (!ingot__simplify_keys(builder, (key_goals){options->quantize, options->reduce_keys, options->key_error}))
        return false;
#if INGOT_HAVE_MESHOPT
    // Last of the geometry, so that it orders the vertices that the other steps have split.
    if (!ingot__optimize_meshes(builder, options->optimize, options->quantize, options->lod_count)) return false;
#endif
    if (!ingot__pick_lod(builder, options->lod)) return false;
    if ((options->optimize || options->lod) && !ingot__drop_extensions_about_corners(builder)) return false;
    if (!change_winding(builder, reverse_winding)) return false;
    bool is_for_gpu = options->textures == INGOT_TEXTURES_BC || options->textures == INGOT_TEXTURES_ASTC;
    if ((options->convert_gloss || is_for_gpu) && !ingot__convert_gloss_textures(builder)) return false;
    if (!ingot__cook_textures(builder, options->texture_size, options->textures)) return false;
    // The artifact of the result accepts the load options that these steps stand for.
    return ingot__record_options(
        builder,
        &(ingot_load_options){.tangents = options->tangents ? INGOT_TANGENTS_ALWAYS : INGOT_TANGENTS_WHERE_NEEDED,
                              .max_influences = options->max_influences,
                              .max_joints_per_draw = options->max_joints_per_draw});
}

// Whatever the steps did, the result keeps every promise of a loaded model, and its artifact opens under these limits.
static bool finish_processing(model_builder *builder) {
    job *work = builder->work;
    ingot_model *model = builder->model;
    if (!ingot__job_stage(work, "scene") || !ingot__derive_world_matrices(builder) || !ingot__derive_scene(builder))
        return false;
    ingot__derive_colliders(model);
    if (!ingot__report_extend(&builder->report, &model->report)) return false;
    return ingot__job_stage(work, "verify") && ingot__check_invariants(work, model) &&
           ingot__check_model_limits(work, model, &builder->limits);
}

const ingot_model *ingot__process_with(const ingot_model *source, const ingot_process_options *options,
                                       const material_sources *given, ingot_error *error) {
    job_root root;
    job *work = ingot__job_start(&root, &options->host, error);
    model_builder builder;
    bool started = source ? ingot__job_stage(work, "copy") && ingot__check_process_options(work, options) &&
                                ingot__builder_start_from(&builder, work, source, &options->limits)
                          : FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the source is NULL");
    bool succeeded = started && run_steps(&builder, options, given) &&
                     ingot__make_meshlets(&builder, source, options) && finish_processing(&builder);
    const ingot_model *model = succeeded ? ingot__builder_finish(&builder) : NULL;
    ingot__job_finish(work);
    return model;
}

const ingot_model *ingot_process(const ingot_model *source, const ingot_process_options *options, ingot_error *error) {
    static const ingot_process_options no_steps = {0};
    if (!options) options = &no_steps;
    return ingot__process_with(source, options, &(material_sources){options->observer, options->observer, .model = {0}},
                               error);
}
