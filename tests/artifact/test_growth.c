// Artifacts across releases. Files of other releases are imitated by storing one section's records shorter or longer.
#include "artifact_testing.h"

// A sealed copy in which the records of one section have another size, cut at their end or filled up with 0xee.
static test_bytes with_record_size(test_bytes file, uint32_t id, uint32_t record_size) {
    artifact_header header;
    memcpy(&header, file.data, sizeof header);
    test_bytes copy = {0};
    append_bytes(&copy, file.data, front_size(header.section_count));
    for (size_t s = 0; s < header.section_count; s++) {
        size_t at = sizeof header + s * sizeof(section_entry);
        section_entry old, entry;
        memcpy(&old, file.data + at, sizeof old);
        entry = (section_entry){old.id, old.id == id ? record_size : old.record_size, old.count, copy.size, 0};
        memcpy(copy.data + at, &entry, sizeof entry);
        for (size_t i = 0; i < old.count; i++) {
            append_bytes(&copy, file.data + old.offset + i * old.record_size, MIN(old.record_size, entry.record_size));
            for (size_t k = old.record_size; k < entry.record_size; k++) append_bytes(&copy, "\xee", 1);
        }
        while (copy.size % SECTION_ALIGNMENT) append_bytes(&copy, "", 1);
    }
    header.file_size = copy.size;
    memcpy(copy.data, &header, sizeof header);
    assert_true(seal(copy.data));
    return copy;
}

static const record_type *type_of(list_id id) {
    const field *lists[LIST_COUNT];
    ingot__find_lists(lists);
    return lists[id]->child;
}

// The stored size of a record that ends just before the field `name`.
static uint32_t size_before(list_id id, const char *name) {
    size_t size = 0;
    const field *member = type_of(id)->fields;
    for (; strcmp(member->name, name) != 0; member++) size += ingot__stored_field_size(member);
    return (uint32_t)size;
}

// Frees `source`. May return NULL.
static const ingot_model *reopen(const ingot_model *source, list_id id, uint32_t record_size, ingot_error *error) {
    test_bytes file = write_artifact(source), changed = with_record_size(file, id, record_size);
    const ingot_model *model = try_load_memory(changed.data, changed.size, NULL, error);
    free(file.data);
    free(changed.data);
    ingot_free(source);
    return model;
}

static const ingot_model *reopen_without(const ingot_model *source, list_id id, const char *first_absent) {
    ingot_error error;
    const ingot_model *model = reopen(source, id, size_before(id, first_absent), &error);
    if (!model) fail_msg("without \"%s\": %s", first_absent, error.message);
    return model;
}

TEST(longer_records_of_every_kind_give_the_same_model) {
    const ingot_model *model = load_everything();
    for (list_id id = 0; id < LIST_COUNT; id++) {
        uint32_t size = (uint32_t)ingot__stored_record_size(type_of(id));
        const ingot_model *opened = reopen(load_everything(), id, size + 13, NULL);
        assert_non_null(opened);
        assert_same_bytes(dump_of(opened), dump_of(model));
        ingot_free(opened);
    }
    ingot_free(model);
}

TEST(a_short_material_gets_the_defaults_of_gltf) {
    const char *members = "'materials':[{'alphaCutoff':0.25,'alphaMode':'MASK'},{'name':'b','doubleSided':true}]";
    const ingot_model *whole = load_document(&(test_document){0}, members, NULL);
    const ingot_model *model =
        reopen_without(load_document(&(test_document){0}, members, NULL), LIST_MATERIALS, "anisotropy_strength");
    assert_near(model->materials[0].alpha_cutoff, 0.25, 0);
    assert_near(model->materials[1].ior, 1.5, 0);
    assert_floats(&model->materials[1].specular_color, 0, 1, 1, 1);
    assert_int_equal(ingot_model_hash(model), ingot_model_hash(whole));
    ingot_free(model);
    ingot_free(whole);
}

TEST(each_kind_of_absent_field_gets_its_default) {
    const ingot_model *model = reopen_without(load_everything(), LIST_TEXTURES, "fallback_image");
    assert_int_equal(model->textures[0].image, 0);
    assert_int_equal(model->textures[0].fallback_image, INGOT_NONE);
    ingot_free(model);

    model = reopen_without(load_everything(), LIST_VARIANTS, "extras");
    assert_string_not_equal(model->variants[1].name, "");
    assert_string_equal(model->variants[1].extensions, "");
    ingot_free(model);

    model = reopen_without(load_everything(), LIST_PRIMITIVES, "variant_mappings");
    assert_int_equal(model->primitives[0].variant_mapping_count, 0);
    assert_null(model->primitives[0].variant_mappings);
    assert_null(model->primitives[0].source_vertices);
    ingot_free(model);

    model = reopen_without(load_everything(), LIST_INSTANCES, "mirrored");
    assert_true(!model->instances[0].mirrored && model->instances[0].visible);
    ingot_free(model);
}

// As the files of today will be to a release that adds lists to the model.
TEST(a_short_model_record_without_the_sections_gives_empty_lists) {
    const ingot_model *whole = load_file(FIXTURES "everything.gltf", NULL);
    const ingot_model *model = reopen_without(load_file(FIXTURES "everything.gltf", NULL), LIST_MODEL, "buffer_views");
    assert_true(model->accessors == NULL && model->accessor_count == 0);
    assert_int_equal(ingot_model_hash(model), ingot_model_hash(whole));
    ingot_free(model);
    ingot_free(whole);
}

TEST(a_record_of_any_length_opens_sound_or_is_refused) {
    const ingot_model *source = load_everything();
    test_bytes file = write_artifact(source);
    for (list_id id = 0; id < LIST_COUNT; id++) {
        for (uint32_t size = 0; size < ingot__stored_record_size(type_of(id)); size++) {
            test_bytes cut = with_record_size(file, id, size);
            ingot_error error;
            const ingot_model *model = try_load_memory(cut.data, cut.size, NULL, &error);
            if (!model) assert_int_equal(error.code, INGOT_ERROR_INVALID);
            if (id == LIST_GROUPS && (size == 0 || size % 4)) assert_error(error, INGOT_ERROR_INVALID, "wrong size");
            ingot_free(model);
            free(cut.data);
        }
    }
    free(file.data);
    ingot_free(source);
}

// A record as a later release might grow it.
typedef struct grown {
    uint32_t old, first, second;
    float lanes[2];
    const char *text;
    const ingot_variant *items;
    uint32_t item_count;
} grown;

TEST(added_fields_change_the_hash_only_when_they_are_used) {
    const field rows[] = {
        {"old", FIELD_NUMBER, offsetof(grown, old), .traits = 0},
        {"first", FIELD_NUMBER, offsetof(grown, first), .traits = ADDED, .default_value = 7},
        {"second", FIELD_NUMBER, offsetof(grown, second), .traits = ADDED, .default_value = 7},
        {"lanes", FIELD_FLOATS, offsetof(grown, lanes), .lanes = 2, .traits = ADDED},
        {"text", FIELD_TEXT, offsetof(grown, text), .traits = ADDED},
        {"items", FIELD_LIST, offsetof(grown, items), offsetof(grown, item_count), .traits = ADDED,
         .child = type_of(LIST_VARIANTS)},
    };
    record_type before = {rows, rows + 1, sizeof(grown)}, after = {rows, rows + COUNT_OF(rows), sizeof(grown)};
    grown records[6] = {{.old = 1}};
    for (size_t i = 1; i < COUNT_OF(rows); i++) ingot__set_default(records, &rows[i]);
    records[0].lanes[0] = -0.0F;
    assert_int_equal(ingot__hash_record(NULL, &after, records), ingot__hash_record(NULL, &before, records));

    for (size_t i = 1; i < COUNT_OF(records); i++) records[i] = records[0];
    records[1].first = records[2].second = 0;
    records[3].lanes[1] = 1;
    records[4].text = "a";
    records[5].items = &(ingot_variant){"", "", ""};
    records[5].item_count = 1;
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        for (size_t k = 0; k < i; k++) {
            assert_int_not_equal(ingot__hash_record(NULL, &after, &records[i]),
                                 ingot__hash_record(NULL, &after, &records[k]));
        }
    }
}

// Release 1 refuses a record that is shorter than its own, and the pinned hashes cover exactly the fields that it had.
TEST(every_field_is_in_release_1_or_marked_as_added) {
    static const uint32_t sizes_in_release_1[] = {285, 48,  4,  4,   76, 4,  172, 29,  16, 32, 36, 8,
                                                  16,  219, 24, 110, 24, 29, 12,  229, 48, 12, 32, 28,
                                                  53,  36,  28, 44,  64, 68, 45,  12,  4,  20, 21};
    for (list_id id = 0; id < COUNT_OF(sizes_in_release_1); id++) {
        size_t size = 0;
        for (const field *member = type_of(id)->fields; member < type_of(id)->end; member++) {
            assert_int_equal((member->traits & ADDED) != 0, size >= sizes_in_release_1[id]);
            size += ingot__stored_field_size(member);
        }
        assert_true(size >= sizes_in_release_1[id]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(longer_records_of_every_kind_give_the_same_model),
                                       cmocka_unit_test(a_short_material_gets_the_defaults_of_gltf),
                                       cmocka_unit_test(each_kind_of_absent_field_gets_its_default),
                                       cmocka_unit_test(a_short_model_record_without_the_sections_gives_empty_lists),
                                       cmocka_unit_test(a_record_of_any_length_opens_sound_or_is_refused),
                                       cmocka_unit_test(added_fields_change_the_hash_only_when_they_are_used),
                                       cmocka_unit_test(every_field_is_in_release_1_or_marked_as_added)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
