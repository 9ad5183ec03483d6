// Converts a model to CNB. CNJ's stages make a group's skeleton, entries and clips; here they become the tables of one
// file. Each texture is a CNB too.
#include <math.h>

#include "formats/xna/cnb/model.h"
#include "ingot/xna.h"

enum {
    CNB_MAX_WEIGHT_KEYS = 1000000,
    CNB_MAX_LEVELS = 16,
    CNB_RGBA8 = 1
};

// What a TimeSpan holds, rounded down.
#define CNB_MAX_SECONDS 9e11F

uint32_t ingot__cnb_intern(cnb_model *model, keyed_list *texts, const char *text) {
    arena *scratch = &model->group->converter->work->scratch;
    const char **known = KEYED_ITEM(scratch, texts, const char *, text, strlen(text), NULL);
    if (!known) return INGOT_NONE;
    *known = text;
    return (uint32_t)(known - (const char **)texts->list.items);
}

static bool cnb_name_bones(cnb_model *model) {
    cnj_converter *converter = model->group->converter;
    const cnj_bone *bones = converter->bones.items;
    model->bone_names = NEW(&converter->work->scratch, uint32_t, converter->bones.count);
    for (size_t i = 0; model->bone_names && i < converter->bones.count; i++) {
        model->bone_names[i] =
            ingot__cnb_intern(model, &model->strings, ingot__cnj_safe_name(model->group, bones[i].name));
        if (model->bone_names[i] == INGOT_NONE || !job_pace(converter->work, 200)) return false;
    }
    return model->bone_names != NULL;
}

static bool cnb_check_times(job *work, const float *times, uint32_t count, const char *name) {
    return (fabsf(times[0]) <= CNB_MAX_SECONDS && fabsf(times[count - 1]) <= CNB_MAX_SECONDS) ||
           FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE,
                "\"%.100s\" has a key that is further from time 0 than CNB's 9e11 seconds", name);
}

static bool cnb_check_weight_track(job *work, const cnj_entry *entry) {
    const ingot_channel *track = entry->weight_track;
    if (!track) return true;
    if (!cnb_check_times(work, track->times, track->key_count, entry->name)) return false;
    return track->key_count <= CNB_MAX_WEIGHT_KEYS ||
           FAIL(work, INGOT_ERROR_UNSUPPORTED, WHOLE_FILE,
                "CNB holds %d keys of morph weights, but \"%.100s\" has %u; try --reduce-keys", CNB_MAX_WEIGHT_KEYS,
                entry->name, track->key_count);
}

// As in CNJ, neighbouring entries with one `part_of` are one mesh, which takes its name and its bone from the first.
static bool cnb_add_part(cnb_model *model, const cnj_entry *entry, bool starts_mesh) {
    cnj_converter *converter = model->group->converter;
    arena *scratch = &converter->work->scratch;
    cnb_part *part = APPEND(scratch, &model->parts, cnb_part);
    if (!part || !cnb_check_weight_track(converter->work, entry)) return false;
    *part = (cnb_part){entry, .name = ingot__cnb_intern(model, &model->strings, entry->name)};
    if (part->name == INGOT_NONE || !ingot__cnj_index(converter, entry->primitive, &part->indexed)) return false;
    part->material = ingot__cnb_add_material(model, &entry->effect);
    if (part->material == INGOT_NONE || (starts_mesh && !APPEND(scratch, &model->meshes, cnb_mesh))) return false;
    cnb_mesh *mesh = (cnb_mesh *)model->meshes.items + model->meshes.count - 1;
    if (starts_mesh) *mesh = (cnb_mesh){part->name, entry->bone, (uint32_t)model->parts.count - 1, 0};
    mesh->part_count++;
    return job_pace(converter->work, 1000);
}

static bool cnb_add_parts(cnb_model *model) {
    const cnj_entry *entries = model->group->entries.items;
    for (size_t i = 0; i < model->group->entries.count; i++) {
        bool starts_mesh = i == 0 || entries[i].part_of == INGOT_NONE || entries[i].part_of != entries[i - 1].part_of;
        if (!cnb_add_part(model, &entries[i], starts_mesh)) return false;
    }
    return true;
}

// CNA finds a clip by its name, so one that an earlier clip has gets the clip's number after it.
static uint32_t cnb_name_clip(cnb_model *model, table *taken, const char *name, uint32_t index) {
    cnj_group *group = model->group;
    name = ingot__cnj_safe_name(group, name);
    const char *unique = name;
    for (uint32_t number = index; !group->converter->failed; number++) {
        uint32_t *owner = ingot__table_entry(&group->converter->work->scratch, taken, unique, strlen(unique));
        if (!owner) break;
        if (*owner == INGOT_NONE) {
            *owner = index;
            CNJ_NOTE(group, NAMES, unique != name, .detail = unique,
                     .message = "Clips that share a name were numbered.");
            return ingot__cnb_intern(model, &model->strings, unique);
        }
        unique = ingot__cnj_format(group->converter, "%s_%u", name, number);
    }
    return INGOT_NONE;
}

static bool cnb_add_clips(cnb_model *model) {
    cnj_converter *converter = model->group->converter;
    arena *scratch = &converter->work->scratch;
    table names = {0};
    cnj_bound_track *room = NEW(scratch, cnj_bound_track, MAX(converter->bones.count, CNJ_MAX_JOINTS));
    for (uint32_t i = 0; room && i < converter->model->clip_count; i++) {
        cnj_bound_clip bound = {.tracks = room};
        if (!ingot__cnj_bind_clip(model->group, &bound, i)) return false;
        if (bound.is_left_out) continue;
        for (size_t t = 0; t < bound.track_count; t++) {
            if (!cnb_check_times(converter->work, room[t].track->times, room[t].track->key_count, bound.name))
                return false;
        }
        bound.tracks = NEW_COPY(scratch, cnj_bound_track, room, bound.track_count);
        cnb_clip *clip = bound.tracks ? APPEND(scratch, &model->clips, cnb_clip) : NULL;
        if (!clip) return false;
        *clip = (cnb_clip){cnb_name_clip(model, &names, bound.name, i), bound};
        if (clip->name == INGOT_NONE) return false;
    }
    return room != NULL;
}

// In the order of the source's nodes, like the lights.
static bool cnb_add_cameras(cnb_model *model) {
    cnj_converter *converter = model->group->converter;
    const ingot_model *source = converter->model;
    for (uint32_t i = 0; i < source->node_count; i++) {
        const ingot_node *node = &source->nodes[source->node_from_source[i]];
        uint32_t bone = converter->nodes[source->node_from_source[i]].bone;
        if (node->camera == INGOT_NONE || bone == INGOT_NONE) continue;
        cnb_camera *camera = APPEND(&converter->work->scratch, &model->cameras, cnb_camera);
        if (!camera) return false;
        *camera = (cnb_camera){ingot__cnj_safe_name(model->group, source->cameras[node->camera].name), node, bone};
    }
    return true;
}

static bool cnb_write_model(cnj_group *group, ingot_cnj_file *file) {
    cnb_model model = {.group = group};
    if (group->skin != INGOT_NONE && !ingot__cnj_add_skeleton(group)) return false;
    if (!ingot__cnj_add_entries(group)) return false;
    if (!cnb_name_bones(&model) || !cnb_add_parts(&model) || !cnb_add_clips(&model) || !cnb_add_cameras(&model))
        return false;
    ingot__cnj_note_scene(group);
    cnj_bytes bytes;
    if (!ingot__cnj_finish_report(group, &file->report)) return false;
    if (!ingot__cnb_write(group, &bytes, CNB_MODEL, ingot__cnb_put_model, &model)) return false;
    file->data = bytes.data;
    file->size = bytes.size;
    return true;
}

// After section 16 of CNA's cnb-format.md. RGBA8 is the one format that CNA uploads.
static void cnb_put_texture(cnb_file *file, const void *context) {
    const ingot_pixels *pixels = context;
    const ingot_pixel_level *levels = pixels->levels;
    uint32_t level_count = MIN(pixels->level_count, CNB_MAX_LEVELS);
    // It has a depth of 1, one face and one representation.
    const uint32_t header[] = {levels[0].width, levels[0].height, 1, 1, level_count, 1};
    const uint32_t representation[] = {CNB_RGBA8, 0, level_count, 0};
    uint64_t size = 0;
    for (size_t i = 0; i < level_count; i++) size += levels[i].size;
    ingot__cnb_begin_chunk(file, "TEXH", CNB_MANDATORY, 4);
    binary_put(&file->out, header, sizeof header);
    ingot__cnb_begin_chunk(file, "TEXR", CNB_MANDATORY, 4);
    binary_put(&file->out, representation, sizeof representation);
    binary_put_u64(&file->out, size);
    for (size_t i = 0; i < level_count; i++) {
        ingot__cnb_begin_chunk(file, "TEXD", CNB_MANDATORY, 16);
        binary_put(&file->out, levels[i].data, levels[i].size);
    }
}

static bool cnb_write_texture(cnj_group *group, cnj_bytes *file, const ingot_pixels *pixels) {
    return ingot__cnb_write(group, file, CNB_TEXTURE_2D, cnb_put_texture, pixels);
}

const ingot_cnj *ingot_cnb_convert(const ingot_model *model, const char *name, const ingot_cnj_options *options,
                                   ingot_error *error) {
    static const cnj_target target = {"CNB",
                                      "cnb",
                                      ingot__cnj_bake_clips,
                                      cnb_write_model,
                                      cnb_write_texture,
                                      .is_binary = true,
                                      .has_lights = true,
                                      .has_cameras = true};
    return ingot__cnj_convert_to(&target, model, name, options, error);
}
