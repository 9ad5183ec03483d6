// Sampling a clip into a pose.
#include "pose/curve.h"
#include "pose/state.h"

static float clip_time(const ingot_clip *clip, double time, ingot_playback playback) {
    double start = clip->start, duration = (double)clip->end - start;
    if (playback == INGOT_PLAYBACK_LOOP && duration > 0 && (time < start || time >= (double)clip->end)) {
        double elapsed = fmod(time - start, duration);
        time = start + (elapsed < 0 ? elapsed + duration : elapsed);
    }
    // NaN plays as the start.
    return (float)(time >= -(double)FLT_MAX ? MIN(time, (double)FLT_MAX) : start);
}

// Nearly all channels take this path: translation, rotation or scale, linear or in steps.
ALWAYS_INLINE void sample_transform(ingot_transform *transform, const ingot_channel *channel, moment at) {
    bool holds = channel->interpolation == INGOT_INTERPOLATION_STEP || !(at.fraction > 0);
    if (channel->property == INGOT_PROPERTY_NODE_ROTATION) {
        const float *start = channel->values + (size_t)at.key * 4;
        float4 rotation = float4_load(start);
        if (!holds) rotation = slerp(rotation, float4_load(start + 4), at.fraction);
        memcpy(&transform->rotation, &rotation, sizeof rotation);
        return;
    }
    const float *start = channel->values + (size_t)at.key * 3;
    ingot_vec3 *part = channel->property == INGOT_PROPERTY_NODE_SCALE ? &transform->scale : &transform->translation;
    if (holds) {
        memcpy(part, start, sizeof *part);
        return;
    }
    // Both loads stay within the two keys.
    float4 from = float4_load(start), shifted = float4_load(start + 2);
    float4 value = from + at.fraction * (SWIZZLE(shifted, 1, 2, 3, 3) - from);
    memcpy(part, &value, sizeof *part);
}

static void sample_node(ingot_pose *pose, const ingot_channel *channel, moment at) {
    static const size_t part_offsets[] = {offsetof(ingot_transform, translation), offsetof(ingot_transform, rotation),
                                          offsetof(ingot_transform, scale)};
    uint32_t node = channel->object;
    float value[4];
    switch (channel->property) {
    case INGOT_PROPERTY_NODE_WEIGHTS: ingot__curve_value(pose->weights[node], channel, at); break;
    case INGOT_PROPERTY_NODE_WEIGHT: ingot__curve_value(pose->weights[node] + channel->element, channel, at); break;
    case INGOT_PROPERTY_NODE_VISIBLE:
        ingot__curve_value(value, channel, at);
        pose->visible[node] = value[0] != 0;
        break;
    default:
        ingot__curve_value((float *)((uint8_t *)&pose->transforms[node] + part_offsets[channel->property]), channel,
                           at);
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

// Exporters give most channels one of very few arrays of times, so a moment that was found is worth remembering.
typedef struct known_moment {
    const float *times;
    uint32_t key_count;
    moment at;
} known_moment;

ALWAYS_INLINE bool is_known(const known_moment *known, const ingot_channel *channel) {
    return known->times == channel->times && known->key_count == channel->key_count;
}

void ingot_pose_overlay(ingot_pose *pose, const ingot_clip *clip, double time, ingot_playback playback) {
    float now = clip_time(clip, time, playback);
    uint32_t *cursors = state_of(pose)->cursors;
    ingot_transform *transforms = pose->transforms;
    bool has_pointers = false;
    known_moment known[CURSORS_FOR_EACH_NODE] = {{0}};  // For each property, that of its last channel.
    const ingot_channel *channel = clip->channels;
    for (uint32_t left = clip->channel_count; left > 0; left--, channel++) {
        if (UNLIKELY(channel->property > INGOT_PROPERTY_NODE_WEIGHTS)) {
            has_pointers = true;
            continue;
        }
        size_t node = channel->object;
        known_moment *last = &known[channel->property];
        if (!is_known(last, channel)) {
            uint32_t *cursor = &cursors[node * CURSORS_FOR_EACH_NODE + channel->property];
            *last = (known_moment){channel->times, channel->key_count, find_moment(channel, now, cursor)};
        }
        moment at = last->at;
        if (LIKELY(channel->property != INGOT_PROPERTY_NODE_WEIGHTS &&
                   channel->interpolation != INGOT_INTERPOLATION_CUBIC_SPLINE)) {
            sample_transform(&transforms[node], channel, at);
        } else {
            sample_node(pose, channel, at);
        }
    }
    if (has_pointers) sample_pointers(state_of(pose), clip, now);
}

void ingot_pose_sample(ingot_pose *pose, const ingot_clip *clip, double time, ingot_playback playback) {
    ingot_pose_reset(pose);
    ingot_pose_overlay(pose, clip, time, playback);
}
