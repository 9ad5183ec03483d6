// Samples packed channels in place, with the operations of sample.c, so that the pose has the same values.
#include "model/schema/channel_table.h"
#include "pose/curve.h"
#include "pose/packed_clips.h"
#include "pose/state.h"

ALWAYS_INLINE float4 unpacked_key(const int16_t *codes, float divisor) {
    return float4_divide(float4_of(codes[0], codes[1], codes[2], codes[3]), float4_all(divisor));
}

// `width` is a constant: 4 for a rotation, else 3.
ALWAYS_INLINE void sample_packed_channel(float *part, const packed_channel *channel, moment at, size_t width) {
    const int16_t *codes = channel->codes + at.key * width;
    float4 value = unpacked_key(codes, channel->divisor);
    if (at.fraction > 0 && channel->is_linear) {
        float4 next = unpacked_key(codes + width, channel->divisor);
        value = width == 4 ? slerp(value, next, at.fraction)
                           : float4_add_scaled(value, float4_subtract(next, value), at.fraction);
    }
    memcpy(part, &value, width * sizeof *part);
}

void ingot_pose_overlay_packed(ingot_pose *pose, const ingot_packed_clips *clips, uint32_t clip, double time,
                               ingot_playback playback) {
    const packed_clips *all = (const packed_clips *)clips;
    assert(clip < clips->clip_count);
    ingot_pose_overlay(pose, &clips->float_clips[clip], time, playback);
    float now = clip_time(&clips->float_clips[clip], time, playback);
    for (size_t i = all->first_channels[clip]; i < all->first_channels[clip + 1]; i++) {
        const packed_channel *channel = &all->channels[i];
        uint32_t *cursor = &state_of(pose)->cursors[(size_t)channel->node * CURSORS_FOR_EACH_NODE + channel->property];
        moment at = find_moment(&(ingot_channel){channel->times, .key_count = channel->key_count}, now, cursor);
        float *part = transform_part(&pose->transforms[channel->node], channel->property);
        if (channel->property == INGOT_PROPERTY_NODE_ROTATION) {
            sample_packed_channel(part, channel, at, 4);
        } else {
            sample_packed_channel(part, channel, at, 3);
        }
    }
}

void ingot_pose_sample_packed(ingot_pose *pose, const ingot_packed_clips *clips, uint32_t clip, double time,
                              ingot_playback playback) {
    ingot_pose_reset(pose);
    ingot_pose_overlay_packed(pose, clips, clip, time, playback);
}
