// Copies clips into 16 bits a component, where those hold a channel exactly, as they do nearly all that the step
// `quantize` has rounded. Any other channel is copied as floats. Equal arrays are stored once.
#include "base/vector.h"
#include "model/array_set.h"
#include "model/schema/array_lengths.h"
#include "pose/clip_texts.h"
#include "pose/packed_clips.h"

// What has become of one of the source's arrays.
typedef struct packed_array {
    const void *data;
    float divisor;  // Zero if it stays floats.
} packed_array;

typedef struct clip_packer {
    job *work;
    const ingot_motion_root *root;
    keyed_list arrays;  // Of packed_array, by address, since thousands of channels may share one.
    array_set contents;
    list packed, unpacked;  // The packed channels of all clips, and the others of the present one.
} clip_packer;

// The largest power of two that keeps every code in range. Whatever lies on a coarser grid lies on this one too.
static float grid_divisor(const float *values, size_t count) {
    float largest = 0;
    for (size_t i = 0; i < count; i++) largest = MAX(largest, fabsf(values[i]));
    int exponent;
    (void)frexpf(largest, &exponent);
    return ldexpf(1, MIN(15 - exponent, 100));
}

// False unless every value comes back.
static bool encode_keys(int16_t *codes, const float *values, size_t count, float divisor) {
    for (size_t i = 0; i < count; i++) {
        float scaled = values[i] * divisor;
        if (!(fabsf(scaled) <= INT16_MAX)) return false;
        codes[i] = (int16_t)(scaled + copysignf(0.5F, scaled));
        if ((float)codes[i] / divisor != values[i]) return false;
    }
    codes[count] = 0;
    return true;
}

// `width` is that of a key which may be packed, or 0. The result has no data on failure.
static packed_array pack_array(clip_packer *state, const float *values, size_t count, uint32_t width) {
    job *work = state->work;
    uint64_t key[] = {(uintptr_t)values, count, width};
    packed_array *known = KEYED_ITEM(&work->scratch, &state->arrays, packed_array, key, sizeof key, NULL);
    if (!known || !job_pace(work, 100)) return (packed_array){0};
    if (known->data) return *known;
    if (!job_pace(work, 5 * (uint64_t)count)) return (packed_array){0};
    if (width > 0) {
        int16_t *codes = ingot__job_workspace(work, (count + 1ULL) * sizeof *codes);
        if (!codes) return (packed_array){0};
        float divisor = width == 4 ? INT16_MAX : grid_divisor(values, count);
        if (encode_keys(codes, values, count, divisor)) {
            known->data = ingot__intern_array(work, &state->contents, codes, (count + 1) * sizeof *codes, true);
            known->divisor = divisor;
            return *known;
        }
    }
    known->data = ingot__intern_array(work, &state->contents, values, count * sizeof *values, true);
    return *known;
}

static bool may_be_packed(const clip_packer *state, const ingot_channel *channel) {
    return channel->property <= INGOT_PROPERTY_NODE_SCALE &&
           channel->interpolation != INGOT_INTERPOLATION_CUBIC_SPLINE &&
           !(state->root && state->root->node == channel->object);
}

static bool pack_channel(clip_packer *state, ingot_channel channel) {
    arena *scratch = &state->work->scratch;
    uint32_t width = may_be_packed(state, &channel) ? channel.component_count : 0;
    // A pose takes two equal keys as they are, without interpolating.
    bool is_pair = width > 0 && channel.key_count == 2 &&
                   memcmp(channel.values, channel.values + width, width * sizeof(float)) == 0;
    size_t value_count = (size_t)channel_element_count(&channel) * channel.component_count;
    packed_array values = pack_array(state, channel.values, value_count, width);
    channel.times = values.data ? pack_array(state, channel.times, channel.key_count, 0).data : NULL;
    if (!channel.times) return false;
    if (values.divisor == 0) {
        ingot_channel *added = APPEND(scratch, &state->unpacked, ingot_channel);
        channel.values = values.data;
        if (added) *added = channel;
        return added != NULL;
    }
    packed_channel *added = APPEND(scratch, &state->packed, packed_channel);
    if (!added) return false;
    *added = (packed_channel){channel.times,
                              values.data,
                              values.divisor,
                              channel.key_count,
                              channel.object,
                              (uint8_t)channel.property,
                              channel.interpolation == INGOT_INTERPOLATION_LINEAR && !is_pair};
    return true;
}

static bool pack_clip(clip_packer *state, ingot_clip *clip) {
    state->unpacked.count = 0;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        if (!pack_channel(state, clip->channels[i])) return false;
    }
    clip->channel_count = (uint32_t)state->unpacked.count;
    clip->channels = NEW_COPY(&state->work->result, ingot_channel, state->unpacked.items, clip->channel_count);
    return clip->channels && own_clip_texts(state->work, clip);
}

static const ingot_packed_clips *pack_clips(job *work, const ingot_clip *sources, uint32_t count,
                                            const ingot_motion_root *root) {
    if (!sources && count > 0) {
        ingot__error_set(work->error, INGOT_ERROR_ARGUMENT, WHOLE_FILE, "the clips are NULL");
        return NULL;
    }
    if (!ingot__job_stage(work, "pack")) return NULL;
    clip_packer state = {work, .root = root};
    ingot_clip *clips = NEW_COPY(&work->result, ingot_clip, sources, count);
    size_t *first_channels = NEW_ZEROED(&work->result, size_t, count + 1ULL);
    if (!clips || !first_channels) return NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (!pack_clip(&state, &clips[i])) return NULL;
        first_channels[i + 1] = state.packed.count;
    }
    packed_clips all = {{clips, count},
                        NEW_COPY(&work->result, packed_channel, state.packed.items, state.packed.count),
                        first_channels};
    return all.channels ? ingot__job_return(work, &all, sizeof all) : NULL;
}

const ingot_packed_clips *ingot_pack_clips(const ingot_clip *clips, uint32_t clip_count, const ingot_motion_root *root,
                                           const ingot_host *host, ingot_error *error) {
    job_root jobs;
    job *work = ingot__job_start(&jobs, host, error);
    const ingot_packed_clips *packed = pack_clips(work, clips, clip_count, root);
    ingot__job_finish(work);
    return packed;
}

void ingot_packed_clips_free(const ingot_packed_clips *clips) {
    ingot__result_free(clips);
}
