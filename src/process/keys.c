// The step `reduce_keys`, and `quantize` for keys. They run as one, so that their errors together stay within the
// tolerance. Each clip is a task: its transforms are split into rigs (key_rig.h), and every other channel is by itself.
#include <stdlib.h>

#include "base/vector.h"
#include "model/array_set.h"
#include "model/schema/array_lengths.h"
#include "model/schema/channel_table.h"
#include "process/key_rig.h"
#include "process/remap.h"
#include "process/steps.h"

// Parts of a rig's tolerance that one channel may use before the rig is measured.
#define THINNING_SHARE 0.7
#define ROUNDING_SHARE 0.15
// Radians, or parts of a scale. A node that carries nothing may still have something attached to it by a program.
#define LARGEST_TURN 0.01
#define LARGEST_TURN_OF_AN_AIM 0.0005
// The part of its own range by which any other value may be off.
#define VALUE_TOLERANCE 0.001

typedef struct clip_outcome {
    bool keeps_channels;  // Some have extras or extensions, or an extension may count them.
    uint64_t keys_before, keys_after, channels_dropped;
    double distance, difference;  // The largest errors: of transforms in the world, and of other values.
} clip_outcome;

typedef struct key_reducer {
    const ingot_model *model;
    const limb *limbs;
    key_goals goals;
    clip_outcome *outcomes;
} key_reducer;

static double limb_size(const limb *measured) {
    return measured->rest_reach * measured->scale;
}

// A millimetre suits what is the size of a person. Files in other units, and things far from that size, get a like part
// of their own.
static double choose_tolerance(const key_reducer *state, uint32_t root) {
    if (state->goals.error > 0) return state->goals.error;
    double millimetre = 0.001 * state->model->space.unit_scale, size = limb_size(&state->limbs[root]);
    return size > 0 ? fmin(fmax(millimetre, size / 4000), size / 1000) : millimetre;
}

static double find_lever(const key_reducer *state, const ingot_channel *channel) {
    const ingot_node *node = &state->model->nodes[channel->object];
    const limb *own = &state->limbs[channel->object];
    double above = node->parent == INGOT_NONE ? 1 : state->limbs[node->parent].scale;
    if (channel->property == INGOT_PROPERTY_NODE_TRANSLATION) return above;
    return own->reach * (channel->property == INGOT_PROPERTY_NODE_SCALE ? above : own->scale);
}

// The difference in a transform's value that uses up a distance.
static double allowed_difference(const key_reducer *state, const key_track *track, double distance) {
    const limb *own = &state->limbs[track->source.object];
    if (track->source.property == INGOT_PROPERTY_NODE_TRANSLATION) {
        // A small part of a vast rig must not move by much of its own size.
        double most = fmax(0.001 * state->model->space.unit_scale, limb_size(own) / 100);
        return (state->goals.error > 0 ? distance : fmin(distance, most)) / track->lever;
    }
    double most = own->aims ? LARGEST_TURN_OF_AN_AIM : LARGEST_TURN;
    if (track->source.property == INGOT_PROPERTY_NODE_SCALE) {
        uint32_t parent = state->model->nodes[track->source.object].parent;
        most *= own->scale / (parent == INGOT_NONE ? 1 : state->limbs[parent].scale);
    }
    return track->lever * most > distance ? distance / track->lever : most;
}

// What the target holds if the channel is dropped; NULL if it must not be.
static const float *find_rest_value(const key_reducer *state, const clip_outcome *outcome,
                                    const ingot_channel *channel) {
    if (outcome->keeps_channels || channel->property > INGOT_PROPERTY_NODE_WEIGHTS) return NULL;
    ingot_node *node = WRITABLE(ingot_node, state->model->nodes) + channel->object;
    if (channel->property == INGOT_PROPERTY_NODE_WEIGHTS) return node->weights;
    return node->sheared ? NULL : transform_part(&node->transform, channel->property);
}

static bool simplify_track(job *work, const key_reducer *state, const clip_outcome *outcome, key_track *track,
                           double allowed) {
    if (state->goals.rounds && !ingot__round_track(work, track, ROUNDING_SHARE * allowed)) return false;
    return !state->goals.thins ||
           ingot__thin_track(work, track, THINNING_SHARE * allowed, find_rest_value(state, outcome, &track->source));
}

static double value_range(const ingot_channel *channel) {
    size_t width = channel->component_count;
    double range = 0;
    for (size_t key = 1; key < channel_element_count(channel); key++)
        range = fmax(range, ingot__key_difference(channel, channel->values, channel->values + key * width));
    return range;
}

// In a written file only the keys say how long a clip is, so some channel must keep a key at each end.
static void keep_clip_end(key_track *tracks, size_t count, bool is_start) {
    key_track *holder = NULL;
    float end = 0;
    for (key_track *track = tracks; track < tracks + count; track++) {
        float time = track->source.times[is_start ? 0 : track->source.key_count - 1];
        bool is_further = !holder || (is_start ? time < end : time > end);
        if (!is_further && (time != end || ingot__track_lacks_keys(track, time))) continue;
        holder = track;
        end = time;
    }
    if (holder) (void)ingot__restore_keys(holder, end);
}

static int compare_track_targets(const void *left, const void *right) {
    const ingot_channel *a = &(*(key_track *const *)left)->source, *b = &(*(key_track *const *)right)->source;
    if (a->object != b->object) return a->object < b->object ? -1 : 1;
    return (a->property > b->property) - (a->property < b->property);
}

// Splits the tracks of transforms into rigs, and simplifies each as if it were alone.
static bool start_rigs(job *work, const key_reducer *state, const clip_outcome *outcome, key_track **tracks,
                       size_t count, list *rigs) {
    qsort((void *)tracks, count, sizeof *tracks, compare_track_targets);
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint32_t root = tracks[first]->source.object;
        while (end < count && tracks[end]->source.object < state->model->nodes[root].subtree_end) end++;
        key_rig *rig = APPEND(&work->scratch, rigs, key_rig);
        if (!rig) return false;
        *rig = (key_rig){state->model, state->limbs, tracks + first, end - first,
                         .tolerance = choose_tolerance(state, root)};
        if (!ingot__collect_rig_times(work, rig)) return false;
        // A rig that is not measured must allow for all errors adding up.
        double sharers = rig->times ? 1 : fmin((double)rig->track_count, 3.0 * state->limbs[root].height);
        for (size_t t = first; t < end; t++) {
            tracks[t]->lever = find_lever(state, &tracks[t]->source);
            double allowed = allowed_difference(state, tracks[t], rig->tolerance / sharers);
            if (!simplify_track(work, state, outcome, tracks[t], allowed)) return false;
        }
    }
    return true;
}

static bool finish_clip(job *work, ingot_clip *clip, key_track *tracks, clip_outcome *outcome) {
    uint32_t kept = 0;
    for (key_track *track = tracks; track < tracks + clip->channel_count; track++) {
        double difference = track->source.property > INGOT_PROPERTY_NODE_SCALE ? ingot__track_error(work, track) : 0;
        if (difference < 0) return false;
        outcome->difference = fmax(outcome->difference, difference);
        outcome->keys_before += track->source.key_count;
        if (track->rest) continue;
        ingot_channel *channel = WRITABLE(ingot_channel, clip->channels) + kept++;
        if (!ingot__finish_track(work, track, channel)) return false;
        outcome->keys_after += channel->key_count;
    }
    outcome->channels_dropped = clip->channel_count - kept;
    clip->channel_count = kept;
    return true;
}

static bool simplify_clip(job *work, void *context, size_t index) {
    const key_reducer *state = context;
    ingot_clip *clip = WRITABLE(ingot_clip, state->model->clips) + index;
    clip_outcome *outcome = &state->outcomes[index];
    key_track *tracks = NEW(&work->scratch, key_track, clip->channel_count);
    key_track **transforms = NEW(&work->scratch, key_track *, clip->channel_count);
    if (!tracks || !transforms) return false;
    size_t transform_count = 0;
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ingot_channel *channel = &clip->channels[i];
        tracks[i] = (key_track){.source = *channel, .values = channel->values};
        if (channel->property <= INGOT_PROPERTY_NODE_SCALE) {
            transforms[transform_count++] = &tracks[i];
        } else if (!simplify_track(work, state, outcome, &tracks[i], VALUE_TOLERANCE * value_range(channel))) {
            return false;
        }
    }
    list rigs = {0};
    if (!start_rigs(work, state, outcome, transforms, transform_count, &rigs)) return false;
    keep_clip_end(tracks, clip->channel_count, false);
    keep_clip_end(tracks, clip->channel_count, true);
    for (size_t i = 0; i < rigs.count; i++) {
        double distance = 0;
        if (!ingot__fit_rig(work, (const key_rig *)rigs.items + i, &distance)) return false;
        outcome->distance = fmax(outcome->distance, distance);
    }
    return finish_clip(work, clip, tracks, outcome);
}

// Moves the keys out of scratch memory. Many channels come out equal, above all in their times.
static bool store_keys(job *work, const ingot_model *model) {
    array_set arrays = {0};
    for (uint32_t c = 0; c < model->clip_count; c++) {
        ingot_channel *channels = WRITABLE(ingot_channel, model->clips[c].channels);
        for (ingot_channel *channel = channels; channel < channels + model->clips[c].channel_count; channel++) {
            size_t size = (size_t)channel_element_count(channel) * channel->component_count * sizeof(float);
            channel->times =
                ingot__intern_array(work, &arrays, channel->times, channel->key_count * sizeof(float), true);
            channel->values = channel->times ? ingot__intern_array(work, &arrays, channel->values, size, true) : NULL;
            if (!channel->values) return false;
        }
    }
    return true;
}

static void note_key_errors(report_builder *report, const key_reducer *state) {
    clip_outcome all = {0};
    for (const clip_outcome *each = state->outcomes; each < state->outcomes + state->model->clip_count; each++) {
        all.keys_before += each->keys_before;
        all.keys_after += each->keys_after;
        all.channels_dropped += each->channels_dropped;
        all.distance = fmax(all.distance, fmin(each->distance, FLT_MAX));
        all.difference = fmax(all.difference, fmin(each->difference, FLT_MAX));
    }
    place where = AT_POINTER("/animations");
    if (all.keys_after < all.keys_before) {
        ingot__note_that(report,
                         FINDING(REPORT_KEYS_REDUCED, where, all.keys_before - all.keys_after, (float)all.distance),
                         "%llu of %llu keys are left, and %llu channels that held the rest pose were dropped. `worst` "
                         "is the furthest that a limb moved in the world.",
                         (unsigned long long)all.keys_after, (unsigned long long)all.keys_before,
                         (unsigned long long)all.channels_dropped);
    } else if (all.distance > 0) {
        NOTE(report, REPORT_KEYS_QUANTIZED, where, all.keys_after, (float)all.distance);
    }
    if (all.difference > 0) NOTE(report, REPORT_KEY_VALUES_CHANGED, where, .worst = (float)all.difference);
}

bool ingot__simplify_keys(model_builder *builder, key_goals goals) {
    job *work = builder->work;
    const ingot_model *model = builder->model;
    if (model->clip_count == 0 || !(goals.rounds || goals.thins)) return true;
    if (!ingot__job_stage(work, "keys")) return false;
    key_reducer state = {model, ingot__measure_limbs(builder), goals, NULL};
    state.outcomes = state.limbs ? NEW_ZEROED(&work->scratch, clip_outcome, model->clip_count) : NULL;
    if (!state.outcomes) return false;
    model_lists lists;
    ingot__model_lists_start(&lists, builder);
    for (uint32_t i = 0; i < model->clip_count; i++) state.outcomes[i].keeps_channels = *model->clips[i].extensions;
    for (uint32_t i = 0; i < model->annotation_count; i++) {
        annotated_object within = ingot__annotated_object(&lists, model->annotations[i].pointer);
        if (within.list == LIST_CLIPS) state.outcomes[within.index].keeps_channels = true;
    }
    if (!ingot__parallel(work, model->clip_count, simplify_clip, &state) || !store_keys(work, model)) return false;
    note_key_errors(&builder->report, &state);
    return true;
}
