// Takes a model that has loaded through the glTF writer, before and after the steps of --ship.
#include "fuzzing.h"
#include "ingot/gltf.h"
#include "ingot/process.h"

#define ONE_THREAD ((ingot_host){.thread_count = 1})

// The file is empty if the model is over its limits.
static test_bytes write_glb(const ingot_model *model, bool compress) {
    test_bytes file = {0};
    ingot_error error;
    const ingot_gltf *gltf =
        ingot_gltf_convert(model, "a.glb", &(ingot_gltf_options){ONE_THREAD, .compress = compress}, &error);
    if (error.code != INGOT_ERROR_LIMIT) require_success(&error, "the model can be written");
    REQUIRE(!gltf || ingot_gltf_write(gltf, 0, sink_into(&file), NULL));
    ingot_gltf_free(gltf);
    return file;
}

// Any rounding may take a number that was at the end of a float's range beyond it.
static bool has_overflowed(const ingot_error *error) {
    return strstr(error->message, "too large for a float") || strstr(error->message, "the range of a float");
}

static uint64_t count_indices(const ingot_model *model) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < model->primitive_count; i++) count += model->primitives[i].index_count;
    return count;
}

static void check_round_trip(const ingot_model *model, bool compress) {
    test_bytes file = write_glb(model, compress);
    if (file.size == 0) return;
    ingot_error error;
    const ingot_model *read =
        ingot_load_memory(file.data, file.size, &(ingot_load_options){.host = ONE_THREAD}, &error);
    if (!has_overflowed(&error)) require_success(&error, "the written file loads");
    REQUIRE(!read || read->clip_count == model->clip_count);
    // A mesh under MSFT_lod may become a level of detail only now, if the writer has taken away what stood against it.
    if (read && read->mesh_count >= model->mesh_count) REQUIRE(count_indices(read) >= count_indices(model));
    ingot_free(read);
    free(file.data);
}

static void check_packed_clips(const ingot_model *model) {
    const ingot_packed_clips *packed = ingot_pack_clips(model->clips, model->clip_count, NULL, &ONE_THREAD, NULL);
    ingot_pose *actual = ingot_pose_create(model, NULL, NULL), *expected = ingot_pose_create(model, NULL, NULL);
    REQUIRE(packed && actual && expected);
    for (uint32_t c = 0; c < MIN(model->clip_count, 4); c++) {
        double time = 0.6 * model->clips[c].start + 0.4 * model->clips[c].end;
        ingot_pose_sample_packed(actual, packed, c, time, INGOT_PLAYBACK_CLAMP);
        ingot_pose_sample(expected, &model->clips[c], time, INGOT_PLAYBACK_CLAMP);
        const float *a = (const float *)actual->transforms, *b = (const float *)expected->transforms;
        for (size_t i = 0; i < model->node_count * sizeof(ingot_transform) / sizeof(float); i++)
            REQUIRE(a[i] == b[i] || memcmp(a + i, b + i, sizeof *a) == 0);
    }
    ingot_pose_free(actual);
    ingot_pose_free(expected);
    ingot_packed_clips_free(packed);
}

static void add_other_steps(ingot_process_options *steps) {
    static const ingot_space turned = {INGOT_AXIS_POSITIVE_Z, INGOT_AXIS_NEGATIVE_X, INGOT_AXIS_POSITIVE_Y,
                                       .uv_origin_bottom_left = true, .reverse_winding = true};
    steps->tangents = steps->convert_gloss = true;
    steps->max_influences = 2;
    steps->max_joints_per_draw = 6;
    steps->space = &turned;
    steps->texture_size = 2;
    steps->meshlets = INGOT_HAVE_MESHOPT;
}

void check_shipping(const ingot_model *model, uint64_t choices) {
    if (choices & 1) {
        check_round_trip(model, false);
        return;
    }
    ingot_process_options steps = {ONE_THREAD,
                                   .prune = true,
                                   .quantize = true,
                                   .drop_clips = (choices & 0xe) == 0,
                                   .reduce_keys = true,
                                   .optimize = INGOT_HAVE_MESHOPT,
                                   .lod_count = INGOT_HAVE_MESHOPT && (choices & 0x30) == 0 ? 2 : 0};
    if ((choices & 0xc0) == 0) add_other_steps(&steps);
    ingot_error error;
    const ingot_model *shipped = ingot_process(model, &steps, &error);
    if (error.code == INGOT_ERROR_LIMIT || has_overflowed(&error)) return;
    require_success(&error, "the steps succeed");
    check_artifact(shipped, true);
    check_round_trip(shipped, INGOT_HAVE_MESHOPT);
    check_packed_clips(shipped);
    ingot_free(shipped);
}
