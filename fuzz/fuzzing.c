#include "fuzzing.h"

#include <stdio.h>

#include "artifact/write.h"
#include "base/text.h"
#include "ingot/buffers.h"
#include "ingot/pose.h"
#include "model/validate/invariants.h"

enum {
    MEMORY_LIMIT = 32 << 20,
    ELEMENT_LIMIT = 1 << 14
};

void report_find(const char *what, const char *file, int line) {
    (void)fprintf(stderr, "%s:%d: not so: %s\n", file, line, what);
    abort();
}

void require_success(const ingot_error *error, const char *what) {
    if (error->code == INGOT_OK) return;
    (void)fprintf(stderr, "%s: %s\n", error->location, error->message);
    report_find(what, __FILE__, __LINE__);
}

void check_outcome(bool succeeded, const ingot_error *error) {
    REQUIRE(succeeded == (error->code == INGOT_OK));
    REQUIRE(succeeded == (error->message[0] == 0));
    REQUIRE(ingot__utf8_is_valid(error->message, strlen(error->message)));
    REQUIRE(ingot__utf8_is_valid(error->location, strlen(error->location)));
}

ingot_load_options small_limits(void) {
    return (ingot_load_options){.host.thread_count = 1,
                                .limits = {.memory = MEMORY_LIMIT,
                                           .decoded_values = 8 * ELEMENT_LIMIT,
                                           .vertices = ELEMENT_LIMIT,
                                           .indices = ELEMENT_LIMIT,
                                           .primitive_instances = ELEMENT_LIMIT / 16,
                                           .instanced_triangles = ELEMENT_LIMIT,
                                           .image_pixels = ELEMENT_LIMIT}};
}

static void check_invariants(const ingot_model *model) {
    job_root root;
    job *work = ingot__job_start(&root, &(ingot_host){.thread_count = 1}, NULL);
    ingot__check_invariants(work, model);
    require_success(work->error, "the model keeps its invariants");
    ingot__job_finish(work);
}

void check_artifact(const ingot_model *model, bool compress) {
    ingot_load_options options = {.host.thread_count = 1};
    job_root root;
    job *work = ingot__job_start(&root, &options.host, NULL);
    size_t size = 0;
    uint8_t *bytes = ingot__write_artifact(
        work, &(artifact_request){.model = model, .dependencies = "", .compress = compress}, &size);
    const ingot_model *copy =
        bytes && ingot__seal_artifact(work, bytes) ? ingot_load_memory(bytes, size, &options, work->error) : NULL;
    require_success(work->error, "the model's artifact loads");
    REQUIRE(ingot_model_hash(copy) == ingot_model_hash(model));
    ingot_free(copy);
    ingot__job_finish(work);
}

// As an engine would, trusting every index.
static void pose_everything(const ingot_model *model) {
    ingot_pose *pose = ingot_pose_create(model, NULL, NULL);
    REQUIRE(pose);
    (void)ingot_pose_bounds(pose);
    for (uint32_t i = 0; i < MIN(model->clip_count, 4); i++) {
        const ingot_clip *clip = &model->clips[i];
        ingot_pose_sample(pose, clip, 0.6 * clip->start + 0.4 * clip->end, INGOT_PLAYBACK_LOOP);
        ingot_pose_update(pose, NULL);
        (void)ingot_pose_bounds(pose);
    }
    ingot_pose_free(pose);
}

// Values may be too large for the formats, so it need not succeed.
static void pack_everything(const ingot_model *model) {
    static const ingot_vertex_element elements[] = {
        {INGOT_SEMANTIC_POSITION, .format = INGOT_FORMAT_SNORM16},
        {INGOT_SEMANTIC_NORMAL, .format = INGOT_FORMAT_OCTAHEDRAL8, .offset = 6},
        {INGOT_SEMANTIC_TEXCOORD, .format = INGOT_FORMAT_UNORM16, .offset = 8},
        {INGOT_SEMANTIC_WEIGHTS, .format = INGOT_FORMAT_UNORM8, .offset = 12},
    };
    ingot_pack_options options = {{.thread_count = 1},
                                  {elements, COUNT_OF(elements), 0},
                                  INGOT_INDEX_UINT16,
                                  .bake_texture_transforms = true,
                                  .bake_mirrors = true};
    ingot_error error;
    const ingot_packed_model *packed = ingot_pack_model(model, &options, &error);
    check_outcome(packed != NULL, &error);
    for (uint32_t d = 0; packed && d < packed->draw_count; d++) {
        const ingot_draw *draw = &packed->draws[d];
        REQUIRE(draw->base_vertex + draw->vertex_count <= packed->vertex_count);
        REQUIRE(load_u16(packed->indices + 2 * ((size_t)draw->first_index + draw->index_count - 1)) <
                draw->vertex_count);
    }
    ingot_packed_model_free(packed);
}

static void run_backwards(void *user, ingot_task task, void *context, uint32_t count) {
    (void)user;
    while (count-- > 0) task(context, count);
}

void check_loading(const void *data, size_t size, const ingot_load_options *options) {
    ingot_error error, other_error;
    const ingot_model *model = ingot_load_memory(data, size, options, &error);
    check_outcome(model != NULL, &error);
    if (!model) return;
    check_invariants(model);

    // With a scheduler the work is split as for several threads, and yet the run can be repeated.
    ingot_load_options other_route = *options;
    other_route.host = (ingot_host){.scheduler.parallel_for = run_backwards, .thread_count = 3, .portable = true};
    other_route.limits.memory = 4 * MEMORY_LIMIT;
    other_route.map_files = true;
    const ingot_model *same = ingot_load_memory(data, size, &other_route, &other_error);
    require_success(&other_error, "the model loads by another route");
    REQUIRE(ingot_model_hash(same) == ingot_model_hash(model));
    ingot_free(same);

    check_artifact(model, false);
    check_artifact(model, true);
    pose_everything(model);
    pack_everything(model);
    check_shipping(model, random_next(&(uint64_t){size / 8}));
    ingot_free(model);
}

void check_as_texture(const void *data, size_t size) {
    if (size == 0) return;
    test_document doc = {0};
    add_view(&doc, data, size, "");
    test_bytes file =
        finish_document(&doc, "'images':[{'bufferView':0,'mimeType':'image/png'}],'textures':[{'source':0}],"
                              "'materials':[{'emissiveTexture':{'index':0},'normalTexture':{'index':0}}]");
    ingot_load_options options = small_limits();
    ingot_error error;
    const ingot_model *model = ingot_load_memory(file.data, file.size, &options, &error);
    require_success(&error, "no image fails a model");
    check_invariants(model);
    const ingot_pixel_set *set = ingot_decode_images(model, &(ingot_decode_options){.host = options.host}, &error);
    require_success(&error, "no image fails a set");
    REQUIRE((set->images[0].level_count == 0) == (set->failure_count == 1));
    ingot_pixel_set_free(set);
    ingot_free(model);
    free(file.data);
}
