// Moves the origin of a finished model: every root's translation is shifted, at rest and in each clip.
#include "base/vector.h"
#include "model/axes.h"
#include "process/steps.h"

static bool shift_point(job *work, float point[3], const double shift[3], place where) {
    for (size_t i = 0; i < 3; i++) {
        double moved = (double)point[i] - shift[i];
        if (fabs(moved) > (double)FLT_MAX) {
            return FAIL(work, INGOT_ERROR_ARGUMENT, where,
                        "with this origin a translation leaves the range of a float");
        }
        point[i] = (float)moved;
    }
    return true;
}

// The tangents of a cubic spline are differences, and stay.
static bool shift_keys(job *work, ingot_channel *channel, const double shift[3], place where) {
    size_t per_key = channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE ? 3 : 1;
    float *values = NEW_COPY(&work->result, float, channel->values, 3 * per_key * channel->key_count);
    if (!values) return false;
    channel->values = values;
    for (size_t key = 0; key < channel->key_count; key++) {
        if (!shift_point(work, values + 3 * (key * per_key + per_key / 2), shift, where)) return false;
    }
    return true;
}

bool ingot__move_origin(model_builder *builder, const ingot_space *from) {
    const ingot_model *model = builder->model;
    axis_map axes = axis_map_of(from);
    double shift[3];  // In the axes and units that the model still has.
    for (size_t i = 0; i < 3; i++) {
        size_t k = axes.source[i];
        shift[i] = (model->space.origin[k] - from->origin[k]) * (double)axes.sign[i] * (double)from->unit_scale;
    }
    if (shift[0] == 0 && shift[1] == 0 && shift[2] == 0) return true;

    for (uint32_t i = 0; i < model->node_count; i = model->nodes[i].subtree_end) {
        ingot_node *root = WRITABLE(ingot_node, model->nodes) + i;
        if (!shift_point(builder->work, root->local.m + 12, shift, AT("/nodes/#", root->source_index))) return false;
        root->transform.translation = matrix_column(&root->local, 3);
    }
    for (uint32_t c = 0; c < model->clip_count; c++) {
        ingot_channel *channels = WRITABLE(ingot_channel, model->clips[c].channels);
        for (ingot_channel *channel = channels; channel < channels + model->clips[c].channel_count; channel++) {
            if (channel->property != INGOT_PROPERTY_NODE_TRANSLATION) continue;
            if (model->nodes[channel->object].parent != INGOT_NONE) continue;
            place where = AT("/animations/#/channels/#", c, channel->source_index);
            if (!shift_keys(builder->work, channel, shift, where)) return false;
        }
    }
    return true;
}
