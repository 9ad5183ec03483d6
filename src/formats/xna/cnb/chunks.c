// The chunks of a CNB Model, after section 11 of CNA's cnb-format.md.
#include "formats/xna/cnb/model.h"

enum {
    CNB_HAS_HIERARCHY = 0x1,
    CNB_HAS_GLTF_LIGHTING = 0x2,
    CNB_HAS_ROOT_PREFIXES = 0x1,
    CNB_VERTEX_COLORS = 0x1,
    CNB_UNLIT = 0x2,
    CNB_STEP = 0x1,
    CNB_CUBIC_SPLINE = 0x2
};

static void cnb_put_count(binary_file *out, size_t count) {
    binary_put_u32(out, (uint32_t)count);
}

// The Model's own name lets CNA find its textures when it lies in a folder below the content root.
static void cnb_put_references(cnb_file *file, const cnb_model *model) {
    binary_file *out = &file->out;
    ingot__cnb_begin_chunk(file, "CMET", CNB_OPTIONAL, 4);
    binary_put_u32(out, 0);
    ingot__cnb_put_string(out, "Microsoft.Xna.Framework.Graphics.Model");
    ingot__cnb_put_string(out, model->group->name);
    const list *textures = &model->textures.list;
    if (textures->count == 0) return;
    ingot__cnb_begin_chunk(file, "XREF", CNB_MANDATORY, 4);
    cnb_put_count(out, textures->count);
    for (size_t i = 0; i < textures->count; i++) {
        binary_put_u32(out, 0);
        binary_put_u32(out, CNB_TEXTURE_2D);
        ingot__cnb_put_string(out, ((const char *const *)textures->items)[i]);
    }
}

static void cnb_put_counts(cnb_file *file, const cnb_model *model) {
    binary_file *out = &file->out;
    ingot__cnb_begin_chunk(file, "MDLH", CNB_MANDATORY, 4);
    binary_put_u32(out, CNB_HAS_HIERARCHY | CNB_HAS_GLTF_LIGHTING);
    cnb_put_count(out, file->converter->bones.count);
    cnb_put_count(out, model->parts.count);
    cnb_put_count(out, model->meshes.count);
    binary_put_u32(out, (uint32_t)file->converter->counts[CNJ_IMPORTED_LIGHTS]);
    cnb_put_count(out, model->clips.count);
}

static void cnb_put_strings(cnb_file *file, const list *strings) {
    ingot__cnb_begin_chunk(file, "MSTR", CNB_MANDATORY, 4);
    cnb_put_count(&file->out, strings->count);
    for (size_t i = 0; i < strings->count; i++)
        ingot__cnb_put_string(&file->out, ((const char *const *)strings->items)[i]);
}

static void cnb_put_bones(cnb_file *file, const uint32_t *names) {
    const cnj_bone *bones = file->converter->bones.items;
    ingot__cnb_begin_chunk(file, "MBON", CNB_MANDATORY, 4);
    for (size_t i = 0; i < file->converter->bones.count; i++) {
        binary_put_u32(&file->out, names[i]);
        binary_put_u32(&file->out, bones[i].parent);
        binary_put(&file->out, bones[i].local, sizeof(ingot_mat4));
    }
}

static void cnb_put_part(binary_file *out, const cnb_part *part, uint32_t ordinal, uint32_t morph_ordinal) {
    static const uint32_t effect_kinds[CNJ_EFFECT_COUNT] = {[CNJ_BASIC_EFFECT] = 0,
                                                            [CNJ_SKINNED_EFFECT] = 1,
                                                            [CNJ_DUAL_TEXTURE_EFFECT] = 2,
                                                            [CNJ_PBR_EFFECT] = 3,
                                                            [CNJ_SKINNED_PBR_EFFECT] = 4};
    const ingot_primitive *primitive = &part->indexed.primitive;
    const cnj_layout *layout = part->entry->effect.layout;
    uint32_t index_size = primitive->vertex_count > CNJ_MAX_SHORT_INDEXED ? 4 : 2;
    ingot_mode mode = primitive->topology == INGOT_TOPOLOGY_TRIANGLES ? INGOT_MODE_TRIANGLES
                      : primitive->topology == INGOT_TOPOLOGY_POINTS  ? INGOT_MODE_POINTS
                      : part->indexed.topology == CNJ_LINE_STRIP      ? INGOT_MODE_LINE_STRIP
                                                                      : INGOT_MODE_LINES;
    binary_put_u32(out, part->name);
    binary_put_u32(out, ordinal);  // Of its vertices,
    binary_put_u32(out, ordinal);  // and of its indices.
    binary_put_u32(out, morph_ordinal);
    binary_put_u32(out, layout->stride);
    binary_put_u32(out, primitive->vertex_count);
    cnb_put_count(out, part->indexed.indices.size / index_size);
    binary_put_u32(out, index_size);
    binary_put_u32(out, mode);
    binary_put_u32(out, primitive->index_count / primitive->topology);
    binary_put_u32(out, effect_kinds[layout->effect_type]);
    binary_put_u32(out, INGOT_NONE);  // No external effect.
    binary_put_u32(out, part->material);
    binary_put_u32(out,
                   (primitive->colors ? CNB_VERTEX_COLORS : 0U) | (cnj_is_pbr(layout->effect_type) ? 0U : CNB_UNLIT));
}

static void cnb_put_meshes(cnb_file *file, const cnb_model *model) {
    binary_file *out = &file->out;
    const cnb_part *parts = model->parts.items;
    ingot__cnb_begin_chunk(file, "MMSH", CNB_MANDATORY, 4);
    binary_put(out, model->meshes.items, model->meshes.count * sizeof(cnb_mesh));
    for (uint32_t i = 0, morphed = 0; i < model->parts.count; i++)
        cnb_put_part(out, &parts[i], i, parts[i].indexed.primitive.target_count ? morphed++ : INGOT_NONE);
    // A mesh names a range of slots, and each slot a part.
    cnb_put_count(out, model->parts.count);
    for (uint32_t i = 0; i < model->parts.count; i++) binary_put_u32(out, i);
}

static void cnb_put_materials(cnb_file *file, const list *materials) {
    ingot__cnb_begin_chunk(file, "MMAT", CNB_MANDATORY, 4);
    cnb_put_count(&file->out, materials->count);
    binary_put(&file->out, materials->items, materials->count * sizeof(cnb_material));
}

static void cnb_put_weights(binary_file *out, const float *weights, size_t count) {
    cnb_put_count(out, count);
    binary_put(out, weights, count * sizeof(float));
}

static void cnb_put_weight_track(binary_file *out, const ingot_channel *track) {
    bool is_cubic = track && track->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE;
    binary_put_u32(out, is_cubic                                                    ? CNB_CUBIC_SPLINE
                        : track && track->interpolation == INGOT_INTERPOLATION_STEP ? CNB_STEP
                                                                                    : 0);
    binary_put_u32(out, track ? track->key_count : 0);
    for (size_t k = 0; track && k < track->key_count; k++) {
        size_t width = track->component_count, tangent_width = is_cubic ? width : 0;
        const float *weights = track->values + (is_cubic ? 3 * k + 1 : k) * width;
        binary_put_double(out, track->times[k]);
        cnb_put_weights(out, weights, width);
        cnb_put_weights(out, weights - tangent_width, tangent_width);
        cnb_put_weights(out, weights + tangent_width, tangent_width);
    }
}

// A bit for each of a target's position, normal and tangent deltas that is stored. As in CNJ, a target that has either
// of the others has positions too.
static uint32_t cnb_target_streams(const cnb_part *part, uint32_t target) {
    uint32_t streams = 0;
    for (uint32_t semantic = INGOT_SEMANTIC_POSITION; semantic <= INGOT_SEMANTIC_TANGENT; semantic++) {
        if (ingot__cnj_stored_delta(&part->indexed.primitive, part->entry->effect.layout, target, semantic))
            streams |= 1U << semantic | 1U << INGOT_SEMANTIC_POSITION;
    }
    return streams;
}

static void cnb_put_morphs(cnb_file *file, const cnb_part *part) {
    binary_file *out = &file->out;
    const ingot_primitive *primitive = &part->indexed.primitive;
    ingot__cnb_begin_chunk(file, "MMRP", CNB_MANDATORY, 8);
    binary_put_u32(out, primitive->vertex_count);
    binary_put_u32(out, cnj_has_flat_morphs(primitive));
    binary_put_u32(out, primitive->target_count);
    for (uint32_t t = 0; t < primitive->target_count; t++) binary_put_u32(out, cnb_target_streams(part, t));
    for (uint32_t t = 0; t < primitive->target_count; t++) {
        uint32_t streams = cnb_target_streams(part, t);
        for (uint32_t semantic = INGOT_SEMANTIC_POSITION; semantic <= INGOT_SEMANTIC_TANGENT; semantic++) {
            const ingot_morph_delta *delta =
                ingot__cnj_stored_delta(primitive, part->entry->effect.layout, t, semantic);
            if (streams >> semantic & 1) ingot__cnj_put_deltas(out, delta, primitive->vertex_count);
        }
    }
    cnb_put_weights(out, part->entry->weights, primitive->target_count);
    cnb_put_weight_track(out, part->entry->weight_track);
}

static void cnb_put_geometry(cnb_file *file, const cnb_part *part) {
    ingot__cnb_begin_chunk(file, "MVTX", CNB_MANDATORY, 16);
    binary_put(&file->out, part->entry->vertices.data, part->entry->vertices.size);
    ingot__cnb_begin_chunk(file, "MIDX", CNB_MANDATORY, 16);
    binary_put(&file->out, part->indexed.indices.data, part->indexed.indices.size);
    if (part->indexed.primitive.target_count) cnb_put_morphs(file, part);
}

// CNJ's sidecar, with flags after its count.
static void cnb_put_skeleton(cnb_file *file, const cnj_group *group) {
    ingot__cnb_begin_chunk(file, "MSKL", CNB_MANDATORY, 4);
    binary_put_u32(&file->out, group->palette_size);
    binary_put_u32(&file->out, CNB_HAS_ROOT_PREFIXES);
    binary_put(&file->out, group->skeleton.data + sizeof(uint32_t), group->skeleton.size - sizeof(uint32_t));
}

static void cnb_put_keys(binary_file *out, const cnj_track *track) {
    for (size_t k = 0; k < track->key_count; k++) {
        const ingot_transform *value = &track->values[k];
        binary_put_double(out, track->times[k]);
        binary_put(out, &value->translation, sizeof value->translation);
        binary_put(out, &value->rotation, sizeof value->rotation);
        binary_put(out, &value->scale, sizeof value->scale);
    }
}

// Three tables: each clip names a range of tracks, and each track a range of keys.
static void cnb_put_clips(cnb_file *file, const cnb_model *model) {
    binary_file *out = &file->out;
    const cnb_clip *first = model->clips.items, *end = first + model->clips.count;
    uint32_t track_count = 0, key_count = 0;
    ingot__cnb_begin_chunk(file, "MANM", CNB_MANDATORY, 8);
    cnb_put_count(out, model->clips.count);
    binary_put_u32(out, 0);
    for (const cnb_clip *clip = first; clip < end; clip++) {
        binary_put_u32(out, clip->name);
        binary_put_u32(out, model->group->skin == INGOT_NONE);  // It moves bones, and not the palette.
        binary_put_u32(out, track_count);
        binary_put_u32(out, clip->bound.track_count);
        binary_put_double(out, clip->bound.duration);
        track_count += clip->bound.track_count;
    }
    binary_put_u32(out, track_count);
    for (const cnb_clip *clip = first; clip < end; clip++) {
        for (size_t i = 0; i < clip->bound.track_count; i++) {
            const cnj_bound_track *bound = &clip->bound.tracks[i];
            binary_put_u32(out, bound->bone);
            binary_put_u32(out, key_count);
            binary_put_u32(out, bound->track->key_count);
            key_count += bound->track->key_count;
        }
    }
    binary_put_u32(out, key_count);
    for (const cnb_clip *clip = first; clip < end; clip++) {
        for (size_t i = 0; i < clip->bound.track_count; i++) cnb_put_keys(out, clip->bound.tracks[i].track);
    }
}

static void cnb_put_lights(cnb_file *file, const cnj_light *lights, uint32_t count) {
    ingot__cnb_begin_chunk(file, "MLIT", CNB_MANDATORY, 4);
    binary_put_u32(&file->out, count);
    for (size_t i = 0; i < count; i++) {
        binary_put(&file->out, &lights[i].direction, sizeof(ingot_vec3));
        binary_put(&file->out, &lights[i].color, sizeof(ingot_vec3));
    }
}

// Optional, so that a CNA from before cameras still loads the Model.
static void cnb_put_cameras(cnb_file *file, const list *cameras) {
    binary_file *out = &file->out;
    ingot__cnb_begin_chunk(file, "MCAM", CNB_OPTIONAL, 4);
    cnb_put_count(out, cameras->count);
    for (size_t i = 0; i < cameras->count; i++) {
        const cnb_camera *placed = (const cnb_camera *)cameras->items + i;
        const ingot_camera *camera = &file->converter->model->cameras[placed->node->camera];
        const float lens[] = {camera->yfov, camera->aspect_ratio, camera->xmag,
                              camera->ymag, camera->znear,        camera->zfar};
        ingot__cnb_put_string(out, placed->name);
        binary_put_u32(out, placed->bone);
        binary_put_u32(out, camera->projection == INGOT_PROJECTION_PERSPECTIVE);
        binary_put(out, lens, sizeof lens);
        binary_put(out, &placed->node->world, sizeof(ingot_mat4));
    }
}

void ingot__cnb_put_model(cnb_file *file, const void *context) {
    const cnb_model *model = context;
    uint32_t light_count = (uint32_t)file->converter->counts[CNJ_IMPORTED_LIGHTS];
    cnb_put_references(file, model);
    cnb_put_counts(file, model);
    cnb_put_strings(file, &model->strings.list);
    cnb_put_bones(file, model->bone_names);
    cnb_put_meshes(file, model);
    cnb_put_materials(file, &model->materials.list);
    for (size_t i = 0; i < model->parts.count && !file->is_cancelled; i++)
        cnb_put_geometry(file, (const cnb_part *)model->parts.items + i);
    if (model->group->skin != INGOT_NONE) cnb_put_skeleton(file, model->group);
    if (model->clips.count) cnb_put_clips(file, model);
    if (light_count) cnb_put_lights(file, file->converter->lights, light_count);
    if (model->cameras.count) cnb_put_cameras(file, &model->cameras);
}
