// An artifact is already converted, so a load cannot apply options to it. It checks instead that each option which is
// not zero has the value that the artifact was made with, and so lets one set of options serve both routes.
//
// Release 1 recorded no options. Its artifacts are given an option where the model shows that it is met.
#include <string.h>

#include "base/table.h"
#include "gltf/extensions.h"
#include "load/options.h"
#include "process/recorded_options.h"

static bool shows_tangent_mode(const ingot_model *model, ingot_tangent_mode mode) {
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        const ingot_primitive *primitive = &model->primitives[i];
        bool could_have_them = primitive->topology == INGOT_TOPOLOGY_TRIANGLES && primitive->uvs;
        if (mode == INGOT_TANGENTS_NEVER && primitive->generated & INGOT_GENERATED_TANGENTS) return false;
        if (mode == INGOT_TANGENTS_ALWAYS && could_have_them && !primitive->tangents) return false;
    }
    return true;
}

static bool generated_none(const ingot_model *model, ingot_generated what) {
    uint32_t generated = 0;
    for (uint32_t i = 0; i < model->primitive_count; i++) generated |= model->primitives[i].generated;
    return !(generated & what);
}

// A limit leaves each vertex's weights in descending order. If it dropped any, some vertex uses all that it allows.
static bool shows_influence_limit(job *work, const ingot_model *model, uint32_t limit) {
    bool is_reached = false;
    uint32_t last_set = (limit - 1) / 4, last_slot = (limit - 1) % 4;
    table seen = {0};
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        const ingot_primitive *primitive = &model->primitives[i];
        if (primitive->influence_set_count <= last_set) continue;
        if (primitive->influence_set_count > last_set + 1) return false;
        const float *weights = &primitive->influence_sets[last_set].weights->x;
        uint64_t key[] = {(uintptr_t)weights, primitive->vertex_count};
        uint32_t *known = ingot__table_entry(&work->scratch, &seen, key, sizeof key);
        if (!known) return false;
        for (size_t at = 0; *known == INGOT_NONE && at < 4 * (size_t)primitive->vertex_count; at++) {
            if (last_slot < 3 && at % 4 && weights[at] > (at % 4 > last_slot ? 0 : weights[at - 1])) return false;
            is_reached |= at % 4 == last_slot && weights[at] > 0;
        }
        *known = 0;
    }
    return is_reached || !ingot_report_find(&model->report, "influences-capped");
}

// Every skinned primitive has a joint map within the limit. If any was remapped, the longest map tells the limit.
static bool shows_joint_limit(const ingot_model *model, uint32_t limit) {
    bool is_remapped = ingot_report_find(&model->report, "primitives-split") != NULL;
    uint32_t longest = 0;
    for (uint32_t i = 0; i < model->primitive_count; i++) {
        const ingot_primitive *primitive = &model->primitives[i];
        if (primitive->skin_joint_count && !primitive->joint_map_count) return false;
        is_remapped |= primitive->joint_map_count != primitive->skin_joint_count;
        longest = MAX(longest, primitive->joint_map_count);
    }
    return is_remapped ? longest == limit : longest <= limit;
}

static bool shows_skipped_images(const ingot_model *model) {
    for (uint32_t i = 0; i < model->image_count; i++) {
        if (model->images[i].status != INGOT_IMAGE_SKIPPED) return false;
    }
    return true;
}

// A claim silences the warning about an extension that ingot lacks. For one that ingot has, it leaves no such trace.
static bool shows_claims(const ingot_model *model, const ingot_load_options *options) {
    for (uint32_t i = 0; i < model->report.entry_count; i++) {
        const ingot_report_entry *entry = &model->report.entries[i];
        for (uint32_t k = 0; k < entry->detail_count && strcmp(entry->code, "extension-unsupported") == 0; k++) {
            if (ingot__caller_claims(options, entry->details[k], strlen(entry->details[k]))) return false;
        }
    }
    for (uint32_t i = 0; i < model->extension_used_count; i++) {
        const ingot_extension_info *known = ingot_find_extension(model->extensions_used[i]);
        if (known && known->claimed && ingot__caller_claims(options, known->name, strlen(known->name))) return false;
    }
    return true;
}

static bool model_shows(job *work, const ingot_model *model, const ingot_load_options *options, model_option option) {
    switch (option) {
    case OPTION_TANGENTS: return shows_tangent_mode(model, options->tangents);
    case OPTION_SMOOTH_NORMALS: return generated_none(model, INGOT_GENERATED_FLAT_NORMALS);
    case OPTION_CREASE_ANGLE: return generated_none(model, INGOT_GENERATED_SMOOTH_NORMALS);
    case OPTION_MAX_INFLUENCES: return shows_influence_limit(work, model, options->max_influences);
    case OPTION_MAX_JOINTS_PER_DRAW: return shows_joint_limit(model, options->max_joints_per_draw);
    case OPTION_SKIP_IMAGES: return shows_skipped_images(model);
    case OPTION_KEEP_ACCESSORS: return model->accessor_count || model->buffer_view_count;
    case OPTION_CLAIMED_EXTENSIONS: return shows_claims(model, options);
    default: return false;
    }
}

static bool check_artifact_option(const model_builder *builder, model_option option) {
    // Each option's name, and what it means at zero.
    static const char *const words[MODEL_OPTION_COUNT][2] = {{"scene", ""},
                                                             {"axes", ""},
                                                             {"unit scale", ""},
                                                             {"origin", "0,0,0"},
                                                             {"UV origin", "top-left"},
                                                             {"winding", "glTF's"},
                                                             {"tangents", "needed"},
                                                             {"smooth normals", "off"},
                                                             {"crease angle in radians", "none"},
                                                             {"max influences", "no limit"},
                                                             {"max joints per draw", "no limit"},
                                                             {"skip images", "off"},
                                                             {"keep accessors", "off"},
                                                             {"claimed extensions", "none"}};
    job *work = builder->work;
    const ingot_model *model = builder->model;
    const char *asked = ingot__option_value(work, builder->options, option);
    if (!asked || !*asked) return asked != NULL;

    if (option >= FIRST_RECORDED_OPTION && !builder->recorded_options) {
        ingot__error_clear(work->error);
        if (model_shows(work, model, builder->options, option)) return true;
        return work->error->code == INGOT_OK &&
               FAIL(work, INGOT_ERROR_ARGUMENT, WHOLE_FILE,
                    "the option \"%s\" is %.100s, but the artifact does not record its options, and its model does not "
                    "show that value; compile it again, or leave the option out",
                    words[option][0], asked);
    }
    ingot_load_options in_model = {.scene_is_set = true, .scene = model->scene, .space = model->space};
    const char *made = option < FIRST_RECORDED_OPTION ? ingot__option_value(work, &in_model, option)
                                                      : ingot__recorded_value(work, builder->recorded_options, option);
    if (!made) return false;
    return strcmp(asked, made) == 0 ||
           FAIL(
               work, INGOT_ERROR_ARGUMENT, WHOLE_FILE,
               "the option \"%s\" is %.100s, but the artifact was compiled with %.100s; compile it again, or leave the "
               "option out",
               words[option][0], asked, *made ? made : words[option][1]);
}

bool ingot__check_artifact_options(const model_builder *builder) {
    for (model_option option = 0; option < MODEL_OPTION_COUNT; option++) {
        if (!check_artifact_option(builder, option)) return false;
    }
    return true;
}
