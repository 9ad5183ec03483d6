// The JSON of one Model, with its members in the format's order: CNA's reader needs "meshes" last.
#include "base/vector.h"
#include "formats/xna/cnj/converter.h"

static void write_vector(ingot_writer *writer, const char *key, ingot_vec3 vector) {
    ingot_write_floats(writer, key, (const float *)&vector, 3);
}

static void write_index(ingot_writer *writer, const char *key, uint32_t index, uint32_t unwritten) {
    if (index != unwritten) ingot_write_unsigned(writer, key, index);
}

static void write_factor(ingot_writer *writer, const char *key, float value, float unwritten) {
    if (value != unwritten) ingot_write_float(writer, key, value);
}

static void write_file(ingot_writer *writer, const char *key, const char *name) {
    if (name) ingot_write_string(writer, key, name);
}

static void write_flag(ingot_writer *writer, const char *key, bool is_set) {
    if (is_set) ingot_write_bool(writer, key, true);
}

static void write_samplers(ingot_writer *writer, const ingot_model *model, const cnj_effect *effect) {
    for (size_t i = 0; i < CNJ_SLOT_COUNT; i++) {
        if (!effect->slots[i]) continue;
        const ingot_sampler *sampler = &model->samplers[effect->slots[i]->sampler];
        write_index(writer, ingot__cnj.slots[i].filter_key, ingot__cnj_filter_number(sampler), 0);
        write_index(writer, ingot__cnj.slots[i].address_u_key, ingot__cnj_address_number(sampler->wrap_s), 0);
        write_index(writer, ingot__cnj.slots[i].address_v_key, ingot__cnj_address_number(sampler->wrap_t), 0);
    }
}

static void write_channels(ingot_writer *writer, const cnj_effect *effect, const cnj_slot_range *range) {
    uint32_t highest = 0;
    for (uint32_t i = 0; i < range->count; i++) highest = MAX(highest, effect->channels[range->first + i]);
    if (highest == 0) return;
    ingot_write_begin_array(writer, range->channels_key);
    for (uint32_t i = 0; i < range->count; i++) ingot_write_unsigned(writer, NULL, effect->channels[range->first + i]);
    ingot_write_end_array(writer);
}

static void write_transforms(ingot_writer *writer, const cnj_effect *effect, const cnj_slot_range *range) {
    static const ingot_texture_slot plain = {.scale = {1, 1}};
    float transforms[CNJ_SLOT_COUNT * CNJ_TRANSFORM_SIZE];
    bool is_needed = false;
    for (size_t i = 0; i < range->count; i++) {
        const ingot_texture_slot *slot = effect->slots[range->first + i] ? effect->slots[range->first + i] : &plain;
        float values[CNJ_TRANSFORM_SIZE] = {slot->offset.x, slot->offset.y, slot->scale.x, slot->scale.y,
                                            slot->rotation};
        memcpy(transforms + i * CNJ_TRANSFORM_SIZE, values, sizeof values);
        is_needed |= cnj_transforms_differ(slot, &plain);
    }
    if (is_needed) ingot_write_floats(writer, range->transforms_key, transforms, range->count * CNJ_TRANSFORM_SIZE);
}

static void write_base_color(ingot_writer *writer, const ingot_material *material, float opacity) {
    ingot_write_floats(writer, "diffuseColor", (const float *)&material->base_color, 3);
    ingot_write_float(writer, "alpha", material->base_color.w * opacity);
}

static void write_pbr(ingot_writer *writer, const cnj_effect *effect) {
    const ingot_material *material = effect->material;
    for (size_t i = CNJ_SLOT_NORMAL; i < CNJ_SLOT_COUNT; i++)
        write_file(writer, ingot__cnj.slots[i].file_key, effect->files[i]);
    ingot_write_float(writer, "metallicFactor", material->metallic);
    ingot_write_float(writer, "roughnessFactor", material->roughness);
    write_vector(writer, "emissiveFactor", vec3_scale(material->emissive, material->emissive_strength));
    write_base_color(writer, material, 1 - material->transmission);
    write_factor(writer, "ior", material->ior, 1.5F);
    write_factor(writer, "specularFactor", material->specular, 1);
    ingot_vec3 tint = material->specular_color;
    if (tint.x != 1 || tint.y != 1 || tint.z != 1) write_vector(writer, "specularColorFactor", tint);
    write_factor(writer, "normalScale", material->normal_scale, 1);
    write_factor(writer, "occlusionStrength", material->occlusion_strength, 1);
    for (size_t i = 0; i < CNJ_SLOT_RANGE_COUNT; i++) write_channels(writer, effect, &ingot__cnj.slot_ranges[i]);
    for (size_t i = 0; i < CNJ_SLOT_RANGE_COUNT; i++) write_transforms(writer, effect, &ingot__cnj.slot_ranges[i]);
    ingot_alpha_mode mode = material->transmission > 0 ? INGOT_ALPHA_BLEND : material->alpha_mode;
    if (mode != INGOT_ALPHA_OPAQUE) ingot_write_string(writer, "alphaMode", ingot__cnj.alpha_modes[mode]);
    write_factor(writer, "alphaCutoff", material->alpha_cutoff, 0.5F);
    write_flag(writer, "doubleSided", material->double_sided);
}

static void write_weight_track(ingot_writer *writer, const ingot_channel *track) {
    bool is_cubic = track->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE;
    size_t width = track->component_count;
    ingot_write_begin_object(writer, "morphWeightTrack");
    ingot_write_bool(writer, "stepInterpolation", track->interpolation == INGOT_INTERPOLATION_STEP);
    ingot_write_bool(writer, "cubicSpline", is_cubic);
    ingot_write_begin_array(writer, "keys");
    for (size_t k = 0; k < track->key_count; k++) {
        const float *weights = track->values + (is_cubic ? 3 * k + 1 : k) * width;
        ingot_write_begin_object(writer, NULL);
        ingot_write_float(writer, "time", track->times[k]);
        ingot_write_floats(writer, "weights", weights, width);
        if (is_cubic) ingot_write_floats(writer, "inTangent", weights - width, width);
        if (is_cubic) ingot_write_floats(writer, "outTangent", weights + width, width);
        ingot_write_end_object(writer);
    }
    ingot_write_end_array(writer);
    ingot_write_end_object(writer);
}

static void write_entry(ingot_writer *writer, const ingot_model *model, const cnj_entry *entry) {
    const cnj_effect *effect = &entry->effect;
    bool is_pbr = cnj_is_pbr(effect->layout->effect_type);
    ingot_write_begin_object(writer, NULL);
    ingot_write_string(writer, "name", entry->name);
    ingot_write_string(writer, "vertices", entry->vertices_file);
    ingot_write_string(writer, "indices", entry->indices_file);
    ingot_write_unsigned(writer, "vertexStride", effect->layout->stride);
    ingot_write_string(writer, "effect", ingot__cnj.effects[effect->layout->effect_type]);
    ingot_write_unsigned(writer, "parentBone", entry->bone);
    write_index(writer, "variantOf", entry->variant_of, INGOT_NONE);
    write_index(writer, "materialVariant", entry->variant, INGOT_NONE);
    write_index(writer, "partOfMesh", entry->part_of, INGOT_NONE);
    write_file(writer, "texture", effect->files[CNJ_SLOT_BASE_COLOR]);
    if (!is_pbr) write_file(writer, "texture2", effect->files[CNJ_SLOT_OCCLUSION]);
    write_flag(writer, "vertexColorEnabled", entry->primitive->colors != NULL);
    write_flag(writer, "unlit", !is_pbr);
    if (!is_pbr) write_base_color(writer, effect->material, 1);
    if (entry->topology != CNJ_TRIANGLES) {
        ingot_write_string(writer, "primitiveTopology", ingot__cnj.topologies[entry->topology]);
    }
    write_samplers(writer, model, effect);
    if (is_pbr) write_pbr(writer, effect);
    if (entry->morph_file) {
        ingot_write_string(writer, "morphTargets", entry->morph_file);
        ingot_write_floats(writer, "morphWeights", entry->weights, entry->primitive->target_count);
        write_flag(writer, "morphFlatNormals", cnj_has_flat_morphs(entry->primitive));
        if (entry->weight_track) write_weight_track(writer, entry->weight_track);
    }
    ingot_write_end_object(writer);
}

static void write_bones(ingot_writer *writer, cnj_group *group) {
    const list *bones = &group->converter->bones;
    ingot_write_begin_array(writer, "bones");
    for (size_t i = 0; i < bones->count && !writer->failed; i++) {
        const cnj_bone *bone = (const cnj_bone *)bones->items + i;
        ingot_write_begin_object(writer, NULL);
        ingot_write_string(writer, "name", ingot__cnj_safe_name(group, bone->name));
        ingot_write_signed(writer, "parent", bone->parent == INGOT_NONE ? -1 : (int64_t)bone->parent);
        ingot_write_floats(writer, "transform", bone->local->m, 16);
        ingot_write_end_object(writer);
    }
    ingot_write_end_array(writer);
}

static void write_lights(ingot_writer *writer, const cnj_converter *converter) {
    ingot_write_begin_array(writer, "lights");
    for (size_t i = 0; i < converter->counts[CNJ_IMPORTED_LIGHTS]; i++) {
        ingot_write_begin_object(writer, NULL);
        write_vector(writer, "direction", converter->lights[i].direction);
        write_vector(writer, "diffuseColor", converter->lights[i].color);
        ingot_write_end_object(writer);
    }
    ingot_write_end_array(writer);
}

static void write_animations(ingot_writer *writer, const list *animations) {
    ingot_write_begin_array(writer, "animations");
    for (size_t i = 0; i < animations->count; i++) {
        const cnj_animation *animation = (const cnj_animation *)animations->items + i;
        ingot_write_begin_object(writer, NULL);
        ingot_write_string(writer, "name", animation->name);
        ingot_write_string(writer, "clip", animation->file);
        ingot_write_end_object(writer);
    }
    ingot_write_end_array(writer);
}

static void write_variant_names(ingot_writer *writer, cnj_group *group) {
    const ingot_model *model = group->converter->model;
    ingot_write_begin_array(writer, "materialVariantNames");
    for (uint32_t i = 0; i < model->variant_count; i++) {
        ingot_write_string(writer, NULL, ingot__cnj_safe_name(group, model->variants[i].name));
    }
    ingot_write_end_array(writer);
}

// Nothing else in the format says how long a sidecar is, or which export it belongs to.
static void write_checksums(ingot_writer *writer, const list *sidecars) {
    ingot_write_begin_object(writer, CNJ_CHECKSUMS_KEY);
    for (size_t i = 0; i < sidecars->count; i++) {
        const ingot_cnj_file *file = (const ingot_cnj_file *)sidecars->items + i;
        ingot_write_string(writer, file->name, ingot__cnj_checksum(file->data, file->size).digits);
    }
    ingot_write_end_object(writer);
}

static void write_diagnostic(ingot_writer *writer, const ingot_report_entry *entry) {
    ingot_write_begin_object(writer, NULL);
    ingot_write_string(writer, "code", entry->code);
    ingot_write_string(writer, "severity", ingot__cnj.severities[entry->severity]);
    ingot_write_string(writer, "kind", ingot__cnj.kinds[entry->kind]);
    ingot_write_string(writer, "subject", entry->subject);
    ingot_write_unsigned(writer, "count", entry->count);
    ingot_write_float(writer, "worstMagnitude", MIN(entry->worst, FLT_MAX));
    ingot_write_begin_array(writer, "details");
    for (uint32_t i = 0; i < entry->detail_count; i++) ingot_write_string(writer, NULL, entry->details[i]);
    ingot_write_end_array(writer);
    ingot_write_string(writer, "message", entry->message);
    ingot_write_end_object(writer);
}

static void write_report(ingot_writer *writer, const cnj_group *group, const ingot_report *report) {
    ingot_write_begin_object(writer, "gltfImportReport");
    for (size_t i = 0; i < CNJ_STATISTIC_COUNT; i++)
        ingot_write_unsigned(writer, ingot__cnj.statistics[i], group->counts[i]);
    writer->indented_levels++;  // A line for each diagnostic, as for each bone and entry.
    ingot_write_begin_array(writer, "diagnostics");
    for (uint32_t i = 0; i < report->entry_count; i++) write_diagnostic(writer, &report->entries[i]);
    ingot_write_end_array(writer);
    writer->indented_levels--;
    ingot_write_end_object(writer);
}

bool ingot__cnj_write_descriptor(cnj_group *group, ingot_cnj_file *file) {
    cnj_converter *converter = group->converter;
    ingot_writer *writer = &converter->writer;
    ingot_writer_start(writer, ingot__cnj_text_sink(converter), 2);
    ingot_write_begin_object(writer, NULL);
    ingot_write_unsigned(writer, "cnjVersion", 2);
    ingot_write_string(writer, "type", "Model");
    write_file(writer, "skeleton", group->skeleton_file);
    write_bones(writer, group);
    if (converter->counts[CNJ_IMPORTED_LIGHTS]) write_lights(writer, converter);
    if (group->animations.count) write_animations(writer, &group->animations);
    if (converter->model->variant_count) write_variant_names(writer, group);
    if (!ingot__cnj_finish_report(group, &file->report)) return false;
    write_report(writer, group, &file->report);
    write_checksums(writer, &group->sidecars);
    ingot_write_begin_array(writer, "meshes");
    for (size_t i = 0; i < group->entries.count && !writer->failed; i++) {
        write_entry(writer, converter->model, (const cnj_entry *)group->entries.items + i);
    }
    ingot_write_end_array(writer);
    ingot_write_end_object(writer);
    cnj_bytes bytes;
    if (!ingot_writer_finish(writer, NULL) || !ingot__cnj_take_text(converter, &bytes)) return false;
    file->data = bytes.data;
    file->size = bytes.size;
    return true;
}
