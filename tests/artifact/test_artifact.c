// Opening artifacts: good ones, old ones, damaged ones and forged ones.
#include <stdio.h>

#include "artifact_testing.h"
#include "base/limits.h"

static const ingot_load_options one_thread = {.host.thread_count = 1};

static int write_everything(void **state) {
    static test_bytes bytes;
    const ingot_model *model = load_everything();
    bytes = write_artifact(model);
    ingot_free(model);
    *state = &bytes;
    return 0;
}

static int free_everything(void **state) {
    free(((test_bytes *)*state)->data);
    return 0;
}

static ingot_error refusal_of(const char *bytes, size_t size, const ingot_load_options *options) {
    ingot_error error;
    assert_null(try_load_memory(bytes, size, options, &error));
    return error;
}

TEST(is_the_same_model) {
    const test_bytes *bytes = *state;
    const ingot_model *model = load_everything();
    for (int variant = 0; variant < 4; variant++) {
        ingot_load_options options = {.map_files = variant & 1, .host.portable = variant & 2};
        const ingot_model *opened = load_memory(bytes->data, bytes->size, &options);
        assert_int_equal(ingot_model_hash(opened), ingot_model_hash(model));
        assert_same_bytes(dump_of(opened), dump_of(model));
        assert_same_bytes(write_artifact(opened), write_artifact(model));
        assert_int_equal((uintptr_t)opened->primitives->positions - (uintptr_t)bytes->data < bytes->size, variant & 1);
        assert_int_equal(opened->identity->format_version, 1);
        ingot_free(opened);
    }
    ingot_free(model);
}

TEST(opens_from_unaligned_memory) {
    const test_bytes *bytes = *state;
    char *moved = malloc(bytes->size + 1);
    memcpy(moved + 1, bytes->data, bytes->size);
    const ingot_model *model = load_memory(moved + 1, bytes->size, &(ingot_load_options){.map_files = true});
    assert_true(is_aligned(model->primitives->positions, 4));
    ingot_free(model);
    free(moved);
}

TEST(names_each_kind_of_damage) {
    test_bytes *bytes = *state;
    for (size_t size = MAGIC_SIZE; size < bytes->size; size++) {
        assert_int_equal(refusal_of(bytes->data, size, &one_thread).code, INGOT_ERROR_TRUNCATED);
    }
    assert_int_equal(refusal_of(bytes->data, bytes->size + 1, NULL).code, INGOT_ERROR_ALTERED);
    for (size_t at = offsetof(artifact_header, section_count); at < bytes->size; at += at < 256 ? 1 : 5) {
        bytes->data[at] ^= 0x40;
        ingot_error error = refusal_of(bytes->data, bytes->size, &one_thread);
        bytes->data[at] ^= 0x40;
        if (error.code != INGOT_ERROR_ALTERED) fail_msg("byte %zu: %s", at, error.message);
    }
    bytes->data[MAGIC_SIZE] += 2;
    ingot_error error = refusal_of(bytes->data, bytes->size, NULL);
    bytes->data[MAGIC_SIZE] -= 2;
    assert_int_equal(error.code, INGOT_ERROR_VERSION);
    assert_contains(error.message, "newer format version 3");
}

// With the checksums put right, whatever opens must be sound and safe to walk.
TEST(survives_forgery) {
    const test_bytes *bytes = *state;
    char *forged = malloc(bytes->size);
    size_t opened = 0, refused = 0;
    uint64_t seed = 6;
    for (size_t at = sizeof(artifact_header); at < bytes->size; at += 1 + random_next(&seed) % 6) {
        static const uint8_t steps[] = {1, 0xff, 4, 0x80};
        memcpy(forged, bytes->data, bytes->size);
        forged[at] = (char)(forged[at] + steps[random_next(&seed) % COUNT_OF(steps)]);
        if (!seal(forged)) continue;
        ingot_error error;
        const ingot_model *model = try_load_memory(forged, bytes->size, &one_thread, &error);
        if (model) (void)ingot_model_hash(model);
        if (!model && error.code != INGOT_ERROR_LIMIT) assert_int_equal(error.code, INGOT_ERROR_INVALID);
        *(model ? &opened : &refused) += 1;
        ingot_free(model);
    }
    assert_true(opened > 200 && refused > 200);
    free(forged);
}

// The model's one record has padding after it, and an unknown section can follow the last.
TEST(skips_longer_records_and_unknown_sections) {
    const ingot_model *model = load_everything();
    job_root root;
    size_t size;
    artifact_request request = {.model = model, .dependencies = "later", .dependencies_size = 6};
    uint8_t *bytes = ingot__write_artifact(ingot__job_start(&root, NULL, NULL), &request, &size);
    section_entry *entries = (section_entry *)(bytes + sizeof(artifact_header));
    entries[0].record_size += 1;
    entries[((const artifact_header *)bytes)->section_count - 1].id = 0x7000;
    assert_true(seal((char *)bytes));
    const ingot_model *opened = load_memory(bytes, size, NULL);
    assert_int_equal(ingot_model_hash(opened), ingot_model_hash(model));
    ingot_free(opened);
    ingot__job_finish(&root.main);
    ingot_free(model);
}

TEST(refuses_arrays_that_overlap_many_times) {
    enum {
        IMAGES = 400,
        SIZE = 1 << 17
    };
    static uint8_t data[SIZE];
    static ingot_image images[IMAGES];
    for (size_t i = 0; i < IMAGES; i++) images[i] = (ingot_image){"", "", "", "", .data = data, .size = SIZE};
    const ingot_model *empty = load_document(&(test_document){0}, "'extras':0", NULL);
    ingot_model model = *empty;
    model.images = images;
    model.image_count = IMAGES;
    test_bytes bytes = write_artifact(&model);
    ingot_free(load_memory(bytes.data, bytes.size, NULL));

    // An image's record ends with its size and its array.
    const section_entry *entry = (const section_entry *)(bytes.data + sizeof(artifact_header));
    while (entry->id != LIST_IMAGES) entry++;
    for (size_t i = 0; i < IMAGES; i++) {
        memcpy(bytes.data + entry->offset + (i + 1) * entry->record_size - 16, &(uint64_t){SIZE - i}, 8);
    }
    assert_true(seal(bytes.data));
    assert_contains(refusal_of(bytes.data, bytes.size, NULL).message, "overlap");
    free(bytes.data);
    ingot_free(empty);
}

TEST(honours_limits_and_strict) {
    const test_bytes *bytes = *state;
    ingot_limits exact = {.input_bytes = bytes->size,
                          .accessors = 21,
                          .buffer_views = 22,
                          .vertices = 4,
                          .indices = 14,
                          .primitives = 3,
                          .nodes = 6,
                          .node_depth = 2,
                          .materials = 2,
                          .primitive_instances = 5,
                          .instanced_triangles = 8};
    ingot_free(load_memory(bytes->data, bytes->size, &(ingot_load_options){.limits = exact, .strict = true}));
    const ingot_limit_info *limit;
    for (uint32_t i = 0; (limit = ingot_limit_at(i)); i++) {
        ingot_load_options options = {.limits = exact};
        uint64_t *value = (uint64_t *)&options.limits + limit->offset / sizeof *value;
        if (*value == 0) continue;
        --*value;
        ingot_error error = refusal_of(bytes->data, bytes->size, &options);
        assert_int_equal(error.code, INGOT_ERROR_LIMIT);
        assert_contains(error.message, limit->name);
    }

    test_document doc = {0};
    const ingot_model *repaired = load_document(&doc, "'nodes':[{'rotation':[0,0,0,2]}]", NULL);
    test_bytes flawed = write_artifact(repaired);
    assert_int_equal(refusal_of(flawed.data, flawed.size, &(ingot_load_options){.strict = true}).code,
                     INGOT_ERROR_STRICT);
    free(flawed.data);
    ingot_free(repaired);
}

static void describe_fields(test_bytes *text, const record_type *type, const char *group, const char **separator) {
    static const char *const kinds[] = {"u32", "u64", "u64", "flag", "enum", "index", "f32", "f64", "text", "array"};
    for (const field *member = type->fields; member < type->end; member++) {
        if (member->kind == FIELD_GROUP) {
            describe_fields(text, member->child, member->name, separator);
            continue;
        }
        append_json(text, "%s`%s%s%s` ", *separator, group, *group ? "." : "", member->name ? member->name : "value");
        if (member->kind == FIELD_LIST) {
            append_json(text, "list of %d", member->list);
        } else {
            append_json(text, member->lanes > 1 ? "%s[%d]" : "%s", kinds[member->kind], member->lanes);
        }
        if (member->default_value != 0 && member->kind != FIELD_INDEX)
            append_json(text, " = %g", member->default_value);
        *separator = ", ";
    }
}

// So that neither the layout nor its specification can change alone.
TEST(the_specification_lists_every_record) {
    char *page = read_whole_file(SOURCE_DIR "/docs/artifact-format.md").data;
    assert_non_null(page);
    const field *lists[LIST_COUNT];
    ingot__find_lists(lists);
    size_t missing = 0;
    for (size_t id = 0; id < LIST_COUNT; id++) {
        test_bytes row = {0};
        const char *separator = "";
        append_json(&row, "| %zu | %s | %zu | ", id, lists[id]->name, ingot__stored_record_size(lists[id]->child));
        describe_fields(&row, lists[id]->child, "", &separator);
        append_json(&row, " |\n");
        if (!strstr(page, row.data)) missing += fputs(row.data, stdout) >= 0;
        free(row.data);
    }
    assert_int_equal(missing, 0);
    free(page);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(is_the_same_model),
                                       cmocka_unit_test(opens_from_unaligned_memory),
                                       cmocka_unit_test(names_each_kind_of_damage),
                                       cmocka_unit_test(survives_forgery),
                                       cmocka_unit_test(skips_longer_records_and_unknown_sections),
                                       cmocka_unit_test(refuses_arrays_that_overlap_many_times),
                                       cmocka_unit_test(honours_limits_and_strict),
                                       cmocka_unit_test(the_specification_lists_every_record)};
    return cmocka_run_group_tests(tests, write_everything, free_everything);
}
