// Keys are thinned greedily: from each kept key, the longest span whose interpolation passes near enough to every key
// within it. Its end is found by doubling and halving, so a long straight run does not take quadratic time.
#include "process/key_track.h"

#include "codec/exact_form.h"
#include "pose/curve.h"
#include "process/grid.h"

enum {
    FEWEST_ROTATION_BITS = 12,
    MOST_ROTATION_BITS = 14  // With more, the form of a key cannot be found again.
};

// A channel counts as constant within this part of what is allowed, since its error then lasts all through the clip.
#define CONSTANT_SHARE 0.125

static const float *value_of_key(const ingot_channel *channel, const float *values, size_t key) {
    return values + key * channel->component_count;
}

double ingot__key_difference(const ingot_channel *channel, const float *a, const float *b) {
    double apart = 0, opposed = 0, largest = 0;
    for (size_t k = 0; k < channel->component_count; k++) {
        double difference = (double)a[k] - b[k], sum = (double)a[k] + b[k];
        apart += difference * difference;
        opposed += sum * sum;
        largest = MAX(largest, fabs(difference));
    }
    if (channel->property == INGOT_PROPERTY_NODE_ROTATION) return 2 * sqrt(MIN(apart, opposed));
    return channel->property <= INGOT_PROPERTY_NODE_SCALE ? sqrt(apart) : largest;
}

// 0 if it must stay as it is. Between keys half a turn apart, the least change could reverse the direction.
static uint32_t choose_rotation_bits(const ingot_channel *channel, double allowed) {
    const ingot_quat *keys = (const ingot_quat *)channel->values;
    for (size_t i = 1; i < channel->key_count; i++) {
        if (fabsf(quat_dot(keys[i - 1], keys[i])) < 0.002F) return 0;
    }
    // A key of n bits is typically 1.5 / 2^n radians off.
    for (uint32_t bits = FEWEST_ROTATION_BITS; bits < MOST_ROTATION_BITS; bits++) {
        if (ldexp(1.5, -(int)bits) <= allowed) return bits;
    }
    return ldexp(1.5, -MOST_ROTATION_BITS) <= 3 * allowed ? MOST_ROTATION_BITS : 0;
}

bool ingot__round_track(job *work, key_track *track, double allowed) {
    const ingot_channel *channel = &track->source;
    size_t count = (size_t)channel->key_count * channel->component_count;
    if (channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE || channel->property > INGOT_PROPERTY_NODE_WEIGHTS)
        return true;
    bool is_rotation = channel->property == INGOT_PROPERTY_NODE_ROTATION;
    uint32_t bits = is_rotation ? choose_rotation_bits(channel, allowed) : 0;
    if (is_rotation && bits == 0) return true;
    float *values = NEW_COPY(&work->scratch, float, channel->values, count);
    if (!values) return false;
    if (is_rotation) {
        for (size_t i = 0; i < count; i += 4) ingot__snap_rotation(values + i, bits);
    } else if (channel->property == INGOT_PROPERTY_NODE_WEIGHTS && are_all_fractions(values, count)) {
        for (size_t i = 0; i < count; i++) values[i] = round_to_byte(values[i]);
    } else {
        double step = grid_step(allowed);
        for (size_t i = 0; i < count; i++) values[i] = round_to_grid(values[i], step);
    }
    track->values = values;
    return job_pace(work, 10 * count);
}

// The value at a time from one kept key on, where `to` is the next or INGOT_NONE.
static void value_in_span(float *value, const key_track *track, uint32_t from, uint32_t to, float time) {
    const ingot_channel *channel = &track->source;
    const float *times = channel->times, *start = value_of_key(channel, track->values, from);
    if (to == INGOT_NONE || time <= times[from] || channel->interpolation == INGOT_INTERPOLATION_STEP) {
        memcpy(value, start, channel->component_count * sizeof *value);
        return;
    }
    const float *end = value_of_key(channel, track->values, to);
    float fraction = (time - times[from]) / (times[to] - times[from]);
    if (channel->property == INGOT_PROPERTY_NODE_ROTATION) {
        float4_store(value, slerp(float4_load(start), float4_load(end), fraction));
        return;
    }
    for (size_t k = 0; k < channel->component_count; k++) value[k] = start[k] + fraction * (end[k] - start[k]);
}

// Keys that share a time make a jump, and stay. `room` is for one value.
static bool span_is_close(const key_track *track, uint32_t from, uint32_t to, double allowed, float *room) {
    const ingot_channel *channel = &track->source;
    for (uint32_t key = from + 1; key < to; key++) {
        float time = channel->times[key];
        if (time == channel->times[key - 1] || time == channel->times[key + 1]) return false;
        value_in_span(room, track, from, to, time);
        if (!(ingot__key_difference(channel, room, value_of_key(channel, channel->values, key)) <= allowed))
            return false;
    }
    return true;
}

static uint32_t end_of_longest_span(const key_track *track, uint32_t from, double allowed, float *room) {
    uint32_t fitting = from + 1, failing = track->source.key_count;
    for (uint32_t stride = 1; stride < failing - fitting; stride *= 2) {
        if (!span_is_close(track, from, fitting + stride, allowed, room)) {
            failing = fitting + stride;
            break;
        }
        fitting += stride;
    }
    while (failing - fitting > 1) {
        uint32_t middle = fitting + (failing - fitting) / 2;
        *(span_is_close(track, from, middle, allowed, room) ? &fitting : &failing) = middle;
    }
    return fitting;
}

// A spline must also have no slopes.
static bool holds_value(const ingot_channel *channel, const float *value, double allowed) {
    bool is_cubic = channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE;
    for (size_t i = 0; i < (size_t)channel->key_count * (is_cubic ? 3 : 1); i++) {
        const float *element = value_of_key(channel, channel->values, i);
        if (!is_cubic || i % 3 == 1) {
            if (!(ingot__key_difference(channel, element, value) <= allowed)) return false;
            continue;
        }
        for (size_t k = 0; k < channel->component_count; k++) {
            if (element[k] != 0) return false;
        }
    }
    return true;
}

// A spline that never moves is the same as linear keys, which can be thinned.
static bool flatten_constant_spline(job *work, key_track *track) {
    ingot_channel *channel = &track->source;
    const float *first = value_of_key(channel, channel->values, 1);
    if (!holds_value(channel, first, 0)) return true;
    size_t width = channel->component_count;
    float *values = NEW(&work->scratch, float, (uint64_t)channel->key_count *width);
    for (size_t i = 0; values && i < channel->key_count; i++) memcpy(values + i * width, first, width * sizeof *values);
    track->values = channel->values = values;
    channel->interpolation = INGOT_INTERPOLATION_LINEAR;
    return values != NULL;
}

static void link_key(key_track *track, uint32_t after, uint32_t key) {
    track->next[key] = track->next[after];
    track->previous[key] = after;
    if (track->next[key] != INGOT_NONE) track->previous[track->next[key]] = key;
    track->next[after] = key;
}

bool ingot__thin_track(job *work, key_track *track, double allowed, const float *rest) {
    const ingot_channel *channel = &track->source;
    uint32_t count = channel->key_count, width = channel->component_count, kept = 1;
    if (channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE && !flatten_constant_spline(work, track))
        return false;
    if (!job_pace(work, 10 * (uint64_t)count * width)) return false;
    if (channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE) return true;
    float *room = ingot__job_workspace(work, (uint64_t)width * sizeof *room);
    track->next = room ? NEW(&work->scratch, uint32_t, 2 * (uint64_t)count) : NULL;
    if (!track->next) return false;
    track->previous = track->next + count;
    track->next[0] = track->previous[0] = INGOT_NONE;
    track->is_constant =
        memcmp(channel->values, channel->values + width, (size_t)(count - 1) * width * sizeof(float)) == 0;
    if (rest && holds_value(channel, rest, CONSTANT_SHARE * allowed)) track->rest = rest;
    if (track->rest || holds_value(channel, channel->values, CONSTANT_SHARE * allowed)) return true;
    for (uint32_t from = 0; from + 1 < count; from = track->next[from], kept++) {
        link_key(track, from, end_of_longest_span(track, from, allowed, room));
        if (!job_pace(work, 30 * (uint64_t)(track->next[from] - from) * width)) return false;
    }
    // Whole channels share their times. One that has lost only a few keys would be larger with times of its own.
    if ((uint64_t)kept * (width + 1) >= (uint64_t)count * width && kept > 2) track->next = track->previous = NULL;
    return true;
}

// The last kept key that is not after the source's `key`.
static uint32_t kept_key_before(key_track *track, uint32_t key) {
    if (!track->next) return key;
    uint32_t at = track->kept_cursor;
    while (at > key) at = track->previous[at];
    while (track->next[at] <= key) at = track->next[at];
    return track->kept_cursor = at;
}

static void value_after(float *value, key_track *track, uint32_t key, float time) {
    if (track->rest) {
        memcpy(value, track->rest, track->source.component_count * sizeof *value);
        return;
    }
    uint32_t from = kept_key_before(track, key), following = key + 1 < track->source.key_count ? key + 1 : INGOT_NONE;
    value_in_span(value, track, from, track->next ? track->next[from] : following, time);
}

// The width is a constant here, so that no copy is a call.
ALWAYS_INLINE void sample_track(key_track *track, float time, float *before, float *after, size_t width) {
    if (track->is_constant) {
        memcpy(before, track->source.values, width * sizeof *before);
        memcpy(after, track->rest ? track->rest : track->values, width * sizeof *after);
        return;
    }
    moment at = find_moment(&track->source, time, &track->source_cursor);
    if (track->source.interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE) {
        ingot__curve_value(before, &track->source, at);
        memcpy(after, before, width * sizeof *after);
        return;
    }
    if (at.fraction > 0) {
        ingot__curve_value(before, &track->source, at);
    } else {
        memcpy(before, track->source.values + at.key * width, width * sizeof *before);
    }
    value_after(after, track, at.key, time);
}

void ingot__sample_track(key_track *track, float time, float *before, float *after) {
    assert(track->source.property <= INGOT_PROPERTY_NODE_SCALE);
    if (track->source.property == INGOT_PROPERTY_NODE_ROTATION) {
        sample_track(track, time, before, after, 4);
    } else {
        sample_track(track, time, before, after, 3);
    }
}

double ingot__track_error(job *work, key_track *track) {
    const ingot_channel *channel = &track->source;
    if (channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE) return 0;
    float *value = ingot__job_workspace(work, (uint64_t)channel->component_count * sizeof *value);
    if (!value || !job_pace(work, 10 * (uint64_t)channel->key_count * channel->component_count)) return -1;
    double worst = 0;
    for (uint32_t key = 0; key < channel->key_count; key++) {
        value_after(value, track, key, channel->times[key]);
        worst = fmax(worst, ingot__key_difference(channel, value, value_of_key(channel, channel->values, key)));
    }
    return worst;
}

// INGOT_NONE if both keys around that time are kept.
static uint32_t find_missing_key(key_track *track, float time) {
    moment at = find_moment(&track->source, time, &track->source_cursor);
    if (kept_key_before(track, at.key) != at.key) return at.key;
    return at.fraction > 0 && kept_key_before(track, at.key + 1) == at.key ? at.key + 1 : INGOT_NONE;
}

bool ingot__track_lacks_keys(key_track *track, float time) {
    return track->rest || find_missing_key(track, time) != INGOT_NONE;
}

float ingot__restore_keys(key_track *track, float time) {
    float changed_after = track->rest ? -FLT_MAX : time;
    track->rest = NULL;
    for (uint32_t key = find_missing_key(track, time); key != INGOT_NONE; key = find_missing_key(track, time)) {
        uint32_t from = kept_key_before(track, key);
        link_key(track, from, key);
        changed_after = MIN(changed_after, track->source.times[from]);
    }
    return changed_after;
}

bool ingot__finish_track(job *work, const key_track *track, ingot_channel *channel) {
    const ingot_channel *source = &track->source;
    *channel = *source;
    channel->values = track->values;
    uint32_t kept = 0;
    for (uint32_t key = 0; track->next && key != INGOT_NONE; key = track->next[key]) kept++;
    if (!track->next || kept == source->key_count) return true;
    size_t width = source->component_count, i = 0;
    float *times = NEW(&work->scratch, float, kept *((uint64_t)width + 1));
    if (!times) return false;
    float *values = times + kept;
    for (uint32_t key = 0; key != INGOT_NONE; key = track->next[key], i++) {
        times[i] = source->times[key];
        memcpy(values + i * width, value_of_key(source, track->values, key), width * sizeof *values);
    }
    channel->times = times;
    channel->values = values;
    channel->key_count = kept;
    return true;
}
