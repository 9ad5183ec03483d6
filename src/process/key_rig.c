// The rig is posed with and without the losses at each time in turn, and the corners of every limb's box are compared.
// Errors along a chain mostly cancel, so each channel may start with most of the tolerance. Where they add up instead,
// the channel that is most to blame gets its keys back, and the times that this changes are posed again.
#include "process/key_rig.h"

#include <stdlib.h>

#include "base/table.h"
#include "base/vector.h"
#include "model/schema/channel_table.h"

enum {
    // A rig is posed only if its nodes times its times are within this many for each key, and these few more.
    POSINGS_FOR_EACH_KEY = 256,
    FREE_POSINGS = 4096
};

typedef struct posed_node {
    ingot_mat4 before, after;
    size_t first_track, end_track;
} posed_node;

typedef struct rig_fitter {
    const key_rig *rig;
    uint32_t root, node_count;
    posed_node *nodes;  // From the root on.
    ingot_mat4 base;    // Turns and scales as the root's parent does.
} rig_fitter;

static int compare_key_times(const void *left, const void *right) {
    float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

static uint32_t rig_node_count(const key_rig *rig) {
    uint32_t root = rig->tracks[0]->source.object;
    return rig->model->nodes[root].subtree_end - root;
}

bool ingot__collect_rig_times(job *work, key_rig *rig) {
    table seen = {0};
    list times = {0};
    uint64_t key_count = 0;
    for (size_t i = 0; i < rig->track_count; i++) {
        const ingot_channel *channel = &rig->tracks[i]->source;
        uint64_t key[] = {(uintptr_t)channel->times, channel->key_count};
        uint32_t *known = ingot__table_entry(&work->scratch, &seen, key, sizeof key);
        if (!known) return false;
        key_count += channel->key_count;
        if (*known != INGOT_NONE) continue;
        *known = 1;
        for (size_t k = 0; k < channel->key_count; k++) {
            float *added = APPEND(&work->scratch, &times, float);
            if (!added) return false;
            *added = channel->times[k];
        }
    }
    float *sorted = times.items;
    assert(sorted);
    if (seen.count > 1) qsort(sorted, times.count, sizeof *sorted, compare_key_times);
    rig->time_count = 1;
    for (size_t i = 1; i < times.count; i++) {
        if (sorted[i] != sorted[rig->time_count - 1]) sorted[rig->time_count++] = sorted[i];
    }
    uint64_t posings = saturating_multiply(rig->time_count, rig_node_count(rig));
    rig->times = posings <= POSINGS_FOR_EACH_KEY * key_count + FREE_POSINGS ? sorted : NULL;
    return job_pace(work, 100 * (uint64_t)times.count);
}

// The square of the furthest that a corner of the box is apart under the two matrices, or `worst` if that is more.
static float corner_gap(const posed_node *posed, ingot_box box, float worst) {
    float4x4 a = matrix_load(&posed->after), b = matrix_load(&posed->before);
    float4x4 gap = {float4_subtract(a.x, b.x), float4_subtract(a.y, b.y), float4_subtract(a.z, b.z),
                    float4_subtract(a.w, b.w)};
    // Most limbs are far from the worst, as a bound shows sooner than their corners.
    float4x4 sizes = {float4_abs(gap.x), float4_abs(gap.y), float4_abs(gap.z), float4_abs(gap.w)};
    ingot_vec3 reach = vec3_max(box.max, vec3_scale(box.min, -1));
    float4 bound = float4_add(sizes.w, matrix_turn(sizes, reach.x, reach.y, reach.z));
    if (float4_lane(float4_dot(bound, bound), 0) <= worst) return worst;
    UNROLLED for (int corner = 0; corner < 8; corner++) {
        float4 moved =
            float4_add(gap.w, matrix_turn(gap, corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                                          corner & 4 ? box.max.z : box.min.z));
        float squared = float4_lane(float4_dot(moved, moved), 0);
        worst = MAX(squared, worst);
    }
    return worst;
}

static void pose_rig_node(const rig_fitter *fitter, uint32_t index, float time) {
    const ingot_node *node = &fitter->rig->model->nodes[fitter->root + index];
    posed_node *posed = &fitter->nodes[index];
    posed->before = posed->after = node->local;
    if (posed->first_track < posed->end_track) {
        ingot_transform before = node->transform, after = before;
        for (size_t t = posed->first_track; t < posed->end_track; t++) {
            key_track *track = fitter->rig->tracks[t];
            ingot_property property = track->source.property;
            ingot__sample_track(track, time, transform_part(&before, property), transform_part(&after, property));
        }
        matrix_compose(&posed->before, &before);
        matrix_compose(&posed->after, &after);
    }
    const posed_node *parent = index > 0 ? &fitter->nodes[node->parent - fitter->root] : NULL;
    affine_multiply(&posed->before, parent ? &parent->before : &fitter->base, &posed->before);
    affine_multiply(&posed->after, parent ? &parent->after : &fitter->base, &posed->after);
}

// Gives the largest distance, and the node that has it.
static double pose_rig(const rig_fitter *fitter, float time, uint32_t *worst_node) {
    float worst = 0;
    for (uint32_t i = 0; i < fitter->node_count; i++) {
        pose_rig_node(fitter, i, time);
        float gap = corner_gap(&fitter->nodes[i], fitter->rig->limbs[fitter->root + i].box, worst);
        if (!(gap > worst)) continue;
        worst = gap;
        *worst_node = fitter->root + i;
    }
    return sqrt((double)worst);
}

// Of the tracks that move a node, the one with the largest error that can be undone; keys come back before precision
// does. NULL if none has a fair share in it, so that the distance is only the rounding of large coordinates.
static key_track *find_track_to_blame(const rig_fitter *fitter, uint32_t node, float time) {
    const key_rig *rig = fitter->rig;
    double least = rig->tolerance / (6.0 * rig->limbs[fitter->root].height), worst[2] = {least, least};
    key_track *blamed[2] = {NULL, NULL};
    for (; node != INGOT_NONE && node >= fitter->root; node = rig->model->nodes[node].parent) {
        const posed_node *posed = &fitter->nodes[node - fitter->root];
        for (size_t t = posed->first_track; t < posed->end_track; t++) {
            key_track *track = rig->tracks[t];
            float before[4], after[4];
            ingot__sample_track(track, time, before, after);
            double error = track->lever * ingot__key_difference(&track->source, before, after);
            bool has_keys = !ingot__track_lacks_keys(track, time);
            if (!(error > worst[has_keys]) || (has_keys && track->values == track->source.values)) continue;
            worst[has_keys] = error;
            blamed[has_keys] = track;
        }
    }
    return blamed[0] ? blamed[0] : blamed[1];
}

// One pass over the times. A change to a whole channel asks for another.
static bool fit_rig_once(job *work, const rig_fitter *fitter, double *errors, bool *is_settled) {
    const key_rig *rig = fitter->rig;
    *is_settled = true;
    for (size_t i = 0; i < rig->time_count;) {
        if (!job_pace(work, 150 * (uint64_t)fitter->node_count)) return false;
        uint32_t node = fitter->root;
        float time = rig->times[i];
        errors[i] = pose_rig(fitter, time, &node);
        key_track *track = errors[i] > rig->tolerance ? find_track_to_blame(fitter, node, time) : NULL;
        if (!track) {
            i++;
        } else if (!ingot__track_lacks_keys(track, time)) {
            track->values = track->source.values;
            *is_settled = false;
        } else if (track->rest) {
            (void)ingot__restore_keys(track, time);
            *is_settled = false;
        } else {
            float changed_after = ingot__restore_keys(track, time);
            while (i > 0 && rig->times[i - 1] > changed_after) i--;
        }
    }
    return true;
}

// No chain has more than three tracks for each node of it.
static bool bound_rig_error(job *work, const key_rig *rig, double *error) {
    double sum = 0, largest = 0;
    for (size_t t = 0; t < rig->track_count; t++) {
        double difference = ingot__track_error(work, rig->tracks[t]);
        if (difference < 0) return false;
        sum += difference * rig->tracks[t]->lever;
        largest = fmax(largest, difference * rig->tracks[t]->lever);
    }
    *error = fmin(sum, 3 * largest * rig->limbs[rig->tracks[0]->source.object].height);
    return true;
}

bool ingot__fit_rig(job *work, const key_rig *rig, double *error) {
    if (!rig->times) return bound_rig_error(work, rig, error);
    rig_fitter fitter = {.rig = rig, .root = rig->tracks[0]->source.object, .node_count = rig_node_count(rig)};
    uint64_t nodes_size = (uint64_t)fitter.node_count * sizeof *fitter.nodes;
    fitter.nodes = ingot__job_workspace(work, nodes_size + rig->time_count * sizeof(double));
    if (!fitter.nodes) return false;
    double *errors = (double *)(void *)(fitter.nodes + fitter.node_count);
    for (size_t i = 0, t = 0; i < fitter.node_count; i++) {
        fitter.nodes[i].first_track = t;
        while (t < rig->track_count && rig->tracks[t]->source.object == fitter.root + i) t++;
        fitter.nodes[i].end_track = t;
    }
    uint32_t parent = rig->model->nodes[fitter.root].parent;
    fitter.base = parent == INGOT_NONE ? IDENTITY_MATRIX : rig->model->nodes[parent].world;
    fitter.base.m[12] = fitter.base.m[13] = fitter.base.m[14] = 0;
    for (bool is_settled = false; !is_settled;) {
        if (!fit_rig_once(work, &fitter, errors, &is_settled)) return false;
    }
    *error = 0;
    for (size_t i = 0; i < rig->time_count; i++) *error = fmax(*error, errors[i]);
    return true;
}
