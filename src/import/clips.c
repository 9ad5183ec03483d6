// Imports animations as clips, in parallel. Each channel is bound to its target and takes its keys from the streams. A
// channel that cannot be played is reported and left out, and the rest of its clip is kept.
#include <inttypes.h>

#include "base/table.h"
#include "base/vector.h"
#include "import/channel_targets.h"
#include "import/pointer_rules.h"

static stream_use key_use(const doc_channel *source, ingot_property property, const doc_animation_sampler *keys) {
    bool is_pointer = source->path == PATH_POINTER;
    if (property != INGOT_PROPERTY_NODE_ROTATION) {
        return is_pointer                                ? USE_POINTER_KEYS
               : property == INGOT_PROPERTY_NODE_WEIGHTS ? USE_WEIGHT_KEYS
                                                         : USE_VECTOR_KEYS;
    }
    if (keys->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE)
        return is_pointer ? USE_POINTER_CUBIC_ROTATION_KEYS : USE_CUBIC_ROTATION_KEYS;
    return is_pointer ? USE_POINTER_ROTATION_KEYS : USE_ROTATION_KEYS;
}

bool ingot__plan_clips(importer *import) {
    const document *doc = import->doc;
    for (uint32_t a = 0; a < doc->animations.count; a++) {
        const doc_animation *animation = doc->animations.at[a];
        import->channel_count += animation->channels.count;
        for (uint32_t c = 0; c < animation->channels.count; c++) {
            const doc_channel *source = animation->channels.at[c];
            if (source->sampler >= animation->samplers.count) {
                return FAIL(import->work, INGOT_ERROR_INVALID, AT("/animations/#/channels/#/sampler", a, c),
                            "index %u is out of range: the animation has %u samplers", (unsigned)source->sampler,
                            (unsigned)animation->samplers.count);
            }
            const doc_animation_sampler *keys = animation->samplers.at[source->sampler];
            ingot_channel target;
            if (!ingot__parse_channel_target(&target, source)) continue;
            if (!ingot__streams_plan(&import->streams, keys->input, USE_TIMES) ||
                !ingot__streams_plan(&import->streams, keys->output, key_use(source, target.property, keys))) {
                return false;
            }
        }
    }
    return true;
}

typedef struct channel_import {
    report_builder *report;
    const importer *import;
    ingot_channel *channel;  // It stays without keys if it is left out.
    place where;
} channel_import;

static size_t floats_per_key(const ingot_channel *channel) {
    return (size_t)channel->component_count * (channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE ? 3 : 1);
}

// Leaves out the keys that were not finite, and those that go back in time.
static bool drop_invalid_keys(const channel_import *state, const stream *times, const stream *values) {
    ingot_channel *channel = state->channel;
    assert(floats_per_key(channel) % values->width == 0);
    size_t size = floats_per_key(channel), elements = size / values->width;
    float *kept_times = NEW(&state->report->work->result, float, channel->key_count);
    float *kept_values = NEW(&state->report->work->result, float, (uint64_t)channel->key_count *size);
    if (!kept_times || !kept_values) return false;
    uint32_t count = 0;
    for (size_t key = 0; key < channel->key_count; key++) {
        bool is_invalid =
            (times->is_invalid && times->is_invalid[key]) || (count > 0 && channel->times[key] < kept_times[count - 1]);
        for (size_t i = 0; values->is_invalid && i < elements; i++)
            is_invalid |= values->is_invalid[key * elements + i];
        if (is_invalid) continue;
        memcpy(kept_values + count * size, channel->values + key * size, size * sizeof(float));
        kept_times[count++] = channel->times[key];
    }
    NOTE(state->report, REPORT_KEYS_DROPPED, state->where, .count = channel->key_count - count);
    channel->times = kept_times;
    channel->values = kept_values;
    channel->key_count = count;
    return true;
}

// For the two kinds of channel whose values change: visibility, and a root's translation under a new origin.
static bool adjust_values(const channel_import *state) {
    ingot_channel *channel = state->channel;
    size_t size = floats_per_key(channel),
           first_value = size == channel->component_count ? 0 : channel->component_count;
    float *values = NEW_COPY(&state->report->work->result, float, channel->values, channel->key_count *size);
    if (!values) return false;
    channel->values = values;
    for (size_t key = 0; key < channel->key_count; key++) {
        float *value = values + key * size + first_value;
        if (channel->property == INGOT_PROPERTY_NODE_VISIBLE) {
            values[key] = *value != 0;
            continue;
        }
        for (size_t i = 0; i < 3; i++) {
            double moved = (double)value[i] - state->import->model->space.origin[i];
            value[i] = (float)MAX(MIN(moved, (double)FLT_MAX), -(double)FLT_MAX);
        }
    }
    if (channel->property == INGOT_PROPERTY_NODE_VISIBLE) channel->interpolation = INGOT_INTERPOLATION_STEP;
    return true;
}

static bool needs_adjusting(const ingot_channel *channel, const ingot_model *model) {
    if (channel->property != INGOT_PROPERTY_NODE_TRANSLATION) return channel->property == INGOT_PROPERTY_NODE_VISIBLE;
    return has_origin(&model->space) && model->nodes[channel->object].parent == INGOT_NONE;
}

static bool take_keys(const channel_import *state, const doc_channel *source, const doc_animation_sampler *keys) {
    ingot_channel *channel = state->channel;
    const stream_set *streams = &state->import->streams;
    stream times, values;
    if (!ingot__stream_get(state->report, streams, &times, keys->input, USE_TIMES) ||
        !ingot__stream_get(state->report, streams, &values, keys->output, key_use(source, channel->property, keys))) {
        return false;
    }
    channel->interpolation =
        keys->interpolation == UNKNOWN_KEYWORD ? INGOT_INTERPOLATION_LINEAR : (ingot_interpolation)keys->interpolation;
    uint64_t expected = times.count * (uint64_t)floats_per_key(channel), given = (uint64_t)values.count * values.width;
    uint32_t width = channel->property == INGOT_PROPERTY_NODE_WEIGHTS ? 1 : channel->component_count;
    if (given == 0 || given != expected || values.width != width) {
        ingot__note_that(state->report, FINDING(REPORT_CHANNEL_INVALID, state->where),
                         "A channel's %u usable times need %" PRIu64 " numbers in elements of %u, but it has %" PRIu64
                         " usable ones. It was left out.",
                         (unsigned)times.count, expected, (unsigned)width, given);
        return true;
    }
    channel->times = times.data;
    channel->values = values.data;
    channel->key_count = times.count;
    if ((times.is_invalid || times.is_unsorted || values.is_invalid) && !drop_invalid_keys(state, &times, &values))
        return false;
    if (channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE && channel->key_count == 1) {
        NOTE(state->report, REPORT_SINGLE_CUBIC_KEY, state->where);
        channel->values += channel->component_count;
        channel->interpolation = INGOT_INTERPOLATION_LINEAR;
    }
    if (source->path == PATH_POINTER &&
        !ingot__check_pointer_channel(state->report, state->import, channel, keys, &values, state->where))
        return false;
    return !needs_adjusting(channel, state->import->model) || adjust_values(state);
}

static bool import_channel(report_builder *report, const importer *import, ingot_channel *channel, uint32_t clip,
                           uint32_t index) {
    const doc_animation *animation = import->doc->animations.at[clip];
    const doc_channel *source = animation->channels.at[index];
    const doc_animation_sampler *keys = animation->samplers.at[source->sampler];
    channel_import state = {report, import, channel, AT("/animations/#/channels/#", clip, index)};
    *channel = (ingot_channel){.source_index = index};
    if (source->path == PATH_POINTER ? source->pointer && source->node != INGOT_NONE : source->pointer != NULL) {
        NOTE(report, REPORT_PROPERTY_MISPLACED, AT("/animations/#/channels/#/target", clip, index));
    }
    if (!ingot__parse_channel_target(channel, source)) {
        if (source->pointer && !ingot__pointer_may_be_valid(source->pointer)) {
            ingot__note_that(report, FINDING(REPORT_CHANNEL_INVALID, state.where, .detail = source->pointer),
                             "A channel moves %.200s, which is no property that can be animated. It was left out.",
                             source->pointer);
        } else {
            NOTE(report, REPORT_CHANNEL_UNSUPPORTED, state.where, .detail = source->pointer);
        }
        return true;
    }
    if (channel->object == INGOT_NONE) {
        NOTE(report, REPORT_CHANNEL_WITHOUT_TARGET, state.where);
        return true;
    }
    uint32_t source_node = channel->object;
    if (!ingot__bind_channel_target(channel, import->model) ||
        !ingot__pointer_fits_projection(import->model, channel, source->pointer)) {
        ingot__note_that(report, FINDING(REPORT_CHANNEL_INVALID, state.where, .detail = source->pointer),
                         "A channel moves %.200s, which does not exist. It was left out.",
                         source->pointer ? source->pointer : "a morph target");
        return true;
    }
    if (channel->property < INGOT_PROPERTY_NODE_WEIGHTS && import->doc->nodes.at[source_node]->matrix) {
        NOTE(report, REPORT_ANIMATED_MATRIX, AT("/nodes/#", source_node));
    }
    if (keys->interpolation == UNKNOWN_KEYWORD)
        NOTE(report, REPORT_VALUE_UNKNOWN, AT("/animations/#/samplers/#/interpolation", clip, source->sampler));
    return take_keys(&state, source, keys);
}

// An open-addressing table of a clip's channels by their target, since a clip may have thousands.
typedef struct target_table {
    const ingot_channel *channels;
    uint32_t *slots;  // A channel's index, or INGOT_NONE.
    unsigned bits;
} target_table;

// The slot that holds the channel with this target, or the empty one where it belongs.
ALWAYS_INLINE uint32_t *find_target(const target_table *targets, ingot_property property, uint32_t object,
                                    uint32_t element) {
    uint64_t key = (uint64_t)element << 37 ^ (uint64_t)object << 5 ^ (uint64_t)property;
    size_t slot = first_slot_for(key, targets->slots, targets->bits), mask = ((size_t)1 << targets->bits) - 1;
    for (; targets->slots[slot] != INGOT_NONE; slot = (slot + 1) & mask) {
        const ingot_channel *other = &targets->channels[targets->slots[slot]];
        if (other->object == object && other->property == property && other->element == element) break;
    }
    return &targets->slots[slot];
}

// Of two channels with one target the later is kept, since it would win in a player that applies them in order.
static bool drop_repeats(report_builder *report, ingot_clip *clip, ingot_channel *channels, uint32_t index) {
    unsigned bits = 2;
    while ((uint64_t)1 << bits < 2 * (uint64_t)clip->channel_count) bits++;
    uint32_t *slots = ingot__job_workspace(report->work, sizeof(uint32_t) * ((uint64_t)1 << bits));
    if (!slots) return false;
    const target_table targets = {channels, memset(slots, 0xff, sizeof *slots << bits), bits};
    bool has_repeats = false, has_single_weights = false;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        uint32_t *slot = find_target(&targets, channels[i].property, channels[i].object, channels[i].element);
        if (*slot != INGOT_NONE) {
            NOTE(report, REPORT_CHANNEL_INVALID, AT("/animations/#/channels/#", index, channels[*slot].source_index));
            channels[*slot].key_count = 0;
            has_repeats = true;
        }
        has_single_weights |= channels[i].property == INGOT_PROPERTY_NODE_WEIGHT;
        *slot = i;
    }
    for (uint32_t i = 0; has_single_weights && i < clip->channel_count; i++) {
        if (channels[i].property != INGOT_PROPERTY_NODE_WEIGHT ||
            *find_target(&targets, INGOT_PROPERTY_NODE_WEIGHTS, channels[i].object, 0) == INGOT_NONE)
            continue;
        ingot__note_that(
            report,
            FINDING(REPORT_POINTER_NOT_ALLOWED, AT("/animations/#/channels/#", index, channels[i].source_index)),
            "A clip moves both all of a node's morph weights and one of them. The channels are applied in order.");
    }
    uint32_t count = 0;
    for (uint32_t i = 0; has_repeats && i < clip->channel_count; i++) {
        if (channels[i].key_count > 0) channels[count++] = channels[i];
    }
    if (has_repeats) clip->channel_count = count;
    return true;
}

static bool import_clip(report_builder *report, const importer *import, ingot_clip *clip, uint32_t index) {
    const doc_animation *source = import->doc->animations.at[index];
    ingot_channel *channels = NEW(&report->work->result, ingot_channel, source->channels.count);
    if (!channels) return false;
    *clip = (ingot_clip){source->name, source->extras, source->extensions, .channels = channels};
    for (uint32_t i = 0; i < source->channels.count; i++) {
        if (!import_channel(report, import, &channels[clip->channel_count], index, i)) return false;
        clip->channel_count += channels[clip->channel_count].key_count > 0;
    }
    if (!drop_repeats(report, clip, channels, index)) return false;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        float start = channels[i].times[0], end = channels[i].times[channels[i].key_count - 1];
        clip->start = i == 0 ? start : MIN(clip->start, start);
        clip->end = i == 0 ? end : MAX(clip->end, end);
    }
    return true;
}

static bool import_clip_range(report_builder *report, void *context, size_t begin, size_t end) {
    const importer *import = context;
    for (size_t i = begin; i < end; i++) {
        if (!import_clip(report, import, WRITABLE(ingot_clip, import->model->clips) + i, (uint32_t)i)) return false;
    }
    return true;
}

bool ingot__import_clips(importer *import) {
    const document *doc = import->doc;
    uint64_t cost = 100 * import->channel_count;  // Nanoseconds.
    import->model->clips = NEW(&import->work->result, ingot_clip, doc->animations.count);
    import->model->clip_count = doc->animations.count;
    return import->model->clips &&
           ingot__for_ranges(import->report, doc->animations.count, cost, import_clip_range, import);
}
