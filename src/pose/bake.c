// Turns cubic splines into linear keys. Each span is walked in steps: a step whose error is too large is shortened and
// tried again, and the error of one that passes sets the length of the next.
#include "base/job.h"
#include "ingot/pose.h"
#include "pose/clip_texts.h"
#include "pose/curve.h"

#define DEFAULT_ERROR 1e-4F

typedef struct baker {
    job *work;
    const ingot_channel *source;
    double allowed_error;
    list times, values;  // Of floats; reused from channel to channel.
} baker;

// A part of the span that follows a key, in fractions of that span.
typedef struct bake_piece {
    uint32_t key;
    double from, to;
} bake_piece;

// A cubic strays from its chord by at most three quarters of what its inner control points do. These functions give the
// error as a share of what is allowed, which is never less than the rounding of the values themselves.
static double value_excess(const baker *state, bake_piece part) {
    bool is_distance = state->source->property == INGOT_PROPERTY_NODE_TRANSLATION;
    double worst = 0, sum_of_squares = 0;
    for (uint32_t c = 0; c < state->source->component_count; c++) {
        double p[4];
        ingot__curve_controls(p, state->source, part.key, c, part.from, part.to);
        double error = 0.75 * fmax(fabs(p[1] - (2 * p[0] + p[3]) / 3), fabs(p[2] - (p[0] + 2 * p[3]) / 3));
        double size = fmax(fmax(fabs(p[0]), fabs(p[1])), fmax(fabs(p[2]), fabs(p[3])));
        double share = error / fmax(state->allowed_error, size * (double)FLT_EPSILON);
        worst = fmax(worst, share);
        sum_of_squares += share * share;
    }
    return is_distance ? sqrt(sum_of_squares) : worst;
}

static float4 rotation_at(const ingot_channel *channel, uint32_t key, double fraction) {
    double q[4], length_squared = 0;
    for (uint32_t c = 0; c < 4; c++) {
        double p[4];
        ingot__curve_controls(p, channel, key, c, fraction, fraction);
        q[c] = p[0];
        length_squared += q[c] * q[c];
    }
    if (!(length_squared > 0)) return quat_lanes(IDENTITY_ROTATION);
    double length = sqrt(length_squared);
    return float4_of((float)(q[0] / length), (float)(q[1] / length), (float)(q[2] / length), (float)(q[3] / length));
}

// Once the piece is known to turn only a little, its error is a smooth arch or wave, which a few probes measure to
// within the margin.
static double rotation_excess(const baker *state, bake_piece part) {
    const double widest_spread = 0.25, margin = 1.15, finest_error = 2e-6;
    const int probe_count = 12;
    float4 start = rotation_at(state->source, part.key, part.from), end = rotation_at(state->source, part.key, part.to);
    double spread = ingot__rotation_spread(state->source, part.key, part.from, part.to, lanes_quat(start));
    if (spread > widest_spread) return 4;
    float worst = 0;
    for (int i = 1; i < probe_count; i++) {
        double t = (double)i / probe_count;
        float4 gap = float4_subtract(rotation_at(state->source, part.key, part.from + t * (part.to - part.from)),
                                     slerp(start, end, (float)t));
        worst = fmaxf(worst, float4_lane(float4_dot(gap, gap), 0));
    }
    // A rotation's angle is twice that of its quaternion.
    return 2 * sqrt((double)worst) * margin / fmax(state->allowed_error, finest_error);
}

static bool add_key(baker *state, float time, moment at) {
    size_t size = state->source->component_count * sizeof(float);
    float *when = APPEND(&state->work->scratch, &state->times, float);
    if (!when || !ingot__list_reserve(&state->work->scratch, &state->values, state->times.capacity * size, 1))
        return false;
    *when = time;
    ingot__curve_value((float *)((uint8_t *)state->values.items + state->values.count), state->source, at);
    state->values.count += size;
    return true;
}

// Adds the keys strictly within the span that follows `key`.
static bool bake_span(baker *state, uint32_t key) {
    float start = state->source->times[key], end = state->source->times[key + 1];
    bool is_rotation = state->source->property == INGOT_PROPERTY_NODE_ROTATION;
    double span = (double)end - (double)start, step = span;
    for (float done = start; done < end;) {
        float soonest = nextafterf(done, end), next = fmaxf(soonest, (float)fmin((double)done + step, end));
        bake_piece part = {key, ((double)done - (double)start) / span, ((double)next - (double)start) / span};
        double excess = is_rotation ? rotation_excess(state, part) : value_excess(state, part);
        // The error grows with the square of the step.
        double factor = fmin(fmax(0.95 / sqrt(excess), 0.1), 4);
        // Time is a float, so between two neighbours there is no moment at which to be wrong.
        if (excess > 1 && next > soonest) {
            step = fmin(step, (double)next - (double)done) * factor;
            continue;
        }
        step = ((double)next - (double)done) * factor;
        done = next;
        if (done < end && !add_key(state, done, (moment){key, (float)part.to})) return false;
    }
    return true;
}

static bool bake_spline(baker *state, ingot_channel *channel) {
    const ingot_channel *source = state->source;
    state->times.count = state->values.count = 0;
    for (uint32_t key = 0; key < source->key_count; key++) {
        if (!add_key(state, source->times[key], (moment){key, 0})) return false;
        size_t before = state->values.count;
        if (key + 1 < source->key_count && !bake_span(state, key)) return false;
        if (!job_pace(state->work, 100 * (uint64_t)(state->values.count - before + source->component_count)))
            return false;
        if (state->times.count >= INGOT_NONE) {
            return FAIL(state->work, INGOT_ERROR_LIMIT, WHOLE_FILE,
                        "channel %u would need more keys than a channel can hold; allow a larger error",
                        source->source_index);
        }
    }
    channel->interpolation = INGOT_INTERPOLATION_LINEAR;
    channel->key_count = (uint32_t)state->times.count;
    channel->times = state->times.items;
    channel->values = state->values.items;
    return true;
}

static double allowed_error_for(const ingot_bake_options *options, ingot_property property) {
    float error = options->value_error;
    if (property == INGOT_PROPERTY_NODE_TRANSLATION) error = options->translation_error;
    if (property == INGOT_PROPERTY_NODE_ROTATION) error = options->rotation_error;
    return error > 0 ? error : DEFAULT_ERROR;
}

static bool bake_channels(job *work, ingot_channel *channels, const ingot_clip *clip,
                          const ingot_bake_options *options) {
    baker state = {.work = work};
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        ingot_channel *channel = &channels[i];
        *channel = clip->channels[i];
        state.source = &clip->channels[i];
        state.allowed_error = allowed_error_for(options, channel->property);
        if (channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE && !bake_spline(&state, channel)) return false;
        uint64_t value_count = (uint64_t)channel->key_count * channel->component_count;
        channel->times = NEW_COPY(&work->result, float, channel->times, channel->key_count);
        channel->values = NEW_COPY(&work->result, float, channel->values, value_count);
        if (!channel->times || !channel->values) return false;
        if (!ingot__job_progress(work, (float)(i + 1) / (float)clip->channel_count)) return false;
    }
    return true;
}

static const ingot_clip *bake(job *work, const ingot_clip *clip, const ingot_bake_options *options) {
    if (!clip || !(options->translation_error >= 0 && options->rotation_error >= 0 && options->value_error >= 0)) {
        ingot__error_set(work->error, INGOT_ERROR_ARGUMENT, WHOLE_FILE,
                         "baking needs a clip, and errors that are positive, or zero for the default");
        return NULL;
    }
    if (!ingot__job_stage(work, "bake")) return NULL;
    ingot_channel *channels = NEW(&work->result, ingot_channel, clip->channel_count);
    if (!channels || !bake_channels(work, channels, clip, options)) return NULL;
    ingot_clip baked = *clip;
    baked.channels = channels;
    return own_clip_texts(work, &baked) ? ingot__job_return(work, &baked, sizeof baked) : NULL;
}

const ingot_clip *ingot_clip_bake(const ingot_clip *clip, const ingot_bake_options *options, ingot_error *error) {
    ingot_bake_options chosen = options ? *options : (ingot_bake_options){0};
    job_root root;
    job *work = ingot__job_start(&root, &chosen.host, error);
    const ingot_clip *baked = bake(work, clip, &chosen);
    ingot__job_finish(work);
    return baked;
}

void ingot_baked_clip_free(const ingot_clip *clip) {
    ingot__result_free(clip);
}
