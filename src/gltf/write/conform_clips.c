// Makes each channel one that a valid file can hold: its times start at 0 or later and rise strictly. The curve is the
// same from time 0 on.
#include "gltf/write/exporter.h"
#include "pose/curve.h"

static size_t key_width(const ingot_channel *channel) {
    return (size_t)channel->component_count * (channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE ? 3 : 1);
}

static bool has_valid_times(const ingot_channel *channel) {
    bool is_valid = channel->times[0] >= 0;
    for (size_t i = 1; i < channel->key_count; i++) is_valid &= channel->times[i] > channel->times[i - 1];
    return is_valid;
}

// The key that the curve would have at time 0. A spline's tangents are its slope there.
static void sample_at_zero(float *key, const ingot_channel *channel) {
    moment at = find_moment(channel, 0, &(uint32_t){0});
    size_t width = channel->component_count;
    if (at.fraction == 0) {
        memcpy(key, channel->values + at.key * key_width(channel), key_width(channel) * sizeof(float));
        return;
    }
    bool is_cubic = channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE;
    ingot__curve_value(key + (is_cubic ? width : 0), channel, at);
    for (uint32_t k = 0; is_cubic && k < width; k++) {
        double controls[4];
        ingot__curve_controls(controls, channel, at.key, k, at.fraction, 1);
        key[k] = key[2 * width + k] = (float)(3 * (controls[1] - controls[0]) / (double)channel->times[at.key + 1]);
    }
}

// Of keys that share a time, the last wins from then on, and the first ends the span before. So the first moves back
// by the smallest step there is, and those between go.
static bool conform_times(exporter *out, ingot_channel *channel, place where) {
    size_t width = key_width(channel), count = 0;
    float *times = NEW(&out->work->result, float, channel->key_count);
    float *values = NEW(&out->work->result, float, (uint64_t)channel->key_count *width);
    if (!times || !values) return false;
    if (channel->times[0] <= 0) {
        sample_at_zero(values, channel);
        times[count++] = 0;
    }
    if (channel->times[0] < 0)
        ingot__note_that(out->report, FINDING(REPORT_CHANGED_FOR_GLTF, where, .worst = -channel->times[0]),
                         "Keys before time 0 were cut off.");
    for (size_t i = 0; i < channel->key_count; i++) {
        float time = channel->times[i];
        if (i + 1 < channel->key_count && channel->times[i + 1] == time) time = nextafterf(time, 0);
        if (time <= 0 || (count > 0 && time <= times[count - 1])) continue;
        memcpy(values + count * width, channel->values + i * width, width * sizeof(float));
        times[count++] = time;
    }
    channel->times = times;
    channel->values = values;
    channel->key_count = (uint32_t)count;
    if (count > 1 || channel->interpolation != INGOT_INTERPOLATION_CUBIC_SPLINE) return true;
    channel->values += channel->component_count;
    channel->interpolation = INGOT_INTERPOLATION_LINEAR;
    return true;
}

bool ingot__conform_clips(exporter *out) {
    const ingot_model *model = out->model;
    out->holders = NEW_ZEROED(&out->work->scratch, mesh_holders, model->node_count);
    for (uint32_t c = 0; out->holders && c < model->clip_count; c++) {
        for (uint32_t i = 0; i < model->clips[c].channel_count; i++) {
            ingot_channel *channel = WRITABLE(ingot_channel, model->clips[c].channels) + i;
            if (channel->property <= INGOT_PROPERTY_NODE_VISIBLE)
                out->holders[channel->object].animated |= 1U << channel->property;
            if (!job_pace(out->work, channel->key_count)) return false;
            place where = AT("/animations/#/channels/#", c, channel->source_index);
            if (!has_valid_times(channel) && !conform_times(out, channel, where)) return false;
        }
    }
    return out->holders != NULL;
}
