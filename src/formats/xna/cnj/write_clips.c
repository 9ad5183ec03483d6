// Writes the AnimationClip files of one Model. Each track of write_tracks.c is bound to a joint of the Model's palette,
// or to a bone if it has no skin; the tracks that fit neither are noted.
#include <stdlib.h>

#include "formats/xna/cnj/converter.h"

static int compare_bones(const void *first, const void *second) {
    const cnj_bound_track *a = first, *b = second;
    return (a->bone > b->bone) - (a->bone < b->bone);
}

// Finds the bone or the joints of each track, and notes the rest. Returns how many it wrote.
static uint32_t bind_tracks(cnj_group *group, cnj_bound_track *bound, const cnj_clip *clip, const char *name) {
    const cnj_track *tracks = clip->tracks.items;
    uint32_t count = 0;
    uint64_t lost_channels = 0, lost_tracks = 0;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        const cnj_track *track = &tracks[i];
        const cnj_node_use *node = &group->converter->nodes[track->node];
        if ((group->skin == INGOT_NONE ? node->bone : node->joint) == INGOT_NONE) {
            lost_channels += track->channel_count;
            lost_tracks += node->bone != INGOT_NONE;
            continue;
        }
        if (group->skin == INGOT_NONE) bound[count++] = (cnj_bound_track){node->bone, track};
        // A skin may list a node twice.
        for (uint32_t slot = node->joint; slot < group->palette_size; slot++) {
            if (group->palette[slot] == track->node) bound[count++] = (cnj_bound_track){slot, track};
        }
        CNJ_NOTE(group, RESAMPLED, track->is_resampled);
        CNJ_NOTE(group, CURVES_BAKED, track->is_baked);
        CNJ_NOTE(group, TIMES_NEGATIVE, track->times[0] < 0, .worst = -track->times[0]);
    }
    CNJ_NOTE(group, ANIMATIONS_EMPTY, count == 0);
    CNJ_NOTE(group, TARGETS_UNAVAILABLE, lost_channels);
    CNJ_NOTE(group, PATHS_UNSUPPORTED, clip->other_channel_count);
    CNJ_NOTE(group, RIGID_ANIMATION, lost_tracks, .subject = name);
    qsort(bound, count, sizeof *bound, compare_bones);
    return count;
}

bool ingot__cnj_bind_clip(cnj_group *group, cnj_bound_clip *clip, uint32_t index) {
    cnj_converter *converter = group->converter;
    clip->name = converter->model->clips[index].name;
    if (!*clip->name) clip->name = ingot__cnj_format(converter, "Clip%u", index);
    clip->track_count =
        bind_tracks(group, clip->tracks, &converter->clips[index], ingot__cnj_cut(converter, clip->name));
    clip->is_left_out = clip->track_count == 0 && group->skin == INGOT_NONE;
    clip->duration = 0;
    for (size_t i = 0; i < clip->track_count; i++) {
        const cnj_track *track = clip->tracks[i].track;
        clip->duration = MAX(clip->duration, track->times[track->key_count - 1]);
    }
    return job_pace(converter->work, 1000 + 20 * converter->clips[index].tracks.count);
}

static void write_track(ingot_writer *writer, const cnj_bound_track *bound) {
    ingot_write_begin_object(writer, NULL);
    ingot_write_unsigned(writer, "boneIndex", bound->bone);
    ingot_write_begin_array(writer, "keys");
    for (uint32_t k = 0; k < bound->track->key_count; k++) {
        const ingot_transform *value = &bound->track->values[k];
        ingot_write_begin_object(writer, NULL);
        ingot_write_float(writer, "time", bound->track->times[k]);
        ingot_write_floats(writer, "translation", (const float *)&value->translation, 3);
        ingot_write_floats(writer, "rotation", (const float *)&value->rotation, 4);
        ingot_write_floats(writer, "scale", (const float *)&value->scale, 3);
        ingot_write_end_object(writer);
    }
    ingot_write_end_array(writer);
    ingot_write_end_object(writer);
}

static bool write_clip(cnj_group *group, cnj_bytes *bytes, const cnj_bound_clip *clip) {
    ingot_writer *writer = &group->converter->writer;
    ingot_writer_start(writer, ingot__cnj_text_sink(group->converter), 4);
    ingot_write_begin_object(writer, NULL);
    ingot_write_unsigned(writer, "cnjVersion", 1);
    ingot_write_string(writer, "type", "AnimationClip");
    ingot_write_float(writer, "duration", clip->duration);
    if (group->skin == INGOT_NONE) ingot_write_string(writer, "targetSpace", "SceneNode");
    ingot_write_begin_array(writer, "tracks");
    for (size_t i = 0; i < clip->track_count; i++) write_track(writer, &clip->tracks[i]);
    ingot_write_end_array(writer);
    ingot_write_end_object(writer);
    return ingot_writer_finish(writer, NULL) && ingot__cnj_take_text(group->converter, bytes);
}

static bool add_clip(cnj_group *group, const cnj_bound_clip *clip, uint32_t index) {
    cnj_converter *converter = group->converter;
    const char *name = clip->name;
    cnj_animation *animation = APPEND(&converter->work->scratch, &group->animations, cnj_animation);
    if (!animation) return false;
    animation->name = ingot__cnj_safe_name(group, name);
    const char *owner = ingot__cnj_format(converter, "animation %u \"%.100s\"", index, name);
    // Of two clips with one name, a reader would keep only the last.
    const char *listed_name = ingot__cnj_format(converter, "%s.cnj: %s", group->name, animation->name);
    group->counts[CNJ_CLIPS]++;
    const char **empty_file = &converter->clips[index].empty_file;
    if (clip->track_count == 0 && *empty_file) {
        animation->file = *empty_file;
        return ingot__cnj_claim_name(converter, listed_name, owner);
    }
    animation->file = ingot__cnj_format(converter, "%s.cnj", ingot__cnj_stem(converter, group->name, name, index));
    if (clip->track_count == 0) *empty_file = animation->file;
    cnj_bytes bytes;
    return ingot__cnj_claim_name(converter, animation->file, owner) &&
           ingot__cnj_claim_name(converter, listed_name, owner) && write_clip(group, &bytes, clip) &&
           ingot__cnj_add_file(group, animation->file, INGOT_CNJ_CLIP, bytes);
}

bool ingot__cnj_add_clips(cnj_group *group) {
    cnj_converter *converter = group->converter;
    size_t most_tracks = group->skin == INGOT_NONE ? converter->bones.count : group->palette_size;
    cnj_bound_clip clip = {.tracks = NEW(&converter->work->scratch, cnj_bound_track, most_tracks)};
    for (uint32_t i = 0; clip.tracks && i < converter->model->clip_count; i++) {
        if (!ingot__cnj_bind_clip(group, &clip, i) || (!clip.is_left_out && !add_clip(group, &clip, i))) return false;
    }
    return clip.tracks != NULL;
}
