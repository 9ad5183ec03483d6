// Merges each node's channels into one track of whole transforms, since CNA interpolates only linearly. The track has a
// key wherever a channel has one; splines are baked first, and a step gets a further key just before it.
#include <stdlib.h>

#include "base/vector.h"
#include "formats/xna/cnj/converter.h"
#include "ingot/pose.h"
#include "model/schema/channel_table.h"

enum {
    PART_COUNT = 3  // Translation, rotation and scale.
};

// How long before a jump its old value is last seen. CNA counts time in tenths of this.
#define JUMP_SECONDS 1e-6F
// How far a baked curve may stray, as a share of its largest value.
#define BAKE_ERROR 1e-4F

typedef struct part_channels {
    ingot_channel channels[PART_COUNT];
    uint32_t count;
} part_channels;

static ingot_transform sample_parts(const part_channels *parts, ingot_transform value, float time) {
    for (uint32_t i = 0; i < parts->count; i++) {
        ingot_channel_sample(transform_part(&value, parts->channels[i].property), &parts->channels[i], time);
    }
    return value;
}

// Moves the cursor past the keys at `time`, and returns whether the value jumps there.
static bool pass_keys(const ingot_channel *channel, uint32_t *cursor, float time) {
    uint32_t first = *cursor, width = channel->component_count;
    while (*cursor < channel->key_count && channel->times[*cursor] == time) ++*cursor;
    if (*cursor == first) return false;
    if (channel->interpolation == INGOT_INTERPOLATION_STEP && first > 0) first--;
    const float *before = channel->values + (size_t)first * width;
    const float *after = channel->values + (size_t)(*cursor - 1) * width;
    return memcmp(before, after, width * sizeof(float)) != 0;
}

static bool merge_parts(job *work, cnj_track *track, const part_channels *parts, const ingot_transform *rest) {
    uint64_t capacity = 0;
    for (uint32_t i = 0; i < parts->count; i++) capacity += 2 * (uint64_t)parts->channels[i].key_count;
    float *times = NEW(&work->scratch, float, capacity);
    uint32_t cursors[PART_COUNT] = {0}, count = 0;
    while (times) {
        float time = INFINITY;
        for (uint32_t i = 0; i < parts->count; i++) {
            if (cursors[i] < parts->channels[i].key_count) time = MIN(time, parts->channels[i].times[cursors[i]]);
        }
        if (time == INFINITY) break;
        bool jumps = false;
        for (uint32_t i = 0; i < parts->count; i++) jumps |= pass_keys(&parts->channels[i], &cursors[i], time);
        float before = MIN(time - JUMP_SECONDS, nextafterf(time, -FLT_MAX));
        if (jumps && before > (count ? times[count - 1] : 0)) {
            times[count++] = before;
            track->is_baked = true;
        }
        times[count++] = time;
    }
    ingot_transform *values = times ? NEW(&work->scratch, ingot_transform, count) : NULL;
    for (uint32_t k = 0; values && k < count; k++) values[k] = sample_parts(parts, *rest, times[k]);
    track->times = times;
    track->values = values;
    track->key_count = count;
    return values && job_pace(work, 100 * capacity);
}

static float largest_value(const ingot_channel *cubic) {
    float largest = 0, span = cubic->times[cubic->key_count - 1] - cubic->times[0];
    size_t width = cubic->component_count;
    for (size_t i = 0; i < 3 * width * cubic->key_count; i++) {
        bool is_tangent = i / width % 3 != 1;
        largest = MAX(largest, fabsf(cubic->values[i]) * (is_tangent ? span / (float)cubic->key_count : 1));
    }
    return MIN(largest, FLT_MAX);
}

static bool bake_and_merge(cnj_converter *converter, cnj_track *track, part_channels parts) {
    const ingot_transform *rest = &converter->model->nodes[track->node].transform;
    ingot_bake_options options = {.host = {.allocator = converter->work->root->host.allocator, .thread_count = 1}};
    options.host.progress = ingot__job_nested_progress(converter->work);
    bool has_splines = false;
    for (uint32_t i = 0; i < parts.count; i++) {
        const ingot_channel *channel = &parts.channels[i];
        if (channel->interpolation != INGOT_INTERPOLATION_CUBIC_SPLINE) continue;
        has_splines = true;
        float error = BAKE_ERROR * largest_value(channel);
        if (channel->property == INGOT_PROPERTY_NODE_TRANSLATION) options.translation_error = error;
        if (channel->property == INGOT_PROPERTY_NODE_SCALE) options.value_error = error;
    }
    if (!has_splines) return merge_parts(converter->work, track, &parts, rest);
    ingot_clip clip = {"", "", "", parts.channels, .channel_count = parts.count};
    const ingot_clip *baked = ingot_clip_bake(&clip, &options, converter->work->error);
    if (!baked) return false;
    for (uint32_t i = 0; i < parts.count; i++) {
        track->is_baked |= baked->channels[i].key_count > parts.channels[i].key_count;
        parts.channels[i] = baked->channels[i];
    }
    bool merged = merge_parts(converter->work, track, &parts, rest);
    ingot_baked_clip_free(baked);
    return merged;
}

// Whether no one channel has all the times.
static bool needs_resampling(const part_channels *parts) {
    const ingot_channel *longest = &parts->channels[0];
    for (uint32_t i = 1; i < parts->count; i++) {
        if (parts->channels[i].key_count > longest->key_count) longest = &parts->channels[i];
    }
    for (uint32_t i = 0; i < parts->count; i++) {
        const ingot_channel *channel = &parts->channels[i];
        for (uint32_t k = 0, at = 0; k < channel->key_count; k++) {
            while (at + 1 < longest->key_count && longest->times[at] < channel->times[k]) at++;
            if (longest->times[at] != channel->times[k]) return true;
        }
    }
    return false;
}

static int compare_targets(const void *first, const void *second) {
    const ingot_channel *a = first, *b = second;
    return a->object != b->object ? (a->object < b->object ? -1 : 1) : (int)a->property - (int)b->property;
}

// Copies the channels that move a transform, and gives the others' nodes their weight tracks.
static uint32_t pick_transform_channels(cnj_converter *converter, ingot_channel *picked, const ingot_clip *clip) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ingot_channel *channel = &clip->channels[i];
        if (channel->property <= INGOT_PROPERTY_NODE_SCALE) picked[count++] = *channel;
        if (channel->property != INGOT_PROPERTY_NODE_WEIGHTS) continue;
        cnj_node_use *node = &converter->nodes[channel->object];
        if (node->weight_track_count++ == 0) node->weight_track = channel;
    }
    qsort(picked, count, sizeof *picked, compare_targets);
    return count;
}

static bool bake_clip(cnj_converter *converter, cnj_clip *baked, const ingot_clip *clip) {
    arena *scratch = &converter->work->scratch;
    ingot_channel *channels = NEW(scratch, ingot_channel, clip->channel_count);
    if (!channels) return false;
    uint32_t count = pick_transform_channels(converter, channels, clip);
    baked->other_channel_count = clip->channel_count - count;
    for (uint32_t i = 0; i < count;) {
        uint32_t node = channels[i].object;
        part_channels parts = {.count = 0};
        for (; i < count && channels[i].object == node; i++) {
            assert(parts.count < PART_COUNT);  // A clip has one channel for each target.
            parts.channels[parts.count++] = channels[i];
        }
        cnj_track *track = APPEND(scratch, &baked->tracks, cnj_track);
        if (!track) return false;
        *track = (cnj_track){.node = node, .channel_count = parts.count, .is_resampled = needs_resampling(&parts)};
        converter->nodes[node].is_animated = true;
        if (!bake_and_merge(converter, track, parts)) return false;
    }
    return true;
}

bool ingot__cnj_bake_clips(cnj_converter *converter) {
    const ingot_model *model = converter->model;
    converter->clips = NEW_ZEROED(&converter->work->scratch, cnj_clip, model->clip_count);
    for (uint32_t i = 0; converter->clips && i < model->clip_count; i++) {
        if (!bake_clip(converter, &converter->clips[i], &model->clips[i])) return false;
    }
    return converter->clips != NULL;
}
