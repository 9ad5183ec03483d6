// Small files of awkward shape cost little. Memory is measured by the allocator, and work by the progress callback,
// which a job calls once for each fixed amount of it.
#include <math.h>

#include "base/job.h"
#include "ingot/cnj.h"
#include "ingot/flat.h"
#include "ingot/obj.h"
#include "ingot/texture.h"
#include "process/optimize.h"
#include "robustness/fixtures.h"
#include "support/hosts.h"
#include "support/images.h"
#include "support/processing.h"

// Appends `count` elements with commas between them. A # in the element stands for its index plus `first`.
static void append_elements(test_bytes *json, const char *element, uint32_t first, uint32_t count) {
    const char *mark = strchr(element, '#');
    for (uint32_t i = 0; i < count; i++) {
        append_json(json, "%s%.*s", i ? "," : "", (int)(mark ? (size_t)(mark - element) : strlen(element)), element);
        if (mark) append_json(json, "%u%s", (unsigned)(first + i), mark + 1);
    }
}

static test_bytes finish_json(test_document *doc, test_bytes json) {
    test_bytes file = finish_document(doc, json.data);
    free(json.data);
    return file;
}

// These two free the file.
static const ingot_model *take_model(test_bytes file, ingot_load_options options) {
    const ingot_model *model = load_memory(file.data, file.size, &options);
    free(file.data);
    return model;
}

static ingot_error take_refusal(test_bytes file, ingot_load_options options) {
    ingot_error error;
    assert_null(try_load_memory(file.data, file.size, &options, &error));
    free(file.data);
    return error;
}

// The work of one stage, in the job's own estimate.
typedef struct work_meter {
    const char *stage;
    uint64_t nanoseconds;
} work_meter;

static bool meter_work(void *user, const char *stage, float fraction) {
    (void)fraction;
    work_meter *work = user;
    if (strcmp(stage, work->stage) == 0) work->nanoseconds += PACE_NANOSECONDS;
    return true;
}

static ingot_host metered_host(work_meter *work) {
    return (ingot_host){.progress = {meter_work, work}, .thread_count = 1};
}

static void add_scattered_points(test_document *doc, uint32_t count) {
    uint64_t seed = 1;
    float *values = calloc(3 * (size_t)count, sizeof *values);
    assert_non_null(values);
    for (size_t i = 0; i < 3 * (size_t)count; i++) values[i] = random_between(&seed, -1, 1);
    add_accessor(doc, "VEC3", INGOT_FLOAT, values, 3 * (size_t)count * sizeof *values, "");
    free(values);
}

// One triangle drawn many times, without normals, and targets that all move it.
static test_bytes repeated_targets(uint32_t triangle_count, uint32_t target_count) {
    test_document doc = one_triangle();
    test_bytes indices = {0}, json = {0};
    for (uint32_t i = 0; i < triangle_count; i++) append_bytes(&indices, "\0\1\2", 3);
    add_accessor(&doc, "SCALAR", INGOT_UINT8, indices.data, indices.size, "");
    free(indices.data);
    append_json(&json, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1,'targets':[");
    append_elements(&json, "{'POSITION':0}", 0, target_count);
    append_json(&json, "]}]}]");
    return finish_json(&doc, json);
}

TEST(morph_work_is_refused_before_it_is_done) {
    call_counter memory = {0};
    ingot_load_options options = {.host.allocator = counting_allocator(&memory)};
    assert_error(take_refusal(repeated_targets(20000, 2000), options), INGOT_ERROR_LIMIT, "--max-morph-work");
    assert_in_range(memory.peak, 0, 32U << 20);

    // Each target has a delta for each of the 30 flat corners, and reaches them all.
    ingot_free(take_model(repeated_targets(10, 5), (ingot_load_options){.limits.morph_work = 300}));
    assert_error(take_refusal(repeated_targets(10, 5), (ingot_load_options){.limits.morph_work = 299}),
                 INGOT_ERROR_LIMIT, "morph_work");
}

TEST(sparse_targets_count_only_for_what_they_reach) {
    test_document doc = {0};
    test_bytes json = {0};
    add_scattered_points(&doc, 3000);
    add_view(&doc, "\7\0\0", 4, "");
    add_accessor_json(&doc, "'type':'VEC3','componentType':5126,'count':3000,'min':[-1,-1,-1],'max':[1,1,1],'sparse':{"
                            "'count':1,'indices':{'bufferView':1,'componentType':5125},'values':{'bufferView':0}}");
    append_json(&json, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'targets':[");
    append_elements(&json, "{'POSITION':1}", 0, 100);
    append_json(&json, "]}]}]");
    ingot_free(take_model(finish_json(&doc, json), (ingot_load_options){.limits.morph_work = 400}));
}

TEST(the_default_for_morph_work_grows_with_the_input) {
    test_bytes file = repeated_targets(10, 5);
    uint64_t size = file.size;
    const ingot_model *model = take_model(file, (ingot_load_options){0});
    assert_int_equal(model->limits->morph_work, (1U << 24) + 16 * size);
    model = replace_model(model, (ingot_process_options){0});
    assert_int_equal(model->limits->morph_work, (1U << 24) + 16 * size);
    ingot_error error;
    assert_null(ingot_process(model, &(ingot_process_options){.optimize = true, .limits.morph_work = 10}, &error));
    if (INGOT_HAVE_MESHOPT) assert_error(error, INGOT_ERROR_LIMIT, "morph_work");
    ingot_free(model);
}

// As many nodes as targets, which all have this weight.
static test_bytes morphed_crowd(uint32_t count, const char *weight) {
    test_document doc = one_triangle();
    test_bytes json = {0};
    append_json(&json, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':0,'targets':[");
    append_elements(&json, "{'POSITION':0}", 0, count);
    append_json(&json, "]}],'weights':[");
    append_elements(&json, weight, 0, count);
    append_json(&json, "]}],'nodes':[");
    append_elements(&json, "{'mesh':0}", 0, count);
    append_json(&json, "]");
    return finish_json(&doc, json);
}

TEST(all_that_poses_a_model_keeps_to_its_limit_on_memory) {
    const ingot_model *model = take_model(morphed_crowd(1500, "0"), (ingot_load_options){.limits.memory = 8 << 20});
    ingot_error error;
    assert_null(ingot_pose_create(model, NULL, &error));
    assert_error(error, INGOT_ERROR_LIMIT, "--max-memory");
    test_bytes text = {0};
    assert_false(ingot_export_obj(model, NULL, sink_into(&text), &error));
    assert_error(error, INGOT_ERROR_LIMIT, "--max-memory");
    assert_false(ingot_flat_append(&(ingot_flat_scene){0}, model, NULL, NULL, &error));
    assert_error(error, INGOT_ERROR_LIMIT, "--max-memory");

    ingot_model by_hand = *model;
    by_hand.limits = NULL;
    ingot_pose *pose = ingot_pose_create(&by_hand, NULL, &error);
    assert_non_null(pose);
    ingot_pose_free(pose);
    ingot_free(model);
}

TEST(an_export_counts_the_targets_that_it_applies) {
    const ingot_model *model = take_model(morphed_crowd(100, "1"), (ingot_load_options){.limits.morph_work = 9999});
    ingot_error error;
    test_bytes text = {0};
    assert_false(ingot_export_obj(model, NULL, sink_into(&text), &error));
    assert_error(error, INGOT_ERROR_LIMIT, "morph_work");
    ingot_free(model);
    model = take_model(morphed_crowd(100, "0"), (ingot_load_options){.limits.morph_work = 1});
    assert_true(ingot_export_obj(model, NULL, sink_into(&text), &error));
    free(text.data);
    ingot_free(model);
}

// Two materials with long names of two-byte letters, on `primitive_count` primitives of a mesh that is named alike.
static test_bytes long_names(uint32_t primitive_count, uint32_t node_count) {
    test_document doc = one_triangle();
    test_bytes name = {0}, json = {0};
    append_json(&name, "x");
    for (size_t i = 0; i < 20000; i++) append_json(&name, "\xc3\xa9");
    append_json(&json, "'materials':[{'name':'%sa'},{'name':'%sb'}],", name.data, name.data);
    append_json(&json, "'meshes':[{'name':'%s','primitives':[", name.data);
    append_elements(&json, "{'attributes':{'POSITION':0},'material':0},{'attributes':{'POSITION':0},'material':1}", 0,
                    primitive_count / 2);
    append_json(&json, "]}],'nodes':[");
    append_elements(&json, "{'mesh':0}", 0, node_count);
    append_json(&json, "]");
    free(name.data);
    return finish_json(&doc, json);
}

TEST(a_flat_scene_keeps_to_the_limit_on_memory) {
    const ingot_model *model = take_model(long_names(200, 500), (ingot_load_options){.limits.memory = 4 << 20});
    call_counter memory = {0};
    ingot_flat_scene scene = {.allocator = counting_allocator(&memory)};
    ingot_error error;
    assert_false(ingot_flat_append(&scene, model, NULL, NULL, &error));
    assert_error(error, INGOT_ERROR_LIMIT, "--max-memory");
    assert_in_range(memory.peak, 0, 3 * (4U << 20));
    ingot_flat_free(&scene);
    ingot_free(model);
}

TEST(an_obj_cuts_long_names_and_keeps_to_its_size) {
    const ingot_model *model = take_model(long_names(2, 20), (ingot_load_options){0});
    test_bytes text = {0}, limited = {0};
    assert_true(ingot_export_obj(model, NULL, sink_into(&text), NULL));
    assert_in_range(text.size, 0, 20 * 3 * (INGOT_OBJ_LONGEST_NAME + 100));
    assert_contains(text.data, "\xc3\xa9_material0\n");
    assert_contains(text.data, "\xc3\xa9_material1\n");
    assert_contains(text.data, "\xc3\xa9_instance19\n");

    ingot_error error;
    assert_false(
        ingot_export_obj(model, &(ingot_obj_options){.output_bytes = text.size - 1}, sink_into(&limited), &error));
    assert_error(error, INGOT_ERROR_LIMIT, "--max-output-bytes");
    assert_true(limited.size < text.size);
    limited.size = 0;
    assert_true(ingot_export_obj(model, &(ingot_obj_options){.output_bytes = text.size}, sink_into(&limited), &error));
    assert_same_bytes(text, limited);
    ingot_free(model);
}

// NULL in a build without CNJ.
static const ingot_cnj *convert_if_built(const ingot_model *model, uint64_t *size) {
    ingot_error error;
    const ingot_cnj *cnj = ingot_cnj_convert(model, "a", NULL, &error);
    if (!cnj) assert_error(error, INGOT_ERROR_UNSUPPORTED, "INGOT_WITH_XNA");
    for (uint32_t i = 0; cnj && i < cnj->file_count; i++) *size += cnj->files[i].size;
    return cnj;
}

TEST(cnj_cuts_long_names_and_keeps_to_its_size) {
    const ingot_model *model = take_model(long_names(2, 20), (ingot_load_options){0});
    uint64_t size = 0;
    const ingot_cnj *cnj = convert_if_built(model, &size);
    if (cnj) {
        assert_in_range(size, 0, 400000);
        assert_non_null(ingot_report_find(&cnj->files[cnj->file_count - 1].report, "names-changed"));
        ingot_cnj_free(cnj);
        ingot_error error;
        assert_null(ingot_cnj_convert(model, "a", &(ingot_cnj_options){.output_bytes = size - 1}, &error));
        assert_error(error, INGOT_ERROR_LIMIT, "--max-output-bytes");
        cnj = ingot_cnj_convert(model, "a", &(ingot_cnj_options){.output_bytes = size}, &error);
        assert_non_null(cnj);
    }
    ingot_cnj_free(cnj);
    ingot_free(model);
}

TEST(groups_that_a_clip_does_not_move_share_its_file) {
    const uint32_t count = 10;
    test_document doc = one_triangle();
    test_bytes json = {0};
    ADD_SHORTS(&doc, "VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS(&doc, "VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    ADD_FLOATS(&doc, "SCALAR", 0, 1, 2);
    append_json(&json,
                "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}],'nodes':[");
    append_elements(&json, "{'mesh':0,'skin':#},{}", 0, count);
    append_json(&json, "],'skins':[");
    for (uint32_t i = 0; i < count; i++) append_json(&json, "%s{'joints':[%u]}", i ? "," : "", (unsigned)(2 * i + 1));
    append_json(&json, "],'animations':[");
    for (uint32_t i = 0; i < count; i++) {
        append_json(&json,
                    "%s{'samplers':[{'input':3,'output':0}],'channels':[{'sampler':0,'target':{'node':%u,'path':'"
                    "translation'}}]}",
                    i ? "," : "", (unsigned)(2 * i + 1));
    }
    append_json(&json, "]");
    const ingot_model *model = take_model(finish_json(&doc, json), (ingot_load_options){0});
    const ingot_cnj *cnj = convert_if_built(model, &(uint64_t){0});
    ingot_free(model);
    if (!cnj) skip();
    uint32_t clip_files = 0;
    for (uint32_t i = 0; i < cnj->file_count; i++) clip_files += cnj->files[i].kind == INGOT_CNJ_CLIP;
    assert_int_equal(clip_files, 2 * count);

    // The last Model still has every clip, and only its own moves it.
    fixture made = {.name = "cnj"};
    for (uint32_t i = cnj->file_count; i-- > 0;) {
        const ingot_cnj_file *file = &cnj->files[i];
        if (file->kind != INGOT_CNJ_CLIP && !strstr(file->name, "skin9")) continue;
        test_bytes bytes = {0};
        append_bytes(&bytes, file->data, file->size);
        add_file(&made, file->name, bytes);
    }
    model = try_fixture(&made, (ingot_host){0}, NULL);
    assert_non_null(model);
    assert_int_equal(model->clip_count, count);
    for (uint32_t i = 0; i < count; i++) assert_int_equal(model->clips[i].channel_count > 0, i == count - 1);
    ingot_free(model);
    free_fixture(&made);
    ingot_cnj_free(cnj);
}

// Views that all start with one PNG of 16 x 16 pixels, and are each `step` bytes longer than the one before.
static test_bytes overlapping_images(uint32_t count, uint32_t step, const char *members) {
    test_bytes png = make_test_png(&(test_png){.width = 16, .height = 16, .color_type = 6}), json = {0};
    size_t size = 1 << 20;
    char *bytes = calloc(size, 1);
    assert_non_null(bytes);
    test_document doc = {0};
    add_view(&doc, memcpy(bytes, png.data, png.size), size, "");
    for (uint32_t i = 0; i < count; i++) {
        append_json(&doc.views, ",{'buffer':0,'byteLength':%zu}", size - (size_t)(count - i) * step);
    }
    append_json(&json, "%s'images':[", members);
    append_elements(&json, "{'mimeType':'image/png','bufferView':#}", 1, count);
    append_json(&json, "]");
    free(png.data);
    free(bytes);
    return finish_json(&doc, json);
}

TEST(images_with_the_same_bytes_are_probed_and_decoded_once) {
    work_meter work = {.stage = "materials"};
    const char *uses = "'textures':[{'source':0},{'source':999}],"
                       "'materials':[{'emissiveTexture':{'index':0}},{'emissiveTexture':{'index':1}}],";
    const ingot_model *model =
        take_model(overlapping_images(1000, 0, uses), (ingot_load_options){.host = metered_host(&work)});
    assert_in_range(work.nanoseconds, 1, 50000000);
    assert_int_equal(model->images[999].width, 16);
    const ingot_pixel_set *set = ingot_decode_images(model, NULL, NULL);
    assert_int_equal(set->failure_count, ingot_can_decode(INGOT_IMAGE_FORMAT_PNG) ? 0 : 2);
    assert_ptr_equal(set->images[0].levels, set->images[999].levels);
    ingot_pixel_set_free(set);
    ingot_free(model);

    ingot_free(take_model(overlapping_images(60, 1, ""), (ingot_load_options){0}));
    assert_error(take_refusal(overlapping_images(1000, 1, ""), (ingot_load_options){0}), INGOT_ERROR_LIMIT,
                 "overlapping");
}

TEST(slots_whose_images_have_the_same_bytes_share_a_texture) {
    if (!ingot_can_decode(INGOT_IMAGE_FORMAT_PNG)) skip();
    const char *uses = "'textures':[{'source':0},{'source':1}],"
                       "'materials':[{'emissiveTexture':{'index':0}},{'emissiveTexture':{'index':1}}],";
    const ingot_model *model = take_model(overlapping_images(2, 0, uses), (ingot_load_options){0});
    const ingot_texture_slot slots[] = {model->materials[0].slots[0], model->materials[1].slots[0]};
    const ingot_texture_set *set = ingot_slot_textures(model, slots, 2, 0, NULL, NULL);
    assert_int_equal(set->failure_count, 0);
    assert_int_equal(set->textures[1].image, 0);
    ingot_texture_set_free(set);
    ingot_free(model);
}

// Meshes of the accessors that `primitive` names, where 1 draws a triangle many times and those from 2 are triangles.
static test_bytes meshes_on_shared_indices(const char *primitive, uint32_t count) {
    static uint8_t indices[300000];
    for (size_t i = 0; i < sizeof indices; i++) indices[i] = (uint8_t)(i % 3);
    test_document doc = one_triangle();
    test_bytes json = {0};
    add_accessor(&doc, "SCALAR", INGOT_UINT8, indices, sizeof indices, "");
    for (uint32_t i = 0; i < count; i++) ADD_FLOATS(&doc, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
    append_json(&json, "'meshes':[{'primitives':[");
    append_elements(&json, primitive, 2, count);
    append_json(&json, "]}]");
    return finish_json(&doc, json);
}

TEST(shared_indices_cannot_multiply_the_making_of_normals) {
    test_bytes file = meshes_on_shared_indices("{'indices':1,'attributes':{'POSITION':#}}", 500);
    assert_error(take_refusal(file, (ingot_load_options){0}), INGOT_ERROR_LIMIT, "--max-memory");
}

TEST(equal_primitives_with_targets_are_optimized_once) {
    if (!INGOT_HAVE_MESHOPT) skip();
    test_bytes file = meshes_on_shared_indices("{'attributes':{'POSITION':0},'targets':[{'POSITION':2}]}", 2);
    const ingot_model *model =
        replace_model(take_model(file, (ingot_load_options){0}), (ingot_process_options){.optimize = true});
    assert_ptr_equal(model->primitives[0].indices, model->primitives[1].indices);
    assert_int_equal(model->primitives[1].target_count, 1);
    ingot_free(model);
}

TEST(all_images_together_have_a_limit) {
    ingot_load_options options = {.limits.total_image_pixels = 4 * 16 * 16};
    const ingot_model *model = take_model(overlapping_images(5, 0, ""), options);
    for (uint32_t i = 0; i < 5; i++)
        assert_int_equal(model->images[i].status, i < 4 ? INGOT_IMAGE_OK : INGOT_IMAGE_TOO_LARGE);
    assert_contains(assert_reported_at(model, "image-too-large", "/images/4")->message, "--max-total-image-pixels");
    test_bytes artifact = artifact_of(model);
    ingot_free(model);
    options.limits.total_image_pixels--;
    assert_error(take_refusal(artifact, options), INGOT_ERROR_LIMIT, "total_image_pixels");
}

TEST(materials_are_counted_before_they_take_memory) {
    test_bytes json = {0};
    append_json(&json, "{'asset':{'version':'2.0'},'materials':[");
    append_elements(&json, "{}", 0, 100001);
    append_json(&json, "]}");
    call_counter memory = {0};
    ingot_load_options options = {.host.allocator = counting_allocator(&memory), .limits.materials = 100000};
    assert_error_at(take_refusal(json, options), INGOT_ERROR_LIMIT, "/materials", "found 100001");
    assert_in_range(memory.peak, 0, 4U << 20);
}

// Meshes that all hold one large primitive. With `differ`, each has a small one of its own too.
static test_bytes crowded_colliders(uint32_t count, bool differ) {
    test_document doc = {0};
    test_bytes json = {0};
    add_scattered_points(&doc, 100000);
    for (uint32_t i = 0; i < count; i++) ADD_FLOATS(&doc, "VEC3", 0, 0, 0);
    append_json(&json, "'meshes':[");
    append_elements(
        &json,
        differ ? "{'primitives':[{'attributes':{'POSITION':0},'mode':0},{'attributes':{'POSITION':#},'mode':0}]}"
               : "{'primitives':[{'attributes':{'POSITION':0},'mode':0}]}",
        1, count);
    append_json(&json, "],'nodes':[");
    append_elements(&json, "{'extras':{'collider':'sphere'},'mesh':#}", 0, count);
    append_json(&json, "]");
    return finish_json(&doc, json);
}

TEST(colliders_on_the_same_vertices_are_fitted_once_or_loosely) {
    work_meter work = {.stage = "scene"};
    const ingot_model *model =
        take_model(crowded_colliders(300, false), (ingot_load_options){.host = metered_host(&work)});
    assert_in_range(work.nanoseconds, 1, 50000000);
    assert_null(ingot_report_find(&model->report, "collider-loose"));
    float exact = model->colliders[0].radius;
    assert_near(model->colliders[299].radius, exact, 0);
    ingot_free(model);

    model = take_model(crowded_colliders(300, true), (ingot_load_options){0});
    assert_in_range(assert_reported(model, "collider-loose")->count, 100, 150);
    assert_near(model->colliders[0].radius, exact, 0);
    assert_true(model->colliders[299].radius > exact);
    ingot_free(model);
}

// A flat grid of `side` squared cells, and apart from it a fan of `blades` triangles around the vertex 0.
static const ingot_model *grid_and_fan(uint32_t side, uint32_t blades) {
    test_bytes points = {0}, indices = {0};
    append_bytes(&points, FLOATS(0, 0, 9), 12);
    for (uint32_t i = 0; i < blades; i++) {
        double angle = 6.283185307 * i / blades;
        append_bytes(&points, FLOATS((float)cos(angle), (float)sin(angle), 9), 12);
        append_bytes(&indices, (uint32_t[]){0, 1 + i, 1 + (i + 1) % blades}, 12);
    }
    for (uint32_t y = 0; y <= side; y++) {
        for (uint32_t x = 0; x <= side; x++) {
            uint32_t at = 1 + blades + y * (side + 1) + x, above = at + side + 1;
            append_bytes(&points, FLOATS((float)x, (float)y, 0), 12);
            if (x < side && y < side)
                append_bytes(&indices, (uint32_t[]){at, at + 1, above, at + 1, above + 1, above}, 24);
        }
    }
    test_document doc = {0};
    add_accessor(&doc, "VEC3", INGOT_FLOAT, points.data, points.size, "");
    add_accessor(&doc, "SCALAR", INGOT_UINT32, indices.data, indices.size, "");
    free(points.data);
    free(indices.data);
    return load_document(&doc, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}]",
                         &(ingot_load_options){.smooth_normals = true});
}

static uint32_t triangles_at_hub(const ingot_primitive *primitive, const uint32_t *indices, uint32_t index_count) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < index_count; i++) {
        ingot_vec3 at = primitive->positions[indices[i]];
        count += at.x == 0 && at.y == 0 && at.z == 9;
    }
    return count;
}

TEST(only_a_large_hub_is_kept_from_the_simplifier) {
    if (!INGOT_HAVE_MESHOPT) skip();
    const ingot_process_options steps = {.optimize = true, .lod_count = 1};
    const ingot_model *model = replace_model(grid_and_fan(60, 5000), steps);
    const ingot_primitive *primitive = model->primitives;
    assert_int_equal(primitive->lod_count, 1);
    assert_int_equal(triangles_at_hub(primitive, primitive->indices, primitive->index_count), 5000);
    assert_int_equal(triangles_at_hub(primitive, primitive->lods[0].indices, primitive->lods[0].index_count), 5000);
    assert_in_range(primitive->lods[0].index_count / 3, 5001, 5000 + 60 * 60);
    assert_near(primitive->lods[0].error, 0, 1e-3);
    ingot_free(model);

    model = replace_model(grid_and_fan(1, 500), steps);
    assert_int_equal(model->primitives->lod_count, 1);
    assert_in_range(model->primitives->lods[0].index_count / 3, 1, 251);
    ingot_free(model);
}

// Large triangles that all cross, each as three around a point just off its middle, which a level of detail drops.
static void add_crossing_fans(test_document *doc, uint32_t count) {
    uint64_t seed = 1;
    float(*fans)[3][3][3] = calloc(count, sizeof *fans);
    assert_non_null(fans);
    for (size_t i = 0; i < count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            float corners[3], middle = 1e-4F;
            for (size_t k = 0; k < 3; k++) middle += (corners[k] = random_between(&seed, -1, 1)) / 3;
            for (size_t k = 0; k < 3; k++) {
                fans[i][k][0][axis] = corners[k];
                fans[i][k][1][axis] = corners[(k + 1) % 3];
                fans[i][k][2][axis] = middle;
            }
        }
    }
    add_accessor(doc, "VEC3", INGOT_FLOAT, fans, count * sizeof *fans, "");
    free(fans);
}

static uint64_t work_of_simplifying(uint32_t fan_count) {
    test_document doc = {0};
    add_crossing_fans(&doc, fan_count);
    const ingot_model *model = load_document(&doc, ONE_MESH, NULL);
    work_meter work = {.stage = "optimize"};
    model = replace_model(model, (ingot_process_options){.host = metered_host(&work), .lod_count = 1});
    assert_int_equal(model->primitives->lod_count, 1);
    assert_true(model->primitives->lods[0].error > 0);
    ingot_free(model);
    return work.nanoseconds;
}

TEST(the_error_of_overlapping_triangles_is_measured_in_linear_time) {
    if (!INGOT_HAVE_MESHOPT) skip();
    assert_in_range(work_of_simplifying(16000), 0, 5 * work_of_simplifying(4000));
}

static bool cancel_within_meshes(void *user, const char *stage, float fraction) {
    (void)fraction;
    uint32_t *calls = user;
    return strcmp(stage, "meshes") != 0 || ++*calls < 10;
}

TEST(one_primitive_can_be_cancelled_between_its_targets) {
    uint32_t calls = 0;
    ingot_load_options options = {.host = {.progress = {cancel_within_meshes, &calls}, .thread_count = 1},
                                  .smooth_normals = true};
    assert_error(take_refusal(repeated_targets(10000, 400), options), INGOT_ERROR_CANCELLED, "cancelled");
    assert_int_equal(calls, 10);
}

TEST(one_image_can_be_cancelled_while_it_is_decoded) {
    if (!ingot_can_decode(INGOT_IMAGE_FORMAT_PNG)) skip();
    for (uint8_t depth = 1; depth <= 8; depth += 7) {
        test_bytes png = make_test_png(&(test_png){.width = 2048, .height = 2048, .bit_depth = depth});
        ingot_image image = describe_image(png);
        uint64_t nanoseconds[2];
        for (size_t mips = 0; mips < 2; mips++) {
            work_meter work = {.stage = "decode"};
            ingot_pixels_free(
                ingot_decode_image(&image, &(ingot_decode_options){.host = metered_host(&work), .mips = mips}, NULL));
            nanoseconds[mips] = work.nanoseconds;
        }
        assert_true(nanoseconds[1] > nanoseconds[0]);
        call_counter calls = {0};
        fail_call_after(&calls, 4);
        ingot_error error;
        assert_null(
            ingot_decode_image(&image, &(ingot_decode_options){.host.progress = counting_progress(&calls)}, &error));
        assert_error(error, INGOT_ERROR_CANCELLED, "cancelled");
        free(png.data);
    }
}

// They would all start in one corner of a table that is hashed by the golden ratio alone.
TEST(chosen_indices_are_renumbered_in_linear_time) {
    const uint32_t count = 30000;
    uint32_t *indices = malloc(2 * sizeof *indices * count), vertex = 0;
    for (uint32_t i = 0; i < count; vertex++) {
        if (vertex * 0x9e3779b97f4a7c15U >> 60 == 0) indices[i++] = vertex;
    }
    work_meter meter = {.stage = "renumber"};
    ingot_host host = metered_host(&meter);
    job_root root;
    job *work = ingot__job_start(&root, &host, NULL);
    renumbering map = {.sources = indices + count};
    assert_true(ingot__job_stage(work, meter.stage) && ingot__renumber_vertices(work, &map, indices, count, vertex));
    assert_int_equal(map.count, count);
    assert_in_range(meter.nanoseconds, 1, 50 * count + PACE_NANOSECONDS);
    ingot__job_finish(work);
    free(indices);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(morph_work_is_refused_before_it_is_done),
        cmocka_unit_test(sparse_targets_count_only_for_what_they_reach),
        cmocka_unit_test(the_default_for_morph_work_grows_with_the_input),
        cmocka_unit_test(all_that_poses_a_model_keeps_to_its_limit_on_memory),
        cmocka_unit_test(an_export_counts_the_targets_that_it_applies),
        cmocka_unit_test(a_flat_scene_keeps_to_the_limit_on_memory),
        cmocka_unit_test(an_obj_cuts_long_names_and_keeps_to_its_size),
        cmocka_unit_test(cnj_cuts_long_names_and_keeps_to_its_size),
        cmocka_unit_test(groups_that_a_clip_does_not_move_share_its_file),
        cmocka_unit_test(images_with_the_same_bytes_are_probed_and_decoded_once),
        cmocka_unit_test(slots_whose_images_have_the_same_bytes_share_a_texture),
        cmocka_unit_test(shared_indices_cannot_multiply_the_making_of_normals),
        cmocka_unit_test(equal_primitives_with_targets_are_optimized_once),
        cmocka_unit_test(all_images_together_have_a_limit),
        cmocka_unit_test(materials_are_counted_before_they_take_memory),
        cmocka_unit_test(colliders_on_the_same_vertices_are_fitted_once_or_loosely),
        cmocka_unit_test(only_a_large_hub_is_kept_from_the_simplifier),
        cmocka_unit_test(the_error_of_overlapping_triangles_is_measured_in_linear_time),
        cmocka_unit_test(one_primitive_can_be_cancelled_between_its_targets),
        cmocka_unit_test(one_image_can_be_cancelled_while_it_is_decoded),
        cmocka_unit_test(chosen_indices_are_renumbered_in_linear_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
