#include "support/skeletons.h"

#include "pose/rotation.h"

enum {
    MOST_NODES = 128,
    MOMENTS = 23
};

static ingot_quat random_rotation(uint64_t *seed, float least_w) {
    float parts[4];
    for (size_t i = 0; i < 4; i++) parts[i] = random_between(seed, -1, 1);
    return ingot__quat_normalize((ingot_quat){parts[0], parts[1], parts[2], parts[3] + least_w});
}

static bool has_one_child(const ingot_model *model, uint32_t node) {
    return node + 1 < model->nodes[node].subtree_end &&
           model->nodes[node + 1].subtree_end == model->nodes[node].subtree_end;
}

static void rebuild(ingot_transform *locals, const ingot_model *model, uint64_t *seed) {
    ingot_quat axes[MOST_NODES];
    for (uint32_t i = 0; i < model->node_count; i++) {
        uint32_t parent = model->nodes[i].parent;
        ingot_quat back = parent == INGOT_NONE ? IDENTITY_ROTATION : rotation_inverse(axes[parent]);
        axes[i] = random_rotation(seed, 0);
        ingot_quat rotation = locals[i].rotation;
        if (parent != INGOT_NONE && has_one_child(model, i))
            rotation = rotation_product(rotation, random_rotation(seed, 4));
        locals[i].rotation = rotation_product(back, rotation_product(rotation, axes[i]));
        locals[i].translation =
            rotation_apply(back, vec3_scale(locals[i].translation, random_between(seed, 0.6F, 1.8F)));
    }
}

static void append_clip(test_bytes *json, test_document *doc, const ingot_clip *clip, const uint32_t *places) {
    static const char *const paths[] = {"translation", "rotation", "scale"}, *const kinds[] = {"LINEAR", "STEP",
                                                                                               "CUBICSPLINE"};
    test_bytes samplers = {0};
    append_json(json, "{'name':'%s','channels':[", clip->name);
    for (uint32_t i = 0, count = 0; i < clip->channel_count; i++) {
        const ingot_channel *channel = &clip->channels[i];
        if (channel->property > INGOT_PROPERTY_NODE_SCALE) continue;
        size_t size = channel->key_count * sizeof(float);
        size_t width =
            (size_t)channel->component_count * (channel->interpolation == INGOT_INTERPOLATION_CUBIC_SPLINE ? 3 : 1);
        uint32_t input = add_accessor(doc, "SCALAR", INGOT_FLOAT, channel->times, size, "");
        uint32_t output = add_accessor(doc, channel->component_count == 4 ? "VEC4" : "VEC3", INGOT_FLOAT,
                                       channel->values, size * width, "");
        append_json(&samplers, "%s{'input':%u,'output':%u,'interpolation':'%s'}", count ? "," : "", input, output,
                    kinds[channel->interpolation]);
        append_json(json, "%s{'sampler':%u,'target':{'node':%u,'path':'%s'}}", count ? "," : "", count,
                    places[channel->object], paths[channel->property]);
        count++;
    }
    append_json(json, "],'samplers':[%s]}", samplers.data ? samplers.data : "");
    free(samplers.data);
}

const ingot_model *copy_skeleton(const ingot_model *model, skeleton_recipe recipe) {
    uint32_t count = model->node_count, order[MOST_NODES] = {0}, places[MOST_NODES] = {0}, parents[MOST_NODES] = {0};
    assert_true(count <= MOST_NODES);
    ingot_transform locals[MOST_NODES];
    uint32_t skipped = recipe.skipped ? ingot_find_node(model, recipe.skipped) : INGOT_NONE;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = (uint32_t)(random_next(&recipe.seed) >> 20) % (i + 1);
        order[i] = order[other];
        order[other] = i;
        locals[i] = model->nodes[i].transform;
        parents[i] = model->nodes[i].parent;
        if (recipe.skipped && parents[i] == skipped) {
            ingot_mat4 folded = ingot_matrix_multiply(&model->nodes[skipped].local, &model->nodes[i].local);
            assert_true(ingot_transform_from_matrix(&locals[i], &folded));
            parents[i] = model->nodes[skipped].parent;
        }
    }
    if (recipe.skipped) parents[skipped] = INGOT_NONE;
    for (uint32_t i = 0; i < count; i++) places[order[i]] = i;
    if (recipe.is_rebuilt) rebuild(locals, model, &recipe.seed);

    test_bytes json = {0};
    for (uint32_t k = 0; k < count; k++) {
        uint32_t i = order[k], children = 0;
        ingot_transform t = locals[i];
        append_json(&json, "%s{'name':'%s%s'", k ? "," : "'nodes':[", recipe.prefix ? recipe.prefix : "",
                    i == skipped ? "" : model->nodes[i].name);
        append_json(&json, ",'translation':[%.9g,%.9g,%.9g],'rotation':[%.9g,%.9g,%.9g,%.9g],'scale':[%.9g,%.9g,%.9g]",
                    (double)t.translation.x, (double)t.translation.y, (double)t.translation.z, (double)t.rotation.x,
                    (double)t.rotation.y, (double)t.rotation.z, (double)t.rotation.w, (double)t.scale.x,
                    (double)t.scale.y, (double)t.scale.z);
        for (uint32_t c = 0; c < count; c++) {
            if (parents[order[c]] == i) append_json(&json, "%s%u", children++ ? "," : ",'children':[", c);
        }
        append_json(&json, "%s}", children ? "]" : "");
    }
    test_document doc = {0};
    for (uint32_t c = 0; recipe.keeps_clips && c < model->clip_count; c++) {
        append_json(&json, "%s", c ? "," : "],'animations':[");
        append_clip(&json, &doc, &model->clips[c], places);
    }
    append_json(&json, "]");
    const ingot_model *copy = load_document(&doc, json.data, NULL);
    free(json.data);
    return copy;
}

const ingot_bound_clips *bind_clips(const ingot_model *model, ingot_clip_library library) {
    ingot_error error;
    const ingot_bound_clips *bound = ingot_bind_clips(model, &library, NULL, &error);
    if (!bound) fail_msg("%s", error.message);
    return bound;
}

// Where the parent's end of the bone points. A clip may also slide the node, which is no part of that.
static ingot_vec3 bone_direction(const ingot_pose *pose, uint32_t node) {
    const ingot_node *end = &pose->model->nodes[node];
    return vec3_normalize(transform_direction(&pose->world[end->parent], end->transform.translation), (ingot_vec3){0});
}

double worst_bone_angle(const ingot_model *model, const ingot_model *library, const ingot_bound_clips *bound,
                        const char *hips) {
    ingot_pose *pose = create_pose(model), *source = create_pose(library);
    uint32_t top = ingot_find_node(library, hips), compared = 0;
    double worst = 0;
    for (uint32_t step = 0; step < library->clip_count * MOMENTS; step++) {
        const ingot_clip *clip = &library->clips[step / MOMENTS];
        double time = (double)clip->start + (double)(clip->end - clip->start) * (step % MOMENTS) / (MOMENTS - 1);
        ingot_pose_sample(source, clip, time, INGOT_PLAYBACK_CLAMP);
        ingot_pose_sample(pose, &bound->clips[step / MOMENTS], time, INGOT_PLAYBACK_CLAMP);
        ingot_pose_update(source, NULL);
        ingot_pose_update(pose, NULL);
        for (uint32_t i = top + 1; i < library->nodes[top].subtree_end; i++) {
            uint32_t own = bound->node_from_library[i];
            if (own == INGOT_NONE || bound->node_from_library[library->nodes[i].parent] == INGOT_NONE) continue;
            if (vec3_length(library->nodes[i].transform.translation) < 1e-4) continue;
            double chord = vec3_length(vec3_subtract(bone_direction(source, i), bone_direction(pose, own)));
            worst = fmax(worst, 2 * asin(fmin(chord / 2, 1)) * 180 / PI);
            compared++;
        }
    }
    assert_true(compared >= MOMENTS);
    ingot_pose_free(pose);
    ingot_pose_free(source);
    return worst;
}
