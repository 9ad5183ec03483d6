// Samples a clip into a pose. One loop takes the channels of nodes, with inline paths for linear and step keys of
// translation, rotation and scale. A second loop runs only if the clip has KHR_animation_pointer channels.
#include "model/schema/channel_table.h"
#include "pose/curve.h"
#include "pose/state.h"

enum {
    LOOK_AHEAD = 12  // How many channels ahead to prefetch keys, which are scattered in memory.
};

static void sample_node(ingot_pose *pose, const ingot_channel *channel, moment at) {
    assert(channel->property <= INGOT_PROPERTY_NODE_VISIBLE);
    uint32_t node = channel->object;
    float value[4];
    switch (channel->property) {
    case INGOT_PROPERTY_NODE_WEIGHTS: ingot__curve_value(pose->weights[node], channel, at); break;
    case INGOT_PROPERTY_NODE_WEIGHT: ingot__curve_value(pose->weights[node] + channel->element, channel, at); break;
    case INGOT_PROPERTY_NODE_VISIBLE:
        ingot__curve_value(value, channel, at);
        pose->visible[node] = value[0] != 0;
        break;
    default: ingot__curve_value(transform_part(&pose->transforms[node], channel->property), channel, at);
    }
}

static NEVER_INLINE void sample_pointers(pose_state *state, const ingot_clip *clip, float time) {
    uint32_t *cursors = state->cursors + (size_t)state->pose.model->node_count * CURSORS_FOR_EACH_NODE;
    uint32_t seen = 0;
    bool moves_properties = false;
    for (const ingot_channel *channel = clip->channels; channel < clip->channels + clip->channel_count; channel++) {
        if (channel->property <= INGOT_PROPERTY_NODE_WEIGHTS) continue;
        moment at = find_moment(channel, time, &cursors[seen++ % state->pointer_cursor_count]);
        if (channel->property <= INGOT_PROPERTY_NODE_VISIBLE) {
            sample_node(&state->pose, channel, at);
        } else {
            ingot__curve_value(ingot__property_address(state, channel), channel, at);
            moves_properties = true;
        }
    }
    if (moves_properties) ingot__properties_settle(state);
}

typedef struct key_finder {
    float time;
    uint32_t *cursors;
    // The last search. Exporters give most channels the same times, and those need no search of their own.
    const float *times;
    uint32_t key_count;
    moment at;
} key_finder;

ALWAYS_INLINE moment moment_of(key_finder *finder, const ingot_channel *channel) {
    if (finder->times != channel->times || finder->key_count != channel->key_count) {
        size_t cursor = (size_t)channel->object * CURSORS_FOR_EACH_NODE + channel->property;
        finder->at = find_moment(channel, finder->time, &finder->cursors[cursor]);
        finder->times = channel->times;
        finder->key_count = channel->key_count;
    }
    return finder->at;
}

// The second of two keys of three floats, read without going past it.
ALWAYS_INLINE float4 following_vector(const float *key) {
    float4 shifted = float4_load(key + 2);
    return FLOAT4_SWIZZLE(shifted, 1, 2, 3, 3);
}

// Nearly all channels go through these two functions. Many are constants, which exporters write as two equal keys.
ALWAYS_INLINE void sample_vector(ingot_vec3 *part, key_finder *finder, const ingot_channel *channel) {
    const float *key = channel->values;
    if (channel->key_count != 2 || memcmp(key, key + 3, sizeof *part) != 0) {
        moment at = moment_of(finder, channel);
        key += (size_t)at.key * 3;
        if (at.fraction > 0 && channel->interpolation == INGOT_INTERPOLATION_LINEAR) {
            float4 from = float4_load(key),
                   value = float4_add_scaled(from, float4_subtract(following_vector(key), from), at.fraction);
            memcpy(part, &value, sizeof *part);
            return;
        }
    }
    memcpy(part, key, sizeof *part);
}

ALWAYS_INLINE void sample_rotation(ingot_quat *part, key_finder *finder, const ingot_channel *channel) {
    const float *key = channel->values;
    if (channel->key_count != 2 || memcmp(key, key + 4, sizeof *part) != 0) {
        moment at = moment_of(finder, channel);
        key += (size_t)at.key * 4;
        if (at.fraction > 0 && channel->interpolation == INGOT_INTERPOLATION_LINEAR) {
            float4 value = slerp(float4_load(key), float4_load(key + 4), at.fraction);
            memcpy(part, &value, sizeof *part);
            return;
        }
    }
    memcpy(part, key, sizeof *part);
}

// Skips pointer channels, and returns whether there were any.
ALWAYS_INLINE bool sample_nodes(ingot_pose *pose, const ingot_clip *clip, float time) {
    key_finder finder = {.time = time, .cursors = state_of(pose)->cursors};
    ingot_transform *transforms = pose->transforms;
    bool has_pointers = false;
    const ingot_channel *channel = clip->channels;
    for (uint32_t left = clip->channel_count; left > 0; left--, channel++) {
        if (left > LOOK_AHEAD) PREFETCH(channel[LOOK_AHEAD].values);
        ingot_property property = channel->property;
        if (UNLIKELY(property > INGOT_PROPERTY_NODE_WEIGHTS)) {
            has_pointers = true;
        } else if (UNLIKELY(property == INGOT_PROPERTY_NODE_WEIGHTS ||
                            channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE)) {
            sample_node(pose, channel, moment_of(&finder, channel));
        } else if (property == INGOT_PROPERTY_NODE_ROTATION) {
            sample_rotation(&transforms[channel->object].rotation, &finder, channel);
        } else {
            ingot_transform *transform = &transforms[channel->object];
            sample_vector(property == INGOT_PROPERTY_NODE_SCALE ? &transform->scale : &transform->translation, &finder,
                          channel);
        }
    }
    return has_pointers;
}

// The same code compiled for AVX2, which gives the same bits sooner.
TARGET_AVX2 static bool sample_nodes_avx2(ingot_pose *pose, const ingot_clip *clip, float time) {
    return sample_nodes(pose, clip, time);
}

void ingot_pose_overlay(ingot_pose *pose, const ingot_clip *clip, double time, ingot_playback playback) {
    float now = clip_time(clip, time, playback);
    bool has_pointers =
        ingot__use_vectors(pose->portable) ? sample_nodes_avx2(pose, clip, now) : sample_nodes(pose, clip, now);
    if (has_pointers) sample_pointers(state_of(pose), clip, now);
}

void ingot_pose_sample(ingot_pose *pose, const ingot_clip *clip, double time, ingot_playback playback) {
    ingot_pose_reset(pose);
    ingot_pose_overlay(pose, clip, time, playback);
}
